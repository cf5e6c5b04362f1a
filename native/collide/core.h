// Support functions for GJK, which sees a shape as a core with a convex radius around it. A sphere's core is a point
// and a capsule's is a segment. Any other core is a unit shape under a linear map, which covers non-uniform and
// mirrored scale at no cost. The map is in double, which is as fast as float in scalar code and keeps a centimetre prop
// exact against a kilometre triangle.
#pragma once

#include "collide/distance.h"

namespace engine {

inline bool isRound(const Shape& shape) { return shape.type <= ShapeType::capsule; }
inline float coreRadius(const Shape& shape) { return isRound(shape) ? shape.size.x : 0; }
/// Returns the normal that points out of the plane's solid side.
inline Vec3 planeNormal(const Convex& plane) { return plane.rotation.y * plane.shape.size.y; }

inline int largestAxis(const Vec3& v) { return v.y >= max(v.x, v.z) ? 1 : v.x >= v.z ? 0 : 2; }

/// Returns the index of the hull's corner that is farthest along a direction of any length.
int farthestCorner(const Hull& hull, const Vec3& direction);

/// A convex shape without its radius. It refers to its Convex and must not outlive it.
struct Core {
  explicit Core(const Convex& convex);

  /// Returns the point of the core that is farthest along a direction of any length. A plane has none.
  Vec3d support(const Vec3d& direction) const {
    uint8_t index;
    return support(direction, index);
  }
  /// Also writes the index of the support corner, which means nothing for a curved core.
  Vec3d support(const Vec3d& direction, uint8_t& index) const;
  /// Returns a corner of a core that is not curved. Every index is safe, even one from another shape's cache.
  Vec3d corner(uint8_t index) const;

  const Convex& convex;
  Matrix3<double> linear;
  /// This starts as the convex's position, and a shape cast moves it.
  Vec3d position;
  float radius;
};

/// Returns how far the surface of B lies beyond that of A along a unit direction. The greatest gap over all directions
/// is the signed distance.
inline double gapAlong(const Core& a, const Core& b, const Vec3d& direction) {
  return dot(direction, b.support(-direction) - a.support(direction)) - a.radius - b.radius;
}

/// The same as separation() in distance.h, for a caller that already has the cores.
Separation separation(const Core& a, const Core& b, float limit, const Vec3& guess, SimplexCache* cache = nullptr);

}  // namespace engine
