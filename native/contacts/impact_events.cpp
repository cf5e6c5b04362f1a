#include "contacts/impact_events.h"

#include "broadphase/body_tolerances.h"
#include "contacts/contact_events.h"

namespace engine {
namespace {

/// A blow is over when the bodies close at less than this share of its speed, or after this many steps.
constexpr float spentShare = 0.02F;
constexpr int mostSteps = 4;

/// Two hits of continuous collision are separate blows if their normals are more than 60 degrees apart.
constexpr float sameBlowCosine = 0.5F;

/// Returns the speed at which each of a manifold's points closes, or zero for one that will not arrive within a step.
Float4 arrivingSpeeds(const Model& model, const Manifold& manifold) {
  const Vec3 closing =
      model.velocityAt(manifold.bodyA, manifold.anchorA) - model.velocityAt(manifold.bodyB, manifold.anchorB);
  const Vec3 spin = xyz(model.velocityOf(manifold.bodyA).angular - model.velocityOf(manifold.bodyB).angular);
  const Float4 speeds = dot(closing, manifold.normal) + manifold.tangentJacobians * dot(spin, manifold.tangent) +
                        manifold.bitangentJacobians * dot(spin, cross(manifold.normal, manifold.tangent));
  // Gravity may bring in a point that its speed alone would not.
  const float fall = length(model.gravityOf(model.bodies[manifold.bodyB])) * travelPerAcceleration(model.settings);
  return keep(manifold.separations < speeds * model.settings.timestep + fall, max(speeds, 0));
}

/// Returns the acceleration with which a body falls along a unit vector.
float gravityAlong(const Model& model, Id bodyIndex, const Vec3& direction) {
  const Body& body = model.bodies[bodyIndex];
  return body.isDynamic() && isFinite(body.mass) ? dot(model.gravityOf(body), direction) : 0;
}

/// Returns the force with which a body's weight presses along a unit vector.
float weightAlong(const Model& model, Id bodyIndex, const Vec3& direction) {
  const float gravity = gravityAlong(model, bodyIndex, direction);
  return gravity > 0 ? gravity * model.bodies[bodyIndex].mass : 0;
}

}  // namespace

/// Returns null if memory runs out. The load of a contact that had none noted is unknown, and so is infinite.
ImpactEvents::ContactNote* ImpactEvents::noteOf(Id contactIndex) {
  if (!notes_.extend(contactIndex + 1, {0, infinity, noId})) return nullptr;
  ContactNote& note = notes_[contactIndex];
  if (note.stamp != stamp_) note = {stamp_, infinity, noId};
  return &note;
}

/// Returns the contact's blow, which it begins if there is none, or null if memory runs out.
ImpactEvents::Blow* ImpactEvents::blowOf(Id contactIndex) {
  ContactNote* note = noteOf(contactIndex);
  if (note == nullptr) return nullptr;
  if (note->blow == noId) {
    const ContactEdge* edges = contacts_[contactIndex].edges;
    if (!blows_.push({{}, edges[0].body, edges[1].body, contactIndex, note->load, 0, 0, false})) return nullptr;
    note->blow = blows_.size() - 1;
  }
  return &blows_[note->blow];
}

void ImpactEvents::noteApproach(Id contactIndex) {
  const Contact& contact = contacts_[contactIndex];
  ContactNote* note = contact.hasManifolds() ? noteOf(contactIndex) : nullptr;
  if (note == nullptr) return;
  note->load = 0;
  contacts_.forEachManifold(contact,
                            [&](Id index) { note->load += sumAcross(model_.manifolds[index].normalForces)[0]; });
  contacts_.forEachManifold(contact, [&](Id index) {
    const Manifold& manifold = model_.manifolds[index];
    const Float4 speeds = arrivingSpeeds(model_, manifold);
    const float speed = maxAcross(speeds)[0];
    Blow* blow = speed > model_.events.impactThreshold ? blowOf(contactIndex) : nullptr;
    if (blow == nullptr || speed <= blow->info.speed) return;

    const Float4 times = select(speeds > 0, manifold.separations / (speeds * model_.settings.timestep), 1);
    if (blow->steps == 0) blow->time = clamp(minAcross(times)[0], 0, 1);
    const AwakeBodies& awake = model_.awake.bodies;
    Vec3 offset = awake.forecasts[awake.indexOf(manifold.bodyB)].translation * blow->time;
    for (int i = 0; i < manifold.pointCount; ++i) offset += manifold.offsetOf(i) * (speeds / sumAcross(speeds))[i];
    const float impulse = blow->info.impulse;
    blow->info = describe(model_, manifold, blow->bodyA);
    blow->info.point += Vec3d(offset);
    const float gravity =
        gravityAlong(model_, manifold.bodyA, manifold.normal) - gravityAlong(model_, manifold.bodyB, manifold.normal);
    blow->info.speed = speed + max(gravity, 0.0F) * blow->time * model_.settings.timestep;
    blow->info.impulse = impulse;
  });
}

void ImpactEvents::noteApproaches() {
  if (!model_.events.wants(EventType::impact)) return blows_.clear();
  ++stamp_;
  for (int i = 0; i < blows_.size(); ++i) {
    Id& contact = blows_[i].contact = contacts_.find(blows_[i].bodyA, blows_[i].bodyB);
    ContactNote* note = contact != noId ? noteOf(contact) : nullptr;
    if (note != nullptr) note->blow = i;
  }
  for (const ActiveContact& active : contacts_.active()) noteApproach(active.contact);
}

/// Returns a contact's impulse in this step, less that of its earlier load and of the weight that has come to rest on
/// it since `time`.
float ImpactEvents::excessImpulse(const Contact& contact, float load, float time) const {
  float impulse = 0, force = 0, weight = 0;
  contacts_.forEachManifold(contact, [&](Id index) {
    const Manifold& manifold = model_.manifolds[index];
    if (manifold.constraint == noId) return;
    impulse += manifold.stepImpulse;
    force += sumAcross(manifold.normalForces)[0];
    weight = max(weight, max(weightAlong(model_, manifold.bodyA, manifold.normal),
                             weightAlong(model_, manifold.bodyB, -manifold.normal)));
  });
  const float sustained = load + max(min(force, weight) - load, 0.0F) * (1 - time);
  return max(impulse - sustained * model_.settings.timestep, 0.0F);
}

/// Returns the closing speed that a unit impulse through the centres of mass would remove.
float ImpactEvents::mobilityOf(const Contact& contact) const {
  float mobility = 0;
  for (const ContactEdge& edge : contact.edges) {
    if (model_.bodies[edge.body].isDynamic()) mobility += 1 / model_.bodies[edge.body].mass;
  }
  return mobility;
}

bool ImpactEvents::isClosing(const Blow& blow) const {
  bool closes = false;
  contacts_.forEachManifold(contacts_[blow.contact], [&](Id index) {
    closes |= any(arrivingSpeeds(model_, model_.manifolds[index]) > spentShare * blow.info.speed);
  });
  return closes;
}

/// Begins a blow at each of a body's other contacts that has taken enough of the impulse of the blow `source`.
void ImpactEvents::passOn(int source, float impulse, Id body) {
  if (!model_.bodies[body].isDynamic()) return;
  contacts_.forEachOf(model_.bodies[body], [&](Id contactIndex, Id) {
    const Contact& contact = contacts_[contactIndex];
    const ContactNote* note = contact.hasManifolds() ? noteOf(contactIndex) : nullptr;
    if (note == nullptr || note->blow != noId) return;
    const float taken = min(excessImpulse(contact, note->load, 0), impulse);
    const float speed = min(taken * mobilityOf(contact), blows_[source].info.speed);
    Blow* blow = speed > model_.events.impactThreshold ? blowOf(contactIndex) : nullptr;
    if (blow == nullptr) return;
    blow->info = describe(model_, hardestManifold(model_, contacts_, contact), blow->bodyA);
    blow->info.speed = speed;
    blow->info.impulse = 0;
    blow->isOpen = blows_[source].isOpen;
  });
}

void ImpactEvents::addSolvedImpulses() {
  for (int i = 0; i < blows_.size(); ++i) {
    Blow& blow = blows_[i];
    if (blow.contact == noId) continue;
    const Contact& contact = contacts_[blow.contact];
    float impulse = excessImpulse(contact, blow.load, std::exchange(blow.time, 0));
    // A load wavers, which is no blow.
    if (blow.steps == 0 && blow.load > 0 && impulse * mobilityOf(contact) < spentShare * blow.info.speed) impulse = 0;
    blow.info.impulse += impulse;
    blow.isOpen = ++blow.steps < mostSteps && blow.info.impulse > 0 && (blow.isOpen || isClosing(blow));
    for (int side = 0; side < 2 && impulse > 0; ++side) passOn(i, impulse, contact.edges[side].body);
  }
}

void ImpactEvents::addHit(Id contactIndex, const ContactInfo& info) {
  ContactNote* note = noteOf(contactIndex);
  if (note == nullptr) return;
  if (note->blow != noId && dot(blows_[note->blow].info.normal, info.normal) < sameBlowCosine)
    blows_[std::exchange(note->blow, noId)].isOpen = false;
  Blow* blow = note->blow != noId || info.speed > model_.events.impactThreshold ? blowOf(contactIndex) : nullptr;
  if (blow == nullptr) return;
  const float impulse = blow->info.impulse + info.impulse;
  if (info.speed > blow->info.speed) blow->info = info;
  blow->info.impulse = impulse;
}

void ImpactEvents::report() {
  int count = 0;
  for (Blow& blow : blows_) {
    if (std::exchange(blow.isOpen, false)) {
      blows_[count++] = blow;
    } else if (blow.info.impulse > 0) {
      model_.events.emit(EventType::impact, blow.bodyA, blow.bodyB, blow.info);
    }
  }
  blows_.truncate(count);
}

void ImpactEvents::forget(Id body, Id collider) {
  // The solver may be yet to add its impulses, so the other blows keep their indices.
  for (Blow& blow : blows_) {
    const bool isOnCollider = collider == noId || blow.info.colliderA == collider || blow.info.colliderB == collider;
    if (isOnCollider && (blow.bodyA == body || blow.bodyB == body)) blow = {{}, body, body, noId, 0, 0, 0, false};
  }
}

}  // namespace engine
