#include "solver/contact/impact.h"

#include "solver/contact/parts.h"
#include "solver/contact/prepare.h"

namespace engine {
namespace {

/// An approach is an impact only if it is faster than the contact's load would make it in this many steps. Anything
/// slower is left to the sustained forces, so a bouncing ball comes to rest.
constexpr float thresholdSteps = 2;
/// A contact that does not bounce needs this pass only above this speed, in m/s. Slower, its errors cannot be seen.
constexpr float leastInelasticSpeed = 0.3F;
/// A contact removes about this share of a penetration in a substep. It is deep if that takes more than its load, and
/// more than `leastPushOutSpeed`, in m/s.
constexpr float pushOutShare = 0.04F;
constexpr float leastPushOutSpeed = 0.05F;
/// Flush faces take a blow if a pass changes their impulse by more than their load, and by enough to change their speed
/// by this, in m/s.
constexpr float leastBlowSpeed = 0.02F;
/// A face is narrow, like the end of a post, if an impulse at one point moves the others by this share as much.
constexpr float narrowCoupling = 0.7F;
/// The points of a manifold hit together if they arrive within this share of a substep. Otherwise rounding could split
/// the bounce of a puck's side into two, with a wobble in between.
constexpr float togetherShare = 0.1F;
/// A point has arrived if it is within this share of a substep of the surface.
constexpr float arrivalShare = 1e-3F;
/// A point may hit in this step if its speed would take it there in this many, since gravity adds to that speed.
constexpr float reachSteps = 1.5F;
/// A manifold that solveBlock() cannot solve gets this many iterations over its points.
constexpr int impactIterations = 12;

/// Returns the separation from which a point that bounces must start its substep, in order to leave the surface at the
/// time when it would have reached it.
Float4 mirrored(Float4 separation, Float4 restitution) {
  return select(separation > 0, -restitution * separation, separation);
}

/// Returns the normal velocity with which a point must leave, given its velocity v and separation C.
///
/// Newton's law of restitution, v_out = -e v_in, holds at the surface, which the point is a little short of or past. So
/// both speeds are carried there along the parabola of the external acceleration a. With C' the separation that it
/// leaves from,
///
///   v_in² = (v + a h / 2)² - 2 a C,   v' = sqrt(e² v_in² + 2 a C') - a h / 2.
///
/// The terms a h / 2 are there because semi-implicit Euler's velocity belongs to half a substep before its position. A
/// point that does not bounce only closes its gap, as a speculative contact does.
Float4 velocityAfterImpact(Float4 velocity, Float4 separation, Float4 start, const BatchExtras& extras, float substep) {
  const Float4 acceleration = extras.externalDelta / substep;
  const Float4 halfDelta = extras.externalDelta * 0.5F;
  const Float4 impactSquared = square(velocity + halfDelta) - 2 * acceleration * separation;
  const Float4 leavingSquared = square(extras.restitution) * impactSquared + 2 * acceleration * start;
  const Mask4 bounces = (extras.restitution > 0) & (leavingSquared > 0);
  return select(bounces, sqrt(max(0, leavingSquared)) - halfDelta, -max(0, separation) / substep);
}

/// Returns the lanes in which two faces are flush.
Mask4 isFlush(ContactBatch& batch) {
  if (batch.pointCount < 3) return Mask4{};
  const BatchPoint* const points = batch.points;
  Float4 nearest = infinity;
  for (const BatchPoint& point : pointsOf(batch)) nearest = min(nearest, point.separation);
  const Float4 farthest = max(points[0].separation, max(points[1].separation, points[2].separation));
  return farthest - nearest < flushAngle * points[0].radius;
}

/// Returns ContactBatch::blockThreshold. The points are always solved together in a demanding group, and where they are
/// being pushed out of a penetration that their load does not account for. Two faces that are flush are solved together
/// when they take a blow, or always if they are narrow. A tilted face is not, since it is going to spin anyway.
Float4 blockThresholdOf(const ContactPass& pass, ContactBatch& batch, Float4 load) {
  if (batch.pointCount == 1) return infinity;
  const BatchPoint* const points = batch.points;
  Float4 nearest = infinity;
  for (const BatchPoint& point : pointsOf(batch)) nearest = min(nearest, point.separation);
  const Float4 pushOutSpeed = nearest * (-pushOutShare / pass.substep);
  const Mask4 isDeep = (pushOutSpeed > leastPushOutSpeed) & (pushOutSpeed * points[0].effectiveMass > load);
  const Mask4 isAlways = pass.isDemanding ? hasSeveralPoints(batch) : hasSeveralPoints(batch) & isDeep;
  if (batch.pointCount == 2) return select(isAlways, -1, infinity);

  const Mask4 areFlush = isFlush(batch);
  const Float4 coupling = points[0].effectiveMass * min(points[0].atPoint(points[1].velocityPerImpulse),
                                                        points[0].atPoint(points[2].velocityPerImpulse));
  return select(isAlways | (areFlush & (coupling > narrowCoupling)), -1,
                select(areFlush, load + points[0].effectiveMass * leastBlowSpeed, infinity));
}

/// The impulses of an impact, in the normal space and the friction space.
struct ImpactImpulses {
  Vec3x4 normal, friction;
};

/// Brings each point up to its target velocity, and then solves friction.
ImpactImpulses reachTargets(BatchMotion<>& motion, const Float4 (&targets)[4]) {
  const ContactBatch& batch = motion.batch;
  Vec3x4 velocity = motion.inNormalSpace();
  Vec3x4 netImpulse{};
  Float4 impulses[4] = {0, 0, 0, 0};
  PointUpdate updates[4];
  for (int i = 0; i < batch.pointCount; ++i)
    updates[i] = {0, batch.points[i].effectiveMass * (max(targets[i], -farAway) - batch.points[i].atPoint(velocity))};
  const Mask4 isSolved = solveBlock(batch, hasSeveralPoints(batch), updates);
  for (int i = 0; i < batch.pointCount; ++i)
    setImpulse(batch.points[i], impulses[i], updates[i].unclamped, velocity, netImpulse);
  const int iterations = any(hasSeveralPoints(batch) & !isSolved) ? impactIterations : 1;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    for (int i = 0; i < batch.pointCount; ++i) {
      const BatchPoint& point = batch.points[i];
      const Float4 unclamped = impulses[i] + point.effectiveMass * (targets[i] - point.atPoint(velocity));
      const Mask4 isDone = iteration == 0 ? isSolved : isSolved | !hasSeveralPoints(batch);
      setImpulse(point, impulses[i], select(isDone, impulses[i], unclamped), velocity, netImpulse);
    }
  }
  motion.applyNormal(netImpulse);

