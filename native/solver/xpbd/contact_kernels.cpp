#include "solver/xpbd/contact_kernels.h"

#include "solver/contact/parts.h"

namespace engine {
namespace {

/// A contact may push harder by the impulse that it carried in the last substep, which would feed on itself in a deep
/// penetration. No ordinary load sinks deeper than this, in metres.
constexpr float deepPenetration = 0.05F;
/// Beyond that depth, the carried impulse counts for no more than the effective mass times this speed, in m/s.
constexpr float greatestLoadSpeed = 2;
/// On top of that, a contact corrects this share of a penetration in a substep. To correct all of it would throw a
/// small body out at a speed that impacts and friction turn into energy.
constexpr float correctedShare = 0.1F;
/// A sliding contact remembers the slip that this many substeps of its friction would undo. Were it to forget all, a
/// table whose legs each give way for a moment as they are solved in turn would creep over a level floor.
constexpr float rememberedSubsteps = 4;
constexpr int finalRelaxIterations = 3;

}  // namespace

void projectContacts(const ContactPass& pass, Range range) {
  const float inverseSubstep = 1 / pass.substep;
  // An island that takes more substeps than the world's corrects a penetration no faster for it.
  const float share = correctedShare * square(pass.pushOutShare);
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    BatchMotion<> motion(batch, pass.velocities);
    Float4 corrections[4];
    const Vec3x4 approach = motion.inNormalSpace();
    Float4 expectedLoad = 0;
    for (BatchPoint& point : pointsOf(batch)) {
      // The last substep's impulse is not applied again. It only tells a sustained load from a penetration.
      const Float4 greatestLoad =
          select(point.separation < -deepPenetration, point.effectiveMass * greatestLoadSpeed, infinity);
      const Float4 carried = min(std::exchange(point.impulse, 0), greatestLoad);
      expectedLoad += carried + point.effectiveMass * max(0, -point.atPoint(approach));
      const Float4 speed = -point.separation * inverseSubstep;
      const Float4 pushOutSpeed = clamp(speed * share, 0, batch.isTwoBody ? twoBodyPushOutSpeed : oneBodyPushOutSpeed);
      corrections[&point - batch.points] =
          min(point.effectiveMass * speed, carried + point.effectiveMass * pushOutSpeed);
    }
    const Vec3x4 netImpulse = solvePoints(batch, approach, [&](const BatchPoint& point, const Vec3x4& velocity) {
      const Float4 change = corrections[&point - batch.points] - point.effectiveMass * point.atPoint(velocity);
      return PointUpdate{point.impulse, point.impulse + change};
    });
    const Float4 load = min(netImpulse.x, expectedLoad);
    const Float4 moment = keep(load > 0, totalsOf(batch).moment * (load / netImpulse.x));
    motion.applyNormal(netImpulse);
    if (batch.hasRollingFriction) {
      pass.extras[index].rollingImpulse = {};
      solveRollingFriction(motion, pass.extras[index], batch.normal, load);
    }

    // Static friction is a constraint on position, which undoes the slip.
    const Vec3x4& slip = batch.friction.impulse;
    const FrictionResult friction =
        solveFriction(batch.friction, {}, motion.slide() + slip * inverseSubstep, load, moment);
    pass.extras[index].sticks = keep(!friction.slides, 1);
    pass.extras[index].frictionImpulse = friction.impulse;
    motion.applyFriction(friction.impulse);
    motion.write(pass.velocities);
  }
}

void solveContactVelocities(const ContactPass& pass, bool first, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    BatchExtras& extras = pass.extras[index];
    const BatchMotion<> displacement(batch, pass.integrator.displacements.data());
    const Vec3x4 travel = displacement.inFrictionSpace();
    if (batch.isConveyed) batch.friction.impulse += batch.conveyedSlide * Float4(pass.substep);
    Vec3x4& slip = batch.friction.impulse;
    slip += first ? travel : travel - extras.travel;
    extras.travel = travel;
    updateSeparations(batch, displacement.inNormalSpace());

    BatchMotion<> motion(batch, pass.velocities);
    const NormalTotals totals = relaxPoints(motion, batch, pass);
    const FrictionResult friction =
        solveFriction(batch.friction, extras.frictionImpulse, motion.slide(), totals.impulse, totals.moment);
    motion.applyFriction(friction.impulse - extras.frictionImpulse);
    const Float4 arm = keep(totals.moment > 0, totals.moment / totals.impulse);
    const Float4 mostSlip =
        keep(batch.friction.slideMass > 0, batch.friction.coefficient * totals.impulse / batch.friction.slideMass) *
        (rememberedSubsteps * pass.substep);
    const Float4 slipSquared = square(slip.x) + square(slip.y) + square(slip.z * arm) + tiny * tiny;
    slip *= select(extras.sticks > 0, 1, shrinkTo(mostSlip, slipSquared));
    motion.write(pass.velocities);
  }
}

void finalRelaxContacts(const ContactPass& pass, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    BatchMotion<> motion(batch, pass.velocities);
    Vec3x4 velocity = motion.inNormalSpace();
    Vec3x4 netImpulse{};
    // Sliding contacts are skipped, since a normal impulse with no friction would let a body slide too far.
    const Mask4 rests = pass.extras[index].sticks > 0;
    for (int iteration = 0; iteration < finalRelaxIterations; ++iteration) {
      for (const BatchPoint& point : pointsOf(batch)) {
        const Float4 stopping = keep(rests & (point.impulse > 0), -point.effectiveMass * point.atPoint(velocity));
        const Float4 change = max(stopping, -point.impulse / finalRelaxIterations);
        velocity += point.velocityPerImpulse * change;
        netImpulse += point.atCenter(change);
      }
    }
    motion.applyNormal(netImpulse);
    motion.write(pass.velocities);
  }
}

}  // namespace engine
