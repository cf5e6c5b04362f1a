// An island is a set of dynamic bodies joined by manifolds and joints. It sleeps and wakes as one.
//
// Islands are not stored, so contacts come and go with nothing to merge or split. An island can become ready for sleep
// in only two ways: its last restless body comes to rest, or a link to one breaks. Either starts a walk from that
// body, which gives up at the first restless body it meets. A step with neither event does nothing here.
#pragma once

#include "broadphase/broadphase.h"
#include "contacts/contact_set.h"

namespace engine {

class Islands {
 public:
  Islands(Model& model, ContactSet& contacts, Broadphase& broadphase)
      : model_(model), contacts_(contacts), broadphase_(broadphase) {}

  /// Wakes the body's island and restarts its own wait for sleep. False if the body cannot be awake, or for lack of
  /// memory, which leaves the island asleep.
  bool wake(Id body);

  /// Puts the body's island to sleep, at rest or not, unless a kinematic body is moving it.
  void sleep(Id body);

  /// For a body that has lost a link, and may have been awake only because of it.
  void reconsider(Id body);

  void sleepWhatRests();

  int count();

  void registerState(StateRegistry& state) { state.add(candidates_); }

 private:
  /// Calls `visit(Id)` for each body that this one touches or is jointed to.
  template <class Visit>
  void forEachNeighbour(Id body, Visit&& visit) const;

  /// Appends the body's island to `members_`, marking each as visited. Stops early, with false, once `admit(Id)` turns
  /// down a neighbour. It is asked of kinematic neighbours too, though they join no island.
  template <class Admit>
  bool walk(Id seed, Admit&& admit);
  void forgetMembers();

  bool hasRested(Id body) const;
  void trySleep(Id seed);
  void putToSleep(std::span<const Id> island);

  Model& model_;
  ContactSet& contacts_;
  Broadphase& broadphase_;
  Array<Id> candidates_;
  Array<Id> members_;
};

}  // namespace engine
