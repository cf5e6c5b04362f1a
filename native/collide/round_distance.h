// The distance from a sphere or a capsule to a simple shape, in closed form. It spares GJK in most shape casts, and in
// nearly every query of a character.
#pragma once

#include "collide/distance.h"

namespace engine {

/// Finds the separation of `round`, moved to `position`, from `target`, and returns true. That needs `round` to be a
/// sphere or a capsule, and the nearest point of its core to be an end that is outside the target's core. The target
/// must be a sphere, a capsule, a box, a plane or a triangle. In any other case this returns false.
bool separationOfEnd(const Convex& target, const Convex& round, const Vec3d& position, Separation& found);

/// The same as separation(), but tries the closed form first.
Separation separationOfRound(const Convex& target, const Convex& round, float limit = infinity);

}  // namespace engine
