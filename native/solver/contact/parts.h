// The constraint parts from which both solvers build their contact kernels. solver.h defines the notation.
#pragma once

#include "solver/contact/block.h"

namespace engine {

/// The greatest speeds at which penetration is corrected, in m/s. The two-body speed is the lower, because such speeds
/// add up along a row of overlapping bodies.
constexpr float oneBodyPushOutSpeed = 3;
constexpr float twoBodyPushOutSpeed = 1;

inline std::span<BatchPoint> pointsOf(ContactBatch& batch) { return {batch.points, size_t(batch.pointCount)}; }

/// Returns the lanes whose manifolds have this point.
inline Mask4 isUsed(const BatchPoint& point) { return point.initialSeparation < unusedSeparation / 2; }

/// Returns the lanes whose manifolds have more than one point.
inline Mask4 hasSeveralPoints(const ContactBatch& batch) {
  return batch.pointCount > 1 ? isUsed(batch.points[1]) : Mask4{};
}

/// Clamps a point's accumulated normal impulse, so that it can only push, and carries the change into the velocity r
/// and the net impulse of the normal space:
///
///   λ' = max(0, unclamped),   r' = r + (λ' - λ) K j,   net' = net + (λ' - λ) j.
///
/// Clamping the sum and not the increment lets a later pass take back an excess (Catto, "Fast and Simple Physics using
/// Sequential Impulses", GDC 2006).
ENGINE_INLINE void setImpulse(const BatchPoint& point, Float4& impulse, Float4 unclamped, Vec3x4& velocity,
                              Vec3x4& netImpulse) {
  const Float4 clamped = max(0, unclamped);
  const Float4 change = clamped - impulse;
  impulse = clamped;
  velocity += point.velocityPerImpulse * change;
  netImpulse += point.atCenter(change);
}

/// Solves a batch's points, given `updateOf(point, r)`, and returns the net impulse in the normal space.
///
/// One sweep is enough for most manifolds, since warm starting evens out its errors. Those whose impulse it changes by
/// more than ContactBatch::blockThreshold are then solved exactly. If that is sure to be every lane, the sweep is left
/// out, unless the exact solve fails.
template <class UpdateOf>
ENGINE_INLINE Vec3x4 solvePoints(ContactBatch& batch, Vec3x4 velocity, UpdateOf&& updateOf) {
  Vec3x4 netImpulse{};
  for (;;) {
    if (!batch.skipsSweep) {
      for (BatchPoint& point : pointsOf(batch))
        setImpulse(point, point.impulse, updateOf(point, velocity).unclamped, velocity, netImpulse);
    }
    const Mask4 needsBlock = abs(netImpulse.x) > batch.blockThreshold;
    if (!any(needsBlock)) [[likely]]
      return netImpulse;

    PointUpdate updates[4];
#pragma GCC unroll 1
    for (int i = 0; i < batch.pointCount; ++i) updates[i] = updateOf(batch.points[i], velocity);
    const Mask4 isSolved = solveBlock(batch, needsBlock, updates);
#pragma GCC unroll 1
    for (int i = 0; i < batch.pointCount; ++i)
      setImpulse(batch.points[i], batch.points[i].impulse, updates[i].unclamped, velocity, netImpulse);
    if (all(isSolved) || !std::exchange(batch.skipsSweep, false)) return netImpulse;
  }
}

/// Returns the factor that brings a vector of this squared length within `limit`.
ENGINE_INLINE Float4 shrinkTo(Float4 limit, Float4 lengthSquared) { return min(1, limit / sqrt(lengthSquared)); }

/// Solves rolling friction: an angular impulse L against the relative angular velocity ω, limited by the normal impulse
/// N times the rolling resistance ρ, which is a length.
///
///   L' = L - m ω,   shortened if necessary to Lᵤ² + Lᵥ² + (Lₙ / pivotFactor)² ≤ (ρ N)².
///
/// Box2D models rolling resistance in the same way, in two dimensions. A body that pivots about the normal drags its
/// whole contact patch, and so meets more resistance than one that rolls.
template <Sides Dynamic>
ENGINE_INLINE void solveRollingFriction(BatchMotion<Dynamic>& motion, BatchExtras& extras, const Vec3x4& normal,
                                        Float4 normalImpulse) {
  constexpr float pivotFactor = 3;
  Vec3x4 impulse = extras.rollingImpulse - motion.relativeAngular() * extras.rollingMass;
  const Float4 sizeSquared = lengthSquared(impulse) - (1 - 1 / square(pivotFactor)) * square(dot(impulse, normal));
  impulse *= shrinkTo(extras.rollingResistance * normalImpulse, sizeSquared + tiny * tiny);
  motion.applyAngular(impulse - extras.rollingImpulse);
  extras.rollingImpulse = impulse;
}

struct FrictionResult {
  Vec3x4 impulse;
  /// The lanes in which the impulse reached the limit of friction.
  Mask4 slides;
};

/// Solves Coulomb friction along the tangents and about the normal, and returns the new accumulated impulse. `applied`
/// is the impulse that `velocity` already includes. Both are in the friction space.
///
/// Sliding and twisting draw on the same friction at each point, so they share one limit. With N = Σ λᵢ, and ρ the mean
/// distance Σ λᵢ rᵢ / N of the load from the centre, it is the ellipsoidal limit surface (Howe and Cutkosky, 1996):
///
///   λu² + λv² + (λz / ρ)² ≤ (μ N)².
///
/// The contact sticks if the impulse that stops it lies within that limit, and otherwise slides. In the coordinates
/// (λu, λv, λz / ρ) the limit is a sphere, and the velocity is v = (vu, vv, ρ vz):
///
///   λ' = λ - K⁻¹ v                       if that is within the limit,
///   λ' = λ - mₛ v, shortened to μ N      otherwise.
///
/// Both are projected Gauss-Seidel steps (Catto, "Iterative Dynamics with Temporal Coherence", 2005). The switch to the
/// scalar mass mₛ is this engine's own. With it the fixed point has λ opposite to v, as Coulomb's law demands, whereas
/// shortening the first impulse would leave λ opposite to K⁻¹ v.
ENGINE_INLINE FrictionResult solveFriction(const BatchFriction& f, const Vec3x4& applied, const Vec3x4& velocity,
                                           Float4 normalImpulse, Float4 moment) {
  // A single point has no moment, and so resists no twist.
  const Mask4 resistsTwist = moment > 0;
  const Float4 inverseArm = keep(resistsTwist, normalImpulse / moment);
  const Float4 stopTwist = keep(resistsTwist, applied.z - f.twistMass * velocity.z);
  const Float4 u = velocity.x + f.twistToU * (stopTwist - applied.z);
  const Float4 v = velocity.y + f.twistToV * (stopTwist - applied.z);
  const Float4 stopU = applied.x - (f.massUU * u + f.massUV * v);
  const Float4 stopV = applied.y - (f.massUV * u + f.massVV * v);
  const Float4 limit = f.coefficient * normalImpulse;
  const Mask4 slides = square(stopU) + square(stopV) + square(stopTwist * inverseArm) > square(limit);
  if (!any(slides)) return {{stopU, stopV, stopTwist}, slides};

  const Float4 arm = keep(resistsTwist, moment / normalImpulse);
  const Float4 twistMass = f.twistMass * square(inverseArm);
  const Float4 mass = select(twistMass > 0, min(f.slideMass, twistMass), f.slideMass);
  const Vec3x4 sliding{applied.x - mass * velocity.x, applied.y - mass * velocity.y,
                       applied.z * inverseArm - mass * arm * velocity.z};
  const Vec3x4 limited = sliding * shrinkTo(limit, lengthSquared(sliding) + tiny * tiny);
  return {
      {select(slides, limited.x, stopU), select(slides, limited.y, stopV), select(slides, limited.z * arm, stopTwist)},
      slides};
}

/// The sums over a manifold's points that set the limits of friction.
struct NormalTotals {
  /// The total normal impulse, Σ λᵢ.
  Float4 impulse;
  /// Σ λᵢ rᵢ, which limits twist friction.
  Float4 moment;
};

ENGINE_INLINE NormalTotals totalsOf(ContactBatch& batch) {
  NormalTotals totals{0, 0};
  for (const BatchPoint& point : pointsOf(batch)) {
    totals.impulse += point.impulse;
    totals.moment += point.impulse * point.radius;
  }
  return totals;
}

/// Updates each point's separation from the bodies' displacement Δ in the normal space: C = C₀ + j · Δ.
ENGINE_INLINE void updateSeparations(ContactBatch& batch, const Vec3x4& displacement) {
  for (BatchPoint& point : pointsOf(batch)) point.separation = point.initialSeparation + point.atPoint(displacement);
}

/// Solves each point rigidly, with no bias for penetration. That removes the velocity which correcting the penetration
/// added (the relaxation of Catto, "Solver2D", 2024). A point that is apart is a speculative contact, and may still
/// close its gap:
///
///   λ' = max(0, λ - m (v + max(0, C) / h)).
///
/// After the last substep, a point that is apart and has no load is left alone. It will arrive in the next step, whose
/// narrow phase knows better where.
template <Sides Dynamic>
ENGINE_INLINE NormalTotals relaxPoints(BatchMotion<Dynamic>& motion, ContactBatch& batch, const ContactPass& pass) {
  const Float4 closingRate = 1 / pass.substep;
  const Float4 unloadedRate = pass.isLastSubstep ? farAway : closingRate;
  motion.applyNormal(solvePoints(batch, motion.inNormalSpace(), [&](BatchPoint& point, const Vec3x4& velocity) {
    const Float4 bias = max(0, point.separation) * select(point.impulse > 0, closingRate, unloadedRate);
    return PointUpdate{point.impulse,
                       (point.impulse - point.effectiveMass * bias) - point.effectiveMass * point.atPoint(velocity)};
  }));
  const NormalTotals totals = totalsOf(batch);
  batch.stepImpulse += totals.impulse;
  return totals;
}

}  // namespace engine
