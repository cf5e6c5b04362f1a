// The soft step (Catto, "Solver2D", 2024, and Box2D) takes several substeps of one iteration each, with constraints as
// stiff, heavily damped springs. A substep integrates the velocities, warm starts, solves with a bias, integrates the
// positions, and relaxes.
//
// The warm start here departs from Catto's. A contact's Jacobians and a body's inertia are fixed for a step, so
// applying every accumulated impulse again changes a body's velocity by just what the constraints did in the last
// substep. With u the velocity after external forces and before any constraint, and v the velocity at the end of that
// substep,
//
//   Σ M⁻¹ Jᵀ λ = v - u,   so the next substep starts from u' + (v - u),   where u' = integrateVelocity(v).
//
// That takes a pass over the bodies where the usual warm start takes one over the constraints. The first substep gets
// the sum from prepareContacts() and prepareJoints().
#include "solver/group_solver.h"
#include "solver/soft/contact_kernels.h"
#include "solver/soft/joint_kernels.h"

namespace engine {

void GroupSolver::warmStart() {
  forBodies([this, first = substepsDone_ == 0](Range solverIndices) {
    Twist* velocities = step_->integrator.velocities.data();
    Twist* warmStarts = step_->warmStarts.data();
    const Twist* externalDeltas = step_->integrator.externalDeltas.data();
    for (int solverIndex = solverIndices.begin; solverIndex < solverIndices.end; ++solverIndex) {
      Twist& velocity = velocities[solverIndex];
      Twist warm = warmStarts[solverIndex];
      if (!first) warm = {velocity.linear - warm.linear, velocity.angular - warm.angular};
      const Twist unconstrained = Integrator::integrateVelocity(velocity, externalDeltas[solverIndex]);
      warmStarts[solverIndex] = unconstrained;
      velocity = {unconstrained.linear + warm.linear, unconstrained.angular + warm.angular};
    }
  });
}

// This swaps u for v - u, or back again. Adding each of a thousand iterations to u as well would cost more, and would
// leave their rounding in the warm start, to be applied again in every substep.
void GroupSolver::setWarmStartFrozen(bool isFrozen) {
  if (!isSoft() || substepsDone_ == 0) return;
  ENGINE_ASSERT(isWarmStartFrozen_ != isFrozen);
  isWarmStartFrozen_ = isFrozen;
  forBodies([this](Range solverIndices) {
    for (int solverIndex = solverIndices.begin; solverIndex < solverIndices.end; ++solverIndex) {
      const Twist& velocity = step_->integrator.velocities[solverIndex];
      Twist& warm = step_->warmStarts[solverIndex];
      warm = {velocity.linear - warm.linear, velocity.angular - warm.angular};
    }
  });
}

void GroupSolver::solveSoft(Colors colors) {
  forEachColor(
      colors, [&](Range range) { solveJoints(jointPass(), range); },
      [&](auto twoBody, Range range) { solveContacts<twoBody>(contactPass(), range); });
}

void GroupSolver::relaxSoft(Colors colors) {
  forEachColor(
      colors, [&](Range range) { relaxJoints(jointPass(), range); },
      [&](auto twoBody, Range range) { relaxContacts<twoBody>(contactPass(), range); });
}

}  // namespace engine
