#include "mesh/placed_mesh.h"

namespace engine {
namespace {

/// Stretching one axis by this much at most doubles a small angle.
constexpr float mostDistortion = 2;

/// Returns the triangles' AABBs as a tree node, so that the tree's overlap and ray tests apply to them.
TreeNode nodeAround(const Trianglex4& triangles) {
  TreeNode node{};
  node.setSides(min(triangles.a, min(triangles.b, triangles.c)), max(triangles.a, max(triangles.b, triangles.c)));
  return node;
}

}  // namespace

PlacedMesh::PlacedMesh(const TriangleMesh& mesh, const Quat& rotation, const Vec3& scale, const Vec3d& position)
    : mesh_(mesh),
      mirrored_(((scale.x < 0) != (scale.y < 0)) != (scale.z < 0)),
      distorted_(maxComponent(abs(scale)) > mostDistortion * minComponent(abs(scale))) {
  // Static meshes are seldom rotated or scaled, and this set-up is much of the cost of a ray.
  if (rotation.vector() == Vec3{} && scale == uniform(1.0F)) {
    anchor_ = Vec3(-position);
    offset_ = Vec3(position + Vec3d(anchor_));
    linear_ = inverse_ = Mat3::identity();
    return;
  }
  const Matrix3<double> turn = toMatrix(normalize(Quaternion<double>(rotation)));
  anchor_ = Vec3(mulTransposed(turn, -position) / Vec3d(scale));
  offset_ = Vec3(position + turn * (Vec3d(anchor_) * Vec3d(scale)));
  const Mat3 axes{Vec3(turn.x), Vec3(turn.y), Vec3(turn.z)};
  linear_ = {axes.x * scale.x, axes.y * scale.y, axes.z * scale.z};
  inverse_ = transposed(Mat3{axes.x / scale.x, axes.y / scale.y, axes.z / scale.z});
}

Trianglex4 PlacedMesh::trianglesOf(Id leaf) const {
  const Matrix3<Float4> linear{Vec3x4(linear_.x), Vec3x4(linear_.y), Vec3x4(linear_.z)};
  const auto placed = [&](const Vec3x4& own) { return linear * (own - Vec3x4(anchor_)) + Vec3x4(offset_); };
  const Trianglex4 own = mesh_.trianglesOf(leaf);
  return {placed(own.a), placed(own.b), placed(own.c)};
}

Aabb PlacedMesh::boundsOf(const Trianglex4& triangles) { return nodeAround(triangles).bounds().unpack(); }

int PlacedMesh::overlappingLanes(const Trianglex4& triangles, const Aabb& bounds) {
  return nodeAround(triangles).overlappingLanes(Vec3x4(bounds.lower), Vec3x4(bounds.upper));
}

int PlacedMesh::overlappingLanes(const Trianglex4& triangles, const TreeRay& ray, float limit) {
  Float4 entry;
  return bits(ray.enters(nodeAround(triangles), limit, entry));
}

PlacedMesh::TerrainSample PlacedMesh::sampleGrid(const Vec3& point) const {
  const float stretch = length(linear_.y);
  const float depth = float(mesh_.grid().depthOf(Vec3d(anchor_) + Vec3d(inverse_ * (point - offset_)))) * stretch;
  if (depth <= 0) return {};
  if (depth > min(mesh_.grid().thickness() * stretch, thickestGround)) return {TerrainSample::open};
  return {TerrainSample::buried, linear_.y / stretch, depth};
}

Aabb PlacedMesh::toMesh(const Aabb& bounds) const {
  const Vec3 center = bounds.center() - offset_;
  const Vec3 halfSize = bounds.halfSize() + (abs(center) + bounds.halfSize()) * (4 * epsilon);
  return Aabb::around(anchor_ + inverse_ * center, abs(inverse_) * halfSize + abs(anchor_) * (2 * epsilon));
}

}  // namespace engine
