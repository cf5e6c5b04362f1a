#include "particles/ray_cast.h"

#include <algorithm>

#include "mesh/ray_view.h"
#include "query/search.h"
#include "tree/static_tree.h"

namespace engine::particles {
namespace {

/// Triangles that were near each other when the tree was built may part, as when folded cloth opens. The tree is built
/// again once its nodes have this many times the area, which is more than a flat sheet's gain by tilting.
constexpr float mostAreaGrowth = 4;

}  // namespace

struct RayCaster::Surface {
  const System& system;
  const Float4* positions;
  /// Three particles for each triangle, and the particle of each vertex.
  std::span<const Id> corners, particles;

  int triangleCount() const { return int(corners.size() / 3); }
  Id particleAt(Id triangle, int corner) const { return corners[3 * size_t(triangle) + size_t(corner)]; }
  Float4 positionAt(Id triangle, int corner) const { return positions[particleAt(triangle, corner)]; }

  ENGINE_INLINE PackedAabb boundsOf(Id triangle) const {
    const Float4 a = positionAt(triangle, 0), b = positionAt(triangle, 1), c = positionAt(triangle, 2);
    return {min(min(a, b), c), max(max(a, b), c)};
  }
  ENGINE_INLINE Trianglex4 trianglesOf(const Leaf& leaf) const {
    const auto cornersAt = [&](int corner) {
      return gather([&](int lane) { return positionAt(leaf.triangles[lane], corner); }).xyz;
    };
    return {cornersAt(0), cornersAt(1), cornersAt(2)};
  }
};

void RayCaster::cast(const QueryFilter& filter, const Ray& ray, float rounding, Hit& nearest, Array<Hit>* hits) {
  for (Id systemIndex = 0; systemIndex < store_.indexLimit(); ++systemIndex) {
    const System* system = store_.system(systemIndex);
    if (system == nullptr || store_.sizeOf(systemIndex, Column::triangles) == 0 ||
        (system->collision.groups & filter.layers) == 0 ||
        std::ranges::binary_search(filter.excluded, queryIdOf(systemIndex))) {
      continue;
    }
    const Surface surface{*system, store_.at<Float4>(systemIndex, Column::positions),
                          store_.all<Id>(systemIndex, Column::triangles),
                          store_.all<Id>(systemIndex, Column::vertices)};
    const Tree* tree = treeOf(systemIndex, surface);
    if (tree == nullptr) return;

    const Ray path{ray.origin, ray.direction, min(ray.maxDistance, nearest.distance)};
    Hit hit = castAt(*tree, surface, path, onMeshDistance + rounding);
    if (!(hit.distance < nearest.distance)) continue;
    hit.body = hit.collider = queryIdOf(systemIndex);
    if (hits == nullptr) {
      nearest = hit;
    } else if (hits->push(hit)) {
      for (Hit* at = &hits->back(); at != hits->begin() && at[-1].distance > hit.distance; --at) std::swap(at[-1], *at);
    }
  }
}

void RayCaster::forget(Id systemIndex) {
  if (systemIndex < trees_.size()) memory::release(std::exchange(trees_[systemIndex], {}).nodes);
}

// A restore may put another system at an index. Any tree over as many triangles is still right once it is refitted.
const RayCaster::Tree* RayCaster::treeOf(Id systemIndex, const Surface& surface) {
  if (!trees_.extend(systemIndex + 1, {})) return nullptr;
  Tree& tree = trees_[systemIndex];
  const bool fits = tree.triangleCount == surface.triangleCount() && tree.particleCount == surface.system.count;
  const bool isSameSystem = fits && tree.restoreCount == restoreCount_;
  if (isSameSystem && tree.revision == surface.system.revision) return &tree;

  const bool isKept = fits && refit(tree, surface) <= mostAreaGrowth * tree.builtArea;
  if (!isKept && !build(tree, surface)) return nullptr;
  if (!isKept || !isSameSystem) findVertices(tree, surface, store_, systemIndex);
  tree.revision = surface.system.revision;
  tree.restoreCount = restoreCount_;
  return &tree;
}

// A cloth's particle has vertices of its own, and takes the first. A soft body's takes the nearest at rest of those
// that it carries, or of those that its neighbours have taken, since a coarse mesh leaves most of the cage with none.
void RayCaster::findVertices(const Tree& tree, const Surface& surface, Store& store, Id systemIndex) {
  std::fill_n(tree.vertices, tree.particleCount, noId);
  if (!surface.system.isSoftBody()) {
    for (Id vertex = Id(surface.particles.size()); vertex-- > 0;)
      tree.vertices[surface.particles[size_t(vertex)]] = vertex;
    return;
  }
  const std::span<const EmbeddedVertex> embedding = store.all<EmbeddedVertex>(systemIndex, Column::embedding);
  const RestParticle* rest = store.at<RestParticle>(systemIndex, Column::restParticles);
  const auto squaredDistance = [&](Id particle, Id vertex) {
    const EmbeddedVertex& embedded = embedding[size_t(vertex)];
    Vec3 offset = embedded.offset;
    for (int i = 0; i < laneCount; ++i)
      offset += Vec3(rest[embedded.particles[i]].position - rest[particle].position) * laneAt(embedded.weights, i);
    return lengthSquared(offset);
  };
  const auto offer = [&](Id particle, Id vertex) {
    Id& taken = tree.vertices[particle];
    const bool isNearer = vertex != noId && vertex != taken &&
                          (taken == noId || squaredDistance(particle, vertex) < squaredDistance(particle, taken));
    if (isNearer) taken = vertex;
    return isNearer;
  };
  for (Id vertex = 0; vertex < Id(embedding.size()); ++vertex) {
    for (const Id particle : embedding[size_t(vertex)].particles) offer(particle, vertex);
  }
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (Id triangle = 0; triangle < surface.triangleCount(); ++triangle) {
      for (int corner = 0; corner < 3; ++corner) {
        const Id next = surface.particleAt(triangle, (corner + 1) % 3);
        hasChanged |= offer(surface.particleAt(triangle, corner), tree.vertices[next]);
      }
    }
  }
  // A piece of the cage may carry no vertex at all.
  std::replace(tree.vertices, tree.vertices + tree.particleCount, noId, 0);
}

