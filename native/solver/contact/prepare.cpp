#include "solver/contact/prepare.h"

#include "model/surface.h"
#include "solver/contact/impact.h"

namespace engine {
namespace {

/// This share of its trace is added to the diagonal of the tangential K, which a locked axis would make singular.
constexpr float frictionRegularization = 1e-4F;

template <class T>
ENGINE_INLINE Rows gatherRow(const Manifolds& manifolds, T Manifold::*row) {
  return gather([&](int i) { return loadRow(manifolds[i]->*row); });
}

/// The matrices K = J M⁻¹ Jᵀ of a manifold, which are the inverses of its effective masses.
struct InverseEffectiveMasses {
  /// K in the normal space.
  Symmetric3<Float4> normal;
  /// K in the friction space.
  Symmetric3<Float4> friction;
};

/// Loads one side's masses, and returns the angular part of its contribution to K: Kᵢⱼ = Jᵢ · I⁻¹ Jⱼ. With r the
/// anchor, n the normal and t and b the tangents, the angular Jacobians are
///
///   (r × n, t, b) in the normal space,   and (r × t, r × b, n) in the friction space.
///
/// The caller adds the linear part, which is dᵢ · dⱼ / mass for two linear directions.
ENGINE_INLINE InverseEffectiveMasses prepareSide(BatchSide& side, const ContactBatch& batch,
                                                 const InverseMassProperties* inverseMasses) {
  side.load(inverseMasses);

  const auto angular = [&](const Vec3x4& x, const Vec3x4& y, const Vec3x4& z) -> Symmetric3<Float4> {
    const Vec3x4 fromX = side.inverseInertia * x;
    const Vec3x4 fromY = side.inverseInertia * y;
    return {dot(x, fromX), dot(y, fromY), dot(z, side.inverseInertia * z), dot(y, fromX), dot(z, fromX), dot(z, fromY)};
  };
  return {angular(side.angularJacobian, batch.tangent, batch.bitangent),
          angular(cross(side.anchor, batch.tangent), cross(side.anchor, batch.bitangent), batch.normal)};
}

/// Computes the effective masses of friction from its K:
///
///   mz = 1 / Kzz,   [massUU massUV; massUV massVV] = [Kuu Kuv; Kuv Kvv]⁻¹,   mₛ = 1 / (max(Kuu, Kvv) + |Kuv|).
///
/// The last denominator is Gershgorin's bound on the greatest eigenvalue, so mₛ overshoots in no direction.
ENGINE_INLINE void prepareFriction(BatchFriction& friction, const Symmetric3<Float4>& k) {
  friction.twistMass = effectiveMassFrom(k.zz);
  friction.twistToU = k.xz;
  friction.twistToV = k.yz;

  // K is scaled to a trace of one, so that the determinant of a very heavy or very light body stays in range.
  const Float4 scale = effectiveMassFrom(k.xx + k.yy);
  const Float4 uu = k.xx * scale + frictionRegularization;
  const Float4 vv = k.yy * scale + frictionRegularization;
  const Float4 uv = k.xy * scale;
  const Float4 inverse = scale / (uu * vv - uv * uv);
  friction.massUU = vv * inverse;
  friction.massVV = uu * inverse;
  friction.massUV = -uv * inverse;
  friction.slideMass = scale / (max(uu, vv) + abs(uv));
}

/// Loads the points and computes their effective masses, m = 1 / (j · K j). Returns Σ λ j, the net impulse that they
/// carried in the last substep.
ENGINE_INLINE Vec3x4 preparePoints(ContactBatch& batch, const Manifolds& manifolds, const Symmetric3<Float4>& k,
                                   float substep) {
  const auto spread = [&](Float4 Manifold::*from, Float4 BatchPoint::*to) {
    const Rows rows = gatherRow(manifolds, from);
    batch.points[0].*to = rows.xyz.x;
    if (batch.pointCount == 1) return;
    batch.points[1].*to = rows.xyz.y;
    batch.points[2].*to = rows.xyz.z;
    batch.points[3].*to = rows.w;
  };
  spread(&Manifold::tangentJacobians, &BatchPoint::tangentJacobian);
  spread(&Manifold::bitangentJacobians, &BatchPoint::bitangentJacobian);
  spread(&Manifold::separations, &BatchPoint::separation);
  spread(&Manifold::normalForces, &BatchPoint::impulse);

  Vec3x4 netImpulse{};
  for (BatchPoint& point : std::span(batch.points, size_t(batch.pointCount))) {
    point.velocityPerImpulse = k * point.atCenter(1);
    point.effectiveMass = effectiveMassFrom(point.atPoint(point.velocityPerImpulse));
    point.impulse *= substep;
    point.initialSeparation = point.separation;
    point.radius = sqrt(square(point.tangentJacobian) + square(point.bitangentJacobian));
    netImpulse += point.atCenter(point.impulse);
  }
  return netImpulse;
}

/// Computes the effective mass of rolling friction, and returns the stored rolling impulse. One mass serves every
/// direction: the inverse of Gershgorin's bound on the greatest eigenvalue of K = IA⁻¹ + IB⁻¹.
Vec3x4 prepareRolling(const ContactBatch& batch, BatchExtras& extras, const Manifolds& manifolds, Float4 resistance,
                      float substep) {
  const Symmetric3<Float4> w =
      batch.isTwoBody ? batch.a.inverseInertia + batch.b.inverseInertia : batch.b.inverseInertia;
  const Vec3x4 rows{w.xx + abs(w.xy) + abs(w.xz), w.yy + abs(w.xy) + abs(w.yz), w.zz + abs(w.xz) + abs(w.yz)};
  extras.rollingMass = effectiveMassFrom(maxComponent(rows));
  extras.rollingResistance = resistance;
  extras.rollingImpulse = gatherRow(manifolds, &Manifold::rollingTorque).xyz * keep(resistance > 0, substep);
  return extras.rollingImpulse;
}

[[gnu::noinline]] void prepareConveyors(ContactBatch& batch, const Model& model, const Manifolds& manifolds) {
  batch.isConveyed = std::ranges::any_of(manifolds, &Manifold::isConveyed);
  if (!batch.isConveyed) return;
  const Vec3x4 slide = gather([&](int i) { return pack(conveyedSlideOf(model, *manifolds[i])); }).xyz;
  batch.conveyedSlide = {dot(slide, batch.tangent), dot(slide, batch.bitangent), 0};
}

}  // namespace

PreparedBatch prepareBatch(ContactBatch& batch, const Manifolds& manifolds, const InverseMassProperties* inverseMasses,
                           float substep) {
  const Rows normal = gatherRow(manifolds, &Manifold::normal);
  const auto [tangent, rollingResistance] = gatherRow(manifolds, &Manifold::tangent);
  const auto [anchorA, restitution] = gatherRow(manifolds, &Manifold::anchorA);
  batch.normal = normal.xyz;
  batch.friction.coefficient = normal.w;
  batch.tangent = tangent;
  batch.bitangent = cross(batch.normal, tangent);
  batch.b.anchor = gatherRow(manifolds, &Manifold::anchorB).xyz;
  batch.b.angularJacobian = cross(batch.b.anchor, batch.normal);
  if (batch.isTwoBody || batch.aMoves) {
    batch.a.anchor = anchorA;
    batch.a.angularJacobian = cross(anchorA, batch.normal);
  }
  batch.stepImpulse = 0;
  batch.isConveyed = false;
  batch.hasRollingFriction = any(rollingResistance > 0);

  InverseEffectiveMasses k = prepareSide(batch.b, batch, inverseMasses);
  Vec3x4 inverseMass = batch.b.inverseMass;
  if (batch.isTwoBody) {
    const InverseEffectiveMasses ofA = prepareSide(batch.a, batch, inverseMasses);
    k = {k.normal + ofA.normal, k.friction + ofA.friction};
    inverseMass += batch.a.inverseMass;
  }
  k.normal.xx += dot(batch.normal, inverseMass * batch.normal);
  k.friction.xx += dot(batch.tangent, inverseMass * batch.tangent);
  k.friction.xy += dot(batch.bitangent, inverseMass * batch.tangent);
  k.friction.yy += dot(batch.bitangent, inverseMass * batch.bitangent);
  prepareFriction(batch.friction, k.friction);
  return {preparePoints(batch, manifolds, k.normal, substep), restitution, rollingResistance};
}

bool prepareContacts(const ContactPass& pass, const Model& model, const AwakeBodies& awake, Twist* warmStarts,
                     bool twoBody, Range range) {
  const InverseMassProperties* inverseMasses = pass.integrator.inverseMasses.data();
  bool mayHaveImpacts = false;
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    Manifolds manifolds;
    int anyIndexOfA = 0;
    for (int i = 0; i < laneCount; ++i) {
      manifolds[i] = &model.manifolds[batch.manifolds[i]];
      anyIndexOfA |= batch.a.solverIndices[i] = pass.integrator.solverIndexOf(awake, manifolds[i]->bodyA);
      batch.b.solverIndices[i] = pass.integrator.solverIndexOf(awake, manifolds[i]->bodyB);
    }
    batch.isTwoBody = twoBody;
    batch.aMoves = anyIndexOfA != 0;

    const auto [netImpulse, restitution, rollingResistance] =
        prepareBatch(batch, manifolds, inverseMasses, pass.substep);
    if (model.conveyorBodyCount > 0) prepareConveyors(batch, model, manifolds);
    prepareImpacts(pass, batch, pass.extras[index], restitution);

    const Rows stored = gatherRow(manifolds, &Manifold::frictionForce);
    const Vec3x4 frictionImpulse =
        Vec3x4{dot(stored.xyz, batch.tangent), dot(stored.xyz, batch.bitangent), stored.w} * Float4(pass.substep);
    batch.friction.impulse = frictionImpulse;

    // The warm start is M⁻¹ Jᵀ λ, for the normal, friction and rolling impulses of the last step's final substep.
    Vec3x4 angular = batch.normal * frictionImpulse.z + batch.tangent * netImpulse.y + batch.bitangent * netImpulse.z;
    if (batch.hasRollingFriction)
      angular += prepareRolling(batch, pass.extras[index], manifolds, rollingResistance, pass.substep);
    BatchMotion<>(batch, warmStarts)
        .finish(batch.normal * netImpulse.x + batch.tangent * frictionImpulse.x + batch.bitangent * frictionImpulse.y,
                angular, warmStarts);
    mayHaveImpacts |= batch.mayHaveImpacts;
  }
  return mayHaveImpacts;
}

}  // namespace engine
