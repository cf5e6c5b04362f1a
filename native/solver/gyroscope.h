// A body whose principal moments differ does not keep its angular velocity, only its momentum and its energy.
//
// With m the momentum along the principal axes and J the middle moment, the energy splits as
//
//   |m|² / 2J  +  Σ mₖ² (1/Iₖ - 1/J) / 2.
//
// The motion under each term alone is a steady turn: about the momentum for the first, about one principal axis for
// each of the others. Composing those turns (Dullweber, Leimkuhler and McLachlan 1997) keeps the momentum exactly and
// the energy without drift, and is exact for a body with two equal moments.
#pragma once

#include "model/body.h"

namespace engine {

/// Of four bodies.
struct Spin {
  Quatx4 rotation;
  Vec3x4 velocity;
  /// The rotation vector that the solver arrived at, holding the inertia fixed.
  Vec3x4 turn;
};

/// Brings rotation and velocity to the end of the step. A constrained body turns just as the solver had it, since its
/// contacts count on that, and only its velocity precesses.
void turn(Spin& spin, const Body* const (&bodies)[laneCount], const bool (&constrained)[laneCount], float timestep);

}  // namespace engine
