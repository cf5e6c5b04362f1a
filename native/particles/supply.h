// Particles come into a fluid and leave it. Those that stay keep their order.
#pragma once

#include "particles/store.h"

namespace engine::particles {

/// Makes room for `more` particles, or as many as its capacity allows. False without memory.
[[nodiscard]] bool reserveParticles(Store& store, Id slot, int more);

/// Needs room reserved.
void addParticle(Store& store, Id slot, const Vec3d& position, const Vec3& velocity);

/// Removes the particles that are in a box, or else those that are not, and returns how many that was. Negative without
/// memory.
int drainParticles(Store& store, Id slot, const Vec3d& lower, const Vec3d& upper, bool inside);

}  // namespace engine::particles
