// A small body at rest needs contacts only with what is very near, or each coin of a stack would have a manifold with
// ten others. A small body in motion needs them as far ahead as it can get in a step. So each awake body has a
// look-ahead, which widens its AABB and the speculative distance of its pairs, up to `speculativeDistance`.
//
// The look-ahead follows a body's own speed and not its speed relative to a neighbour, since a neighbour that moves
// along with it can be stopped within the step. It changes in coarse jumps, because each change makes the body's
// contacts stale. Between changes a pair's speculative distance is constant, which its recycle distance relies on. A
// world with no small body does none of this.
#pragma once

#include "broadphase/broadphase.h"
#include "contacts/contact_set.h"

namespace engine {

class LookAhead {
 public:
  LookAhead(Model& model, ContactSet& contacts, Broadphase& broadphase, const Jobs& jobs)
      : model_(model), contacts_(contacts), broadphase_(broadphase), jobs_(jobs) {}

  /// Updates the awake bodies from this awake index on. It must run before the broad phase looks for their pairs.
  void update(int firstAwakeIndex);
  /// Updates the small bodies that have just got a faster neighbour, which may knock them into others in this very
  /// step. Returns whether any AABB has changed, in which case the broad phase must look again.
  bool updateForNewPairs(std::span<const uint64_t> pairs);

 private:
  struct Change {
    int awakeIndex;
    float lookAhead;
  };

  /// Returns how far the body's surface is likely to move in this step.
  float travelOf(Id bodyIndex) const;
  void review(int awakeIndex, int worker);
  /// Returns whether any AABB has changed.
  bool applyChanges();

  Model& model_;
  ContactSet& contacts_;
  Broadphase& broadphase_;
  const Jobs& jobs_;
  PerThreadBuffer<Change> changes_;
  /// Scratch for the awake indices that updateForNewPairs() reviews.
  Array<int> approached_;
};

}  // namespace engine
