#include "character/character.h"

namespace engine {

[[gnu::noinline]] Vec3 moveTowards(const Vec3& from, const Vec3& to, float limit) {
  if (limit == infinity) return to;
  const float distance = length(to - from);
  return distance <= limit ? to : from + (to - from) * (limit / distance);
}

// On a slope of θ the friction gives at most μ g cos θ along the slope, which is μ g cos² θ horizontally.
[[gnu::noinline]] float Character::traction(const Vec3& gravity) const {
  if (!ground || !isFinite(settings.grip) || lengthSquared(gravity) == 0) return infinity;
  return settings.grip * ground.friction * square(dot(gravity, ground.normal)) / length(gravity);
}

Vec3 Character::intendedGait(const Vec3& up, bool isWeightless, float timestep) const {
  float rate = ground ? settings.acceleration : settings.airAcceleration;
  // A hop must not be a way to stop dead on ice.
  if (rate < 0) rate = isWeightless ? settings.acceleration : min(settings.acceleration, lastTraction);
  const float limit = rate * timestep;
  // Without gravity, the gait may also have a vertical part.
  if (isWeightless) return moveTowards(gait, walkVelocity, limit);
  return moveTowards(projectOnPlane(gait, up), projectOnPlane(walkVelocity, up), limit);
}

}  // namespace engine
