// Decides whether a body is at rest.
//
// Speed alone cannot tell, since a body is also slow at the top of a throw, at the end of a swing and as it starts to
// topple. But only a body in equilibrium stays where it is: an acceleration a takes it at least a T² / 8 away in any
// time T. So a body rests for as long as it stays within a tolerance of where its rest began.
//
// A body on taut cloth or rough ground may jitter about its equilibrium for ever. So what must stay in place is a
// smoothed pose, and the tolerance widens for a body that has been slow for some time without getting anywhere.
#pragma once

#include "model/awake_bodies.h"
#include "model/settings.h"
#include "solver/body_lanes.h"

namespace engine {

/// Tests four bodies at once, one to a lane.
class RestTest {
 public:
  /// A body is out of balance if it accelerates by this share of its gravity, as it would on a slope of 0.03 degrees.
  /// By default the tolerance comes to 0.6 mm.
  static constexpr float imbalanceShare = 5e-4F;
  /// The greatest speed of a jointed body that may be creep, and not a swing, in m/s.
  static constexpr float fastestCreep = 0.005F;

  /// `boundingRadius` is the distance from the centre of mass to the body's farthest point, and `gravity` is the
  /// size of the acceleration with which it falls.
  RestTest(const Settings& settings, Float4 boundingRadius, Float4 gravity)
      : sleep_(settings.sleep), timestep_(settings.timestep), boundingRadius_(boundingRadius), gravity_(gravity) {}

  /// Returns the lanes that are slow enough to rest:
  ///
  ///   |v| + |ω| r ≤ vₘₐₓ,   or   |v| ≤ vₘₐₓ and |ω| ≤ ωₘₐₓ if an angular threshold is set.
  Mask4 isSlow(Float4 speed, Float4 angularSpeed) const {
    const float limit = sleep_.needsEquilibrium ? fastestJitter : sleep_.linearSpeed;
    return sleep_.angularSpeed < 0 ? speed + angularSpeed * boundingRadius_ <= limit
                                   : (speed <= limit) & (angularSpeed <= sleep_.angularSpeed);
  }

  /// Advances the smoothed pose by a step Δt in which the body moved by Δ. `lag` leads from that pose to the body, and
  /// `drift` from where the rest began to that pose:
  ///
  ///   drift' = drift + α (lag + Δ),   lag' = (1 - α) (lag + Δ),   α = Δt / (Δt + smoothingTime).
  void smooth(Vec3x4& lag, Vec3x4& drift, const Vec3x4& moved) const {
    const Vec3x4 followed = (lag + moved) * Float4(timestep_ / (timestep_ + smoothingTime));
    lag += moved - followed;
    drift += followed;
  }

  /// Returns the lanes whose drift is within the tolerance, for bodies that have been slow for `slowSeconds`. A body
  /// may also have rolled, for as long as it has rested, at the speed that gravity gives in `slipSeconds`.
  Mask4 hasStayed(const Twistx4& drift, Float4 slowSeconds, Float4 restSeconds, Float4 slipSeconds) const {
    const Float4 acceleration = imbalanceShare * max(gravity_, leastGravity);
    const float seconds = max(sleep_.seconds, smoothingTime);
    const Float4 tolerance = min(acceleration * square(seconds) / 2, sizeShare * boundingRadius_);
    const Float4 rattle = min(gravity_ * square(timestep_), rattleShare * boundingRadius_);
    const Float4 widened =
        min(tolerance * max(square(slowSeconds / patience), 1), max(tolerance * greatestWidening, rattle));
    const Float4 slip = gravity_ * slipSeconds * restSeconds;
    const Float4 turned = max(length(drift.angular) * boundingRadius_ - slip, 0);
    return max(length(drift.linear) - rollingShare * slip, 0) + turned <= widened;
  }

 private:
  /// A body with less gravity than this, in m/s², is judged as if it had this much, which allows for rounding.
  static constexpr float leastGravity = 0.1F;
  /// The tolerance is at most this share of the body's size.
  static constexpr float sizeShare = 0.005F;
  /// The greatest speed that may be jitter, in m/s, and the time over which jitter is smoothed, in seconds.
  static constexpr float fastestJitter = 0.4F;
  static constexpr float smoothingTime = 0.1F;
  /// The tolerance starts to widen after this many seconds, and stops at this factor.
  static constexpr float patience = 0.75F;
  static constexpr float greatestWidening = 8;
  /// A coin on the rim of another rocks faster than the steps can follow, and rattles by about what it falls in one. So
  /// a small body's tolerance goes on widening to that fall, but not beyond this share of its size. See "a pile of
  /// coins" in tests/physics/equilibrium.test.js.
  static constexpr float rattleShare = 0.2F;
  /// A body rolls on a radius of up to about this share of its size.
  static constexpr float rollingShare = 0.6F;

  const SleepSettings& sleep_;
  float timestep_;
  Float4 boundingRadius_;
  Float4 gravity_;
};

}  // namespace engine
