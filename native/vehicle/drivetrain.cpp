#include "vehicle/drivetrain.h"

namespace engine {
namespace {

/// In first gear the default engine pushes with this share of the vehicle's weight, on Earth or under a greater
/// gravity. That is about what tyres can pass on to a floor of the default friction, and climbs 40°.
constexpr float thrustPerWeight = 0.7F;
constexpr float earthGravity = 9.81F;

// These are shares of the engine's greatest speed. The gearbox changes up above the first, and down if the lower gear
// would stay below the second. The limiter fades the torque out above the third, and the engine idles at the last.
constexpr float upshiftSpeed = 0.93F;
constexpr float downshiftSpeed = 0.8F;
constexpr float limiterSpeed = 0.96F;
constexpr float idleSpeed = 0.13F;

/// With the throttle shut, the engine at its greatest speed drags with this share of its torque.
constexpr float engineDrag = 0.1F;

/// Returns the share of its torque that the engine gives at a share of its greatest speed.
float torqueShareAt(const VehicleSettings& settings, float speed) {
  const float place = clamp(speed, 0, 1) * float(settings.torquePointCount - 1);
  const int below = int(place);
  const float low = settings.torqueCurve[below];
  const float high = settings.torqueCurve[min(below + 1, settings.torquePointCount - 1)];
  return (low + (high - low) * (place - float(below))) * clamp((1 - speed) / (1 - limiterSpeed), 0, 1);
}

}  // namespace

void runDrivetrain(Vehicle& vehicle, std::span<const WheelSet> sets, WheelSolver* solvers, float mass, float gravity,
                   float timestep) {
  const VehicleSettings& settings = vehicle.settings;
  const float throttle = vehicle.control(VehicleControl::throttle);

  // The differentials divide the torque as the weight is divided at rest, and turn at the wheels' mean speed.
  Float4 drivenShare = tiny, meanSpin = 0, meanTreadSpeed = 0;
  for (const WheelSet& set : sets) {
    drivenShare += set.share * set.driven;
    meanSpin += set.share * set.driven * set.treadSpeed / set.radius;
    meanTreadSpeed += set.share * set.driven * set.treadSpeed;
  }
  drivenShare = sumAcross(drivenShare);
  meanTreadSpeed = sumAcross(meanTreadSpeed) / drivenShare;
  const float spin = (sumAcross(meanSpin) / drivenShare)[0] / settings.maxEngineSpeed;

  int& gear = vehicle.gear;
  if (throttle != 0) gear = throttle < 0 ? 0 : max(gear, 1);
  if (gear > 0) {
    while (gear < settings.topGear && spin * settings.gears[gear] > upshiftSpeed) ++gear;
    while (gear > 1 && spin * settings.gears[gear - 1] < downshiftSpeed) --gear;
  }
  const float ratio = settings.gears[gear];
  const float speed = (gear > 0 ? spin : -spin) * ratio;
  vehicle.engineSpeed = clamp(speed, idleSpeed, 1) * settings.maxEngineSpeed;

  const float defaultTorque = thrustPerWeight * mass * max(gravity, earthGravity) * vehicle.radius / settings.gears[1];
  const float peakTorque = (settings.torque < 0 ? defaultTorque : settings.torque) * ratio;
  const float torque = throttle * peakTorque * torqueShareAt(settings, speed);
  const float drag = throttle == 0 ? engineDrag * peakTorque * min(abs(speed), 1.0F) : 0;

  // A limited-slip differential moves force from the faster wheels to the slower. It tries to match their speeds within
  // the step, and may move lock / (1 - lock) of the driving force.
  const auto transferOf = [&](const WheelSet& set) {
    return set.share * set.driven * (meanTreadSpeed - set.treadSpeed) * (wheelMassShare * mass / timestep);
  };
  Float4 wanted = 0;
  for (const WheelSet& set : sets) wanted += abs(transferOf(set));
  const float lock = settings.differentialLock;
  const Float4 allowed =
      lock < 1 ? min(1, lock / (1 - lock) * abs(torque) / vehicle.radius / (sumAcross(wanted) + tiny)) : 1;

  for (const WheelSet& set : sets) {
    const Float4 forcePerTorque = set.share * set.driven / (drivenShare * set.radius);
    solvers->drive = forcePerTorque * torque + transferOf(set) * allowed;
    (solvers++)->engineBraking = forcePerTorque * drag;
  }
}

}  // namespace engine
