#include "ccd/continuous.h"

#include <algorithm>

#include "contacts/pair_material.h"
#include "model/body_shape.h"
#include "model/rod.h"
#include "model/surface.h"
#include "solver/contact/impact.h"

namespace engine {
namespace {

/// A body that is caught between two others would bounce between them for ever. So it gives way to bodies of each type
/// only this often in a step, and the last time it stays where it hit. After that it passes into bodies of that type
/// and of the weaker ones, so static bodies have the last word.
int mostYields(BodyType obstacle) {
  // Each of the others may push it back into a static body, more than once if it has several parts.
  return obstacle == BodyType::dynamic ? 128 : obstacle == BodyType::kinematic ? 16 : 160;
}

/// Returns the body of a pair that gives way.
Id lighterOf(const Model& model, Id a, Id b) {
  return model.bodies[a].isDynamic() && model.bodies[a].mass < model.bodies[b].mass ? a : b;
}

/// A pair has kept to its forecasts if it has left them by less than this share of the smaller inner radius.
constexpr float deviationShare = 0.25F;

/// Following the linked contacts of one body takes about as long as reading this many entries of the active list.
constexpr int contactsPerListWalk = 100;

constexpr auto isLater = [](const auto& a, const auto& b) { return a.order() > b.order(); };

InverseMassProperties inverseMassOf(const Body& body) {
  if (!body.isDynamic()) return {0, 0, 0};
  const Symmetric3<float> w = worldInverseInertia(body);
  return {pack(freeAxes(body.lockedPosition) / body.mass), {w.xx, w.yy, w.zz, 0}, {w.xy, w.xz, w.yz, 0}};
}

}  // namespace

/// Returns a bound on how far any point of a body has ended from where its forecast put it.
float Continuous::deviationOf(Id body) const {
  const AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(body);
  const StepDelta& delta = awake.deltas[awakeIndex];
  const StepDelta& forecast = awake.forecasts[awakeIndex];
  const bool wasTurned = awake.records[awakeIndex].colors != 0 && model_.bodies[body].isDynamic();
  return length(delta.translation - forecast.translation) +
         (wasTurned ? delta.rotationalSweep + forecast.rotationalSweep : 0);
}

/// A quick test for two dynamic bodies. It returns true if their paths are too alike for either to get its centre into
/// the other, or if their bounding spheres never meet.
bool Continuous::staysClear(Id a, Id b) const {
  const AwakeBodies& awake = model_.awake.bodies;
  const Body& first = model_.bodies[a];
  const Body& second = model_.bodies[b];
  if (!second.isDynamic()) return false;
  const float start = max(paths_.startOf(a), paths_.startOf(b));
  const Vec3 path = paths_.remainderAt(b, start) - paths_.remainderAt(a, start);
  const float turning = awake.deltas[awake.indexOf(a)].rotationalSweep + awake.deltas[awake.indexOf(b)].rotationalSweep;
  if (length(path) + turning < fastShare * (first.innerRadius + second.innerRadius)) return true;
  const Vec3 end(second.worldCenter() - first.worldCenter());
  const Vec3 nearest = end - path * clamp(dot(end, path) / (lengthSquared(path) + tiny), 0, 1);
  return lengthSquared(nearest) > square(first.boundingRadius + second.boundingRadius);
}

/// Returns whether the narrow phase and the solver have already made sure that a pair does not tunnel.
bool Continuous::isSafe(const Meeting& pair, const Contact* contact) const {
  const AwakeBodies& awake = model_.awake.bodies;
  const Body& a = model_.bodies[pair.a];
  const Body& b = model_.bodies[pair.b];
  const float innerRadius = min(a.innerRadius, b.innerRadius);
  const bool isBent = paths_.isBent(pair.a) || paths_.isBent(pair.b);
  // To move a link out of the way of its own assembly, or of another that presses on it, would tear both from their
  // joints.
  const int assemblyA = awake.records[awake.indexOf(pair.a)].assembly;
  const int assemblyB = awake.records[awake.indexOf(pair.b)].assembly;
  if (assemblyA != 0 && assemblyB != 0 && !a.bullet && !b.bullet &&
      (assemblyA == assemblyB || (contact != nullptr && contact->hasManifolds()))) {
    return true;
  }
  if (contact == nullptr || isBent || contact->needsSweep || a.bullet || b.bullet) return false;
  const StepDelta& deltaA = awake.deltas[awake.indexOf(pair.a)];
  const StepDelta& deltaB = awake.deltas[awake.indexOf(pair.b)];
  const float travel = travelBetween(deltaA, deltaB);
  const bool isAsForecast = deviationOf(pair.a) + deviationOf(pair.b) < deviationShare * innerRadius;
  if (!contact->hasManifolds()) {
    const float gap = contact->active != noId ? contacts_.active()[contact->active].recycleDistance : 0;
    return travel < max(gap, 0.0F) + fastShare * innerRadius || isAsForecast;
  }

  float separation = infinity;
  contacts_.forEachManifold(*contact,
                            [&](Id index) { separation = min(separation, model_.manifolds[index].leastSeparation()); });
  if (separation < -deviationShare * innerRadius) return false;
  if (travel < fastShare * innerRadius) return true;
  // A manifold holds only to first order in the angle that the shapes turn, so a wall may turn into what is leaving it.
  const float angleOfA = deltaA.rotationalSweep / (a.rotationRadius + tiny);
  if (isAsForecast && angleOfA * travel / 2 < fastShare * innerRadius) return true;
  // To that order, one manifold holds two convex shapes apart wherever they go.
  const float angle = angleOfA + deltaB.rotationalSweep / (b.rotationRadius + tiny);
  return model_.colliders[a.firstCollider].type != ShapeType::mesh && !model_.hasSeveralColliders(a) &&
         !model_.hasSeveralColliders(b) && angle * travel / 2 < fastShare * innerRadius;
}

/// Returns whether a pair passes into each other for the rest of the step. See mostYields().
bool Continuous::isSpent(const Meeting& pair) const {
  const auto isSpentOn = [&](Id body, BodyType type) { return paths_.yieldCount(body, type) >= mostYields(type); };
  const BodyType type = model_.bodies[pair.a].type;
  const auto isHeld = [&](Id body) {
    return isSpentOn(body, BodyType::staticBody) ||
           (type != BodyType::staticBody && isSpentOn(body, BodyType::kinematic));
  };
  return isHeld(pair.a) || isHeld(pair.b) || isSpentOn(lighterOf(model_, pair.a, pair.b), type);
}

PathHit Continuous::cast(const Meeting& pair, Id contactIndex, int worker) {
  const Contact* contact = contactIndex != noId ? &contacts_[contactIndex] : nullptr;
  if ((contact != nullptr && contact->isDisabled) || isSpent(pair) || isSafe(pair, contact)) return {};
  return castPath(model_, paths_, ghostFilter_, pair.a, pair.b, contact, scratch_[worker]);
}

void Continuous::findMeeting(Id bodyIndex, Id other, Id knownContact, int worker) {
  const Body& body = model_.bodies[bodyIndex];
  const Body& record = model_.bodies[other];
  if (other == bodyIndex || record.firstCollider == noId || passThrough(body, record) || staysClear(bodyIndex, other))
    return;
  const bool isOtherB =
      record.isDynamic() && std::pair(record.boundingRadius, other) < std::pair(body.boundingRadius, bodyIndex);
  Meeting pair{0, isOtherB ? bodyIndex : other, isOtherB ? other : bodyIndex};
  pair.time = cast(pair, knownContact != noId ? knownContact : contacts_.find(bodyIndex, other), worker).time;
  if (pair.time <= 1) found_.push(worker, pair);
}

void Continuous::findMeetings(Id bodyIndex, int worker) {
  const Body& body = model_.bodies[bodyIndex];
  const auto meet = [&](Id contact, Id other) { findMeeting(bodyIndex, other, contact, worker); };
  // The body has a contact with all that it can reach within its fat AABB.
  if ((flagsOf(bodyIndex) & bodyFlag::leftAabb) == 0) return contacts_.forEachOf(body, meet);

  const Aabb path = stretch(toWorld(Aabb::around({}, uniform(body.boundingRadius)), body.worldCenter()),
                            -paths_.remainderAt(bodyIndex, 0));
  broadphase_.queryAround(body, path, [&](Id other) { meet(noId, other); });
}

Manifold Continuous::manifoldOf(const Meeting& pair, const PathHit& hit) const {
  const Body& a = model_.bodies[pair.a];
  const Body& b = model_.bodies[pair.b];
  const Placed placedA = place(model_, a, model_.colliders[hit.colliderA], b.position);
  const Convex convexB = place(model_, b, model_.colliders[hit.colliderB], b.position).asConvex();
  Manifold manifold{};
  setGeometry(manifold, hit.patch, Vec3(a.worldCenter() - b.position), hit.centerB, slop);
  if (isRod(b)) alignWithRod(manifold, b, hit.turnOfB);
  setSurfaces(manifold, model_, {pair.a, pair.b, hit.colliderA, hit.colliderB, placedA, convexB, 0}, hit.patch,
              hit.triangle);
  manifold.bodyA = pair.a;
  manifold.bodyB = pair.b;
  manifold.colliderA = hit.colliderA;
  manifold.colliderB = hit.colliderB;
  return manifold;
}

/// Moves the end of a body's path, and returns whether that has bent it.
bool Continuous::deflect(Id body, float time, const Vec3& shift, bool mustBend) {
  if (!model_.bodies[body].isDynamic()) return false;
  const bool isBent = paths_.deflect(body, time, shift, mustBend);
  broadphase_.invalidateAabb(model_.awake.bodies.indexOf(body));
  if (!isBent) return false;
  uint8_t& flags = flagsOf(body);
  if ((flags & bodyFlag::fast) == 0 && fast_.push(body)) flags |= bodyFlag::fast;
  contacts_.makeStale(model_.bodies[body]);
  if (broadphase_.enlargeAabb(body)) flagsOf(body) |= bodyFlag::leftAabb;
  return true;
}

/// A hit is dealt as A ends the step, which takes B round with A from the time of the hit. Its velocity must go round
/// too, or a fast fan would meet it head on at every hit and speed it up without limit.
void Continuous::carryVelocity(const Meeting& pair, float time) {
  if (!model_.isAwake(pair.b)) return;
  Float4& velocity = model_.awake.bodies.velocities[model_.awake.bodies.indexOf(pair.b)].linear;
  const Vec3 relative = xyz(velocity - model_.velocityOf(pair.a).linear);
  const Vec3 turned = unrotate(paths_.turnBack(pair.a, time), relative);
  velocity += pack((turned - relative) * freeAxes(model_.bodies[pair.b].lockedPosition));
}

/// Deals the impact of a hit. Returns false if memory runs out.
bool Continuous::resolve(const Meeting& pair, const PathHit& hit) {
  if (model_.bodies[pair.a].type == BodyType::kinematic && paths_.yieldCount(pair.b, BodyType::kinematic) == 0)
    carryVelocity(pair, hit.time);
  Manifold manifold = manifoldOf(pair, hit);
  const float speed = approachSpeedOf(model_, manifold);
  for (const Id body : {pair.a, pair.b}) {
    // Waking also keeps a body from falling asleep at the end of this step, with the blow that it has just taken.
    const bool mustWake = !model_.isAwake(body) || speed > model_.settings.sleep.linearSpeed;
    if (model_.bodies[body].isDynamic() && mustWake && !islands_.wake(body)) return false;
  }
  if (!paths_.addWokenBodies() || !contacts_.reserveMore(1)) return false;
  const Id contact =
      contacts_.find(pair.a, pair.b) != noId ? contacts_.find(pair.a, pair.b) : contacts_.add(pair.a, pair.b);

  AwakeBodies& awake = model_.awake.bodies;
  const Body& a = model_.bodies[pair.a];
  const Body& b = model_.bodies[pair.b];
  const Vec3& normal = hit.patch.normal;
  const Vec3d point = a.worldCenter() + Vec3d(manifold.anchorA - paths_.remainderAt(pair.a, hit.time));
  const InverseMassProperties inverses[] = {inverseMassOf(a), inverseMassOf(b)};
  const Twist before[] = {model_.velocityOf(pair.a), model_.velocityOf(pair.b)};
  Twist after[] = {before[0], before[1]};
  if (speed > 0) {
    // To friction, a conveyor's surface is the same as a motion of its body.
    const Float4 conveyed = pack(conveyedSlideOf(model_, manifold));
    after[0].linear -= conveyed;
    manifold.stepImpulse = solveImpact(manifold, inverses, after);
    if (manifold.isConveyed) after[0].linear += conveyed;
    events_.reportImpact(contact, manifold, point - Vec3d(normal * manifold.leastSeparation()), speed);
  }

  // The bodies go on from the hit with their new velocities. If that leaves them in each other, as it does when the
  // blow only sets them turning, they are moved apart as an impulse would move them.
  const float seconds = speed > 0 ? min((1 - hit.time) * model_.settings.timestep, hit.depth / speed) : 0;
  Vec3 shifts[] = {xyz(after[0].linear - before[0].linear) * seconds,
                   xyz(after[1].linear - before[1].linear) * seconds};
  const Vec3 mobility = xyz(inverses[0].inverseMass + inverses[1].inverseMass) * normal;
  const float lack = max(hit.depth - dot(shifts[1] - shifts[0], normal), 0.0F);
  const float push = lack / dot(mobility, normal);
  shifts[0] -= xyz(inverses[0].inverseMass) * normal * push;
  shifts[1] += xyz(inverses[1].inverseMass) * normal * push;
  const bool isALighter = lighterOf(model_, pair.a, pair.b) == pair.a;
  if (paths_.addYield(isALighter ? pair.a : pair.b, a.type) == mostYields(a.type)) {
    const Vec3 back = hit.clearCenterB - b.centerOffset();
    shifts[0] = isALighter ? -back * freeAxes(a.lockedPosition) : Vec3{};
    shifts[1] = isALighter ? Vec3{} : back * freeAxes(b.lockedPosition);
  }

  // A body that scenery has held up must not keep the speed of a fall that it did not make.
  if (!a.isDynamic()) {
    const float leaving = dot(xyz(after[1].linear - before[0].linear), normal);
    const float work = dot(model_.gravityOf(b), shifts[1]);
    const float left = mulSign(sqrt(max(square(leaving) + 2 * work, 0.0F)), leaving);
    if (work < 0 && isFinite(b.mass)) after[1].linear += pack(normal * freeAxes(b.lockedPosition) * (left - leaving));
  } else {
    awake.velocities[awake.indexOf(pair.a)] = after[0];
  }
  awake.velocities[awake.indexOf(pair.b)] = after[1];

  paths_.setCarrier(pair.b, speed == 0 && (a.isDynamic() || paths_.angleAfter(pair.a, 0) > 0) ? pair.a : noId);
  const bool isABent = deflect(pair.a, hit.time, shifts[0], isALighter);
  const bool isBBent = deflect(pair.b, hit.time, shifts[1], !isALighter);
  broadphase_.commit();
  if (isABent) findMeetings(pair.a, 0);
  if (isBBent) findMeetings(pair.b, 0);
  return true;
}

void Continuous::queueMeetings() {
  const Meeting* last = nullptr;
  for (const Meeting& meeting : found_.collect([](const Meeting& item) { return item.order(); })) {
    if ((last == nullptr || last->order() != meeting.order()) && queue_.push(meeting))
      std::push_heap(queue_.begin(), queue_.end(), isLater);
    last = &meeting;
  }
}

// A path may have been bent since a meeting was queued, so the pair is cast again. If it is no longer the earliest,
// it goes back in the queue.
void Continuous::resolveMeetings() {
  for (queueMeetings(); !queue_.empty(); queueMeetings()) {
    std::pop_heap(queue_.begin(), queue_.end(), isLater);
    const Meeting meeting = queue_.pop();
    const PathHit hit = cast(meeting, contacts_.find(meeting.a, meeting.b), 0);
    if (hit.time > 1) continue;
    if (queue_.empty() || hit.time <= max(meeting.time, queue_[0].time)) {
      if (!resolve(meeting, hit)) queue_.clear();
    } else {
      found_.push(0, {hit.time, meeting.a, meeting.b});
    }
  }
}

/// Returns whether a fast body may have left its forecast. One that nothing acted on has not, and nor has a kinematic
/// one.
bool Continuous::mayHaveStrayed(Id bodyIndex) const {
  const Body& body = model_.bodies[bodyIndex];
  const AwakeBodies& awake = model_.awake.bodies;
  return body.isDynamic() && body.firstCollider != noId &&
         (awake.records[awake.indexOf(bodyIndex)].colors != 0 || (flagsOf(bodyIndex) & bodyFlag::mustSweep) != 0 ||
          !(deviationOf(bodyIndex) < deviationShare / 2 * body.innerRadius));
}

// Reading the active list in order is far quicker than following each body's linked contacts, and it tells at once
// that most pairs have not used up their gaps.
void Continuous::findMeetingsOfContacts(Range range, int worker) {
  const AwakeBodies& awake = model_.awake.bodies;
  for (const ActiveContact& active : partOf(contacts_.active().span(), range)) {
    const int a = awake.indexOf(active.bodyA), b = awake.indexOf(active.bodyB);
    const int flags = awake.flags[a] | awake.flags[b];
    if ((flags & bodyFlag::strayed) == 0) continue;
    const float cost = recycleCostOf(awake.deltas[b].translation - awake.deltas[a].translation,
                                     awake.deltas[a].rotationalSweep + awake.deltas[b].rotationalSweep,
                                     active.separatingAxis, active.rotationShare);
    if (cost < active.recycleDistance && active.separatingAxis != Vec3{} && (flags & bodyFlag::mustSweep) == 0)
      continue;
    const bool isA = (awake.flags[a] & bodyFlag::strayed) != 0;
    findMeeting(isA ? active.bodyA : active.bodyB, isA ? active.bodyB : active.bodyA, active.contact, worker);
  }
}

void Continuous::sweepFastBodies() {
  const AwakeBodies& awake = model_.awake.bodies;
  fast_.clear();
  awake.forEachWith(bodyFlag::fast, [&](int awakeIndex) { fast_.push(awake.records[awakeIndex].body); });
  if (fast_.empty() || !paths_.reset()) return;

  int strayedCount = 0;
  for (const Id body : fast_) {
    // A fat AABB must hold the end of its body's path, so that the bodies which crossed that path can find it.
    if ((flagsOf(body) & bodyFlag::mayLeaveAabb) != 0 && broadphase_.enlargeAabb(body))
      flagsOf(body) |= bodyFlag::leftAabb;
    if ((flagsOf(body) & bodyFlag::leftAabb) != 0 || !mayHaveStrayed(body)) continue;
    flagsOf(body) |= bodyFlag::strayed;
    ++strayedCount;
  }
  broadphase_.commit();
  const bool readsContacts = strayedCount > contacts_.active().size() / contactsPerListWalk;
  jobs_.forEachRange({0, readsContacts ? contacts_.active().size() : 0}, 256,
                     [&](Range range, int worker) { findMeetingsOfContacts(range, worker); });
  jobs_.forEachRange({0, fast_.size()}, 32, [&](Range range, int worker) {
    for (const Id body : partOf(fast_.span(), range)) {
      const bool isDone = readsContacts && (flagsOf(body) & bodyFlag::strayed) != 0;
      if (!isDone && mayHaveStrayed(body)) findMeetings(body, worker);
    }
  });
  resolveMeetings();
  sensors_.report(fast_.span());
}

}  // namespace engine
