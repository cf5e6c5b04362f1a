// The filter for the contacts of one-way colliders, which the narrow phase and continuous collision both ask.
//
// A contact counts if it pushes towards the side that the collider blocks, and if the other body came from that side.
// The second is judged by how deep the body was before its latest move. One that was clear has landed, however deep the
// move has taken it. One that was inside already is on its way through, and to block it would pop it out of the top. So
// the filter needs no state but the manifolds, which tell how far a body that is being carried has sagged.
#pragma once

#include "contacts/ghost_collisions.h"

namespace engine {

/// How body B has moved against body A to arrive at a patch.
struct Arrival {
  /// How much the patch's deepest point has closed along the normal, in metres.
  float closing;
  /// The vector from B's stored position to where the move began.
  Vec3 start;
};

inline bool hasOneWay(const Model& model, const ColliderPair& pair) {
  return model.colliders[pair.colliderA].isOneWay || model.colliders[pair.colliderB].isOneWay;
}

/// Returns the move of the last step, for a patch that was found where the bodies are now.
Arrival arrivalInLastStep(const Model& model, const ColliderPair& pair, const ContactPatch& patch);

/// Returns whether a patch must be dropped, for a pair with hasOneWay(). `contact` is the bodies' contact, or null.
bool passesOneWay(const Model& model, const Contact* contact, const ColliderPair& pair, const ContactPatch& patch,
                  const Arrival& arrival);

}  // namespace engine
