// A dynamic AABB tree: a BVH whose items are inserted, removed and moved. Changes are recorded cheaply, and commit()
// applies them together.
//
// There are no tree rotations. Each subtree has a budget in proportion to its size, which insertions, removals and the
// growth of its nodes use up. The subtree is then rebuilt, as in a scapegoat tree. So the tree stays near the SAH
// builder's quality under any order of changes, and a change pays for rebuilding a few items at each level.
//
// A large subtree that has changed little at a time is not rebuilt from its items, which would stall one commit. Its
// small branches have had rebuilds of their own, so they are kept whole, and only the nodes above them are made afresh.
// That serves for a level that streams in by regions. Branches that have grown into each other still get a full
// rebuild.
#pragma once

#include "base/state.h"
#include "tree/builder.h"
#include "tree/cast.h"

namespace engine {

class DynamicTree {
 public:
  /// After this, `moreItems` inserts of ids below `idLimit` cannot fail.
  [[nodiscard]] bool reserve(int moreItems, Id idLimit);

  /// The AABBs must be finite. None of these three allocates.
  void insert(Id id, const Aabb& bounds);
  void remove(Id id);
  void update(Id id, const Aabb& bounds);

  bool contains(Id id) const { return uint32_t(id) < uint32_t(locations_.size()) && locations_[id] != absent; }
  int count() const { return count_; }

  /// Returns the AABB that an item was last given, whether or not that is committed.
  Aabb boundsOf(Id id) const {
    const int32_t location = locations_[id];
    if (location < 0) return {pending_[~location].lower, pending_[~location].upper};
    const auto& sides = store_.nodes[nodeOf(location)].sides;
    const int i = laneOf(location);
    return {{sides[0][i], sides[1][i], sides[2][i]}, {sides[3][i], sides[4][i], sides[5][i]}};
  }

  /// This must be called between a change and a traversal. If an allocation fails, traversals are slower but still
  /// right.
  void commit() {
    if (changed_) applyChanges();
  }

  /// The same as StaticTree::query(). The visitor must not change the tree.
  template <class Visit>
  void query(const Aabb& bounds, Visit&& visit) const {
    Roots roots(*this);
    while (const TreeNode* root = roots.next()) {
      if (!queryNodes(store_.nodes.data(), root, bounds, visit)) return;
    }
  }

  /// The same as StaticTree::cast(). The visitor must not change the tree.
  template <class Visit>
  void cast(const Vec3& origin, const Vec3& direction, float maxDistance, const Vec3& halfSize, Visit&& visit) const {
    TreeCast treeCast(origin, direction, halfSize);
    cast(treeCast, maxDistance, visit);
  }
  /// This form shares the cost of setting up a cast between trees.
  template <class Visit>
  void cast(TreeCast& treeCast, float maxDistance, Visit&& visit) const {
    if (count_ == 0) return;
    Roots roots(*this);
    while (const TreeNode* root = roots.next())
      maxDistance = treeCast.run(store_.nodes.data(), root, maxDistance, visit);
  }

  void registerState(StateRegistry& state);

  /// Returns whether a committed tree keeps every invariant. Only tests call this.
  bool isValid() const;
  /// Tests read the nodes, including free ones, and the work of all commits so far: nodes refitted plus items placed.
  std::span<const TreeNode> nodes() const { return store_.nodes.span(); }
  int64_t work() const { return work_; }

 private:
  static constexpr int32_t absent = INT32_MIN;

  /// Yields the root, and then any items that commit() had no memory for, four at a time in a temporary node.
  class Roots {
   public:
    explicit Roots(const DynamicTree& tree) : tree_(tree), cursor_(tree.store_.nodes.empty() ? 0 : -1) {}
    const TreeNode* next() {
      if (cursor_ >= tree_.pending_.size()) return nullptr;
      if (cursor_ >= 0) return gatherPending();
      cursor_ = 0;
      return tree_.store_.nodes.data();
    }

   private:
    const TreeNode* gatherPending();

    const DynamicTree& tree_;
    int cursor_;
    TreeNode spare_;
  };

  void applyChanges();
  void insertPending();
  void addPending(Id id, const Aabb& bounds);
  void markDirty(int32_t location);
  void chargePath(int32_t location);
  float refit(int32_t index, PackedAabb& bounds);
  int evictItems(int32_t index);
  bool insertItem(const TreeItem& item);
  void rebuildSpent(int32_t index, int depth);
  bool rebuild(int32_t index, int depth);
  int collect(int32_t index);
  void release(int32_t index, bool keepsBranches);
  int countItems(int32_t index, int limit) const;
  struct Branch {
    int itemCount = 0;
    int height = 0;
  };
  bool regroup(int32_t index, int depth);
  Branch collectBranches(int32_t index, bool& hasFailed);
  int adoptBranches(int32_t index);
  bool isValidBelow(int32_t index, int32_t parent, int depth, int& items, int& nodes) const;

  NodeStore store_;
  /// The items that are in no node yet. The array's tail is also the builder's scratch.
  Array<TreeItem> pending_;
  /// For each item id, this holds its location in a node, ~index into `pending_`, or `absent`.
  Array<int32_t> locations_;
  int count_ = 0;
  /// The number of inserts that reserve() has guaranteed and that are still to come.
  int reservedInserts_ = 0;
  bool changed_ = false;
  int64_t work_ = 0;
  /// The most items that the present commit rebuilds in one subtree.
  int mostRebuilt_ = 0;
};

}  // namespace engine
