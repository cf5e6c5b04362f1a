// What saving must read and loading must set, beyond what the other exports reach. A worker world saves from a copy of
// its worker's memory, and is loaded before its worker starts, so none of these needs a route.
#include <optional>

#include "abi/abi.h"
#include "saving/caches.h"
#include "saving/state_access.h"

namespace engine::abi {

/// The sleep limits are negative where the user gave none.
struct SavedWorldRecord {
  double sleeps;
  double sleepLinearSpeed;
  double sleepAngularSpeed;
  double sleepSeconds;
  double hasBounds;
  Vec3d lower;
  Vec3d upper;
  double lastSerial;
};

struct SavedBodyRecord {
  double bodyIndex;
  double serial;
  double isEnabled;
  double isAwake;
  /// Whether a kinematic body stops after the next step, at the target of moveTo().
  double hasTarget;
  PlacementRecord placement;
  Vec3d velocity;
  Vec3d angularVelocity;
  /// Whether the next step has a force or a torque, or the body has its own gravity. Only saving sets this.
  double hasLoads;
};

struct SavedLoadsRecord {
  Vec3d force;
  Vec3d torque;
  double hasGravity;
  Vec3d gravity;
};

/// Each anchor and rotation is in its body's frame, or in world space if the base is the world.
struct SavedJointRecord {
  Vec3d baseAnchor;
  Vec3d anchor;
  Quatd baseQuaternion;
  Quatd quaternion;
  Quatd translationFrame;
  Quatd target;
  double angle;
  double wasStretched;
};

namespace {

Array<uint32_t> savedCaches;
std::optional<CacheReader> cacheReader;

/// See the weights in world/world_joints.cpp.
bool isDisabledByUser(const Contact& contact) { return contact.isDisabled && (contact.disableCount & 1) != 0; }

}  // namespace

// Saving.

/// Applies the deferred edits, and leaves a SavedWorldRecord in the bulk area.
ENGINE_LOCAL(reads::nothing)
void saveBegin() {
  world().applyEdits();
  const SleepSettings& sleep = world().model().settings.sleep;
  const auto& bounds = StateAccess::bounds(world());
  bulk<SavedWorldRecord>()[0] = {
      double(sleep.enabled), sleep.needsEquilibrium ? -1 : toUnits(double(sleep.linearSpeed)),
      sleep.angularSpeed,    sleep.seconds,
      double(bounds.exists), toUnits(bounds.lower),
      toUnits(bounds.upper), double(world().lastSerial())};
}

/// Fills the bulk area with the records of as many of these bodies as fit, and returns how many that is.
ENGINE_LOCAL(reads::nothing)
int saveBodies(const Id* bodyIndices, int count) {
  const Model& model = world().model();
  const std::span<SavedBodyRecord> records = bulk<SavedBodyRecord>();
  count = min(count, int(records.size()));
  for (int i = 0; i < count; ++i) {
    const Id index = bodyIndices[i];
    const Body& body = model.bodies[index];
    const bool isAwake = model.isAwake(index);
    const AwakeBody& awake = model.awake.bodies.records[model.awake.bodies.indexOf(index)];
    const Twist& velocity = model.velocityOf(index);
    const bool isPushed = isAwake && (awake.force != Vec3{} || awake.torque != Vec3{});
    records[size_t(i)] = {double(index),
                          double(body.serial()),
                          double(body.enabled),
                          double(isAwake),
                          double(isAwake && awake.stepsToStop == 2),
                          {toUnits(body.position), Quatd(body.rotation), Vec3d(body.scale)},
                          toUnits(Vec3d(xyz(velocity.linear))),
                          Vec3d(xyz(velocity.angular)),
                          double(isPushed || body.hasOwnGravity)};
    // A body that has reached its target keeps the velocity of that step until the next one begins.
    if (isAwake && awake.stepsToStop == 1) records[size_t(i)].velocity = records[size_t(i)].angularVelocity = {};
  }
  return count;
}

ENGINE_LOCAL(reads::nothing)
void saveLoads(BodyIndex bodyIndex) {
  const Model& model = world().model();
  const Body& body = model.bodies[bodyIndex];
  const AwakeBody awake =
      model.isAwake(bodyIndex) ? model.awake.bodies.records[model.awake.bodies.indexOf(bodyIndex)] : AwakeBody{};
  bulk<SavedLoadsRecord>()[0] = {toUnits(Vec3d(awake.force)), toUnits(toUnits(Vec3d(awake.torque))),
                                 double(body.hasOwnGravity), toUnits(Vec3d(model.unscaledGravityOf(body)))};
}

/// Finds the first contact from this index on whose pair the user has disabled. Returns its index or noId, and leaves
/// its two bodies at the start of the bulk area.
ENGINE_LOCAL(reads::nothing)
Id saveNextDisabledPair(Id contactIndex) {
  const ContactSet& contacts = StateAccess::contactSet(world());
  for (; contactIndex < StateAccess::contacts(world()).idLimit(); ++contactIndex) {
    const Contact& contact = contacts[contactIndex];
    // A free record keeps its fields.
    if (!isDisabledByUser(contact) || contacts.find(contact.edges[0].body, contact.edges[1].body) != contactIndex)
      continue;
    for (int side = 0; side < 2; ++side) argumentBuffer.bulk[side] = contact.edges[side].body;
    return contactIndex;
  }
  return noId;
}

/// Leaves a SavedJointRecord in the bulk area. Returns whether the joint has any lock or row, which it loses when it
/// breaks in a worker.
ENGINE_LOCAL(reads::nothing)
bool saveJoint(Id jointIndex) {
  const Joint& joint = world().model().joints[jointIndex];
  const auto& [base, body] = joint.ends;
  bulk<SavedJointRecord>()[0] = {toUnits(base.body == noId ? joint.worldAnchor : Vec3d(base.anchor)),
                                 toUnits(Vec3d(body.anchor)),
                                 Quatd(base.rotation),
                                 Quatd(body.rotation),
                                 Quatd(joint.translationFrame),
                                 Quatd(joint.target),
                                 joint.unwrappedAngle,
                                 double(joint.wasStretched)};
  return joint.settings.locks != 0 || joint.firstRow != noId;
}

/// Writes the caches, which stay until saveEnd(), and leaves their address in the bulk area. Returns their size in
/// bytes, or -1 without memory.
ENGINE_LOCAL(reads::nothing)
int saveCaches(const Id* bodyIndices, int bodyCount, const Id* jointIndices, int jointCount) {
  savedCaches.clear();
  const bool isWritten =
      writeCaches(world(), {bodyIndices, size_t(bodyCount)}, {jointIndices, size_t(jointCount)}, savedCaches);
  argumentBuffer.bulk[0] = double(reinterpret_cast<uintptr_t>(savedCaches.data()));
  return isWritten ? savedCaches.size() * int(sizeof(uint32_t)) : -1;
}

ENGINE_LOCAL(reads::nothing)
void saveEnd() { savedCaches = {}; }

// Loading.

/// See saving/caches.h for these three.
ENGINE_LOCAL(reads::nothing)
CacheFault loadPlan(const uint32_t* words, int count, int wordCount) {
  return planIndices(world(), {words, size_t(count)}, size_t(wordCount));
}

ENGINE_LOCAL(reads::nothing)
int loadCaches(const uint32_t* words, int count, int wordsLeft) {
  if (!cacheReader) {
    world().applyEdits();
    cacheReader.emplace(world(), size_t(wordsLeft));
  }
  return int(cacheReader->read({words, size_t(count)}));
}

ENGINE_LOCAL(reads::nothing)
CacheFault loadCheck(const uint32_t* words, int count, int wordCount) {
  const CacheFault fault =
      cacheReader ? cacheReader->check({words, size_t(count)}, size_t(wordCount)) : CacheFault::layout;
  cacheReader.reset();
  return fault;
}

/// Gives bodies the serials that they were saved with. Each pair of numbers in the bulk area is an index and a serial.
ENGINE_LOCAL(reads::nothing)
void loadSerials(int count, double lastSerial) {
  for (size_t i = 0; i < size_t(count); ++i) {
    Body& body = world().model().bodies[Id(argumentBuffer.bulk[2 * i])];
    const auto serial = int64_t(argumentBuffer.bulk[2 * i + 1]);
    body.generation = int32_t(serial);
    body.serialHigh = uint16_t(serial >> 32);
  }
  StateAccess::lastSerial(world()) = int64_t(lastSerial);
}

/// Gives each body in the bulk area its saved motion, and puts it back to sleep if building the scene has woken it.
ENGINE_LOCAL(reads::nothing)
void loadMotions(int count) {
  AwakeBodies& awake = world().model().awake.bodies;
  for (const SavedBodyRecord& record : bulk<SavedBodyRecord>().first(size_t(count))) {
    const auto index = Id(record.bodyIndex);
    if (record.isAwake == 0) {
      world().sleepBodiesOnly(index);
      continue;
    }
    world().wake(index);
    if (!awake.contains(index)) continue;
    // This is not setVelocity(), which would have a vehicle choose its gear again.
    awake.velocities[awake.indexOf(index)] = {pack(Vec3(toMetres(record.velocity))),
                                              pack(Vec3(record.angularVelocity))};
    awake.records[awake.indexOf(index)].stepsToStop = record.hasTarget != 0 ? 2 : 0;
  }
}

/// Gives a joint the frames of the SavedJointRecord in the bulk area.
ENGINE_LOCAL(reads::nothing)
void loadJoint(Id jointIndex) {
  const SavedJointRecord& record = bulk<SavedJointRecord>()[0];
  Joint& joint = world().model().joints[jointIndex];
  auto& [base, body] = joint.ends;
  if (base.body == noId) {
    joint.worldAnchor = toMetres(record.baseAnchor);
  } else {
    base.anchor = Vec3(toMetres(record.baseAnchor));
  }
  body.anchor = Vec3(toMetres(record.anchor));
  base.rotation = Quat(record.baseQuaternion);
  body.rotation = Quat(record.quaternion);
  joint.translationFrame = Quat(record.translationFrame);
  joint.target = Quat(record.target);
  joint.unwrappedAngle = float(record.angle);
  joint.wasStretched = record.wasStretched != 0;
}

/// Removes the contacts of a loaded world that is to be a replica, which has none but those of disabled pairs.
ENGINE_LOCAL(reads::nothing)
void loadDropContacts() {
  ContactSet& contacts = StateAccess::contactSet(world());
  Model& model = world().model();
  for (Id index = 0; index < model.bodies.idLimit(); ++index) {
    if (!model.bodies[index].inUse) continue;
    contacts.forEachOf(model.bodies[index], [&](Id contact, Id) {
      if (!contacts[contact].isDisabled) StateAccess::graph(world()).removeContact(contact);
    });
  }
  model.awake.couplings.clear();
}

}  // namespace engine::abi
