#include "mesh/height_grid.h"

#include <array>
#include <bit>

#include "mesh/edges.h"

namespace engine {
namespace {

GridRange common(const GridRange& a, const GridRange& b) {
  return {max(a.column, b.column), min(a.columnEnd, b.columnEnd), max(a.row, b.row), min(a.rowEnd, b.rowEnd)};
}

GridRange grown(const GridRange& a) { return {a.column - 1, a.columnEnd + 1, a.row - 1, a.rowEnd + 1}; }

/// Returns the cells that lie between a range of samples.
GridRange cellsWithin(const GridRange& a) { return {a.column, a.columnEnd - 1, a.row, a.rowEnd - 1}; }

/// Returns the cells that have a corner in a range of samples.
GridRange cellsAround(const GridRange& a) { return {a.column - 1, a.columnEnd, a.row - 1, a.rowEnd}; }

/// Calls `visit(column, row, index)`, row by row.
template <class Visit>
void forEachIn(const GridRange& range, Visit visit) {
  for (int row = range.row, index = 0; row < range.rowEnd; ++row) {
    for (int column = range.column; column < range.columnEnd; ++column) visit(column, row, index++);
  }
}

/// Splits a range across its longer side, and returns the far part. The part that stays in `range` is a power of two
/// long, which fills the nodes under it.
GridRange cutOff(GridRange& range) {
  GridRange rest = range;
  const auto kept = [](int length) { return max(1, int(std::bit_floor(uint32_t(length - 1)))); };
  if (range.isEmpty()) return rest;
  if (range.columns() >= range.rows()) {
    rest.column = range.columnEnd = range.column + kept(range.columns());
  } else {
    rest.row = range.rowEnd = range.row + kept(range.rows());
  }
  return rest;
}

/// Returns the range of blocks under each lane of a node. Some ranges may be empty.
std::array<GridRange, laneCount> quartersOf(const GridRange& blocks) {
  std::array<GridRange, laneCount> parts{blocks};
  parts[1] = cutOff(parts[0]);
  parts[2] = cutOff(parts[0]);
  parts[3] = cutOff(parts[1]);
  return parts;
}

/// The gradients of four triangles. Each has the normal (-x, 1, -z).
struct Slopes {
  /// A product of four slopes must fit in a float, whatever the units of the shape.
  static constexpr float steepest = 1e8F;

  Slopes(Float4 alongX, Float4 alongZ)
      : x(min(max(alongX, Float4(-steepest)), Float4(steepest))),
        z(min(max(alongZ, Float4(-steepest)), Float4(steepest))) {}

