// A world that steps on one thread can be shown by a replica on another. Both are given the same changes in the same
// order, so they hand out the same ids, and the replica, which never steps, is sent only what steps have changed.
//
// The replica is ahead in changes and behind in steps. A report may thus name a body that the replica has removed, and
// know nothing of one that it has added. Generations tell.
#include <cstring>

#include "world/world.h"

namespace engine {
namespace {

/// What a body's report has beside its motion. Its joints' reports may follow, and then its character's.
struct Remainder {
  int32_t generation;
  Vec3 velocity;
  Vec3 angularVelocity;
  int jointCount : 31;
  bool isCharacter : 1;
};

struct JointReport {
  Id id;
  int32_t generation;
  Vec3 force, torque;
  float winding;
};

struct CharacterReport {
  Vec3d position;
  Footing footing;
};

template <class T>
void put(Array<std::byte>& bytes, const T& value) {
  const int at = bytes.size();
  if (bytes.resize(at + int(sizeof(T)))) std::memcpy(bytes.data() + at, &value, sizeof(T));
}

template <class T>
T take(std::span<const std::byte>& bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  bytes = bytes.subspan(sizeof(T));
  return value;
}

Motion motionOf(const Model& model, Id id) {
  const Body& body = model.bodies[id];
  const AwakeBodies& awake = model.awake.bodies;
  const int slot = awake.slotOf(id);
  const Quat& previous = slot != 0 ? awake.records[slot].previousRotation : body.rotation;
  return {body.position, awake.travels[slot].shift, body.rotation, previous, id};
}

Remainder remainderOf(const Model& model, Id id, int jointCount, bool isCharacter) {
  const Twist& velocity = model.velocityOf(id);
  return {model.bodies[id].generation, xyz(velocity.linear), xyz(velocity.angular), jointCount, isCharacter};
}

std::span<const AwakeBody> awakeRecords(const Model& model) {
  return model.awake.bodies.records.span().last(size_t(model.awake.bodies.count()));
}

bool lives(const Model& model, Id body, int32_t generation) {
  return model.bodies[body].inUse && model.bodies[body].generation == generation;
}

/// Gives the bodies on the roll their places, and returns how many of them are awake already.
[[gnu::noinline]] int place(std::span<const RollEntry> entries, const AwakeBodies& awake, Motions& motions) {
  RollEntry* const roll = motions.roll.data();
  int* const places = motions.placesByBody.data();
  int awakeCount = 0;
  for (int i = 0; i < int(entries.size()); ++i) {
    const Id id = (roll[i] = entries[size_t(i)]).body;
    places[id] = i;
    awakeCount += int(awake.contains(id));
  }
  return awakeCount;
}

}  // namespace

void World::reportBody(Id id, Array<std::byte>& bytes) {
  // A joint goes with its body, and with its base only if the body is left out.
  const auto forEachJoint = [&](auto&& visit) {
    model_.joints.forEachOf(id, [&](Id joint, Id) {
      const Id body = model_.joints[joint].ends[1].body;
      if (body == id || !model_.isAwake(body)) visit(joint, model_.joints[joint]);
    });
  };
  int jointCount = 0;
  forEachJoint([&](Id, const Joint&) { ++jointCount; });

  const bool isCharacter = characters_.has(id);
  put(bytes, motionOf(model_, id));
  put(bytes, remainderOf(model_, id, jointCount, isCharacter));
  forEachJoint([&](Id number, const Joint& joint) {
    put(bytes, JointReport{number, joint.generation, joint.force, joint.torque, joint.winding});
  });
  if (isCharacter) put(bytes, CharacterReport{characters_.of(id).position, characters_.of(id).footing});
}

void World::reportSystems(bool awake, Array<std::byte>& bytes) {
  for (Id slot = 0; slot < particles_.store().slotLimit(); ++slot) {
    if (!systemReports_.isDue(particles_.store(), slot, awake)) continue;
    // The motion of no body says that a system follows.
    Motion none{};
    none.body = noId;
    put(bytes, none);
    systemReports_.write(particles_.store(), slot, bytes);
  }
}

void World::reportRested(Array<std::byte>& bytes) {
  for (const Id id : model_.redraws) {
    model_.bodies[id].inRedraws = false;
    if (model_.bodies[id].inUse && !model_.isAwake(id)) reportBody(id, bytes);
  }
  model_.redraws.clear();
  reportSystems(false, bytes);
}

void World::reportMotions(Array<std::byte>& bytes) const {
  const AwakeBodies& awake = model_.awake.bodies;
  for (int slot = 1; slot < awake.slotLimit(); ++slot) put(bytes, motionOf(model_, awake.records[slot].body));
  for (int slot = 1; slot < awake.slotLimit(); ++slot)
    put(bytes, remainderOf(model_, awake.records[slot].body, 0, false));
}

void World::reportRoll(Array<std::byte>& bytes) const {
  put(bytes, lastSerial_);
  put(bytes, model_.awake.bodies.count());
  for (const AwakeBody& record : awakeRecords(model_)) {
    const Body& body = model_.bodies[record.body];
    put(bytes, RollEntry{body.scale, record.body, body.center, body.generation});
  }
}

void World::reportAwake(Array<std::byte>& bytes) {
  for (const AwakeBody& record : awakeRecords(model_)) {
    if (model_.joints.isJointed(record.body) || characters_.has(record.body)) reportBody(record.body, bytes);
  }
  reportSystems(true, bytes);
}

void World::adoptBodies(std::span<const std::byte> bytes) {
  AwakeBodies& awake = model_.awake.bodies;
  while (!bytes.empty()) {
    const auto motion = take<Motion>(bytes);
    if (motion.body == noId) {
      systemReports_.adopt(particles_.store(), bytes);
      continue;
    }
    const auto report = take<Remainder>(bytes);
    const Id id = motion.body;
    for (int i = 0; i < report.jointCount; ++i) {
      const auto from = take<JointReport>(bytes);
      Joint& joint = model_.joints[from.id];
      if (joint.generation != from.generation) continue;
      joint.force = from.force;
      joint.torque = from.torque;
      joint.winding = from.winding;
    }
    const auto character = report.isCharacter ? take<CharacterReport>(bytes) : CharacterReport{};
    if (!lives(model_, id, report.generation)) continue;

    if (report.isCharacter) {
      characters_.of(id).position = character.position;
      characters_.of(id).footing = character.footing;
    }
    model_.bodies[id].position = motion.position;
    model_.bodies[id].rotation = motion.rotation;
    if (const int slot = awake.slotOf(id)) {
      awake.records[slot].previousRotation = motion.previousRotation;
      awake.travels[slot].shift = motion.shift;
      awake.velocities[slot] = {pack(report.velocity), pack(report.angularVelocity)};
    } else {
      model_.requestRedraw(id);
    }
  }
}

bool World::keepRoll() {
  if (motions_.agreedAt != model_.awake.bodies.turnover) return false;
  broadphase_.forgetSeekers();
  for (const int place : motions_.taken) motions_.placesByBody[motions_.roll[place].body] = place;
  motions_.taken.clear();
  return true;
}

bool World::adoptAwake(std::span<const std::byte> bytes) {
  AwakeBodies& awake = model_.awake.bodies;
  const auto newest = take<int64_t>(bytes);
  const int count = take<int>(bytes);
  broadphase_.forgetSeekers();
  for (const RollEntry& entry : motions_.roll) motions_.placesByBody[entry.body] = -1;
  motions_.roll.clear();
  motions_.taken.clear();
  motions_.agreedAt = -1;
  if (!motions_.placesByBody.extend(model_.bodies.idLimit(), -1) || !motions_.byPlace.resize(count) ||
      !motions_.taken.reserve(count) || !motions_.roll.resize(count)) {
    return false;
  }
  const std::span entries(reinterpret_cast<const RollEntry*>(bytes.data()), size_t(count));
  const int alreadyAwake = place(entries, awake, motions_);
  if (alreadyAwake < count) {
    for (const RollEntry& entry : entries) {
      if (!awake.contains(entry.body) && lives(model_, entry.body, entry.generation)) islands_.wake(entry.body);
    }
  }
  adoptBodies(bytes.subspan(entries.size_bytes()));
  // Then nothing has woken, and nothing is left to put to sleep.
  if (alreadyAwake == awake.count()) {
    if (alreadyAwake == count) motions_.agreedAt = awake.turnover;
    return true;
  }

  sleepersNearby_.clear();
  const Places places = motions_.places();
  for (int slot = 1; slot < awake.slotLimit(); ++slot) {
    const Id id = awake.records[slot].body;
    if (places.of(id) >= 0 || model_.bodies[id].serial() > newest) continue;
    // A kinematic body that seemed to move would keep what is jointed to it awake.
    awake.velocities[slot] = {0, 0};
    sleepersNearby_.push(id);
  }
  for (const Id id : sleepersNearby_) islands_.sleep(id);
  return true;
}

}  // namespace engine
