#include "solver/contact_kernels.h"

#include "solver/stiffness.h"

namespace engine {
namespace {

// These follow Box2D and Box3D. A contact between two bodies vibrates once in eight substeps, which is 30 Hz by
// default. Against scenery it can be twice as stiff, since nothing on the other side answers late.
constexpr float pairCyclesPerSubstep = 0.125F;
constexpr float sceneryCyclesPerSubstep = 0.25F;
constexpr float contactDampingRatio = 10;

/// In m/s. The speeds of pairs add up along a row of overlapping bodies, so theirs is the lower.
constexpr float sceneryPushOutSpeed = 3;
constexpr float pairPushOutSpeed = 1;

/// A slower blow does not bounce, or nothing would come to rest. In m/s.
constexpr float bounceThreshold = 1;
/// Enough for a box that lands flat to leave flat.
constexpr int bounceIterations = 8;

std::span<BatchPoint> pointsOf(ContactBatch& batch) { return {batch.points, size_t(batch.pointCount)}; }

/// Sets a point's accumulated impulse, never below zero, and carries the change into the velocity and the load.
ENGINE_INLINE void setImpulse(const BatchPoint& point, Float4& impulse, Float4 wanted, Vec3x4& velocity, Vec3x4& load) {
  const Float4 clamped = max(0, wanted);
  const Float4 change = clamped - impulse;
  impulse = clamped;
  velocity += point.response * change;
  load += point.load(change);
}

/// The factor that brings a vector of this squared length within `limit`.
ENGINE_INLINE Float4 shrinkTo(Float4 limit, Float4 lengthSquared) { return min(1, limit / sqrt(lengthSquared)); }

template <bool Pair>
ENGINE_INLINE void resistRolling(BatchMotion<Pair>& motion, BatchExtras& extras, Float4 normalImpulse) {
  Vec3x4 impulse = extras.rollingImpulse - motion.relativeAngular() * extras.rollingMass;
  impulse *= shrinkTo(extras.rollingLever * normalImpulse, lengthSquared(impulse) + tiny * tiny);
  motion.applyAngular(impulse - extras.rollingImpulse);
  extras.rollingImpulse = impulse;
}

struct Rubbing {
  Vec3x4 impulse;
  Mask4 slides, twists;
};

/// Coulomb friction at the centre of the manifold, and about its normal: the impulse that stops `velocity` if any can,
/// given that `applied` has acted already.
ENGINE_INLINE Rubbing rub(const BatchFriction& f, const Vec3x4& applied, const Vec3x4& velocity, Float4 normalImpulse,
                          Float4 leverage) {
  const Float4 twistLimit = f.coefficient * leverage;
  const Float4 stopTwist = applied.z - f.twistMass * velocity.z;
  const Float4 twist = clamp(stopTwist, -twistLimit, twistLimit);

  const Float4 u = velocity.x + f.twistToU * (twist - applied.z);
  const Float4 v = velocity.y + f.twistToV * (twist - applied.z);
  const Float4 limit = f.coefficient * normalImpulse;
  const Float4 stopU = applied.x - (f.massUU * u + f.massUV * v);
  const Float4 stopV = applied.y - (f.massUV * u + f.massVV * v);

  const Mask4 slides = square(stopU) + square(stopV) > square(limit);
  const Float4 slideU = applied.x - f.slideMass * u;
  const Float4 slideV = applied.y - f.slideMass * v;
  const Float4 scale = shrinkTo(limit, square(slideU) + square(slideV) + tiny * tiny);
  return {{select(slides, slideU * scale, stopU), select(slides, slideV * scale, stopV), twist},
          slides,
          abs(stopTwist) > twistLimit};
}

/// What the points of a batch bear.
struct Bearing {
  Float4 impulse;
  /// Against twisting.
  Float4 leverage;
};

/// Measures the separations, and takes away whatever speed pushing out gave.
template <bool Pair>
ENGINE_INLINE Bearing relaxPoints(BatchMotion<Pair>& motion, ContactBatch& batch, const Vec3x4& displacement,
                                  float rate) {
  Vec3x4 velocity = motion.inLoadSpace();
  Vec3x4 load{};
  Bearing bearing{0, 0};
  for (BatchPoint& point : pointsOf(batch)) {
    point.separation = point.firstSeparation + point.measure(displacement);
    const Float4 bias = max(0, point.separation) * rate;
    const Float4 wanted = (point.impulse - point.mass * bias) - point.mass * point.measure(velocity);
    setImpulse(point, point.impulse, wanted, velocity, load);
    bearing.impulse += point.impulse;
    bearing.leverage += point.impulse * point.radius;
  }
  motion.applyLoad(load);
  batch.stepImpulse += bearing.impulse;
  return bearing;
}

/// The normal velocity with which a point must leave, or minus infinity if it does not bounce.
///
/// The step neither begins nor ends at the moment of impact, so both speeds are carried to the surface along the
/// parabola that the drive gives. An integrator's velocity is also half a substep ahead of its position.
Float4 reboundVelocity(const BatchPoint& point, Float4 firstVelocity, const BatchExtras& extras, float substep,
                       float timestep) {
  const Float4 acceleration = extras.drive / substep;
  const Float4 lead = extras.drive * 0.5F;
  const Float4 impactSquared = square(firstVelocity + lead) - 2 * acceleration * point.firstSeparation;
  const Float4 leavingSquared = square(extras.restitution) * impactSquared + 2 * acceleration * point.separation;
  const Mask4 arrives = point.firstSeparation + (firstVelocity + acceleration * timestep) * (timestep + substep) < 0;
  const Mask4 bounces = arrives & (firstVelocity < -bounceThreshold) & (extras.restitution > 0) & (leavingSquared > 0);
  return select(bounces, sqrt(max(0, leavingSquared)) - lead, -infinity);
}

}  // namespace

template <bool Pair>
void pushContacts(const ContactPass& pass, Range range) {
  const float rate = 1 / pass.substep;
  const float hertz = (Pair ? pairCyclesPerSubstep : sceneryCyclesPerSubstep) * rate;
  const Stiffness soft = Stiffness::ofSpring(hertz, contactDampingRatio, pass.substep);
  Twist* const velocities = pass.velocities;
  for (ContactBatch& batch : std::span(pass.batches + range.begin, pass.batches + range.end)) {
    BatchMotion<Pair> motion(batch, velocities);
    Vec3x4 velocity = motion.inLoadSpace();
    Vec3x4 load{};
    for (BatchPoint& point : pointsOf(batch)) {
      // A point that is still apart may close its gap, and is rigid beyond that. One that overlaps is a spring.
      const Mask4 overlaps = point.separation <= 0;
      const Float4 bias = point.separation * select(overlaps, soft.rate, rate);
      const Float4 scale = select(overlaps, soft.scale, 1);
      // However deep it is, it pushes no harder than a rigid contact that parts at the push-out speed.
      const Float4 stop = point.mass * point.measure(velocity);
      const Float4 wanted = min(scale * ((point.impulse - point.mass * bias) - stop),
                                (point.impulse + point.mass * (Pair ? pairPushOutSpeed : sceneryPushOutSpeed)) - stop);
      setImpulse(point, point.impulse, wanted, velocity, load);
    }
    motion.applyLoad(load);
    motion.write(velocities);
  }
}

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

template <bool Pair>
void relaxContacts(const ContactPass& pass, Range range) {
  const float rate = 1 / pass.substep;
  Twist* const velocities = pass.velocities;
  const Twist* const displacements = pass.integrator.displacements.data();
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    const Vec3x4 displacement = BatchMotion<Pair>(batch, displacements).inLoadSpace();
    BatchMotion<Pair> motion(batch, velocities);
    const Bearing bearing = relaxPoints(motion, batch, displacement, rate);
    if (batch.rolls) resistRolling(motion, pass.extras[index], bearing.impulse);
    Vec3x4& grip = batch.friction.grip;
    const Vec3x4 impulse =
        rub(batch.friction, grip, motion.inFrictionSpace(), bearing.impulse, bearing.leverage).impulse;
    motion.applyFriction(impulse - std::exchange(grip, impulse));
    motion.write(velocities);
  }
}

