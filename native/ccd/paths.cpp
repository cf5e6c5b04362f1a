#include "ccd/paths.h"

namespace engine {
namespace {

/// The end of a path may be moved by this share of the body's inner radius without another sweep.
constexpr float nudgeShare = 0.05F;

/// A path bends no later than at this share of the step, since the times along a shorter leg would be lost in rounding.
constexpr float latestBend = 0.999F;

}  // namespace

bool Paths::addWokenBodies() {
  const AwakeBodies& awake = model_.awake.bodies;
  if (!legs_.reserve(awake.indexLimit())) return false;
  while (legs_.size() < awake.indexLimit()) legs_.push({awake.deltas[legs_.size()].translation, 0, 0, noId, false, {}});
  return true;
}

Vec3 Paths::remainderAt(Id body, float time) const {
  const Leg& leg = legOf(body);
  return time > leg.start ? leg.displacement * ((1 - time) / (1 - leg.start)) : leg.displacement;
}

Quat Paths::turnBack(Id body, float time) const {
  const AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(body);
  if (awake.deltas[awakeIndex].rotationalSweep == 0) return Quat::identity();
  // The poses at the ends of a step say nothing of a turn beyond half a revolution, but a kinematic body's spin does.
  if (!model_.bodies[body].isDynamic()) {
    const Vec3 rotation = xyz(awake.velocities[awakeIndex].angular) * model_.settings.timestep;
    return normalize(fromRotationVector(rotation * (time - 1)));
  }
  const Quat whole = awake.records[awakeIndex].previousRotation * conjugate(model_.bodies[body].rotation);
  return nlerp(whole, Quat::identity(), time);
}

float Paths::angleAfter(Id body, float time) const {
  if (model_.bodies[body].isDynamic()) return 2 * length(turnBack(body, time).vector());
  return length(xyz(model_.velocityOf(body).angular)) * model_.settings.timestep * (1 - time);
}

bool Paths::deflect(Id bodyIndex, float time, const Vec3& shift, bool mustBend) {
  AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(bodyIndex);
  Body& body = model_.bodies[bodyIndex];
  body.position += Vec3d(shift);
  awake.deltas[awakeIndex].translation += shift;
  awake.sleepDrifts[awakeIndex].lag.linear += pack(shift);

  Leg& leg = legs_[awakeIndex];
  leg.unswept += length(shift);
  if (!mustBend && leg.unswept < nudgeShare * body.innerRadius) {
    leg.displacement += shift;
    return false;
  }
  const float start = min(time, latestBend);
  leg.displacement = remainderAt(bodyIndex, start) + shift;
  leg.start = start;
  leg.unswept = 0;
  leg.isBent = true;
  return true;
}

}  // namespace engine
