// Creating, changing and removing bodies.
#include "graph/coloring.h"
#include "model/body_shape.h"
#include "solver/rest.h"
#include "world/world.h"

namespace engine {
namespace {

void applySettings(Body& body, const BodySettings& settings) {
  body.linearDamping = settings.linearDamping;
  body.angularDamping = settings.angularDamping;
  body.gravityScale = settings.gravityScale;
  body.lockedPosition = settings.lockedPosition;
  body.lockedRotation = settings.lockedRotation;
  body.canSleep = settings.canSleep;
  body.bullet = settings.bullet;
}

bool hasMass(const Body& body, const MassDefinition& mass) {
  return body.massGiven == mass.massGiven && body.centerGiven == mass.centerGiven &&
         body.inertiaGiven == mass.inertiaGiven && (!mass.massGiven || body.mass == mass.mass) &&
         (!mass.centerGiven || body.center == mass.center * body.scale) &&
         (!mass.inertiaGiven || (body.inertia == mass.inertia && body.inertiaRotation == mass.inertiaRotation));
}

void applyMass(Body& body, const MassDefinition& mass) {
  body.massGiven = mass.massGiven;
  body.centerGiven = mass.centerGiven;
  body.inertiaGiven = mass.inertiaGiven;
  body.mass = mass.mass;
  body.center = mass.center * body.scale;
  body.inertia = mass.inertia;
  body.inertiaRotation = mass.inertiaRotation;
}

}  // namespace

bool World::reserveBodies(int count, int colliderCount, BodyType type, bool asleep) {
  const bool awake = type != BodyType::staticBody && !asleep;
  const Id idLimit = model_.bodies.idLimitAfter(count);
  return model_.bodies.reserveMore(count) && model_.colliders.reserveMore(colliderCount) &&
         model_.awake.bodies.reserve(awake ? count : 0, idLimit) &&
         broadphase_.reserve(treeFor(type, awake), count, idLimit);
}

Id World::addBody(const BodyDefinition& definition, std::span<const Collider> colliders) {
  if (!reserveBodies(1, int(colliders.size()), definition.type, definition.asleep)) return noId;
  Body newBody;
  const Id bodyIndex = model_.bodies.nextId();
  newBody.isTransformDirty = bodyIndex < model_.bodies.idLimit() && model_.bodies[bodyIndex].isTransformDirty;
  newBody.inUse = true;
  newBody.enabled = false;
  newBody.generation = int32_t(++lastSerial_);
  newBody.serialHigh = uint16_t(lastSerial_ >> 32);
  newBody.type = definition.type;
  newBody.position = definition.position;
  newBody.rotation = definition.rotation;
  newBody.scale = definition.scale;
  applyMass(newBody, definition.mass);
  applySettings(newBody, definition.settings);
  for (const Collider& collider : colliders) linkCollider(newBody, collider);
  if (definition.prototype == noId) {
    deriveFromColliders(model_, newBody);
  } else {
    deriveFromPrototype(model_, newBody, model_.bodies[definition.prototype]);
  }
  model_.bodies.add(newBody);

  if (definition.enabled) addToSimulation(bodyIndex, !definition.asleep);
  if (model_.isAwake(bodyIndex)) setVelocity(bodyIndex, definition.velocity, definition.angularVelocity);
  if (!newBody.isDynamic()) wakeAround(bodyIndex, -slop);
  return bodyIndex;
}

void World::addToSimulation(Id bodyIndex, bool awake) {
  Body& record = model_.bodies[bodyIndex];
  record.enabled = true;
  if (awake && record.type != BodyType::staticBody) model_.awake.bodies.add(bodyIndex, record.rotation);
  broadphase_.add(bodyIndex);
  model_.joints.forEachOf(bodyIndex, [&](Id joint, Id) { resumeJoint(joint); });
}

void World::removeFromSimulation(Id bodyIndex) {
  Body& record = model_.bodies[bodyIndex];
  if (!record.enabled) return;
  wakeAround(bodyIndex, speculativeDistance);
  model_.joints.forEachOf(bodyIndex, [&](Id joint, Id) { suspendJoint(joint); });
  impactEvents_.forget(bodyIndex);
  vehicles_.stop(bodyIndex);
  contacts_.forEachOf(record, [&](Id contact, Id) {
    if (!contacts_[contact].isDisabled) graph_.removeContact(contact);
  });
  broadphase_.remove(bodyIndex);
  if (model_.isAwake(bodyIndex)) {
    model_.awake.bodies.remove(bodyIndex);
    model_.markTransformDirty(bodyIndex);
  }
  record.enabled = false;
}

void World::removeBody(Id bodyIndex) {
  for (Subsystem* subsystem : subsystems_) subsystem->beforeBodyRemoved(bodyIndex);
  removeFromSimulation(bodyIndex);
  model_.joints.forEachOf(bodyIndex, [&](Id joint, Id) { removeJoint(joint); });
  Body& record = model_.bodies[bodyIndex];
  contacts_.forEachOf(record, [&](Id contact, Id) { contacts_.remove(contact); });
  for (Id collider = record.firstCollider; collider != noId;) {
    model_.geometry.release(model_.colliders[collider].geometry);
    model_.geometry.release(model_.colliders[collider].extras);
    model_.colliders.remove(std::exchange(collider, model_.colliders[collider].next));
  }
  model_.geometry.release(record.compound);
  model_.countBody(record, -1);
  record.inUse = record.edited = false;
  model_.bodies.remove(bodyIndex);
}

bool World::setEnabled(Id bodyIndex, bool enabled) {
  const Body& record = body(bodyIndex);
  if (enabled == record.enabled) return true;
  if (!enabled) {
    removeFromSimulation(bodyIndex);
    return true;
  }
  if (!reserveForSimulation(record.type)) return false;
  addToSimulation(bodyIndex, true);
  if (!record.isDynamic()) wakeAround(bodyIndex, -slop);
  return true;
}

bool World::reserveForSimulation(BodyType type) {
  const Id idLimit = model_.bodies.idLimit();
  return model_.awake.bodies.reserve(1, idLimit) && broadphase_.reserve(treeFor(type, true), 1, idLimit);
}

bool World::setType(Id bodyIndex, BodyType type) {
  Body& record = model_.bodies[bodyIndex];
  if (type == record.type) return true;
  if (!record.enabled) {
    record.type = type;
    return true;
  }
  wakeAround(bodyIndex, speculativeDistance);
  if (type != BodyType::staticBody) islands_.wake(bodyIndex);
  if (!reserveForSimulation(type)) return false;

  // The contacts are kept, so that no contact or sensor event is reported twice. Their manifolds are rebuilt, because
  // they depend on which body is dynamic.
  contacts_.forEachOf(record, [&](Id contact, Id) { graph_.removeManifolds(contacts_[contact], true); });
  contacts_.makeStale(record);
  model_.joints.forEachOf(bodyIndex, [&](Id joint, Id) { removeJointConstraint(model_, joint); });
  const Twist velocity = model_.velocityOf(bodyIndex);
  broadphase_.remove(bodyIndex);
  if (model_.isAwake(bodyIndex)) model_.awake.bodies.remove(bodyIndex);
  model_.markTransformDirty(bodyIndex);
  record.type = type;
  addToSimulation(bodyIndex, true);
  setVelocity(bodyIndex, xyz(velocity.linear), xyz(velocity.angular));
  return true;
}

void World::setPose(Id bodyIndex, const Vec3d& position, const Quat& rotation) {
  Body& record = model_.bodies[bodyIndex];
  if (position == record.position && rotation == record.rotation) return;
  wakeAround(bodyIndex, speculativeDistance);
  record.position = position;
  record.rotation = rotation;
  if (islands_.wake(bodyIndex)) {
    // A teleport is not interpolated, so the body is never drawn between its old pose and its new one.
    AwakeBodies& awake = model_.awake.bodies;
    awake.records[awake.indexOf(bodyIndex)].previousRotation = rotation;
    awake.deltas[awake.indexOf(bodyIndex)] = {};
  } else {
    model_.markTransformDirty(bodyIndex);
  }
  if (!record.enabled) return;
  contacts_.makeStale(record);
  broadphase_.reset(bodyIndex);
  if (!record.isDynamic()) wakeAround(bodyIndex, -slop);
}

void World::setScale(Id bodyIndex, const Vec3& scale) {
  Body& record = model_.bodies[bodyIndex];
  if (scale == record.scale) return;
  wakeAround(bodyIndex, speculativeDistance);
  if (record.centerGiven) record.center = record.center / record.scale * scale;
  record.scale = scale;
  markEdited(bodyIndex);
  model_.markTransformDirty(bodyIndex);
  if (!record.isDynamic()) wakeAround(bodyIndex, -slop);
}

void World::setMass(Id bodyIndex, const MassDefinition& mass) {
  if (hasMass(model_.bodies[bodyIndex], mass)) return;
  applyMass(model_.bodies[bodyIndex], mass);
  model_.awake.expireAssessment();
  markEdited(bodyIndex);
}

BodySettings World::settingsOf(Id bodyIndex) const {
  const Body& b = model_.bodies[bodyIndex];
  return {b.linearDamping, b.angularDamping, b.gravityScale, b.lockedPosition, b.lockedRotation, b.canSleep, b.bullet};
}

void World::setBodySettings(Id bodyIndex, const BodySettings& settings) {
  const BodySettings old = settingsOf(bodyIndex);
  applySettings(model_.bodies[bodyIndex], settings);
  // Damping and the bullet flag do not affect a body at rest, so changing them does not wake it.
  const bool mustWake = settings.gravityScale != old.gravityScale || settings.lockedPosition != old.lockedPosition ||
                        settings.lockedRotation != old.lockedRotation || (old.canSleep && !settings.canSleep);
  if (mustWake) islands_.wake(bodyIndex);
  if (settings.canSleep && !old.canSleep) islands_.addSleepCandidate(bodyIndex);
  if (Twist* velocity = mustWake && model_.isAwake(bodyIndex) ? velocityToChange(bodyIndex) : nullptr)
    clampVelocity(bodyIndex, *velocity);
}

bool World::setOwnGravity(Id bodyIndex, const Vec3* gravity) {
  Body& record = model_.bodies[bodyIndex];
  if (gravity == nullptr && !record.hasOwnGravity) return true;
  if (!model_.ownGravities.extend(bodyIndex + 1, {})) return false;
  OwnGravity& own = model_.ownGravities[bodyIndex];
  if (!record.hasOwnGravity) own.whileAwake = model_.settings.gravity;
  record.hasOwnGravity = gravity != nullptr;
  own.acceleration = gravity != nullptr ? *gravity : model_.settings.gravity;
  // A gravity that is computed from the position changes a little in the step in which the body falls asleep. See
  // "crates on a planet" in tests/physics/own-gravity.test.js.
  const bool upsets = length(own.acceleration - own.whileAwake) > RestTest::imbalanceShare * length(own.whileAwake);
  if (upsets && record.isDynamic() && record.gravityScale != 0) islands_.wake(bodyIndex);
  if (upsets || model_.isAwake(bodyIndex)) own.whileAwake = own.acceleration;
  return true;
}

}  // namespace engine
