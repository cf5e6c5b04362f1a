#include "vehicle/chassis.h"

#include "geometry/tolerances.h"

namespace engine {
namespace {

/// A wheel carries at least this much of an even share, however far the centre of mass is from it.
constexpr float leastShare = 0.05F;
/// The weight compresses the default springs by this share of the wheels' radius, which gives a car 1.6 Hz.
constexpr float sagPerRadius = 0.3F;
/// Springs that sag by spread / height would let a tall chassis lean over by itself. The default ones sag by at most
/// this share of that, and by at least `leastSagPerRadius`.
constexpr float greatestLean = 0.15F;
constexpr float leastSagPerRadius = 0.05F;
constexpr float travelPerRadius = 0.75F;
/// The default springs are no softer than they would be under this gravity, in m/s².
constexpr float leastGravity = 2;

}  // namespace

// With equal springs under a rigid chassis, the loads vary linearly over the wheels. For n wheels at d from their mean,
// with S = Σ d dᵀ and the centre of mass at c, the loads that balance it are
//
//   share = 1 / n + dᵀ S⁻¹ c.
void fitToChassis(Vehicle& vehicle, std::span<WheelSet> sets, const Vec3& center) {
  const auto count = float(vehicle.wheelCount);
  const auto setOf = [&](int wheel) -> WheelSet& { return sets[size_t(wheel / laneCount)]; };
  const auto positionOf = [&](int wheel) { return laneAt(setOf(wheel).position, wheel % laneCount); };
  const auto isSteered = [&](int wheel) { return laneAt(setOf(wheel).steered, wheel % laneCount) != 0; };
  Vec3 mean{}, unsteeredSum{};
  float unsteeredCount = 0;
  vehicle.radius = 0;
  for (int wheel = 0; wheel < vehicle.wheelCount; ++wheel) {
    mean += positionOf(wheel) / count;
    vehicle.radius += laneAt(setOf(wheel).radius, wheel % laneCount) / count;
    if (isSteered(wheel)) continue;
    unsteeredSum += positionOf(wheel);
    ++unsteeredCount;
  }
  vehicle.center = center;
  vehicle.pivot = {mean.x, 0, unsteeredCount > 0 ? unsteeredSum.z / unsteeredCount : mean.z};

  // Wheels that lie in a line would make S singular.
  const float leastSpread = square(slop * vehicle.radius);
  float xx = leastSpread, xz = 0, zz = leastSpread;
  vehicle.wheelbase = 0;
  for (int wheel = 0; wheel < vehicle.wheelCount; ++wheel) {
    const Vec3 d = positionOf(wheel) - mean;
    xx += d.x * d.x;
    xz += d.x * d.z;
    zz += d.z * d.z;
    if (isSteered(wheel)) vehicle.wheelbase = max(vehicle.wheelbase, abs(positionOf(wheel).z - vehicle.pivot.z));
  }
  const Vec3 c = center - mean;
  const Vec3 slope = Vec3{zz * c.x - xz * c.z, 0, xx * c.z - xz * c.x} / max(xx * zz - xz * xz, leastSpread * zz);

  float total = 0;
  Vec3 spread{}, farthest = uniform(tiny);
  for (int wheel = 0; wheel < vehicle.wheelCount; ++wheel) {
    const float share = max(1 / count + dot(positionOf(wheel) - mean, slope), leastShare / count);
    const Vec3 arm = positionOf(wheel) - center;
    setOf(wheel).share.set(wheel % laneCount, share);
    total += share;
    spread += arm * arm * share;
    farthest = max(farthest, abs(arm));
  }
  for (WheelSet& set : sets) set.share *= 1 / total;
  vehicle.rollSpread = spread.x / total + leastSpread;
  vehicle.pitchSpread = spread.z / total + leastSpread;
  vehicle.rollMargin = spread.x / total / farthest.x;
  vehicle.pitchMargin = spread.z / total / farthest.z;
  const float height = max(c.y + vehicle.radius, tiny);
  vehicle.sag = clamp(greatestLean * min(vehicle.rollSpread, vehicle.pitchSpread) / height,
                      leastSagPerRadius * vehicle.radius, sagPerRadius * vehicle.radius);
}

// At the steering angle δ the vehicle turns about a point that is wheelbase / tan δ to the left of the pivot. A wheel
// at (x, z) from the pivot must head at right angles to that point, along (z sin δ, wheelbase cos δ - x sin δ).
void steer(const Vehicle& vehicle, std::span<WheelSet> sets) {
  const SinCos<float> turn = sinCos(vehicle.control(VehicleControl::steering));
  for (WheelSet& set : sets) {
    const Vec3x4 at = set.position - Vec3x4(vehicle.pivot);
    Vec3x4 heading{at.z * turn.sin, 0, vehicle.wheelbase * turn.cos - at.x * turn.sin};
    // With a single axle there is no such point.
    if (vehicle.wheelbase < slop * vehicle.radius) heading = {turn.sin, 0, turn.cos};
    heading = normalize(Vec3x4{heading.x * set.steered, 0, select(set.steered > 0, heading.z, 1)});
    set.steering = {heading.x, heading.z};
  }
}

Suspension::Suspension(const Vehicle& vehicle, float gravity) : gravity(gravity) {
  const VehicleSettings& settings = vehicle.settings;
  stiffness = settings.hertz < 0 ? max(gravity, leastGravity) / vehicle.sag : square(2 * pi * settings.hertz);
  damping = 2 * settings.dampingRatio * sqrt(stiffness);
  travel = settings.travel < 0 ? travelPerRadius * vehicle.radius : settings.travel;
  droop = min(gravity / stiffness, max(travel, travelPerRadius * vehicle.radius));
}

}  // namespace engine
