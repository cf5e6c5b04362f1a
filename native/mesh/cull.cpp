#include "mesh/cull.h"

#include "base/sort.h"
#include "mesh/edges.h"

namespace engine {
namespace {

/// This is the cosine of 1 degree. Points on a curved side would stop it rolling if they shared a normal that was
/// farther than this from their own.
/// Test: ARollerInAShallowGrooveMeetsEachFaceAlongItsOwnNormal.
constexpr float cosSame = 0.99985F;
/// This is the cosine of 25 degrees, about as far as a smooth surface turns within a small body's margin.
constexpr float cosRelated = 0.906F;
/// An edge must be this much deeper than a face to come before it, so that a face hides the edges around it in a tie.
/// Test: AFlatFloorGivesNoGhostCollisions.
constexpr float faceLead = 10 * depthTie;

}  // namespace

/// Returns how far the chosen corners rise above the group's plane.
float ContactGroup::riseOf(const MeshContact& contact, int corners) const {
  float rise = -infinity;
  while (corners != 0) rise = max(rise, dot(contact.corners[popLane(corners)] - point, normal));
  return rise;
}

bool ContactGroup::hidesAllOf(const MeshContact& contact) const {
  return isSeparatingPlane && riseOf(contact, MeshContact::wholeFace) <= flushHeight;
}

void ContactCuller::begin(const MeshBody& body, MeshContacts& contacts) {
  contacts_ = &contacts;
  ranks_.clear();
  tolerance_ = body.tolerance;
  groupCosine_ = body.curved ? cosSame : cosSmooth;
}

void ContactCuller::add(Id contactIndex) {
  const MeshContact& contact = contacts_->list[contactIndex];
  float separation = contact.separation;
  if (contact.kind == ContactKind::edge) separation += faceLead;
  // A sunken face's plane must not hide the rim that the body is on, so it ranks no deeper than the way out past it.
  // Test: ABallThatHasSunkIntoARimIsNotTakenForOneBesideTheWall.
  if (contact.kind == ContactKind::sunken) separation = max(separation, contact.loneSeparation) + 2 * faceLead;
  ranks_.push({contact.kind == ContactKind::fragment, separation, contactIndex});
}

void ContactCuller::addLate(Id contactIndex) {
  add(contactIndex);
  admit(contactIndex, true);
}

void ContactCuller::cull() {
  regroup(false);
  if (groups_.size() < 2) return;
  for (const ContactGroup& group : groups_) {
    if (group.onFace && group.isSeparatingPlane) demoteBuried(group);
  }
  regroup(true);
}

/// Sorts the triangles that are buried behind a group's plane after that group. Such a triangle cannot be deeper than
/// the plane, so one that claims to be has missed a shorter way out past one of its active edges. The plane must belong
/// to a surface that continues, since the top of a block is also behind its side.
/// Test: AFlatFloorGivesNoGhostCollisions.
void ContactCuller::demoteBuried(const ContactGroup& group) {
  bool hidesEverything = true;
  for (const Rank& rank : ranks_) hidesEverything &= group.hidesAllOf(contacts_->list[rank.contact]);
  if (group.nearActiveEdge && !hidesEverything) return;
  for (Rank& rank : ranks_) {
    const MeshContact& contact = contacts_->list[rank.contact];
    if ((hidesEverything || (contact.hasActiveEdge() && group.hidesAllOf(contact))) &&
        dot(group.normal, contact.normal) < groupCosine_) {
      rank.separation = max(rank.separation, group.separation + faceLead);
    }
  }
}

void ContactCuller::regroup(bool dropHidden) {
  groups_.clear();
  sortValues(ranks_.span());
  for (const Rank& rank : ranks_) admit(rank.contact, dropHidden);
}

void ContactCuller::admit(Id contactIndex, bool dropHidden) {
  MeshContact& contact = contacts_->list[contactIndex];
  ContactGroup* group = groupFor(contact);
  if (group == nullptr && dropHidden) {
    if (isHidden(contact)) return;
    // Only the nearest point of a smooth surface, such as the tip of a spike, has a normal of its own.
    // Test: ABodyPartlyThroughAFloorLeavesOnTheSideOfItsCentre.
    if (abs(dot(contact.normal, contact.faceNormal)) < cosSmooth && !contact.touchesActiveEdge()) {
      group = groupFacing(contact.faceNormal);
    }
  }
  if (group != nullptr) {
    contact.next = std::exchange(group->last, contactIndex);
    return;
  }
  const ContactPoint& deepest = contacts_->deepestOf(contact);
  contact.next = noId;
  groups_.push({contact.normal, deepest.position - contact.normal * deepest.separation, deepest.separation,
                contactIndex, contactIndex, contact.kind <= ContactKind::edge,
                dot(contact.normal, contact.faceNormal) >= cosSame, contact.hasActiveEdge()});
}

/// A contact is hidden if the part of its triangle that it touches is behind a group's plane. A separating plane also
/// hides any triangle that is wholly behind it.
/// Test: AFlatFloorGivesNoGhostCollisions.
bool ContactCuller::isHidden(const MeshContact& contact) const {
  const ContactPoint& deepest = contacts_->deepestOf(contact);
  const Vec3 onMesh = deepest.position - contact.normal * deepest.separation;
  for (const ContactGroup& group : groups_) {
    const float rise =
        contact.touching != 0 ? group.riseOf(contact, contact.touching) : dot(onMesh - group.point, group.normal);
    if (rise <= flushHeight || group.hidesAllOf(contact)) return true;
  }
  return false;
}

// Returns the group with a contact's normal and height, or null. Where one surface bends, each of two points is behind
// the other's plane, or each is in front of it. Otherwise they are on two levels, such as the top and the bottom of a
// shelf, and points from the lower must not replace those from the upper.
// Test: "props rest on a rug", in edges.test.js.
ContactGroup* ContactCuller::groupFor(const MeshContact& contact) {
  const ContactPoint& first = contacts_->points[contact.firstPoint];
  const Vec3 onMesh = first.position - contact.normal * first.separation;
  for (ContactGroup& group : groups_) {
    if (dot(group.normal, contact.normal) < groupCosine_) continue;
    const float a = dot(onMesh - group.point, group.normal);
    const float b = dot(onMesh - group.point, contact.normal);
    if (min(a, b) <= flushHeight && max(a, b) >= -flushHeight) return &group;
  }
  return nullptr;
}

ContactGroup* ContactCuller::groupFacing(const Vec3& normal) {
  for (ContactGroup& group : groups_) {
    if (dot(group.normal, normal) >= cosRelated) return &group;
  }
  return nullptr;
}

// Test: GentleTerrainSeldomNeedsGjk.
bool ContactCuller::covers(const MeshContact& contact) const {
  for (const ContactGroup& group : groups_) {
    if (contact.clipResult == ClipResult::fine) {
      // Whatever its normal, its contact would be too low to join the group, and hidden by it.
      if (group.isSeparatingPlane && group.riseOf(contact, MeshContact::wholeFace) < -flushHeight) return true;
      continue;
    }
    const float cosine = dot(group.normal, contact.faceNormal);
    if (contact.clipResult == ClipResult::clear && group.onFace && cosine >= cosSmooth) return true;
    if (cosine >= cosRelated && (group.separation - contact.bound <= tolerance_ || group.hidesAllOf(contact))) {
      return true;
    }
  }
  return false;
}

}  // namespace engine
