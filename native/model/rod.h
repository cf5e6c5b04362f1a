// A rod is a body that is at least ten times as long as it is wide. It takes so little to spin one about its length
// that a small error in its axis is a large one in its motion. See tests/physics/thin-bodies.test.js.
#pragma once

#include "model/body.h"
#include "model/manifold.h"

namespace engine {

inline bool isRod(const Body& body) {
  constexpr float greatestMomentRatio = 0.02F;
  return minComponent(body.inertia) < greatestMomentRatio * maxComponent(body.inertia) && body.isDynamic();
}

/// Returns the principal axis with the least moment, in the world.
Vec3 longAxisOf(const Body& body);

/// Fits a manifold to the inertia that its body B, a rod, has now. The manifold was found with B turned by `turn`, so
/// its points are off the present axis, and a push there would only spin the rod and never stop it. They are turned
/// about the normal until they are in line with that axis, which keeps the length of each lever.
void alignWithRod(Manifold& manifold, const Body& rod, const Quat& turn);

}  // namespace engine
