#include "replication/replica.h"

namespace engine {
namespace {

/// Copies the awake list and gives its bodies their motion indices. Returns how many of them are awake already. Kept
/// out of line, its loop has every pointer in a register.
[[gnu::noinline]] int indexAwakeList(std::span<const AwakeListEntry> entries, const AwakeBodies& awake,
                                     Motions& motions) {
  AwakeListEntry* const list = motions.awakeList.data();
  int* const motionIndices = motions.motionIndices.data();
  int awakeCount = 0;
  for (int i = 0; i < int(entries.size()); ++i) {
    const Id body = (list[i] = entries[size_t(i)]).body;
    motionIndices[body] = i;
    awakeCount += int(awake.contains(body));
  }
  return awakeCount;
}

}  // namespace

void Replica::applyBlocks(ByteReader update) {
  while (!update.isAtEnd()) {
    const auto header = update.read<BlockHeader>();
    ByteReader block(update.read(size_t(header.byteCount)));
    if (header.source == BlockHeader::bodies) {
      applyBodies(block);
    } else if (header.source == BlockHeader::joints) {
      applyJoints(block);
    } else {
      world_.subsystems()[size_t(header.source)]->applyUpdate(block);
    }
  }
}

void Replica::applyBodies(ByteReader bodies) {
  AwakeBodies& awake = model_.awake.bodies;
  while (!bodies.isAtEnd()) {
    const auto motion = bodies.read<Motion>();
    const auto velocity = bodies.read<VelocityState>();
    Body& body = model_.bodies[motion.body];
    if (!body.hasGeneration(velocity.generation)) continue;

    body.position = motion.position;
    body.rotation = motion.rotation;
    if (const int awakeIndex = awake.indexOf(motion.body)) {
      awake.records[awakeIndex].previousRotation = motion.previousRotation;
      awake.deltas[awakeIndex].translation = motion.translation;
      awake.velocities[awakeIndex] = {pack(velocity.linear), pack(velocity.angular)};
    } else {
      model_.markTransformDirty(motion.body);
    }
  }
}

void Replica::applyJoints(ByteReader joints) {
  while (!joints.isAtEnd()) {
    const auto update = joints.read<JointUpdate>();
    Joint& joint = model_.joints[update.joint];
    if (joint.generation != update.generation) continue;
    joint.force = update.force;
    joint.torque = update.torque;
    joint.unwrappedAngle = update.unwrappedAngle;
  }
}

bool Replica::resetMotions(int count) {
  for (const AwakeListEntry& entry : motions_.awakeList) motions_.motionIndices[entry.body] = -1;
  motions_.awakeList.clear();
  taken_.clear();
  agreedAt_ = -1;
  return motions_.motionIndices.extend(model_.bodies.idLimit(), -1) && motions_.motions.resize(count) &&
         taken_.reserve(count) && motions_.awakeList.resize(count);
}

bool Replica::applyAwakeList(ByteReader update) {
  const AwakeBodies& awake = model_.awake.bodies;
  const auto header = update.read<AwakeListHeader>();
  const int count = int(header.count);
  // A world that never steps never empties its move buffer.
  world_.broadphase().clearMoveBuffer();
  if (!resetMotions(count)) return false;

  const std::span<const std::byte> bytes = update.read(size_t(count) * sizeof(AwakeListEntry));
  const std::span entries(reinterpret_cast<const AwakeListEntry*>(bytes.data()), size_t(count));
  const int alreadyAwake = indexAwakeList(entries, awake, motions_);
  if (alreadyAwake < count) {
    for (const AwakeListEntry& entry : entries) {
      if (!awake.contains(entry.body) && model_.bodies[entry.body].hasGeneration(entry.generation)) {
        world_.wake(entry.body);
      }
    }
  }
  applyBlocks(update);

  if (alreadyAwake != awake.count()) {
    sleepUnlistedBodies(header.lastSerial);
  } else if (alreadyAwake == count) {
    agreedAt_ = awake.changeCount;
  }
  return true;
}

/// A body whose serial is above `lastSerial` is missing from the list only because the stepping world has not yet
/// heard of it, so it stays awake.
void Replica::sleepUnlistedBodies(int64_t lastSerial) {
  AwakeBodies& awake = model_.awake.bodies;
  const MotionIndices listed = motions_.indices();
  unlisted_.clear();
  for (int awakeIndex = 1; awakeIndex < awake.indexLimit(); ++awakeIndex) {
    const Id body = awake.records[awakeIndex].body;
    if (listed.of(body) >= 0 || model_.bodies[body].serial() > lastSerial) continue;
    // A kinematic body that seemed to move would keep awake whatever is jointed to it.
    awake.velocities[awakeIndex] = {0, 0};
    unlisted_.push(body);
  }
  for (const Id body : unlisted_) world_.sleepBodiesOnly(body);
}

bool Replica::reuseAwakeList() {
  if (agreedAt_ != model_.awake.bodies.changeCount) return false;
  world_.broadphase().clearMoveBuffer();
  for (const int motionIndex : taken_) motions_.motionIndices[motions_.awakeList[motionIndex].body] = motionIndex;
  taken_.clear();
  return true;
}

int Replica::takeMotion(Id body) {
  const int motionIndex = motions_.indices().of(body);
  if (motionIndex >= 0) {
    motions_.motionIndices[body] = -1;
    taken_.push(motionIndex);
  }
  return motionIndex;
}

}  // namespace engine
