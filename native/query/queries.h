// Scene queries: ray casts, shape casts, overlaps and closest points. They change nothing, so any number can run at
// once.
//
// Hits are ordered by distance, then body index, then collider index. Each is measured independently of the others, so
// no result depends on the layout of the trees. Every query for the closest hit has a form that lists the `most`
// nearest hits, one for each collider, for a caller that has its own filter. Such a list is overwritten, and is left
// short if an allocation fails.
#pragma once

#include "broadphase/broadphase.h"

namespace engine {

struct QueryFilter {
  /// A query sees a collider whose Filter::groups has one of these bits.
  uint64_t layers = ~uint64_t(0);
  bool includeSensors = false;
  /// The indices of the bodies to skip, in ascending order.
  std::span<const Id> excluded;
  /// Whether the query sees only static and kinematic bodies.
  bool sceneryOnly = false;
};

/// What a query can see. World::flushChanges() must have been called since the last change.
struct QueryScope {
  const Model& model;
  const Broadphase& broadphase;
  QueryFilter filter;
};

struct Hit {
  /// The point is on the collider's surface.
  Vec3d point{};
  /// The normal points out of the collider. On a mesh, it points to the side that the query came from.
  Vec3 normal{};
  /// The distance is infinite on a miss.
  float distance = infinity;
  Id body = noId;
  Id collider = noId;
  /// For a mesh, this is the triangle's index in the source.
  int triangle = noId;

  explicit operator bool() const { return body != noId; }
};

struct Ray {
  Vec3d origin;
  /// The direction has unit length.
  Vec3 direction;
  float maxDistance = infinity;
};

/// Scales a direction to unit length. Most are given at nearly that length, where one step of Newton's method is exact
/// in float, and takes half as long as a square root and a division.
inline Vec3 unitDirection(const Vec3d& direction) {
  const double squared = lengthSquared(direction);
  return Vec3(direction * (abs(squared - 1) < 1e-5 ? 1.5 - squared / 2 : 1 / sqrt(squared)));
}

/// The shape of a cast or an overlap, which may be anything but a plane or a mesh.
struct QueryShape {
  Shape shape;
  Quat rotation = Quat::identity();
};

/// A list of hits with this limit is never cut short.
constexpr int allHits = INT32_MAX;

/// A ray that starts inside a solid does not hit it, and one that starts on a mesh does not hit it there.
Hit castRay(const QueryScope& scope, const Ray& ray);
void castRayAll(const QueryScope& scope, const Ray& ray, Array<Hit>& hits, int most = allHits);
/// Returns whether castRay() would hit something. It stops at the first hit that it finds.
bool castRayAny(const QueryScope& scope, const Ray& ray);

/// The fields of Hit as separate arrays, each with one element for each ray.
struct RayHits {
  Vec3d* points;
  Vec3* normals;
  float* distances;
  Id* bodies;
  Id* colliders;
  int* triangles;
};

/// Casts a batch of rays. Each is six floats: an origin, and a direction of any length. A ray that is not finite or has
/// a zero direction misses.
void castRays(const QueryScope& scope, const Jobs& jobs, std::span<const float> rays, float maxDistance,
              const RayHits& hits);

/// Moves the shape's origin along `path`. A collider that the shape overlaps at the start is hit at distance 0. A
/// collider that it merely touches, at the start or on the way, is not hit unless the path leads into it.
Hit castShape(const QueryScope& scope, const QueryShape& shape, const Ray& path);
void castShapeAll(const QueryScope& scope, const QueryShape& shape, const Ray& path, Array<Hit>& hits,
                  int most = allHits);

/// Shapes that penetrate by no more than this, in metres, merely touch. It is above the rounding of sizes up to a
/// kilometre, so a block fits the gap that was left for it.
constexpr float touchingDepth = 1e-4F;

/// Replaces `bodies` with the indices, in ascending order, of the bodies that the shape overlaps and does not merely
/// touch.
void overlap(const QueryScope& scope, const QueryShape& shape, const Vec3d& position, Array<Id>& bodies);

/// Lists the colliders that the shape overlaps, deepest first. A hit's distance is the depth, and moving the shape that
/// far along the normal frees it. A mesh gives its deepest triangle, and that triangle's face
/// if a shorter way would lead into another.
void penetrations(const QueryScope& scope, const QueryShape& shape, const Vec3d& position, Array<Hit>& hits);

/// A point inside a solid is its own closest point, at distance 0, and the normal shows the shortest way out.
Hit closestPoint(const QueryScope& scope, const Vec3d& point, float maxDistance);
void closestPointAll(const QueryScope& scope, const Vec3d& point, float maxDistance, Array<Hit>& hits,
                     int most = allHits);

}  // namespace engine
