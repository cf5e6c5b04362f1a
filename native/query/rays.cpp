#include "query/search.h"

namespace engine {
namespace {

constexpr int floatsPerRay = 6;
/// A job of this many rays is some tens of microseconds of work.
constexpr int raysPerGrain = 128;

/// A ray that starts within this many metres of a mesh starts on it. That covers a point that was computed as origin +
/// direction × distance, with a distance of a few metres in float.
constexpr float onSurface = 2e-6F;

class RaySearch final : public Search {
 public:
  /// `rounding` is how far along each axis the origin may have been moved by storing it.
  RaySearch(const QueryScope& scope, const Ray& ray, const Vec3& rounding = {})
      : Search(scope, ray, {}), originError_(rounding + uniform(onSurface)) {}

 private:
  Hit measure(const Placed& placed, float limit) const override {
    if (placed.isMesh()) return measureMesh(placed, limit);
    const Target target(placed);
    const CastHit hit = castRay(target.convex, target.origin, path_.direction, limit);
    return {.point = Vec3d(path_.direction) * double(hit.t), .normal = hit.normal, .distance = hit.t};
  }

  Hit measureMesh(const Placed& placed, float limit) const {
    // A rotation is stored in float, which moves a vertex in proportion to its distance from the mesh's origin.
    const bool turned = placed.rotation.vector() != Vec3{};
    const float turnError = turned ? 2 * epsilon * float(maxComponent(abs(placed.position))) : 0;
    const auto hit = placed.asMesh().castRayFromSurface({}, originError_ + uniform(turnError), path_.direction, limit,
                                                        takesAny_ ? path_.maxDistance : 0);
    if (hit.t == infinity) return {};

    // The point is put on the triangle's plane in double. Its error would otherwise grow with the length of this ray,
    // which the next ray from there cannot know.
    const Vec3d point = Vec3d(path_.direction) * double(hit.t);
    Vec3d local = point - placed.position;
    if (turned) local = unrotate(normalize(Quaternion<double>(placed.rotation)), local);
    const double height = dot(hit.gradient, local / Vec3d(placed.shape.size) - hit.corner);
    return {.point = point - hit.normal * height,
            .normal = Vec3(hit.normal),
            .distance = hit.t,
            .triangle = hit.sourceIndex};
  }

  const Vec3 originError_;
};

Hit castPackedRay(const QueryScope& scope, const float* ray, float maxDistance) {
  // The length is computed in double, where the square of a float neither overflows nor underflows.
  const Vec3d direction{ray[3], ray[4], ray[5]};
  const double size = lengthSquared(direction);
  if (!(size > 0 && isFinite(size))) return {};
  const Vec3 origin{ray[0], ray[1], ray[2]};
  return RaySearch(scope, {Vec3d(origin), unitDirection(direction), maxDistance}, abs(origin) * (epsilon / 2))
      .closest();
}

}  // namespace

Hit castRay(const QueryScope& scope, const Ray& ray) { return RaySearch(scope, ray).closest(); }

void castRayAll(const QueryScope& scope, const Ray& ray, Array<Hit>& hits, int most) {
  RaySearch(scope, ray).listHits(hits, most);
}

bool castRayAny(const QueryScope& scope, const Ray& ray) { return RaySearch(scope, ray).findsAny(); }

void castRays(const QueryScope& scope, const Jobs& jobs, std::span<const float> rays, float maxDistance,
              const RayHits& hits) {
  jobs.forEachRange({0, int(rays.size() / floatsPerRay)}, raysPerGrain, [&](Range range, int) {
    for (int i = range.begin; i < range.end; ++i) {
      const Hit hit = castPackedRay(scope, &rays[size_t(i) * floatsPerRay], maxDistance);
      hits.points[i] = hit.point;
      hits.normals[i] = hit.normal;
      hits.distances[i] = hit.distance;
      hits.bodies[i] = hit.body;
      hits.colliders[i] = hit.collider;
      hits.triangles[i] = hit.triangle;
    }
  });
}

}  // namespace engine
