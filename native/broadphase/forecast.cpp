#include "broadphase/forecast.h"

#include "broadphase/body_tolerances.h"
#include "model/rod.h"

namespace engine {
namespace {

/// Returns the rotation vector of a step, less a rod's spin about its length. That spin hardly moves the surface, but
/// it can be so fast that a rotation about the whole vector would leave out the rod's tumble.
ENGINE_INLINE Vec3 sweptRotation(const Body& body, const Vec3& rotation) {
  if (!isRod(body)) return rotation;
  const Vec3 axis = longAxisOf(body);
  const float spin = dot(axis, rotation);
  return abs(spin) > 1 ? rotation - axis * spin : rotation;
}

}  // namespace

StepDelta forecastOf(const Model& model, int awakeIndex) {
  const AwakeBody& record = model.awake.bodies.records[awakeIndex];
  const Twist& velocity = model.awake.bodies.velocities[awakeIndex];
  const Body& body = model.bodies[record.body];
  const Settings& settings = model.settings;
  if (record.stepsToStop == 1) return {};

  Vec3 translation = xyz(velocity.linear * settings.timestep);
  // The constraints of a body that has any are taken to balance the forces on it.
  if (record.colors == 0 && body.isDynamic() && isFinite(body.mass)) {
    const Vec3 acceleration = model.gravityOf(body) + record.force / body.mass;
    translation += acceleration * freeAxes(body.lockedPosition) * travelPerAcceleration(settings);
  }
  const float angle = length(sweptRotation(body, xyz(velocity.angular * settings.timestep)));
  // The solver has yet to clamp an absurd force, or to catch a NaN.
  const bool isSane = lengthSquared(translation) + angle <= square(2 * maxLinearSpeed * settings.timestep) + 1e6F;
  return isSane ? StepDelta{translation, min(angle, 2.0F) * body.rotationRadius} : StepDelta{};
}

Vec3 forecastRotation(const Model& model, Id bodyIndex) {
  const AwakeBodies& awake = model.awake.bodies;
  if (awake.forecasts[awake.indexOf(bodyIndex)].rotationalSweep == 0) return {};
  return sweptRotation(model.bodies[bodyIndex], xyz(model.velocityOf(bodyIndex).angular * model.settings.timestep));
}

}  // namespace engine
