#include "mesh/placed_mesh.h"

namespace engine {
namespace {

/// A vertex that is placed in float is off by up to this share of its distance from the ray's origin.
constexpr float placementError = 2 * epsilon;

/// Projects triangles along a ray, which turns the intersection test into three signs in a plane. A vertex projects to
/// the same point for every triangle that has it, so neighbours agree on which side of their edge the ray passes (Woop,
/// Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
class RayView {
 public:
  /// The ray starts at anchor + origin.
  RayView(const Vec3& anchor, const Vec3& origin, const Vec3& direction) {
    const Vec3 size = abs(direction);
    const int along = size.z > max(size.x, size.y) ? 2 : int(size.y > size.x);
    axes_ = {(along + 1) % 3, (along + 2) % 3, along};
    const auto permuted = [&](const Vec3& v) { return Vec3{(&v.x)[axes_.x], (&v.x)[axes_.y], (&v.x)[axes_.z]}; };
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

}  // namespace

PlacedMesh::PlaneHit PlacedMesh::castRayFromSurface(const Vec3& origin, const Vec3& originError, const Vec3& direction,
                                                    float maxDistance, float nearEnough) const {
  const Vec3 start = inverse_ * (origin - offset_);
  const Vec3 heading = inverse_ * direction;
  const RayView view(anchor_, start, heading);
  PlaneHit hit;
  // Fills in the hit's plane, and returns whether the ray starts clear of it. The distance in float cannot tell which
  // side of a triangle a nearby origin is on, so its height is found in double.
  const auto takePlane = [&](const Vec3* corners) __attribute__((noinline)) {
    const Vec3d corner(corners[0]);
    const Vec3d area = cross(Vec3d(corners[1]) - corner, Vec3d(corners[2]) - corner);
    const Vec3d normal{dot(Vec3d(inverse_.x), area), dot(Vec3d(inverse_.y), area), dot(Vec3d(inverse_.z), area)};
    const double scale = mulSign(-1, float(dot(area, Vec3d(heading)))) / length(normal);
    hit.normal = normal * scale;
    hit.corner = corner;
    hit.gradient = area * scale;
    const Vec3 reach = max(abs(corners[0] - anchor_), max(abs(corners[1] - anchor_), abs(corners[2] - anchor_)));
    const float error = dot(abs(Vec3(hit.normal)), originError + abs(linear_) * reach * placementError);
    // A heightfield is solid underneath, so a ray that points into it is never leaving it.
    const bool entersGround = mesh_.grid().exists() && dot(Vec3(hit.normal), linear_.y) > 0;
    return originError == Vec3{} || entersGround || dot(hit.gradient, Vec3d(anchor_) - corner + Vec3d(start)) > error;
  };
  // Few rays start on the mesh, so only the nearest hit is checked at first. If it fails, every hit is.
  for (bool checksEach = false;; checksEach = true) {
    Vec3 nearest[3];
    hit.t = infinity;
    mesh_.tree().cast(anchor_ + start, heading, maxDistance, abs(start) * epsilon, [&](Id item, float limit) {
      mesh_.forEachLeafOf(item, [&](Id leaf) {
        const Trianglex4 triangles = mesh_.trianglesOf(leaf);
        const Float4 distances = view.distances(triangles);
        int lanes = bits((distances <= limit) & (distances < hit.t));
        for (lanes &= lanes != 0 ? mesh_.usedLanes(leaf) : 0; lanes != 0;) {
          const int i = popLane(lanes);
          if (laneAt(distances, i) >= hit.t) continue;
          const Vec3 corners[] = {laneAt(triangles.a, i), laneAt(triangles.b, i), laneAt(triangles.c, i)};
          if (checksEach && !takePlane(corners)) continue;
          for (int corner = 0; corner < 3; ++corner) nearest[corner] = corners[corner];
          hit.sourceIndex = mesh_.sourceIndex(leaf, i);
          limit = hit.t = laneAt(distances, i);
        }
      });
      return hit.t < nearEnough ? -1 : limit;
    });
    if (hit.t == infinity || takePlane(nearest) || checksEach) return hit;
  }
}

CastHit PlacedMesh::castRay(const Vec3& origin, const Vec3& direction, float maxDistance, int& sourceIndex) const {
  const PlaneHit found = castRayFromSurface(origin, {}, direction, maxDistance);
  CastHit hit;
  if (found.t == infinity) return hit;
  sourceIndex = found.sourceIndex;
  hit.t = found.t;
  hit.normal = Vec3(found.normal);
  hit.point = origin + direction * hit.t;
  return hit;
}

}  // namespace engine
