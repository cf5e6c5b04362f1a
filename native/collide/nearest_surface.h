// The part of a convex shape's surface that is nearest to a point. It is in closed form for the common shapes, and so
// settles in a few operations what GJK would take many for, when one of two things is much smaller than the other.
#pragma once

#include "collide/convex.h"

namespace engine {

/// A plane that touches the shape, and has all of it on one side.
struct NearestSurface {
  /// The outward unit normal.
  Vec3 normal;
  /// The height of the point above the plane. If it is negative, the point is that deep in the shape.
  float height;
  /// If the plane is a flat face, the point is at least this far inside the faces around it. Otherwise it is zero.
  float inset;
};

/// Takes any shape but a plane or a triangle.
NearestSurface nearestSurface(const Convex& convex, const Vec3& point);

}  // namespace engine
