// The engine, the automatic gearbox and the differentials. They change slowly, so they are worked out once in a step.
#pragma once

#include "vehicle/wheel_solver.h"

namespace engine {

/// Changes gear, and sets each solver's `drive` and `engineBraking`. There is one solver for each set of wheels.
void runDrivetrain(const VehicleStep& step, std::span<const WheelSet> sets, WheelSolver* solvers, float mass,
                   float timestep);

}  // namespace engine
