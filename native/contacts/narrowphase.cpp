#include "contacts/narrowphase.h"

#include "base/memory.h"
#include "math/gather.h"

namespace engine {
namespace {

/// A block is small enough that what one pass over it loads is still in the cache for the next pass.
constexpr int contactsPerBlock = 512;
/// A thread takes at least this many contacts at a time.
constexpr int contactsPerJob = 64;

constexpr int typeCount = int(ShapeType::mesh) + 1;
constexpr int kindCount = 2 * typeCount * typeCount;
static_assert(kindCount <= UINT8_MAX);

}  // namespace

void Narrowphase::update(int index, int worker) {
  ActiveContact& active = contacts_.active()[index];
  Contact& contact = contacts_[active.contact];
  const int firstNew = workers_[worker].newManifolds.size();
  ContactChange change{index, worker, {firstNew, firstNew}, 0, false, infinity, 0};
  const int failures = memory::failureCount();
  PairUpdate pairUpdate(model_, ghostFilter_, contact, workers_[worker]);
  pairUpdate.run();
  change.newManifolds.end = workers_[worker].newManifolds.size();
  change.sensing = pairUpdate.sensing;
  change.blockTime = pairUpdate.blockTime;
  change.lastImpactTime = pairUpdate.lastImpactTime;
  contact.needsSweep = pairUpdate.needsSweep;

  const auto sleeps = [&](Id body) { return !model_.isAwake(body) && model_.bodies[body].isDynamic(); };
  const bool idle = !model_.isAwake(active.bodyA) && !model_.isAwake(active.bodyB);
  const bool touchesSleeper = contact.hasManifolds() && (sleeps(active.bodyA) || sleeps(active.bodyB));
  const bool manifoldsChange = pairUpdate.unmatched > 0 || change.newManifolds.end > firstNew;
  if (manifoldsChange || pairUpdate.sensing != contact.sensing || pairUpdate.needsSweep || change.blockTime < 1 ||
      change.lastImpactTime > 0 || idle || touchesSleeper) {
    changes_.push(worker, change);
  }
  active.separatingAxis = pairUpdate.separatingAxis;
  active.rotationShare = pairUpdate.rotationShare;
  active.recycleDistance = memory::failureCount() != failures ? staleRecycleDistance
                           : pairUpdate.needsSweep            ? 0
                                                              : pairUpdate.recycleDistance;
}

int Narrowphase::spendRecycleDistances(Range range, int* stale) {
  const AwakeBodies& awake = model_.awake.bodies;
  ActiveContact* active = contacts_.active().data();
  int staleCount = 0;
  for (int first = range.begin; first < range.end; first += laneCount) {
    const int count = min(laneCount, range.end - first);
    const auto contactOf = [&](int lane) -> const ActiveContact& { return active[first + min(lane, count - 1)]; };
    const Rows apart = gather([&](int lane) { return loadRow(contactOf(lane).separatingAxis); });
    const auto costOf = [&](const Array<StepDelta>& motions) {
      const auto motionOf = [&](Id body) { return loadRow(motions[awake.indexOf(body)]); };
      const Rows relative = gather([&](int lane) {
        return motionOf(contactOf(lane).bodyB) + motionOf(contactOf(lane).bodyA) * Float4(-1, -1, -1, 1);
      });
      return recycleCostOf(relative.xyz, relative.w, apart.xyz, apart.w);
    };
    const Float4 spent = costOf(awake.deltas);
    const Float4 needed = costOf(awake.forecasts);
    for (int lane = 0; lane < count; ++lane) {
      stale[staleCount] = first + lane;
      staleCount += int((active[first + lane].recycleDistance -= laneAt(spent, lane)) < laneAt(needed, lane));
    }
  }
  return staleCount;
}

int Narrowphase::kindOf(const ActiveContact& active) const {
  const auto typeOf = [&](Id body) {
    const Id collider = model_.bodies[body].firstCollider;
    return collider != noId ? int(model_.colliders[collider].type) : 0;
  };
  return (typeOf(active.bodyA) * typeCount + typeOf(active.bodyB)) * 2 + int(contacts_[active.contact].hasManifolds());
}

// The first passes have no branch to mispredict, so their cache misses overlap. The stale pairs are then collided in
// the order of their kinds, since like pairs take the same branches through the same code.
void Narrowphase::collideBlock(Range block, int worker) {
  int stale[contactsPerBlock];
  const int count = spendRecycleDistances(block, stale);
  uint8_t kinds[contactsPerBlock];
  uint16_t starts[kindCount + 1] = {};
  for (int i = 0; i < count; ++i) ++starts[(kinds[i] = uint8_t(kindOf(contacts_.active()[stale[i]]))) + 1];
  for (int kind = 1; count > 0 && kind < kindCount; ++kind) starts[kind] += starts[kind - 1];
  int sorted[contactsPerBlock];
  for (int i = 0; i < count; ++i) sorted[starts[kinds[i]]++] = stale[i];

  for (const int index : std::span(sorted, size_t(count))) {
    const ActiveContact& active = contacts_.active()[index];
    if (contacts_[active.contact].hasManifolds() ||
        overlap(broadphase_.boundsOf(active.bodyA), broadphase_.boundsOf(active.bodyB))) {
      update(index, worker);
    } else {
      changes_.push(worker, {index, worker, {0, 0}, 0, true, infinity, 0});
    }
  }
}

// A forecast runs on through the first heavy thing that it hits. What it hits after that may be a ghost, such as the
// buried side of the next brick in a wall, so it is left to continuous collision. See "a roulette ball" in
// tests/physics/fast-pairs.test.js.
void Narrowphase::dropBlockedImpacts(std::span<const ContactChange> changes) {
  const AwakeBodies& awake = model_.awake.bodies;
  if (!blockTimes_.extend(awake.indexLimit(), infinity)) return;
  const auto timeOf = [&](Id body) -> float& { return blockTimes_[awake.indexOf(body)]; };
  for (const ContactChange& change : changes) {
    const auto noteBlock = [&](Id bodyIndex, Id otherIndex) {
      const Body& body = model_.bodies[bodyIndex];
      const Body& other = model_.bodies[otherIndex];
      const bool isTurnedAside = body.isDynamic() && (!other.isDynamic() || other.mass > unevenMassRatio * body.mass);
      if (isTurnedAside && awake.contains(bodyIndex)) timeOf(bodyIndex) = min(timeOf(bodyIndex), change.blockTime);
    };
    if (change.blockTime >= 1) continue;
    const ActiveContact& active = contacts_.active()[change.index];
    noteBlock(active.bodyA, active.bodyB);
    noteBlock(active.bodyB, active.bodyA);
  }

  for (const ContactChange& change : changes) {
    if (change.lastImpactTime == 0) continue;
    const ActiveContact& active = contacts_.active()[change.index];
    const float blockTime = min(timeOf(active.bodyA), timeOf(active.bodyB));
    if (change.lastImpactTime <= blockTime) continue;
    const auto dropIfLate = [&](Manifold& manifold) {
      if (manifold.impactTime > blockTime) manifold.pointCount = 0;
    };
    contacts_[active.contact].needsSweep = true;
    contacts_.forEachManifold(contacts_[active.contact], [&](Id index) { dropIfLate(model_.manifolds[index]); });
    for (Manifold& manifold : partOf(workers_[change.worker].newManifolds.span(), change.newManifolds))
      dropIfLate(manifold);
  }
  for (const ContactChange& change : changes) {
    const ActiveContact& active = contacts_.active()[change.index];
    if (change.blockTime < 1) timeOf(active.bodyA) = timeOf(active.bodyB) = infinity;
  }
}

std::span<const ContactChange> Narrowphase::collide(Range active) {
  for (Worker& worker : workers_) worker.newManifolds.clear();
  jobs_.forEachRange(active, contactsPerJob, [&](Range range, int worker) {
    for (int first = range.begin; first < range.end; first += contactsPerBlock) {
      collideBlock({first, min(first + contactsPerBlock, range.end)}, worker);
    }
  });
  const std::span<const ContactChange> changes =
      changes_.collect([](const ContactChange& change) { return change.index; });
  dropBlockedImpacts(changes);
  return changes;
}

}  // namespace engine
