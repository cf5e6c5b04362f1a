// The end of a substep: particles are kept out of shapes.
//
// Particles near nothing but static shapes are done in parallel. The others are then done one by one, each against
// bodies that have already given way to those before it, which is stable whatever the ratio of their masses.
#pragma once

#include "particles/obstacles.h"

namespace engine::particles {

/// The share of an overlap that is undone in a step. A body does not end a step exactly where its proxy did, and to
/// undo all of that at once would make it bounce.
constexpr float recoveryShare = 0.5F;

class Collisions {
 public:
  Collisions(Swarm& swarm, Obstacles& obstacles) : swarm_(swarm), obstacles_(obstacles) {}

  [[nodiscard]] bool reserve(int count);
  void finishSubstep();

 private:
  /// How long a particle's planes hold.
  struct Outlook {
    /// Where it was when it found them.
    Vec3 from;
    /// The substep in which they must be found again, even if it has not moved.
    uint16_t expiry;
    uint8_t planeCount;
    bool seesBodies;
  };
  struct Planes {
    Plane nearest[maxPlanes];
  };

  void finish(Range particles, int worker);
  void lookAround(Id particle, int worker);
  void collide(Id particle);

  Swarm& swarm_;
  Obstacles& obstacles_;
  Array<Outlook> outlooks_;
  Array<Planes> planes_;
};

}  // namespace engine::particles
