// A two-sided surface, with a BVH over its leaves. A mesh's triangles share welded vertices and a heightfield's come
// from a grid, but code that uses a leaf cannot tell which. Winding means nothing to the user: a triangle's "front" is
// only a name for the side that (b - a) × (c - a) points to.
#pragma once

#include <span>

#include "geometry/mass.h"
#include "mesh/height_grid.h"

namespace engine {

class TriangleMesh {
 public:
  /// Returns the mesh's AABB, which is empty if there are no triangles.
  Aabb bounds() const { return tree_.bounds(); }
  int triangleCount() const { return triangleCount_; }
  size_t byteCount() const;

  /// Item i of the tree holds leavesPerItem() leaves, starting at leaf i * leavesPerItem().
  const StaticTree& tree() const { return tree_; }
  int leavesPerItem() const { return grid_.exists() ? HeightGrid::leavesPerItem : 1; }
  int leafCount() const { return leaves_.size() + grid_.leafCount(); }

  /// Calls `void visit(Id leaf)` for each leaf of a tree item.
  template <class Visit>
  ENGINE_INLINE void forEachLeafOf(Id item, Visit&& visit) const {
    const int count = leavesPerItem();
    for (Id leaf = item * count; leaf < (item + 1) * count; ++leaf) visit(leaf);
  }

  ENGINE_INLINE Trianglex4 trianglesOf(Id leaf) const {
    if (grid_.exists()) return grid_.trianglesOf(leaf);
    return {cornerOf(leaves_[leaf], 0), cornerOf(leaves_[leaf], 1), cornerOf(leaves_[leaf], 2)};
  }
  /// Returns a mask of the leaf's lanes that hold a triangle.
  int usedLanes(Id leaf) const { return grid_.exists() ? grid_.usedLanes(leaf) : leaves_[leaf].usedLanes(); }
  /// Returns a triangle's edgeFlags in the low bits. The caller must ignore the higher bits.
  uint32_t flagsOf(Id leaf, int lane) const {
    return grid_.exists() ? grid_.flagsOf(leaf, lane) : leaves_[leaf].tags[lane];
  }
  int sourceIndex(Id leaf, int lane) const {
    return grid_.exists() ? grid_.sourceIndex(leaf, lane) : leaves_[leaf].sourceIndex(lane);
  }

  /// The grid exists() only for a heightfield.
  const HeightGrid& grid() const { return grid_; }
  /// Changes a heightfield in place, so it must not be shared.
  void setHeights(const HeightPatch& patch) { grid_.write(patch, tree_); }

  /// Returns the surface index of a triangle, as numbered in the source, or noId if the mesh has none.
  int surfaceIndexOf(int triangle) const {
    return surfaceIndices.empty() ? noId : surfaceIndices[grid_.exists() ? triangle / 2 : triangle];
  }
  /// There is one for each triangle of the source or each cell of the grid, or none at all.
  Array<uint16_t> surfaceIndices;

  /// The solid that gives a collider of this mesh its mass. It has no volume unless the mesh stands in for a convex
  /// shape, and it plays no part in collisions.
  Solid solid{};

 private:
  ENGINE_INLINE Vec3x4 cornerOf(const MeshLeaf& leaf, int corner) const {
    return gather([&](int lane) { return loadRow(vertices_[int(leaf.corners[corner][lane])]); }).xyz;
  }

  friend class MeshCache;
  friend bool buildHeightfield(const GridLayout& layout, const float* heights, const uint8_t* holes,
                               TriangleMesh& mesh);
  friend bool copyHeightfield(const TriangleMesh& from, TriangleMesh& mesh);
  friend bool buildMesh(std::span<const Vec3> positions, std::span<const uint32_t> indices, TriangleMesh& mesh);

  StaticTree tree_;
  Array<MeshLeaf> leaves_;
  /// The vertices are in the order that the leaves use them. A spare one at the end lets each be loaded as four floats.
  Array<Vec3> vertices_;
  HeightGrid grid_;
  int triangleCount_ = 0;
};

/// Builds a mesh from finite positions and three valid indices for each triangle. Equal positions are welded.
/// Degenerate and repeated triangles are dropped, which may leave none. Returns false, with `mesh` unchanged, only if
/// an allocation fails.
[[nodiscard]] bool buildMesh(std::span<const Vec3> positions, std::span<const uint32_t> indices, TriangleMesh& mesh);

/// These fill an empty `mesh`, and return false only if an allocation fails. `heights` and `holes` are as in
/// HeightPatch.
[[nodiscard]] bool buildHeightfield(const GridLayout& layout, const float* heights, const uint8_t* holes,
                                    TriangleMesh& mesh);
[[nodiscard]] bool copyHeightfield(const TriangleMesh& from, TriangleMesh& mesh);

}  // namespace engine
