// What it means to be inside each shape, written from the definitions alone. Tests measure shapes through this.
#pragma once

#include <algorithm>

#include "tests/support/random.h"

namespace engine::solids {

inline bool contains(const Shape& shape, Vec3d point) {
  point.y -= clamp(point.y, -shape.halfHeight, shape.halfHeight);
  const Vec3d p = point / Vec3d(shape.size);
  const double radial = sqrt(p.x * p.x + p.z * p.z);
  switch (shape.type) {
    case ShapeType::box:
      return maxComponent(abs(p)) <= 1;
    case ShapeType::cylinder:
      return radial <= 1 && abs(p.y) <= 1;
    case ShapeType::cone:
      return radial <= (1 - p.y) / 2 && p.y >= -1;
    case ShapeType::hull:
      return std::ranges::all_of(shape.hull->faces, [&](auto& f) { return dot(Vec3d(f.normal), p) <= f.offset; });
    default:
      return lengthSquared(p) <= 1;
  }
}

/// How many times `step` takes `from`, which is inside, to the surface. Found by bisection.
inline double stepsToSurface(const Shape& shape, const Vec3d& from, const Vec3d& step) {
  double steps = 0;
  for (double jump = 8; jump > 1e-6; jump /= 2) {
    if (contains(shape, from + step * (steps + jump))) steps += jump;
  }
  return steps;
}

}  // namespace engine::solids
