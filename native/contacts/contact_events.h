// Reports when two bodies begin and cease to touch, as a player would judge it. Having a manifold is not enough, since
// a speculative one appears while the bodies are still apart. This code runs only when there is a listener, and never
// affects the simulation.
#pragma once

#include "contacts/impact_events.h"

namespace engine {

struct BodyContact {
  Id other;
  /// The speed here is the current one, and the impulse is from the last step that solved the contact.
  ContactInfo info;
};

/// Returns the greatest speed at which a manifold's points close, or zero if none does.
float approachSpeedOf(const Model& model, const Manifold& manifold);

/// Describes a manifold as it is now, with `bodyA` as its first body.
ContactInfo describe(const Model& model, const Manifold& manifold, Id bodyA);

/// Returns the manifold of a contact that took the greatest impulse in the last step, or else the nearest.
const Manifold& hardestManifold(const Model& model, const ContactSet& contacts, const Contact& contact);

class ContactEvents {
 public:
  ContactEvents(Model& model, ContactSet& contacts, ImpactEvents& impacts)
      : model_(model), contacts_(contacts), impacts_(impacts) {}

  /// Marks the existing touches as reported, so that a first listener does not hear of contacts that began long ago.
  void catchUp();
  /// Records the approach speeds. It must run before the solver removes them.
  void noteApproaches();
  /// Emits the begin and end events. It must run after the solver.
  void report();
  /// Notes an impact that continuous collision has dealt, and emits a begin event unless the two were touching already.
  void reportImpact(Id contactIndex, const Manifold& manifold, const Vec3d& point, float speed);

  /// Replaces `touches` with an entry for each of a body's manifolds that touches.
  void list(Id body, Array<BodyContact>& touches) const;

 private:
  float scaleOf(const Contact& contact) const;
  float leastSeparation(const Contact& contact) const;
  Vec3 travelSinceTouch(const Contact& contact, Id body) const;
  void reportBeginning(Contact& contact);

  Model& model_;
  ContactSet& contacts_;
  ImpactEvents& impacts_;
};

}  // namespace engine
