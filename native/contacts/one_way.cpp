#include "contacts/one_way.h"

#include "broadphase/body_tolerances.h"
#include "model/surface.h"

namespace engine {
namespace {

/// A platform that is a closed mesh is taken to be at most this much thicker than the body is wide, in metres.
constexpr float thickestSlab = 1;

/// Returns how far a body's point moved along `normal` in the last step. The point is relative to `origin`.
float lastMoveOf(const Model& model, Id bodyIndex, const Vec3d& origin, const Vec3& point, const Vec3& normal) {
  const AwakeBodies& awake = model.awake.bodies;
  const int awakeIndex = awake.indexOf(bodyIndex);
  if (awakeIndex == 0) return 0;
  const Body& body = model.bodies[bodyIndex];
  const auto [translation, sweep] = awake.deltas[awakeIndex];
  const Vec3 arm = point - Vec3(body.worldCenter() - origin);
  const Vec3 earlierArm = rotate(awake.records[awakeIndex].previousRotation * conjugate(body.rotation), arm);
  return dot(translation, normal) + clamp(dot(arm - earlierArm, normal), -sweep, sweep);
}

/// Returns how deep a collider of B is in A's by their manifolds, or a negative number if they have none.
float heldDepth(const Model& model, const Contact* contact, Id colliderA, Id colliderB) {
  float depth = -1;
  for (Id index = contact != nullptr ? contact->firstManifold : noId; index != noId;) {
    const Manifold& manifold = model.manifolds[index];
    if (std::minmax(manifold.colliderA, manifold.colliderB) == std::minmax(colliderA, colliderB))
      depth = max(depth, max(-manifold.leastSeparation(), 0.0F));
    index = manifold.next;
  }
  return depth;
}

/// A table whose legs are still in a platform must not hang from its top. See "a table that gets only its top through"
/// in tests/physics/one-way.test.js.
bool hasOtherPartInside(const Model& model, const Contact* contact, const ColliderPair& pair, const ContactPatch& patch,
                        const Vec3& start, float depth) {
  const Body& body = model.bodies[pair.bodyB];
  bool isInside = false;
  model.forEachCollider(body, [&](Id index, const Collider& collider) {
    if (isInside || index == pair.colliderB || !collider.hasVolume() ||
        interactionOf(model.colliders[pair.colliderA], collider) != Interaction::solid)
      return;
    const Placed part = place(model, body, collider, body.position - Vec3d(start));
    isInside = heightAbove(patch, support(part.asConvex(), -patch.normal)) < -depth &&
               heldDepth(model, contact, pair.colliderA, index) < 0 &&
               separationBetween(pair.a, part, slop) < -slop * toleranceScale(body);
  });
  return isInside;
}

/// Moves `point` just past the first triangle along `direction`. Returns 1 if that triangle's front faces along the
/// direction, -1 if it faces against it, and 0 if there is none within `reach`.
float crossTriangle(const Placed& placed, Vec3& point, const Vec3& direction, float reach) {
  const PlacedMesh mesh = placed.asMesh();
  int triangle = noId;
  const float distance = mesh.castRay(point, direction, reach, triangle).t;
  if (distance > reach) return 0;
  point += direction * (distance + flushHeight);
  const Vec3& scale = placed.shape.size;
  float facing = 0;
  mesh.forEachTriangle(Aabb::around(point, uniform(2 * flushHeight)), [&](const Vec3* corners, int index) {
    const float along = dot(cross(corners[1] - corners[0], corners[2] - corners[0]), direction);
    if (index == triangle) facing = mulSign(1, along * scale.x * scale.y * scale.z);
  });
  return facing;
}

/// A mesh has two sides, so a body within a closed one would land on the inside of its bottom. Only the winding tells
/// that from the lower of two floors. See "a closed mesh" in tests/physics/one-way.test.js.
bool isBottomOfSlab(const ColliderPair& pair, const ContactPatch& patch) {
  Vec3 point{};
  for (const auto& [position, separation] : std::span(patch.points, size_t(patch.count)))
    point += (position - patch.normal * (separation + slop)) / float(patch.count);
  return crossTriangle(pair.a, point, patch.normal, 2 * slop) < 0 &&
         crossTriangle(pair.a, point, patch.normal, 2 * outerRadius(pair.b.shape) + thickestSlab) > 0;
}

}  // namespace

Arrival arrivalInLastStep(const Model& model, const ColliderPair& pair, const ContactPatch& patch) {
  const AwakeBodies& awake = model.awake.bodies;
  const auto moveOf = [&](Id body) {
    return lastMoveOf(model, body, model.bodies[pair.bodyB].position, deepestOf(patch).position, patch.normal);
  };
  return {moveOf(pair.bodyA) - moveOf(pair.bodyB),
          awake.deltas[awake.indexOf(pair.bodyA)].translation - awake.deltas[awake.indexOf(pair.bodyB)].translation};
}

bool passesOneWay(const Model& model, const Contact* contact, const ColliderPair& pair, const ContactPatch& patch,
                  const Arrival& arrival) {
  const Collider& colliderA = model.colliders[pair.colliderA];
  if (!blocksAlong(model, model.bodies[pair.bodyA], colliderA, patch.normal) ||
      !blocksAlong(model, model.bodies[pair.bodyB], model.colliders[pair.colliderB], -patch.normal))
    return true;
  const AwakeBodies& awake = model.awake.bodies;
  const float sweep = awake.deltas[awake.indexOf(pair.bodyB)].rotationalSweep;
  const float earlierDepth = -deepestOf(patch).separation - max(arrival.closing, 0.0F);
  if (const float held = heldDepth(model, contact, pair.colliderA, pair.colliderB); held >= 0) {
    // A manifold may have been recycled, and may lack the corner that has swung down. See "a pile" in
    // tests/physics/one-way.test.js.
    if (earlierDepth > held + speculativeDistance + sweep) return true;
  } else {
    const float depth = slop * toleranceScale(model.bodies[pair.bodyA], model.bodies[pair.bodyB]);
    if (earlierDepth > depth) return true;
    if (colliderA.isOneWay && hasOtherPartInside(model, contact, pair, patch, arrival.start, depth + sweep))
      return true;
  }
  return colliderA.isOneWay && pair.a.isMesh() && isBottomOfSlab(pair, patch);
}

}  // namespace engine
