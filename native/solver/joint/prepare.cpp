#include "solver/joint/prepare.h"

#include "solver/joint/block.h"
#include "solver/joint/jacobians.h"

namespace engine {
namespace {

using Joints = const Joint* [laneCount];

/// This body stands in for the world, at the end of a joint that has no body.
const Body worldFrame{};

/// The poses of the bodies at one end of four joints.
struct Ends {
  Vec3d origins[laneCount];
  Quatx4 rotation;
  /// The vector from the body's origin to its centre of mass.
  Vec3x4 center;
};

ENGINE_INLINE Ends prepareSide(JointSide& side, int which, const Joints& joints, const Model& model,
                               const AwakeBodies& awake, const Integrator& integrator) {
  Ends ends;
  const Body* bodies[laneCount];
  side.dynamicLanes = 0;
  for (int i = 0; i < laneCount; ++i) {
    const Id bodyIndex = joints[i]->ends[which].body;
    bodies[i] = bodyIndex != noId ? &model.bodies[bodyIndex] : &worldFrame;
    ends.origins[i] = bodyIndex != noId ? bodies[i]->position : joints[i]->worldAnchor;
    side.solverIndices[i] = bodyIndex != noId ? integrator.solverIndexOf(awake, bodyIndex) : 0;
    side.dynamicLanes |= bodyIndex != noId && bodies[i]->isDynamic() ? 1 << i : 0;
  }
  const Vec3x4 localAnchor = gather([&](int i) { return loadRow(joints[i]->ends[which].anchor); }).xyz;
  const Vec3x4 scale = gather([&](int i) { return loadRow(bodies[i]->scale); }).xyz;
  const Vec3x4 center = gather([&](int i) { return loadRow(bodies[i]->center); }).xyz;
  ends.rotation = gather([&](int i) { return loadRow(bodies[i]->rotation); }).quaternion();
  ends.center = rotate(ends.rotation, center);
  side.initialAnchor = rotate(ends.rotation, localAnchor * scale - center);
  side.appliedImpulse = {};
  return ends;
}

void prepareRows(const JointPass& pass, JointBlock& block, const Joints& joints, const Model& model) {
  const JointSet& set = model.joints;
  Id rowIndices[laneCount] = {joints[0]->firstRow, joints[1]->firstRow, joints[2]->firstRow, joints[3]->firstRow};
  for (RowLanes& row : pass.rowsOf(block)) {
    const JointRow& first = set.row(rowIndices[0]);
    row.coordinate = first.coordinate;
    row.axis = first.axis;
    row.endsVector = first.endsVector;
    row.isRigid = first.isRigid();
    row.hasFreeRange = first.hasFreeRange();
    block.slides |= !isAngular(row.coordinate) && row.coordinate != JointCoordinate::distance;

    const Rows range = gather([&](int i) { return loadRow(set.row(rowIndices[i]).low); });
    const Vec3x4 spring = gather([&](int i) { return loadRow(set.row(rowIndices[i]).stiffness); }).xyz;
    row.low = range.xyz.x;
    row.high = range.xyz.y;
    row.speed = range.xyz.z;
    row.maxImpulse = range.w * pass.substep;
    row.stiffness = spring.x;
    row.damping = spring.y;
    row.impulse = spring.z * pass.substep;
    row.value = 0;
    block.damps |= !row.isRigid && any((row.stiffness > 0) & (row.damping > 0));
    Float4 perMass = 0;
    for (int i = 0; i < laneCount; ++i) {
      perMass.set(i, set.row(rowIndices[i]).perMass ? 1 : 0);
      row.rows[i] = std::exchange(rowIndices[i], set.row(rowIndices[i]).next);
    }
    row.perMass = perMass > 0;

    if (isAngular(row.coordinate) || row.isRigid) continue;
    float sprungMasses[laneCount];
    for (int i = 0; i < laneCount; ++i) sprungMasses[i] = sprungMassOf(*joints[i], model);
    const Float4 carried = perMass * Float4::load(sprungMasses);
    row.stiffness *= select(carried > 0, carried, 1);
    row.damping *= select(carried > 0, carried, 1);
    row.perMass = row.perMass & (carried == 0);
  }
}

void prepareBlock(const JointPass& pass, JointBlock& block, const Joints& joints, const Quatx4& rotationA,
                  const Quatx4& rotationB) {
  block.locks = joints[0]->settings.locks;
  block.unwrapsAngle = joints[0]->unwrapsAngle();
  block.slides = (block.locks & linearLocks) != 0 && !block.isPinned();
  block.initialFrameA = rotationA * gather([&](int i) { return loadRow(joints[i]->steeredRotation()); }).quaternion();
  block.initialFrameB = rotationB * gather([&](int i) { return loadRow(joints[i]->ends[1].rotation); }).quaternion();
  if (block.isPinned()) {
    block.translationFrame = Matrix3<Float4>::identity();
  } else {
    block.initialTranslationFrame =
        rotationA * gather([&](int i) { return loadRow(joints[i]->translationFrame); }).quaternion();
  }
  for (int axis = 0; axis < jointAxisCount; ++axis) block.freedom[axis] = float(~block.locks >> axis & 1);
  block.target = gather([&](int i) { return loadRow(joints[i]->target); }).quaternion();
  block.damps = false;
  block.errors = {};
  block.unwrappedAngle = {joints[0]->unwrappedAngle, joints[1]->unwrappedAngle, joints[2]->unwrappedAngle,
                          joints[3]->unwrappedAngle};
  for (const int first : {0, 3}) {
    const Vec3x4 forces = gather([&](int i) { return loadRow(joints[i]->lockForces[first]); }).xyz;
    block.lockImpulses.setHalf(first, forces * pass.substep);
  }
}

/// Moves B's anchor to its centre of mass, and A's to that centre's target. See JointSettings::holdsPose.
void anchorAtCenters(JointBatch& batch, const JointBlock& block, const Joints& joints) {
  const auto shareOf = [&](int i) { return float(joints[i]->settings.holdsPose); };
  const Float4 share(shareOf(0), shareOf(1), shareOf(2), shareOf(3));
  if (all(share == 0)) return;
  const Vec3x4 arm = batch.b.initialAnchor * share;
  batch.a.initialAnchor -= rotate(block.initialFrameA * block.target * conjugate(block.initialFrameB), arm);
  batch.b.initialAnchor -= arm;
}

/// Adds M⁻¹ Jᵀ λ to `warmStarts`, where λ is the stored forces times the substep.
void warmStart(const JointPass& pass, JointBatch& batch, Twist* warmStarts) {
  Twistx4 impulse{std::exchange(batch.appliedImpulse, {}), {}};
  if (batch.block != noId) {
    const JointBlock& block = pass.blocks[batch.block];
    const SpatialVector total = totalImpulse(pass, block);
    impulse = {block.toWorld(total.half(0)), block.axes * total.half(3)};
  }
  JointMotion warm(batch, warmStarts);
  warm.add(impulse.linear, impulse.angular);
  warm.write(warmStarts);
}

}  // namespace

float sprungMassOf(const Joint& joint, const Model& model) {
  if ((joint.settings.locks | linearLocks) == allLocks) return 0;
  const auto inverseMassAt = [&](int side) {
    const Id body = joint.ends[side].body;
    return body != noId && model.bodies[body].isDynamic() ? 1 / model.bodies[body].mass : 0;
  };
  const float ofBase = inverseMassAt(0);
  const float inverse = joint.settings.isWheel && ofBase > 0
                            ? ofBase * float(model.joints.wheelCountOf(joint.ends[0].body))
                            : ofBase + inverseMassAt(1);
  return inverse > 0 ? 1 / inverse : 0;
}

void prepareBatch(const JointPass& pass, JointBatch& batch, const Model& model, const AwakeBodies& awake) {
  Joints joints;
  for (int i = 0; i < laneCount; ++i) joints[i] = &model.joints[batch.joints[i]];
  const Ends a = prepareSide(batch.a, 0, joints, model, awake, pass.integrator);
  const Ends b = prepareSide(batch.b, 1, joints, model, awake, pass.integrator);
  batch.a.load(pass.integrator.inverseMasses.data());
  batch.b.load(pass.integrator.inverseMasses.data());
  batch.initialCenterOffset =
      gather([&](int i) { return pack(Vec3(b.origins[i] - a.origins[i])); }).xyz + (b.center - a.center);
  batch.stepImpulse = {};

  if (batch.block == noId) {
    batch.appliedImpulse = gather([&](int i) { return loadRow(joints[i]->lockForces); }).xyz * pass.substep;
  } else {
    batch.appliedImpulse = {};
    prepareBlock(pass, pass.blocks[batch.block], joints, a.rotation, b.rotation);
    prepareRows(pass, pass.blocks[batch.block], joints, model);
    anchorAtCenters(batch, pass.blocks[batch.block], joints);
  }
}

void prepareJoints(const JointPass& pass, const Model& model, const AwakeBodies& awake, Twist* warmStarts,
                   Range range) {
  forEachChunk(pass, range, [&](std::span<JointBatch> batches) {
    for (JointBatch& batch : batches) prepareBatch(pass, batch, model, awake);
    updateJacobians(pass, batches, 0);
    for (JointBatch& batch : batches) warmStart(pass, batch, warmStarts);
  });
}

}  // namespace engine
