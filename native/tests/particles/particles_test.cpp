// The tests of the TypeScript package cover how cloth and fluid behave. These cover what only a native build can show.
#include <gtest/gtest.h>

#include "base/memory.h"
#include "particles/emitter.h"
#include "particles/material.h"
#include "tests/support/scene.h"
#include "tests/support/thread_pool.h"
#include "tools/cloth/builder.h"

namespace engine::particles {
namespace {

/// Adds a block of jelly that yields, a metre above the origin.
void addJelly(Store& store, int side) {
  const Id jelly =
      store.add(fluidSystem({.system = {.substeps = 3}, .viscosity = 30, .elasticity = 4e4, .plasticity = 2}));
  ASSERT_TRUE(reserveParticles(store, jelly, side * side * side));
  for (int i = 0; i < side * side * side; ++i) {
    const Vector3<int> cell{i % side, i / side % side + 10, i / side / side};
    addParticle(store, jelly, Vec3d(cell) * 0.1, {0, -3, 0});
  }
}

/// Adds a rope that winds to and fro, pinned at its start. It has enough constraints and particles for several ranges.
void addRope(Store& store) {
  constexpr int count = 8193, rowLength = 100;
  std::vector<Vec3d> points;
  for (int i = 0; i < count; ++i) {
    const int row = i / rowLength, place = row % 2 == 0 ? i % rowLength : rowLength - 1 - i % rowLength;
    points.push_back({-2 + 0.04 * place, 0.6, -2 + 0.04 * row});
  }
  ClothTopology topology;
  ASSERT_TRUE(topology.buildRope(points));
  const Id rope =
      addCloth(store, topology, {.system = {.substeps = 2}, .thickness = 0.05, .selfCollision = true}, std::vector{0});
  setWind(*store.system(rope), {1, 0, 0});
}

void furnish(World& world, int side) {
  const Collider bowl = terrainOf(world, 8, [](float x, float z) { return 0.03F * (x * x + z * z); });
  add(world, bowl, {}, BodyType::staticBody);
  add(world, boxOf(uniform(0.2F)), {0.2, 0.3, 0.2});
  addJelly(world.particles().store(), side);
}

TEST(Particles, ResultsDoNotDependOnHowRangesAreSplit) {
  World worlds[2];
  worlds[1].jobs().simulateWorkers();
  for (World& world : worlds) {
    furnish(world, 9);
    addRope(world.particles().store());
    run(world, 20);
  }
  EXPECT_EQ(worlds[0].hash(), worlds[1].hash());
  EXPECT_LT(worlds[0].particles().store().at<Vec3>(1, Column::worldPositions)[4050].y, 0.55F);
}

TEST(Particles, ThreadsGiveTheBitsOfOne) {
  const auto play = [](int threads) {
    World world;
    const ThreadPool pool(world.jobs(), threads);
    // There are enough particles for even the lightest passes to be shared.
    furnish(world, 17);
    addRope(world.particles().store());
    run(world, 6);
    EXPECT_EQ(world.jobs().parallelJobCount() > 0, threads > 1);
    return world.hash();
  };
  EXPECT_EQ(play(3), play(1));
}

TEST(Particles, AStepThatRunsOutOfMemoryAtAnyPointLeavesThemWhole) {
  for (int granted = 0; granted < 60; ++granted) {
    World world;
    furnish(world, 3);
    memory::failAfter(granted);
    run(world, 10);
    memory::failAfter(-1);
    run(world, 30);
    for (const Vec3& point : world.particles().store().all<Vec3>(0, Column::worldPositions)) {
      ASSERT_TRUE(point.y > 0 && point.y < 1) << granted;
    }
  }
}

TEST(Particles, TheGridFindsWhatBruteForceFinds) {
  Random random(7);
  Store store;
  const Jobs jobs;
  for (const Vec3 freeAxes : {Vec3{1, 1, 1}, Vec3{1, 1, 0}, Vec3{1, 0, 1}, Vec3{0, 1, 1}}) {
    System system{};
    system.freeAxes = freeAxes;
    // The clusters are far apart, and their cells share buckets.
    std::vector<Float4> positions;
    for (int cluster = 0; cluster < 12; ++cluster) {
      const Vec3 center = random.vector(500);
      for (int i = 0; i < 60; ++i) positions.push_back(pack((center + random.vector(2)) * freeAxes));
    }
    StepContext context{store, jobs};
    context.system = &system;
    context.count = int(positions.size());
    context.positions = positions.data();
    Grid grid;
    ASSERT_TRUE(grid.prepare(context));
    grid.build(context, 1);

    std::vector<std::pair<Id, Id>> found, expected;
    grid.forEachPair(grid.blocks(), [&](int a, int b) {
      found.emplace_back(min(grid.particleAt(a), grid.particleAt(b)), max(grid.particleAt(a), grid.particleAt(b)));
    });
    for (Id i = 0; i < context.count; ++i) {
      for (Id j = i + 1; j < context.count; ++j) {
        if (lengthSquared(xyz(positions[j] - positions[i])) < 1) expected.emplace_back(i, j);
      }
    }
    std::sort(found.begin(), found.end());
    EXPECT_EQ(found, expected);
  }
}

TEST(Particles, ASystemThatIsRemovedLeavesNothingForAStepToVisit) {
  World world;
  Store& store = world.particles().store();
  addJelly(store, 2);
  addJelly(store, 2);
  for (const Id systemIndex : {0, 1}) {
    EXPECT_FALSE(world.particles().empty());
    store.remove(systemIndex);
  }
  EXPECT_TRUE(world.particles().empty());
}

}  // namespace
}  // namespace engine::particles
