// The two walks that every tree shares. Each calls its visitor from one place, so that inlining it costs one copy.
#pragma once

#include <utility>

#include "tree/node.h"

namespace engine {

/// Each level leaves at most three children waiting.
constexpr int treeStackSize = 3 * maxTreeDepth + 1;

/// Stands in for an infinite reach, which would meet even the empty bounds of a vacant lane.
constexpr float largestFloat = std::numeric_limits<float>::max();

template <class Visit>
ENGINE_INLINE void queryNodes(const TreeNode* nodes, const TreeNode* node, const Bounds& bounds, Visit& visit) {
  const Vec3x4 lower(max(bounds.lower, uniform(-largestFloat)));
  const Vec3x4 upper(min(bounds.upper, uniform(largestFloat)));
  int32_t stack[treeStackSize];
  int32_t* top = stack;
  while (true) {
    for (int met = node->lanesMeeting(lower, upper); met != 0;) {
      const int32_t child = node->children[popLane(met)];
      if (child < 0) {
        visit(Id(~child));
      } else {
        *top++ = child;
      }
    }
    if (top == stack) return;
    node = nodes + *--top;
  }
}

/// A moving box, ready for the slab test. It errs only toward a hit (after Ize, "Robust BVH Ray Traversal", 2013).
class TreeRay {
 public:
  ENGINE_INLINE TreeRay(const Vec3& origin, const Vec3& direction, const Vec3& halfSize) {
    const Float4 from = pack(origin);
    const Float4 inverse = 1.0F / pack(direction, 1);
    const Float4 reach = mulSign(pack(halfSize) + (abs(from) + pack(halfSize)) * (2 * epsilon), inverse);
    front_ = spread(from + reach);
    back_ = spread(from - reach);
    inverse_ = spread(inverse);
    const int backward = bits(inverse < 0.0F);
    for (int axis = 0; axis < 3; ++axis) {
      entrySide_[axis] = axis + 3 * (backward >> axis & 1);
      exitSide_[axis] = 2 * axis + 3 - entrySide_[axis];
    }
  }

  /// The lanes that are entered within `limit`, and when. A ray that lies in a side makes a NaN, which is passed over.
  ENGINE_INLINE int enters(const TreeNode& node, float limit, Float4& entry) const {
    entry = max(Float4(0), (node.side(entrySide_[0]) - front_.x) * inverse_.x);
    entry = max(entry, (node.side(entrySide_[1]) - front_.y) * inverse_.y);
    entry = max(entry, (node.side(entrySide_[2]) - front_.z) * inverse_.z) * (1 - 8 * epsilon);
    Float4 exit = min(Float4(limit), (node.side(exitSide_[0]) - back_.x) * inverse_.x);
    exit = min(exit, (node.side(exitSide_[1]) - back_.y) * inverse_.y);
    exit = min(exit, (node.side(exitSide_[2]) - back_.z) * inverse_.z);
    return bits(entry <= exit);
  }

 private:
  static constexpr float epsilon = std::numeric_limits<float>::epsilon();
  static Vec3x4 spread(Float4 a) { return {splat<0>(a), splat<1>(a), splat<2>(a)}; }

  Vec3x4 front_, back_, inverse_;
  int entrySide_[3], exitSide_[3];
};

/// Returns the limit that the last visit left.
template <class Visit>
ENGINE_INLINE float castNodes(const TreeNode* nodes, const TreeNode* node, const TreeRay& ray, float maxDistance,
                              Visit& visit) {
  struct Waiting {
    int32_t child;
    float entry;
  };
  Waiting stack[treeStackSize];
  Waiting* top = stack;
  float limit = min(maxDistance, largestFloat);
  while (true) {
    Float4 entryLanes;
    int met = ray.enters(*node, limit, entryLanes);
    Waiting next{TreeNode::vacant, infinity};
    if (met != 0) {
      float entries[laneCount];
      entryLanes.store(entries);
      int lane = popLane(met);
      next = {node->children[lane], entries[lane]};
      // The nearest stays in hand, and the others are stacked with the farthest lowest.
      for (const Waiting* const first = top; met != 0;) {
        lane = popLane(met);
        Waiting other{node->children[lane], entries[lane]};
        if (other.entry < next.entry) std::swap(other, next);
        Waiting* place = top++;
        for (; place != first && place[-1].entry < other.entry; --place) *place = place[-1];
        *place = other;
      }
    }
    for (;; next = *--top) {
      if (next.entry <= limit) {
        if (next.child >= 0) break;
        maxDistance = visit(Id(~next.child), maxDistance);
        limit = min(maxDistance, largestFloat);
      }
      if (top == stack) return maxDistance;
    }
    node = nodes + next.child;
  }
}

}  // namespace engine
