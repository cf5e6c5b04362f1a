// Tells how deep a point is in water.
#pragma once

#include "broadphase/broadphase.h"
#include "contacts/contact_set.h"

namespace engine {

struct Immersion {
  /// How far the point is below the surface, in metres. It is zero if the point is not in water.
  float depth = 0;
  /// The water's density in kg/m³, and its velocity at the point.
  float density = 0;
  Vec3 velocity{};
  Id body = noId, collider = noId;
};

/// Returns the water in which a point is deepest, of those that the body `visitor` meets with its first collider. The
/// trees of the broad phase must be committed.
Immersion immersionAt(const Model& model, const ContactSet& contacts, const Broadphase& broadphase, Id visitor,
                      const Vec3d& point);

}  // namespace engine
