#include "solver/gyroscope.h"

#include "math/gather.h"

namespace engine {
namespace {

/// Moments closer than this ratio are equal but for rounding.
constexpr float unevenRatio = 1.0001F;

/// A constrained body that turns by less than this in a step, in radians, would precess by its square.
constexpr float negligibleTurn = 1e-3F;

/// At several radians a step the splitting fails. It shows as a change of energy, and the body then just spins.
constexpr float greatestEnergyError = 0.05F;

/// Turns the body about one of its principal axes. `rotation` is left unnormalised.
template <int Axis>
void turnAbout(Quatx4& rotation, Vec3x4& momentum, const Vec3x4& anglePerMomentum) {
  // Any t gives an exact rotation (Cayley). This series for the tangent of half the angle makes it the right one.
  const Float4 half = momentum[Axis] * anglePerMomentum[Axis] * 0.5F;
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
  Vec3x4 turned;
  turned[Axis] = q[Axis] + t * rotation.w;
  turned[u] = q[u] + t * q[v];
  turned[v] = q[v] - t * q[u];
  rotation = {turned.x, turned.y, turned.z, rotation.w - t * q[Axis]};
}

template <class Test>
Mask4 lanesWhere(Test&& test) {
  return Float4(float(test(0)), float(test(1)), float(test(2)), float(test(3))) > 0;
}

}  // namespace

void turn(Spin& spin, const Body* const (&bodies)[laneCount], const bool (&constrained)[laneCount], float timestep) {
  const Vec3x4 inertia = gather([&](int i) { return loadRow(bodies[i]->inertia); }).xyz;
  const Float4 greatest = maxComponent(inertia);
  Mask4 precesses = (greatest > minComponent(inertia) * unevenRatio) & isFinite(greatest);
  Mask4 held{};
  if (any(precesses)) {
    held = lanesWhere([&](int i) { return constrained[i]; });
    precesses = precesses &
                lanesWhere([&](int i) { return bodies[i]->isDynamic() && bodies[i]->lockedRotation == 0; }) &
                (lengthSquared(spin.velocity) > keep(held, square(negligibleTurn / timestep)));
  }
  if (!any(precesses)) {
    spin.rotation = normalize(fromRotationVector(spin.turn) * spin.rotation);
    return;
  }

  // Momenta are in units of the middle moment.
  const Float4 middle = max(min(inertia.x, inertia.y), min(max(inertia.x, inertia.y), inertia.z));
  const Vec3x4 moments = inertia / middle;
  const Vec3x4 inverse = uniform(Float4(1)) / moments;
  const Quatx4 principal = gather([&](int i) { return loadRow(bodies[i]->inertiaRotation); }).quaternion();
  const Quatx4 axes = spin.rotation * principal;
  const Vec3x4 before = unrotate(axes, spin.velocity) * moments;

  const Vec3x4 whole = (inverse - uniform(Float4(1))) * Float4(timestep);
  const Vec3x4 half = whole * Float4(0.5F);
  Quatx4 turned = axes;
  Vec3x4 after = before;
  turnAbout<0>(turned, after, half);
  turnAbout<2>(turned, after, half);
  turnAbout<1>(turned, after, whole);
  turnAbout<2>(turned, after, half);
  turnAbout<0>(turned, after, half);

  const Float4 energy = dot(before, before * inverse);
  precesses = precesses & (abs(dot(after, after * inverse) - energy) <= energy * greatestEnergyError) &
              isFinite(dot(turned, turned));
  const Mask4 free = precesses & !held;
  // What torque and damping added to the solver's turn is kept.
  const Vec3x4 freeTurn = spin.turn + (rotate(axes, before) - spin.velocity) * Float4(timestep);
  spin.rotation = normalize(fromRotationVector(select(free, freeTurn, spin.turn)) *
                            select(free, turned * conjugate(principal), spin.rotation));
  spin.velocity = select(precesses, rotate(spin.rotation * principal, after * inverse), spin.velocity);
}

}  // namespace engine
