#include <gtest/gtest.h>

#include <fstream>
#include <thread>

#include "query/queries.h"
#include "tests/support/crowds.h"
#include "tests/support/thread_pool.h"
#include "tests/threads/golden.h"

namespace engine {
namespace {

std::string goldenHashes() {
  std::ostringstream text;
  text << std::ifstream(ENGINE_GOLDEN_FILE).rdbuf();
  return text.str();
}

TEST(Threads, EachItemIsVisitedOnceInWholeGrains) {
  Jobs jobs;
  const ThreadPool pool(jobs, maxWorkers);
  Random random(1);
  for (int job = 0; job < 300; ++job) {
    const Range all{random.below(9), 9 + random.below(400)};
    const int grain = 1 + random.below(20);
    std::vector<int> visits(size_t(all.end), 0);
    jobs.forEachRange(all, grain, [&](Range range, int) {
      EXPECT_EQ((range.begin - all.begin) % grain, 0);
      for (int i = range.begin; i < range.end; ++i) ++visits[size_t(i)];
    });
    for (int i = 0; i < all.end; ++i) ASSERT_EQ(visits[size_t(i)], int(i >= all.begin));
  }
}

TEST(Threads, AJobFinishesEvenIfNoWorkerThreadStarts) {
  Jobs jobs;
  jobs.setWorkerCount(4);
  int count = 0;
  jobs.forEachRange({0, 1000}, 3, [&](Range range, int) { count += range.end - range.begin; });
  EXPECT_EQ(count, 1000);
}

TEST(Threads, ARecalledWorkerTakesNoJobUntilItComesBack) {
  Jobs jobs;
  const auto awaitShare = [&] {
    for (const uint32_t before = jobs.finishedBy(1); jobs.finishedBy(1) == before;) {
      jobs.forEachRange({0, 100}, 1, [](Range, int) { std::this_thread::yield(); });
    }
  };
  const ThreadPool pool(jobs, 2);
  awaitShare();
  const int generation = jobs.recallWorkers();
  // A thread that was started before the recall, and arrives after it, returns at once.
  jobs.runWorker(1, generation - 1);
  for (int job = 0; job < 100; ++job) jobs.forEachRange({0, 100}, 1, [](Range, int worker) { EXPECT_EQ(worker, 0); });

  std::thread returned([&] { jobs.runWorker(1, generation); });
  awaitShare();
  jobs.shutDown();
  returned.join();
}

TEST(Threads, SleepingWorkersWakeForAJobAndAllocateConcurrently) {
  constexpr int size = 4;
  Jobs jobs;
  const ThreadPool pool(jobs, size);
  PerThreadBuffer<int> buffer;
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    std::atomic<int> arrived = 0;
    jobs.forEachRange({0, size}, 1, [&](Range range, int worker) {
      // Each range waits until all have started, so each must run on its own thread.
      for (++arrived; arrived < size;) std::this_thread::yield();
      for (int i = 0; i < 1000; ++i) buffer.push(worker, size * i + range.begin);
    });
    int expected = 0;
    for (const int item : buffer.collect([](int item) { return item; })) ASSERT_EQ(item, expected++);
    EXPECT_EQ(expected, 1000 * size);
  }
}

class Golden : public testing::TestWithParam<int> {};

TEST_P(Golden, HashesAreThoseOfTheWasm) {
  const std::string hashes = golden::hashAll([](World& world, int steps) {
    const ThreadPool pool(world.jobs(), GetParam());
    world.setWantedEvents(~0U);
    run(world, steps);
    EXPECT_EQ(world.jobs().parallelJobCount() > 0, GetParam() > 1);
  });
  EXPECT_EQ(hashes, goldenHashes());
}

INSTANTIATE_TEST_SUITE_P(Threads, Golden, testing::Values(1, 2, 5));

TEST(Threads, SensorsSeamsAndRaysComeOutTheSame) {
  const auto play = [](int threads) {
    World world;
    const ThreadPool pool(world.jobs(), threads);
    world.setWantedEvents(~0U);
    fillBowl(world, 400, 3);
    for (int tile = 0; tile < 4; ++tile)
      add(world, boxOf({1, 0.1F, 4}), {2.0 * tile - 3, 1.5, 0}, BodyType::staticBody);
    run(world, 60);

    constexpr size_t count = 2000;
    Random random(4);
    std::vector<Vec3> rays(2 * count), normals(count);
    for (Vec3& vector : rays) vector = random.vector(4);
    std::vector<Vec3d> points(count);
    std::vector<float> distances(count);
    std::vector<int> ids(3 * count);
    world.flushChanges();
    castRays({world.model(), world.broadphase(), {}}, world.jobs(), {&rays[0].x, 6 * count}, 50,
             {points.data(), normals.data(), distances.data(), ids.data(), &ids[count], &ids[2 * count]});
    for (const Event& event : world.model().events.events)
      ids.insert(ids.end(), {int(event.type), event.bodyA, event.bodyB});
    return std::tuple(world.hash(), distances, ids);
  };
  EXPECT_EQ(play(3), play(1));
}

TEST(Threads, PartitionedAndBatchedIslandsComeOutTheSame) {
  for (const Method method : {Method::softStep, Method::xpbd}) {
    const auto play = [&](int threads, bool simulated) {
      Settings settings;
      settings.method = method;
      World world(settings);
      const ThreadPool pool(world.jobs(), threads);
      if (simulated) world.jobs().simulateWorkers();
      addCrowds(world);
      world.setVelocity(world.model().bodies.idLimit() - 1, {0, -20, 0}, {});
      run(world, 8);
      return world.hash();
    };
    const uint64_t alone = play(1, false);
    EXPECT_EQ(play(3, false), alone);
    EXPECT_EQ(play(1, true), alone);
  }
}

TEST(Threads, ASmallSceneIsLeftToOneThread) {
  World world;
  const ThreadPool pool(world.jobs(), 2);
  fillBowl(world, 120, 5);
  run(world, 60);
  EXPECT_EQ(world.jobs().parallelJobCount(), 0U);
}

}  // namespace
}  // namespace engine
