// Contacts under XPBD.
#include "solver/contact_kernels.h"
#include "solver/contact_parts.h"

namespace engine {

template <bool Pair>
void projectContacts(const ContactPass& pass, Range range) {
  const float rate = 1 / pass.substep;
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    BatchMotion<Pair> motion(batch, pass.velocities);
    Vec3x4 velocity = motion.inLoadSpace();
    Vec3x4 load{};
    Float4 leverage = 0;
    for (BatchPoint& point : pointsOf(batch)) {
      // The last substep's impulse is not applied again. It only tells a load, which must be borne, from an overlap.
      const Float4 most =
          std::exchange(point.impulse, 0) + point.mass * (Pair ? pairPushOutSpeed : sceneryPushOutSpeed);
      const Float4 wanted = min(-point.mass * point.separation * rate, most) - point.mass * point.measure(velocity);
      setImpulse(point, point.impulse, wanted, velocity, load);
      leverage += point.impulse * point.radius;
    }
    motion.applyLoad(load);
    if (batch.rolls) {
      pass.extras[index].rollingImpulse = {};
      resistRolling(motion, pass.extras[index], load.x);
    }

    // Static friction is a constraint on position: it undoes the slip. Where it cannot, the slip is let go.
    const Vec3x4& slip = batch.friction.grip;
    const Rubbing rubbing = rub(batch.friction, {}, motion.inFrictionSpace() + slip * rate, load.x, leverage);
    const Float4 holds = keep(!rubbing.slides, 1);
    pass.extras[index].sticks = {holds, holds, keep(!rubbing.twists, 1)};
    motion.applyFriction(rubbing.impulse);
    motion.write(pass.velocities);
  }
}

template <bool Pair>
void settleContacts(const ContactPass& pass, bool first, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    BatchExtras& extras = pass.extras[index];
    const BatchMotion<Pair> displacement(batch, pass.integrator.displacements.data());
    const Vec3x4 travel = displacement.inFrictionSpace();
    batch.friction.grip = (batch.friction.grip + (first ? travel : travel - extras.travel)) * extras.sticks;
    extras.travel = travel;

    BatchMotion<Pair> motion(batch, pass.velocities);
    relaxPoints(motion, batch, displacement.inLoadSpace(), 1 / pass.substep);
    motion.write(pass.velocities);
  }
}

template void projectContacts<false>(const ContactPass&, Range);
template void projectContacts<true>(const ContactPass&, Range);
template void settleContacts<false>(const ContactPass&, bool, Range);
template void settleContacts<true>(const ContactPass&, bool, Range);

}  // namespace engine
