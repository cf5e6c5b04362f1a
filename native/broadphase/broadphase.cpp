#include "broadphase/broadphase.h"

#include "broadphase/body_tolerances.h"
#include "broadphase/forecast.h"
#include "math/gather.h"
#include "model/placement.h"

namespace engine {
namespace {

/// The margin of a fat AABB lets a body move without a tree update. It is a fraction of the body's bounding radius, up
/// to a limit in metres. The values follow Box2D.
constexpr float marginFraction = 0.25F;
constexpr float largestMargin = 0.05F;

/// Along each axis, the margin is also at most this fraction of the half extent, so that a flat body in a stack is not
/// paired with those far above and below it.
constexpr float extentFraction = 0.5F;

/// A body whose fat AABB overlaps those of more dynamic bodies than this may be in a crowd. A cube in a pile has about
/// half as many.
constexpr int manyNeighbours = 64;

constexpr TreeKind dynamicTrees[] = {TreeKind::sleeping, TreeKind::awake};

/// A fat AABB is extended by this many steps of predicted motion, so a body that moves steadily seldom needs a new one.
constexpr float stepsAhead = 4;

/// A body that would move by less than this in a step, in metres and radians, gets a forecast of zero.
constexpr float negligibleMotion = 1e-4F;

/// A special value of AwakeBody::aabbClearance, which forces a new fat AABB even if the old one still contains the
/// body.
constexpr float forceNewAabb = -infinity;

Vec3 marginOf(const Aabb& tight, const Body& body) {
  if (body.type == BodyType::staticBody) return {};
  return min(tight.halfSize() * extentFraction, uniform(min(marginFraction * body.boundingRadius, largestMargin)));
}

Aabb withMargin(const Aabb& tight, const Body& body) {
  const Vec3 margin = marginOf(tight, body);
  return {tight.lower - margin, tight.upper + margin};
}

/// Returns an AABB that holds the body at every angle of a rotation, which cannot take it out of its bounding sphere.
Aabb withRotation(const Aabb& tight, const Body& body, float rotationalSweep) {
  if (rotationalSweep == 0) return tight;
  const Aabb turned = inflate(tight, rotationalSweep);
  const Aabb sphere = toWorld(Aabb::around({}, uniform(body.boundingRadius + speculativeDistance)), body.worldCenter());
  return merge(tight, {max(turned.lower, sphere.lower), min(turned.upper, sphere.upper)});
}

/// Returns whether bodies from these two trees can push each other without one of them waking first.
bool canPush(TreeKind a, TreeKind b) {
  if (a == TreeKind::awake || b == TreeKind::awake) return true;
  return (a == TreeKind::kinematic && b == TreeKind::sleeping) || (b == TreeKind::kinematic && a == TreeKind::sleeping);
}

}  // namespace

bool Broadphase::reserve(TreeKind kind, int count, Id idLimit) {
  return trees_[int(kind)].reserve(count, idLimit) && moveBuffer_.reserveMore(count);
}

// Two bodies at rest each cover half of their speculative distance. A body in motion covers all of the increase.
Aabb Broadphase::tightAabb(Id bodyIndex) const {
  const Body& body = model_.bodies[bodyIndex];
  float padding = speculativeDistance / 2;
  if (const float scale = toleranceScale(body); scale < 1) {
    const float fall = length(model_.unscaledGravityOf(body)) * travelPerAcceleration(model_.settings);
    const float distance = speculativeDistanceOf(model_, bodyIndex, scale);
    padding = distance - min(max(scale * speculativeDistance, fall), distance) / 2;
  }
  return toWorld(inflate(engine::boundsOf(model_, body), padding), body.position);
}

void Broadphase::add(Id body) {
  const Body& record = model_.bodies[body];
  hasHadSmallBody_ |= toleranceScale(record) < 1;
  trees_[int(kindOf(body))].insert(body, withMargin(tightAabb(body), record));
  // While the world has no awake or kinematic body, no sensor and no conveyor, a new body can have no pair. Bodies that
  // are added later will find it by their own queries.
  const int movableCount = tree(TreeKind::awake).count() + tree(TreeKind::kinematic).count();
  if (movableCount + model_.sensorBodyCount + model_.conveyorBodyCount > 0) bufferMove(body);
}

void Broadphase::remove(Id body) {
  trees_[int(kindOf(body))].remove(body);
  model_.bodies[body].inMoveBuffer = model_.bodies[body].isCrowded = false;
}

void Broadphase::transfer(Id body) {
  const bool awake = model_.isAwake(body);
  if (model_.bodies[body].isDynamic()) {
    DynamicTree& from = trees_[int(treeFor(BodyType::dynamic, !awake))];
    trees_[int(kindOf(body))].insert(body, from.boundsOf(body));
    from.remove(body);
  }
  // Static and sleeping bodies that were added nearby while this body slept have no pair with it yet.
  if (awake) bufferMove(body);
}

void Broadphase::reset(Id body) {
  Body& record = model_.bodies[body];
  record.isCrowded = false;
  hasHadSmallBody_ |= toleranceScale(record) < 1;
  trees_[int(kindOf(body))].update(body, withMargin(tightAabb(body), record));
  if (const int awakeIndex = model_.awake.bodies.indexOf(body))
    model_.awake.bodies.records[awakeIndex].aabbClearance = 0;
  bufferMove(body);
}

void Broadphase::bufferMove(Id body) {
  Body& record = model_.bodies[body];
  if (record.inMoveBuffer) return;
  record.inMoveBuffer = moveBuffer_.push(body);
  if (!record.inMoveBuffer) bufferAllMoves();
}

void Broadphase::updateAabb(int awakeIndex, bool coverForecast, int worker) {
  AwakeBodies& awake = model_.awake.bodies;
  AwakeBody& record = awake.records[awakeIndex];
  const Body& body = model_.bodies[record.body];
  const Aabb tight = tightAabb(record.body);
  const StepDelta next = coverForecast ? awake.forecasts[awakeIndex] : forecastOf(model_, awakeIndex);
  const Aabb turned = withRotation(tight, body, next.rotationalSweep);
  if (record.aabbClearance != forceNewAabb) {
    record.aabbClearance = clearance(boundsOf(record.body), coverForecast ? stretch(turned, next.translation) : tight);
    if (record.aabbClearance >= 0) return;
  }
  // A long AABB pairs with everything along its path, so it reaches no more than the body's diameter past the forecast.
  const float steps = min(stepsAhead, 1 + 2 * body.boundingRadius / (length(next.translation) + tiny));
  const Aabb bounds = stretch(withMargin(turned, body), next.translation * steps);
  if (aabbUpdates_.push(worker, {record.body, bounds})) record.aabbClearance = minComponent(marginOf(tight, body));
}

void Broadphase::forecast(int firstAwakeIndex) {
  AwakeBodies& awake = model_.awake.bodies;
  if (awake.count() == 0) return;
  jobs_.forEachRange({firstAwakeIndex, awake.indexLimit()}, 256, [&](Range range, int) {
    for (int awakeIndex = range.begin; awakeIndex < range.end; ++awakeIndex) {
      // To forecast no motion is always safe, and for a body that is nearly still it saves loading the rest of it.
      const Twist& velocity = awake.velocities[awakeIndex];
      const Float4 motion = (abs(velocity.linear) + abs(velocity.angular)) * model_.settings.timestep;
      if (all((motion < negligibleMotion) & (loadRow(awake.forecasts[awakeIndex]) == 0))) continue;

      AwakeBody& record = awake.records[awakeIndex];
      const Body& body = model_.bodies[record.body];
      const StepDelta next = all(motion < negligibleMotion) ? StepDelta{} : forecastOf(model_, awakeIndex);
      const StepDelta last = std::exchange(awake.forecasts[awakeIndex], next);
      record.aabbClearance -= travelBetween({}, next);
      // Such a body has pairs only along its path, so it needs new ones wherever it goes next.
      if (outrunsItself(body, last) || outrunsItself(body, next)) record.aabbClearance = forceNewAabb;
      if (record.aabbClearance < 0) awake.flags[awakeIndex] |= bodyFlag::mayLeaveAabb;
    }
  });
}

void Broadphase::updateAabbs(bool coverForecasts) {
  Array<uint8_t>& flags = model_.awake.bodies.flags;
  if (flags.empty()) return;
  jobs_.forEachRange({1, flags.size()}, 256, [&](Range range, int worker) {
    for (int awakeIndex = range.begin; awakeIndex < range.end; ++awakeIndex) {
      if ((flags[awakeIndex] & bodyFlag::mayLeaveAabb) == 0) continue;
      flags[awakeIndex] &= uint8_t(~bodyFlag::mayLeaveAabb);
      updateAabb(awakeIndex, coverForecasts, worker);
    }
  });
  const auto byAwakeIndex = [&](const AabbUpdate& item) { return model_.awake.bodies.indexOf(item.body); };
  for (const AabbUpdate& item : aabbUpdates_.collect(byAwakeIndex)) {
    trees_[int(kindOf(item.body))].update(item.body, item.bounds);
    bufferMove(item.body);
  }
}

void Broadphase::invalidateAabb(int awakeIndex) {
  model_.awake.bodies.records[awakeIndex].aabbClearance = forceNewAabb;
  model_.awake.bodies.flags[awakeIndex] |= bodyFlag::mayLeaveAabb;
}

bool Broadphase::enlargeAabb(Id bodyIndex) {
  const Body& body = model_.bodies[bodyIndex];
  const Aabb bounds = toWorld(engine::boundsOf(model_, body), body.position);
  const Aabb fat = boundsOf(bodyIndex);
  if (clearance(fat, bounds) >= 0) return false;
  trees_[int(kindOf(bodyIndex))].update(bodyIndex, merge(fat, bounds));
  invalidateAabb(model_.awake.bodies.indexOf(bodyIndex));
  return true;
}

void Broadphase::commit() {
  for (DynamicTree& tree : trees_) tree.commit();
}

bool Broadphase::mayInteract(const Body& a, const Body& b, bool solid) const {
  if (a.firstCollider == noId || b.firstCollider == noId) return false;
  // Sensors and conveyors act on sleeping bodies too.
  if (!(solid || a.hasSensor || b.hasSensor || a.hasConveyor || b.hasConveyor)) return false;
  // The narrow phase filters the colliders of a compound.
  const Collider& first = model_.colliders[a.firstCollider];
  const Collider& second = model_.colliders[b.firstCollider];
  return first.next != noId || second.next != noId || layersMatch(first, second);
}

/// If both bodies are in the move buffer, the one with the lower index reports the pair, unless that one is crowded.
ENGINE_INLINE bool Broadphase::mustReport(Id bodyIndex, Id other) const {
  const Body& record = model_.bodies[other];
  return other > bodyIndex || (other != bodyIndex && (!record.inMoveBuffer || record.isCrowded));
}

/// Returns false if the first body outruns itself and its path misses the other's fat AABB. A bullet that flies
/// aslant through a pile would otherwise pair with all of it.
bool Broadphase::isOnPath(Id bodyIndex, Id other) const {
  const AwakeBodies& awake = model_.awake.bodies;
  const Body& body = model_.bodies[bodyIndex];
  const StepDelta& forecast = awake.forecasts[awake.indexOf(bodyIndex)];
  if (!outrunsItself(body, forecast)) return true;
  // The axes that can separate a segment from a box, besides the box's own, are at right angles to both.
  const Aabb bounds = inflate(boundsOf(other), body.boundingRadius + largestMargin + speculativeDistance);
  const Vec3 half = bounds.halfSize();
  const Vec3 along = abs(forecast.translation);
  const Vec3 across = abs(cross(Vec3(body.worldCenter()) - bounds.center(), forecast.translation));
  const Vec3 reach{half.y * along.z + half.z * along.y, half.z * along.x + half.x * along.z,
                   half.x * along.y + half.y * along.x};
  return !(maxComponent(across - reach * (1 + 16 * epsilon)) > 0);
}

ENGINE_INLINE bool Broadphase::isNewPair(Id a, Id b, bool solid, const PairMap& known) const {
  return known.find(pairKey(a, b)) == noId && mayInteract(model_.bodies[a], model_.bodies[b], solid) &&
         isOnPath(a, b) && isOnPath(b, a);
}

bool Broadphase::mustQuery(TreeKind own, TreeKind kind) const {
  const bool sensed = model_.sensorBodyCount + model_.conveyorBodyCount > 0 &&
                      !(own == TreeKind::staticBodies && kind == TreeKind::staticBodies);
  return tree(kind).count() > 0 && (sensed || canPush(own, kind));
}

void Broadphase::findPairsIn(TreeKind kind, Id bodyIndex, const PairMap& known, int worker) {
  const TreeKind own = kindOf(bodyIndex);
  if (!mustQuery(own, kind)) return;
  const bool solid = canPush(own, kind);
  const Body& body = model_.bodies[bodyIndex];
  tree(kind).query(tree(own).boundsOf(bodyIndex), [&](Id other) {
    if (!mustReport(bodyIndex, other) || !isNewPair(bodyIndex, other, solid, known)) return;
    const Body& record = model_.bodies[other];
    if (body.hasSensor || record.hasSensor || !passThrough(body, record))
      newPairs_.push(worker, pairKey(bodyIndex, other));
  });
}

/// Finds a body's pairs with dynamic bodies, unless it has more than `manyNeighbours`. It then returns false and
/// reports none, because the ones that it met first depend on the shape of the trees.
bool Broadphase::findFewDynamicPairs(Id bodyIndex, const PairMap& known, int worker) {
  const TreeKind own = kindOf(bodyIndex);
  Id neighbours[manyNeighbours];
  int count = 0;
  int sleeperCount = 0;
  for (const TreeKind kind : dynamicTrees) {
    sleeperCount = count;
    if (!mustQuery(own, kind)) continue;
    tree(kind).query(tree(own).boundsOf(bodyIndex), [&](Id other) {
      if (count < manyNeighbours) neighbours[count] = other;
      return ++count <= manyNeighbours;
    });
  }
  if (count > manyNeighbours) return false;
  for (int i = 0; i < count; ++i) {
    const bool solid = i >= sleeperCount || own == TreeKind::awake;
    if (mustReport(bodyIndex, neighbours[i]) && isNewPair(bodyIndex, neighbours[i], solid, known))
      newPairs_.push(worker, pairKey(bodyIndex, neighbours[i]));
  }
  return true;
}

std::span<const Id> Broadphase::beginPairs(const PairMap& known) {
  if (std::exchange(allMoved_, false)) {
    for (Id bodyIndex = 0; bodyIndex < model_.bodies.idLimit(); ++bodyIndex) {
      if (model_.bodies[bodyIndex].inUse && model_.bodies[bodyIndex].enabled) bufferMove(bodyIndex);
    }
  }
  if (moveBuffer_.empty()) return {};
  commit();
  jobs_.forEachRange({0, moveBuffer_.size()}, 64, [&](Range range, int worker) {
    for (int i = range.begin; i < range.end; ++i) {
      const Id bodyIndex = moveBuffer_[i];
      const Body& body = model_.bodies[bodyIndex];
      if (!body.inMoveBuffer) continue;
      for (const TreeKind kind : {TreeKind::staticBodies, TreeKind::kinematic})
        findPairsIn(kind, bodyIndex, known, worker);
      if (!body.isDynamic()) {
        for (const TreeKind kind : dynamicTrees) findPairsIn(kind, bodyIndex, known, worker);
      } else if (!body.isCrowded && !findFewDynamicPairs(bodyIndex, known, worker)) {
        busyBodies_.push(worker, bodyIndex);
      }
    }
  });
  for (const Id bodyIndex : busyBodies_.collect([](Id body) { return body; })) {
    if (deferred_.empty() || deferred_.back() != bodyIndex) deferred_.push(bodyIndex);
  }
  return deferred_.span();
}

void Broadphase::findUncrowded(const Aabb& region, Array<Id>& found) {
  if (region.lower.x > region.upper.x) return;
  commit();
  for (const TreeKind kind : dynamicTrees) {
    tree(kind).query(region, [&](Id body) {
      if (!model_.bodies[body].isCrowded) found.push(body);
    });
  }
}

// A crowded body cannot query the dynamic trees, since it would visit its whole crowd. The few dynamic bodies that can
// meet it query in its place.
void Broadphase::deferCarriersAndSensors() {
  Aabb region = Aabb::empty();
  float leastRadius = infinity;
  for (const Id bodyIndex : moveBuffer_) {
    if (!model_.bodies[bodyIndex].isCrowded) continue;
    region = merge(region, boundsOf(bodyIndex));
    leastRadius = min(leastRadius, model_.bodies[bodyIndex].boundingRadius);
  }
  const int first = deferred_.size();
  findUncrowded(region, deferred_);
  for (int i = deferred_.size() - 1; i >= first; --i) {
    const Body& body = model_.bodies[deferred_[i]];
    if (!body.hasSensor && body.boundingRadius <= carrierRatio * leastRadius) deferred_.swapRemove(i);
  }
}

std::span<const uint64_t> Broadphase::finishPairs(const PairMap& known) {
  deferCarriersAndSensors();
  sortValues(deferred_.span());
  jobs_.forEachRange({0, deferred_.size()}, 8, [&](Range range, int worker) {
    for (int i = range.begin; i < range.end; ++i) {
      if (model_.bodies[deferred_[i]].isCrowded || (i > 0 && deferred_[i] == deferred_[i - 1])) continue;
      for (const TreeKind kind : dynamicTrees) findPairsIn(kind, deferred_[i], known, worker);
    }
  });
  deferred_.clear();
  clearMoveBuffer();
  // Sorting makes the order independent of the trees' structure, which depends on when the user ran queries.
  return newPairs_.collect([](uint64_t key) { return key; });
}

void Broadphase::clearMoveBuffer() {
  for (const Id bodyIndex : moveBuffer_) model_.bodies[bodyIndex].inMoveBuffer = false;
  moveBuffer_.clear();
}

void Broadphase::registerState(StateRegistry& state) {
  if (state.includesLookups) {
    for (DynamicTree& tree : trees_) tree.registerState(state);
  }
  state.add(moveBuffer_);
  state.addValue(allMoved_);
  state.addValue(hasHadSmallBody_);
}

}  // namespace engine
