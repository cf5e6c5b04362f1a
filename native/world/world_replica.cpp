// A world that steps on one thread can be shown by a replica on another. Both are given the same changes in the same
// order, so they hand out the same ids, and the replica, which never steps, is sent only what steps have changed.
//
// The replica is ahead in changes and behind in steps. A report may thus name a body that the replica has removed, and
// know nothing of one that it has added. Generations tell.
#include <cstring>

#include "world/world.h"

namespace engine {
namespace {

/// It is followed by its joints' reports, and then by its character's.
struct BodyReport {
  Vec3d position;
  Quat rotation;
  Quat previousRotation;
  Vec3 shift;
  Vec3 velocity;
  Vec3 angularVelocity;
  Id id;
  int32_t generation;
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

  const Body& body = model_.bodies[id];
  const AwakeBodies& awake = model_.awake.bodies;
  const int slot = awake.slotOf(id);
  const bool isCharacter = characters_.has(id);
  put(bytes, BodyReport{body.position, body.rotation, awake.records[slot].previousRotation, awake.travels[slot].shift,
                        xyz(awake.velocities[slot].linear), xyz(awake.velocities[slot].angular), id, body.generation,
                        jointCount, isCharacter});
  forEachJoint([&](Id number, const Joint& joint) {
    put(bytes, JointReport{number, joint.generation, joint.force, joint.torque, joint.winding});
  });
  if (isCharacter) put(bytes, CharacterReport{characters_.of(id).position, characters_.of(id).footing});
}

void World::reportRested(Array<std::byte>& bytes) {
  for (const Id id : model_.redraws) {
    model_.bodies[id].inRedraws = false;
    if (model_.bodies[id].inUse && !model_.isAwake(id)) reportBody(id, bytes);
  }
  model_.redraws.clear();
}

void World::reportAwake(Array<std::byte>& bytes) {
  const AwakeBodies& awake = model_.awake.bodies;
  put(bytes, lastGeneration_);
  for (int slot = 1; slot < awake.slotLimit(); ++slot) reportBody(awake.records[slot].body, bytes);
}

void World::adoptBodies(std::span<const std::byte> bytes, bool areAwake) {
  AwakeBodies& awake = model_.awake.bodies;
  while (!bytes.empty()) {
    const auto report = take<BodyReport>(bytes);
    Body& body = model_.bodies[report.id];
    const bool lives = body.inUse && body.generation == report.generation;
    for (int i = 0; i < report.jointCount; ++i) {
      const auto from = take<JointReport>(bytes);
      Joint& joint = model_.joints[from.id];
      if (joint.generation != from.generation) continue;
      joint.force = from.force;
      joint.torque = from.torque;
      joint.winding = from.winding;
    }
    if (report.isCharacter) {
      const auto from = take<CharacterReport>(bytes);
      if (!lives) continue;
      characters_.of(report.id).position = from.position;
      characters_.of(report.id).footing = from.footing;
    }
    if (!lives) continue;

    body.position = report.position;
    body.rotation = report.rotation;
    if (areAwake && (awake.contains(report.id) || islands_.wake(report.id))) {
      const int slot = awake.slotOf(report.id);
      awake.records[slot].previousRotation = report.previousRotation;
      awake.travels[slot].shift = report.shift;
      awake.velocities[slot] = {pack(report.velocity), pack(report.angularVelocity)};
      // Notices are for steps, so here they are free to mark the bodies reported.
      awake.notices[slot] = 1;
    } else {
      model_.requestRedraw(report.id);
    }
  }
}

void World::adoptRested(std::span<const std::byte> bytes) { adoptBodies(bytes, false); }

void World::adoptAwake(std::span<const std::byte> bytes) {
  AwakeBodies& awake = model_.awake.bodies;
  const auto newest = take<int32_t>(bytes);
  adoptBodies(bytes, true);

  sleepersNearby_.clear();
  for (int slot = 1; slot < awake.slotLimit(); ++slot) {
    if (std::exchange(awake.notices[slot], 0) != 0) continue;
    const Id id = awake.records[slot].body;
    if (model_.bodies[id].generation > newest) continue;
    // A kinematic body that seemed to move would keep what is jointed to it awake.
    awake.velocities[slot] = {0, 0};
    sleepersNearby_.push(id);
  }
  for (const Id id : sleepersNearby_) islands_.sleep(id);
}

}  // namespace engine