template <bool Pair>
void bounceContacts(const ContactPass& pass, float timestep, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    if (!batch.bounces) continue;
    const BatchExtras& extras = pass.extras[index];
    Float4 targets[4];
    Mask4 anyBounce{};
    for (int i = 0; i < batch.pointCount; ++i) {
      const Float4 target = reboundVelocity(batch.points[i], extras.firstVelocities[i], extras, pass.substep, timestep);
      targets[i] = select(batch.stepImpulse > 0, target, -infinity);
      anyBounce = anyBounce | isFinite(targets[i]);
    }
    if (!any(anyBounce)) continue;

    // These impulses are their own sum: the next step must not start from them.
    BatchMotion<Pair> motion(batch, pass.velocities);
    Vec3x4 velocity = motion.inLoadSpace();
    Vec3x4 load{};
    Float4 impulses[4] = {0, 0, 0, 0};
    for (int iteration = 0; iteration < bounceIterations; ++iteration) {
      for (int i = 0; i < batch.pointCount; ++i) {
        const BatchPoint& point = batch.points[i];
        const Float4 wanted = impulses[i] + point.mass * (targets[i] - point.measure(velocity));
        setImpulse(point, impulses[i], wanted, velocity, load);
      }
    }
    motion.applyLoad(load);
    motion.write(pass.velocities);
    batch.stepImpulse += load.x;
  }
}

template void pushContacts<false>(const ContactPass&, Range);
template void pushContacts<true>(const ContactPass&, Range);
template void projectContacts<false>(const ContactPass&, Range);
template void projectContacts<true>(const ContactPass&, Range);
template void settleContacts<false>(const ContactPass&, bool, Range);
template void settleContacts<true>(const ContactPass&, bool, Range);
template void relaxContacts<false>(const ContactPass&, Range);
template void relaxContacts<true>(const ContactPass&, Range);
template void bounceContacts<false>(const ContactPass&, float, Range);
template void bounceContacts<true>(const ContactPass&, float, Range);

}  // namespace engine
