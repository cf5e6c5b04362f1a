// The broad phase finds the pairs of bodies that may touch. Each body has one fat AABB, a little larger than the body,
// in a dynamic AABB tree. A body whose fat AABB changes goes into the move buffer, and only those bodies are queried
// for new pairs. Static, kinematic, sleeping and awake bodies have separate trees, so the tree that changes every step
// holds only awake bodies.
#pragma once

#include "base/jobs.h"
#include "base/pair_map.h"
#include "model/model.h"
#include "tree/dynamic_tree.h"

namespace engine {

/// `sleeping` and `awake` hold dynamic bodies. A kinematic body stays in one tree whether it sleeps or not.
enum class TreeKind : uint8_t { staticBodies, kinematic, sleeping, awake };

inline TreeKind treeFor(BodyType type, bool awake) {
  if (type == BodyType::dynamic) return awake ? TreeKind::awake : TreeKind::sleeping;
  return type == BodyType::kinematic ? TreeKind::kinematic : TreeKind::staticBodies;
}

/// A crowded body is carried by a dynamic body with more than this many times its bounding radius, such as a raft.
constexpr float carrierRatio = 4;

/// Returns whether two bodies do not block each other because one is in a crowd. See contacts/crowds.h.
inline bool passThrough(const Body& a, const Body& b) {
  const auto passes = [](const Body& member, const Body& other) {
    return member.isCrowded && other.isDynamic() && other.boundingRadius <= carrierRatio * member.boundingRadius;
  };
  return passes(a, b) || passes(b, a);
}

class Broadphase {
 public:
  Broadphase(Model& model, const Jobs& jobs) : model_(model), jobs_(jobs) {}

  const DynamicTree& tree(TreeKind kind) const { return trees_[int(kind)]; }
  std::span<const DynamicTree> trees() const { return trees_; }
  /// Returns the body's fat AABB.
  Aabb boundsOf(Id body) const { return tree(kindOf(body)).boundsOf(body); }

  /// Calls `visit(bodyIndex)` for each body whose fat AABB overlaps `bounds`, which lie along the path of `body`. For a
  /// crowded body it leaves out the dynamic ones, since it would visit the whole crowd.
  template <class Visit>
  void queryAround(const Body& body, const Aabb& bounds, Visit&& visit) const {
    for (const DynamicTree& tree : trees().first(body.isCrowded ? size_t(TreeKind::sleeping) : trees().size())) {
      if (tree.count() > 0) tree.query(bounds, visit);
    }
  }

  /// Returns whether any body so far has been small enough for its tolerances to be scaled.
  bool hasHadSmallBody() const { return hasHadSmallBody_; }

  /// Makes room for `count` bodies to be added or transferred to one tree.
  [[nodiscard]] bool reserve(TreeKind kind, int count, Id idLimit);

  void add(Id body);
  void remove(Id body);
  /// Moves a body that has just woken or fallen asleep to the right tree.
  void transfer(Id body);
  /// Recomputes the fat AABB of a body whose pose or colliders were set.
  void reset(Id body);
  /// Puts the body in the move buffer, so that it is queried for pairs even if its fat AABB is unchanged.
  void bufferMove(Id body);

  /// Makes the forecasts of the awake bodies from this awake index on. updateAabbs() must then cover them.
  void forecast(int firstAwakeIndex);
  /// Gives a new fat AABB to each awake body that has left its old one or, before a step, whose forecast leaves it.
  void updateAabbs(bool coverForecasts = false);
  /// Makes the next updateAabbs() give an awake body a new fat AABB, even if the old one still contains the body.
  void invalidateAabb(int awakeIndex);
  /// Enlarges an awake body's fat AABB to contain the body, until the next updateAabbs(). Returns false if it
  /// already did.
  bool enlargeAabb(Id bodyIndex);

  /// Applies pending changes to the trees. This must be called before they are queried.
  void commit();
  void commit(TreeKind kind) { trees_[int(kind)].commit(); }

  /// Starts to find the pairs of the bodies in the move buffer. It puts off the dynamic bodies that have very many
  /// dynamic neighbours, and returns them in order, so that the caller can mark any crowd among them.
  std::span<const Id> beginPairs(const PairMap& known);
  /// Makes finishPairs() query a body that has stopped being crowded since beginPairs().
  void defer(Id body) { deferred_.push(body); }
  /// Appends the dynamic bodies that overlap `region` and are not crowded, in no certain order.
  void findUncrowded(const Aabb& region, Array<Id>& found);
  /// Empties the move buffer. Returns the sorted keys of the pairs that may touch and are not in `known`. A key may
  /// appear twice. The result is valid until the next call.
  std::span<const uint64_t> finishPairs(const PairMap& known);
  /// Makes the next beginPairs() query every body, which recovers pairs that were lost when memory ran out.
  void bufferAllMoves() { allMoved_ = true; }
  /// Empties the move buffer. A world that never steps must call this, or the buffer would only grow.
  void clearMoveBuffer();

  void registerState(StateRegistry& state);

 private:
  friend struct StateAccess;

  struct AabbUpdate {
    Id body;
    Aabb bounds;
  };

  TreeKind kindOf(Id body) const { return treeFor(model_.bodies[body].type, model_.isAwake(body)); }
  Aabb tightAabb(Id bodyIndex) const;
  void updateAabb(int awakeIndex, bool coverForecast, int worker);
  bool mayInteract(const Body& a, const Body& b, bool solid) const;
  bool mustReport(Id bodyIndex, Id other) const;
  bool isOnPath(Id bodyIndex, Id other) const;
  bool isNewPair(Id a, Id b, bool solid, const PairMap& known) const;
  bool mustQuery(TreeKind own, TreeKind kind) const;
  void findPairsIn(TreeKind kind, Id bodyIndex, const PairMap& known, int worker);
  bool findFewDynamicPairs(Id bodyIndex, const PairMap& known, int worker);
  void deferCarriersAndSensors();

  Model& model_;
  const Jobs& jobs_;
  DynamicTree trees_[4];
  /// The bodies that have `inMoveBuffer` set. A body index may appear twice, or belong to a removed body.
  Array<Id> moveBuffer_;
  bool allMoved_ = false;
  bool hasHadSmallBody_ = false;

  PerThreadBuffer<AabbUpdate> aabbUpdates_;
  PerThreadBuffer<uint64_t> newPairs_;
  PerThreadBuffer<Id> busyBodies_;
  /// The dynamic bodies that finishPairs() has yet to query for their dynamic neighbours.
  Array<Id> deferred_;
};

}  // namespace engine
