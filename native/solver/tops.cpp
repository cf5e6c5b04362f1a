#include "solver/tops.h"

#include "solver/gyroscope.h"

namespace engine {
namespace {

/// A body that nutates by less than this in a step, in radians, is served well by gyroscope.h.
constexpr float leastNutation = 1;
/// A top gets a substep for each of these angles of nutation, in radians, up to a limit.
constexpr float nutationPerSubstep = 0.25F;
constexpr float mostSubsteps = 64;

/// Two moments that differ by less than this share count as equal.
constexpr float momentTolerance = 0.05F;
/// The cosines of the greatest angles from a top's axis to the vertical, and to its angular velocity. The frame is
/// taken to be still for a step, so the axis must wobble in a narrow cone.
constexpr float leastUprightCosine = 0.7F;
constexpr float leastWobbleCosine = 0.97F;

struct Spin {
  Vec3 axis;
  float momentRatio, crossMoment;
  /// The angle by which it nutates in a step, or zero if the body is no top.
  float nutation;
};

Spin spinOf(const Model& model, Id bodyIndex) {
  const Body& body = model.bodies[bodyIndex];
  const Vec3 velocity = xyz(model.velocityOf(bodyIndex).angular);
  // No moment is more than twice the mean of the other two.
  const float angle = length(velocity) * model.settings.timestep;
  if (2 * angle < leastNutation || !body.isDynamic() || body.lockedRotation != 0 || model.joints.isJointed(bodyIndex))
    return {};

  const Mat3 axes = toMatrix(body.rotation * body.inertiaRotation);
  const Vec3 down = normalize(model.unscaledGravityOf(body));
  for (int k = 0; k < 3; ++k) {
    const float first = body.inertia[(k + 1) % 3];
    const float second = body.inertia[(k + 2) % 3];
    const float cosine = abs(dot(axes[k], normalize(velocity)));
    const bool isSymmetric = abs(first - second) < momentTolerance * first;
    if (!isSymmetric || cosine < leastWobbleCosine || abs(dot(axes[k], down)) < leastUprightCosine) continue;
    const float ratio = 2 * body.inertia[k] / (first + second);
    const float nutation = ratio * cosine * angle;
    // A ball has no axis of its own.
    if (nutation >= leastNutation && maxComponent(body.inertia) > minComponent(body.inertia) * unevenMomentRatio)
      return {axes[k], ratio, first, nutation};
  }
  return {};
}

/// A rotation vector in two parts: about a top's axis, and across it.
struct SpinAndTilt {
  Vec3 spin, tilt;

  SpinAndTilt(Float4 rotation, const Vec3& axis) : spin(axis * dot(xyz(rotation), axis)), tilt(xyz(rotation) - spin) {}
};

}  // namespace

float demandOfTop(const Model& model, Id body) {
  const float nutation = spinOf(model, body).nutation;
  return nutation == 0 ? 0 : max(min(nutation / nutationPerSubstep, mostSubsteps), float(model.settings.substeps));
}

void Tops::find(const Model& model, const Groups& groups, const Group& group, Integrator& integrator) {
  tops_.clear();
  // Every top has asked for substeps.
  if (group.substeps == 0) return;
  for (int solverIndex = group.solverIndices.begin; solverIndex < group.solverIndices.end; ++solverIndex) {
    const AwakeBody& record = model.awake.bodies.records[groups.awakeIndices[solverIndex]];
    if (record.substeps == 0 || record.colors == 0) continue;
    const Spin spin = spinOf(model, record.body);
    if (spin.nutation == 0) continue;
    tops_.push({solverIndex, spin.axis, spin.momentRatio, spin.crossMoment, 0, {}});
    integrator.isTop[solverIndex] = true;
  }
  if (tops_.empty()) return;

  const auto addSupport = [&](Id body, const Vec3& anchor, const Vec3& force) {
    const int solverIndex = integrator.solverIndexOf(model.awake.bodies, body);
    Top* top = std::ranges::lower_bound(tops_.begin(), tops_.end(), solverIndex, {}, &Top::solverIndex);
    if (top != tops_.end() && top->solverIndex == solverIndex)
      top->toppling -= dot(anchor, top->axis) * dot(force, top->axis);
  };
  for (const int index : partOf(groups.constraints.span(), group.constraints)) {
    const Manifold& manifold = model.manifolds[model.awake.constraints[index].manifold];
    const Vec3 force = manifold.normal * sumAcross(manifold.normalForces)[0];
    addSupport(manifold.bodyA, manifold.anchorA, -force);
    addSupport(manifold.bodyB, manifold.anchorB, force);
  }
}

void Tops::nutate(float past, float next, Integrator& integrator, Twist* unconstrained) {
  for (Top& top : tops_) {
    const auto advance = [&](const Vec3& v, float time) {
      return rotate(fromRotationVector(top.axis * (top.momentRatio * dot(v, top.axis) * time)), v);
    };
    Float4& velocity = integrator.velocities[top.solverIndex].angular;
    const Vec3 tilt = SpinAndTilt(integrator.displacements[top.solverIndex].angular, top.axis).tilt;
    const Vec3 now = advance(xyz(velocity) - top.lead, past) + tilt * (top.toppling / top.crossMoment * past);
    top.lead = advance(now, next / 2) - now;
    const Float4 change = pack(now + top.lead) - velocity;
    velocity += change;
    if (unconstrained != nullptr) unconstrained[top.solverIndex].angular += change;
  }
}

void Tops::finish(Integrator& integrator) const {
  for (const Top& top : tops_) {
    Float4& displacement = integrator.displacements[top.solverIndex].angular;
    Float4& velocity = integrator.velocities[top.solverIndex].angular;
    const SpinAndTilt turn(displacement, top.axis);
    const Quat tilt = fromRotationVector(turn.tilt);
    displacement = pack(toRotationVector(tilt * fromRotationVector(turn.spin)));
    velocity = pack(rotate(tilt, xyz(velocity)));
  }
}

}  // namespace engine
