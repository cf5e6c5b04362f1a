#include "solver/direct/assembly_solver.h"

#include "solver/joint/jacobians.h"

namespace engine {
namespace {

using Kind = Equation::Kind;

/// After `freeRounds` solves the clamps must settle, and there are never more than `mostRounds`.
constexpr int freeRounds = 6;
constexpr int mostRounds = 16;
constexpr int mostFootingRounds = 4;
constexpr int mostCurvatureRounds = 8;
/// The curvature is close enough when it errs by less than this many times the rounding error. If it errs by
/// more than the second figure and is not improving, the added inertia grows by the third.
constexpr float curvatureTolerance = 30;
constexpr float greatCurvatureError = 1000;
constexpr double marginGrowth = 4;
/// A coordinate that leaves a straight line by more than this in a substep, in radians, has wrapped round.
constexpr float greatestAngularCurvature = 0.5F;
/// The gyroscopic impulse is close enough when it changes the energy of rotation by less than this share.
constexpr double gyroscopicTolerance = 3e-6;
/// Added inertia also resists this share of the last substep's acceleration. That damps the vibrations which it has
/// slowed, and hardly touches slower motion.
constexpr double vibrationDamping = 0.3;

/// Returns J v, for the velocities `field` of the nodes.
double velocityAlong(const Equation& equation, const JointLane& joint, const JointPass& pass,
                     std::span<const AssemblyNode> nodes, Vec6 AssemblyNode::*field) {
  double sum = 0;
  for (int side = 0; side < 2; ++side) {
    if (joint.nodes[side] != noId) {
      sum += dot(equation.jacobian[side], nodes[size_t(joint.nodes[side])].*field);
    } else if (const int index = joint.side(side).solverIndices[joint.lane]; index != 0) {
      sum += dot(equation.jacobian[side], toVec6(pass.velocities[index]));
    }
  }
  return sum;
}

/// Returns the change.
float setCurvature(Equation& equation, float curvature) {
  const float change = curvature - std::exchange(equation.curvature, curvature);
  equation.demand -= equation.stiffness * change;
  return change;
}

/// Returns J δ.
ENGINE_INLINE double changeAlong(const Equation& equation, const JointLane& joint, const Vec6* changes) {
  double sum = 0;
  for (int side = 0; side < 2; ++side) {
    if (joint.nodes[side] != noId) sum += dot(equation.jacobian[side], changes[joint.nodes[side]]);
  }
  return sum;
}

}  // namespace

void AssemblySolver::readPoses(const JointPass& pass) {
  needsMasses_ ? updateJacobians(pass, pass.batchesOf(batches), 0) : updateErrors(pass, pass.batchesOf(batches), 0);
  for (JointLane& joint : memory.joints) readJacobians(joint);
  updateAddedInertia(pass, 0);
  isFactored_ = false;
}

bool AssemblySolver::updateAddedInertia(const JointPass& pass, double margin) {
  const bool onlyIfShort = margin > 0;
  const double scale = pass.substep * max(margin, 1.0);
  bool isShort = false;
  for (AssemblyNode& node : memory.nodes) node.neededInertia = 0;
  for (JointLane& joint : memory.joints) {
    Vec3d force{}, torque{};
    for (Equation& equation : joint.equations) {
      const Vec6& jacobian = equation.jacobian[1];
      if (equation.kind != Kind::addedMass) {
        (equation.isAngular ? torque : force) +=
            (equation.isAngular ? jacobian.angular() : jacobian.linear()) * (equation.impulse + equation.correction);
        continue;
      }
      double lightest = lockedMass;
      for (const int node : joint.nodes) {
        if (node != noId) lightest = min(lightest, minComponent(memory.nodes[size_t(node)].mass));
      }
      // Half of a body's mass is left for the rope on its other side, which moves against this one.
      const double needed = scale * length(force) / max(equation.value, slop);
      const double present = equation.weight + lightest / 4;
      if (onlyIfShort && needed <= 2 * present) continue;
      isShort = true;
      equation.weight = clamp(needed - lightest / 4, 0, joint.lockWeights[0]);
      equation.stiffness = min(equation.stiffness, equation.weight);
    }
    for (int side = 0; side < 2; ++side) {
      if (joint.nodes[side] == noId) continue;
      AssemblyNode& node = memory.nodes[size_t(joint.nodes[side])];
      const double squaredArm = lengthSquared(laneAt(joint.side(side).anchor, joint.lane));
      node.neededInertia += scale * (sqrt(lengthSquared(force) * squaredArm) + length(torque));
    }
  }
  for (const AssemblyNode& node : memory.nodes)
    isShort |= node.neededInertia > 2 * (node.addedInertia + node.leastMoment);
  if (onlyIfShort && !isShort) return false;
  for (AssemblyNode& node : memory.nodes) {
    node.addedInertia = max(node.neededInertia - node.leastMoment, onlyIfShort ? node.addedInertia : 0);
    node.carriedInertia = min(node.carriedInertia, node.addedInertia);
  }
  isFactored_ = false;
  return true;
}

bool AssemblySolver::readImpulses(const JointPass& pass, bool isWarmStarted) {
  bool hasChanged = false;
  for (AssemblyNode& node : memory.nodes) {
    Twist change = pass.velocities[node.solverIndex] - toTwist(node.velocity);
    if (isWarmStarted) change = change - node.jointDelta;
    change = {change.linear * node.freedom.linear, change.angular * node.freedom.angular};
    if (all(abs(change.linear) + abs(change.angular) == 0)) {
      node.impulse = {};
      continue;
    }
    hasChanged = true;
    node.impulse = Vec6::of(node.mass * Vec3d(xyz(change.linear)), node.initialInertia * Vec3d(xyz(change.angular)));
  }
  return hasChanged;
}

void AssemblySolver::setDemands(const JointPass& pass, bool isBiased) {
  for (JointLane& joint : memory.joints) {
    for (Equation& equation : joint.equations) {
      equation.velocity = velocityAlong(equation, joint, pass, memory.nodes, &AssemblyNode::velocity);
      if (isBiased) equation.applied = 0;
      if (equation.kind != Kind::addedMass) continue;
      const double last = velocityAlong(equation, joint, pass, memory.nodes, &AssemblyNode::lastVelocity);
      equation.demand =
          equation.applied + (isBiased ? vibrationDamping * equation.stiffness * (last - equation.velocity) : 0);
    }
    if (engine::setDemands(joint, pass.substep, isBiased)) isFactored_ = false;
  }
}

void AssemblySolver::factor() {
  std::fill_n(matrix_.blocks, matrix_.pattern.blockCount(), Block{});
  for (int row = 0; row < matrix_.pattern.size; ++row) {
    const AssemblyNode& node = memory.nodes[size_t(row)];
    Vec6* rows = matrix_.diagonal(row).rows;
    for (int axis = 0; axis < 3; ++axis) {
      rows[axis][axis] = node.mass[axis];
      rows[3 + axis] = Vec6::of({}, node.inertia * Matrix3<double>::identity()[axis]);
      rows[3 + axis][3 + axis] += node.freedom.angular[axis] > 0 ? node.addedInertia : lockedMass;
    }
  }
  for (const JointLane& joint : memory.joints) {
    const int upper = joint.nodes[0] < joint.nodes[1] ? 0 : 1;
    for (const Equation& equation : joint.equations) {
      const double weight = equation.share * equation.weight;
      if (weight == 0) continue;
      const Vec6* jacobian = equation.jacobian;
      for (int side = 0; side < 2; ++side) {
        if (joint.nodes[side] != noId)
          matrix_.diagonal(joint.nodes[side]).addOuter(jacobian[side], jacobian[side], weight);
      }
      if (joint.coupling != noId) matrix_.blocks[joint.coupling].addOuter(jacobian[upper], jacobian[1 - upper], weight);
    }
  }
  matrix_.factor();
  isFactored_ = true;
}

void AssemblySolver::solve(bool isBiased) {
  if (!isFactored_) factor();
  Vec6* changes = memory.changes;
  for (size_t i = 0; i < memory.nodes.size(); ++i) {
    AssemblyNode& node = memory.nodes[i];
    const Vec3d spin = node.velocity.angular();
    node.addedTorque = spin * (node.carriedInertia - node.addedInertia);
    if (isBiased) node.addedTorque += (node.lastVelocity.angular() - spin) * (vibrationDamping * node.carriedInertia);
    const Vec3d torque = isBiased ? node.addedTorque + node.gyroscopic : node.addedTorque;
    changes[i] = Vec6::of(node.impulse.linear(), node.impulse.angular() + torque);
  }
  const auto demandOf = [](const Equation& equation) {
    if (equation.kind != Kind::addedMass) return equation.demand;
    return equation.demand + (equation.stiffness - equation.weight) * equation.velocity;
  };
  for (const JointLane& joint : memory.joints) {
    for (int side = 0; side < 2; ++side) {
      if (joint.nodes[side] == noId) continue;
      Vec6 sum = changes[joint.nodes[side]];
      for (const Equation& equation : joint.equations)
        sum.addScaled(equation.jacobian[side], equation.bound + equation.share * demandOf(equation) - equation.applied);
      changes[joint.nodes[side]] = sum;
    }
  }
  matrix_.solve(changes);
  for (JointLane& joint : memory.joints) {
    for (Equation& equation : joint.equations) {
      equation.change = changeAlong(equation, joint, changes);
      equation.correction = 0;
      equation.unclamped = demandOf(equation) - equation.weight * equation.change;
      equation.impulse = equation.bound + equation.share * equation.unclamped;
    }
  }
}

void AssemblySolver::separateCorrection() {
  Vec6* corrections = memory.corrections;
  isCorrecting_ = false;
  for (const JointLane& joint : memory.joints) {
    for (const Equation& equation : joint.equations) {
      const double demand = equation.share * equation.correctionDemand;
      if (demand == 0) continue;
      if (!std::exchange(isCorrecting_, true)) std::fill_n(corrections, memory.nodes.size(), Vec6{});
      for (int side = 0; side < 2; ++side) {
        if (joint.nodes[side] != noId) corrections[joint.nodes[side]].addScaled(equation.jacobian[side], demand);
      }
    }
  }
  if (!isCorrecting_) return;
  matrix_.solve(corrections);
  for (size_t i = 0; i < memory.nodes.size(); ++i) memory.changes[i].addScaled(corrections[i], -1);
  for (JointLane& joint : memory.joints) {
    for (Equation& equation : joint.equations) {
      const double change = changeAlong(equation, joint, corrections);
      const double unclamped = equation.correctionDemand - equation.weight * change;
      equation.change -= change;
      equation.unclamped -= unclamped;
      equation.impulse -= equation.correction = equation.share * unclamped;
    }
  }
}

void AssemblySolver::applyCorrection(const JointPass& pass, float factor) {
  for (size_t i = 0; isCorrecting_ && i < memory.nodes.size(); ++i) {
    const AssemblyNode& node = memory.nodes[i];
    const Twist correction = toTwist(memory.corrections[i]);
    addTo(pass.velocities[node.solverIndex],
          {correction.linear * node.freedom.linear * factor, correction.angular * node.freedom.angular * factor});
  }
}

bool AssemblySolver::updateClamps(int round) {
  bool hasChanged = false;
  for (JointLane& joint : memory.joints) {
    if (joint.block != nullptr) hasChanged |= engine::updateClamps(joint, round >= freeRounds);
  }
  if (hasChanged) isFactored_ = false;
  return hasChanged;
}

bool AssemblySolver::relieveLocks(float substep) {
  if (!hasSprings_) return false;
  double overload = 0;
  for (const JointLane& joint : memory.joints) overload = max(overload, overloadOf(joint, substep));
  bool hasChanged = false;
  for (JointLane& joint : memory.joints) hasChanged |= overload > 2 && weakenDrives(joint, substep, overload);
  return hasChanged;
}

float AssemblySolver::updateCurvature(const JointPass& pass, bool usesChanges) {
  if (!usesChanges) {
    std::fill_n(memory.changes, memory.nodes.size(), Vec6{});
    writeVelocities(pass, false, nullptr);
  }
  updateErrors(pass, pass.batchesOf(batches), pass.substep);
  float error = 0;
  for (JointLane& joint : memory.joints) {
    for (Equation& equation : joint.equations) {
      if (equation.kind == Kind::addedMass) continue;
      float curvature = valueOf(joint, equation) - equation.value -
                        float(pass.substep * (equation.velocity + (usesChanges ? equation.change : 0)));
      const float noise = equation.isAngular ? roundingShare : joint.noise;
      if (abs(curvature) < noise || (equation.isAngular && abs(curvature) > greatestAngularCurvature)) curvature = 0;
      const float change = setCurvature(equation, curvature);
      const bool mayAct = equation.share > 0 ||
                          (equation.end != 0 && (equation.unclamped - equation.stiffness * change) * equation.end > 0);
      if (mayAct) error = max(error, abs(change) / noise);
    }
  }
  return error;
}

// The gyroscopic impulse is -h ω × I ω at the mean of the old and the new velocity, where it does no work. The
// iteration converges only below a radian in a substep, so beyond that the impulse fades out.
bool AssemblySolver::updateGyroscopic(float substep, bool usesChanges) {
  bool isOff = false;
  for (size_t i = 0; i < memory.nodes.size(); ++i) {
    AssemblyNode& node = memory.nodes[i];
    if (!node.precesses) continue;
    Vec3d spin = node.velocity.angular();
    if (usesChanges) spin += memory.changes[i].angular() * 0.5;
    const Vec3d momentum = node.inertia * spin;
    isOff |= abs(dot(node.gyroscopic, spin)) > gyroscopicTolerance * dot(momentum, spin) + tiny;
    node.gyroscopic = cross(momentum, spin) * (substep / max(1.0, square(lengthSquared(spin) * square(substep))));
  }
  return isOff;
}

void AssemblySolver::writeVelocities(const JointPass& pass, bool isImpact, Twist* unconstrained) {
  for (size_t i = 0; i < memory.nodes.size(); ++i) {
    AssemblyNode& node = memory.nodes[i];
    Vec6 solved = node.velocity;
    solved.addScaled(memory.changes[i], 1);
    const Twist rounded = toTwist(solved);
    Twist& velocity = pass.velocities[node.solverIndex];
    const Twist before = velocity;
    velocity = {select(node.freedom.linear > 0, rounded.linear, before.linear),
                select(node.freedom.angular > 0, rounded.angular, before.angular)};
    if (!isImpact) addTo(node.jointDelta, velocity - before);
    if (unconstrained != nullptr) addTo(unconstrained[node.solverIndex], velocity - before);
  }
}

void AssemblySolver::solveLinear(const JointPass& pass, double margin) {
  int round = 0;
  do {
    solve(true);
  } while (++round < mostRounds &&
           (updateClamps(round) || relieveLocks(pass.substep) || updateAddedInertia(pass, margin)));
  separateCorrection();
  writeVelocities(pass, false, nullptr);
}

void AssemblySolver::solveBiased(const JointPass& pass, bool isTrial) {
  readImpulses(pass, true);
  setDemands(pass, true);
  updateGyroscopic(pass.substep, false);
  // The last substep's curvatures may not fit together round a loop, which would then strain against itself.
  if (hasLoops_) updateCurvature(pass, false);
  solveLinear(pass, 1);
  if (isTrial) return;

  float error = infinity;
  double margin = 1;
  for (int round = 0; round < mostCurvatureRounds; ++round) {
    const float lastError = std::exchange(error, updateCurvature(pass, true));
    if (!updateGyroscopic(pass.substep, true) && error <= curvatureTolerance) break;
    // As a chain snaps straight, no impulse along its bent links can hold it, until they have more inertia.
    if (error > max(lastError / 2, greatCurvatureError)) margin *= marginGrowth;
    if (round == mostCurvatureRounds - 1 && error > greatCurvatureError) {
      // Without the curvature a solve can only lose energy, and the next one closes what it leaves open.
      for (JointLane& joint : memory.joints) {
        for (Equation& equation : joint.equations) setCurvature(equation, 0);
      }
    }
    solveLinear(pass, margin);
  }
  applyCorrection(pass, 1);
}

void AssemblySolver::commit(const JointPass& pass) {
  for (AssemblyNode& node : memory.nodes) {
    const Vec3d spin = std::exchange(node.velocity, toVec6(pass.velocities[node.solverIndex])).angular();
    borrowedMomentum_ += (node.velocity.angular() - spin) * node.addedInertia - node.addedTorque;
    node.carriedInertia = node.addedInertia;
  }
  for (JointLane& joint : memory.joints) {
    for (Equation& equation : joint.equations) {
      const double added = equation.impulse - std::exchange(equation.applied, equation.impulse);
      const Vec6& jacobian = equation.jacobian[1];
      joint.stepImpulse.addScaled(equation.isAngular ? jacobian : Vec6::of(jacobian.linear(), {}), added);
      if (equation.kind != Kind::addedMass) continue;
      equation.stiffness = equation.weight;
      const Vec3d along =
          cross(joint.equations.end()[-2].jacobian[1].linear(), joint.equations.back().jacobian[1].linear());
      borrowedMomentum_ -= cross(along, jacobian.linear()) * (equation.value * added);
    }
  }
}

void AssemblySolver::advance(const JointPass& pass, bool isLast) {
  applyCorrection(pass, -1);
  for (AssemblyNode& node : memory.nodes) {
    node.lastVelocity = node.velocity;
    if (node.precesses && node.contactCount == 0)
      node.inertia = inertiaAt(pass.integrator.deltaRotations[node.solverIndex] * node.initialAxes, node.moments);
  }
  commit(pass);
  if (isLast) {
    for (const JointLane& joint : memory.joints) keepImpulses(pass, joint);
  }
  readPoses(pass);
}

void AssemblySolver::relax(const JointPass& pass, bool isImpact, Twist* unconstrained) {
  if (!readImpulses(pass, false) && isImpact) return;
  setDemands(pass, false);
  solveRelaxed(pass, isImpact, unconstrained);
}

void AssemblySolver::solveRelaxed(const JointPass& pass, bool isImpact, Twist* unconstrained) {
  int round = 0;
  do {
    solve(false);
  } while (++round < mostRounds && updateClamps(round));
  writeVelocities(pass, isImpact, unconstrained);
  commit(pass);
}

void AssemblySolver::solveFootings(const JointPass& pass, const ContactPass& contacts, bool isImpact,
                                   Twist* unconstrained) {
  // The footings must start from velocities that the joints allow.
  if (isImpact) {
    readImpulses(pass, false);
    setDemands(pass, false);
    solveRelaxed(pass, true, unconstrained);
  }
  setDemands(pass, false);
  // A limit that lets go, or friction that slips, leaves less mass to stop. The first impulses would then be too great.
  for (int round = 0; round < mostFootingRounds && (round == 0 || updateClamps(0)); ++round) {
    if (!isFactored_) factor();
    footings.solve(contacts, matrix_, memory.changes, isImpact);
    for (AssemblyNode& node : memory.nodes) node.impulse = {};
    for (const Footing& footing : footings.all())
      memory.nodes[size_t(footing.node)].impulse.addScaled(footing.impulse, 1);
    solve(false);
  }
  footings.apply(contacts, unconstrained);
  readImpulses(pass, false);
  solveRelaxed(pass, true, unconstrained);
}

}  // namespace engine
