// The solver's half of the character controller. For one solve, a character's body is a frictionless capsule that is
// driven towards the character's velocity by a limited force. It pushes other bodies, puts its weight on the ground,
// pulls on joints and appears in contact events. Then it is put back where it was, and only what its joints did to it
// is passed on to the mover.
#pragma once

#include "character/collision_cache.h"

namespace engine {

/// What joints did to a solver proxy.
struct JointPull {
  /// The direction in which they pulled. Its length is the pull as a multiple of the least that holds a character.
  Vec3 load{};
  /// The proxy's displacement in the step.
  Vec3 translation{};

  explicit operator bool() const { return lengthSquared(load) > 1; }
};

struct SolverProxy {
  Id body;
  /// The state of the body before it became a proxy.
  Vec3d position;
  float mass;
  float restTime;
  /// Some dynamic body is near, which may be another character.
  bool hasCompany = false;
  JointPull pull{};

  /// Turns an awake character's body into a proxy. The character's ground must be up to date.
  static SolverProxy begin(Model& model, const ContactSet& contacts, CollisionCache& collisionCache,
                           Character& character);
  /// Notes what the solver did to the proxy, and restores the body.
  void end(Model& model, Character& character);
};

}  // namespace engine
