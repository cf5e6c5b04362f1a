#include "solver/gyroscope.h"

#include "math/gather.h"

namespace engine {
namespace {

/// A constrained body that rotates by less than this in a step, in radians, skips precession, which goes as its square.
constexpr float negligibleAngle = 1e-3F;

/// The splitting fails at several radians a step. If the energy changes by more than this share, the body keeps its
/// angular velocity instead.
constexpr float greatestEnergyError = 0.05F;

/// A body is prolate if its two greater moments differ by less than this share, as those of any rod do.
constexpr float prolateTolerance = 0.02F;

/// Rotates the body about principal axis k by θ = (mₖ + surplusₖ) anglePerMomentumₖ, and its body-space momentum by -θ,
/// which leaves the momentum in the world unchanged. With t = tan(θ / 2),
///
///   cos θ = (1 - t²) / (1 + t²),   sin θ = 2 t / (1 + t²),   q' = q (t eₖ, 1).
///
/// `rotation` is left unnormalised.
template <int Axis>
void rotateAbout(Quatx4& rotation, Vec3x4& momentum, const Vec3x4& surplus, const Vec3x4& anglePerMomentum) {
  // Any t gives an exact rotation (the Cayley transform), so truncating the series for the tangent errs only in angle.
  const Float4 half = (momentum[Axis] + surplus[Axis]) * anglePerMomentum[Axis] * 0.5F;
  const Float4 t = half * (1 + square(half) * (1 / 3.0F + square(half) * (2 / 15.0F)));
  const Float4 scale = 1 / (1 + t * t);
  const Float4 cos = (1 - t * t) * scale;
  const Float4 sin = (t + t) * scale;

  constexpr int u = (Axis + 1) % 3;
  constexpr int v = (Axis + 2) % 3;
  const Vec3x4 m = momentum;
  momentum[u] = cos * m[u] + sin * m[v];
  momentum[v] = cos * m[v] - sin * m[u];

  const Vec3x4 q = rotation.vector();
  Vec3x4 rotated;
  rotated[Axis] = q[Axis] + t * rotation.w;
  rotated[u] = q[u] + t * q[v];
  rotated[v] = q[v] - t * q[u];
  rotation = {rotated.x, rotated.y, rotated.z, rotation.w - t * q[Axis]};
}

template <class Test>
Mask4 lanesWhere(Test&& test) {
  return Float4(float(test(0)), float(test(1)), float(test(2)), float(test(3))) > 0;
}

}  // namespace

void integrateGyroscopic(AngularState& angular, const Body* const (&bodies)[laneCount],
                         const Restraint (&restraints)[laneCount], float timestep) {
  const Vec3x4 inertia = gather([&](int i) { return loadRow(bodies[i]->inertia); }).xyz;
  const Float4 greatest = maxComponent(inertia);
  Mask4 precesses = (greatest > minComponent(inertia) * unevenMomentRatio) & isFinite(greatest);
  Mask4 isConstrained{};
  if (any(precesses)) {
    isConstrained = lanesWhere([&](int i) { return restraints[i] != Restraint::none; });
    precesses =
        precesses & lanesWhere([&](int i) {
          return bodies[i]->isDynamic() && bodies[i]->lockedRotation == 0 && restraints[i] != Restraint::precessed;
        }) &
        (max(lengthSquared(angular.velocity) * square(timestep), lengthSquared(angular.rotationDelta)) >
         keep(isConstrained, square(negligibleAngle)));
  }
  if (!any(precesses)) {
    angular.rotation = normalize(fromRotationVector(angular.rotationDelta) * angular.rotation);
    return;
  }

  // Momenta are in units of the middle moment.
  const Float4 middle = max(min(inertia.x, inertia.y), min(max(inertia.x, inertia.y), inertia.z));
  const Vec3x4 moments = inertia / middle;
  const Vec3x4 inverse = uniform(Float4(1)) / moments;
  const Quatx4 principal = gather([&](int i) { return loadRow(bodies[i]->inertiaRotation); }).quaternion();
  const Quatx4 axes = angular.rotation * principal;
  const Vec3x4 before = unrotate(axes, angular.velocity) * moments;

  // Friction changes a rod's spin about its length by thousands of radians a second, so its last spin says nothing of
  // how far it has rolled. The surplus is what makes up the mean spin of the step. A rotation about the axis of a
  // prolate body leaves its energy alone, whatever the angle. See tests/physics/thin-bodies.test.js.
  const Mask4 hasContacts = lanesWhere([&](int i) { return restraints[i] == Restraint::contacts; });
  const Mask4 isProlate = hasContacts & (greatest < middle * (1 + prolateTolerance));
  Vec3x4 surplus{};
  Vec3x4 swept = before;
  if (any(isProlate)) {
    const Vec3x4 mean = unrotate(axes, angular.rotationDelta / Float4(timestep)) * moments;
    for (int k = 0; k < 3; ++k) surplus[k] = keep(isProlate & (moments[k] < 1), mean[k] - before[k]);
    swept -= surplus * (inverse - uniform(Float4(1)));
  }

  const Vec3x4 whole = (inverse - uniform(Float4(1))) * Float4(timestep);
  const Vec3x4 half = whole * Float4(0.5F);
  Quatx4 rotated = axes;
  Vec3x4 after = before;
  rotateAbout<0>(rotated, after, surplus, half);
  rotateAbout<2>(rotated, after, surplus, half);
  rotateAbout<1>(rotated, after, surplus, whole);
  rotateAbout<2>(rotated, after, surplus, half);
  rotateAbout<0>(rotated, after, surplus, half);

  const Float4 energy = dot(before, before * inverse);
  precesses = precesses & (abs(dot(after, after * inverse) - energy) <= energy * greatestEnergyError) &
              isFinite(dot(rotated, rotated));
  const Mask4 free = precesses & lanesWhere([&](int i) { return restraints[i] != Restraint::joints; });
  // The first term of the energy rotates the body about its momentum. Whatever torque and damping added to the
  // solver's rotation is kept.
  const Vec3x4 freeDelta = angular.rotationDelta + (rotate(axes, swept) - angular.velocity) * Float4(timestep);
  angular.rotation = normalize(fromRotationVector(select(free, freeDelta, angular.rotationDelta)) *
                               select(free, rotated * conjugate(principal), angular.rotation));
  angular.velocity = select(precesses, rotate(angular.rotation * principal, after * inverse), angular.velocity);
}

}  // namespace engine
