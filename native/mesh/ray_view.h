#pragma once

#include "mesh/leaf.h"

namespace engine {

/// Projects triangles along a ray, which turns the intersection test into three signs in a plane. A vertex projects to
/// the same point for every triangle that has it, so neighbours agree on which side of their edge the ray passes (Woop,
/// Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
class RayView {
 public:
  /// The ray starts at anchor + origin.
  ENGINE_INLINE RayView(const Vec3& anchor, const Vec3& origin, const Vec3& direction) {
    const Vec3 size = abs(direction);
    const int along = size.z > max(size.x, size.y) ? 2 : int(size.y > size.x);
    axes_ = {(along + 1) % 3, (along + 2) % 3, along};
    const auto permuted = [&](const Vec3& v) {
      const float parts[] = {v.x, v.y, v.z};
      return Vec3{parts[axes_.x], parts[axes_.y], parts[axes_.z]};
    };
    const Vec3 d = permuted(direction);
    anchor_ = Vec3x4(permuted(anchor));
    origin_ = Vec3x4(permuted(origin));
    shear_ = Vec3x4(Vec3{d.x, d.y, 1} / d.z);
  }

  /// Returns the distance to each of a leaf's triangles, or infinity for a miss.
  ENGINE_INLINE Float4 distances(const Trianglex4& triangles) const {
    const Vec3x4 a = project(triangles.a);
    const Vec3x4 b = project(triangles.b);
    const Vec3x4 c = project(triangles.c);
    const Vec3x4 weights{b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
    const Mask4 inside = (minComponent(weights) >= 0.0F) | (maxComponent(weights) <= 0.0F);
    if (!any(inside)) return infinity;
    // A triangle seen edge on makes a NaN, which fails the comparison.
    const Float4 t = dot(weights, {a.z, b.z, c.z}) * shear_.z / (weights.x + weights.y + weights.z);
    return select(inside & (t >= 0.0F), t, infinity);
  }

 private:
  ENGINE_INLINE Vec3x4 project(const Vec3x4& vertices) const {
    const Float4 rows[] = {vertices.x, vertices.y, vertices.z};
    const Vec3x4 p = Vec3x4{rows[axes_.x], rows[axes_.y], rows[axes_.z]} - anchor_ - origin_;
    return {p.x - p.z * shear_.x, p.y - p.z * shear_.y, p.z};
  }

  Vector3<int> axes_;
  Vec3x4 anchor_, origin_, shear_;
};

}  // namespace engine
