// Velocities, forces and sleep.
#include "base/memory.h"
#include "model/body_shape.h"
#include "world/world.h"

namespace engine {
namespace {

/// A kinematic target within this many metres or radians counts as reached, since rounding leaves an error of this
/// size.
constexpr float arrivalTolerance = 1e-6F;

Float4 limitLength(Float4 v, float limit) {
  // The length is computed in double, because the square of a finite float can overflow.
  const double size = length(Vec3d(xyz(v)));
  return size > limit ? v * float(limit / size) : v;
}

}  // namespace

void World::clampVelocity(Id bodyIndex, Twist& velocity) const {
  const Body& record = model_.bodies[bodyIndex];
  if (record.isDynamic()) {
    velocity.linear *= pack(freeAxes(record.lockedPosition));
    velocity.angular *= pack(freeAxes(record.lockedRotation));
  }
  velocity = {limitLength(velocity.linear, maxLinearSpeed),
              limitLength(velocity.angular, angularSpeedLimit(model_.bodies[bodyIndex].boundingRadius))};
}

Twist* World::velocityToChange(Id bodyIndex) {
  return islands_.wake(bodyIndex) ? &model_.awake.bodies.velocities[model_.awake.bodies.indexOf(bodyIndex)] : nullptr;
}

void World::setVelocity(Id bodyIndex, const Vec3& linear, const Vec3& angular) {
  AwakeBodies& awake = model_.awake.bodies;
  if (awake.contains(bodyIndex)) awake.records[awake.indexOf(bodyIndex)].stepsToStop = 0;
  Twist wanted{pack(linear), pack(angular)};
  clampVelocity(bodyIndex, wanted);
  if (all((wanted.linear == model_.velocityOf(bodyIndex).linear) &
          (wanted.angular == model_.velocityOf(bodyIndex).angular)))
    return;

  if (model_.bodies[bodyIndex].type == BodyType::kinematic && !model_.hasVelocity(bodyIndex))
    wakeAround(bodyIndex, speculativeDistance);
  if (Twist* velocity = velocityToChange(bodyIndex)) *velocity = wanted;
}

void World::moveTo(Id bodyIndex, const Vec3d& position, const Quat& rotation) {
  const Body& record = body(bodyIndex);
  if (record.type != BodyType::kinematic) return;
  const Vec3 translation = Vec3(position - record.position) + (rotate(rotation, record.center) - record.centerOffset());
  const Vec3 rotationVector = toRotationVector(rotation * conjugate(record.rotation));
  // The body cannot reach the target in one step within the speed limit, so it is teleported.
  if (length(Vec3d(translation)) > maxLinearSpeed * model_.settings.timestep) {
    setVelocity(bodyIndex, {}, {});
    setPose(bodyIndex, position, rotation);
    return;
  }
  const auto rateOf = [&](const Vec3& change) {
    return length(change) > arrivalTolerance ? change / model_.settings.timestep : Vec3{};
  };
  setVelocity(bodyIndex, rateOf(translation), rateOf(rotationVector));
  AwakeBodies& awake = model_.awake.bodies;
  if (awake.contains(bodyIndex)) awake.records[awake.indexOf(bodyIndex)].stepsToStop = 2;
}

void World::applyForce(Id bodyIndex, const Vec3& force, const Vec3& torque) {
  if (!model_.bodies[bodyIndex].isDynamic() || (force == Vec3{} && torque == Vec3{}) || !islands_.wake(bodyIndex))
    return;
  AwakeBody& record = model_.awake.bodies.records[model_.awake.bodies.indexOf(bodyIndex)];
  record.force += force;
  record.torque += torque;
}

void World::applyImpulse(Id bodyIndex, const Vec3& linear, const Vec3& angular) {
  const Body& record = body(bodyIndex);
  if (!record.isDynamic() || (linear == Vec3{} && angular == Vec3{})) return;
  if (Twist* velocity = velocityToChange(bodyIndex)) {
    velocity->linear += pack(linear / record.mass);
    velocity->angular += pack(worldInverseInertia(record) * angular);
    clampVelocity(bodyIndex, *velocity);
  }
}

bool World::explode(const Explosion& explosion) {
  const int failures = memory::failureCount();
  flushChanges();
  nearbyBodies_.clear();
  const Aabb region = toWorld(Aabb::around({}, uniform(explosion.radius)), explosion.center);
  for (const DynamicTree& tree : broadphase_.trees().subspan(size_t(TreeKind::sleeping)))
    tree.query(region, [&](Id bodyIndex) { nearbyBodies_.push(bodyIndex); });
  if (memory::failureCount() != failures) return false;
  // Sorting makes the order in which bodies wake independent of the trees' structure.
  sortValues(nearbyBodies_.span());
  const Vec3 eye = eyeOf(model_, broadphase_, explosion);
  for (const Id bodyIndex : nearbyBodies_) {
    const Blow blow = blowOf(model_, broadphase_, explosion, eye, model_.bodies[bodyIndex]);
    applyImpulse(bodyIndex, blow.linear, blow.angular);
  }
  return memory::failureCount() == failures;
}

void World::wake(Id bodyIndex) { islands_.wake(bodyIndex); }

void World::sleepBodiesOnly(Id bodyIndex) {
  nearbyBodies_.clear();
  islands_.sleep(bodyIndex, nearbyBodies_);
}

void World::sleep(Id bodyIndex) {
  sleepBodiesOnly(bodyIndex);
  for (const Id stopped : nearbyBodies_) vehicles_.stop(stopped);
}

}  // namespace engine
