// Spinning tops. A step holds a body's inertia and its contact anchors fixed, and gyroscope.h turns its angular
// velocity once afterwards. A fast top nutates by several radians in that time, so its tip would rub against a velocity
// that it does not have, and it would fall.
//
// The inertia and the anchors of a top are fixed in the frame that follows its axis a without spinning, which is
// Résal's frame. With I₃ the moment about the axis and I₁ the other two, the angular momentum is I₁ ω⊥ + I₃ ω₃ a. It is
// constant between impulses, so in that frame
//
//   dω⊥/dt = (I₃ / I₁) ω₃ a × ω⊥.
//
// So each substep rotates ω⊥ about the axis, which keeps the energy exactly. While the contacts are solved it leads by
// half of that rotation, so that they and the pose go by the mean velocity of the substep.
//
// The frame tilts by δ as the step goes on, so in it the force F on an anchor r turns by -δ. That adds the torque
// r × (F × δ) ≈ -(r · a) (F · a) δ, without which a precessing top would spiral outwards.
#pragma once

#include "solver/integrator.h"

namespace engine {

/// Returns the substeps that a body with contacts needs as a top, or zero if it is not one. A top has two equal moments
/// and spins fast about its third axis, which is nearer to upright than to level.
float demandOfTop(const Model& model, Id body);

/// The tops among the bodies of one group.
class Tops {
 public:
  [[nodiscard]] bool reserve(int bodyCount) { return tops_.reserve(bodyCount); }

  /// Lists the tops of a group. It follows Integrator::begin().
  void find(const Model& model, const Groups& groups, const Group& group, Integrator& integrator);

  /// Turns the angular velocities between a substep of `past` seconds and one of `next`, either of which may be zero.
  /// It also adds the change to `unconstrained`, if that is not null, to keep it out of the warm start.
  void nutate(float past, float next, Integrator& integrator, Twist* unconstrained);

  /// Turns the angular displacements and velocities from the tops' frames into the world's.
  void finish(Integrator& integrator) const;

 private:
  struct Top {
    int solverIndex;
    Vec3 axis;
    /// I₃ / I₁, and I₁.
    float momentRatio, crossMoment;
    /// The torque for each radian of tilt, which is -Σ (r · a) (F · a).
    float toppling;
    /// What has been added to the angular velocity for the present substep only.
    Vec3 lead;
  };

  Array<Top> tops_;
};

}  // namespace engine
