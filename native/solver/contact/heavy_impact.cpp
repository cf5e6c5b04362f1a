#include "solver/contact/heavy_impact.h"

#include "solver/contact/parts.h"

namespace engine {
namespace {

/// Returns the squared speed that a change of impulse stands for, less what the rounding of `total` could explain.
Float4 squaredSpeedOf(Float4 change, Float4 total, Float4 mass) {
  return keep(mass > 0, square(max(0, change - 4 * epsilon * total) / mass));
}

/// Sets the goal of the lanes in which a body lands squarely, and returns flags for their impacts in the next substep.
int aimLandings(const ContactPass& pass, ContactBatch& batch, BatchExtras& extras, HeavyImpactState& state) {
  Float4 isSquare = 0;
  for (int i = 0; i < laneCount; ++i) {
    const Landing& landing = pass.landings[batch.b.solverIndices[i]];
    isSquare.set(i, float(landing.isSquare && landing.base == batch.a.solverIndices[i]));
  }
  const Mask4 lands = extras.takesImpacts & (isSquare > 0);
  if (!any(lands)) return 0;
  // What is left of a fall after the gap has closed must be stopped evenly too, however little it is.
  const Mask4 isElastic = extras.restitution > 0;
  extras.impactThreshold =
      select(lands & !isElastic, abs(extras.externalDelta) + leastImpactSpeed, extras.impactThreshold);

  batch.isInHeavyImpact = true;
  state = HeavyImpactState{};
  const Mask4 hits = lands & findImpacts(pass, batch, extras, true, state.goal, lands);
  for (Float4& target : state.goal.targets) target = select(lands, max(target, -farAway), -farAway);
  state.bounces = lands & isElastic;
  state.goal.delay = keep(state.bounces, min(state.goal.delay, pass.substep));
  if (!any(hits)) return 0;
  return impactFlag::landing | (any(hits & isElastic) ? impactFlag::bounce : 0) |
         (batch.isTwoBody && pass.isDemanding ? impactFlag::heavy : 0);
}

}  // namespace

int beginHeavyImpact(const ContactPass& pass, HeavyImpactState* states, ImpactStage stage, Range range) {
  int flags = 0;
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    batch.isInHeavyImpact = stage == ImpactStage::heavy;
    if (!batch.isInHeavyImpact) {
      if (batch.mayHaveImpacts) flags |= aimLandings(pass, batch, pass.extras[index], states[index]);
      continue;
    }
    states[index] = HeavyImpactState{};
    const Vec3x4 displacement = BatchMotion<>(batch, pass.integrator.displacements.data()).inNormalSpace();
    for (int i = 0; i < batch.pointCount; ++i) {
      const BatchPoint& point = batch.points[i];
      states[index].goal.targets[i] = -max(0, point.initialSeparation + point.atPoint(displacement)) / pass.substep;
    }
  }
  return flags;
}

void relaxHeavyImpact(const ContactPass& pass, HeavyImpactState* states, ImpactStage stage, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    if (!batch.isInHeavyImpact) continue;
    HeavyImpactState& state = states[index];
    auto& [goal, bounces, impulses, change, direction, residual] = state;
    const Mask4 hasBounced = stage == ImpactStage::frictionOfBounce ? bounces : Mask4{};
    BatchMotion<> motion(batch, pass.velocities);
    Vec3x4 velocity = motion.inNormalSpace();
    Vec3x4 netImpulse{};
    NormalTotals totals{0, 0};
    const Vec3x4 velocityBefore = velocity;
    const auto unclampedOf = [&](int i, Float4 impulse) {
      const BatchPoint& point = batch.points[i];
      return impulse + keep(!hasBounced, point.effectiveMass * (state.goal.targets[i] - point.atPoint(velocity)));
    };
    PointUpdate updates[4];
    for (int i = 0; i < batch.pointCount; ++i) updates[i] = {impulses.normal[i], unclampedOf(i, impulses.normal[i])};
    const Mask4 isSolved = solveBlock(batch, hasSeveralPoints(batch), updates);
    for (int i = 0; i < batch.pointCount; ++i) {
      const BatchPoint& point = batch.points[i];
      const Float4 before = impulses.normal[i];
      setImpulse(point, impulses.normal[i], select(isSolved, updates[i].unclamped, unclampedOf(i, before)), velocity,
                 netImpulse);
      change.normal[i] = impulses.normal[i] - before;
      totals.impulse += impulses.normal[i];
      totals.moment += impulses.normal[i] * point.radius;
    }
    motion.applyNormal(netImpulse);
    // Four points can trade impulse among themselves to no effect, so their changes are measured by their speeds.
    Float4 squaredSpeeds = 0;
    for (const BatchPoint& point : pointsOf(batch)) {
      const Float4 impulse = point.effectiveMass * abs(point.atPoint(velocity - velocityBefore));
      squaredSpeeds += keep(isUsed(point), squaredSpeedOf(impulse, totals.impulse, point.effectiveMass));
    }

    const Vec3x4 friction =
        solveFriction(batch.friction, impulses.friction, motion.slide(), totals.impulse, totals.moment).impulse *
        keep(hasBounced | !bounces, 1);
    change.friction = friction - std::exchange(impulses.friction, friction);
    motion.finishFriction(change.friction, pass.velocities);
    const Float4 slip = abs(change.friction.x) + abs(change.friction.y);
    squaredSpeeds += squaredSpeedOf(slip, totals.impulse, batch.friction.slideMass);
    residual = sumAcross(squaredSpeeds)[0];
  }
}

void extrapolateHeavyImpact(const ContactPass& pass, HeavyImpactState* states, float beta, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    if (!batch.isInHeavyImpact) continue;
    auto& [goal, bounces, impulses, change, direction, residual] = states[index];
    Vec3x4 netImpulse{};
    for (int i = 0; i < batch.pointCount; ++i) {
      const Float4 step = direction.normal[i] * beta;
      impulses.normal[i] += step;
      direction.normal[i] = step + change.normal[i];
      netImpulse += batch.points[i].atCenter(step);
    }
    const Vec3x4 friction = direction.friction * Float4(beta);
    impulses.friction += friction;
    direction.friction = friction + change.friction;
    applyImpact(batch, pass.velocities, netImpulse, friction);
  }
}

void finishHeavyImpact(const ContactPass& pass, const HeavyImpactState* states, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    if (!batch.isInHeavyImpact) continue;
    const ManifoldImpulses& impulses = states[index].impulses;
    Vec3x4 netImpulse{};
    for (int i = 0; i < batch.pointCount; ++i) netImpulse += batch.points[i].atCenter(impulses.normal[i]);
    recordImpact(pass, batch, states[index].goal.delay, netImpulse, impulses.friction);
  }
}

}  // namespace engine
