#include "contacts/proximity.h"

#include "model/placement.h"

namespace engine {

bool isWithin(const Model& model, const Body& owner, const Collider& collider, const Body& other, float distance) {
  if (collider.sensor && !collider.isWater) return false;
  // A light body floats on less water than any penetration that the caller may ask for.
  if (collider.isWater) distance = max(distance, 0.0F);
  const Interaction wanted = collider.isWater ? Interaction::sensor : Interaction::solid;
  const Placed placed = place(model, owner, collider, other.position);
  const auto around = [&] { return inflate(placed.bounds(), speculativeDistance); };
  bool within = false;
  forEachColliderNear(model, other, other.position, around, [&](Id, const Collider& otherCollider) {
    if (within || interactionOf(collider, otherCollider) != wanted) return;
    within =
        separationBetween(placed, place(model, other, otherCollider, other.position), speculativeDistance) < distance;
  });
  return within;
}

bool areWithin(const Model& model, const Body& a, const Body& b, float distance) {
  bool within = false;
  model.forEachCollider(
      a, [&](Id, const Collider& collider) { within = within || isWithin(model, a, collider, b, distance); });
  return within;
}

bool findSensed(const Model& model, const Body& sensor, const Body& visitor, Id* colliders) {
  colliders[0] = sensor.firstCollider;
  colliders[1] = visitor.firstCollider;
  float least = infinity;
  const Vec3d& origin = visitor.position;
  model.forEachCollider(sensor, [&](Id ownIndex, const Collider& own) {
    if (!own.sensor) return;
    const Placed placed = place(model, sensor, own, origin);
    const auto around = [&] { return inflate(placed.bounds(), slop); };
    forEachColliderNear(model, visitor, origin, around, [&](Id theirIndex, const Collider& theirs) {
      if (interactionOf(own, theirs) != Interaction::sensor) return;
      const float separation = separationBetween(placed, place(model, visitor, theirs, origin), slop);
      if (separation >= least) return;
      least = separation;
      colliders[0] = ownIndex;
      colliders[1] = theirIndex;
    });
  });
  return least < 0;
}

}  // namespace engine