  Float4 x, z;
};

/// This is flagsOfEdge() for four edges of a grid, with the flags as numbers. An edge that is not shared is open.
ENGINE_INLINE Float4 flagsBetween(const Slopes& a, const Slopes& b, Mask4 isConvex, Mask4 isShared) {
  const Float4 lengths = (square(a.x) + square(a.z) + 1) * (square(b.x) + square(b.z) + 1);
  const Float4 turn = square(a.x - b.x) + square(a.z - b.z) + square(a.x * b.z - a.z * b.x);
  const Mask4 isBent = turn > lengths * square(sinSmooth);
  const Mask4 isFolded = (!isBent) & (a.x * b.x + a.z * b.z < -1.0F);
  const Float4 flags = select(isBent, select(isConvex, float(edgeFlags::front), float(edgeFlags::back)),
                              keep(turn > lengths * square(sinFlat), float(edgeFlags::gentle)));
  return select(isShared & !isFolded, flags, float(edgeFlags::both));
}

bool spaceEvenly(Array<float>& places, int count, double length) {
  if (!places.extend(count + laneCount, float(length / 2))) return false;
  for (int i = 0; i < count - 1; ++i) places[i] = float(i * (length / (count - 1)) - length / 2);
  return true;
}

}  // namespace

bool HeightGrid::reset(const GridLayout& layout, StaticTree& tree) {
  layout_ = layout;
  blockColumns_ = layout.columns / 2;
  Array<TreeNode>& nodes = tree.editNodes();
  if (!spaceEvenly(xs_, layout.columns, layout.width) || !spaceEvenly(zs_, layout.rows, layout.depth) ||
      !heights_.extend(layout.columns * (layout.rows + 1) + laneCount, 0) ||
      !tags_.extend(blockColumns_ * allBlocks().rows() * leavesPerItem * laneCount, 0) ||
      !nodes.reserve(appendSubtree(nullptr, allBlocks()))) {
    return false;
  }
  appendSubtree(&nodes, allBlocks());
  const GridRange padded{0, 2 * blockColumns_, 0, 2 * allBlocks().rows()};
  for (const GridRange& padding : {GridRange{layout.columns - 1, padded.columnEnd, 0, padded.rowEnd},
                                   GridRange{0, padded.columnEnd, layout.rows - 1, padded.rowEnd}}) {
    forEachIn(padding, [&](int column, int row, int) { tags_[locationOf(column, row)] = hole; });
  }
  return true;
}

bool HeightGrid::copy(const HeightGrid& other) {
  layout_ = other.layout_;
  blockColumns_ = other.blockColumns_;
  mayHaveHoles_ = other.mayHaveHoles_;
  return xs_.assign(other.xs_.span()) && zs_.assign(other.zs_.span()) && heights_.assign(other.heights_.span()) &&
         tags_.assign(other.tags_.span());
}

/// Appends a subtree that has no AABBs yet, and returns its number of nodes. If `nodes` is null, it only counts.
int HeightGrid::appendSubtree(Array<TreeNode>* nodes, const GridRange& blocks) const {
  // A square whose side is a power of two fills every node.
  if (nodes == nullptr && blocks.columns() == blocks.rows() && blocks.rows() > 1 &&
      std::has_single_bit(uint32_t(blocks.rows())))
    return (square(blocks.rows()) - 1) / 3;
  TreeNode uncounted{};
  if (nodes != nullptr) nodes->push(uncounted);
  TreeNode& node = nodes != nullptr ? nodes->back() : uncounted;
  node.vacateAll();
  int count = 1;
  int32_t* child = node.children;
  for (const GridRange& part : quartersOf(blocks)) {
    if (part.columns() * part.rows() == 1) {
      *child = ~(part.row * blockColumns_ + part.column);
    } else if (!part.isEmpty()) {
      if (nodes != nullptr) *child = nodes->size();
      count += appendSubtree(nodes, part);
    }
    ++child;
  }
  return count;
}

PackedAabb HeightGrid::refit(Array<TreeNode>& nodes, Id index, const GridRange& blocks,
                             const GridRange& changed) const {
  TreeNode& node = nodes[index];
  const auto parts = quartersOf(blocks);
  for (int lane = 0; lane < laneCount; ++lane) {
    const GridRange& part = parts[size_t(lane)];
    const GridRange cells = common({2 * part.column, 2 * part.columnEnd, 2 * part.row, 2 * part.rowEnd}, allCells());
    if (common(cells, changed).isEmpty()) continue;
    const int32_t child = node.children[lane];
    node.setBounds(lane, child < 0 ? pack(boundsOf(cells)) : refit(nodes, child, part, changed));
  }
  return node.bounds();
}

Aabb HeightGrid::boundsOf(const GridRange& cells) const {
  Float4 lowest = infinity;
  Float4 highest = -infinity;
  for (int column = cells.column; column <= cells.columnEnd; column += laneCount) {
    const Mask4 inRange = Float4(0, 1, 2, 3) <= float(cells.columnEnd - column);
    for (int row = cells.row; row <= cells.rowEnd; ++row) {
      const Float4 heights = Float4::load(&heightAt(column, row));
      lowest = min(lowest, select(inRange, heights, infinity));
      highest = max(highest, select(inRange, heights, -infinity));
    }
  }
  return {{xs_[cells.column], minAcross(lowest)[0], zs_[cells.row]},
          {xs_[cells.columnEnd], maxAcross(highest)[0], zs_[cells.rowEnd]}};
}

bool HeightGrid::isSolid(int column, int row) const {
  return column >= 0 && row >= 0 && column < layout_.columns - 1 && row < layout_.rows - 1 &&
         tags_[locationOf(column, row)] != hole;
}

ENGINE_INLINE Mask4 HeightGrid::solidLanes(int column, int row) const {
  if (row < 0 || row >= layout_.rows - 1) return Float4(0) > 0.0F;
  if (!mayHaveHoles_) return Float4(0, 1, 2, 3) < float(layout_.columns - 1 - column);
  float solid[laneCount];
  for (int lane = 0; lane < laneCount; ++lane) solid[lane] = float(isSolid(column + lane, row));
  return Float4::load(solid) > 0.0F;
}

// A cell's first triangle has its edges on the left, the diagonal and the near side. Those of its second are on the far
// side, the right and the diagonal.
void HeightGrid::flagEdges(const GridRange& cells) {
  const Float4 perWidth = float((layout_.columns - 1) / layout_.width);
  const Float4 perDepth = float((layout_.rows - 1) / layout_.depth);
  const auto slopeOf = [&](int column, int row, int half) {
    const auto heights = [&](int x, int z) { return Float4::load(&heightAt(column + x, row + z)); };
    return Slopes((heights(1, half) - heights(0, half)) * perWidth, (heights(half, 1) - heights(half, 0)) * perDepth);
  };
  for (int row = cells.row; row < cells.rowEnd; ++row) {
    // Each edge on the left was on the right of the cell before, so the work starts one cell early.
    Float4 before = float(edgeFlags::both);
    for (int column = max(cells.column - 1, 0); column < cells.columnEnd; column += laneCount) {
      const Mask4 solid = solidLanes(column, row);
      const Slopes first = slopeOf(column, row, 0);
      const Slopes second = slopeOf(column, row, 1);
      const Slopes next = slopeOf(column + 1, row, 0);
      const Slopes nearer = slopeOf(column, max(row - 1, 0), 1);
      const Slopes farther = slopeOf(column, row + 1, 0);
      const Float4 diagonal = flagsBetween(first, second, second.x < first.x, solid);
      const Float4 right = flagsBetween(second, next, next.x < second.x, solid & solidLanes(column + 1, row));
      const Float4 near = flagsBetween(nearer, first, first.z < nearer.z, solidLanes(column, row - 1));
      const Float4 far = flagsBetween(second, farther, farther.z < second.z, solidLanes(column, row + 1));
      const Float4 left = shuffle<3, 4, 5, 6>(std::exchange(before, right), right);
      const Float4 sums[] = {left + diagonal * 2 + near * 4, far + right * 2 + diagonal * 4};
      for (int lanes = bits(solid); lanes != 0;) {
        const int lane = popLane(lanes);
        if (column + lane < cells.column) continue;
        uint8_t* tags = &tags_[locationOf(column + lane, row)];
        for (int half = 0; half < 2; ++half) {
          const auto sum = uint32_t(int(laneAt(sums[half], lane)));
          tags[half] = uint8_t(sum % edgeFlags::gentle + uint32_t(sum >= edgeFlags::gentle) * edgeFlags::gentle);
        }
      }
    }
  }
}

GridRange HeightGrid::cellsChangedBy(const HeightPatch& patch) const {
  GridRange changed{layout_.columns, 0, layout_.rows, 0};
  const auto include = [&](const GridRange& cells) {
    changed = {min(changed.column, cells.column), max(changed.columnEnd, cells.columnEnd), min(changed.row, cells.row),
               max(changed.rowEnd, cells.rowEnd)};
  };
  forEachIn(patch.samples, [&](int column, int row, int i) {
    if (heightAt(column, row) != patch.heights[i]) include(cellsAround({column, column + 1, row, row + 1}));
  });
  if (patch.holes != nullptr) {
    forEachIn(cellsWithin(patch.samples), [&](int column, int row, int i) {
      if (isSolid(column, row) == (patch.holes[i] != 0)) include({column, column + 1, row, row + 1});
    });
  }
  return common(changed, allCells());
}

void HeightGrid::write(const HeightPatch& patch, StaticTree& tree) {
  const GridRange& samples = patch.samples;
  for (int row = 0; row < samples.rows(); ++row) {
    std::memcpy(&heights_[(samples.row + row) * layout_.columns + samples.column],
                patch.heights + ptrdiff_t(row) * samples.columns(), size_t(samples.columns()) * sizeof(float));
  }
  if (patch.holes != nullptr) {
    mayHaveHoles_ = true;
    forEachIn(cellsWithin(patch.samples),
              [&](int column, int row, int i) { tags_[locationOf(column, row)] = patch.holes[i] != 0 ? hole : 0; });
  }
  const GridRange cells = cellsAround(patch.samples);
  flagEdges(common(grown(cells), allCells()));
  refit(tree.editNodes(), 0, allBlocks(), cells);
}

void HeightGrid::read(float* heights, uint8_t* holes) const {
  std::memcpy(heights, heights_.data(), size_t(layout_.columns * layout_.rows) * sizeof(float));
  forEachIn(allCells(), [&](int column, int row, int i) { holes[i] = uint8_t(!isSolid(column, row)); });
}

double HeightGrid::depthOf(const Vec3d& point) const {
  const double x = point.x / layout_.width + 0.5;
  const double z = point.z / layout_.depth + 0.5;
  if (!(min(x, z) >= 0 && max(x, z) <= 1)) return infinity;
  const int column = min(int(x * (layout_.columns - 1)), layout_.columns - 2);
  const int row = min(int(z * (layout_.rows - 1)), layout_.rows - 2);
  if (!isSolid(column, row)) return infinity;

  const double u = x * (layout_.columns - 1) - column;
  const double v = z * (layout_.rows - 1) - row;
  // Interpolate from the corner of the cell that only this triangle has.
  const int half = int(u + v > 1);
  const double corner = heightAt(column + half, row + half);
  return corner + abs(u - half) * (heightAt(column + 1 - half, row + half) - corner) +
         abs(v - half) * (heightAt(column + half, row + 1 - half) - corner) - point.y;
}

}  // namespace engine
