#include "tree/dynamic_tree.h"

namespace engine {
namespace {

/// A node's growth costs this many changes for each unit by which the logarithm of its area grows. With a node for
/// every three items and a budget of half the items, a subtree lasts until its nodes have about doubled in area.
constexpr float growthCost = 2;

/// A node whose area has grown this many times holds an item that has moved far away. A few such outliers would never
/// spend a large subtree's budget, yet each enlarges a whole path, so the node's items are reinserted.
constexpr float outlierGrowth = 3;

/// A commit may rebuild a subtree of this many items, which takes about a quarter of a millisecond, and of so many more
/// for each node that it refits or item that it inserts.
constexpr int itemsAlwaysRebuilt = 2048;
constexpr int itemsRebuiltPerChange = 8;

/// The limits of a branch that regroup() keeps whole.
constexpr int mostBranchItems = 256;
constexpr int mostBranchHeight = 8;

/// Returns whether branches lie in one another, as they come to if items are inserted at random. No tree over them is
/// any good then. It counts the other branches that hold the centres of a few.
bool areTangled(std::span<const TreeItem> branches) {
  constexpr size_t sampleCount = 32;
  constexpr int mostOverlaps = 8;
  int overlaps = 0;
  for (size_t i = 0; i < sampleCount; ++i) {
    const TreeItem& sample = branches[i * branches.size() / sampleCount];
    const Vec3 center = (sample.lower + sample.upper) / 2.0F;
    for (const TreeItem& other : branches) {
      overlaps +=
          int(&other != &sample && other.id < 0 && overlap(Aabb{other.lower, other.upper}, Aabb{center, center}));
    }
  }
  return overlaps > mostOverlaps;
}

/// Returns the lane where an item adds the least area, by a greedy SAH estimate. Joining a lane adds the lane's growth,
/// and the area of whichever node takes the item in the end. A vacant lane is priced so that an item which lies within
/// a child descends into that child.
int cheapestLane(const TreeNode& node, const TreeItem& item) {
  const auto area = [](const Vec3x4& size) { return size.x * size.y + size.y * size.z + size.z * size.x; };
  const Float4 merged = area(max(node.upper(), Vec3x4(item.upper)) - min(node.lower(), Vec3x4(item.lower)));
  const Float4 present = area(max(Vec3x4{}, node.upper() - node.lower()));
  // This estimates the area of that last node, as a share of the lane's. It also breaks ties towards the smaller lane.
  constexpr float descent = 0.1F;
  int best = 0;
  float least = infinity;
  for (int lane = 0; lane < laneCount; ++lane) {
    const int32_t child = node.children[lane];
    float cost = merged[lane] - (child > 0 ? (1 - descent) * present[lane] : 0);
    if (child == TreeNode::vacant) cost = descent * node.builtArea;
    best = cost < least ? lane : best;
    least = min(least, cost);
  }
  return best;
}

}  // namespace

bool DynamicTree::reserve(int moreItems, Id idLimit) {
  if (!pending_.reserveMore(moreItems) || !locations_.extend(idLimit, absent)) return false;
  reservedInserts_ = max(reservedInserts_, moreItems);
  return true;
}

void DynamicTree::insert(Id id, const Aabb& bounds) {
  ENGINE_ASSERT(!contains(id));
  addPending(id, bounds);
  reservedInserts_ = max(reservedInserts_ - 1, 0);
  ++count_;
  changed_ = true;
}

void DynamicTree::remove(Id id) {
  ENGINE_ASSERT(contains(id));
  const int32_t location = locations_[id];
  if (location < 0) {
    locations_[pending_.back().id] = location;
    pending_.swapRemove(~location);
  } else {
    store_.nodes[nodeOf(location)].set(laneOf(location), TreeNode::vacant, {});
    chargePath(location);
  }
  locations_[id] = absent;
  --count_;
  changed_ = true;
}

void DynamicTree::update(Id id, const Aabb& bounds) {
  ENGINE_ASSERT(contains(id));
  const int32_t location = locations_[id];
  if (location < 0) {
    pending_[~location] = treeItem(id, bounds);
  } else {
    store_.nodes[nodeOf(location)].setBounds(laneOf(location), pack(bounds));
    markDirty(location);
  }
  changed_ = true;
}

void DynamicTree::registerState(StateRegistry& state) {
  state.add(store_.nodes);
  state.addValue(store_.firstFree);
  state.addValue(store_.usedCount);
  state.add(pending_);
  state.add(locations_);
  state.addValue(count_);
  state.addValue(reservedInserts_);
  state.addValue(changed_);
}

const TreeNode* DynamicTree::Roots::gatherPending() {
  spare_.vacateAll();
  for (int lane = 0; lane < laneCount && cursor_ < tree_.pending_.size(); ++lane) {
    const TreeItem& item = tree_.pending_[cursor_++];
    spare_.set(lane, ~item.id, item.bounds());
  }
  return &spare_;
}

void DynamicTree::applyChanges() {
  const bool hasRoot = !store_.nodes.empty();
  PackedAabb bounds;
  const int64_t workBefore = work_;
  if (hasRoot) refit(0, bounds);
  mostRebuilt_ = itemsAlwaysRebuilt + itemsRebuiltPerChange * (int(work_ - workBefore) + pending_.size());
  const bool worthKeeping = hasRoot && (float(pending_.size()) <= store_.nodes[0].budget || count_ > mostRebuilt_);
  if (worthKeeping) {
    insertPending();
    // Items that come in a row make a chain, which may get too deep before the last of them is in.
    for (int before = INT32_MAX; !pending_.empty() && pending_.size() < before; insertPending()) {
      before = pending_.size();
      rebuildSpent(0, 0);
    }
  }
  if (worthKeeping && pending_.empty()) {
    rebuildSpent(0, 0);
  } else {
    rebuild(0, 0);
  }
  changed_ = !pending_.empty();
}

void DynamicTree::insertPending() {
  while (!pending_.empty() && insertItem(pending_.back())) pending_.pop();
}

void DynamicTree::addPending(Id id, const Aabb& bounds) {
  ENGINE_ASSERT(pending_.size() < pending_.capacity());
  locations_[id] = ~pending_.size();
  pending_.push(treeItem(id, bounds));
}

/// Marks the path to the root as dirty. A dirty node is always marked in its parent, so the climb ends at the first
/// one.
void DynamicTree::markDirty(int32_t location) {
  while (location != noId) {
    TreeNode& node = store_.nodes[nodeOf(location)];
    const bool known = node.dirtyLanes != 0;
    node.dirtyLanes |= 1 << laneOf(location);
    if (known) return;
    location = node.parent;
  }
}

/// Marks the path to the root as dirty, and takes one change from the budget of each node on it.
void DynamicTree::chargePath(int32_t location) {
  while (location != noId) {
    TreeNode& node = store_.nodes[nodeOf(location)];
    node.dirtyLanes |= 1 << laneOf(location);
    node.budget -= 1;
    location = node.parent;
  }
}

/// Refits the dirty lanes and replaces `bounds`, the node's former AABB, with its current one. Returns the cost of the
/// subtree's growth. Lanes stay dirty only on the paths to subtrees whose budgets are spent.
float DynamicTree::refit(int32_t index, PackedAabb& bounds) {
  TreeNode& node = store_.nodes[index];
  float cost = 0;
  int spent = 0;
  for (int lanes = node.dirtyLanes; lanes != 0;) {
    const int lane = popLane(lanes);
    const int32_t child = node.children[lane];
    if (child <= 0) continue;
    PackedAabb childBounds = node.boundsAt(lane);
    cost += refit(child, childBounds);
    node.setBounds(lane, childBounds);
    const TreeNode& below = store_.nodes[child];
    spent |= int(below.dirtyLanes != 0 || below.budget < 0) << lane;
  }
  node.dirtyLanes = spent;
  ++work_;

  const float formerArea = bounds.area();
  bounds = node.bounds();
  const float area = bounds.area();
  if (index != 0) {
    cost += growthCost * max(area - formerArea, 0.0F) / (area + tiny);
    if (area > outlierGrowth * node.builtArea) [[unlikely]] {
      cost += float(evictItems(index));
      bounds = node.bounds();
      node.builtArea = bounds.area();
    }
  }
  node.budget -= cost;
  return cost;
}

/// Makes a node's own items pending again, if there is memory to spare, and returns their number.
int DynamicTree::evictItems(int32_t index) {
  if (!pending_.reserveMore(reservedInserts_ + laneCount)) return 0;
  const int before = pending_.size();
  TreeNode& node = store_.nodes[index];
  for (int lane = 0; lane < laneCount; ++lane) {
    if (node.children[lane] >= 0) continue;
    addPending(~node.children[lane], node.boundsAt(lane).unpack());
    node.set(lane, TreeNode::vacant, {});
  }
  return pending_.size() - before;
}

/// Inserts an item into the nodes. Returns false if an allocation fails, or the item would lie too deep.
bool DynamicTree::insertItem(const TreeItem& item) {
  if (!store_.reserveMore(1)) return false;
  const PackedAabb bounds = item.bounds();
  int32_t index = 0;
  for (int depth = 1; depth < deepestSubtree; ++depth) {
    TreeNode& node = store_.nodes[index];
    const int lane = cheapestLane(node, item);
    const int32_t location = locationAt(index, lane);
    int32_t child = node.children[lane];
    PackedAabb merged = node.boundsAt(lane);
    if (child < 0) {
      const int32_t added = store_.add(location);
      store_.nodes[added].set(0, child, merged);
      locations_[~child] = locationAt(added, 0);
      child = added;
    }
    merged.add(bounds);
    if (child == TreeNode::vacant) {
      node.set(lane, ~item.id, merged);
      locations_[item.id] = location;
      chargePath(location);
      ++work_;
      return true;
    }
    node.set(lane, child, merged);
    store_.nodes[child].builtArea = max(store_.nodes[child].builtArea, merged.area());
    index = child;
  }
  return false;
}

/// Rebuilds the highest spent subtrees along the dirty lanes, and marks those lanes clean.
void DynamicTree::rebuildSpent(int32_t index, int depth) {
  const bool isSpent = store_.nodes[index].budget < 0 && depth <= deepestSubtree;
  const bool isLarge = isSpent && count_ > mostRebuilt_ && depth + mostBranchHeight <= deepestSubtree &&
                       countItems(index, mostRebuilt_) > mostRebuilt_;
  if (isSpent && !isLarge && rebuild(index, depth)) return;
  for (int lanes = std::exchange(store_.nodes[index].dirtyLanes, 0); lanes != 0;) {
    const int32_t child = store_.nodes[index].children[popLane(lanes)];
    if (child > 0) rebuildSpent(child, depth + 1);
  }
  if (isLarge && !regroup(index, depth)) rebuild(index, depth);
}

/// Counts a subtree's items, and may stop once they are more than `limit`.
int DynamicTree::countItems(int32_t index, int limit) const {
  int count = 0;
  for (const int32_t child : store_.nodes[index].children) {
    if (count <= limit) count += child > 0 ? countItems(child, limit - count) : int(child < 0);
  }
  return count;
}

/// Rebuilds the top of a clean subtree, with its branches for items. Returns false if they overlap too much, or an
/// allocation fails. Meanwhile, a branch has its number of items in `dirtyLanes`, and its entry in `pending_` has the
/// id ~index.
bool DynamicTree::regroup(int32_t index, int depth) {
  const int first = pending_.size();
  bool hasFailed = false;
  collectBranches(index, hasFailed);
  const std::span<TreeItem> branches = pending_.span().subspan(size_t(first));
  if (hasFailed || areTangled(branches) || !store_.reserveMore(planTree(branches, 1, depth + mostBranchHeight))) {
    for (const TreeItem& branch : branches) {
      if (branch.id < 0) store_.nodes[~branch.id].dirtyLanes = 0;
    }
    pending_.truncate(first);
    return false;
  }
  const int32_t parent = store_.nodes[index].parent;
  release(index, true);
  store_.write(branches, store_.add(parent), nullptr);
  adoptBranches(index);
  work_ += pending_.size() - first;
  pending_.truncate(first);
  return true;
}

/// Appends a subtree's largest branches, and the items that are in none, to `pending_`.
DynamicTree::Branch DynamicTree::collectBranches(int32_t index, bool& hasFailed) {
  const TreeNode& node = store_.nodes[index];
  Branch parts[laneCount];
  Branch whole;
  for (int lane = 0; lane < laneCount; ++lane) {
    const int32_t child = node.children[lane];
    parts[lane] = child > 0 ? collectBranches(child, hasFailed) : Branch{int(child < 0), 0};
    whole = {whole.itemCount + parts[lane].itemCount, max(whole.height, parts[lane].height + 1)};
  }
  const auto isKept = [](const Branch& branch) {
    return branch.itemCount <= mostBranchItems && branch.height <= mostBranchHeight;
  };
  for (int lane = 0; lane < laneCount && !isKept(whole); ++lane) {
    if (parts[lane].itemCount == 0 || !isKept(parts[lane])) continue;
    const int32_t child = node.children[lane];
    hasFailed = hasFailed || !pending_.push(treeItem(~child, node.boundsAt(lane).unpack()));
    if (child > 0 && !hasFailed) store_.nodes[child].dirtyLanes = parts[lane].itemCount;
  }
  return whole;
}

/// Links the branches and items to the new nodes above them, and returns the number of items under `index`.
int DynamicTree::adoptBranches(int32_t index) {
  TreeNode& node = store_.nodes[index];
  if (node.dirtyLanes != 0) return std::exchange(node.dirtyLanes, 0);
  int count = 0;
  for (int lane = 0; lane < laneCount; ++lane) {
    const int32_t child = node.children[lane];
    if (child == TreeNode::vacant) continue;
    (child < 0 ? locations_[~child] : store_.nodes[child].parent) = locationAt(index, lane);
    count += child < 0 ? 1 : adoptBranches(child);
  }
  node.budget = budgetFor(count);
  return count;
}

/// Rebuilds a subtree from its own items. The root takes in the pending ones too.
bool DynamicTree::rebuild(int32_t index, int depth) {
  if (index == 0 && !pending_.reserve(count_)) return false;
  const int first = index == 0 ? 0 : pending_.size();
  const int oldNodes = store_.nodes.empty() ? 0 : collect(index);
  const std::span<TreeItem> items = pending_.span().subspan(size_t(first));
  if (oldNodes < 0 || !store_.reserveMore(planTree(items, 1, depth) - oldNodes)) {
    // The old subtree stays. Only the items that were pending before remain pending.
    const std::span<const TreeItem> collected = pending_.span();
    pending_.clear();
    for (const TreeItem& item : collected) {
      if (locations_[item.id] < 0) addPending(item.id, {item.lower, item.upper});
    }
    return false;
  }

  int32_t parent = noId;
  if (index == 0) {
    store_.clear();
  } else {
    parent = store_.nodes[index].parent;
    release(index, false);
  }
  // The node that was freed last is taken first, so the subtree keeps its index.
  store_.write(items, store_.add(parent), locations_.data());
  work_ += pending_.size() - first;
  pending_.truncate(first);
  return true;
}

/// Appends a subtree's items to `pending_`. Returns its number of nodes, or -1 if an allocation fails.
int DynamicTree::collect(int32_t index) {
  const TreeNode& node = store_.nodes[index];
  int nodeCount = 1;
  for (int lane = 0; lane < laneCount; ++lane) {
    const int32_t child = node.children[lane];
    if (child < 0 && !pending_.push(treeItem(~child, node.boundsAt(lane).unpack()))) return -1;
    const int below = child > 0 ? collect(child) : 0;
    if (below < 0) return -1;
    nodeCount += below;
  }
  return nodeCount;
}

void DynamicTree::release(int32_t index, bool keepsBranches) {
  for (const int32_t child : store_.nodes[index].children) {
    if (child > 0 && !(keepsBranches && store_.nodes[child].dirtyLanes != 0)) release(child, keepsBranches);
  }
  store_.remove(index);
}

bool DynamicTree::isValid() const {
  int items = pending_.size();
  int nodes = 0;
  bool valid = store_.nodes.empty() || isValidBelow(0, noId, 1, items, nodes);
  for (int i = 0; i < pending_.size(); ++i) valid = valid && locations_[pending_[i].id] == ~i;
  int known = 0;
  for (const int32_t location : locations_) known += int(location != absent);
  int unused = 0;
  for (int32_t index = store_.firstFree; index != noId; index = store_.nodes[index].parent) ++unused;
  return valid && items == count_ && known == count_ && nodes == store_.usedCount &&
         nodes + unused == store_.nodes.size();
}

bool DynamicTree::isValidBelow(int32_t index, int32_t parent, int depth, int& items, int& nodes) const {
  const TreeNode& node = store_.nodes[index];
  bool valid = node.parent == parent && depth <= maxTreeDepth;
  ++nodes;
  for (int lane = 0; lane < laneCount && valid; ++lane) {
    const int32_t child = node.children[lane];
    if (child < 0) {
      ++items;
      valid = locations_[~child] == locationAt(index, lane);
      continue;
    }
    const Aabb held = node.boundsAt(lane).unpack();
    const Aabb exact = child > 0 ? store_.nodes[child].bounds().unpack() : Aabb::empty();
    valid = held.lower == exact.lower && held.upper == exact.upper &&
            (child == TreeNode::vacant || isValidBelow(child, locationAt(index, lane), depth + 1, items, nodes));
  }
  return valid;
}

}  // namespace engine
