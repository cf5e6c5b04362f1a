#include "vehicle/drivetrain.h"

namespace engine {
namespace {

/// In first gear the default engine pushes with this share of the vehicle's weight, on Earth or under a greater
/// gravity. That is about what tyres can pass on to a floor of the default friction, and starts on 33°.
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

/// Stability control opens the differentials as the tail's slip angle nears this, so that power does not swing it out.
constexpr float openingTailSlip = 0.04F;

/// Returns the share of its torque that the engine gives at a share of its greatest speed.
float torqueShareAt(const VehicleSettings& settings, float speed) {
  const float place = clamp(speed, 0, 1) * float(settings.torquePointCount - 1);
  const int below = int(place);
  const float low = settings.torqueCurve[below];
  const float high = settings.torqueCurve[min(below + 1, settings.torquePointCount - 1)];
  return (low + (high - low) * (place - float(below))) * clamp((1 - speed) / (1 - limiterSpeed), 0, 1);
}

}  // namespace

void runDrivetrain(const VehicleStep& step, std::span<const WheelSet> sets, WheelSolver* solvers, float mass,
                   float timestep) {
  Vehicle& vehicle = *step.vehicle;
  const VehicleSettings& settings = vehicle.settings;
  const float gravity = step.suspension.gravity;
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

  // A limited-slip differential may move lock / (1 - lock) of the driving force from the faster wheels to the slower.
  // It tries to match their speeds within the step. But traction control keeps those speeds alike, so with that it
  // moves whatever a tyre cannot pass on to the tyres that have grip to spare.
  const auto forcePerTorque = [&](const WheelSet& set) { return set.share * set.driven / (drivenShare * set.radius); };
  Float4 given = tiny, taken = tiny;
  for (size_t i = 0; i < sets.size(); ++i) {
    const WheelSet& set = sets[i];
    Float4& transfer = solvers[i].drive;
    transfer = set.share * set.driven * (meanTreadSpeed - set.treadSpeed) * (wheelMassShare * mass / timestep);
    if (settings.assists) {
      const Float4 grip = solvers[i].friction * set.forces[WheelSet::strut];
      const Float4 left = sqrt(max(square(grip) - square(set.forces[WheelSet::sideways]), 0));
      transfer = mulSign(left * set.driven, Float4(torque)) - forcePerTorque(set) * torque;
    }
    given += max(transfer, 0);
    taken += max(-transfer, 0);
  }
  given = sumAcross(given);
  taken = sumAcross(taken);
  const float lock = settings.differentialLock;
  const float calm = settings.assists ? max(1 - abs(step.tailSlip) / openingTailSlip, 0.0F) : 1;
  const Float4 moved =
      calm * min(min(given, taken), lock < 1 ? lock / (1 - lock) * abs(torque) / vehicle.radius / 2 : infinity);

  for (const WheelSet& set : sets) {
    const Float4 transfer = solvers->drive;
    solvers->drive = forcePerTorque(set) * torque + transfer / select(transfer > 0, given, taken) * moved;
    (solvers++)->engineBraking = forcePerTorque(set) * drag;
  }
}

}  // namespace engine
