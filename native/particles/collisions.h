// The last stage of a substep, which keeps particles out of colliders.
//
// Particles that are near only static colliders are solved in parallel. The others are then solved one at a time
// (Gauss-Seidel), each against proxies that the earlier particles have already moved, which is stable at any mass
// ratio.
#pragma once

#include "particles/obstacles.h"

namespace engine::particles {

/// The share of an existing penetration that is removed in a step. A body does not end a step exactly where its proxy
/// did, and removing all of the difference at once would make the body bounce.
constexpr float recoveryShare = 0.5F;

/// Recovery from a particle that is backed by scenery is this much slower, since all of it goes to lift the body.
constexpr float backedRecovery = 0.25F;

/// Returns how much of an existing penetration is removed in a substep.
inline float recoveryOf(float penetration, const StepContext& context) {
  constexpr float maxSpeed = 1;
  return min(penetration * (recoveryShare / context.timestep), maxSpeed) * context.substep;
}

class Collisions {
 public:
  Collisions(StepContext& context, Obstacles& obstacles) : context_(context), obstacles_(obstacles) {}

  [[nodiscard]] bool reserve(int count);
  void finishSubstep();
  /// Moves a particle back out of the static colliders round it, once something else has moved it in this substep.
  void keepOutOfScenery(Id particle);
  /// Returns whether a particle of a surface lies on a static collider, which stops a push in the given direction. A
  /// body on a rug is borne by the floor through such particles, so they act on it as if they had infinite mass. A
  /// stack would rock on them, so they let a constrained body through to the floor, where the rigid solver holds it.
  bool isBacked(Id particle, const Vec3& push) const;
  /// Returns whether a body is let through a particle, which starts the substep `height` above the body's surface. One
  /// that has already been let through stays so, from whichever side it pushes.
  bool letsThrough(const Proxy& proxy, Id particle, const Vec3& push, float height) const {
    return proxy.isConstrained && isBacked(particle, height < 0 ? normalize(context_.gravity) : push);
  }

 private:
  /// Tells how long a particle's contact planes stay valid.
  struct PlaneCache {
    /// The position of the particle when its planes were found.
    Vec3 position;
    /// The substep in which the planes must be found again, even if the particle has not moved.
    uint16_t expiry;
    uint8_t planeCount;
    /// Whether any of the planes belongs to a body that is not static.
    bool hasProxyPlanes;
  };
  struct Planes {
    Plane nearest[maxPlanes];
  };

  void collideRange(Range particles, int worker);
  void refreshPlanes(Id particle, int worker);
  void collide(Id particle);

  StepContext& context_;
  Obstacles& obstacles_;
  Array<PlaneCache> caches_;
  Array<Planes> planes_;
};

}  // namespace engine::particles
