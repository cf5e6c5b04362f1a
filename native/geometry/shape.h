// A shape is a few numbers, with its scale already multiplied in. Only hulls and meshes have data of their own, which
// is immutable and shared, so ten thousand rocks of different sizes cost one hull.
#pragma once

#include <cstdint>

#include "geometry/hull.h"
#include "math/bounds.h"

namespace engine {

/// Round shapes stand along y. What `size` means:
enum class ShapeType : uint8_t {
  sphere,     ///< the radius, three times
  capsule,    ///< the radius, three times; the straight part reaches `halfHeight` up and down
  ellipsoid,  ///< three radii; with a `halfHeight` it is a capsule that was scaled unevenly
  box,        ///< half of each side
  cylinder,   ///< the radius along x, half the height, the radius along z
  cone,       ///< as a cylinder, with its tip at y = size.y, which is negative for a cone that was mirrored
  hull,       ///< the scale, of any sign
  plane,      ///< y = 0 and solid below; size.y is 1, or -1 for a plane that was mirrored and is solid above
  mesh,       ///< the scale, of any sign
  triangle,   ///< nothing. One triangle of a mesh; never a collider
};

struct Shape {
  ShapeType type;
  Vec3 size;
  float halfHeight = 0;
  union {
    const Hull* hull = nullptr;
    const Vec3* corners;  ///< of a triangle
  };
};

/// The shape under a scale of any sign but zero. Spheres and capsules become ellipsoids when they must.
Shape scaled(const Shape& shape, const Vec3& scale);

/// The rest take any shape but a mesh.

/// Tight bounds about the shape's origin, once turned. A plane's reach `farAway`, but stop at it if it faces an axis.
Bounds boundsOf(const Shape& shape, const Mat3& rotation);

/// A ball inside the shape, about its centre of mass, as large as fits or nearly so.
struct Ball {
  Vec3 center;
  float radius;
};
Ball innerBall(const Shape& shape);

/// No point of the shape is farther from its origin.
float outerRadius(const Shape& shape);

/// The radius on which the shape rolls; zero for one with flat faces only.
float rollingRadius(const Shape& shape);

}  // namespace engine
