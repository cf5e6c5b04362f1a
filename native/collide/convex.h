// Collision works in floats, in a frame with the world's axes and an origin that the caller puts near the action.
// That is what keeps it as precise 100 km out as at the origin.
#pragma once

#include "geometry/shape.h"

namespace engine {

/// Any shape but a mesh, placed in the working frame. A triangle's corners are in that frame already.
struct Convex {
  Shape shape;
  Mat3 rotation;
  Vec3 position;
};

inline Convex triangleAt(const Vec3* corners) {
  Convex convex{{.type = ShapeType::triangle, .size = {}, .halfHeight = 0, .hull = nullptr}, Mat3::identity(), {}};
  convex.shape.corners = corners;
  return convex;
}

/// The point of `convex` that is farthest along a unit direction. Not for a plane.
Vec3 support(const Convex& convex, const Vec3& direction);

}  // namespace engine
