// Checks joints, contacts and manifolds. World::isValid() checks their colours afterwards.
#include <tuple>

#include "saving/checks.h"

namespace engine::saving {
namespace {

constexpr int mostPoints = laneCount;

bool isColor(int index, bool isTwoBody) {
  return index < color::count && isTwoBody == (index < color::oneBodyOverflow);
}

}  // namespace

bool Checks::checkJoints() {
  JointSet& joints = model_.joints;
  IndexSet live, rows;
  if (joints.idLimit() != built_.joints.idLimit() || !live.fillFrom(StateAccess::joints(joints)) ||
      !rows.fillFrom(StateAccess::rows(joints))) {
    return false;
  }
  int edgeCount = 0;
  for (Id index = 0; index < joints.idLimit(); ++index) {
    const bool isLive = live.has(index);
    if (isLive != (built_.joints[index].generation != 0) || isLive != (joints[index].generation != 0)) return false;
    if (isLive && !checkJoint(index, rows)) return false;
    if (isLive) edgeCount += joints[index].ends[0].body != noId ? 2 : 1;
  }

  const auto edgeAt = [&](Id edge) { return live.has(edge >> 1) ? &joints[edge >> 1].ends[edge & 1] : nullptr; };
  auto& nodes = StateAccess::nodes(joints);
  for (Id body = 0; body < nodes.size(); ++body) {
    const int length = lengthOfEdgeList(body, nodes[body].firstEdge, edgeAt);
    if (length < 0) return false;
    edgeCount -= length;
    nodes[body].wheelCount = length > 0 ? built_.joints.wheelCountOf(body) : 0;
  }
  return edgeCount == 0 && checkJointConstraints(live);
}

bool Checks::checkJoint(Id jointIndex, IndexSet& rows) {
  Joint& joint = model_.joints[jointIndex];
  const Joint& built = built_.joints[jointIndex];
  joint.settings = built.settings;
  normalizeFlags(joint.wasStretched);
  Id rowIndex = joint.firstRow;
  for (Id builtIndex = built.firstRow; builtIndex != noId; builtIndex = built_.joints.row(builtIndex).next) {
    if (!rows.take(rowIndex)) return false;
    JointRow& row = model_.joints.row(rowIndex);
    const JointRow saved = std::exchange(row, built_.joints.row(builtIndex));
    row.force = saved.force;
    row.next = rowIndex = saved.next;
  }
  for (int side = 0; side < 2; ++side) {
    const JointEnd& end = joint.ends[side];
    if (end.body != built.ends[side].body || !isBounded(end.anchor) || !isUnit(end.rotation)) return false;
  }
  const Array<JointConstraint>& constraints = model_.awake.joints;
  const bool isListed =
      isIndex(joint.constraint, constraints.size()) && constraints[joint.constraint].joint == jointIndex;
  return rowIndex == noId && joint.batchKey == built.batchKey && (joint.constraint == noId || isListed) &&
         isBounded(joint.worldAnchor) && isUnit(joint.translationFrame) && isUnit(joint.target);
}

bool Checks::checkJointConstraints(const IndexSet& joints) {
  IslandSet& islands = model_.awake;
  for (int i = 0; i < islands.joints.size(); ++i) {
    JointConstraint& constraint = islands.joints[i];
    normalizeFlags(constraint.driving, constraint.broken, constraint.isDirect);
    if (!joints.has(constraint.joint)) return false;
    const Joint& joint = model_.joints[constraint.joint];
    int dynamicCount = 0;
    for (const JointEnd& end : joint.ends) dynamicCount += int(end.body != noId && model_.bodies[end.body].isDynamic());
    if (joint.constraint != i || joint.batchKey != constraint.batchKey || dynamicCount == 0 ||
        !isColor(constraint.color, dynamicCount == 2) ||
        (constraint.isDirect && model_.settings.method != Method::softStep)) {
      return false;
    }
  }
  const auto keyOf = [](const JointConstraint& each) { return std::tuple(each.color, each.batchKey, each.joint); };
  normalizeFlags(islands.jointsAreSorted);
  return (!islands.jointsAreSorted || std::ranges::is_sorted(islands.joints, {}, keyOf)) &&
         islands.joints.reserve(model_.joints.count());
}

bool Checks::checkContacts() {
  Pool<Contact>& contacts = StateAccess::contacts(world_);
  Array<ActiveContact>& active = StateAccess::contactSet(world_).active();
  Array<Constraint>& constraints = model_.awake.constraints;
  IndexSet live, manifolds;
  StateAccess::pairs(world_) = {};
  if (!live.fillFrom(contacts) || !manifolds.fillFrom(model_.manifolds) ||
      !StateAccess::pairs(world_).reserveMore(contacts.count()) || !active.reserve(contacts.count()) ||
      !constraints.reserve(model_.manifolds.count())) {
    return false;
  }
  // Each contact and manifold must point at its own entry, and World::isValid() counts that there are no others.
  int disabledCount = 0;
  for (Id index = 0; index < contacts.idLimit(); ++index) {
    if (!live.has(index)) continue;
    if (!checkContact(index, manifolds)) return false;
    disabledCount += int(contacts[index].isDisabled);
  }
  const auto edgeAt = [&](Id edge) { return live.has(edge >> 1) ? &contacts[edge >> 1].edges[edge & 1] : nullptr; };
  for (Id body = 0; body < bodyLimit(); ++body) {
    if (isBody(body) && lengthOfEdgeList(body, model_.bodies[body].firstEdge, edgeAt) < 0) return false;
  }

  // A blow only leads to an event, so one that makes no sense is dropped.
  auto& blows = StateAccess::blows(world_);
  const auto isUnknown = [&](auto& blow) {
    blow.contact = noId;
    return !isColliderOf(blow.info.colliderA, blow.bodyA) || !isColliderOf(blow.info.colliderB, blow.bodyB);
  };
  blows.truncate(int(std::remove_if(blows.begin(), blows.end(), isUnknown) - blows.begin()));
  return checkDisabledPairs(disabledCount);
}

bool Checks::checkContact(Id contactIndex, IndexSet& manifolds) {
  ContactSet& contacts = StateAccess::contactSet(world_);
  Contact& contact = contacts[contactIndex];
  normalizeFlags(contact.isEmbedded, contact.needsSweep, contact.touchReported, contact.isDisabled);
  const Id a = contact.edges[0].body, b = contact.edges[1].body;
  if (!isBody(a) || !isBody(b) || a == b || contacts.find(a, b) != noId) return false;
  StateAccess::pairs(world_).insert(pairKey(a, b), contactIndex);
  dropUnknownNames(contactIndex);

  if (contact.isDisabled) return contact.active == noId && !contact.hasManifolds();
  if (contact.active != noId) {
    if (!isIndex(contact.active, contacts.active().size())) return false;
    const ActiveContact& active = contacts.active()[contact.active];
    if (active.contact != contactIndex || active.bodyA != a || active.bodyB != b) return false;
  }
  for (Id index = contact.firstManifold; index != noId; index = model_.manifolds[index].next) {
    if (!manifolds.take(index) || !checkManifold(index, contact)) return false;
  }
  return model_.bodies[a].enabled && model_.bodies[b].enabled && contact.disableCount == 0 && isBounded(contact.axis) &&
         contact.simplexCache.count <= std::size(contact.simplexCache.ofA);
}

bool Checks::checkManifold(Id manifoldIndex, const Contact& contact) {
  Manifold& manifold = model_.manifolds[manifoldIndex];
  normalizeFlags(manifold.isConveyed);
  const int sideA = int(manifold.bodyA != contact.edges[0].body);
  if (manifold.bodyA != contact.edges[sideA].body || manifold.bodyB != contact.edges[1 - sideA].body ||
      !isColliderOf(manifold.colliderA, manifold.bodyA) || !isColliderOf(manifold.colliderB, manifold.bodyB) ||
      !isIndex(manifold.pointCount - 1, mostPoints) || !isBounded(manifold.normal) || !isBounded(manifold.tangent) ||
      !isBounded(manifold.anchorA) || !isBounded(manifold.anchorB)) {
    return false;
  }
  if (manifold.constraint == noId) return true;
  if (!isIndex(manifold.constraint, model_.awake.constraints.size())) return false;
  Constraint& constraint = model_.awake.constraints[manifold.constraint];
  normalizeFlags(constraint.isUneven, constraint.isNew);
  return constraint.manifold == manifoldIndex && constraint.bodyA == manifold.bodyA &&
         constraint.bodyB == manifold.bodyB && isIndex(constraint.pointCount - 1, mostPoints) &&
         isColor(constraint.color, model_.bodies[manifold.bodyA].isDynamic());
}

/// Forgets a touch or an overlap whose end event would name a collider of some other body.
void Checks::dropUnknownNames(Id contactIndex) {
  Contact& contact = StateAccess::contacts(world_)[contactIndex];
  if (!contact.touchReported && contact.sensing == 0) return;
  const auto& list = StateAccess::namedColliders(world_);
  const auto* names = contactIndex < list.size() ? &list[contactIndex] : nullptr;
  const auto areOf = [&](const Id* colliders, int firstSide) {
    return isColliderOf(colliders[0], contact.edges[firstSide].body) &&
           isColliderOf(colliders[1], contact.edges[1 - firstSide].body);
  };
  contact.touchReported = contact.touchReported && names != nullptr && areOf(names->touch, 0);
  contact.sensing &= names != nullptr ? int(areOf(names->overlaps[0], 0)) | int(areOf(names->overlaps[1], 1)) << 1 : 0;
}

bool Checks::checkDisabledPairs(int count) {
  const ContactSet& contacts = StateAccess::contactSet(world_);
  IndexSet live;
  if (!live.fillFrom(built_.contacts)) return false;
  for (Id index = 0; index < built_.contacts.idLimit(); ++index) {
    const Contact& built = built_.contacts[index];
    if (!live.has(index) || !built.isDisabled) continue;
    const Id found = contacts.find(built.edges[0].body, built.edges[1].body);
    if (found == noId || !contacts[found].isDisabled || contacts[found].disableCount != built.disableCount)
      return false;
    --count;
  }
  return count == 0;
}

}  // namespace engine::saving
