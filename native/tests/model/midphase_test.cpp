#include "model/midphase.h"

#include <gtest/gtest.h>

#include <set>

#include "model/placement.h"
#include "tests/support/scene.h"

namespace engine {
namespace {

Id addCompound(World& world, Random& random, int count, const Vec3d& position) {
  std::vector<Collider> parts;
  for (int i = 0; i < count; ++i) {
    parts.push_back(randomProp(random));
    parts.back().offset = random.vector(1.5F);
    if (random.chance()) parts.back().rotation = random.rotation();
  }
  BodyDefinition definition;
  definition.position = position;
  definition.rotation = random.rotation();
  if (random.chance()) definition.scale = random.scale();
  return world.addBody(definition, parts);
}

// Bodies of more than eight colliders have a tree, and smaller ones have a list.
TEST(Midphase, LeavesOutOnlyCollidersThatStayApartAndKnowsTheirGap) {
  Random random(1);
  int visitedCount = 0, pairCount = 0;
  for (int round = 0; round < 100; ++round) {
    World world;
    const Vec3d origin = Vec3d(random.vector()) * 1e5;
    const Id indexA = addCompound(world, random, 1 + random.below(16), origin);
    const Id indexB = addCompound(world, random, 1 + random.below(6), origin + Vec3d(random.vector(2)));
    const Model& model = world.model();
    const Body& a = model.bodies[indexA];
    const Body& b = model.bodies[indexB];
    const Vec3 from = random.vector(0.3F), to = random.vector(0.5F);
    const float margin = random.between(0, 0.1F);

    Midphase midphase(model, a, b);
    model.forEachCollider(b, [&](Id, const Collider& ofB) {
      std::set<Id> visited;
      midphase.sweep(ofB, from, to, margin);
      midphase.forEachInSweep([&](Id index, const Collider&) { visited.insert(index); });
      visitedCount += int(visited.size());
      model.forEachCollider(a, [&](Id index, const Collider& ofA) {
        ++pairCount;
        for (int sample = 0; sample <= 4 && !visited.contains(index); ++sample) {
          Placed moved = place(model, b, ofB, b.position);
          moved.position += Vec3d(from + (to - from) * (float(sample) / 4));
          const float gap = separationBetween(place(model, a, ofA, b.position), moved, 10);
          EXPECT_GT(gap, margin) << "round " << round;
          EXPECT_TRUE(sample > 0 || midphase.leastGap() <= gap) << "round " << round;
        }
      });
    });
  }
  EXPECT_GT(visitedCount, 100);
  EXPECT_LT(visitedCount, pairCount / 4);
}

}  // namespace
}  // namespace engine
