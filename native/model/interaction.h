// The collision filter. The narrow phase, sweeps, characters, particles and the waking of sleepers all ask
// interactionOf(), so a new rule about which colliders meet is written here alone.
//
// Two bodies can also be switched off as a pair, by the user or by a joint. That is known before any collider is looked
// at, and ContactSet::isPairDisabled() answers it.
//
// Water is a sensor here. A one-way collider is solid here, and contacts/one_way.h then says which of its
// contacts count.
#pragma once

#include "model/collider.h"

namespace engine {

enum class Interaction : uint8_t {
  /// The colliders pass through each other unnoticed.
  none,
  /// The colliders block each other.
  solid,
  /// One collider is a sensor, which reports its overlap with the other.
  sensor,
};

/// Whether each collider is in a layer that the other collides with. The broad phase asks no more than this.
inline bool layersMatch(const Collider& a, const Collider& b) {
  return (a.filter.groups & b.filter.collidesWith) != 0 && (b.filter.groups & a.filter.collidesWith) != 0;
}

/// Two colliders meet if their layers match, unless both are sensors.
inline Interaction interactionOf(const Collider& a, const Collider& b) {
  if (!layersMatch(a, b) || (a.sensor && b.sensor)) return Interaction::none;
  return a.sensor || b.sensor ? Interaction::sensor : Interaction::solid;
}

}  // namespace engine
