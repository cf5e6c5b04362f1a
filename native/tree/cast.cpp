#include "tree/cast.h"

#include <bit>

namespace engine {

// How many children a ray meets, and in what order, is a toss of a coin, so neither is branched on. What is left is one
// long chain from a node to the next, and the second nearest node is opened in its shadow for almost nothing.
[[gnu::noinline]] Id TreeCast::next(const TreeNode* nodes, const TreeNode* node, float limit) {
  int size = size_;
  const auto open = [&](const TreeNode& parent, int lanes) {
    Float4 entry;
    const Mask4 met = ray_.enters(parent, limit, entry);
    Int4 children = Int4::load(parent.children);
    sortLanes(entry, met, children).store(entries_ + size);
    children.store(children_ + size);
    size += std::popcount(unsigned(bits(met) & lanes));
  };
  // Floats that are not negative are in the order of their bits, and a negative limit is below them all.
  const auto limitBits = std::bit_cast<int32_t>(limit + 0.0F);
  while (true) {
    if (node != nullptr) {
      const int32_t second = children_[size - 1];
      const int ifNode = ~(second >> 31);
      size += ifNode;
      open(second >= 0 ? nodes[second] : *node, ifNode);
      open(*node, 0b1111);
    }
    do {
      if (--size == 0) return noId;
    } while (entries_[size] > limitBits);
    if (children_[size] < 0) break;
    node = nodes + children_[size];
  }
  size_ = size;
  return ~children_[size];
}

}  // namespace engine
