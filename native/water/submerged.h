// The part of a convex shape that lies under a plane.
#pragma once

#include "geometry/shape.h"
#include "water/hull_triangles.h"

namespace engine {

struct Submerged {
  float volume;
  /// The first moment ∫ x dV, about the shape's origin and along its own axes.
  Vec3 moment;
  /// The area of the waterplane, which is the cut that the plane makes.
  float area;
};

/// Returns the part of a shape with up · x < level, for a unit vector in the shape's frame. The plane should cut or
/// touch the shape. The result is exact for polyhedra and balls, and within a few thousandths for the other shapes.
Submerged submergedPart(const Shape& shape, const Vec3& up, float level, HullTriangles& hulls);

}  // namespace engine
