// Slow and plain answers to what the narrow phase is asked, in double and from nothing of the engine's but its types.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "collide/convex.h"
#include "tests/support/random.h"

namespace engine::oracle {

constexpr ShapeType convexTypes[] = {ShapeType::sphere, ShapeType::capsule,  ShapeType::ellipsoid,
                                     ShapeType::box,    ShapeType::cylinder, ShapeType::cone,
                                     ShapeType::hull,   ShapeType::plane,    ShapeType::triangle};

std::string nameOf(ShapeType type);

Convex place(ShapeType type, const Vec3& size, const Vec3& position = {}, const Vec3& turn = {}, float halfHeight = 0);

/// How far the shape reaches along a unit direction. A plane's reach is infinite but along its normal.
double reach(const Convex& convex, const Vec3d& direction);
double gap(const Convex& a, const Convex& b, const Vec3& direction);

/// The greatest gap over directions sampled on the sphere, the best of them refined. Never above the signed distance.
double bestGap(const Convex& a, const Convex& b);

/// The greatest gap over the fifteen separating axes.
double bestGapOfBoxes(const Convex& a, const Convex& b);

/// Positive outside the shape and negative inside, and near the surface no more than the distance to it.
double outside(const Convex& convex, const Vec3d& point);

/// Makes shapes, and keeps the hulls and corners that they refer to.
class Shapes : public Random {
 public:
  using Random::Random;

  /// About `size` from its middle to its surface, near the origin. If `square`, its axes are along the world's.
  Convex convex(ShapeType type, float size = 1, bool square = false);
  /// From a tenth of a millimetre to ten kilometres, and often a point, a sheet or a triangle with no area.
  Convex extreme(ShapeType type);
  Convex triangle(const Vec3& a, const Vec3& b, const Vec3& c);

 private:
  std::deque<Mat3> triangles_;
};

/// Calls `check(typeA, typeB)` for every pair but two planes.
template <class Check>
void forEachPair(Check check) {
  for (const ShapeType a : convexTypes) {
    for (const ShapeType b : convexTypes) {
      if (a != ShapeType::plane || b != ShapeType::plane) check(a, b);
    }
  }
}

}  // namespace engine::oracle
