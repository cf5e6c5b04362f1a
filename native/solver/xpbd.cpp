// Extended position-based dynamics with small steps (Müller, Macklin, Chentanez, Jeschke and Kim, "Detailed Rigid Body
// Simulation with Extended Position Based Dynamics", 2020). Each substep predicts where the bodies will be, moves them
// from there until each constraint in turn holds exactly, and takes their velocities from how far they went.
//
// A predicted pose is the last pose plus a substep of the velocity, so to move one is to change the other. Only the
// velocity is stored, which lets this method share its batches with the soft step, and spares it from dividing a
// difference of positions by a tiny time.
#include "solver/group_solver.h"

namespace engine {

void GroupSolver::xpbd() {
  Array<Twist>& velocities = step_->islands.bodies.velocities;
  const ContactPass contacts = contactPass();
  const JointPass joints = jointPass();
  const auto predict = [&](Slots slots) {
    for (const int slot : slots) velocities[slot] = Integrator::accelerate(velocities[slot], step_->integrator.drives[slot]);
  };
  for (int substep = 0; substep < step_->model.settings.substeps; ++substep) {
    forSlots(slots_, predict);
    forEachColor([&](Range range) { projectJoints(joints, range); },
                 [&](bool, Range range) { projectContacts(contacts, range); });
    displace();
    forEachColor([&](Range range) { dampJoints(joints, range); },
                 [&](bool, Range range) { settleContacts(contacts, substep == 0, range); });
  }
  forEachColor([](Range) {}, [&](bool, Range range) { calmContacts(contacts, range); });
}

}  // namespace engine
