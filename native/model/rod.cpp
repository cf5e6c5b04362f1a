#include "model/rod.h"

namespace engine {

Vec3 longAxisOf(const Body& body) {
  const float least = minComponent(body.inertia);
  Vec3 axis{};
  axis[body.inertia.x == least ? 0 : body.inertia.y == least ? 1 : 2] = 1;
  return rotate(body.rotation * body.inertiaRotation, axis);
}

void alignWithRod(Manifold& manifold, const Body& rod, const Quat& turn) {
  const Vec3 axis = longAxisOf(rod);
  const Vec3 to = cross(axis, manifold.normal);
  Vec3 from = cross(rotate(turn, axis), manifold.normal);
  from *= mulSign(1, dot(from, to));
  // An axis along the normal has no direction about it. Rounding must not lend it one.
  constexpr float leastSine = 1e-5F;
  const Vec3 sine = cross(from, to);
  const Quat yaw = normalize(Quat{sine.x, sine.y, sine.z, dot(from, to) + length(from) * length(to) + leastSine});
  for (int i = 0; i < manifold.pointCount; ++i) {
    const Vec3 offset = rotate(yaw, manifold.offsetOf(i));
    manifold.tangentJacobians.set(i, dot(offset, cross(manifold.normal, manifold.tangent)));
    manifold.bitangentJacobians.set(i, -dot(offset, manifold.tangent));
  }
  manifold.anchorB = rotate(yaw, manifold.anchorB);
}

}  // namespace engine
