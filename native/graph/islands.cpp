#include "graph/islands.h"

#include "graph/coloring.h"
#include "model/surface.h"

namespace engine {

template <class Visit>
void Islands::forEachNeighbour(Id body, Visit&& visit) const {
  contacts_.forEachOf(model_.bodies[body], [&](Id contact, Id other) {
    if (contacts_[contact].hasManifolds()) visit(other);
  });
  model_.joints.forEachOf(body, [&](Id, Id other) {
    if (other != noId && model_.bodies[other].enabled) visit(other);
  });
  const Array<Coupling>& couplings = model_.awake.couplings;
  for (const Coupling* at = std::ranges::lower_bound(couplings, body, {}, &Coupling::body);
       at != couplings.end() && at->body == body; ++at) {
    if (model_.bodies[at->other].enabled) visit(at->other);
  }
}

template <class Accept>
bool Islands::floodFill(Id seed, Accept&& accept) {
  int next = members_.size();
  bool complete = members_.push(seed);
  model_.bodies[seed].visited = complete;
  if (!model_.bodies[seed].isDynamic()) return complete;

  for (; complete && next < members_.size(); ++next) {
    forEachNeighbour(members_[next], [&](Id bodyIndex) {
      Body& other = model_.bodies[bodyIndex];
      if (!complete || other.type == BodyType::staticBody) return;
      complete = accept(bodyIndex);
      if (complete && other.isDynamic() && !other.visited && model_.isAwake(bodyIndex) == model_.isAwake(seed)) {
        other.visited = complete = members_.push(bodyIndex);
      }
    });
  }
  return complete;
}

namespace {

bool acceptAll(Id /*body*/) { return true; }

}  // namespace

void Islands::clearMembers() {
  for (const Id bodyIndex : members_)
    model_.bodies[bodyIndex].visited = model_.bodies[bodyIndex].inMovingIsland = false;
  members_.clear();
}

bool Islands::wake(Id body) {
  AwakeBodies& awake = model_.awake.bodies;
  if (awake.contains(body)) {
    awake.records[awake.indexOf(body)].restTime = 0;
    return true;
  }
  if (model_.bodies[body].type == BodyType::staticBody || !model_.bodies[body].enabled) return false;

  const Id idLimit = model_.bodies.idLimit();
  const bool ready = floodFill(body, acceptAll) && awake.reserve(members_.size(), idLimit) &&
                     broadphase_.reserve(TreeKind::awake, members_.size(), idLimit);
  if (ready) {
    for (const Id bodyIndex : members_) {
      awake.add(bodyIndex, model_.bodies[bodyIndex].rotation);
      broadphase_.transfer(bodyIndex);
      model_.events.emit(EventType::wake, bodyIndex);
    }
    for (const Id bodyIndex : members_) {
      model_.joints.forEachOf(bodyIndex, [&](Id joint, Id) { addJointConstraint(model_, joint); });
      contacts_.forEachOf(model_.bodies[bodyIndex], [&](Id contact, Id) {
        contacts_.activate(contact);
        contacts_.forEachManifold(contacts_[contact], [&](Id manifold) { addConstraint(model_, manifold); });
      });
    }
  }
  clearMembers();
  return ready;
}

void Islands::putToSleep(std::span<const Id> island) {
  AwakeBodies& awake = model_.awake.bodies;
  if (!broadphase_.reserve(TreeKind::sleeping, int(island.size()), model_.bodies.idLimit())) {
    wake(island[0]);
    return;
  }
  for (const Id bodyIndex : island) {
    const Body& body = model_.bodies[bodyIndex];
    const StepDelta& delta = awake.deltas[awake.indexOf(bodyIndex)];
    const float lastMotion = length(delta.translation) + delta.rotationalSweep;
    contacts_.forEachOf(body, [&](Id contact, Id other) {
      const Contact& record = contacts_[contact];
      if (body.isDynamic()) contacts_.forEachManifold(record, [&](Id manifold) { removeConstraint(model_, manifold); });
      if (record.active == noId) return;
      // A contact whose recycle distance is used up stays active for one more narrow phase update.
      float& recycleDistance = contacts_.active()[record.active].recycleDistance;
      recycleDistance -= lastMotion;
      if (recycleDistance >= 0 && !model_.isAwake(other)) contacts_.deactivate(contact);
    });
    if (body.isDynamic())
      model_.joints.forEachOf(bodyIndex, [&](Id joint, Id) { removeJointConstraint(model_, joint); });
    awake.remove(bodyIndex);
    broadphase_.transfer(bodyIndex);
    model_.markTransformDirty(bodyIndex);
    model_.events.emit(EventType::sleep, bodyIndex);
  }
}

void Islands::sleep(Id body, Array<Id>& stopped) {
  if (!model_.isAwake(body)) return;
  const auto isDynamicOrStill = [&](Id bodyIndex) {
    return model_.bodies[bodyIndex].isDynamic() || !model_.hasVelocity(bodyIndex);
  };
  if (floodFill(body, isDynamicOrStill)) {
    putToSleep(members_.span());
    for (const Id member : members_) stopped.push(member);
  }
  clearMembers();
}

bool Islands::hasRested(Id body) const {
  const AwakeBodies& awake = model_.awake.bodies;
  return awake.records[awake.indexOf(body)].restTime > model_.settings.sleep.seconds;
}

void Islands::addSleepCandidate(Id body) {
  if (model_.settings.sleep.enabled && hasRested(body)) sleepCandidates_.push(body);
}

void Islands::trySleep(Id seed) {
  const Body& body = model_.bodies[seed];
  if (body.visited || !hasRested(seed)) return;
  // While a kinematic body moved, it kept the bodies that touch it awake.
  if (!body.isDynamic()) forEachNeighbour(seed, [&](Id other) { addSleepCandidate(other); });
  if (!body.canSleep) return;

  const int first = members_.size();
  const bool rests = floodFill(seed, [&](Id bodyIndex) {
    const Body& other = model_.bodies[bodyIndex];
    return !model_.isAwake(bodyIndex) ||
           (hasRested(bodyIndex) && (!other.isDynamic() || (other.canSleep && !other.inMovingIsland)));
  });
  const std::span<const Id> found = members_.span().subspan(size_t(first));
  if (rests) {
    putToSleep(found);
  } else {
    // Later flood fills in this step stop when they reach these bodies, so no edge is traversed twice.
    for (const Id bodyIndex : found) model_.bodies[bodyIndex].inMovingIsland = true;
  }
}

void Islands::wakeIfConveyed(const Manifold& manifold) {
  if (manifold.friction == 0 || conveyedSlideOf(model_, manifold) == Vec3{}) return;
  for (const Id body : {manifold.bodyA, manifold.bodyB}) {
    if (model_.bodies[body].isDynamic()) wake(body);
  }
}

void Islands::sleepRestingIslands() {
  if (model_.settings.sleep.enabled) {
    // However slow a conveyor is, what it carries must not fall asleep.
    for (int i = 0; model_.conveyorBodyCount > 0 && i < model_.awake.constraints.size(); ++i) {
      const Manifold& manifold = model_.manifolds[model_.awake.constraints[i].manifold];
      if (manifold.isConveyed && manifold.stepImpulse > 0) wakeIfConveyed(manifold);
    }
    const AwakeBodies& awake = model_.awake.bodies;
    awake.forEachWith(bodyFlag::cameToRest,
                      [&](int awakeIndex) { sleepCandidates_.push(awake.records[awakeIndex].body); });
    for (int i = 0; i < sleepCandidates_.size(); ++i) trySleep(sleepCandidates_[i]);
    clearMembers();
  }
  sleepCandidates_.clear();
}

int Islands::count() {
  int count = 0;
  for (Id bodyIndex = 0; bodyIndex < model_.bodies.idLimit(); ++bodyIndex) {
    const Body& body = model_.bodies[bodyIndex];
    if (body.inUse && body.enabled && body.isDynamic() && !body.visited) count += int(floodFill(bodyIndex, acceptAll));
  }
  clearMembers();
  return count;
}

}  // namespace engine
