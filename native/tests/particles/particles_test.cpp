// The tests of the TypeScript package cover how particles behave. These cover what only a native build can show.
#include <gtest/gtest.h>

#include "base/memory.h"
#include "particles/emitter.h"
#include "particles/grid.h"
#include "particles/material.h"
#include "tests/support/scene.h"
#include "tests/support/source_mesh.h"
#include "tests/support/thread_pool.h"
#include "tools/cloth/builder.h"
#include "tools/soft_body/builder.h"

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

/// Adds a soft ball with a radius of 15 cm. Returns its system index, or noId if memory has run out.
Id addSoftBall(Store& store, const Vec3d& center, int resolution) {
  SourceMesh mesh = sphere(8, 6);
  const std::vector<Vec3> normals(mesh.points.begin(), mesh.points.end());
  for (Vec3d& point : mesh.points) point = center + point * 0.15;
  return addSoftBody(store, mesh.points, normals.data(), std::vector<Id>(mesh.indices.begin(), mesh.indices.end()),
                     {.system = {.substeps = 4}, .density = 30, .resolution = resolution});
}

/// A cloth that is pinned at its edges, a metre up. A second cloth lands on it edge first and folds, beside a soft body
/// and a ball that is smaller than the cloth's cells.
struct Hammock {
  Id cloth, folding, softBody, ball;

  Hammock(World& world, uint32_t cells, int resolution) {
    Store& store = world.particles().store();
    const SourceMesh flat = gridOf(cells, cells, [](double u, double v) { return Vec3d{10 + 2 * u, 1, 2 * v}; });
    std::vector<Id> edges;
    for (uint32_t i = 0; i < flat.points.size(); ++i) {
      if (i % (cells + 1) % cells == 0 || i / (cells + 1) % cells == 0) edges.push_back(Id(i));
    }
    cloth = addCloth(store, flat.topology(), {.system = {}, .mass = 4}, edges);

    const SourceMesh upright = gridOf(4, 12, [](double u, double v) {
      return Vec3d{10.4 + 0.4 * u, 1.05 + 0.6 * v, 0.6 + 0.03 * std::sin(12 * v)};
    });
    folding = addCloth(store, upright.topology(), {.system = {}, .bendStiffness = 0}, {});
    softBody = addSoftBall(store, {11.4, 1.22, 1.4}, resolution);
    for (const Id thrown : {folding, softBody}) {
      std::fill_n(store.at<Float4>(thrown, Column::velocities), store.system(thrown)->count, pack(Vec3{0, -2, 0}));
    }
    ball = add(world, ballOf(0.015F), {11.35, 1.06, 0.6});
  }

  /// Whether the other systems are above the bottom of the cloth. Falling freely, they would pass it in five steps.
  testing::AssertionResult holdsSystems(World& world) const {
    float bottom = 1;
    for (const Id systemIndex : {cloth, folding, softBody}) {
      for (const Vec3& point : world.particles().store().all<Vec3>(systemIndex, Column::worldPositions)) {
        if (systemIndex == cloth) bottom = min(bottom, point.y);
        if (!(point.y >= bottom && point.y > 0.7F && point.y < 1.7F))
          return testing::AssertionFailure() << "System " << systemIndex << " reaches a height of " << point.y;
      }
    }
    return testing::AssertionSuccess();
  }
};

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

TEST(Particles, SurfacesThatTouchGiveTheSameBitsHoweverTheWorkIsShared) {
  const auto play = [](int threads, bool splitsRanges) {
    World world;
    const ThreadPool pool(world.jobs(), threads);
    if (splitsRanges) world.jobs().simulateWorkers();
    // There are enough patches and tetrahedra for several ranges of each.
    const Hammock hammock(world, 48, 20);
    run(world, 7);
    EXPECT_EQ(world.jobs().parallelJobCount() > 0, threads > 1);
    EXPECT_TRUE(hammock.holdsSystems(world));
    return world.hash();
  };
  const uint64_t alone = play(1, false);
  EXPECT_EQ(play(1, true), alone);
  EXPECT_EQ(play(3, false), alone);
}

TEST(Particles, ARollbackToAnyStepRepeatsWhatFollowed) {
  World world;
  furnish(world, 3);
  const Hammock hammock(world, 8, 3);
  StateRegistry state;
  world.registerState(state);
  constexpr int stepCount = 40;
  Array<std::byte> saved[stepCount];
  uint64_t hashes[stepCount];
  for (int step = 0; step < stepCount; ++step) {
    ASSERT_TRUE(state.save(saved[step]));
    world.step();
    hashes[step] = world.hash();
  }
  EXPECT_TRUE(hammock.holdsSystems(world));
  EXPECT_GT(world.model().bodies[hammock.ball].position.y, 0.85);
  for (const Vec3& point : world.particles().store().all<Vec3>(hammock.folding, Column::worldPositions)) {
    EXPECT_LT(point.y, 1.2F);
  }

  // Going backwards, whatever a step keeps outside the registry comes from the wrong step.
  for (int step = stepCount - 1; step >= 0; --step) {
    ASSERT_TRUE(state.restore(saved[step]));
    world.step();
    ASSERT_EQ(world.hash(), hashes[step]) << step;
  }
}

TEST(Particles, AStepThatRunsOutOfMemoryAtAnyPointKeepsSurfacesApart) {
  for (int granted = 0, failures = -1; failures != memory::failureCount(); ++granted) {
    failures = memory::failureCount();
    World world;
    const Hammock hammock(world, 4, 2);
    memory::failAfter(granted);
    run(world, 8);
    memory::failAfter(-1);
    run(world, 8);
    ASSERT_TRUE(world.isValid()) << granted;
    ASSERT_TRUE(hammock.holdsSystems(world)) << granted;
  }
}

TEST(Particles, ASoftBodyThatMemoryIsTooShortForLeavesNothing) {
  for (int granted = 0;; ++granted) {
    World world;
    const int failures = memory::failureCount();
    memory::failAfter(granted);
    const bool isAdded = addSoftBall(world.particles().store(), {}, 2) != noId;
    memory::failAfter(-1);
    ASSERT_EQ(isAdded, memory::failureCount() == failures) << granted;
    ASSERT_NE(world.particles().empty(), isAdded) << granted;
    if (isAdded) break;
  }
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
