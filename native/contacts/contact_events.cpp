#include "contacts/contact_events.h"

#include "broadphase/body_tolerances.h"

namespace engine {
namespace {

/// A touch begins within the first distance and ends beyond the second. This hysteresis makes a jittering body report
/// it once. Both are scaled down for a small pair.
constexpr float beginDistance = slop / 5;
constexpr float endDistance = slop;

float approachSpeedAt(const Model& model, const Manifold& manifold, int point) {
  const Vec3 offset = manifold.offsetOf(point);
  const Vec3 closing = model.velocityAt(manifold.bodyA, manifold.anchorA + offset) -
                       model.velocityAt(manifold.bodyB, manifold.anchorB + offset);
  return dot(closing, manifold.normal);
}

}  // namespace

float approachSpeedOf(const Model& model, const Manifold& manifold) {
  float speed = 0;
  for (int point = 0; point < manifold.pointCount; ++point) {
    speed = max(speed, approachSpeedAt(model, manifold, point));
  }
  return speed;
}

float ContactEvents::scaleOf(const Contact& contact) const {
  return toleranceScale(model_.bodies[contact.edges[0].body], model_.bodies[contact.edges[1].body]);
}

float ContactEvents::leastSeparation(const Contact& contact) const {
  float least = infinity;
  contacts_.forEachManifold(
      contact, [&](Id manifoldIndex) { least = min(least, model_.manifolds[manifoldIndex].leastSeparation()); });
  return least;
}

ContactInfo describe(const Model& model, const Manifold& manifold, Id bodyA) {
  ContactInfo info{model.bodies[manifold.bodyB].worldCenter() + Vec3d(manifold.anchorB),
                   manifold.normal,
                   approachSpeedOf(model, manifold),
                   manifold.stepImpulse,
                   manifold.colliderA,
                   manifold.colliderB,
                   manifold.triangle};
  if (manifold.bodyA != bodyA) {
    info.normal = -info.normal;
    std::swap(info.colliderA, info.colliderB);
  }
  return info;
}

const Manifold& hardestManifold(const Model& model, const ContactSet& contacts, const Contact& contact) {
  const Manifold* hardest = &model.manifolds[contact.firstManifold];
  const auto hardness = [](const Manifold& m) { return std::pair(m.stepImpulse, -m.leastSeparation()); };
  contacts.forEachManifold(contact, [&](Id index) {
    if (hardness(model.manifolds[index]) > hardness(*hardest)) hardest = &model.manifolds[index];
  });
  return *hardest;
}

void ContactEvents::catchUp() {
  for (Id bodyIndex = 0; bodyIndex < model_.bodies.idLimit(); ++bodyIndex) {
    contacts_.forEachOf(model_.bodies[bodyIndex], [&](Id contactIndex, Id) {
      Contact& contact = contacts_[contactIndex];
      contact.touchReported = leastSeparation(contact) < beginDistance * scaleOf(contact) &&
                              contacts_.nameTouch(contact, hardestManifold(model_, contacts_, contact));
      contact.impulse = 0;
    });
  }
}

void ContactEvents::noteApproaches() {
  if (!model_.events.wantsContacts()) return;
  for (const ActiveContact& active : contacts_.active()) {
    Contact& contact = contacts_[active.contact];
    contact.approachTime = 1;
    if (contact.touchReported || contact.impulse > 0) continue;
    contact.approachSpeed = 0;
    contacts_.forEachManifold(contact, [&](Id manifoldIndex) {
      const Manifold& manifold = model_.manifolds[manifoldIndex];
      for (int point = 0; point < manifold.pointCount; ++point) {
        const float speed = approachSpeedAt(model_, manifold, point);
        contact.approachSpeed = max(contact.approachSpeed, speed);
        const float closing = speed * model_.settings.timestep;
        if (closing > 0) contact.approachTime = clamp(manifold.separations[point] / closing, 0, contact.approachTime);
      }
    });
  }
}

void ContactEvents::reportImpact(Id contactIndex, const Manifold& manifold, const Vec3d& point, float speed) {
  Contact& contact = contacts_[contactIndex];
  ContactInfo info = describe(model_, manifold, contact.edges[0].body);
  info.point = point;
  info.speed = speed;
  if (model_.events.wants(EventType::impact)) impacts_.addHit(contactIndex, info);
  info.impulse += contact.impulse;
  if (model_.events.wantsContacts() && !contact.touchReported) contacts_.beginTouch(contact, info);
}

/// Returns how far a body has moved since a touch in this step. It came to its first touch along its forecast, and left
/// a later one with its final velocity.
Vec3 ContactEvents::travelSinceTouch(const Contact& contact, Id body) const {
  const AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(body);
  bool isFirst = true;
  contacts_.forEachOf(model_.bodies[body], [&](Id index, Id) {
    const Contact& other = contacts_[index];
    if (other.active != noId && other.hasManifolds() && model_.manifolds[other.firstManifold].stepImpulse > 0)
      isFirst &= other.approachTime >= contact.approachTime;
  });
  if (isFirst)
    return awake.deltas[awakeIndex].translation - awake.forecasts[awakeIndex].translation * contact.approachTime;
  return xyz(awake.velocities[awakeIndex].linear) * ((1 - contact.approachTime) * model_.settings.timestep);
}

void ContactEvents::reportBeginning(Contact& contact) {
  const bool braking = contact.impulse > 0;
  const Manifold& hardest = hardestManifold(model_, contacts_, contact);
  contacts_.forEachManifold(contact, [&](Id index) { contact.impulse += model_.manifolds[index].stepImpulse; });
  if (!braking && leastSeparation(contact) > beginDistance * scaleOf(contact)) {
    // A step can end while the solver is still slowing a body over the last of the gap. The next step completes the
    // impact.
    if (contact.impulse == 0 || approachSpeedOf(model_, hardest) > 0) return;
  }
  ContactInfo info = describe(model_, hardest, contact.edges[0].body);
  if (!braking) info.point -= Vec3d(travelSinceTouch(contact, hardest.bodyB));
  info.speed = contact.approachSpeed;
  info.impulse = contact.impulse;
  contacts_.beginTouch(contact, info);
}

void ContactEvents::report() {
  if (!model_.events.wantsContacts()) return;
  for (const ActiveContact& active : contacts_.active()) {
    Contact& contact = contacts_[active.contact];
    if (contact.touchReported) {
      if (leastSeparation(contact) > endDistance * scaleOf(contact)) contacts_.endTouch(contact);
    } else if (contact.hasManifolds()) {
      reportBeginning(contact);
    }
  }
}

void ContactEvents::list(Id body, Array<BodyContact>& touches) const {
  touches.clear();
  contacts_.forEachOf(model_.bodies[body], [&](Id contact, Id other) {
    contacts_.forEachManifold(contacts_[contact], [&](Id manifoldIndex) {
      const Manifold& manifold = model_.manifolds[manifoldIndex];
      if (manifold.leastSeparation() <= endDistance * scaleOf(contacts_[contact]))
        touches.push({other, describe(model_, manifold, body)});
    });
  });
}

}  // namespace engine