  Float4 moment = 0;
  for (int i = 0; i < batch.pointCount; ++i) moment += impulses[i] * batch.points[i].radius;
  const Vec3x4 friction = solveFriction(batch.friction, {}, motion.slide(), netImpulse.x, moment).impulse;
  motion.applyFriction(friction);
  return {netImpulse, friction};
}

/// Tells each body B of its manifold in `lanes`, which it will reach at `times`.
void noteLandings(const ContactPass& pass, const ContactBatch& batch, Mask4 lanes, Float4 times) {
  for (int left = bits(lanes); left != 0;) {
    const int i = popLane(left);
    if (i > 0 && batch.manifolds[i] == batch.manifolds[0]) break;
    const Landing landing{laneAt(batch.normal, i), laneAt(times, i), batch.a.solverIndices[i], false};
    Landing& first = pass.landings[batch.b.solverIndices[i]];
    if (abs(landing.time - first.time) < pass.substep && landing.base == first.base &&
        lengthSquared(landing.normal - first.normal) < square(flushAngle)) {
      first.isSquare = true;
      *pass.hasSquareLandings = true;
    } else if (landing.time < first.time && !first.isSquare) {
      first = landing;
    }
  }
}

}  // namespace

void prepareImpacts(const ContactPass& pass, ContactBatch& batch, BatchExtras& extras, Float4 restitution) {
  const Float4 load = totalsOf(batch).impulse;
  batch.blockThreshold = blockThresholdOf(pass, batch, load);
  batch.skipsSweep = all(batch.blockThreshold < 0);

  batch.mayHaveImpacts = any(restitution > 0);
  if (!batch.mayHaveImpacts && !any(load == 0)) return;
  const Vec3x4 velocity = BatchMotion<>(batch, pass.velocities).inNormalSpace();
  // Within a step, gravity may take a point that bounces from half of that speed to its threshold.
  const Float4 leastSpeed = select(restitution > 0, leastInelasticSpeed / 2, leastInelasticSpeed);
  Float4 time = infinity;
  for (const BatchPoint& point : pointsOf(batch)) {
    const Float4 speed = -point.atPoint(velocity);
    time = min(time, select(speed > leastSpeed, point.separation / speed, infinity));
  }
  const Mask4 hits = time < reachSteps * pass.timestep;
  extras.takesImpacts = (restitution > 0) | (hits & (load == 0));
  batch.mayHaveImpacts = any(extras.takesImpacts);
  if (!batch.mayHaveImpacts) return;
  noteLandings(pass, batch, hits & extras.takesImpacts, time);

  const BatchMotion<> externalDeltas(batch, pass.integrator.externalDeltas.data());
  extras.restitution = restitution;
  extras.externalDelta = dot(batch.normal, externalDeltas.b.linear - externalDeltas.a.linear);
  // The speed that the load adds in a substep is that of gravity, or more if the contact carries more.
  Float4 mass = tiny;
  for (const BatchPoint& point : pointsOf(batch)) mass += keep(point.impulse > 0, point.effectiveMass);
  const float substeps = thresholdSteps * pass.timestep / pass.substep;
  extras.impactThreshold = max(abs(extras.externalDelta), load / mass) * substeps + leastImpactSpeed;
}

