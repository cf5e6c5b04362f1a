#include "particles/proxy.h"

#include "model/body_shape.h"

namespace engine::particles {

Proxy Proxy::of(const Model& model, Id body, const Vec3d& origin, float substep) {
  const Body& record = model.bodies[body];
  const AwakeBodies& awake = model.awake.bodies;
  const AwakeBody& motion = awake.records[awake.indexOf(body)];
  Proxy proxy;
  proxy.body = body;
  proxy.startCenter = proxy.center = Vec3(record.position - origin) + record.centerOffset();
  if (!awake.contains(body) || motion.stepsToStop == 1) return proxy;

  proxy.translation = xyz(model.velocityOf(body).linear * substep);
  proxy.rotationDelta = xyz(model.velocityOf(body).angular * substep);
  proxy.boundingRadius = record.boundingRadius;
  proxy.travel = proxy.currentTravel();
  if (!record.isDynamic()) return proxy;

  const Vec3 free = freeAxes(record.lockedPosition);
  proxy.isMovable = true;
  proxy.inverseMass = free / record.mass;
  proxy.inverseInertia = worldInverseInertia(record);
  // A body with contacts or joints is most likely held up by them, so only a body with none is expected to fall.
  if (motion.colors == 0 && record.mass < infinity) {
    proxy.fallDelta = (model.gravityOf(record) + motion.force / record.mass) * free * square(substep);
  }
  return proxy;
}

// Bodies that lie together in a hammock are not held up by each other. Taking them to be would have the cloth throw
// their proxies up in every step.
void Proxy::examineContacts(const Model& model, const ContactSet& contacts, float substep) {
  if (!isMovable || fallDelta != Vec3{}) return;
  const Body& record = model.bodies[body];
  bool isHeldUp = isConstrained = model.joints.isJointed(body);
  contacts.forEachOf(record, [&](Id contactIndex, Id other) {
    contacts.forEachManifold(contacts[contactIndex], [&](Id manifoldIndex) {
      if (!any(model.manifolds[manifoldIndex].normalForces > 0)) return;
      isConstrained = true;
      isHeldUp |= !model.bodies[other].isDynamic();
    });
  });
  if (!isHeldUp && isFinite(record.mass))
    fallDelta = model.gravityOf(record) * freeAxes(record.lockedPosition) * square(substep);
}

void Proxy::copyPushesFrom(const Proxy& other) {
  linearCorrection = other.linearCorrection;
  angularCorrection = other.angularCorrection;
  linearImpulse = other.linearImpulse;
  angularImpulse = other.angularImpulse;
}

void Proxy::advance() {
  translation += linearCorrection + fallDelta;
  rotationDelta += angularCorrection;
  center += linearCorrection + translation;
  const Vec3 half = (angularCorrection + rotationDelta) * 0.5F;
  orientation = normalize(Quat{half.x, half.y, half.z, 1} * orientation);
  rotation = toMatrix(orientation);
  linearCorrection = angularCorrection = {};
  linearHistory += linearImpulse;
  angularHistory += angularImpulse;
}

Vec3 Proxy::correctionAt(const Vec3& anchor) const { return linearCorrection + cross(angularCorrection, anchor); }

Vec3 Proxy::displacementAt(const Vec3& anchor) const {
  return translation + linearCorrection + cross(rotationDelta + angularCorrection, anchor);
}

// With r the anchor and n the direction, w = n · M⁻¹ n + (r × n) · I⁻¹ (r × n) (Müller et al., "Detailed Rigid Body
// Simulation with Extended Position Based Dynamics", 2020).
float Proxy::inverseMassAt(const Vec3& anchor, const Vec3& direction) const {
  const Vec3 angularJacobian = cross(anchor, direction);
  return dot(direction, inverseMass * direction) + dot(angularJacobian, inverseInertia * angularJacobian);
}

void Proxy::applyImpulse(const Vec3& anchor, const Vec3& impulse) {
  const Vec3 moment = cross(anchor, impulse);
  linearCorrection += inverseMass * impulse;
  angularCorrection += inverseInertia * moment;
  linearImpulse += impulse;
  angularImpulse += moment;
  isTouched = true;
}

Vec3 Proxy::impulseToSeparate(const Vec3& anchor, const Vec3& direction, float distance,
                              float particleInverseMass) const {
  return direction * (distance / (particleInverseMass + inverseMassAt(anchor, direction) + tiny));
}

Vec3 Proxy::separate(const Vec3& anchor, const Vec3& direction, float distance, float particleInverseMass) {
  const Vec3 impulse = impulseToSeparate(anchor, direction, distance, particleInverseMass);
  applyImpulse(anchor, -impulse);
  return impulse * particleInverseMass;
}

void Proxy::slowDown(float share) {
  const Vec3 velocity = translation + linearCorrection, spin = rotationDelta + angularCorrection;
  const Vec3 axis = normalize(spin);
  applyImpulse({}, velocity * (-share / (maxComponent(inverseMass) + tiny)));
  const Vec3 moment = spin * (-share / (dot(axis, inverseInertia * axis) + tiny));
  angularCorrection += inverseInertia * moment;
  angularImpulse += moment;
}

// A force is spread evenly over the step. A ball that cloth stopped early in the step would run on under it, and end on
// the far side. So a part K of the whole impulse J is a kick at the start, which makes the body end where its proxy
// did. With G the impulse of its fall and H the history, the proxy has deviated in N substeps by
//
//   J + H + G (N + 1) / 2.
//
// In n substeps of its own the body deviates by N (K + c (J + G - K)), where c = (n + 1) / 2n.
void Proxy::pushBody(const Settings& settings, AwakeBodies& awake, int substeps, bool followsPath) const {
  const auto count = float(substeps);
  const float c = 0.5F + 0.5F / float(max(settings.substeps, 2));
  const auto kickOf = [&](const Vec3& impulse, const Vec3& history, const Vec3& fall) {
    const Vec3 deviation = (impulse + history) / count + fall * ((count + 1) / (2 * count));
    return followsPath ? (deviation - (impulse + fall) * c) / (1 - c) : Vec3{};
  };
  const Vec3 linearKick =
      kickOf(linearImpulse, linearHistory, fallDelta * (count / (maxComponent(inverseMass) + tiny)));
  const Vec3 angularKick = kickOf(angularImpulse, angularHistory, {});
  const float substep = settings.timestep / count, toForce = 1 / (substep * settings.timestep);
  const int awakeIndex = awake.indexOf(body);
  awake.velocities[awakeIndex].linear += pack(inverseMass * linearKick / substep);
  awake.velocities[awakeIndex].angular += pack(inverseInertia * angularKick / substep);
  awake.records[awakeIndex].force += (linearImpulse - linearKick) * toForce;
  awake.records[awakeIndex].torque += (angularImpulse - angularKick) * toForce;
}

}  // namespace engine::particles
