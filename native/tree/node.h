// The node of a four-wide bounding volume hierarchy (BVH). A node holds the AABBs of its four children side by side, so
// one SIMD comparison tests them all. An item is a lane of its parent and has no node of its own. Node 0 is the root.
#pragma once

#include "base/id.h"
#include "math/aabb.h"

namespace engine {

/// No path from the root has more nodes than this, whatever the items. It sizes the traversals' stacks.
constexpr int maxTreeDepth = 48;

/// An AABB with each corner in a SIMD register. The fourth lanes mean nothing.
struct PackedAabb {
  Float4 lower = infinity, upper = -infinity;

  void add(const PackedAabb& other) {
    lower = min(lower, other.lower);
    upper = max(upper, other.upper);
  }
  /// Returns half the surface area, which the SAH takes as the chance of being hit. It is zero for an empty AABB.
  float area() const {
    const Float4 size = max(Float4(0), upper - lower);
    const Float4 faces = size * shuffle<1, 2, 0, 3>(size);
    return faces[0] + faces[1] + faces[2];
  }
  Aabb unpack() const { return {xyz(lower), xyz(upper)}; }
};

inline PackedAabb pack(const Aabb& a) { return {pack(a.lower), pack(a.upper)}; }

struct alignas(16) TreeNode {
  /// This is the child of an unused lane, whose AABB is empty. Zero is free for it because the root is no node's child.
  static constexpr int32_t vacant = 0;

  /// The rows are lower x, y and z, and then upper x, y and z.
  float sides[6][laneCount];
  /// A child is a node's index, or ~id for an item.
  int32_t children[laneCount];

  // Only a dynamic tree uses the remaining fields.
  /// The location that holds this node, or noId. In a free node, it is the index of the next free one.
  int32_t parent;
  /// This has a bit for each lane under which there is refitting or rebuilding to do.
  int32_t dirtyLanes;
  /// How much more change the subtree takes before it is rebuilt.
  float budget;
  /// The node's area when its items were chosen.
  float builtArea;

  Float4 side(int index) const { return Float4::load(sides[index]); }
  Vec3x4 lower() const { return {side(0), side(1), side(2)}; }
  Vec3x4 upper() const { return {side(3), side(4), side(5)}; }

  /// Returns a mask of the lanes that overlap or touch an AABB.
  ENGINE_INLINE int overlappingLanes(const Vec3x4& low, const Vec3x4& high) const {
    return bits((side(0) <= high.x) & (side(1) <= high.y) & (side(2) <= high.z) & (low.x <= side(3)) &
                (low.y <= side(4)) & (low.z <= side(5)));
  }

  PackedAabb boundsAt(int lane) const {
    return {{sides[0][lane], sides[1][lane], sides[2][lane], 0}, {sides[3][lane], sides[4][lane], sides[5][lane], 0}};
  }
  void setBounds(int lane, const PackedAabb& bounds) {
    for (int axis = 0; axis < 3; ++axis) {
      sides[axis][lane] = bounds.lower[axis];
      sides[axis + 3][lane] = bounds.upper[axis];
    }
  }
  void setSides(const Vec3x4& low, const Vec3x4& high) {
    low.x.store(sides[0]);
    low.y.store(sides[1]);
    low.z.store(sides[2]);
    high.x.store(sides[3]);
    high.y.store(sides[4]);
    high.z.store(sides[5]);
  }
  void set(int lane, int32_t child, const PackedAabb& bounds) {
    children[lane] = child;
    setBounds(lane, bounds);
  }
  void vacateAll() {
    for (int index = 0; index < 6; ++index) Float4(index < 3 ? infinity : -infinity).store(sides[index]);
    for (int32_t& child : children) child = vacant;
  }

  /// Returns the AABB around all four lanes.
  PackedAabb bounds() const {
    Float4 low[] = {side(0), side(1), side(2), 0};
    Float4 high[] = {side(3), side(4), side(5), 0};
    transpose(low[0], low[1], low[2], low[3]);
    transpose(high[0], high[1], high[2], high[3]);
    return {min(min(low[0], low[1]), min(low[2], low[3])), max(max(high[0], high[1]), max(high[2], high[3]))};
  }
};
static_assert(sizeof(TreeNode) == 128);

/// A location packs the index of a node, or of a mesh's leaf, and one of its lanes into one integer.
constexpr int32_t locationAt(int32_t node, int lane) { return node * laneCount + lane; }
constexpr int32_t nodeOf(int32_t location) { return location >> 2; }
constexpr int laneOf(int32_t location) { return location & 3; }

}  // namespace engine