void applyImpact(const ContactBatch& batch, Twist* twists, const Vec3x4& normalImpulse, const Vec3x4& frictionImpulse) {
  if (twists == nullptr) return;
  const auto [normal, tiltU, tiltV] = normalImpulse;
  const auto [slideU, slideV, twist] = frictionImpulse;
  BatchMotion<>(batch, twists)
      .finish(batch.normal * normal + batch.tangent * slideU + batch.bitangent * slideV,
              batch.normal * twist + batch.tangent * tiltU + batch.bitangent * tiltV, twists);
}

void recordImpact(const ContactPass& pass, ContactBatch& batch, Float4 delay, const Vec3x4& normal,
                  const Vec3x4& friction) {
  // The new velocities act for the whole substep, so what they would do before a bounce is taken back.
  if (any(delay > 0)) applyImpact(batch, pass.integrator.displacements.data(), normal * -delay, friction * -delay);
  batch.stepImpulse += normal.x;
}

Mask4 findImpacts(const ContactPass& pass, ContactBatch& batch, const BatchExtras& extras, bool isTimed, Impacts& out,
                  Mask4 joining) {
  if (!batch.mayHaveImpacts) return Mask4{};
  // An impact after the last substep belongs to the next step, unless the point has arrived already.
  const float horizon = pass.isLastSubstep ? arrivalShare * pass.substep : pass.substep;
  const Vec3x4 displacement = BatchMotion<>(batch, pass.integrator.displacements.data()).inNormalSpace();
  const Vec3x4 velocity = BatchMotion<>(batch, pass.velocities).inNormalSpace();

  const auto separationOf = [&](const BatchPoint& point) {
    return point.initialSeparation + point.atPoint(displacement);
  };
  const auto hitsWithin = [&](const BatchPoint& point, float time) {
    const Float4 speed = point.atPoint(velocity);
    return (speed < -extras.impactThreshold) & (separationOf(point) + (speed + extras.externalDelta) * time < 0);
  };
  Mask4 anyHit{};
  for (const BatchPoint& point : pointsOf(batch)) anyHit = anyHit | hitsWithin(point, horizon);
  anyHit = anyHit & extras.takesImpacts;
  if (!any(anyHit | joining)) return anyHit;

  out.delay = infinity;
  for (int i = 0; i < batch.pointCount; ++i) {
    const BatchPoint& point = batch.points[i];
    const Float4 separation = separationOf(point);
    const Float4 start = isTimed ? mirrored(separation, extras.restitution) : separation;
    const Float4 speed = point.atPoint(velocity);
    const Mask4 hits = (anyHit | joining) & hitsWithin(point, horizon + togetherShare * pass.substep);
    out.targets[i] = select(hits, velocityAfterImpact(speed, separation, start, extras, pass.substep), -infinity);
    out.delay = select(hits, min(out.delay, (separation - start) / max(out.targets[i] - speed, tiny)), out.delay);
  }
  return anyHit;
}

int solveImpacts(const ContactPass& pass, Twist* unconstrained, Range range) {
  int flags = 0;
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    if (!batch.mayHaveImpacts) continue;
    const BatchExtras& extras = pass.extras[index];
    Impacts impacts;
    const Mask4 anyHit = findImpacts(pass, batch, extras, true, impacts);
    if (!any(anyHit)) continue;
    if (any(anyHit & (extras.restitution > 0))) flags |= impactFlag::bounce;
    if (pass.isDemanding && (batch.isTwoBody || any(anyHit & isFlush(batch)))) flags |= impactFlag::heavy;

    BatchMotion<> motion(batch, pass.velocities);
    const auto [normal, friction] = reachTargets(motion, impacts.targets);
    motion.write(pass.velocities);
    const Float4 delay = keep(anyHit & (extras.restitution > 0), min(impacts.delay, pass.substep));
    applyImpact(batch, unconstrained, normal, friction);
    recordImpact(pass, batch, delay, normal, friction);
  }
  return flags;
}

float solveImpact(const Manifold& manifold, const InverseMassProperties (&inverseMasses)[2], Twist (&velocities)[2]) {
  ContactBatch batch;
  batch.pointCount = manifold.pointCount;
  batch.isTwoBody = true;
  for (int i = 0; i < laneCount; ++i) {
    batch.a.solverIndices[i] = 0;
    batch.b.solverIndices[i] = 1;
  }
  prepareBatch(batch, {&manifold, &manifold, &manifold, &manifold}, inverseMasses, 0);
  BatchMotion<> motion(batch, velocities);
  Float4 targets[4];
  for (int i = 0; i < batch.pointCount; ++i)
    targets[i] = manifold.restitution * max(0, -batch.points[i].atPoint(motion.inNormalSpace()));
  const float impulse = reachTargets(motion, targets).normal.x[0];
  motion.write(velocities);
  for (Twist& velocity : velocities) velocity = {pack(xyz(velocity.linear)), pack(xyz(velocity.angular))};
  return impulse;
}

}  // namespace engine
