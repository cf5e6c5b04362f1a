// Integrates the bodies through a step, for either solver. Each substep of length h is semi-implicit Euler:
//
//   v' = d v + h (g + F / m),   ω' = d ω + h I⁻¹ τ,   then the constraints change v' and ω',
//   Δx' = Δx + h v',            Δθ' = Δθ + h ω',
//
// where d is the share of a velocity that damping leaves. During the substeps a pose is only the displacement (Δx, Δθ)
// from where the step began, in floats. It is added to the true pose once, at the end. The inertia tensor I is fixed
// for the step, and gyroscope.h accounts for its rotation afterwards.
#pragma once

#include "solver/partition/groups.h"

namespace engine {

/// A body's inverse mass and inverse inertia along the world's axes, with its locked axes removed. They are fixed for a
/// step.
struct InverseMassProperties {
  Float4 inverseMass;
  Float4 inverseInertiaDiagonal;     ///< xx, yy, zz of the inverse tensor
  Float4 inverseInertiaOffDiagonal;  ///< xy, xz, yz of the inverse tensor
};

class Integrator {
 public:
  explicit Integrator(const Groups& groups) : groups_(groups) {}

  /// This array and the five below are indexed by solverIndex.
  Array<Twist> velocities;
  Array<InverseMassProperties> inverseMasses;
  /// The velocity that gravity and applied forces add in one substep. The fourth lanes hold the damping factors d.
  Array<Twist> externalDeltas;
  /// The translation of the centre of mass and the rotation vector since the step began.
  Array<Twist> displacements;
  /// The rotation since the step began, kept only for solverIndex 0 and for bodies with joints. A sum of rotation
  /// vectors is accurate enough for contacts, but would shake a fast wheel off its axle.
  Array<Quat> deltaRotations;
  /// Whether tops.h takes care of the body's precession.
  Array<bool> isTop;

  [[nodiscard]] bool resize(const IslandSet& islands);

  int solverIndexOf(const AwakeBodies& awake, Id body) const { return groups_.solverIndices[awake.indexOf(body)]; }

  /// Loads the bodies into the arrays above, and consumes their applied forces.
  void begin(const Model& model, AwakeBodies& awake, float substep, Range solverIndices);

  /// Returns the velocity after a substep of damping and external forces: v' = d v + Δv.
  static Twist integrateVelocity(const Twist& velocity, const Twist& externalDelta) {
    return {velocity.linear * splat<3>(externalDelta.linear) + externalDelta.linear,
            velocity.angular * splat<3>(externalDelta.angular) + externalDelta.angular};
  }

  /// Adds a substep of the velocities to the displacements.
  void integratePositions(float substep, Range solverIndices);

  /// Returns the rotation q followed by the rotation vector θ, which is the exponential map without a sine or cosine:
  ///
  ///   q' = normalize((t, 1) q),   t = θ tan(|θ| / 2) / |θ| ≈ θ (1/2 + |θ|² / 24).
  static Quatx4 integrateRotation(const Quatx4& deltaRotation, const Vec3x4& by) {
    const Vec3x4 t = by * (0.5F + lengthSquared(by) / 24);
    return normalize(Quatx4{t.x, t.y, t.z, 1} * deltaRotation);
  }

  /// Advances `deltaRotations` by a substep, for a list of bodies with joints.
  void integrateJointedRotations(float substep, std::span<const int> solverIndices);
  /// Replaces the angular displacements of those bodies by their more accurate `deltaRotations`.
  void finishJointed(std::span<const int> solverIndices);

  /// Writes the poses, velocities, step deltas, rest times and flags back to the model.
  void finish(Model& model, AwakeBodies& awake, Range solverIndices) const;

 private:
  void beginBody(const Model& model, AwakeBodies& awake, float substep, int awakeIndex, int solverIndex);

  const Groups& groups_;
};

}  // namespace engine
