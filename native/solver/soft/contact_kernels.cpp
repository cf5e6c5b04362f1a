#include "solver/soft/contact_kernels.h"

#include "solver/contact/parts.h"
#include "solver/softness.h"

namespace engine {

template <bool TwoBody>
void solveContacts(const ContactPass& pass, Range range) {
  const float inverseSubstep = 1 / pass.substep;
  const float hertz = (TwoBody ? twoBodyCyclesPerSubstep : oneBodyCyclesPerSubstep) * inverseSubstep;
  const Softness soft = Softness::ofSpring(hertz, contactDampingRatio, pass.substep);
  const float pushOutSpeed = (TwoBody ? twoBodyPushOutSpeed : oneBodyPushOutSpeed) * pass.pushOutShare;
  Twist* const velocities = pass.velocities;
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    BatchMotion<sidesOf(TwoBody)> motion(batch, velocities);
    const auto updateOf = [&](const BatchPoint& point, const Vec3x4& velocity) {
      // A point that is still apart may close its gap, and is rigid beyond that. A point that penetrates is a spring.
      const Mask4 penetrates = point.separation <= 0;
      const Float4 bias = point.separation * select(penetrates, soft.biasRate, inverseSubstep);
      const Float4 scale = select(penetrates, soft.massScale, 1);
      // However deep it is, a point pushes no harder than a rigid contact that separates at the push-out speed.
      const Float4 stop = point.effectiveMass * point.atPoint(velocity);
      const Float4 spring = scale * ((point.impulse - point.effectiveMass * bias) - stop);
      const Float4 cap = (point.impulse + point.effectiveMass * pushOutSpeed) - stop;
      return PointUpdate{point.impulse, min(spring, cap), select(spring < cap, scale, 1)};
    };
    motion.finishNormal(solvePoints(batch, motion.inNormalSpace(), updateOf), velocities);
  }
}

template <bool TwoBody>
void relaxContacts(const ContactPass& pass, Range range) {
  Twist* const velocities = pass.velocities;
  const Twist* const displacements = pass.integrator.displacements.data();
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    updateSeparations(batch, BatchMotion<sidesOf(TwoBody)>(batch, displacements).inNormalSpace());
    BatchMotion<sidesOf(TwoBody)> motion(batch, velocities);
    const NormalTotals totals = relaxPoints(motion, batch, pass);
    if (batch.hasRollingFriction) solveRollingFriction(motion, pass.extras[index], batch.normal, totals.impulse);
    Vec3x4& frictionImpulse = batch.friction.impulse;
    const Vec3x4 impulse =
        solveFriction(batch.friction, frictionImpulse, motion.slide(), totals.impulse, totals.moment).impulse;
    motion.finishFriction(impulse - std::exchange(frictionImpulse, impulse), velocities);
  }
}

template void solveContacts<false>(const ContactPass&, Range);
template void solveContacts<true>(const ContactPass&, Range);
template void relaxContacts<false>(const ContactPass&, Range);
template void relaxContacts<true>(const ContactPass&, Range);

}  // namespace engine
