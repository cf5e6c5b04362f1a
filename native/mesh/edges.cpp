#include "mesh/edges.h"

#include "base/array.h"
#include "tree/node.h"

namespace engine {
namespace {

/// Each triangle at an edge is compared with this many before it, so that an edge shared by thousands costs no more
/// each. A neighbour that is missed only leaves an edge sharp, which is safe.
constexpr int mostNeighbours = 4;

/// One side of one triangle, filed under the lower of its two vertices.
struct Edge {
  uint32_t higherVertex;
  /// The triangle's slot, then two bits for which edge it is, then whether it runs from the higher vertex.
  uint32_t code;

  int32_t slot() const { return int32_t(code >> 3); }
  int index() const { return int(code >> 1 & 3); }
  bool isReversed() const { return (code & 1) != 0; }
};

template <class Visit>
void forEachEdge(std::span<const MeshLeaf> leaves, Visit visit) {
  for (int32_t index = 0; index < int32_t(leaves.size()); ++index) {
    const MeshLeaf& leaf = leaves[size_t(index)];
    for (int lanes = leaf.usedLanes(); lanes != 0;) {
      const int lane = popLane(lanes);
      for (uint32_t edge = 0; edge < 3; ++edge) {
        const uint32_t from = leaf.corners[edge][lane];
        const uint32_t to = leaf.corners[edge == 2 ? 0 : edge + 1][lane];
        visit(int(min(from, to)), Edge{max(from, to), uint32_t(slotAt(index, lane)) << 3 | edge << 1 | (to < from)});
      }
    }
  }
}

/// Clears the flags of two triangles' common edge on the sides where it is flat or hollow.
void join(const Edge& a, const Edge& b, const Vec3& along, const Array<Vec3>& normals, std::span<MeshLeaf> leaves) {
  // Neighbours that are wound alike run along their edge in opposite directions.
  const bool alike = a.isReversed() != b.isReversed();
  const uint32_t flags =
      flagsOfEdge(normals[a.slot()], normals[b.slot()] * (alike ? 1.0F : -1.0F), a.isReversed() ? -along : along);
  const uint32_t sharp = flags & edgeFlags::both;
  const auto blunt = [&](const Edge& edge, uint32_t kept) {
    uint32_t& tag = leaves[size_t(nodeOf(edge.slot()))].tags[laneOf(edge.slot())];
    const uint32_t left = tag & ~((edgeFlags::both ^ kept) << edge.index());
    // The stem of a T is hollow on both sides. It keeps one flag, which tells that the surface does not go on.
    if (sharp == 0 || (left >> edge.index() & edgeFlags::both) != 0) tag = left | (flags & edgeFlags::gentle);
  };
  blunt(a, sharp);
  blunt(b, alike ? sharp : (sharp << 3 | sharp >> 3) & edgeFlags::both);
}

}  // namespace

bool flagSharpEdges(std::span<const Vec3> vertices, std::span<MeshLeaf> leaves) {
  const int slotCount = int(leaves.size()) * laneCount;
  Array<Vec3> normals;
  Array<Edge> edges;
  Array<int> ends;
  Array<int> lastSeen;
  if (!normals.resize(slotCount) || !edges.resize(3 * slotCount) || !ends.extend(int(vertices.size()) + 1, 0) ||
      !lastSeen.extend(int(vertices.size()), noId)) {
    return false;
  }

  // A counting sort by the lower vertex.
  forEachEdge(leaves, [&](int vertex, const Edge&) { ++ends[vertex + 1]; });
  for (int vertex = 1; vertex < ends.size(); ++vertex) ends[vertex] += ends[vertex - 1];
  forEachEdge(leaves, [&](int vertex, const Edge& edge) { edges[ends[vertex]++] = edge; });

  for (int32_t slot = 0; slot < slotCount; ++slot) {
    MeshLeaf& leaf = leaves[size_t(nodeOf(slot))];
    const auto corner = [&](int which) { return Vec3d(vertices[leaf.corners[which][laneOf(slot)]]); };
    const Vec3d normal = cross(corner(1) - corner(0), corner(2) - corner(0));
    normals[slot] = Vec3(normal / length(normal));
    leaf.tags[laneOf(slot)] |= edgeFlags::both * edgeFlags::allEdges;
  }

  for (int vertex = 0, first = 0; vertex < int(vertices.size()); first = ends[vertex++]) {
    for (int i = first; i < ends[vertex]; ++i) {
      const Vec3 along = vertices[edges[i].higherVertex] - vertices[size_t(vertex)];
      // Once an edge has been seen, its first field is free to chain it to the one seen before.
      int earlier = std::exchange(lastSeen[int(edges[i].higherVertex)], i);
      edges[i].higherVertex = uint32_t(earlier);
      for (int left = mostNeighbours; left > 0 && earlier >= first; --left) {
        join(edges[i], edges[earlier], along, normals, leaves);
        earlier = int(edges[earlier].higherVertex);
      }
    }
  }
  return true;
}

}  // namespace engine
