#include "solver/contact/store.h"

namespace engine {

void storeContacts(const ContactPass& pass, Pool<Manifold>& manifolds, Range range) {
  const Float4 toForce = 1 / pass.substep;
  for (int index = range.begin; index < range.end; ++index) {
    const ContactBatch& batch = pass.batches[index];
    Manifold* to[laneCount];
    for (int i = 0; i < laneCount; ++i) to[i] = &manifolds[batch.manifolds[i]];

    const auto ofPoints = [&](Float4 BatchPoint::*field, float unused) -> Rows {
      const auto at = [&](int i) { return i < batch.pointCount ? batch.points[i].*field : Float4(unused); };
      return {{batch.points[0].*field, at(1), at(2)}, at(3)};
    };
    scatter(ofPoints(&BatchPoint::separation, unusedSeparation), [&](int i, Float4 row) { to[i]->separations = row; });
    scatter(ofPoints(&BatchPoint::impulse, 0), [&](int i, Float4 row) { to[i]->normalForces = row * toForce; });

    const Vec3x4& frictionImpulse = batch.friction.impulse;
    scatter({batch.tangent * frictionImpulse.x + batch.bitangent * frictionImpulse.y, frictionImpulse.z},
            [&](int i, Float4 row) { storeRow(to[i]->frictionForce, row * toForce); });
    for (int i = 0; i < laneCount; ++i) {
      to[i]->stepImpulse = batch.stepImpulse[i];
      if (batch.hasRollingFriction) to[i]->rollingTorque = lane(pass.extras[index].rollingImpulse * toForce, i);
    }
  }
}

}  // namespace engine
