#include "particles/tetrahedra.h"

namespace engine::particles {
namespace {

/// The least number of batches that is worth giving to a thread.
constexpr int batchGrain = 128;
/// A tetrahedron with less than this share of its volume is crushed.
constexpr float crushedShare = 0.5F;

}  // namespace

Tetrahedra::RigidMotion Tetrahedra::measureRigidMotion() const {
  const RestParticle* rest = context_.column<RestParticle>(Column::restParticles).data();
  double mass = 0;
  Vec3d center{}, velocity{}, angularMomentum{};
  Symmetric3<double> moments{};
  for (Id i = 0; i < context_.count; ++i) {
    const double own = 1 / rest[i].inverseMass;
    const Vec3d position(xyz(context_.positions[i])), momentum = Vec3d(xyz(context_.velocities[i])) * own;
    mass += own;
    center += position * own;
    velocity += momentum;
    angularMomentum += cross(position, momentum);
    moments = moments + outerSquare(position) * own;
  }
  center = center / mass;
  velocity = velocity / mass;
  const Symmetric3<double> m = moments * (1 / mass) + outerSquare(center) * -1.0;
  const Vec3d x{m.yy + m.zz, -m.xy, -m.xz}, y{-m.xy, m.xx + m.zz, -m.yz}, z{-m.xz, -m.yz, m.xx + m.yy};
  const Matrix3<double> cofactors{cross(y, z), cross(z, x), cross(x, y)};
  const double determinant = dot(x, cofactors.x);
  const Vec3d spin = cofactors * (angularMomentum / mass - cross(center, velocity));
  return {Vec3(center), Vec3(velocity), determinant > 0 ? Vec3(spin / determinant) : Vec3{}};
}

// Drag takes each velocity towards that of the body's rigid motion (Müller et al., "Position Based Dynamics", 2007), so
// it slows neither a fall nor a spin. Pins to the world take momentum, so a body that has them is slowed towards their
// velocity.
//
// A real soft body also loses energy to hysteresis at any speed, and so stops rolling and rocking, where viscosity
// would only slow it ever less. Whatever changed its velocity in the last step, gravity aside, is what supports it. For
// a ball of radius R, a change Δv and a coefficient of rolling resistance c take c Δv / (0.4 R) from the spin.
bool Tetrahedra::prepare() {
  if (!context_.system->isSoftBody()) return true;
  ahead_.clear();
  if (!ahead_.extend(paddedCount(context_.count), 0)) return false;

  SoftBodySettings& settings = context_.system->softBody;
  const auto [center, velocity, spin] = measureRigidMotion();
  bool isHeld = false;
  for (const Pin& pin : context_.column<Pin>(Column::pins))
    isHeld |= context_.attributes[pin.particle].inverseMass == 0;
  const Vec3 support = velocity - std::exchange(settings.lastVelocity, velocity) - context_.gravity * context_.timestep;
  const float resisted = 5 * settings.rollingResistance * length(support) / (settings.size * length(spin) + tiny);
  const Vec3 lostSpin = isHeld || context_.system->revision == 0 ? Vec3{} : spin * min(resisted, 1.0F);
  spin_ = spin - lostSpin;

  const float loss = settings.drag * context_.timestep, share = loss / (1 + loss);
  const Float4 target = isHeld ? context_.meanVelocity : pack(velocity);
  const Float4 spinChange = pack((isHeld ? Vec3{} : spin * share) - lostSpin);
  for (Id i = 0; i < context_.count; ++i) {
    context_.velocities[i] +=
        (target - context_.velocities[i]) * share + crossRows(spinChange, context_.positions[i] - pack(center));
  }
  return true;
}

// The stable Neo-Hookean material (Smith, de Goes and Kim 2018), split into two constraints as by Macklin and Müller
// (2021). With F the deformation gradient, J its determinant, V the volume at rest, and μ and λ Lamé's parameters:
//
//   U = V μ (|F|² - 3) / 2 - V μ (J - 1) + V (λ + μ) (J - 1)² / 2
//
// The first term is quadratic in the positions, so its gradient g is a constant matrix times the edges. The others act
// along ∇J, and are solved implicitly, as XPBD does. With inverse masses w and t the square of the substep:
//
//   s = g - V μ ∇J        p = V (λ + μ) (J - 1 - t Σ w ∇J · s) / (1 + t V (λ + μ) Σ w |∇J|²)        x -= t w (s + p ∇J)
//
// Both parts are evaluated at the same positions. Solved in turn they would not cancel at rest, and the body would
// shrink and tremble. Nothing divides by J, so a flat or inverted tetrahedron recovers. The first term would draw a
// body that is held flat together into a point, from which nothing recovers, so s fades as a tetrahedron is crushed.
ENGINE_PARTICLE_KERNEL void Tetrahedra::solve(std::span<const TetrahedronBatch> batches, float timeSquared) {
  Float4* const rows = ahead_.data();
  const Float4 time = timeSquared;
  for (const TetrahedronBatch& batch : batches) {
    const auto edgeTo = [&](int corner) {
      return gather([&](int i) { return rowAt(rows, batch.corners[corner][i]) - rowAt(rows, batch.corners[0][i]); })
          .xyz;
    };
    const Vec3x4 a = edgeTo(1), b = edgeTo(2), c = edgeTo(3);
    const Vec3x4 scaledA = a * batch.perVolume;
    const Vec3x4 n1 = cross(b, c) * batch.perVolume, n2 = cross(c, scaledA), n3 = cross(scaledA, b), n0 = n1 + n2 + n3;
    const Symmetric3<Float4>& k = batch.coupling;
    const Float4 volume = dot(a, n1), fade = min(abs(volume) * (1 / crushedShare), 1);
    const Vec3x4 s1 = (a * k.xx + b * k.xy + c * k.xz - n1 * batch.shear) * fade;
    const Vec3x4 s2 = (a * k.xy + b * k.yy + c * k.yz - n2 * batch.shear) * fade;
    const Vec3x4 s3 = (a * k.xz + b * k.yz + c * k.zz - n3 * batch.shear) * fade;
    const Vec3x4 s0 = s1 + s2 + s3;

    const Float4* w = batch.inverseMasses;
    const Float4 mobility =
        w[0] * lengthSquared(n0) + w[1] * lengthSquared(n1) + w[2] * lengthSquared(n2) + w[3] * lengthSquared(n3);
    const Float4 shrinkage = w[0] * dot(n0, s0) + w[1] * dot(n1, s1) + w[2] * dot(n2, s2) + w[3] * dot(n3, s3);
    // A tetrahedron that is crushed to a needle has almost no gradient, and a full step along it would be a leap.
    const Float4 pressure =
        batch.bulk * (volume - 1 - time * shrinkage) / (1 + time * batch.bulk * max(mobility, batch.restMobility));

    const auto move = [&](int corner, const Vec3x4& gradient, Float4 share) {
      scatter({gradient * share, 0}, [&](int i, Float4 row) { rowAt(rows, batch.corners[corner][i]) -= row; });
    };
    move(0, s0 + n0 * pressure, -time * w[0]);
    move(1, s1 + n1 * pressure, time * w[1]);
    move(2, s2 + n2 * pressure, time * w[2]);
    move(3, s3 + n3 * pressure, time * w[3]);
  }
}

// Kelvin-Voigt viscosity is the elastic force at the positions that the particles would have a time τ later. So the
// tetrahedra are solved at those positions, which leave out the body's spin:
//
//   y = x + τ (v - spin × x)
//
// A change to x in a substep h changes v too, and so moves y by 1 + τ / h times as much.
ENGINE_PARTICLE_KERNEL void Tetrahedra::relax() {
  if (!context_.system->isSoftBody()) return;
  Float4 *const positions = context_.positions, *const ahead = ahead_.data();
  const Float4* const starts = context_.starts.data();
  const float lead = context_.system->softBody.viscousTime / context_.substep;
  const Float4 turn = pack(spin_ * context_.substep), travel = context_.meanVelocity * context_.substep;
  const auto aheadOf = [&](Id i) {
    return positions[i] + (positions[i] - starts[i] - travel - crossRows(turn, starts[i])) * lead;
  };
  const int count = context_.count;
  for (Id i = 0; i < count; ++i) ahead[i] = aheadOf(i);

  const TetrahedronBatch* batches = context_.column<TetrahedronBatch>(Column::tetrahedronBatches).data();
  int begin = 0;
  for (const int end : context_.column<int>(Column::tetrahedronColorEnds)) {
    context_.jobs.forEachRange({std::exchange(begin, end), end}, batchGrain, [&](Range range, int) {
      solve({batches + range.begin, batches + range.end}, square(context_.substep) * (1 + lead));
    });
  }
  const Float4 share = 1 / (1 + lead);
  for (Id i = 0; i < count; ++i) positions[i] += (ahead[i] - aheadOf(i)) * share;
}

}  // namespace engine::particles
