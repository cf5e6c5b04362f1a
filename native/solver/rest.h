// Whether a body is at rest in a step. Most are judged by their speed. But a light prop that is pinched under heavy
// ones trembles for ever, by a few millimetres, and would keep its whole pile awake. So such a body is also at rest
// once it has got nowhere for a while.
#pragma once

#include "model/awake_bodies.h"
#include "model/settings.h"

namespace engine {

/// For four bodies.
class RestTest {
 public:
  /// `reach` is from the centre of mass to the farthest point.
  RestTest(const Settings& settings, Float4 reach)
      : sleep_(settings.sleep), timestep_(settings.timestep), reach_(reach) {}

  /// Of the greatest speed that counts as rest.
  Float4 shareOfLimit(Float4 speed, Float4 angularSpeed) const {
    const float limit = sleep_.linearSpeed + tiny;
    return sleep_.angularSpeed < 0 ? (speed + angularSpeed * reach_) / limit
                                   : max(speed / limit, angularSpeed / (sleep_.angularSpeed + tiny));
  }

  /// A marker follows each body slowly, on a leash. `shift` and `turn` lead from it to the body, and `seconds` is how
  /// long the leash has been slack. This takes all three through a step, given the body's shareOfLimit().
  Mask4 onlyTrembles(Vec3x4& shift, Vec3x4& turn, Float4& seconds, Float4 speedShare) const {
    const Float4 lead = secondsAtLimit(shift, turn);
    const Float4 left = lead - markerShare * timestep_;
    const Float4 leash = leashShare * sleep_.seconds;
    const Float4 kept = clamp(left, 0, leash) / (lead + tiny);
    shift *= kept;
    turn *= kept;
    seconds = keep((left <= leash) & (speedShare <= fastestTremble), seconds + timestep_);
    return seconds > watchShare * sleep_.seconds;
  }

 private:
  /// Of the limit: the marker's speed.
  static constexpr float markerShare = 0.7F;
  /// Of the way that a resting body could go while it waits for sleep: 2 cm by default.
  static constexpr float leashShare = 0.8F;
  /// Of that wait: how long a body is watched before its own wait begins.
  static constexpr float watchShare = 2;
  static_assert(markerShare + leashShare / (watchShare + 1) < 1, "What keeps above the limit must never sleep");
  /// Of the limit. A body that has just been struck has gone nowhere yet, but is about to.
  static constexpr float fastestTremble = 8;

  Float4 secondsAtLimit(const Vec3x4& shift, const Vec3x4& turn) const {
    return shareOfLimit(length(shift), length(turn));
  }

  const SleepSettings& sleep_;
  float timestep_;
  Float4 reach_;
};

}  // namespace engine
