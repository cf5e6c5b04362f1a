#include "solver/joint/store.h"

#include "solver/joint/block.h"

namespace engine {
namespace {

/// A joint whose locks are open by this much, in metres or radians, is not warm started.
constexpr float largeError = 1;

/// A joint is stretched if it is open by this share of the distance between its bodies, and by at least this many
/// metres. The worst joint of a net is open by about five times the mean, which may be 1%.
constexpr float stretchShare = 0.05F;
constexpr float leastStretch = 1e-3F;

/// A servo has arrived within this many metres or radians of its target. Farther off, it keeps its bodies awake while
/// it closes at least this share of its error in a second, at a speed that is more than rounding.
constexpr float arrivalError = 1e-3F;
constexpr float leastArrivalRate = 0.02F;
constexpr float leastArrivalSpeed = 3e-4F;

/// Returns the factor that turns an impulse into the force with which the next step is warm started: 1 / h, or zero for
/// a joint with a large error. Such a joint's impulses went to close it at anchors that have since swung round, and
/// would grow from step to step.
Float4 forcePerImpulse(const JointPass& pass, const JointBatch& batch) {
  Float4 squaredError = lengthSquared(batch.separation);
  if (batch.block != noId) {
    const JointBlock& block = pass.blocks[batch.block];
    squaredError = 0;
    block.forEachLock([&](int axis) { squaredError += square(block.errors[axis]); });
  }
  return keep(squaredError < square(largeError), 1 / pass.substep);
}

/// Returns the lanes whose anchors are farther from where their locks and limits allow than `stretchShare`.
Mask4 isStretched(const JointPass& pass, const JointBatch& batch) {
  Float4 squaredError = lengthSquared(batch.separation);
  if (batch.block != noId && !pass.blocks[batch.block].isPinned()) {
    squaredError = 0;
    for (const RowLanes& row : pass.rowsOf(pass.blocks[batch.block])) {
      if (row.isRigid && !isAngular(row.coordinate))
        squaredError += square(row.value - clamp(row.value, row.low, row.high));
    }
  }
  return squaredError > square(stretchShare) * lengthSquared(batch.initialCenterOffset) + square(leastStretch);
}

/// Returns the lanes in which a spring or a servo is on its way to its target. One that is blocked, or that has sagged
/// under a load, is not.
Mask4 isArriving(const RowLanes& row, float substep) {
  const Float4 error = row.value - row.low;
  const Float4 closingSpeed = mulSign(row.lastValue - row.value, error) * (1 / substep);
  return (row.stiffness > 0) & (abs(error) > arrivalError) &
         (closingSpeed > max(abs(error) * leastArrivalRate, leastArrivalSpeed));
}

/// Stores the forces of the locks and the rows. Returns the lanes in which a motor runs within its force limit, however
/// slowly, or a servo has yet to arrive.
int storeBlock(const JointPass& pass, const JointBatch& batch, Float4 toForce, JointSet& set) {
  const JointBlock& block = pass.blocks[batch.block];
  for (int i = 0; i < laneCount; ++i) {
    Joint& joint = set[batch.joints[i]];
    joint.unwrappedAngle = laneAt(block.unwrappedAngle, i);
    for (int axis = 0; axis < jointAxisCount; ++axis) {
      joint.lockForces[axis] = laneAt(block.lockImpulses[axis], i) * laneAt(toForce, i);
    }
  }
  int driving = 0;
  for (const RowLanes& row : pass.rowsOf(block)) {
    const Float4 force = row.impulse * toForce;
    for (int i = 0; i < laneCount; ++i) set.row(row.rows[i]).force = laneAt(force, i);
    driving |= bits((abs(row.speed) > 0) & (row.stiffness == 0) & (abs(row.impulse) < row.maxImpulse));
    if (!row.isRigid && !row.hasFreeRange) driving |= bits(isArriving(row, pass.substep));
  }
  return driving;
}

}  // namespace

void accumulateStepImpulse(const JointPass& pass, JointBatch& batch) {
  batch.stepImpulse.linear += batch.appliedImpulse;
  if (batch.block == noId) return;
  const JointBlock& block = pass.blocks[batch.block];
  batch.stepImpulse.angular += block.axes * totalImpulse(pass, block).half(3);
}

void storeJoints(const JointPass& pass, Model& model, IslandSet& islands, Range range) {
  const Float4 inverseTimestep = 1 / model.settings.timestep;
  for (int index = range.begin; index < range.end; ++index) {
    const JointBatch& batch = pass.batches[index];
    const Vec3x4 force = batch.stepImpulse.linear * inverseTimestep;
    const Vec3x4 torque = batch.stepImpulse.angular * inverseTimestep;
    const auto jointOf = [&](int i) -> Joint& { return model.joints[batch.joints[i]]; };
    const Rows strength = gather([&](int i) { return loadRow(jointOf(i).settings.breakForce); });
    const int broken =
        bits((lengthSquared(force) > square(strength.xyz.x)) | (lengthSquared(torque) > square(strength.xyz.y)));
    scatter({force, 0}, [&](int i, Float4 row) { jointOf(i).force = xyz(row); });
    scatter({torque, 0}, [&](int i, Float4 row) { jointOf(i).torque = xyz(row); });
    const Float4 toForce = forcePerImpulse(pass, batch);
    if (batch.block == noId) {
      scatter({batch.appliedImpulse * toForce, 0}, [&](int i, Float4 row) { storeRow(jointOf(i).lockForces, row); });
    }
    const int driving = batch.block != noId ? storeBlock(pass, batch, toForce, model.joints) : 0;
    for (int left = bits(isStretched(pass, batch)); left != 0;) jointOf(popLane(left)).wasStretched = true;
    for (int i = 0; i < laneCount; ++i) {
      JointConstraint& constraint = islands.joints[jointOf(i).constraint];
      constraint.broken = (broken >> i & 1) != 0;
      constraint.driving = (driving >> i & 1) != 0;
    }
  }
}

}  // namespace engine
