// Gyroscopic rotation. A free body whose principal moments differ keeps its angular momentum and its energy, but not
// its angular velocity.
//
// With m the momentum along the principal axes, Iₖ the principal moments and J the middle one, the energy splits as
//
//   |m|² / 2J  +  Σ mₖ² (1/Iₖ - 1/J) / 2.
//
// The motion under each term alone is a steady rotation: about the momentum at the rate |m| / J for the first, and
// about principal axis k at the rate mₖ (1/Iₖ - 1/J) for each of the others. Composing those rotations symmetrically
// (Dullweber, Leimkuhler and McLachlan, "Symplectic splitting methods for rigid body molecular dynamics", 1997) keeps
// the momentum exactly and the energy without drift, and is exact for a body with two equal moments.
#pragma once

#include "model/body.h"

namespace engine {

/// Principal moments closer than this ratio are equal but for rounding.
constexpr float unevenMomentRatio = 1.0001F;

/// The rotations and angular velocities of four bodies.
struct AngularState {
  Quatx4 rotation;
  Vec3x4 velocity;
  /// The rotation vector that the solver arrived at, holding the inertia fixed.
  Vec3x4 rotationDelta;
};

/// What acts on a body in a step. A top, or a body of an assembly that was solved directly, has precessed already.
enum class Restraint : uint8_t { none, contacts, joints, precessed };

/// Brings the rotation and the angular velocity to the end of the step. A body with joints rotates exactly as the
/// solver had it, since its anchors rely on that, and only its velocity precesses. Any other takes the split rotation.
/// To turn it about the solver's rotation vector alone would let a rod's fast spin swallow its tumble.
void integrateGyroscopic(AngularState& angular, const Body* const (&bodies)[laneCount],
                         const Restraint (&restraints)[laneCount], float timestep);

}  // namespace engine
