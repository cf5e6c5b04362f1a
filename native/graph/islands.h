// Simulation islands and sleep. An island is a set of dynamic bodies that are connected by manifolds and joints, and it
// sleeps and wakes as a whole.
//
// Islands are not stored, so nothing is merged or split as contacts come and go. An island can become ready to sleep in
// only two ways: its last moving body comes to rest, or it loses its connection to a moving body. Either event starts a
// flood fill from the body concerned, which stops at the first moving body that it finds. A step with neither event
// does no work here.
#pragma once

#include "broadphase/broadphase.h"
#include "contacts/contact_set.h"

namespace engine {

class Islands {
 public:
  Islands(Model& model, ContactSet& contacts, Broadphase& broadphase)
      : model_(model), contacts_(contacts), broadphase_(broadphase) {}

  /// Wakes the body's island and resets the body's sleep timer. Returns false if the body is static or disabled, or if
  /// memory runs out, which leaves the island asleep.
  bool wake(Id body);

  /// Puts the body's island to sleep even if it is not at rest, unless it is connected to a moving kinematic body.
  /// Appends the bodies that fall asleep to `stopped`.
  void sleep(Id body, Array<Id>& stopped);

  /// Queues a sleep test for a body that has lost a contact or a joint, which may have been all that kept it awake.
  void addSleepCandidate(Id body);

  /// Tests the islands of the queued bodies and of those that have just come to rest, and puts resting ones to sleep.
  void sleepRestingIslands();
  /// Wakes the dynamic bodies of a manifold that a conveyor drives, or else restarts their time at rest.
  void wakeIfConveyed(const Manifold& manifold);

  /// Counts the islands, awake and asleep, by visiting every body.
  int count();

  void registerState(StateRegistry& state) { state.add(sleepCandidates_); }

 private:
  friend struct StateAccess;

  /// Calls `visit(bodyIndex)` for each body that touches `body`, or is jointed or coupled to it.
  template <class Visit>
  void forEachNeighbour(Id body, Visit&& visit) const;

  /// Appends the seed's island to `members_` by breadth-first search, and marks each member as visited. Returns false
  /// as soon as `accept(bodyIndex)` rejects a neighbour or memory runs out. `accept` also sees kinematic neighbours,
  /// although they belong to no island.
  template <class Accept>
  bool floodFill(Id seed, Accept&& accept);
  void clearMembers();

  bool hasRested(Id body) const;
  void trySleep(Id seed);
  void putToSleep(std::span<const Id> island);

  Model& model_;
  ContactSet& contacts_;
  Broadphase& broadphase_;
  Array<Id> sleepCandidates_;
  Array<Id> members_;
};

}  // namespace engine
