#include "tree/cast.h"

#include <bit>
#include <utility>

#include "math/lane_order.h"

namespace engine {
namespace {

constexpr TreeNode vacantNode = [] {
  TreeNode node{};
  for (int side = 0; side < 6; ++side) {
    for (float& lane : node.sides[side]) lane = side < 3 ? infinity : -infinity;
  }
  return node;
}();

/// A node's children in order: the nodes that the ray meets, farthest first, then the lanes that it misses, and then
/// the items that it meets.
struct SortedChildren {
  Int4 children, entries;
  int nodeCount, itemCount;
};

ENGINE_INLINE SortedChildren open(const TreeNode& node, const TreeRay& ray, float limit) {
  Float4 entry;
  const Mask4 met = ray.enters(node, limit, entry);
  ENGINE_ASSERT(&node != &vacantNode || !any(met));
  const Int4 children = Int4::load(node.children);
  const Int4 keys = bitsOf(entry) | (children & INT32_MIN) | Int4((!met).raw);
  const LaneOrder& order = descendingOrder(keys);
  const int items = bits(children < 0);
  return {shuffle(children, order), shuffle(keys, order), std::popcount(unsigned(bits(met) & ~items)),
          std::popcount(unsigned(bits(met) & items))};
}

}  // namespace

// How many children a ray meets, and in what order, is unpredictable, so the code branches on neither. That leaves one
// long dependency chain from a node to the next, whose latency is hidden by opening two nodes at a time. Three or four
// are slower, since more of them turn out to lie beyond the hit.
//
// This and next() are kept out of line, so that the hot loop is compiled once, at full optimisation, for every caller.
[[gnu::noinline]] void TreeCast::findItems(const TreeNode* nodes, const TreeNode* root, float limit) {
  const TreeRay ray = ray_;
  int count = nodeCount_;
  int first = itemCapacity;
  const auto pushNodes = [&](const SortedChildren& sorted) {
    sorted.children.store(stack_ + width + count);
    sorted.entries.store(stackEntries_ + width + count);
    count += sorted.nodeCount;
  };
  const auto pushItems = [&](const SortedChildren& sorted) {
    sorted.children.store(items_ + first - laneCount);
    sorted.entries.store(entries_ + first - laneCount);
    first -= sorted.itemCount;
  };
  if (root != nullptr) {
    Int4(TreeNode::vacant).store(stack_);
    const SortedChildren sorted = open(*root, ray, limit);
    pushNodes(sorted);
    pushItems(sorted);
  }
  while (count > 0 && first == itemCapacity) {
    const int32_t second = stack_[count];
    const SortedChildren nearer = open(nodes[stack_[count + 1]], ray, limit);
    const SortedChildren farther = open(*(second != TreeNode::vacant ? nodes + second : &vacantNode), ray, limit);
    count = max(count - width, 0);
    pushNodes(farther);
    pushNodes(nearer);
    if ((nearer.itemCount | farther.itemCount) == 0) continue;
    pushItems(farther);
    pushItems(nearer);
    break;
  }
  nodeCount_ = count;
  firstItem_ = first;
}

void TreeCast::cull(float limit) {
  int kept = width;
  for (int i = width; i < width + nodeCount_; ++i) {
    stack_[kept] = stack_[i];
    stackEntries_[kept] = stackEntries_[i];
    kept += int(stackEntries_[i] <= std::bit_cast<int32_t>(abs(limit)));
  }
  nodeCount_ = kept - width;
}

[[gnu::noinline]] Id TreeCast::next(const TreeNode* nodes, const TreeNode* root, float limit) {
  if (limit < 0) return noId;
  const int32_t farthest = std::bit_cast<int32_t>(limit) | INT32_MIN;
  for (;; root = nullptr) {
    if (firstItem_ < itemCapacity) {
      int nearest = firstItem_;
      for (int i = nearest + 1; i < itemCapacity; ++i) nearest = entries_[i] < entries_[nearest] ? i : nearest;
      if (entries_[nearest] <= farthest) {
        entries_[nearest] = entries_[firstItem_];
        return ~std::exchange(items_[nearest], items_[firstItem_++]);
      }
      firstItem_ = itemCapacity;
    }
    if (limit < std::exchange(limit_, limit)) cull(limit);
    if (nodeCount_ == 0 && root == nullptr) return noId;
    findItems(nodes, root, limit);
  }
}

}  // namespace engine
