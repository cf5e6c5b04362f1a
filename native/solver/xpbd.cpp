// Extended position-based dynamics with small steps (Müller, Macklin, Chentanez, Jeschke and Kim, "Detailed Rigid Body
// Simulation with Extended Position Based Dynamics", 2020). Each substep predicts where the bodies will be, moves them
// from there until each constraint in turn holds exactly, and takes their velocities from how far they went.
//
// A predicted pose is the last pose plus a substep of the velocity, so to move one is to change the other. Only the
// velocity is stored, which lets this method share its batches with the soft step, and spares it from dividing a
// difference of positions by a tiny time.
#include "solver/contact_parts.h"
#include "solver/solver.h"

namespace engine {
namespace {

/// A contact may push harder by what it bore in the last substep, which would feed on itself in a deep overlap. No
/// ordinary load sinks as far as the first, in metres, so from there on it counts for no more than the second, in m/s.
constexpr float overlapDepth = 0.05F;
constexpr float greatestLoadSpeed = 2;
constexpr int calmingSweeps = 3;

void limitLoads(const ContactPass& pass, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    for (BatchPoint& point : pointsOf(pass.batches[index])) {
      const Float4 most = select(point.separation < -overlapDepth, point.mass * greatestLoadSpeed, infinity);
      point.impulse = min(point.impulse, most);
    }
  }
}

/// The most that friction can give: along the surface, and about the normal.
std::pair<Float4, Float4> frictionLimits(ContactBatch& batch) {
  Float4 impulse = 0, leverage = 0;
  for (const BatchPoint& point : pointsOf(batch)) {
    impulse += point.impulse;
    leverage += point.impulse * point.radius;
  }
  return {impulse * batch.friction.coefficient, leverage * batch.friction.coefficient};
}

/// A sliding contact was rubbed for all of its push, but settling takes back the part that only mended an overlap.
/// The friction for that part must go back with it, or a box would slide as if it weighed half as much again.
template <bool Pair>
void settleAndEase(const ContactPass& pass, bool first, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    const auto [rubbed, twisted] = frictionLimits(batch);
    settleContacts<Pair>(pass, first, {index, index + 1});
    const Vec3x4& sticks = pass.extras[index].sticks;
    const Mask4 slides = (sticks.x == 0) & (rubbed > 0);
    const Mask4 twists = (sticks.z == 0) & (twisted > 0);
    if (!any(slides | twists)) continue;

    const auto [rubLimit, twistLimit] = frictionLimits(batch);
    BatchMotion<Pair> motion(batch, pass.velocities);
    const Vec3x4 slip = motion.inFrictionSpace();
    // Where the push has grown instead, the friction for that can at most stop the slip.
    const Float4 speed = sqrt(square(slip.x) + square(slip.y)) + tiny;
    const Float4 along = keep(slides, max((rubbed - rubLimit) / speed, -batch.friction.slideMass));
    const Float4 about = keep(twists, max((twisted - twistLimit) / (abs(slip.z) + tiny), -batch.friction.twistMass));
    motion.applyFriction(slip * Vec3x4{along, along, about});
    motion.write(pass.velocities);
  }
}

/// A loaded point ends each substep a few microns up and on its way down, at a speed that would keep a parked car
/// awake. Only the speed at the end of a step is seen, so it is taken away there.
template <bool Pair>
void calm(const ContactPass& pass, Range range) {
  for (int index = range.begin; index < range.end; ++index) {
    ContactBatch& batch = pass.batches[index];
    BatchMotion<Pair> motion(batch, pass.velocities);
    Vec3x4 velocity = motion.inLoadSpace();
    Vec3x4 load{};
    // A push that came with no friction would let a sliding body go too far.
    const Mask4 rests = pass.extras[index].sticks.x > 0;
    for (int sweep = 0; sweep < calmingSweeps; ++sweep) {
      for (const BatchPoint& point : pointsOf(batch)) {
        const Float4 push = keep(rests & (point.impulse > 0), -point.mass * point.measure(velocity));
        const Float4 change = max(push, -point.impulse / calmingSweeps);
        velocity += point.response * change;
        load += point.load(change);
      }
    }
    motion.applyLoad(load);
    motion.write(pass.velocities);
  }
}

}  // namespace

void Solver::xpbd(IslandSet& islands) {
  AwakeBodies& awake = islands.bodies;
  const ContactPass contacts = contactPass(islands);
  const JointPass joints = jointPass(islands);
  const auto predict = [&](Range slots, int) {
    for (int slot = slots.begin; slot < slots.end; ++slot) {
      awake.velocities[slot] = Integrator::accelerate(awake.velocities[slot], integrator_.drives[slot]);
    }
  };
  for (int substep = 0; substep < substeps_; ++substep) {
    jobs_.forEachRange({1, awake.slotLimit()}, bodyGrain, predict);
    forEachColor([&](Range range) { projectJoints(joints, range); },
                 [&](auto pair, Range range) {
                   limitLoads(contacts, range);
                   projectContacts<pair>(contacts, range);
                 });
    displace(awake);
    forEachColor([&](Range range) { dampJoints(joints, range); },
                 [&](auto pair, Range range) { settleAndEase<pair>(contacts, substep == 0, range); });
  }
  forEachColor([](Range) {}, [&](auto pair, Range range) { calm<pair>(contacts, range); });
}

}  // namespace engine
