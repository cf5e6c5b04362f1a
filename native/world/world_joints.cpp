// Joints, and disabling collision between pairs of bodies.
#include <tuple>
#include "broadphase/body_tolerances.h"
#include "contacts/proximity.h"

#include "graph/coloring.h"
#include "solver/direct/choice.h"
#include "world/world.h"

namespace engine {
namespace {

// Each reason for disabling a pair adds its weight to Contact::disableCount. The user's is the lowest bit, and any
// number of joints count above it.
constexpr int disabledByUser = 1;
constexpr int disabledByJoint = 2;

int pairDisablesOf(const Joint& joint) {
  return joint.ends[0].body != noId && !joint.settings.collides ? disabledByJoint : 0;
}

}  // namespace

void World::addPairDisables(Id a, Id b, int change) {
  if (change == 0) return;
  Id contact = contacts_.find(a, b);
  const int before = contact != noId ? contacts_[contact].disableCount : 0;
  if (before != 0 && before + change != 0) {
    contacts_[contact].disableCount += change;
    return;
  }
  const bool wasTouching = contact != noId && contacts_[contact].hasManifolds();
  if (contact != noId) graph_.removeContact(contact);
  if (before == 0) {
    contact = contacts_.add(a, b);
    contacts_.deactivate(contact);
    contacts_[contact].isDisabled = true;
    contacts_[contact].disableCount = change;
  }
  if (!model_.bodies[a].enabled || !model_.bodies[b].enabled) return;
  broadphase_.bufferMove(a);
  if (model_.isAwake(a) && model_.isAwake(b)) return;
  // Wheels reach beyond their chassis, and have no contacts.
  for (const Id body : {a, b}) {
    if (vehicles_.has(body)) islands_.wake(body);
  }
  const Body& bodyA = model_.bodies[a];
  const Body& bodyB = model_.bodies[b];
  if (wasTouching || areWithin(model_, bodyA, bodyB, speculativeDistance * toleranceScale(bodyA, bodyB))) {
    islands_.wake(a);
    islands_.wake(b);
  }
}

bool World::setPairEnabled(Id a, Id b, bool enabled) {
  const Id contact = contacts_.find(a, b);
  if (enabled == (contact == noId || (contacts_[contact].disableCount & disabledByUser) == 0)) return true;
  if (!contacts_.reserveMore(1)) return false;
  addPairDisables(a, b, enabled ? -disabledByUser : disabledByUser);
  return true;
}

void World::wakeJointBodies(Id jointIndex) {
  for (const JointEnd& end : model_.joints[jointIndex].ends) {
    if (end.body != noId && model_.bodies[end.body].isDynamic()) islands_.wake(end.body);
  }
}

void World::suspendJoint(Id jointIndex) {
  model_.awake.assemblyVersion = 0;
  wakeJointBodies(jointIndex);
  removeJointConstraint(model_, jointIndex);
}

void World::resumeJoint(Id jointIndex) {
  model_.awake.assemblyVersion = 0;
  wakeJointBodies(jointIndex);
  addJointConstraint(model_, jointIndex);
}

Id World::addJoint(const JointDefinition& definition, const JointSettings& settings, std::span<const JointRow> rows) {
  JointSet& joints = model_.joints;
  if (!joints.reserveJoint(max(definition.bodies[0], definition.bodies[1])) || !joints.reserveRows(int(rows.size())) ||
      !model_.awake.joints.reserve(joints.count() + 1) || !contacts_.reserveMore(1)) {
    return noId;
  }
  Joint joint;
  joint.settings = settings;
  joint.translationFrame = definition.translationFrame;
  for (int side = 0; side < 2; ++side) {
    JointEnd& end = joint.ends[side];
    end.body = definition.bodies[side];
    const Quat toBody = end.body != noId ? conjugate(model_.bodies[end.body].rotation) : Quat::identity();
    end.rotation = toBody * definition.rotations[side];
    if (side == 0) joint.translationFrame = toBody * definition.translationFrame;
    placeAnchor(joint, side, definition.anchors[side]);
  }
  const Id jointIndex = joints.add(joint);
  joints.setRows(joints[jointIndex], rows);
  addPairDisables(definition.bodies[0], definition.bodies[1], pairDisablesOf(joint));
  resumeJoint(jointIndex);
  return jointIndex;
}

bool World::placeAnchor(Joint& joint, int side, const Vec3d& point) const {
  JointEnd& end = joint.ends[side];
  if (end.body == noId) return std::exchange(joint.worldAnchor, point) != point;
  const Body& body = model_.bodies[end.body];
  const Vec3 anchor = unrotate(body.rotation, Vec3(point - body.position)) / body.scale;
  return std::exchange(end.anchor, anchor) != anchor;
}

void World::setJointAnchor(Id jointIndex, const Vec3d& point) {
  Joint& joint = model_.joints[jointIndex];
  if (!placeAnchor(joint, 0, point)) return;
  if (joint.ends[0].body != noId) model_.awake.assemblyVersion = 0;
  wakeJointBodies(jointIndex);
}

void World::setJointTarget(Id jointIndex, const Quat& target) {
  if (std::exchange(model_.joints[jointIndex].target, target) != target) wakeJointBodies(jointIndex);
}

void World::setJointTargetInWorld(Id jointIndex, const Quat& rotation) {
  auto& [base, held] = model_.joints[jointIndex].ends;
  // About any axes but the principal ones, the three springs would all be as weak as the least inertia.
  held.rotation = model_.bodies[held.body].inertiaRotation;
  const Quat baseFrame = base.body != noId ? model_.bodies[base.body].rotation * base.rotation : base.rotation;
  setJointTarget(jointIndex, conjugate(baseFrame) * rotation * held.rotation);
}

bool World::setJoint(Id jointIndex, const JointSettings& settings, std::span<const JointRow> rows) {
  Joint& joint = model_.joints[jointIndex];
  if (settings == joint.settings && model_.joints.hasRows(joint, rows)) return true;
  if (!model_.joints.reserveRows(int(rows.size())) || !contacts_.reserveMore(1)) return false;
  const int disablesBefore = pairDisablesOf(joint);
  if (!leavesChoice(model_.joints, joint, rows)) model_.awake.assemblyVersion = 0;
  joint.settings = settings;
  model_.joints.setRows(joint, rows);
  addPairDisables(joint.ends[0].body, joint.ends[1].body, pairDisablesOf(joint) - disablesBefore);
  if (joint.constraint != noId &&
      std::exchange(model_.awake.joints[joint.constraint].batchKey, joint.batchKey) != joint.batchKey) {
    model_.awake.jointsAreSorted = false;
  }
  wakeJointBodies(jointIndex);
  return true;
}

void World::removeJoint(Id jointIndex) {
  const Joint joint = model_.joints[jointIndex];
  suspendJoint(jointIndex);
  model_.joints.remove(jointIndex);
  // This comes last because it may wake a body, which would add the joint to the solver again.
  addPairDisables(joint.ends[0].body, joint.ends[1].body, -pairDisablesOf(joint));
}

void World::disableJoint(Id jointIndex) {
  JointSettings settings = model_.joints[jointIndex].settings;
  settings.locks = 0;
  settings.collides = true;
  // If this runs out of memory, the joint breaks again in the next step.
  std::ignore = setJoint(jointIndex, settings, {});
}

void World::processJointResults() {
  const Array<JointConstraint>& list = model_.awake.joints;
  // Iterate backwards, because each removal moves the last joint into the gap.
  for (int i = list.size() - 1; i >= 0; --i) {
    const JointConstraint constraint = list[i];
    if (constraint.driving) wakeJointBodies(constraint.joint);
    if (!constraint.broken) continue;
    model_.events.emit(EventType::jointBreak, constraint.joint);
    if (model_.settings.hasReplica) {
      disableJoint(constraint.joint);
    } else {
      removeJoint(constraint.joint);
    }
  }
}

}  // namespace engine
