// Catto's soft step: several substeps of one iteration each, with constraints as stiff, heavily damped springs.
//
// It departs from his in the warm start. A contact's Jacobians and a body's inertia are fixed for a step, so applying
// every impulse again does to a body just what all of them did in the last substep. That is the difference between its
// velocity before and after, which takes a pass over the bodies where the other takes one over the constraints.
#include "solver/solver.h"

namespace engine {

void Solver::warmStart(AwakeBodies& awake, bool first, Range slots) {
  Twist* velocities = awake.velocities.data();
  Twist* warmStarts = warmStarts_.data();
  const Twist* drives = integrator_.drives.data();
  for (int slot = slots.begin; slot < slots.end; ++slot) {
    Twist& velocity = velocities[slot];
    Twist warm = warmStarts[slot];
    if (!first) warm = {velocity.linear - warm.linear, velocity.angular - warm.angular};
    const Twist unconstrained = Integrator::accelerate(velocity, drives[slot]);
    warmStarts[slot] = unconstrained;
    velocity = {unconstrained.linear + warm.linear, unconstrained.angular + warm.angular};
  }
}

void Solver::softStep(IslandSet& islands) {
  AwakeBodies& awake = islands.bodies;
  const ContactPass contacts = contactPass(islands);
  const JointPass joints = jointPass(islands);
  for (int substep = 0; substep < substeps_; ++substep) {
    jobs_.forEachRange({1, awake.slotLimit()}, bodyGrain,
                       [&](Range slots, int) { warmStart(awake, substep == 0, slots); });
    forEachColor([&](Range range) { pullJoints(joints, range); },
                 [&](auto pair, Range range) { pushContacts<pair>(contacts, range); });
    displace(awake);
    forEachColor([&](Range range) { relaxJoints(joints, range); },
                 [&](auto pair, Range range) { relaxContacts<pair>(contacts, range); });
  }
}

}  // namespace engine
