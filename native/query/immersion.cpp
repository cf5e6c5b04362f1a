#include "query/immersion.h"

#include "model/water_volume.h"

namespace engine {
namespace {

/// Water reaches this far below its bottom, in metres, so that feet which stand on the bed of a pond are in it.
constexpr float bedAllowance = speculativeDistance;

}  // namespace

Immersion immersionAt(const Model& model, const ContactSet& contacts, const Broadphase& broadphase, Id visitor,
                      const Vec3d& point) {
  Immersion deepest;
  const Body& body = model.bodies[visitor];
  if (model.waterBodyCount == 0 || body.firstCollider == noId) return deepest;
  const auto visit = [&](Id bodyIndex) {
    if (!model.bodies[bodyIndex].hasWater || bodyIndex == visitor || contacts.isPairDisabled(bodyIndex, visitor))
      return;
    model.forEachCollider(model.bodies[bodyIndex], [&](Id colliderIndex, const Collider& collider) {
      if (!collider.isWater || !layersMatch(collider, model.colliders[body.firstCollider])) return;
      const WaterVolume volume(model, bodyIndex, colliderIndex);
      const Vec3 local = volume.toLocal(point);
      if (!overlap(inflate(volume.bounds, bedAllowance), {local, local})) return;
      // A tie goes to the lower index, since the order of the visits depends on the shape of the trees.
      const bool isDeeper = -local.y > deepest.depth || (-local.y == deepest.depth && colliderIndex < deepest.collider);
      if (isDeeper && volume.distanceOutside(local) <= bedAllowance)
        deepest = {-local.y, volume.water.density, volume.velocityAt(model, point), bodyIndex, colliderIndex};
    });
  };
  broadphase.queryAround(body, toWorld(Aabb::around({}, uniform(bedAllowance)), point), visit);
  return deepest;
}

}  // namespace engine
