#include "solver/integrator.h"

#include <bit>

#include "math/gather.h"
#include "model/body_shape.h"
#include "solver/body_lanes.h"
#include "solver/gyroscope.h"
#include "solver/rest.h"

namespace engine {
namespace {

/// Wasm cannot flush denormals to zero, and they are slow, so a speed that has decayed to this value is set to zero.
constexpr float leastSpeed = 1e-12F;

/// The indices of four consecutive bodies, from the solverIndex `first`. Lanes past `end` repeat the last body.
struct BodyIndexLanes {
  int solverIndices[laneCount], awakeIndices[laneCount];
  int count;

  BodyIndexLanes(const Groups& groups, int first, int end) : count(min(laneCount, end - first)) {
    for (int lane = 0; lane < laneCount; ++lane) {
      solverIndices[lane] = min(first + lane, end - 1);
      awakeIndices[lane] = groups.awakeIndices[solverIndices[lane]];
    }
  }
};

/// Four consecutive entries of a list of solver indices. Lanes past its end repeat the last entry.
struct ListedIndexLanes {
  int solverIndices[laneCount];

  ListedIndexLanes(std::span<const int> all, size_t first) {
    for (size_t lane = 0; lane < laneCount; ++lane) solverIndices[lane] = all[min(first + lane, all.size() - 1)];
  }
};

/// Returns the damping factor exp(-x) ≈ 1 / (1 + x + x² / 2), for x = rate × time. It stays between zero and one.
float dampingFactor(float rate, float time) {
  const float x = rate * time;
  return x == 0 ? 1 : 1 / (1 + x * (1 + x / 2));
}

/// Clamps the length of a velocity to `limit`, flushes a negligible one to zero, and returns the speed.
Float4 limitSpeed(Vec3x4& velocity, Float4 limit) {
  const Float4 speed = length(velocity);
  if (all((speed > leastSpeed) & (speed <= limit))) return speed;
  velocity *= keep(speed > leastSpeed, min(1, limit / speed));
  return min(speed, limit);
}

Mask4 isFinite(const Vec3x4& v) { return engine::isFinite(dot(v, v)); }

/// Advances the bodies' sleep drifts by a step, and returns the lanes that are slow and have stayed in place.
Mask4 restingLanes(const Model& model, AwakeBodies& awake, const BodyIndexLanes& lanes, const RestTest& test,
                   const Twistx4& displacement, Mask4 isSlow) {
  const auto stateOf = [&](int i) -> SleepDrift& { return awake.sleepDrifts[lanes.awakeIndices[i]]; };
  const auto recordOf = [&](int i) -> AwakeBody& { return awake.records[lanes.awakeIndices[i]]; };
  auto [linearLag, slowSeconds] = gather([&](int i) { return stateOf(i).lag.linear; });
  Vec3x4 angularLag = gather([&](int i) { return stateOf(i).lag.angular; }).xyz;
  const Float4 restSeconds = gather([&](int i) { return loadRow(recordOf(i).torque); }).w;
  const Float4 wasResting = keep(restSeconds > 0, 1);
  Twistx4 drift{gather([&](int i) { return stateOf(i).drift.linear; }).xyz * wasResting,
                gather([&](int i) { return stateOf(i).drift.angular; }).xyz * wasResting};
  test.smooth(linearLag, drift.linear, displacement.linear);
  test.smooth(angularLag, drift.angular, displacement.angular);

  // A jointed body may swing slowly for ever, so its tolerance widens only while it creeps.
  slowSeconds += model.settings.timestep;
  const Mask4 outrunsCreep =
      lengthSquared(displacement.linear) > square(RestTest::fastestCreep * model.settings.timestep);
  for (int left = model.joints.count() > 0 ? bits(outrunsCreep) : 0; left != 0;) {
    const int i = popLane(left);
    if (model.joints.isJointed(recordOf(i).body)) slowSeconds.set(i, 0);
  }
  const Float4 kept = keep(isSlow, 1);
  scatter({linearLag * kept, slowSeconds * kept}, [&](int i, Float4 row) { stateOf(i).lag.linear = row; });
  scatter({angularLag * kept, 0}, [&](int i, Float4 row) { stateOf(i).lag.angular = row; });
  scatter({drift.linear, 0}, [&](int i, Float4 row) { stateOf(i).drift.linear = row; });
  scatter({drift.angular, 0}, [&](int i, Float4 row) { stateOf(i).drift.angular = row; });

  // XPBD projects each constraint once, so a body that has several rolls at about the speed that gravity gives in a
  // substep, whatever its friction. A small prop is excused less of that, since it could topple at such a speed. See "a
  // limp ragdoll" in tests/ragdoll/ragdoll.test.js, and "a heap" in tests/joints/conformance.test.js.
  constexpr float fullyExcusedRadius = 0.5F;
  Float4 slipSeconds = 0;
  for (int left = model.settings.method == Method::xpbd ? bits(isSlow) : 0; left != 0;) {
    const int i = popLane(left);
    if (std::popcount(recordOf(i).colors) < 2) continue;
    const Id body = recordOf(i).body;
    const float share =
        model.joints.isJointed(body) ? 1 : min(model.bodies[body].boundingRadius / fullyExcusedRadius, 1.0F);
    slipSeconds.set(i, share * model.settings.timestep / float(model.settings.substeps));
  }
  return isSlow & test.hasStayed(drift, slowSeconds, restSeconds, slipSeconds);
}

}  // namespace

bool Integrator::resize(const IslandSet& islands) {
  const int indexLimit = islands.bodies.indexLimit();
  if (!velocities.resize(indexLimit) || !inverseMasses.resize(indexLimit) || !externalDeltas.resize(indexLimit) ||
      !displacements.resize(indexLimit) || !isTop.resize(indexLimit))
    return false;
  inverseMasses[0] = {0, 0, 0};
  velocities[0] = externalDeltas[0] = displacements[0] = {0, 0};

  return islands.joints.empty() || deltaRotations.extend(indexLimit, Quat::identity());
}

void Integrator::beginBody(const Model& model, AwakeBodies& awake, float substep, int awakeIndex, int solverIndex) {
  AwakeBody& record = awake.records[awakeIndex];
  const Body& body = model.bodies[record.body];
  InverseMassProperties& inverse = inverseMasses[solverIndex];
  Twist& velocity = velocities[solverIndex];
  Twist& externalDelta = externalDeltas[solverIndex];
  velocity = awake.velocities[awakeIndex];
  displacements[solverIndex] = {0, 0};
  isTop[solverIndex] = false;
  awake.flags[awakeIndex] = 0;
  record.assembly = 0;

  const auto beImmovable = [&] {
    inverse = {0, 0, 0};
    externalDelta = {pack({}, 1), pack({}, 1)};
  };
  if (!body.isDynamic()) {
    if (record.stepsToStop > 0 && --record.stepsToStop == 0) velocity = {0, 0};
    beImmovable();
    return;
  }

  if (body.lockedPosition != 0) inverse.inverseMass *= pack(freeAxes(body.lockedPosition));
  if (body.lockedRotation != 0) {
    const Symmetric3<float> locked = worldInverseInertia(body);
    inverse.inverseInertiaDiagonal = {locked.xx, locked.yy, locked.zz, 0};
    inverse.inverseInertiaOffDiagonal = {locked.xy, locked.xz, locked.yz, 0};
  }

  const Float4 gravity = keep(inverse.inverseMass > 0, pack(model.unscaledGravityOf(body)) * body.gravityScale);
  externalDelta = {(gravity + pack(record.force) * inverse.inverseMass) * substep, 0};
  if (record.torque != Vec3{}) externalDelta.angular = pack(worldInverseInertia(body) * record.torque * substep);
  record.force = record.torque = {};
  if (record.addedMassRatio > 0) {
    const Float4 share = 1 / (1 + record.addedMassRatio);
    inverse = {inverse.inverseMass * share, inverse.inverseInertiaDiagonal * share,
               inverse.inverseInertiaOffDiagonal * share};
    externalDelta = {externalDelta.linear * share, externalDelta.angular * share};
  }

  // A body with a value that is not finite is stopped here, before a constraint can spread the value to other bodies.
  const Float4 total = abs(velocity.linear) + abs(velocity.angular) + abs(externalDelta.linear) +
                       abs(externalDelta.angular) + inverse.inverseMass + inverse.inverseInertiaDiagonal;
  if (!all(engine::isFinite(total))) {
    awake.flags[awakeIndex] = bodyFlag::notFinite;
    velocity = {0, 0};
    beImmovable();
    return;
  }
  externalDelta.linear = clamp(externalDelta.linear, -maxLinearSpeed, maxLinearSpeed);
  externalDelta.angular = clamp(externalDelta.angular, -maxAngularSpeed, maxAngularSpeed);
  externalDelta.linear.set(3, dampingFactor(body.linearDamping, substep));
  externalDelta.angular.set(3, dampingFactor(body.angularDamping, substep));
}

void Integrator::begin(const Model& model, AwakeBodies& awake, float substep, Range solverIndices) {
  for (int first = solverIndices.begin; first < solverIndices.end; first += laneCount) {
    const BodyIndexLanes lanes(groups_, first, solverIndices.end);
    const Body* bodies[laneCount];
    for (int i = 0; i < laneCount; ++i) bodies[i] = &model.bodies[awake.records[lanes.awakeIndices[i]].body];

    const Quatx4 rotation = gather([&](int i) { return loadRow(bodies[i]->rotation); }).quaternion();
    const Quatx4 principal = gather([&](int i) { return loadRow(bodies[i]->inertiaRotation); }).quaternion();
    const Rows reciprocals = gather([&](int i) { return 1 / loadRow(bodies[i]->inertia); });
    // I⁻¹ = R diag(1 / Iₖ) Rᵀ, where R rotates the principal axes into the world.
    const Symmetric3<Float4> w = fromPrincipalAxes(toMatrix(rotation * principal), reciprocals.xyz);
    const auto inverseOf = [&](int i) -> InverseMassProperties& { return inverseMasses[lanes.solverIndices[i]]; };
    scatter({uniform(reciprocals.w), 0}, [&](int i, Float4 row) { inverseOf(i).inverseMass = row; });
    scatter({{w.xx, w.yy, w.zz}, 0}, [&](int i, Float4 row) { inverseOf(i).inverseInertiaDiagonal = row; });
    scatter({{w.xy, w.xz, w.yz}, 0}, [&](int i, Float4 row) { inverseOf(i).inverseInertiaOffDiagonal = row; });

    for (int i = 0; i < lanes.count; ++i) beginBody(model, awake, substep, lanes.awakeIndices[i], first + i);
  }
}

void Integrator::integratePositions(float substep, Range solverIndices) {
  const Twist* velocity = velocities.data();
  Twist* displacement = displacements.data();
  for (int solverIndex = solverIndices.begin; solverIndex < solverIndices.end; ++solverIndex) {
    displacement[solverIndex].linear += velocity[solverIndex].linear * substep;
    displacement[solverIndex].angular += velocity[solverIndex].angular * substep;
  }
}

void Integrator::integrateJointedRotations(float substep, std::span<const int> solverIndices) {
  for (size_t first = 0; first < solverIndices.size(); first += laneCount) {
    const ListedIndexLanes lanes(solverIndices, first);
    const Quatx4 deltaRotation =
        integrateRotation(gather([&](int i) { return loadRow(deltaRotations[lanes.solverIndices[i]]); }).quaternion(),
                          gather([&](int i) { return velocities[lanes.solverIndices[i]].angular * substep; }).xyz);
    scatter({deltaRotation.vector(), deltaRotation.w},
            [&](int i, Float4 row) { storeRow(deltaRotations[lanes.solverIndices[i]], row); });
  }
}

void Integrator::finishJointed(std::span<const int> solverIndices) {
  for (size_t first = 0; first < solverIndices.size(); first += laneCount) {
    const ListedIndexLanes lanes(solverIndices, first);
    const Vec3x4 deltaRotation =
        toRotationVector(gather([&](int i) { return loadRow(deltaRotations[lanes.solverIndices[i]]); }).quaternion());
    scatter({deltaRotation, 0}, [&](int i, Float4 row) { displacements[lanes.solverIndices[i]].angular = row; });
  }
}

void Integrator::finish(Model& model, AwakeBodies& awake, Range solverIndices) const {
  const float timestep = model.settings.timestep;
  const SleepSettings& sleep = model.settings.sleep;
  for (int first = solverIndices.begin; first < solverIndices.end; first += laneCount) {
    const BodyIndexLanes lanes(groups_, first, solverIndices.end);
    Body* bodies[laneCount];
    for (int i = 0; i < laneCount; ++i) bodies[i] = &model.bodies[awake.records[lanes.awakeIndices[i]].body];
    const auto velocityOf = [&](int i) -> Twist& { return awake.velocities[lanes.awakeIndices[i]]; };

    Vec3x4 linear = gather([&](int i) { return velocities[lanes.solverIndices[i]].linear; }).xyz;
    const Vec3x4 translation = gather([&](int i) { return displacements[lanes.solverIndices[i]].linear; }).xyz;
    const Quatx4 before = gather([&](int i) { return loadRow(bodies[i]->rotation); }).quaternion();
    const auto [center, boundingRadius] = gather([&](int i) { return loadRow(bodies[i]->center); });
    const Rows motionSettings = gather([&](int i) { return loadRow(bodies[i]->linearDamping); });
    const Float4 rotationRadius = motionSettings.w;
    AngularState angular{before, gather([&](int i) { return velocities[lanes.solverIndices[i]].angular; }).xyz,
                         gather([&](int i) { return displacements[lanes.solverIndices[i]].angular; }).xyz};
    const int finite =
        bits(isFinite(linear) & isFinite(translation) & isFinite(angular.velocity) & isFinite(angular.rotationDelta));

    const Float4 distance = length(translation);
    const Float4 angle = length(angular.rotationDelta);
    const Float4 speed = limitSpeed(linear, maxLinearSpeed);
    const Float4 angularSpeed = limitSpeed(angular.velocity, angularSpeedLimit(boundingRadius));
    const int still = bits(speed + angularSpeed + distance + angle == 0);

    int slow = 0;
    if (sleep.enabled) {
      Float4 gravity = length(model.settings.gravity);
      for (int i = 0; !model.ownGravities.empty() && i < laneCount; ++i)
        gravity.set(i, length(model.unscaledGravityOf(*bodies[i])));
      const RestTest test(model.settings, boundingRadius, abs(motionSettings.xyz.z) * gravity);
      // A body that is pushed out of a penetration ends with no velocity but is not at rest, so its displacement counts
      // too.
      Mask4 rests = test.isSlow(max(speed, distance / timestep), max(angularSpeed, angle / timestep));
      if (sleep.needsEquilibrium)
        rests = restingLanes(model, awake, lanes, test, {translation, angular.rotationDelta}, rests);
      slow = bits(rests);
    }

    Restraint restraints[laneCount];
    for (int i = 0; i < laneCount; ++i) {
      const AwakeBody& record = awake.records[lanes.awakeIndices[i]];
      restraints[i] = record.assembly != 0 || isTop[lanes.solverIndices[i]] ? Restraint::precessed
                      : model.joints.isJointed(record.body)                 ? Restraint::joints
                      : record.colors != 0                                  ? Restraint::contacts
                                                                            : Restraint::none;
    }
    integrateGyroscopic(angular, bodies, restraints, timestep);
    const Quatx4 after = select(angle > 0, angular.rotation, before);
    Vec3x4 originTranslation = translation;
    if (any(dot(center, center) > 0)) originTranslation += rotate(before, center) - rotate(after, center);

    Float4 rotations[laneCount], originTranslations[laneCount];
    // A rotation by θ moves a point at radius r along a chord of at most min(θ, 2) r.
    const Float4 rotationalSweep = min(angle, 2) * rotationRadius;
    scatter({after.vector(), after.w}, [&](int i, Float4 row) { rotations[i] = row; });
    const Rows forecast = gather([&](int i) { return loadRow(awake.forecasts[lanes.awakeIndices[i]]); });
    const Float4 deviation = length(translation - forecast.xyz) + max(0, rotationalSweep - forecast.w);
    const Float4 travel = max(distance + rotationalSweep, deviation);
    scatter({originTranslation, deviation}, [&](int i, Float4 row) { originTranslations[i] = row; });
    scatter({translation, rotationalSweep},
            [&](int i, Float4 row) { storeRow(awake.deltas[lanes.awakeIndices[i]], row); });
    scatter({linear, 0}, [&](int i, Float4 row) { velocityOf(i).linear = row; });
    scatter({angular.velocity, 0}, [&](int i, Float4 row) { velocityOf(i).angular = row; });

    for (int i = 0; i < lanes.count; ++i) {
      Body& body = *bodies[i];
      AwakeBody& record = awake.records[lanes.awakeIndices[i]];
      uint8_t& flags = awake.flags[lanes.awakeIndices[i]];
      record.previousRotation = body.rotation;
      record.addedMassRatio = 0;
      if ((finite >> i & 1) == 0 || flags != 0) {
        flags = bodyFlag::notFinite;
        velocityOf(i) = {0, 0};
        awake.sleepDrifts[lanes.awakeIndices[i]] = {};
        awake.deltas[lanes.awakeIndices[i]] = {};
        continue;
      }
      body.position += Vec3d(xyz(originTranslations[i]));
      storeRow(body.rotation, rotations[i]);

      const bool hadRested = record.restTime > sleep.seconds;
      record.restTime = ((body.isDynamic() ? slow : still) >> i & 1) != 0 ? record.restTime + timestep : 0;
      record.aabbClearance -= originTranslations[i][3];
      const bool mustSweep = std::exchange(record.needsSweep, false) || body.bullet;
      const bool fast = mustSweep || laneAt(travel, i) > fastShare * body.innerRadius;
      flags = uint8_t(int(fast) * bodyFlag::fast | int(mustSweep) * bodyFlag::mustSweep |
                      int(record.aabbClearance < 0) * bodyFlag::mayLeaveAabb |
                      int(!hadRested & (record.restTime > sleep.seconds)) * bodyFlag::cameToRest);
    }
  }
}

}  // namespace engine
