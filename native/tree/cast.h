// BVH traversal along a ray or a moving AABB, which every tree shares.
#pragma once

#include "tree/traverse.h"

namespace engine {

/// A moving AABB with a finite origin, prepared for the slab test. Rounding errs only towards a hit (after Ize, "Robust
/// BVH Ray Traversal", 2013).
class TreeRay {
 public:
  ENGINE_INLINE TreeRay(const Vec3& origin, const Vec3& direction, const Vec3& halfSize) {
    const Float4 from = pack(origin);
    const Float4 inverse = 1.0F / pack(direction, 1);
    const Float4 extent = mulSign(pack(halfSize) + (abs(from) + pack(halfSize)) * (2 * epsilon), inverse);
    front_ = spread(from + extent);
    back_ = spread(from - extent);
    inverse_ = spread(inverse);
    const int backward = bits(inverse < 0.0F);
    for (int axis = 0; axis < 3; ++axis) {
      entrySide_[axis] = (axis + 3 * (backward >> axis & 1)) * sideBytes;
      exitSide_[axis] = (2 * axis + 3) * sideBytes - entrySide_[axis];
    }
  }

  /// Returns the lanes that the ray enters within `limit`, and writes the distances to `entry`. A ray that lies in the
  /// plane of a side makes a NaN, which min() and max() ignore.
  ENGINE_INLINE Mask4 enters(const TreeNode& node, float limit, Float4& entry) const {
    const auto side = [&](int offset) {
      return Float4::load(reinterpret_cast<const float*>(reinterpret_cast<const char*>(node.sides) + offset));
    };
    entry = max(Float4(0), (side(entrySide_[0]) - front_.x) * inverse_.x);
    entry = max(entry, (side(entrySide_[1]) - front_.y) * inverse_.y);
    entry = max(entry, (side(entrySide_[2]) - front_.z) * inverse_.z);
    Float4 exit = min(Float4(limit), (side(exitSide_[0]) - back_.x) * inverse_.x);
    exit = min(exit, (side(exitSide_[1]) - back_.y) * inverse_.y);
    exit = min(exit, (side(exitSide_[2]) - back_.z) * inverse_.z);
    entry *= 1 - 8 * epsilon;  // Entering a little early keeps rounding from losing a box that the ray grazes.
    return entry <= exit;
  }

 private:
  static constexpr int sideBytes = sizeof(Float4);

  static Vec3x4 spread(Float4 a) { return {splat<0>(a), splat<1>(a), splat<2>(a)}; }

  Vec3x4 front_, back_, inverse_;
  /// These are offsets in bytes from the start of a node.
  int entrySide_[3], exitSide_[3];
};

/// Yields the items that a ray meets, roughly nearest first. The traversal is not a template, so all callers share it.
class TreeCast {
 public:
  ENGINE_INLINE TreeCast(const Vec3& origin, const Vec3& direction, const Vec3& halfSize)
      : ray_(origin, direction, halfSize) {}

  /// Calls `float visit(Id, float maxDistance)` for the items under `root`, and returns the visitor's last limit. The
  /// same cast may then run through another tree, from that limit.
  template <class Visit>
  ENGINE_INLINE float run(const TreeNode* nodes, const TreeNode* root, float maxDistance, Visit& visit) {
    for (Id item; (item = next(nodes, root, min(maxDistance, largestFloat))) != noId; root = nullptr) {
      maxDistance = visit(item, maxDistance);
    }
    return maxDistance;
  }

 private:
  /// How many nodes are opened at a time.
  static constexpr int width = 2;
  static constexpr int itemCapacity = width * laneCount;
  static constexpr int stackCapacity = width + width * laneCount * (maxTreeDepth + 1);

  /// Returns the next item within `limit`, or noId. A `root` that is not null starts a new traversal.
  Id next(const TreeNode* nodes, const TreeNode* root, float limit);
  /// Opens nodes until the ray has met some items, or no nodes are left.
  void findItems(const TreeNode* nodes, const TreeNode* root, float limit);
  /// Drops the waiting nodes that the ray enters beyond `limit`.
  void cull(float limit);

  TreeRay ray_;
  /// No waiting node is beyond this.
  float limit_ = 0;
  int nodeCount_ = 0, firstItem_ = itemCapacity;
  /// These arrays fill from the end. An entry is the bits of a distance with the sign bit set, which keeps their order.
  int32_t items_[itemCapacity], entries_[itemCapacity];
  /// The nodes still to open, with the nearest on top, and the bits of their distances. The bottom `width` nodes are
  /// vacant, so a round can always pop that many.
  int32_t stack_[stackCapacity], stackEntries_[stackCapacity];
};

}  // namespace engine
