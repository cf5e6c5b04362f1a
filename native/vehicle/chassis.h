// What follows from where a vehicle's wheels are: the load on each, the springs that carry it, and the steering.
#pragma once

#include <span>

#include "vehicle/vehicle.h"

namespace engine {

/// Shares the weight among the wheels, and sets the values of `vehicle` that depend on its centre of mass.
void fitToChassis(Vehicle& vehicle, std::span<WheelSet> sets, const Vec3& center);

/// Turns each steered wheel by Ackermann's rule, so that all roll about one point and none scrubs.
void steer(const Vehicle& vehicle, std::span<WheelSet> sets);

/// The springs under some gravity. A wheel that carries the mass m pushes with m (g + ω² x + 2 ζ ω dx/dt) at the
/// compression x, so the vehicle rests with every wheel where it was defined.
struct Suspension {
  Suspension() = default;
  Suspension(const Vehicle& vehicle, float gravity);

  /// These are g, ω² and 2 ζ ω.
  float gravity, stiffness, damping;
  /// How far a wheel can rise from its rest position, and how far it can hang below, in metres.
  float travel, droop;
};

}  // namespace engine
