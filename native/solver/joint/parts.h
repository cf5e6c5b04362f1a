// The constraint parts from which both solvers build their joint kernels: the bias, and the 3 × 3 point constraint.
// solver.h defines the notation.
#pragma once

#include "solver/joint/batch.h"
#include "solver/softness.h"

namespace engine {

/// In the soft step a joint vibrates once in about three and a half substeps, which is 70 Hz by default.
constexpr float jointCyclesPerSubstep = 0.29F;
constexpr float jointDampingRatio = 2;

/// A joint that is pulled wide open, as by a teleport, closes no faster than this, in m/s or rad/s.
constexpr float maxClosingSpeed = 100;

/// Returns the bias b = biasRate C, clamped to the greatest closing speed.
ENGINE_INLINE Float4 biasOf(Float4 error, Softness softness) {
  return clamp(error * softness.biasRate, -maxClosingSpeed, maxClosingSpeed);
}

/// Returns the bias of a point constraint, whose error is the separation of its anchors.
ENGINE_INLINE Vec3x4 pointBiasOf(const Vec3x4& separation, Softness softness) {
  return {biasOf(separation.x, softness), biasOf(separation.y, softness), biasOf(separation.z, softness)};
}

/// Returns K⁻¹ Δv, the impulse that changes the anchors' relative velocity by Δv, by substitution in L D Lᵀ.
ENGINE_INLINE Vec3x4 operator*(const Ldlt3& effectiveMass, const Vec3x4& change) {
  const Float4 y = change.y - effectiveMass.xy * change.x;
  Vec3x4 impulse = Vec3x4{change.x, y, change.z - effectiveMass.xz * change.x - effectiveMass.yz * y} *
                   effectiveMass.inverseDiagonal;
  impulse.y -= effectiveMass.yz * impulse.z;
  impulse.x -= effectiveMass.xy * impulse.y + effectiveMass.xz * impulse.z;
  return impulse;
}

}  // namespace engine
