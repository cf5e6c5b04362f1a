// Whether a body is at rest in a step. Most are judged by their speed. But a light prop that is pinched under heavy
// ones trembles for ever, by a few millimetres, and would keep its whole pile awake. So a body that has several
// constraints is judged by whether it is getting anywhere.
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

  /// Given speeds, this is their share of the limit. Given a way, it is how long that takes at the limit.
  Float4 overLimit(Float4 linear, Float4 angular) const {
    const float linearLimit = sleep_.linearSpeed + tiny;
    return sleep_.angularSpeed < 0 ? (linear + angular * reach_) / linearLimit
                                   : max(linear / linearLimit, angular / (sleep_.angularSpeed + tiny));
  }

  /// `shift` and `turn` lead from a marker to the body. The marker follows at the limit, and is dragged along once it
  /// falls too far behind, which is no rest. So a body that moves steadily is still judged by its speed alone.
  Mask4 onlyTrembles(Vec3x4& shift, Vec3x4& turn, Float4 speedOverLimit) const {
    const Float4 lead = overLimit(length(shift), length(turn));
    const Float4 leash = leashShare * sleep_.seconds;
    const Float4 kept = clamp(lead - timestep_, 0, leash) / (lead + tiny);
    shift *= kept;
    turn *= kept;
    return (lead - timestep_ <= leash) & (speedOverLimit <= fastestTremble);
  }

 private:
  /// Of the way that a resting body could go while it waits for sleep: 2 cm by default.
  static constexpr float leashShare = 0.8F;
  /// Over the limit. A body that has just been struck has gone nowhere yet, but is about to.
  static constexpr float fastestTremble = 8;

  const SleepSettings& sleep_;
  float timestep_;
  Float4 reach_;
};

}  // namespace engine
