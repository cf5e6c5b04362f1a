// An immutable, two-sided surface. Triangles share welded vertices and lie four to a leaf of the tree, one cache line
// each, so that rays and contacts test four at once. Winding means nothing to the user: a triangle's "front" is only
// a name for the side that (b - a) × (c - a) points to.
#pragma once

#include <span>

#include "math/gather.h"
#include "tree/static_tree.h"

namespace engine {

/// A lane of a value that is in memory anyway, in one load. Wasm has no way to pick a lane by a variable, and `[]`
/// copies all four to the stack first.
inline float laneAt(const Float4& a, int index) {
  float value;
  std::memcpy(&value, reinterpret_cast<const char*>(&a) + size_t(index) * sizeof value, sizeof value);
  return value;
}
inline Vec3 laneAt(const Vec3x4& a, int index) { return {laneAt(a.x, index), laneAt(a.y, index), laneAt(a.z, index)}; }

/// Four triangles, corner by corner.
struct Trianglex4 {
  Vec3x4 a, b, c;
};

/// A leaf with fewer than four triangles repeats its last.
struct MeshLeaf {
  /// A tag's low bits tell which edges are sharp: open, or convex by more than 5 degrees. Edge i starts at corner i.
  /// Three bits are for the front and three for the back, and the source index lies above them.
  static constexpr int flagBits = 6;
  static constexpr uint32_t allEdges = 0b111;

  uint32_t corners[3][laneCount];
  uint32_t tags[laneCount];

  int sourceIndex(int lane) const { return int(tags[lane] >> flagBits); }
  int sharpEdges(int lane, bool back) const { return int(tags[lane] >> (back ? 3 : 0) & allEdges); }
  /// As bits() gives them.
  int usedLanes() const {
    const auto isNew = [&](int lane) { return int(sourceIndex(lane) != sourceIndex(lane - 1)) << lane; };
    return 1 | isNew(1) | isNew(2) | isNew(3);
  }
};

class TriangleMesh {
 public:
  /// Empty for a mesh with no triangles.
  Bounds bounds() const { return tree_.bounds(); }
  int triangleCount() const { return triangleCount_; }
  size_t byteCount() const;

  /// Its items index leaves().
  const StaticTree& tree() const { return tree_; }
  const Array<MeshLeaf>& leaves() const { return leaves_; }
  const Vec3& vertex(uint32_t index) const { return vertices_[int(index)]; }

  /// One corner of a leaf's four triangles.
  ENGINE_INLINE Vec3x4 cornerOf(const MeshLeaf& leaf, int corner) const {
    return gather([&](int lane) { return loadRow(vertex(leaf.corners[corner][lane])); }).xyz;
  }

 private:
  friend bool buildMesh(std::span<const Vec3> positions, std::span<const uint32_t> indices, TriangleMesh& mesh);

  StaticTree tree_;
  Array<MeshLeaf> leaves_;
  /// In the order that the leaves use them. A spare one at the end lets each be loaded as four floats.
  Array<Vec3> vertices_;
  int triangleCount_ = 0;
};

/// From finite positions and three indices in range for each triangle. Equal positions are welded; triangles of no
/// area and repeats are dropped, which may leave none. False only when memory is refused, with `mesh` as it was.
[[nodiscard]] bool buildMesh(std::span<const Vec3> positions, std::span<const uint32_t> indices, TriangleMesh& mesh);

}  // namespace engine
