// What a push does to a proxy. How it starts and moves on is in obstacles.cpp.
#include "particles/proxy.h"

namespace engine::particles {

[[gnu::noinline]] Vec3 Proxy::nudgeAt(const Vec3& arm) const { return nudge + cross(twist, arm); }

[[gnu::noinline]] Vec3 Proxy::moveAt(const Vec3& arm) const { return shift + nudge + cross(spin + twist, arm); }

[[gnu::noinline]] float Proxy::giveAt(const Vec3& arm, const Vec3& direction) const {
  const Vec3 lever = cross(arm, direction);
  return dot(direction, inverseMass * direction) + dot(lever, inverseInertia * lever);
}

[[gnu::noinline]] void Proxy::push(const Vec3& arm, const Vec3& amount) {
  const Vec3 moment = cross(arm, amount);
  nudge += inverseMass * amount;
  twist += inverseInertia * moment;
  pushes += amount;
  moments += moment;
  isTouched = true;
}

[[gnu::noinline]] Vec3 Proxy::part(const Vec3& arm, const Vec3& direction, float distance, float particleInverseMass) {
  const Vec3 amount = direction * (distance / (particleInverseMass + giveAt(arm, direction)));
  push(arm, -amount);
  return amount * particleInverseMass;
}

}  // namespace engine::particles
