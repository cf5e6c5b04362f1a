// The start and the end of an assembly's step. assembly_solver.cpp has the substeps.
#include <bit>

#include "solver/direct/assembly_solver.h"
#include "solver/joint/prepare.h"

namespace engine {
namespace {

/// A lock's weight is at most this many times the inertia of its bodies, which leaves a double five digits for that.
constexpr double greatestCondition = 1e11;
/// The joints of a loop strain against each other's rounding errors, so their locks have this share of the usual
/// weight.
constexpr double loopShare = 0.1;
/// For the same reason their bias fades out sooner; see JointLane::fadingErrors.
constexpr float loopFadingErrors = 1000;
/// An infinite moment of inertia is this many times the assembly's.
constexpr double infiniteShare = 1e8;
/// Even with no arms, a joint has the rounding errors of this share of the size of its assembly.
constexpr float leastArmShare = 0.01F;

}  // namespace

void AssemblySolver::beginBodies(const JointPass& pass, Model& model, std::span<const Id> bodies) {
  mass_ = tiny;
  squaredSize_ = moment_ = 0;
  for (const Id index : bodies) {
    const Body& body = model.bodies[index];
    if (isFinite(body.mass)) mass_ += body.mass;
    moment_ += maxAcross(keep(pack(body.inertia) < infinity, pack(body.inertia)))[0];
    squaredSize_ = max(squaredSize_, lengthSquared(body.position - model.bodies[bodies[0]].position) +
                                         square(max(body.boundingRadius, slop)));
  }
  for (const JointLane& joint : memory.joints) {
    for (int side = 0; side < 2; ++side) {
      if (joint.nodes[side] != noId)
        squaredSize_ = max(squaredSize_, double(lengthSquared(laneAt(joint.side(side).initialAnchor, joint.lane))));
    }
  }

  moment_ += mass_ * squaredSize_;

  AwakeBodies& awake = model.awake.bodies;
  for (size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = model.bodies[bodies[i]];
    AwakeBody& record = awake.records[awake.indexOf(bodies[i])];
    record.assembly = uint16_t(1 + bodies[0] % UINT16_MAX);

    AssemblyNode& node = memory.nodes[i];
    node.solverIndex = pass.integrator.solverIndexOf(awake, bodies[i]);
    const InverseMassProperties& inverse = pass.integrator.inverseMasses[node.solverIndex];
    node.freedom = {keep(inverse.inverseMass > 0, 1),
                    keep(inverse.inverseInertiaDiagonal > 0, pack(freeAxes(body.lockedRotation)))};
    const double withWater = 1.0 + record.addedMassRatio;
    for (int axis = 0; axis < 3; ++axis) {
      node.mass[axis] = node.freedom.linear[axis] > 0 ? body.mass * withWater : lockedMass;
      node.moments[axis] = isFinite(body.inertia[axis]) ? body.inertia[axis] * withWater : infiniteShare * moment_;
    }
    node.leastMoment = minComponent(node.moments);
    node.precesses = body.lockedRotation == 0 && isFinite(maxComponent(body.inertia)) &&
                     maxComponent(body.inertia) > minComponent(body.inertia);
    node.initialCenter = body.worldCenter() - model.bodies[bodies[0]].position;
    node.initialAxes = body.rotation * body.inertiaRotation;
    node.initialInertia = node.inertia = inertiaAt(node.initialAxes, node.moments);
    node.lastVelocity = node.velocity = toVec6(pass.velocities[node.solverIndex]);
    node.contactCount = std::popcount(record.colors);
    node.jointDelta = {0, 0};
    node.gyroscopic = {};
    node.addedInertia = node.carriedInertia = infinity;
  }
  // Each constraint of a body has a colour of its own. Once those have run out, the body is taken to have contacts.
  for (const JointLane& joint : memory.joints) {
    const int color = model.awake.joints[model.joints[joint.batch->joints[joint.lane]].constraint].color;
    for (const int node : joint.nodes) {
      if (node != noId) memory.nodes[size_t(node)].contactCount += color::isOverflow(color) ? 1 : -1;
    }
  }
  touches_ = std::ranges::any_of(memory.nodes, [](const AssemblyNode& node) { return node.contactCount > 0; });
}

void AssemblySolver::begin(const JointPass& pass, Model& model, const Assemblies& assemblies) {
  const Assembly& plan = assemblies.list[assembly];
  matrix_ = {assemblies.patternOf(plan), memory.blocks};
  JointLane* next = memory.joints.data();
  for (JointBatch& batch : pass.batchesOf(batches)) {
    prepareBatch(pass, batch, model, model.awake.bodies);
    for (int lane = 0; lane < laneCount && (lane == 0 || batch.joints[lane] != batch.joints[0]); ++lane, ++next) {
      const auto [a, b] = assemblies.joints[plan.joints.begin + int(next - memory.joints.data())].nodes;
      const int coupling = a != noId && b != noId ? matrix_.pattern.find(min(a, b), max(a, b)) : noId;
      *next = {&batch, batch.block != noId ? &pass.blocks[batch.block] : nullptr, lane, {a, b}, coupling, {}, {}, 0, 0,
               {}};
    }
  }
  beginBodies(pass, model, partOf(assemblies.bodies.span(), plan.bodies));

  // The scenery counts as one more body, if any joint is tied to it.
  isTied_ = std::ranges::any_of(memory.joints, [](const JointLane& joint) { return joint.coupling == noId; });
  hasLoops_ = memory.joints.size() >= memory.nodes.size() + size_t(isTied_);
  borrowedMomentum_ = {};
  footings.reset(std::ranges::all_of(
      memory.joints, [](const JointLane& joint) { return joint.block != nullptr && joint.block->locks == allLocks; }));
  needsMasses_ = hasSprings_ = false;
  Equation* equations = memory.equations;
  for (JointLane& joint : memory.joints) {
    joint.lockWeights[1] = (hasLoops_ ? loopShare : 1) * lockWeightPerMass * moment_;
    joint.lockWeights[0] = joint.lockWeights[1] / squaredSize_;
    float arms =
        max(length(laneAt(joint.batch->initialCenterOffset, joint.lane)), float(sqrt(squaredSize_)) * leastArmShare);
    for (int side = 0; side < 2; ++side) {
      if (joint.nodes[side] == noId) continue;
      const AssemblyNode& node = memory.nodes[size_t(joint.nodes[side])];
      const float arm = length(laneAt(joint.side(side).initialAnchor, joint.lane));
      const double greatest = greatestCondition * node.leastMoment;
      joint.lockWeights[0] =
          min(joint.lockWeights[0], greatest / (square(arm) + node.leastMoment / minComponent(node.mass)));
      joint.lockWeights[1] = min(joint.lockWeights[1], greatest);
      arms = max(arms, arm);
    }
    joint.noise = roundingShare * arms;
    joint.fadingErrors = hasLoops_ ? loopFadingErrors : 1;
    listEquations(pass, joint, equations);
    equations += joint.equations.size();
    for (const Equation& equation : joint.equations) {
      hasSprings_ |= equation.kind == Equation::Kind::spring;
      needsMasses_ |= equation.kind == Equation::Kind::spring && any(equation.row->perMass);
    }
  }
  readPoses(pass);
  for (AssemblyNode& node : memory.nodes) node.carriedInertia = node.addedInertia;
  for (JointLane& joint : memory.joints) {
    for (Equation& equation : joint.equations) {
      if (equation.kind == Equation::Kind::addedMass) equation.stiffness = equation.weight;
    }
  }
}

// The momentum becomes a spin of the whole about its centre of mass, which every joint allows.
void AssemblySolver::returnMomentum(const JointPass& pass) const {
  const auto placeOf = [&](const AssemblyNode& node) {
    return node.initialCenter + Vec3d(xyz(pass.integrator.displacements[node.solverIndex].linear));
  };
  Vec3d center{};
  for (const AssemblyNode& node : memory.nodes) {
    if (bits((node.freedom.linear * node.freedom.angular) > 0) != 0b0111) return;
    center += placeOf(node) * (node.mass.x / mass_);
  }
  Symmetric3<double> inertia{};
  for (const AssemblyNode& node : memory.nodes) {
    const Vec3d arm = placeOf(node) - center;
    const double squared = lengthSquared(arm);
    inertia = inertia + node.inertia +
              (Symmetric3<double>{squared, squared, squared, 0, 0, 0} + outerSquare(arm) * -1.0) * node.mass.x;
  }
  // This is Cramer's rule.
  const Vec3d x{inertia.xx, inertia.xy, inertia.xz}, y{inertia.xy, inertia.yy, inertia.yz},
      z{inertia.xz, inertia.yz, inertia.zz};
  const Vec3d spin = Matrix3<double>{cross(y, z), cross(z, x), cross(x, y)} * borrowedMomentum_ / dot(x, cross(y, z));
  for (const AssemblyNode& node : memory.nodes)
    addTo(pass.velocities[node.solverIndex], toTwist(Vec6::of(cross(spin, placeOf(node) - center), spin)));
}

void AssemblySolver::finish(const JointPass& pass) const {
  if (!isTied_ && !touches_ && borrowedMomentum_ != Vec3d{}) returnMomentum(pass);
  for (const JointLane& joint : memory.joints) keepStepResults(joint, pass.substep);
}

}  // namespace engine
