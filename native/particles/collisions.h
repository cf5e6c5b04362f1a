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

class Collisions {
 public:
  Collisions(StepContext& context, Obstacles& obstacles) : context_(context), obstacles_(obstacles) {}

  [[nodiscard]] bool reserve(int count);
  void finishSubstep();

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
