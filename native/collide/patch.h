// A contact patch is the geometry of a contact manifold: one normal and up to four points. The solver takes it as a
// unit.
#pragma once

#include <algorithm>
#include <span>

#include "geometry/shape.h"

namespace engine {

constexpr int maxPatchPoints = 4;

/// Points whose separations differ by less than this, in metres, count as equally deep.
constexpr float depthTie = 1e-5F;

struct ContactPoint {
  /// The position is on the surface of B.
  Vec3 position;
  /// Measured along the normal. A negative separation is a penetration.
  float separation;
};

struct ContactPatch {
  /// The normal points from A to B.
  Vec3 normal;
  int count;
  ContactPoint points[maxPatchPoints];
};

/// Returns the deepest point of a patch that has any.
inline const ContactPoint& deepestOf(const ContactPatch& patch) {
  return *std::ranges::min_element(patch.points, patch.points + patch.count, {}, &ContactPoint::separation);
}

/// Returns how far a point is in front of the plane on which A supports a patch.
inline float heightAbove(const ContactPatch& patch, const Vec3& point) {
  const ContactPoint& deepest = deepestOf(patch);
  return dot(point - deepest.position, patch.normal) + deepest.separation;
}

/// Returns the distance within which a shape's contact points count as one. It keeps the corners of a narrow face
/// apart.
float mergeDistanceOf(const Shape& shape);

/// Manifold reduction: fills `patch`, whose normal is set, from one or more points. It keeps the deepest point and the
/// points that span the most area with it. Points within `mergeDistance` across the normal count once. A near tie goes
/// to the earlier point, so that the choice does not flicker.
void reducePoints(std::span<const ContactPoint> points, float mergeDistance, ContactPatch& patch);

}  // namespace engine
