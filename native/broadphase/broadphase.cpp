#include "broadphase/broadphase.h"

#include "model/placement.h"

namespace engine {
namespace {

/// Room to move without touching the tree: a share of the body's reach, up to a limit. The figures follow Box2D.
constexpr float marginShare = 0.25F;
constexpr float largestMargin = 0.05F;

/// A box is stretched along this many steps of the body's way, so that a steady mover seldom needs a new one.
constexpr float stepsAhead = 4;

/// A slack that no travel gives: the box is to be replaced, whether it still holds the body or not.
constexpr float replaceBounds = -infinity;

float marginOf(const Body& body) {
  return body.type == BodyType::fixed ? 0 : min(marginShare * body.reach, largestMargin);
}

/// Whether bodies from these trees can push each other without one waking first.
bool interact(TreeKind a, TreeKind b) {
  if (a == TreeKind::awake || b == TreeKind::awake) return true;
  return (a == TreeKind::kinematic && b == TreeKind::sleeping) || (b == TreeKind::kinematic && a == TreeKind::sleeping);
}

}  // namespace

bool Broadphase::reserve(TreeKind kind, int count, Id idLimit) {
  return trees_[int(kind)].reserve(count, idLimit) && seekers_.reserveMore(count);
}

Bounds Broadphase::tightBounds(const Body& body) const {
  return toWorld(inflate(engine::boundsOf(model_, body), speculativeDistance / 2), body.position);
}

void Broadphase::add(Id body) {
  const Body& record = model_.bodies[body];
  trees_[int(kindOf(body))].insert(body, inflate(tightBounds(record), marginOf(record)));
  // Until something can move or sense, a level's bodies have nothing to find. What comes later will find them.
  const int movers = tree(TreeKind::awake).count() + tree(TreeKind::kinematic).count();
  if (movers + model_.sensorBodyCount > 0) seekPairs(body);
}

void Broadphase::remove(Id body) {
  trees_[int(kindOf(body))].remove(body);
  model_.bodies[body].seeksPairs = false;
}

void Broadphase::transfer(Id body) {
  const bool awake = model_.isAwake(body);
  if (model_.bodies[body].isDynamic()) {
    DynamicTree& from = trees_[int(treeFor(BodyType::dynamic, !awake))];
    trees_[int(kindOf(body))].insert(body, from.boundsOf(body));
    from.remove(body);
  }
  // What came near while it slept made no pair with it.
  if (awake) seekPairs(body);
}

void Broadphase::reset(Id body) {
  const Body& record = model_.bodies[body];
  trees_[int(kindOf(body))].update(body, inflate(tightBounds(record), marginOf(record)));
  if (const int slot = model_.awake.bodies.slotOf(body)) model_.awake.bodies.records[slot].boundsSlack = 0;
  seekPairs(body);
}

void Broadphase::seekPairs(Id body) {
  Body& record = model_.bodies[body];
  if (record.seeksPairs) return;
  record.seeksPairs = seekers_.push(body);
  if (!record.seeksPairs) seekAllPairs();
}

void Broadphase::followBody(int slot, int worker) {
  AwakeBodies& awake = model_.awake.bodies;
  AwakeBody& record = awake.records[slot];
  const Body& body = model_.bodies[record.body];
  const Bounds tight = tightBounds(body);
  if (record.boundsSlack != replaceBounds) {
    record.boundsSlack = clearance(boundsOf(record.body), tight);
    if (record.boundsSlack >= 0) return;
  }
  // A long box would pair with all that it passes, so a fast body looks no farther ahead than its own size.
  const Vec3 shift = awake.travels[slot].shift;
  const Vec3 ahead = shift * min(stepsAhead, 2 * body.reach / (length(shift) + tiny));
  const Bounds bounds = stretch(inflate(tight, marginOf(body)), ahead);
  if (newBounds_.push(worker, {record.body, bounds})) record.boundsSlack = marginOf(body);
}

void Broadphase::followBodies() {
  Array<uint8_t>& notices = model_.awake.bodies.notices;
  jobs_.forEachRange({1, notices.size()}, 256, [&](Range range, int worker) {
    for (int slot = range.begin; slot < range.end; ++slot) {
      if ((notices[slot] & notice::mayLeaveBounds) == 0) continue;
      notices[slot] &= uint8_t(~notice::mayLeaveBounds);
      followBody(slot, worker);
    }
  });
  const auto bySlot = [&](const NewBounds& item) { return model_.awake.bodies.slotOf(item.body); };
  for (const NewBounds& item : newBounds_.collect(bySlot)) {
    trees_[int(kindOf(item.body))].update(item.body, item.bounds);
    seekPairs(item.body);
  }
}

void Broadphase::cover(Id body, const Bounds& bounds) {
  AwakeBodies& awake = model_.awake.bodies;
  trees_[int(kindOf(body))].update(body, merge(boundsOf(body), bounds));
  awake.records[awake.slotOf(body)].boundsSlack = replaceBounds;
  awake.notices[awake.slotOf(body)] |= notice::mayLeaveBounds;
}

void Broadphase::commit() {
  for (DynamicTree& tree : trees_) tree.commit();
}

bool Broadphase::mayMeet(const Body& a, const Body& b, bool solid) const {
  if (a.firstCollider == noId || b.firstCollider == noId || !(solid || a.hasSensor || b.hasSensor)) return false;
  // The narrow phase filters the colliders of a compound.
  const Collider& first = model_.colliders[a.firstCollider];
  const Collider& second = model_.colliders[b.firstCollider];
  return first.next != noId || second.next != noId || first.filter.meets(second.filter);
}

void Broadphase::findPairsOf(Id id, const PairMap& known, int worker) {
  const Body& body = model_.bodies[id];
  const TreeKind own = kindOf(id);
  const Bounds bounds = tree(own).boundsOf(id);
  for (const TreeKind kind : {TreeKind::fixed, TreeKind::kinematic, TreeKind::sleeping, TreeKind::awake}) {
    const bool solid = interact(own, kind);
    const bool sensed = model_.sensorBodyCount > 0 && !(own == TreeKind::fixed && kind == TreeKind::fixed);
    if (tree(kind).count() == 0 || !(solid || sensed)) continue;
    tree(kind).query(bounds, [&](Id other) {
      // Of two seekers, the one with the lower id reports the pair.
      if (other <= id && model_.bodies[other].seeksPairs) return;
      const uint64_t key = pairKey(id, other);
      if (known.find(key) == noId && mayMeet(body, model_.bodies[other], solid)) newPairs_.push(worker, key);
    });
  }
}

std::span<const uint64_t> Broadphase::findPairs(const PairMap& known) {
  if (std::exchange(allSeek_, false)) {
    for (Id id = 0; id < model_.bodies.idLimit(); ++id) {
      if (model_.bodies[id].inUse && model_.bodies[id].enabled) seekPairs(id);
    }
  }
  if (seekers_.empty()) return {};
  commit();
  jobs_.forEachRange({0, seekers_.size()}, 64, [&](Range range, int worker) {
    for (int i = range.begin; i < range.end; ++i) {
      if (model_.bodies[seekers_[i]].seeksPairs) findPairsOf(seekers_[i], known, worker);
    }
  });
  forgetSeekers();
  // Sorted, they owe nothing to the shape of the trees, which depends on when the user ran queries.
  return newPairs_.collect([](uint64_t key) { return key; });
}

void Broadphase::forgetSeekers() {
  for (const Id id : seekers_) model_.bodies[id].seeksPairs = false;
  seekers_.clear();
}

void Broadphase::registerState(StateRegistry& state) {
  for (DynamicTree& tree : trees_) tree.registerState(state);
  state.add(seekers_);
  state.addValue(allSeek_);
}

}  // namespace engine
