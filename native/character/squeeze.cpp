#include "character/squeeze.h"

#include "model/body_shape.h"

namespace engine {
namespace {

/// A contact of a body that has borne a load in this step.
struct Load {
  /// The other body, and the vector from its centre of mass to the contact.
  Id body = noId;
  Vec3 anchor{};
  /// The normal points into the other body.
  Vec3 normal{};
  float impulse = 0;
};

/// Returns the greatest load on a body from the side that `direction` points to. If that is zero, it returns the
/// greatest load from any dynamic body.
Load greatestLoad(const Model& model, const ContactSet& contacts, Id body, const Vec3& direction) {
  Load load;
  contacts.forEachOf(model.bodies[body], [&](Id contact, Id other) {
    contacts.forEachManifold(contacts[contact], [&](Id manifoldIndex) {
      const Manifold& manifold = model.manifolds[manifoldIndex];
      const bool isA = manifold.bodyA == other;
      const Vec3 normal = isA ? -manifold.normal : manifold.normal;
      const bool counts =
          direction == Vec3{} ? model.bodies[other].isDynamic() : dot(normal, direction) > pinningCosine;
      if (counts && manifold.stepImpulse > load.impulse)
        load = {other, isA ? manifold.anchorA : manifold.anchorB, normal, manifold.stepImpulse};
    });
  });
  return load;
}

/// Follows the load on a character along a direction, through crates and other characters, and returns where it meets
/// the heaviest body. Its impulse is the least on the way, and zero if no body is heavier than the character.
[[gnu::noinline, gnu::cold]] Load findJaw(const Model& model, const ContactSet& contacts,
                                          const CharacterSet& characters, Id body, const Vec3& direction) {
  Load jaw;
  float heaviest = model.bodies[body].mass;
  float impulse = infinity;
  for (int depth = 0; depth <= maxBodiesBetween; ++depth) {
    Load load = greatestLoad(model, contacts, body, direction);
    if (load.body == noId) break;
    body = load.body;
    load.impulse = impulse = min(impulse, load.impulse);
    const Body& record = model.bodies[body];
    if (!record.isDynamic()) return load;
    if (record.mass <= heaviest || characters.has(body)) continue;
    heaviest = record.mass;
    jaw = load;
  }
  return jaw;
}

}  // namespace

[[gnu::noinline, gnu::cold]] void absorbRebound(Model& model, const ContactSet& contacts,
                                                const CharacterSet& characters, Id character) {
  const Vec3 axis = greatestLoad(model, contacts, character, {}).normal;
  if (axis == Vec3{}) return;
  AwakeBodies& awake = model.awake.bodies;
  struct {
    int awakeIndex = 0;
    /// The change of velocity from a unit impulse outwards.
    Twist response{};
  } sides[2];
  float partingSpeed = 0, inverseMass = 0, limit = infinity;
  Vec3 outwards = axis;
  for (auto& side : sides) {
    const Load jaw = findJaw(model, contacts, characters, character, outwards);
    if (jaw.body == noId) return;
    limit = min(limit, jaw.impulse);
    partingSpeed += dot(model.velocityAt(jaw.body, jaw.anchor), outwards);
    if (const Body& body = model.bodies[jaw.body]; body.isDynamic()) {
      const Vec3 linear = outwards * freeAxes(body.lockedPosition) / body.mass;
      const Vec3 angular = worldInverseInertia(body) * cross(jaw.anchor, outwards);
      inverseMass += dot(linear + cross(angular, jaw.anchor), outwards);
      side = {awake.indexOf(jaw.body), {pack(linear), pack(angular)}};
    }
    outwards = -axis;
  }
  if (partingSpeed <= 0 || inverseMass <= 0) return;
  const float impulse = min(partingSpeed / inverseMass, limit);
  for (const auto& [awakeIndex, response] : sides) {
    if (awakeIndex == 0) continue;
    awake.velocities[awakeIndex].linear -= response.linear * impulse;
    awake.velocities[awakeIndex].angular -= response.angular * impulse;
  }
}

}  // namespace engine
