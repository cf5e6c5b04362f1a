// Reports blows, whether or not the two bodies were touching already. This code runs only when there is a listener, and
// never affects the simulation.
//
// A blow is known by a speed and not by a force, so a body at rest is silent however much it bears. It begins when a
// point that closes faster than the threshold arrives. The solver may take a few steps to stop that point, and
// continuous collision may add to it, so the impulse is summed until the bodies no longer close. The weight that the
// contact bore meanwhile is taken off, which leaves the change in momentum.
//
// A blow also passes through a body to what it touches, as along a row of balls. No speed is ever seen there, so it is
// taken from the impulse.
#pragma once

#include "contacts/contact_set.h"

namespace engine {

class ImpactEvents {
 public:
  ImpactEvents(Model& model, const ContactSet& contacts) : model_(model), contacts_(contacts) {}

  /// Begins the blows of this step. It must run before the solver removes their speeds.
  void noteApproaches();
  /// Adds what the solver has dealt.
  void addSolvedImpulses();
  /// Adds a hit that continuous collision has dealt. A is the body of the contact's first edge.
  void addHit(Id contactIndex, const ContactInfo& info);
  /// Emits the blows that are over.
  void report();

  /// Drops the unfinished blows on a collider that is being removed, or on a whole body that leaves the simulation. A
  /// listener that breaks what is hit must not hear of it again.
  void forget(Id body, Id collider = noId);

  void registerState(StateRegistry& state) { state.add(blows_); }

 private:
  friend struct StateAccess;

  struct Blow {
    ContactInfo info;
    Id bodyA, bodyB;
    /// The contact's index in this step, or noId if the blow can take no more.
    Id contact;
    /// The force that the contact bore before the blow, in newtons.
    float load;
    /// The share of this step that passed before the blow began.
    float time;
    int steps;
    /// The blow will go on in the next step.
    bool isOpen;
  };

  /// What is known of a contact in the step that `stamp` numbers.
  struct ContactNote {
    uint32_t stamp;
    float load;
    /// The index in `blows_`, or noId.
    int blow;
  };

  ContactNote* noteOf(Id contactIndex);
  Blow* blowOf(Id contactIndex);
  void noteApproach(Id contactIndex);
  float excessImpulse(const Contact& contact, float load, float time) const;
  float mobilityOf(const Contact& contact) const;
  bool isClosing(const Blow& blow) const;
  void passOn(int source, float impulse, Id body);

  Model& model_;
  const ContactSet& contacts_;
  Array<Blow> blows_;
  /// Scratch, indexed by contact index.
  Array<ContactNote> notes_;
  uint32_t stamp_ = 0;
};

}  // namespace engine
