// The questions that building a soft body asks of a soup of triangles. None depends on how they are wound or joined.
#pragma once

#include "tree/static_tree.h"

namespace engine::particles {

struct OrientedBox {
  /// A rotation, whose columns are the box's axes.
  Matrix3<double> axes;
  /// The lowest corner in world space, and the lengths of the sides.
  Vec3d corner, size;

  /// Returns a point's offset from the corner, along the axes.
  Vec3d toLocal(const Vec3d& point) const { return mulTransposed(axes, point - corner); }
};

/// Returns a small box around the triangles. Its axes are the world's, or follow one of the triangles.
OrientedBox fitBox(std::span<const Vec3d> points, std::span<const Id> triangles);

/// Finds the closest points on a list of triangles, which must outlive it.
class TriangleSoup {
 public:
  struct Closest {
    Vec3 point;
    /// The corners of the triangle, and the point's barycentric coordinates in it.
    const Id* corners;
    Vec3 weights;
  };

  TriangleSoup(std::span<const Vec3> points, std::span<const Id> triangles) : points_(points), triangles_(triangles) {}

  /// There must be a triangle. Returns false if memory runs out.
  [[nodiscard]] bool build();
  Closest closestTo(const Vec3& point) const;

 private:
  std::span<const Vec3> points_;
  std::span<const Id> triangles_;
  StaticTree tree_;
};

}  // namespace engine::particles
