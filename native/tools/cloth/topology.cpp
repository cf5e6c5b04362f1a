#include "tools/cloth/topology.h"

#include "base/pair_map.h"
#include "tools/cloth/weld.h"

namespace engine::particles {
namespace {

/// A particle gets at least this share of the mean mass, because slivers would leave some particles with none.
constexpr double minMassShare = 0.1;

/// Heron's formula, from the lengths of the sides.
double triangleArea(double a, double b, double c) {
  return sqrt(max((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c), 0.0)) / 4;
}

/// Measures the topology, and lumps the mass of each triangle or segment equally on its particles.
bool lumpMasses(ClothTopology& topology) {
  Array<double>& shares = topology.massShares;
  if (!shares.extend(topology.particleCount(), 0)) return false;
  const auto lump = [&](std::span<const Id> corners, double extent) {
    for (const Id particle : corners) shares[particle] += extent / double(corners.size());
    topology.extent += extent;
  };
  for (int i = 0; topology.isRope && i < topology.edges.size(); ++i) {
    const Id ends[] = {topology.edges[i].a, topology.edges[i].b};
    lump(ends, topology.distance(ends[0], ends[1]));
  }
  for (int i = 0; i < topology.triangles.size(); i += 3) {
    const Id* corners = &topology.triangles[i];
    lump({corners, 3},
         triangleArea(topology.distance(corners[0], corners[1]), topology.distance(corners[1], corners[2]),
                      topology.distance(corners[2], corners[0])));
  }

  double total = 0;
  for (double& share : shares) {
    share = max(share, minMassShare * topology.extent / shares.size());
    total += share;
  }
  for (double& share : shares) share /= total;
  return true;
}

/// Adds a triangle with its new edges and bends. `opposites` has, for each edge so far, the particle across from it in
/// the first triangle that has the edge.
bool addTriangle(ClothTopology& topology, PairMap& opposites, const Id (&corners)[3]) {
  if (!opposites.reserveMore(3) || !topology.edges.reserveMore(3) || !topology.bends.reserveMore(3) ||
      !topology.triangles.reserveMore(3)) {
    return false;
  }
  bool isNew = false;
  for (int i = 0; i < 3; ++i) {
    const Id a = corners[i], b = corners[(i + 1) % 3], across = corners[(i + 2) % 3];
    const Id opposite = opposites.find(pairKey(a, b));
    if (opposite == across) continue;
    isNew = true;
    if (opposite == noId) {
      opposites.insert(pairKey(a, b), across);
      topology.edges.push({a, b});
    } else {
      topology.bends.push({opposite, across});
    }
  }
  // A triangle that is repeated for its back face is left out, because it would cancel the normal of its front.
  for (int i = 0; isNew && i < 3; ++i) topology.triangles.push(corners[i]);
  return true;
}

}  // namespace

bool ClothTopology::buildSurface(std::span<const Vec3d> points, std::span<const uint32_t> indices) {
  const Welder welder(points);
  origin = welder.center();
  // Until the end, `vertices` maps each vertex to the representative that it is welded to.
  Array<Id> particleOf;
  PairMap opposites;
  if (!welder.weld(vertices) || !particleOf.extend(vertices.size(), noId) || !positions.reserve(vertices.size()) ||
      !opposites.reserveMore(int(indices.size() / 2))) {
    return false;
  }

  for (size_t first = 0; first < indices.size(); first += 3) {
    Id corners[3];
    for (size_t i = 0; i < 3; ++i) corners[i] = vertices[int(indices[first + i])];
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
    for (Id& corner : corners) {
      if (particleOf[corner] == noId) {
        particleOf[corner] = positions.size();
        positions.push(welder.local(corner));
      }
      corner = particleOf[corner];
    }
    if (!addTriangle(*this, opposites, corners)) return false;
  }
  // A vertex that no triangle uses is never seen, so it follows the first particle.
  for (Id& vertex : vertices) vertex = max(particleOf[vertex], 0);
  return lumpMasses(*this);
}

bool ClothTopology::buildRope(std::span<const Vec3d> points) {
  const Welder welder(points);
  const int count = int(points.size());
  isRope = true;
  origin = welder.center();
  if (!vertices.resize(count) || !positions.reserve(count) || !edges.reserve(count) || !bends.reserve(count))
    return false;

  for (Id vertex = 0, last = noId; vertex < count; ++vertex) {
    if (last == noId || !welder.coincide(vertex, last)) {
      const Id particle = positions.size();
      positions.push(welder.local(vertex));
      if (particle > 0) edges.push({particle - 1, particle});
      if (particle > 1) bends.push({particle - 2, particle});
      last = vertex;
    }
    vertices[vertex] = positions.size() - 1;
  }
  return lumpMasses(*this);
}

// A grid has two triangles, which are six corners, for each particle.
double ClothTopology::spacing() const { return isRope ? extent / edges.size() : sqrt(6 * extent / triangles.size()); }

}  // namespace engine::particles
