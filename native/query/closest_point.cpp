// Closest-point queries. Bodies are sought in an AABB that doubles until it holds a result, so nothing much farther
// than the result is visited. A mesh may have a million triangles within that range, so its BVH is searched nearest
// first.
#include "collide/round_distance.h"
#include "query/search.h"

namespace engine {
namespace {

/// The first search radius, in metres, is about the size of a prop.
constexpr float firstRadius = 1;
/// A box this large holds every body, and its sides are still finite.
constexpr float lastRadius = 4 * farAway;

Hit closestOn(const Target& target, float limit) {
  const Convex point = ballAt(target.origin, 0);
  const Separation nearest = separationOfRound(target.convex, point, limit);
  if (nearest.distance > limit) return {};
  if (nearest.distance <= 0) return {{}, nearest.normal, 0};
  return {Vec3d(nearest.pointA) - Vec3d(target.origin), nearest.normal, nearest.distance};
}

class PointSearch final : public Search {
 public:
  PointSearch(const QueryScope& scope, const Vec3d& point, float radius)
      : Search(scope, {point, {}, radius}, Aabb::around({}, uniform(min(withEpsilon(radius), lastRadius)))) {}

 private:
  /// The state of a nearest-first traversal of one mesh's BVH.
  struct Descent {
    std::span<const TreeNode> nodes;
    PlacedMesh mesh;
    /// The point in the mesh's own space, widened by its rounding, and the lengths of that space's axes.
    Aabb point;
    Vec3 scale;
    float limit;
    Hit first;
  };

  Hit measure(const Placed& placed, float limit) const override {
    if (!placed.isMesh()) return closestOn(Target(placed), limit);
    if (placed.mesh->triangleCount() == 0) return {};
    const Vec3d point = unrotate(normalize(Quaternion<double>(placed.rotation)), -placed.position);
    Descent descent{
        placed.mesh->tree().nodes(), placed.asMesh(),          toWorld({}, point / Vec3d(placed.shape.size)),
        abs(placed.shape.size),      min(limit, largestFloat), {}};
    const PlacedMesh::TerrainSample terrain = descent.mesh.sampleTerrain({});
    if (terrain.region == PlacedMesh::TerrainSample::buried) return {{}, terrain.up, 0};
    descend(descent, descent.nodes[0]);
    return descent.first;
  }

  static void descend(Descent& descent, const TreeNode& node) {
    const Vec3x4 gaps = max(node.lower() - Vec3x4(descent.point.upper), Vec3x4(descent.point.lower) - node.upper());
    // A vacant lane is infinitely far.
    float distances[laneCount];
    length(max(gaps, uniform(Float4(0))) * Vec3x4(descent.scale)).store(distances);
    for (;;) {
      float* const nearest = std::min_element(distances, distances + laneCount);
      if (!(*nearest <= descent.limit)) return;
      *nearest = infinity;
      const int32_t child = node.children[nearest - distances];
      if (child < 0) {
        descent.mesh.source().forEachLeafOf(~child, [&](Id leaf) { measureLeaf(descent, leaf); });
      } else {
        descend(descent, descent.nodes[child]);
      }
    }
  }

  static void measureLeaf(Descent& descent, Id leaf) {
    const TriangleMesh& source = descent.mesh.source();
    const Trianglex4 triangles = descent.mesh.trianglesOf(leaf);
    for (int lanes = source.usedLanes(leaf); lanes != 0;) {
      const int i = popLane(lanes);
      const Vec3 corners[] = {lane(triangles.a, i), lane(triangles.b, i), lane(triangles.c, i)};
      keepFirst(descent.first, closestOn(Target(corners), descent.limit), source.sourceIndex(leaf, i));
      descent.limit = min(descent.limit, withEpsilon(descent.first.distance));
    }
  }
};

/// Calls `bool search(float radius)` with a radius that doubles, until it returns true or reaches `maxDistance`.
template <class Find>
void widen(float maxDistance, Find&& search) {
  for (float radius = firstRadius;; radius *= 2) {
    const bool last = !(radius < min(maxDistance, lastRadius));
    if (search(last ? maxDistance : radius) || last) return;
  }
}

}  // namespace

Hit closestPoint(const QueryScope& scope, const Vec3d& point, float maxDistance) {
  Hit hit;
  widen(maxDistance, [&](float radius) {
    hit = PointSearch(scope, point, radius).closest();
    return bool(hit);
  });
  return hit;
}

void closestPointAll(const QueryScope& scope, const Vec3d& point, float maxDistance, Array<Hit>& hits, int most) {
  hits.clear();
  int lastCount = 0;
  widen(maxDistance, [&](float radius) {
    // Once a wider search has found nothing new, there may be nothing left to find, so the next one is the last.
    const bool isLast = std::exchange(lastCount, hits.size()) == hits.size() && !hits.empty();
    PointSearch(scope, point, isLast ? maxDistance : radius).listHits(hits, most);
    return isLast || hits.size() == most;
  });
}

}  // namespace engine
