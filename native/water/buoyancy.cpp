#include "water/buoyancy.h"

#include "water/floating_body.h"

namespace engine {
namespace {

/// Bodies that follow each other are mostly in the same few waters.
constexpr int mostCachedVolumes = 16;

/// Returns null if memory runs out.
const WaterVolume* cachedVolume(const Model& model, Array<WaterVolume>& volumes, Id body, Id collider) {
  for (const WaterVolume& volume : volumes) {
    if (volume.collider == collider) return &volume;
  }
  if (volumes.size() == mostCachedVolumes) volumes.clear();
  return volumes.push(WaterVolume(model, body, collider)) ? &volumes.back() : nullptr;
}

}  // namespace

/// Also wakes what is in water that moves, such as a tide. Returns false if memory runs out.
bool Buoyancy::findBodiesInWater() {
  const AwakeBodies& awake = model_.awake.bodies;
  isNearWater_.clear();
  for (int i = 0; i < contacts_.active().size(); ++i) {
    const ActiveContact active = contacts_.active()[i];
    for (const auto& [water, body] : {std::pair(active.bodyA, active.bodyB), std::pair(active.bodyB, active.bodyA)}) {
      if (!model_.bodies[water].hasWater || !model_.bodies[body].isDynamic()) continue;
      // Two dynamic bodies that kept each other awake could never sleep.
      const bool isStirred = model_.bodies[water].isDynamic() ? model_.isAwake(water) && !model_.isAwake(body) &&
                                                                    awake.records[awake.indexOf(water)].restTime == 0
                                                              : model_.hasVelocity(water);
      if (isStirred && contacts_[active.contact].sensing != 0) islands_.wake(body);
      if (!isNearWater_.extend(awake.indexLimit(), false)) return false;
      isNearWater_[awake.indexOf(body)] = true;
    }
  }
  return true;
}

void Buoyancy::applyTo(int awakeIndex, Cache& cache) {
  AwakeBody& record = model_.awake.bodies.records[awakeIndex];
  const Body& body = model_.bodies[record.body];
  // A capsule is far roomier than the person in it, and would float like a cork.
  if (!isFinite(body.mass) || characters_.has(record.body)) return;
  FloatingBody floating(model_, record.body);
  model_.forEachCollider(body, [&](Id, const Collider& part) {
    if (part.sensor || !part.hasVolume()) return;
    floating.beginPart(part);
    contacts_.forEachOf(body, [&](Id contact, Id other) {
      if (!model_.bodies[other].hasWater || contacts_[contact].isDisabled) return;
      const auto around = [&] { return boundsOf(model_, body); };
      forEachColliderNear(model_, model_.bodies[other], body.position, around, [&](Id index, const Collider& water) {
        if (!water.isWater || interactionOf(water, part) == Interaction::none) return;
        if (const WaterVolume* volume = cachedVolume(model_, cache.volumes, other, index))
          floating.immerse(*volume, cache.hulls);
      });
    });
  });
  floating.applyTo(record);
}

void Buoyancy::apply(int firstAwakeIndex) {
  if (model_.waterBodyCount == 0 || !findBodiesInWater()) return;
  for (Cache& cache : caches_) {
    cache.volumes.clear();
    cache.hulls.clear();
  }
  jobs_.forEachRange({firstAwakeIndex, max(isNearWater_.size(), firstAwakeIndex)}, 64, [&](Range range, int worker) {
    for (int awakeIndex = range.begin; awakeIndex < range.end; ++awakeIndex) {
      if (isNearWater_[awakeIndex]) applyTo(awakeIndex, caches_[worker]);
    }
  });
}

}  // namespace engine
