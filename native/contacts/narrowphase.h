// The narrow phase keeps manifolds true to the bodies' poses, and collides as few pairs as it can.
//
// Colliding a pair yields a recycle distance: how far the two may move relative to each other before they must be
// collided again. For a pair that is apart, it is the gap along a separating axis, and the pair is collided before the
// step that would use it up. For a pair that touches, it is a short drift, over which the manifold is reused and the
// solver alone updates its separations (Catto's contact recycling). A resting contact therefore costs one subtraction a
// step.
#pragma once

#include "broadphase/broadphase.h"
#include "contacts/pair_update.h"

namespace engine {

/// A result of colliding a pair that affects shared state, and so is applied after the parallel pass.
struct ContactChange {
  /// The contact's index in the active list.
  int index;
  int worker;
  /// The range of the manifolds to add, in the worker's buffer. Manifolds to remove are marked by having no points.
  Range newManifolds;
  uint8_t sensing;
  /// The bodies' AABBs have ceased to overlap.
  bool isDisjoint;
  /// As in PairUpdate.
  float blockTime, lastImpactTime;
};

class Narrowphase {
 public:
  Narrowphase(Model& model, ContactSet& contacts, const Broadphase& broadphase, const Jobs& jobs)
      : model_(model), contacts_(contacts), broadphase_(broadphase), jobs_(jobs) {}

  /// Updates a range of the active list. The changes are in the list's order, and are valid until the next call.
  std::span<const ContactChange> collide(Range active);

  std::span<const Manifold> newManifoldsOf(const ContactChange& change) const {
    return workers_[change.worker].newManifolds.span().subspan(change.newManifolds.begin,
                                                               change.newManifolds.end - change.newManifolds.begin);
  }

 private:
  struct alignas(memory::cacheLine) Worker : PairScratch {};

  /// Subtracts the last step's relative motion from each recycle distance. Writes the active indices of the contacts
  /// that have too little left for the coming step to `stale`, and returns their number.
  int spendRecycleDistances(Range range, int* stale);
  /// Returns a number for the types of the bodies' first colliders, and for whether they touch.
  int kindOf(const ActiveContact& active) const;
  void collideBlock(Range block, int worker);
  void update(int index, int worker);
  void dropBlockedImpacts(std::span<const ContactChange> changes);

  Model& model_;
  ContactSet& contacts_;
  const Broadphase& broadphase_;
  const Jobs& jobs_;
  GhostCollisionFilter ghostFilter_{model_, contacts_, broadphase_};
  Worker workers_[maxWorkers];
  PerThreadBuffer<ContactChange> changes_;
  /// Indexed by awakeIndex: the share of the step after which a body will have left its forecast. It is infinite
  /// between calls of dropBlockedImpacts().
  Array<float> blockTimes_;
};

}  // namespace engine
