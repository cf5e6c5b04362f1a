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
  proxy.travel = length(proxy.translation) + length(proxy.rotationDelta) * record.boundingRadius;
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

void Proxy::advance() {
  translation += linearCorrection + fallDelta;
  rotationDelta += angularCorrection;
  center += linearCorrection + translation;
  const Vec3 half = (angularCorrection + rotationDelta) * 0.5F;
  orientation = normalize(Quat{half.x, half.y, half.z, 1} * orientation);
  rotation = toMatrix(orientation);
  linearCorrection = angularCorrection = {};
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

Vec3 Proxy::separate(const Vec3& anchor, const Vec3& direction, float distance, float particleInverseMass) {
  const Vec3 impulse = direction * (distance / (particleInverseMass + inverseMassAt(anchor, direction)));
  applyImpulse(anchor, -impulse);
  return impulse * particleInverseMass;
}

}  // namespace engine::particles
