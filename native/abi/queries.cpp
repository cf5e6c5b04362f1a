// A query takes its arguments from the argument buffer's query, and its shape from the argument buffer's collider. It
// returns how many things it found, or -1 if it was short of memory.
#include "query/queries.h"

#include "abi/abi.h"
#include "model/placement.h"

namespace engine::abi {
namespace {

Array<Id> excluded;
Array<Hit> foundHits;
Array<Id> foundBodies;

ENGINE_INLINE QueryScope scopeOf(uint64_t layers, bool includeSensors, int excludedCount) {
  world().flushChanges();
  const std::span<Id> bodies = excluded.span().first(excludedCount);
  if (excludedCount > 1) sortValues(bodies);
  return {world().model(), world().broadphase(), {layers, includeSensors, bodies}};
}

QueryScope queryScope() {
  const QueryRecord& query = argumentBuffer.query;
  return scopeOf(maskOf(query.collidesWith), query.includeSensors != 0, int(query.excludedCount));
}

float maxDistance() { return float(toMetres(argumentBuffer.query.maxDistance)); }
Vec3d origin() { return toMetres(argumentBuffer.query.ray.origin); }

bool isRay(const Vec3d& origin, const Vec3d& direction, double farthest) {
  const Vec3d out = abs(origin);
  const double size = lengthSquared(direction);
  return out.x <= farthest && out.y <= farthest && out.z <= farthest && size > 0 && isFinite(size);
}

ENGINE_INLINE Ray rayFrom(const RayRecord& record, double maxDistance) {
  return {toMetres(record.origin), unitDirection(record.direction), float(toMetres(maxDistance))};
}

Ray ray() { return rayFrom(argumentBuffer.query.ray, argumentBuffer.query.maxDistance); }

/// The shape of a query, and its path. A hull is placed by its centroid, so the path starts there.
struct PlacedQueryShape {
  QueryShape shape;
  Ray path;
};

PlacedQueryShape placedShape() {
  // A query writes only the shape in the collider's record.
  const ColliderRecord& record = argumentBuffer.collider;
  const Shape shape = shapeFrom(record);
  Collider collider;
  collider.type = shape.type;
  collider.size = shape.size;
  collider.halfHeight = shape.halfHeight;
  collider.geometry = Id(record.geometry);
  const Placed placed = placeInBody(world().model().geometry, collider, uniform(1.0F));
  PlacedQueryShape query{{placed.shape, Quat(argumentBuffer.query.quaternion)}, ray()};
  query.path.origin += rotate(Quaternion<double>(query.shape.rotation), placed.position);
  return query;
}

HitRecord hitRecordOf(const Hit& hit) {
  return {double(hit.body),   double(hit.collider), double(hit.triangle), toUnits(double(hit.distance)),
          toUnits(hit.point), Vec3d(hit.normal)};
}

/// Leaves a hit in the argument buffer, and returns 1. Returns 0 for a miss.
ENGINE_INLINE int reportHit(const Hit& hit) {
  if (hit) argumentBuffer.hit = hitRecordOf(hit);
  return hit ? 1 : 0;
}

template <class Search>
int run(Search&& search) {
  const int failures = memory::failureCount();
  const int count = search(queryScope());
  return memory::failureCount() == failures ? count : -1;
}

/// Leaves the `most` nearest hits for queryReadHits(). If that is 1, the hit is left in the argument buffer instead.
template <class Closest, class All>
int findHits(int most, Closest&& findClosest, All&& findAll) {
  return run([&](const QueryScope& scope) {
    if (most == 1) return reportHit(findClosest(scope));
    findAll(scope);
    return foundHits.size();
  });
}

}  // namespace

/// Cuts the list of excluded bodies down to `index` entries, and appends one.
ENGINE_COMMAND(reads::nothing)
bool queryExclude(int index, BodyIndex bodyIndex) {
  excluded.truncate(index);
  return excluded.push(bodyIndex);
}

ENGINE_QUERY(reads::records | reads::contacts)
int queryRay(int most) {
  return findHits(
      most, [](const QueryScope& scope) { return castRay(scope, ray()); },
      [&](const QueryScope& scope) { castRayAll(scope, ray(), foundHits, most); });
}

ENGINE_QUERY(reads::records | reads::contacts)
int queryRayAny() {
  return run([](const QueryScope& scope) { return int(castRayAny(scope, ray())); });
}

/// The same as queryRay(1) or queryRayAny(), but takes only the layers from the argument buffer, and those only if it
/// `hasLayers`. It also returns -1 if the ray starts beyond `farthest` or has no direction.
ENGINE_QUERY(reads::records | reads::contacts)
int queryPlainRay(double x, double y, double z, double dx, double dy, double dz, double maxDistance, double farthest,
                  int excludedCount, int hasLayers, int takesAny) {
  const RayRecord given{{x, y, z}, {dx, dy, dz}};
  if (!isRay(given.origin, given.direction, farthest)) return -1;
  const Ray path = rayFrom(given, maxDistance);
  const int failures = memory::failureCount();
  const uint64_t layers = hasLayers != 0 ? maskOf(argumentBuffer.query.collidesWith) : ~uint64_t(0);
  const QueryScope scope = scopeOf(layers, false, excludedCount);
  if (memory::failureCount() != failures) return -1;
  return takesAny != 0 ? int(castRayAny(scope, path)) : reportHit(castRay(scope, path));
}

ENGINE_QUERY(reads::records | reads::contacts)
int queryShape(int most) {
  const PlacedQueryShape query = placedShape();
  return findHits(
      most, [&](const QueryScope& scope) { return castShape(scope, query.shape, query.path); },
      [&](const QueryScope& scope) { castShapeAll(scope, query.shape, query.path, foundHits, most); });
}

ENGINE_QUERY(reads::records | reads::contacts)
int queryPoint(int most) {
  return findHits(
      most, [](const QueryScope& scope) { return closestPoint(scope, origin(), maxDistance()); },
      [&](const QueryScope& scope) { closestPointAll(scope, origin(), maxDistance(), foundHits, most); });
}

ENGINE_QUERY(reads::records | reads::contacts)
int queryOverlap() {
  return run([](const QueryScope& scope) {
    const PlacedQueryShape query = placedShape();
    overlap(scope, query.shape, query.path.origin, foundBodies);
    return foundBodies.size();
  });
}

ENGINE_QUERY(reads::records | reads::contacts)
int queryPenetrations() {
  return run([](const QueryScope& scope) {
    const PlacedQueryShape query = placedShape();
    penetrations(scope, query.shape, query.path.origin, foundHits);
    return foundHits.size();
  });
}

ENGINE_QUERY(reads::list<HitRecord>)
int queryReadHits(int first) { return fillBulk(foundHits, first, hitRecordOf); }
ENGINE_QUERY(reads::list<double>)
int queryReadBodies(int first) {
  return fillBulk(foundBodies, first, [](Id body) { return double(body); });
}

/// Returns the index of the first ray that starts beyond `farthest` or has no direction, or else `count`. Each ray is
/// an origin and a direction.
ENGINE_QUERY(reads::nothing)
int queryFirstBadRay(const Vec3* rays, int count, double farthest) {
  for (int i = 0; i < count; ++i) {
    if (!isRay(Vec3d(rays[2 * i]), Vec3d(rays[2 * i + 1]), farthest)) return i;
  }
  return count;
}

/// `rays` holds an origin and a direction for each, and is overwritten. Each other array has an element a ray, and
/// `spare` is working room. Returns false if it was short of memory.
ENGINE_QUERY(reads::records | reads::contacts)
bool queryRays(Vec3* rays, int count, Vec3d* points, Vec3* normals, float* distances, Id* bodies, int* generations,
               int* spare) {
  const auto search = [&](const QueryScope& scope) {
    const auto units = float(unitsPerMetre());
    for (int i = 0; i < count; ++i) rays[2 * i] = rays[2 * i] / uniform(units);
    // The colliders are of no use to the caller, so the generations take their place.
    castRays(scope, world().jobs(), {&rays->x, size_t(6 * count)}, maxDistance(),
             {points, normals, distances, bodies, generations, spare});
    for (int i = 0; i < count; ++i) {
      points[i] = toUnits(points[i]);
      distances[i] *= units;
      if (bodies[i] != noId) generations[i] = scope.model.bodies[bodies[i]].generation;
    }
    return count;
  };
  return run(search) >= 0;
}

}  // namespace engine::abi
