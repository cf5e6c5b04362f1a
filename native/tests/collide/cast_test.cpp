// Tests ray casts, shape casts and times of impact against marching in small steps.
#include "collide/cast.h"

#include <gtest/gtest.h>

#include "collide/round_distance.h"
#include "tests/collide/oracle.h"

namespace engine {
namespace {

using namespace oracle;

constexpr float accuracy = 1e-4F;
/// On a curved surface the normal is within 0.2°, and the point within that share of a metre.
constexpr float sidewaysError = 3.5e-3F;

TEST(CastRay, HitsWhereMarchingFirstEnters) {
  Shapes shapes(1);
  for (const ShapeType type : convexTypes) {
    int hits = 0;
    for (int i = 0; i < 300 && !HasFailure(); ++i) {
      SCOPED_TRACE(nameOf(type) + ", ray " + std::to_string(i));
      const bool square = i % 3 == 0;
      const Convex target = shapes.convex(type, 1, square);
      const Vec3 direction = square ? Mat3::identity()[i / 3 % 3] * shapes.sign() : shapes.direction();
      const Vec3 origin = shapes.vector(0.6F) - direction * (i % 5 == 0 ? 0.0F : 2.0F);
      const auto outsideAt = [&](double t) { return outside(target, Vec3d(origin) + Vec3d(direction) * t); };
      const CastHit hit = castRay(target, origin, direction, 4);
      if (outsideAt(0) < 0) {
        EXPECT_FALSE(hit);
        continue;
      }
      for (double t = 0; t < min(hit.t, 4.0F); t += 0.01) ASSERT_GT(outsideAt(t), -1e-6) << t;
      if (!hit) continue;
      ++hits;
      EXPECT_NEAR(outsideAt(hit.t), 0, 1e-5);
      EXPECT_LT(length(origin + direction * hit.t - hit.point), 1e-5);
      // The normal is right if no part of the shape is beyond the point along it.
      EXPECT_NEAR(reach(target, Vec3d(hit.normal)), dot(hit.point, hit.normal), 1e-5);
      EXPECT_LT(dot(hit.normal, direction), 0);
      EXPECT_FALSE(castRay(target, origin, direction, hit.t * 0.99F));
    }
    EXPECT_GT(hits, 10) << nameOf(type);
  }
}

TEST(CastRay, HitsEitherSideOfATriangleAndNothingBesideIt) {
  const Vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
  for (const float side : {1.0F, -1.0F}) {
    const CastHit hit = castRay(triangleAt(corners), {0.4F, 2 * side, 0.5F}, {0, -side, 0}, infinity);
    EXPECT_EQ(hit.t, 2);
    EXPECT_EQ(hit.normal, (Vec3{0, side, 0}));
    EXPECT_FALSE(castRay(triangleAt(corners), {0.6F, 2 * side, 0.5F}, {0, -side, 0}, infinity));
  }
}

TEST(CastRay, FindsACentimetreShapeFromTenKilometres) {
  for (const ShapeType type : {ShapeType::sphere, ShapeType::cylinder, ShapeType::cone}) {
    const float radius = type == ShapeType::cone ? 0.0025F : 0.005F;
    const Convex target = place(type, uniform(0.005F));
    const CastHit hit = castRay(target, {0.6F * radius, 0, 1e4F}, {0, 0, -1}, infinity);
    EXPECT_LT(length(hit.point - Vec3{0.6F, 0, 0.8F} * radius), 1e-6);
    EXPECT_FALSE(castRay(target, {1.01F * radius, 0, 1e4F}, {0, 0, -1}, infinity));
  }
}

TEST(CastRay, MeetsAConeAtItsTipAndAlongItsSlope) {
  const Convex cone = place(ShapeType::cone, {2, 1, 2});
  EXPECT_EQ(castRay(cone, {0, 3, 0}, {0, -1, 0}, infinity).t, 2);
  EXPECT_EQ(castRay(cone, {0, -3, 0}, {0, 1, 0}, infinity).t, 2);
  const CastHit hit = castRay(cone, {-2, 2, 0}, normalize(Vec3{1, -1, 0}), infinity);
  EXPECT_LT(length(hit.point - Vec3{-0.5F, 0.5F, 0}), 1e-6);
}

/// Checks that the shapes never overlap before the hit, and that at the hit they are from zero to `within` apart at its
/// point. It relies on GJK, which has its own tests against brute force.
void expectFirstTouch(const Sweep& a, const Sweep& b, const CastHit& hit, float within, int steps) {
  const float end = min(hit.t, 1.0F);
  for (int i = 0; i <= steps; ++i) {
    const float t = end * float(i) / float(steps);
    ASSERT_GT(separation(a.at(t), b.at(t), 0).distance, -accuracy) << t << " of " << hit.t;
  }
  if (!hit) return;
  EXPECT_NEAR(gap(a.at(end), b.at(end), hit.normal), within / 2, within / 2 + accuracy);
  EXPECT_NEAR(outside(a.at(end), Vec3d(hit.point)), 0, accuracy);
  EXPECT_LT(outside(b.at(end), Vec3d(hit.point)), within + sidewaysError);
}

Sweep still(const Convex& convex) { return {convex, convex.position, {}, {}}; }

/// Calls `check(target, moving)` with shapes that start apart.
template <class Check>
void forPairsApart(Shapes& shapes, int count, Check check) {
  forEachPair([&](ShapeType typeA, ShapeType typeB) {
    for (int i = 0; i < count && !testing::Test::HasFailure();) {
      SCOPED_TRACE(nameOf(typeA) + " and " + nameOf(typeB) + ", pair " + std::to_string(i));
      const Convex target = shapes.convex(typeA, 1, i % 3 == 0);
      Convex moving = shapes.convex(typeB, 1, i % 3 == 0);
      moving.position = shapes.direction() * 3.0F;
      if (separation(target, moving).distance < 0.01F) continue;
      check(target, moving);
      ++i;
    }
  });
}

TEST(CastShape, StopsWhereMarchingFirstTouches) {
  constexpr float range = 6;
  Shapes shapes(2);
  int hits = 0;
  forPairsApart(shapes, 30, [&](const Convex& target, const Convex& moving) {
    const Vec3 direction = normalize(shapes.vector(1.5F) - moving.position);
    CastHit hit = castShape(target, moving, direction, range);
    if (hit) {
      ++hits;
      EXPECT_NEAR(castShape(target, moving, direction, infinity).t, hit.t, accuracy);
      EXPECT_FALSE(castShape(target, moving, direction, hit.t - 0.01F));
    }
    hit.t /= range;
    expectFirstTouch(still(target), {moving, moving.position, direction * range, {}}, hit, 0, 40);
  });
  EXPECT_GT(hits, 1000);
}

TEST(SeparationOfEnd, AgreesWithGjkWhereverItAnswers) {
  Shapes shapes(7);
  for (const ShapeType type :
       {ShapeType::sphere, ShapeType::capsule, ShapeType::box, ShapeType::plane, ShapeType::triangle}) {
    int answered = 0;
    for (int i = 0; i < 400; ++i) {
      const Convex target = shapes.convex(type, 1, i % 3 == 0);
      Convex round = shapes.convex(i % 4 == 0 ? ShapeType::sphere : ShapeType::capsule, 1, i % 3 == 0);
      round.position = shapes.vector(2);
      Separation found;
      if (!separationOfEnd(target, round, Vec3d(round.position), found)) continue;
      ++answered;
      EXPECT_NEAR(found.distance, separation(target, round).distance, accuracy);
      EXPECT_NEAR(gap(target, round, found.normal), found.distance, accuracy);
      EXPECT_NEAR(outside(target, Vec3d(found.pointA)), 0, accuracy);
      EXPECT_NEAR(outside(round, Vec3d(found.pointB)), 0, accuracy);
    }
    EXPECT_GT(answered, 100) << nameOf(type);
  }
}

TEST(CastShape, HitsAtOnceOnlyWhenOverlappingOrPressingIn) {
  const Convex floor = place(ShapeType::box, {5, 1, 5}, {0, -1, 0});
  const Convex resting = place(ShapeType::cylinder, uniform(0.5F), {0, 0.5F, 0});
  EXPECT_EQ(castShape(floor, resting, {0, -1, 0}, infinity).t, 0);
  EXPECT_FALSE(castShape(floor, resting, {0, 1, 0}, infinity));
  EXPECT_FALSE(castShape(floor, resting, {1, 0, 0}, infinity));
  EXPECT_EQ(castShape(floor, place(ShapeType::sphere, uniform(0.5F), {0, 0.4F, 0}), {0, 1, 0}, 1).t, 0);
}

TEST(CastShape, IsAsExactFromAKilometreAway) {
  const Convex ball = place(ShapeType::sphere, uniform(0.05F));
  const CastHit hit = castShape(ball, place(ShapeType::sphere, uniform(0.05F), {0.06F, 0, 1000}), {0, 0, -1}, infinity);
  EXPECT_NEAR(hit.t, 1000 - 0.08, accuracy);
  EXPECT_LT(length(hit.point - Vec3{0.03F, 0, 0.04F}), accuracy);
}

TEST(Sweep, CarriesAShapeRoundItsCentre) {
  const Sweep sweep{place(ShapeType::box, {1, 1, 1}, {3, 0, 0}), {1, 0, 0}, {0, 0, 4}, {0, 0, pi}};
  EXPECT_LT(length(sweep.at(0.5F).position - Vec3{1, 2, 2}), 1e-5);
  EXPECT_LT(length(sweep.at(0.5F).rotation.x - Vec3{0, 1, 0}), 1e-5);
}

TEST(TimeOfImpact, StopsWhereMarchingFirstTouchesWhileBothTurn) {
  constexpr float tolerance = 0.002F;
  Shapes shapes(3);
  int hits = 0;
  forPairsApart(shapes, 20, [&](const Convex& target, const Convex& moving) {
    Sweep a = still(target);
    if (shapes.chance()) a = {target, shapes.vector(0.3F), shapes.vector(), shapes.vector()};
    const Sweep b{moving, moving.position + shapes.vector(0.3F), shapes.vector(2) - moving.position * 1.5F,
                  shapes.vector(4)};
    const CastHit hit = timeOfImpact(a, b, tolerance);
    hits += int(bool(hit));
    expectFirstTouch(a, b, hit, tolerance, 100);
  });
  EXPECT_GT(hits, 800);
}

TEST(TimeOfImpact, ASpinningRodNeverTunnelsThroughATriangle) {
  constexpr float tolerance = 0.001F;
  constexpr float step = 1 / 60.0F;
  Shapes shapes(4);
  const Sweep floor = still(shapes.triangle({-900, 0, -700}, {1100, 0, -500}, {30, 0, 1200}));
  for (int i = 0; i < 600 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    const float spins[] = {30, 300, 3000};
    const Convex rod = place(ShapeType::box, {0.5F, 0.025F, 0.025F}, {0, shapes.between(0.6F, 2), 0}, shapes.vector(3));
    const Vec3 velocity = normalize(shapes.vector() - Vec3{0, 2, 0}) * 300.0F;
    const Sweep sweep{rod, rod.position, velocity * step, shapes.direction() * (spins[i % 3] * step)};
    const CastHit hit = timeOfImpact(floor, sweep, tolerance);
    ASSERT_TRUE(hit);
    expectFirstTouch(floor, sweep, hit, tolerance, 100);
  }
}

TEST(TimeOfImpact, IsZeroForShapesThatTouchAndSafeWhenItGivesUp) {
  const Sweep floor = still(place(ShapeType::plane, {1, 1, 1}));
  const auto wheel = [](float height, float turn) {
    const Convex convex = place(ShapeType::cylinder, {1, 0.1F, 1}, {0, height, 0}, {pi / 2, 0, 0});
    return Sweep{convex, convex.position, {0, -0.004F, 0}, {0, 0, turn}};
  };
  EXPECT_EQ(timeOfImpact(floor, wheel(0.9F, 1), 0.001F).t, 0);
  EXPECT_NEAR(timeOfImpact(floor, wheel(1.003F, 1), 0.001F).t, 0.625, 0.126);
  EXPECT_LT(timeOfImpact(floor, wheel(1.003F, 1e4F), 0.001F).t, 0.75);
}

TEST(Casts, NeedlesSheetsAndFlatTrianglesGiveFiniteAnswers) {
  Shapes shapes(5);
  forEachPair([&](ShapeType typeA, ShapeType typeB) {
    for (int i = 0; i < 50 && !HasFailure(); ++i) {
      SCOPED_TRACE(nameOf(typeA) + " and " + nameOf(typeB) + ", pair " + std::to_string(i));
      const Convex a = shapes.extreme(typeA);
      const Convex b = shapes.extreme(typeB);
      const Vec3 way = a.position - b.position;
      const Vec3 direction = way == Vec3{} ? Vec3{0, 1, 0} : normalize(way);
      const Sweep sweep{b, b.position, way * 2.0F, shapes.vector(i % 2 == 0 ? 1 : 1000)};
      for (const CastHit& hit : {castRay(a, b.position, direction, infinity), castShape(a, b, direction, infinity),
                                 timeOfImpact(still(a), sweep, 0.001F)}) {
        EXPECT_GE(hit.t, 0);
        EXPECT_TRUE(isFinite(length(hit.point)));
        EXPECT_NEAR(length(hit.normal), hit ? 1 : 0, 1e-4);
      }
    }
  });
}

}  // namespace
}  // namespace engine
