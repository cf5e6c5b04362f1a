#include "abi/abi.h"

namespace engine::abi {
namespace {

const Body& bodyAt(BodyIndex bodyIndex) { return world().model().bodies[bodyIndex]; }
const Twist& velocityOf(BodyIndex bodyIndex) { return world().model().velocityOf(bodyIndex); }

/// Converts torques, angular impulses and inertia, which have two lengths in their units.
Vec3 momentToMetres(const Vec3d& moment) { return Vec3(toMetres(toMetres(moment))); }

/// Returns the argument buffer's point, in metres. A coordinate that reads as the body's own is kept, since converting
/// it back may round.
Vec3d positionFor(BodyIndex bodyIndex) {
  Vec3d position = bodyAt(bodyIndex).position;
  for (int axis = 0; axis < 3; ++axis) {
    if (toUnits(position[axis]) != argumentBuffer.point[axis]) position[axis] = toMetres(argumentBuffer.point[axis]);
  }
  return position;
}

/// A moment that would spin the body at more than this, in rad/s, is cut down. The body ends at the speed limit either
/// way, but the uncut moment could overflow before that limit is applied.
constexpr double greatestSpin = 1e25;

Vec3 clampMoment(BodyIndex bodyIndex, const Vec3& moment) {
  const double limit = greatestSpin * minComponent(world().body(bodyIndex).inertia);
  const double size = length(Vec3d(moment));
  return size > limit ? Vec3(Vec3d(moment) * (limit / size)) : moment;
}

/// Returns the argument buffer's vector as a torque or an angular impulse.
Vec3 momentFor(BodyIndex bodyIndex) { return clampMoment(bodyIndex, momentToMetres(argumentBuffer.vector)); }

/// Returns the moment, about the centre of mass, of a force or an impulse at the argument buffer's point.
Vec3 momentOf(BodyIndex bodyIndex, const Vec3& push) {
  return clampMoment(bodyIndex,
                     cross(Vec3(toMetres(argumentBuffer.point) - world().body(bodyIndex).worldCenter()), push));
}

MassDefinition massFrom(const BodyRecord& record) {
  return {record.massGiven != 0,       record.centerGiven != 0,       record.inertiaGiven != 0,
          float(record.mass),          Vec3(toMetres(record.center)), momentToMetres(record.inertia),
          Quat(record.inertiaRotation)};
}

BodySettings bodySettingsFrom(const BodyRecord& record) {
  return {float(record.linearDamping), float(record.angularDamping), float(record.gravityScale),
          Axes(record.lockedPosition), Axes(record.lockedRotation),  record.canSleep != 0,
          record.bullet != 0};
}

}  // namespace

/// Reserves room for bodies like the argument buffer's. Returns a number that all their indices will be below, or -1
/// without memory.
ENGINE_COMMAND(reads::records)
int bodiesReserve(int count, int colliderCount) {
  const BodyRecord& record = argumentBuffer.body;
  if (!world().reserveBodies(count, colliderCount, BodyType(int(record.type)), record.asleep != 0)) return -1;
  return world().model().bodies.idLimitAfter(count);
}

/// Adds a body for each placement in the bulk area, with the first `colliderCount` staged colliders. Returns how many
/// were made, and leaves their indices at the start of the bulk area.
ENGINE_COMMAND(reads::bulk<PlacementRecord>)
int bodiesAdd(int count, int colliderCount) {
  const BodyRecord& record = argumentBuffer.body;
  BodyDefinition definition;
  definition.type = BodyType(int(record.type));
  definition.velocity = Vec3(toMetres(record.velocity));
  definition.angularVelocity = Vec3(record.angularVelocity);
  definition.mass = massFrom(record);
  definition.settings = bodySettingsFrom(record);
  definition.asleep = record.asleep != 0;
  definition.enabled = record.enabled != 0;

  for (int i = 0; i < count; ++i) {
    const PlacementRecord& placement = bulk<PlacementRecord>()[i];
    definition.position = toMetres(placement.position);
    definition.rotation = Quat(placement.quaternion);
    if (Vec3(placement.scale) != definition.scale) definition.prototype = noId;
    definition.scale = Vec3(placement.scale);
    const BodyIndex bodyIndex = world().addBody(definition, instance->staged.span().first(colliderCount));
    if (bodyIndex == noId) return i;
    definition.prototype = bodyIndex;
    // This overwrites only placements that have been read.
    argumentBuffer.bulk[i] = bodyIndex;
  }
  return count;
}

ENGINE_COMMAND(reads::motion)
void bodyRemove(BodyIndex bodyIndex) { world().removeBody(bodyIndex); }

ENGINE_COMMAND(reads::nothing)
void bodiesSkipSerials(double count) { world().skipSerials(int64_t(count)); }
ENGINE_QUERY(reads::nothing)
double bodyGetSerial(BodyIndex bodyIndex) { return double(bodyAt(bodyIndex).serial()); }
ENGINE_QUERY(reads::nothing)
int bodyGeneration(BodyIndex bodyIndex) { return bodyAt(bodyIndex).generation; }
ENGINE_QUERY(reads::nothing)
bool bodyHasGeneration(BodyIndex bodyIndex, int generation) {
  return bodyIndex < world().model().bodies.idLimit() && bodyAt(bodyIndex).inUse &&
         bodyAt(bodyIndex).generation == generation;
}
ENGINE_QUERY(reads::nothing)
bool bodyIsEnabled(BodyIndex bodyIndex) { return bodyAt(bodyIndex).enabled; }
ENGINE_QUERY(reads::nothing)
bool bodyIsAwake(BodyIndex bodyIndex) { return world().model().isAwake(bodyIndex); }
ENGINE_QUERY(reads::derivedData)
float bodyMass(BodyIndex bodyIndex) { return world().body(bodyIndex).mass; }

// These leave their result in the argument buffer's vector or quaternion.

ENGINE_QUERY(reads::motion)
void bodyGetPosition(BodyIndex bodyIndex) { argumentBuffer.vector = toUnits(bodyAt(bodyIndex).position); }
ENGINE_QUERY(reads::motion)
void bodyGetQuaternion(BodyIndex bodyIndex) { argumentBuffer.quaternion = Quatd(bodyAt(bodyIndex).rotation); }
ENGINE_QUERY(reads::nothing)
void bodyGetScale(BodyIndex bodyIndex) { argumentBuffer.vector = Vec3d(bodyAt(bodyIndex).scale); }
ENGINE_QUERY(reads::motion)
void bodyGetVelocity(BodyIndex bodyIndex) { argumentBuffer.vector = toUnits(Vec3d(xyz(velocityOf(bodyIndex).linear))); }
ENGINE_QUERY(reads::motion)
void bodyGetAngularVelocity(BodyIndex bodyIndex) { argumentBuffer.vector = Vec3d(xyz(velocityOf(bodyIndex).angular)); }
ENGINE_QUERY(reads::motion | reads::derivedData)
void bodyGetVelocityAt(BodyIndex bodyIndex) {
  const Vec3 offset(toMetres(argumentBuffer.point) - world().body(bodyIndex).worldCenter());
  argumentBuffer.vector = toUnits(Vec3d(world().model().velocityAt(bodyIndex, offset)));
}
ENGINE_QUERY(reads::nothing)
void bodyGetGravity(BodyIndex bodyIndex) {
  argumentBuffer.vector = toUnits(Vec3d(world().model().unscaledGravityOf(bodyAt(bodyIndex))));
}
ENGINE_QUERY(reads::derivedData)
void bodyGetInertia(BodyIndex bodyIndex) {
  argumentBuffer.vector = toUnits(toUnits(Vec3d(world().body(bodyIndex).inertia)));
}
ENGINE_QUERY(reads::derivedData)
void bodyGetInertiaRotation(BodyIndex bodyIndex) {
  argumentBuffer.quaternion = Quatd(world().body(bodyIndex).inertiaRotation);
}
ENGINE_QUERY(reads::derivedData)
void bodyGetCenterOfMass(BodyIndex bodyIndex) {
  const Body& body = world().body(bodyIndex);
  argumentBuffer.vector = toUnits(Vec3d(body.center) / Vec3d(body.scale));
}

// These take a position from the argument buffer's point, and other arguments from its vector, quaternion or body.

ENGINE_COMMAND(reads::vectors | reads::motion)
void bodySetPosition(BodyIndex bodyIndex) {
  world().setPose(bodyIndex, positionFor(bodyIndex), Quat(bodyAt(bodyIndex).rotation));
}
ENGINE_COMMAND(reads::vectors | reads::motion)
void bodySetQuaternion(BodyIndex bodyIndex) {
  world().setPose(bodyIndex, Vec3d(bodyAt(bodyIndex).position), Quat(argumentBuffer.quaternion));
}
ENGINE_COMMAND(reads::vectors | reads::motion)
void bodyMoveTo(BodyIndex bodyIndex) {
  world().moveTo(bodyIndex, positionFor(bodyIndex), Quat(argumentBuffer.quaternion));
}
ENGINE_COMMAND(reads::vectors | reads::motion)
void bodySetScale(BodyIndex bodyIndex) { world().setScale(bodyIndex, Vec3(argumentBuffer.vector)); }
ENGINE_COMMAND(reads::records | reads::motion)
void bodySetMass(BodyIndex bodyIndex) { world().setMass(bodyIndex, massFrom(argumentBuffer.body)); }
ENGINE_COMMAND(reads::records | reads::motion)
void bodySetSettings(BodyIndex bodyIndex) { world().setBodySettings(bodyIndex, bodySettingsFrom(argumentBuffer.body)); }

ENGINE_COMMAND(reads::vectors | reads::motion)
bool bodySetGravity(BodyIndex bodyIndex, bool isOwn) {
  const Vec3 gravity(toMetres(argumentBuffer.vector));
  return world().setOwnGravity(bodyIndex, isOwn ? &gravity : nullptr);
}

ENGINE_COMMAND(reads::vectors | reads::motion)
void bodySetVelocity(BodyIndex bodyIndex) {
  world().setVelocity(bodyIndex, Vec3(toMetres(argumentBuffer.vector)), xyz(velocityOf(bodyIndex).angular));
  world().vehicles().afterVelocitySet(bodyIndex);
}
ENGINE_COMMAND(reads::vectors | reads::motion)
void bodySetAngularVelocity(BodyIndex bodyIndex) {
  world().setVelocity(bodyIndex, xyz(velocityOf(bodyIndex).linear), Vec3(argumentBuffer.vector));
}

ENGINE_COMMAND(reads::vectors | reads::motion)
void bodyApplyForce(BodyIndex bodyIndex, bool atPoint) {
  const Vec3 force = Vec3(toMetres(argumentBuffer.vector));
  world().applyForce(bodyIndex, force, atPoint ? momentOf(bodyIndex, force) : Vec3{});
}
ENGINE_COMMAND(reads::vectors | reads::motion)
void bodyApplyImpulse(BodyIndex bodyIndex, bool atPoint) {
  const Vec3 impulse = Vec3(toMetres(argumentBuffer.vector));
  world().applyImpulse(bodyIndex, impulse, atPoint ? momentOf(bodyIndex, impulse) : Vec3{});
}
ENGINE_COMMAND(reads::vectors | reads::motion)
void bodyApplyTorque(BodyIndex bodyIndex) { world().applyForce(bodyIndex, {}, momentFor(bodyIndex)); }
ENGINE_COMMAND(reads::vectors | reads::motion)
void bodyApplyAngularImpulse(BodyIndex bodyIndex) { world().applyImpulse(bodyIndex, {}, momentFor(bodyIndex)); }

// These two pass each record in the bulk area to the call above that takes one body.

ENGINE_QUERY(reads::bulk<ValueRecord> | reads::listedMotions)
void bodiesRead(int count, BodyQuantity quantity) {
  static constexpr void (*getters[])(BodyIndex) = {bodyGetPosition, bodyGetQuaternion, bodyGetVelocity,
                                                   bodyGetAngularVelocity};
  const Vec3d& vector = argumentBuffer.vector;
  for (auto& [index, value] : bulk<ValueRecord>().first(size_t(count))) {
    if (index < 0) continue;
    getters[int(quantity)](BodyIndex(index));
    value = quantity == BodyQuantity::quaternion ? argumentBuffer.quaternion : Quatd{vector.x, vector.y, vector.z, 0};
  }
}

ENGINE_COMMAND(reads::bulk<ValueRecord> | reads::listedMotions)
void bodiesWrite(int count, BodyQuantity quantity) {
  static constexpr void (*setters[])(BodyIndex) = {bodySetPosition,
                                                   bodySetQuaternion,
                                                   bodySetVelocity,
                                                   bodySetAngularVelocity,
                                                   [](BodyIndex bodyIndex) { bodyApplyForce(bodyIndex, false); },
                                                   bodyApplyTorque,
                                                   [](BodyIndex bodyIndex) { bodyApplyImpulse(bodyIndex, false); },
                                                   bodyApplyAngularImpulse};
  for (const auto& [index, value] : bulk<ValueRecord>().first(size_t(count))) {
    if (index < 0) continue;
    argumentBuffer.quaternion = value;
    argumentBuffer.vector = argumentBuffer.point = {value.x, value.y, value.z};
    setters[int(quantity)](BodyIndex(index));
  }
}

ENGINE_COMMAND(reads::motion)
bool bodySetType(BodyIndex bodyIndex, BodyType type) { return world().setType(bodyIndex, type); }
ENGINE_COMMAND(reads::motion)
bool bodySetEnabled(BodyIndex bodyIndex, bool enabled) { return world().setEnabled(bodyIndex, enabled); }
ENGINE_COMMAND(reads::motion)
void bodyWake(BodyIndex bodyIndex) { world().wake(bodyIndex); }
ENGINE_COMMAND(reads::motion)
void bodySleep(BodyIndex bodyIndex) { world().sleep(bodyIndex); }

}  // namespace engine::abi
