// An immutable, two-sided surface. Triangles share welded vertices and lie four to a leaf of the tree, one cache line
// each, so that rays and contacts test four at once. Winding means nothing to the user: a triangle's "front" is only
// a name for the side that (b - a) × (c - a) points to.
#pragma once

#include <span>

#include "tree/static_tree.h"

namespace engine {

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
    return 1 | int(tags[1] != tags[0]) << 1 | int(tags[2] != tags[1]) << 2 | int(tags[3] != tags[2]) << 3;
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

  /// One corner of a leaf's four triangles: x, y and z in rows 0 to 2.
  ENGINE_INLINE void loadCorner(const MeshLeaf& leaf, int corner, Float4 (&rows)[laneCount]) const {
    const auto load = [&](int lane) { return Float4::load(&vertex(leaf.corners[corner][lane]).x); };
    rows[0] = load(0);
    rows[1] = load(1);
    rows[2] = load(2);
    rows[3] = load(3);
    transpose(rows[0], rows[1], rows[2], rows[3]);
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