bool RayCaster::build(Tree& tree, const Surface& surface) {
  Array<TreeItem> items;
  if (!items.resize(surface.triangleCount())) return false;
  for (Id triangle = 0; triangle < items.size(); ++triangle)
    items[triangle] = treeItem(triangle, surface.boundsOf(triangle).unpack());
  const int nodeCount = planTree(items.span(), laneCount, 0);

  Array<Leaf> leaves;
  for (int first = 0; first < items.size(); first += items[first].leafSize) {
    Leaf leaf;
    for (int lane = 0; lane < laneCount; ++lane)
      leaf.triangles[lane] = items[first + min(lane, items[first].leafSize - 1)].id;
    items[first].id = leaves.size();
    if (!leaves.push(leaf)) return false;
  }
  StaticTree built;
  if (!built.build(items.span(), nodeCount)) return false;

  const int particleCount = surface.system.count;
  auto* nodes = static_cast<TreeNode*>(
      memory::allocate(built.nodes().size_bytes() + leaves.span().size_bytes() + size_t(particleCount) * sizeof(Id)));
  if (nodes == nullptr) return false;
  memory::release(tree.nodes);
  tree.nodes = nodes;
  tree.leaves = reinterpret_cast<Leaf*>(std::ranges::copy(built.nodes(), nodes).out);
  tree.vertices = reinterpret_cast<Id*>(std::ranges::copy(leaves, tree.leaves).out);
  tree.nodeCount = int(built.nodes().size());
  tree.triangleCount = items.size();
  tree.particleCount = particleCount;
  tree.builtArea = refit(tree, surface);
  return true;
}

float RayCaster::refit(const Tree& tree, const Surface& surface) {
  float area = 0;
  for (int index = tree.nodeCount; index-- > 0;) {
    TreeNode& node = tree.nodes[index];
    for (int lane = 0; lane < laneCount; ++lane) {
      const int32_t child = node.children[lane];
      PackedAabb bounds;
      if (child < 0) {
        for (const Id triangle : tree.leaves[~child].triangles) bounds.add(surface.boundsOf(triangle));
      } else if (child != TreeNode::vacant) {
        bounds = tree.nodes[child].bounds();
      }
      node.setBounds(lane, bounds);
      area += bounds.area();
    }
  }
  return area;
}

// A tie goes to the lower triangle. A triangle is passed over if the ray starts within `clearance` of its plane, which
// is found in double, so that the next ray can start at the hit's point.
Hit RayCaster::castAt(const Tree& tree, const Surface& surface, const Ray& ray, float clearance) {
  const Vec3d origin = ray.origin - surface.system.origin;
  const Vec3 anchor(origin);
  const RayView view(anchor, Vec3(origin - Vec3d(anchor)), ray.direction);
  const auto cornerAt = [&](Id triangle, int corner) { return Vec3d(xyz(surface.positionAt(triangle, corner))); };

  Id nearest = noId;
  float distance = ray.maxDistance;
  Vec3d normal{};
  auto visit = [&](Id leafIndex, float) {
    const Leaf& leaf = tree.leaves[leafIndex];
    const Float4 distances = view.distances(surface.trianglesOf(leaf));
    for (int lanes = bits(distances < infinity); lanes != 0;) {
      const int lane = popLane(lanes);
      const Id triangle = leaf.triangles[lane];
      const float t = laneAt(distances, lane);
      if (t > distance || (t == distance && nearest != noId && triangle >= nearest)) continue;
      const Vec3d corner = cornerAt(triangle, 0);
      const Vec3d area = cross(cornerAt(triangle, 1) - corner, cornerAt(triangle, 2) - corner);
      const Vec3d facing = area * ((dot(area, Vec3d(ray.direction)) > 0 ? -1 : 1) / length(area));
      if (!(dot(facing, origin - corner) > clearance)) continue;
      nearest = triangle;
      distance = t;
      normal = facing;
    }
    return withEpsilon(distance);
  };
  TreeCast(anchor, ray.direction, abs(anchor) * epsilon).run(tree.nodes, tree.nodes, withEpsilon(distance), visit);
  if (nearest == noId) return {};

  Vec3d point = origin + Vec3d(ray.direction) * double(distance);
  point -= normal * dot(normal, point - cornerAt(nearest, 0));
  int closest = 0;
  for (const int corner : {1, 2}) {
    if (lengthSquared(cornerAt(nearest, corner) - point) < lengthSquared(cornerAt(nearest, closest) - point))
      closest = corner;
  }
  return {.point = surface.system.origin + point,
          .normal = Vec3(normal),
          .distance = distance,
          .vertex = tree.vertices[surface.particleAt(nearest, closest)]};
}

}  // namespace engine::particles
