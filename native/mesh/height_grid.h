// A heightfield, whose triangles are never stored. A leaf is two cells side by side, and is made from their heights on
// demand. An item of the BVH is a block of two cells by two, which is two leaves. With its flags and its share of the
// BVH, a sample takes 17 bytes.
#pragma once

#include "mesh/leaf.h"
#include "tree/static_tree.h"

namespace engine {

/// A rectangle of samples, cells or blocks. The ends are exclusive.
struct GridRange {
  int column, columnEnd, row, rowEnd;

  int columns() const { return columnEnd - column; }
  int rows() const { return rowEnd - row; }
  bool isEmpty() const { return columns() <= 0 || rows() <= 0; }
};

/// A rectangle of samples, row by row, with finite heights.
struct HeightPatch {
  GridRange samples;
  const float* heights;
  /// This tells, for each cell between the samples, whether it is a hole. Null leaves the holes as they are.
  const uint8_t* holes;
};

/// A grid is centred on the origin, with columns along x and rows along z. It is solid to `thickness` below the
/// surface.
struct GridLayout {
  int columns, rows;
  double width, depth;
  float thickness;
};

class HeightGrid {
 public:
  static constexpr int leavesPerItem = 2;

  /// Makes the grid flat and without holes, ready for a first write() of every sample. Returns false if an allocation
  /// fails.
  [[nodiscard]] bool reset(const GridLayout& layout, StaticTree& tree);
  [[nodiscard]] bool copy(const HeightGrid& other);

  /// Returns a range that holds every cell that a patch would change.
  GridRange cellsChangedBy(const HeightPatch& patch) const;
  void write(const HeightPatch& patch, StaticTree& tree);
  /// Copies out the whole grid, in the layout of a HeightPatch.
  void read(float* heights, uint8_t* holes) const;

  bool exists() const { return !heights_.empty(); }
  float thickness() const { return layout_.thickness; }
  int leafCount() const { return tags_.size() / laneCount; }
  int triangleCount() const { return 2 * (layout_.columns - 1) * (layout_.rows - 1); }
  size_t byteCount() const { return heights_.span().size_bytes() + tags_.span().size_bytes(); }
  Aabb boundsOf(const GridRange& cells) const;

  /// Returns a leaf's triangles. Cells are split and wound as in three.js's PlaneGeometry, with their fronts up.
  ENGINE_INLINE Trianglex4 trianglesOf(Id leaf) const {
    const auto [column, row] = firstCellOf(leaf);
    const Float4 x = Float4::load(&xs_[column]);
    const Float4 z = Float4::load(&zs_[row]);
    const Float4 near = Float4::load(&heightAt(column, row));
    const Float4 far = Float4::load(&heightAt(column, row + 1));
    return {{shuffle<0, 0, 1, 1>(x), shuffle<0, 4, 1, 5>(near, far), shuffle<0, 1, 0, 1>(z)},
            {shuffle<0, 1, 1, 2>(x), shuffle<0, 1, 1, 2>(far), splat<1>(z)},
            {shuffle<1, 1, 2, 2>(x), shuffle<1, 1, 2, 2>(near), splat<0>(z)}};
  }
  int usedLanes(Id leaf) const {
    return int(tags_[locationAt(leaf, 0)] != hole) * 0b0011 | int(tags_[locationAt(leaf, 2)] != hole) * 0b1100;
  }
  uint32_t flagsOf(Id leaf, int lane) const { return tags_[locationAt(leaf, lane)]; }
  int sourceIndex(Id leaf, int lane) const {
    const auto [column, row] = firstCellOf(leaf);
    return 2 * (row * (layout_.columns - 1) + column) + lane;
  }

  /// Returns how far the surface is above a point. The result is infinite at a hole or beyond the rim, where there is
  /// no surface.
  double depthOf(const Vec3d& point) const;

 private:
  /// This tag replaces the edge flags of a hole's triangles. The cells that pad the grid to whole blocks are holes too.
  static constexpr uint8_t hole = 1 << edgeFlags::bitCount;

  std::pair<int, int> firstCellOf(Id leaf) const {
    const auto block = uint32_t(leaf >> 1);
    return {2 * int(block % uint32_t(blockColumns_)), 2 * int(block / uint32_t(blockColumns_)) + (leaf & 1)};
  }
  /// Returns the leaf and lane of a cell's first triangle.
  int locationOf(int column, int row) const {
    return locationAt(((row >> 1) * blockColumns_ + (column >> 1)) * leavesPerItem + (row & 1), 2 * (column & 1));
  }
  const float& heightAt(int column, int row) const { return heights_[row * layout_.columns + column]; }
  GridRange allCells() const { return {0, layout_.columns - 1, 0, layout_.rows - 1}; }
  GridRange allBlocks() const { return {0, blockColumns_, 0, layout_.rows / 2}; }
  bool isSolid(int column, int row) const;
  /// Tells which of the four cells from this one on are solid. The row may be outside the grid.
  Mask4 solidLanes(int column, int row) const;
  void flagEdges(const GridRange& cells);
  int appendSubtree(Array<TreeNode>* nodes, const GridRange& blocks) const;
  PackedAabb refit(Array<TreeNode>& nodes, Id index, const GridRange& blocks, const GridRange& changed) const;

  GridLayout layout_{};
  int blockColumns_ = 0;
  bool mayHaveHoles_ = false;
  /// Each array has padding at its end, so that any leaf can load four floats.
  Array<float> xs_, zs_, heights_;
  /// Each triangle's edge flags or `hole`, indexed by locationAt(leaf, lane).
  Array<uint8_t> tags_;
};

}  // namespace engine
