#include "mesh/placed_mesh.h"
#include "mesh/ray_view.h"

namespace engine {
namespace {

/// A vertex that is placed in float is off by up to this share of its distance from the ray's origin.
constexpr float placementError = 2 * epsilon;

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
