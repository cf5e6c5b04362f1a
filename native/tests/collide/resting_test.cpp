// Tests the patches that bodies come to rest on, whose points are known in closed form.
#include <gtest/gtest.h>

#include "collide/collide.h"
#include "collide/feature.h"
#include "geometry/tolerances.h"
#include "tests/collide/oracle.h"

namespace engine {
namespace {

using namespace oracle;

constexpr float depth = 7e-5F;
constexpr Vec3 up{0, 1, 0};
constexpr Vec3 onItsSide{0, 0, pi / 2};

void expectPoints(const ContactPatch& patch, const std::vector<Vec3>& expected, float within = 1e-4F) {
  ASSERT_EQ(patch.count, int(expected.size()));
  for (const Vec3& point : expected) {
    float nearest = infinity;
    for (int i = 0; i < patch.count; ++i) nearest = min(nearest, length(patch.points[i].position - point));
    EXPECT_LT(nearest, within) << point;
  }
}

/// Returns the patch of `b`, sunk into `a` by `depth` along y.
ContactPatch rest(const Convex& a, Convex b) {
  b.position.y -= depth;
  ContactPatch patch;
  for (const Vec3& guess : {normalize(Vec3{0.05F, 1, -0.03F}), Vec3{1, 0, 0}, Vec3{}}) {
    EXPECT_NEAR(collide(a, b, speculativeDistance, guess, patch), -depth, 1e-5);
    EXPECT_LT(length(patch.normal - up), 1e-6);
    for (int i = 0; i < patch.count; ++i) EXPECT_NEAR(patch.points[i].separation, -depth, 1e-5);
  }
  return patch;
}

Hull hullOf(const std::vector<Vec3>& points) {
  Hull hull;
  buildHull(points, maxHullCorners, hull);
  return hull;
}

Convex placeHull(const Hull& hull, const Vec3& scale, const Vec3& position) {
  Convex convex = place(ShapeType::hull, scale, position);
  convex.shape.hull = &hull;
  return convex;
}

const Hull& cubeHull() {
  static const Hull hull =
      hullOf({{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}});
  return hull;
}

/// Runs `check` on every kind of floor at y = 0.
template <class Check>
void onEveryFloor(Check check) {
  const Vec3 corners[] = {{-900, 0, -700}, {1100, 0, -500}, {30, 0, 1200}};
  for (const Convex& floor :
       {place(ShapeType::plane, {1, 1, 1}), place(ShapeType::box, {50, 0.5F, 50}, {20, -0.5F, -30}, {0, 0.3F, 0}),
        place(ShapeType::cylinder, {5, 1, 5}, {1, -1, 0}), place(ShapeType::cone, {5, -1, 5}, {0, -1, 1}),
        placeHull(cubeHull(), {-50, 0.5F, 40}, {-20, -0.5F, 10}), triangleAt(corners)}) {
    SCOPED_TRACE(nameOf(floor.shape.type));
    check(floor);
  }
}

TEST(Resting, ABoxStandsOnItsFourCorners) {
  onEveryFloor([](const Convex& floor) {
    for (const Vec3& half : {Vec3{0.5F, 0.3F, 0.2F}, uniform(0.005F)}) {
      const std::vector<Vec3> corners{
          {half.x, 0, half.z}, {-half.x, 0, half.z}, {half.x, 0, -half.z}, {-half.x, 0, -half.z}};
      expectPoints(rest(floor, place(ShapeType::box, half, up * half.y)), corners);
      expectPoints(rest(floor, placeHull(cubeHull(), -half, up * half.y)), corners);
    }
  });
}

TEST(Resting, ACylinderStandsOnFourPointsOfItsRim) {
  onEveryFloor([](const Convex& floor) {
    expectPoints(rest(floor, place(ShapeType::cylinder, {0.4F, 1, 0.4F}, up)),
                 {{0.4F, 0, 0}, {-0.4F, 0, 0}, {0, 0, 0.4F}, {0, 0, -0.4F}});
  });
}

TEST(Resting, ACylinderOrCapsuleRollsOnTheEndsOfItsLowestLine) {
  onEveryFloor([](const Convex& floor) {
    for (float roll = 0; roll < 2 * pi; roll += 0.37F) {
      for (Convex body : {place(ShapeType::cylinder, {0.4F, 1, 0.4F}, up * 0.4F, onItsSide),
                          place(ShapeType::capsule, uniform(0.4F), up * 0.4F, onItsSide, 1)}) {
        body.rotation = body.rotation * toMatrix(fromRotationVector(up * roll));
        expectPoints(rest(floor, body), {{1, 0, 0}, {-1, 0, 0}});
      }
    }
  });
}

TEST(Resting, AConeLiesOnItsTipAndItsRim) {
  // The cone's side is the hypotenuse of a 3-4-5 triangle. Its middle is 0.6 from that side and 0.8 along it from the
  // tip.
  const Convex cone = place(ShapeType::cone, {1.5F, 1, 1.5F}, up * 0.6F, {0, 0, pi / 2 + std::atan2(3.0F, 4.0F)});
  onEveryFloor([&](const Convex& floor) { expectPoints(rest(floor, cone), {{-0.8F, 0, 0}, {1.7F, 0, 0}}); });
}

TEST(Resting, ABallOrEggTouchesOnceBelowItsCentre) {
  onEveryFloor([](const Convex& floor) {
    expectPoints(rest(floor, place(ShapeType::sphere, uniform(0.3F), up * 0.3F)), {{}});
    expectPoints(rest(floor, place(ShapeType::ellipsoid, {0.6F, 0.3F, 0.4F}, up * 0.3F)), {{}});
  });
}

TEST(Resting, AWedgeOnItsEdgeTouchesAtBothEnds) {
  // The wedge's ends slope so gently that they face more nearly down than the two faces beside the edge do.
  const Hull wedge = hullOf({{-1, 0, 0}, {1, 0, 0}, {-3, 1, 0.3F}, {3, 1, 0.3F}, {-3, 1, -0.3F}, {3, 1, -0.3F}});
  onEveryFloor([&](const Convex& floor) {
    expectPoints(rest(floor, placeHull(wedge, {1, 1, 1}, {})), {{1, 0, 0}, {-1, 0, 0}});
  });
}

TEST(Resting, ParallelLogsTouchWhereTheyOverlap) {
  for (const ShapeType type : {ShapeType::capsule, ShapeType::cylinder}) {
    const auto log = [&](const Vec3& position) {
      return type == ShapeType::capsule ? place(type, uniform(0.2F), position, onItsSide, 1)
                                        : place(type, {0.2F, 1, 0.2F}, position, onItsSide);
    };
    ContactPatch patch;
    EXPECT_NEAR(collide(log({0, -0.2F, 0}), log({0.5F, 0.2F, 0}), speculativeDistance, {}, patch), 0, 1e-5);
    expectPoints(patch, {{1, 0, 0}, {-0.5F, 0, 0}}, 1e-3F);
  }
}

TEST(Resting, LogsThatCrossAtASmallAngleHavePointsToEitherSide) {
  constexpr float radius = 0.2F;
  const Vec3 turned = Vec3{0.2F, 0, 0.98F} * (pi / 2 / std::hypot(0.2F, 0.98F));
  const Convex lower = place(ShapeType::cylinder, {radius, 1, radius}, -up * radius, onItsSide);
  const Convex upper = place(ShapeType::cylinder, {radius, 1, radius}, up * radius, turned);
  ContactPatch patch;
  EXPECT_NEAR(collide(lower, upper, speculativeDistance, up, patch), 0, 1e-5);
  float least = 0, most = 0;
  for (const ContactPoint& point : std::span(patch.points, size_t(patch.count))) {
    EXPECT_NEAR(point.separation, std::hypot(2 * radius, point.position.z) - 2 * radius, 1e-4);
    least = min(least, point.position.x);
    most = max(most, point.position.x);
  }
  EXPECT_LT(least, -radius);
  EXPECT_GT(most, radius);
}

TEST(Resting, ABoxNearTheRimOfALargeDiscKeepsItsCorners) {
  const Convex disc = place(ShapeType::cylinder, {5, 1, 5}, {-4.8F, -1, 0}, {0, pi / 8, 0});
  EXPECT_EQ(rest(disc, place(ShapeType::box, uniform(0.1F), up * 0.1F)).count, 4);
}

TEST(Resting, EqualCubesThatTouchExactlyShareTheCornersOfWhatTheyHaveInCommon) {
  const Convex cube = place(ShapeType::box, uniform(0.5F));
  for (int i = 0; i < 125; ++i) {
    const Vec3 offset = Vec3{float(i % 5), float(i / 5 % 5), float(i / 25 % 5)} * 0.5F - uniform(1.0F);
    if (maxComponent(abs(offset)) < 1) continue;
    SCOPED_TRACE(offset);
    const Vec3 lower = max(offset, Vec3{}) - uniform(0.5F);
    const Vec3 upper = min(offset, Vec3{}) + uniform(0.5F);
    std::vector<Vec3> corners;
    for (int k = 0; k < 8; ++k) {
      const Vec3 corner{k & 1 ? lower.x : upper.x, k & 2 ? lower.y : upper.y, k & 4 ? lower.z : upper.z};
      if (std::ranges::find(corners, corner) == corners.end()) corners.push_back(corner);
    }
    ContactPatch patch;
    EXPECT_EQ(collide(cube, place(ShapeType::box, uniform(0.5F), offset), speculativeDistance, {}, patch), 0);
    EXPECT_EQ(dot(patch.normal, offset), 1);
    expectPoints(patch, corners, 1e-6F);
  }
}

TEST(Resting, AStackThatJittersKeepsItsNormalAndCorners) {
  Random random(4);
  for (int i = 0; i < 2000 && !HasFailure(); ++i) {
    const float shift = i % 2 == 0 ? 0 : 0.5F;
    const Convex above =
        place(ShapeType::box, uniform(0.5F), Vec3{shift, 1 - depth, 0} + random.vector(1e-4F), random.vector(5e-5F));
    ContactPatch patch;
    collide(place(ShapeType::box, uniform(0.5F)), above, speculativeDistance, {}, patch);
    EXPECT_EQ(patch.normal, up);
    const float left = shift - 0.5F;
    expectPoints(patch, {{0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, -0.5F}, {left, 0.5F, 0.5F}, {left, 0.5F, -0.5F}}, 1e-3F);
  }
}

ContactPatch reduced(const std::vector<ContactPoint>& points) {
  ContactPatch patch{up, 0, {}};
  reducePoints(points, slop / 10, patch);
  return patch;
}

TEST(ReducePoints, KeepsTheDeepestAndTheWidestOfMany) {
  std::vector<ContactPoint> ring;
  for (int i = 0; i < 4; ++i) ring.push_back({{0.1F * float(i), 0, 0.1F}, 0});
  for (const Vec3& corner : {Vec3{2, 0, 0}, {0, 0, 1}, {-2, 0, 0}}) ring.push_back({corner, 0});
  ring.push_back({{0, 0, -1}, -0.01F});
  expectPoints(reduced(ring), {{2, 0, 0}, {0, 0, 1}, {-2, 0, 0}, {0, 0, -1}});
}

TEST(ReducePoints, MergesPointsThatCoincideAndKeepsBothEndsOfARow) {
  expectPoints(reduced({{{1, 0, 0}, 0}, {{1.0001F, 0, 0}, 0}}), {{1, 0, 0}}, 1e-6F);
  expectPoints(reduced({{{-1, 0, 0}, 0}, {{0, 0, 0}, -0.01F}, {{1, 0, 0}, 0}, {{2, 0, 0}, 0}, {{0.5F, 0, 0}, 0}}),
               {{-1, 0, 0}, {0, 0, 0}, {2, 0, 0}});
}

TEST(ClipToPrism, CutsPointsSegmentsAndPolygonsWhicheverWayTheOutlineWinds) {
  const Vec3 outline[] = {{0, 0, 0}, {2, 0, 0}, {0, 0, 2}};
  for (const Vec3& normal : {up, -up}) {
    const auto expectClipped = [&](Polygon polygon, const std::vector<Vec3>& expected) {
      clipToPrism(polygon, outline, normal);
      ContactPatch patch{up, polygon.count, {}};
      for (int i = 0; i < min(polygon.count, maxPatchPoints); ++i) patch.points[i].position = polygon.corners[i];
      expectPoints(patch, expected);
    };
    expectClipped({1, {{0.5F, 3, 0.5F}}}, {{0.5F, 3, 0.5F}});
    expectClipped({1, {{1.5F, 3, 1.5F}}}, {});
    expectClipped({2, {{-1, 0, 1}, {3, 4, 1}}}, {{0, 1, 1}, {1, 2, 1}});
    expectClipped({4, {{1, 1, -1}, {5, 1, -1}, {5, 1, 5}, {1, 1, 5}}}, {{1, 1, 0}, {2, 1, 0}, {1, 1, 1}});
  }
}

}  // namespace
}  // namespace engine
