#include "solver/joint/jacobians.h"

#include "solver/joint/block.h"
#include "solver/joint/parts.h"

namespace engine {
namespace {

/// This share of a matrix's trace is added to its diagonal. It is some twenty rounding errors, so that a matrix that
/// locked body axes have made singular, or a distant anchor nearly so, errs toward too small an impulse.
constexpr float regularization = 2e-6F;

ENGINE_INLINE Quatx4 deltaRotationOf(const JointPass& pass, const JointSide& side) {
  return gather([&](int i) { return loadRow(pass.integrator.deltaRotations[side.solverIndices[i]]); }).quaternion();
}

ENGINE_INLINE Vec3x4 translationOf(const JointPass& pass, const JointSide& side) {
  return gather([&](int i) { return pass.integrator.displacements[side.solverIndices[i]].linear; }).xyz;
}

/// Returns [r]× I⁻¹, where [r]× is the matrix of the cross product with a body's anchor r. It takes an angular impulse
/// to minus the velocity of the anchor.
ENGINE_INLINE Matrix3<Float4> couplingOf(const JointSide& side) {
  const Symmetric3<Float4>& w = side.inverseInertia;
  const Vec3x4& r = side.anchor;
  return {cross(r, {w.xx, w.xy, w.xz}), cross(r, {w.xy, w.yy, w.yz}), cross(r, {w.xz, w.yz, w.zz})};
}

/// Returns one body's part of the K of a point constraint, which is the velocity of its anchor per unit impulse there:
///
///   K = 1 / mass - [r]× I⁻¹ [r]×.
ENGINE_INLINE Symmetric3<Float4> pointInverseMass(const JointSide& side) {
  const auto [x, y, z] = couplingOf(side);
  const Vec3x4& r = side.anchor;
  return {side.inverseMass.x + (r.y * z.x - r.z * y.x),
          side.inverseMass.y + (r.z * x.y - r.x * z.y),
          side.inverseMass.z + (r.x * y.z - r.y * x.z),
          r.z * x.x - r.x * z.x,
          r.x * y.x - r.y * x.x,
          r.x * y.y - r.y * x.y};
}

/// Factors K + ε 1 = L D Lᵀ, where ε is the regularisation (Golub and Van Loan, "Matrix Computations", chapter 4).
ENGINE_INLINE Ldlt3 factor(const Symmetric3<Float4>& k) {
  const Float4 floor = (k.xx + k.yy + k.zz) * regularization;
  const Float4 x = effectiveMassFrom(k.xx + floor);
  const Float4 xy = k.xy * x;
  const Float4 xz = k.xz * x;
  const Float4 y = effectiveMassFrom(k.yy + floor - xy * k.xy);
  const Float4 coupling = k.yz - xy * k.xz;
  const Float4 yz = coupling * y;
  return {xy, xz, yz, {x, y, effectiveMassFrom(k.zz + floor - xz * k.xz - yz * coupling)}};
}

/// Returns K⁻¹ = L⁻ᵀ D⁻¹ L⁻¹.
ENGINE_INLINE Symmetric3<Float4> inverseOf(const Ldlt3& k) {
  const auto [x, y, z] = k.inverseDiagonal;
  const Float4 corner = k.xy * k.yz - k.xz;
  const Float4 xz = corner * z, yz = -k.yz * z, xy = -k.xy * y;
  return {x - k.xy * xy + corner * xz, y - k.yz * yz, z, xy + corner * yz, xz, yz};
}

/// Fills the columns of the block's K = J M⁻¹ Jᵀ that belong to the axes uⱼ of A's frame. With sums over the two
/// bodies, their linear part is -Σ [r]× I⁻¹ uⱼ, along the world's axes, and their angular entries are uᵢ · Σ I⁻¹ uⱼ.
ENGINE_INLINE void fillAngularColumns(JointBlock& block, const JointSide& a, const JointSide& b) {
  const Matrix3<Float4> ofA = couplingOf(a), ofB = couplingOf(b);
  const Matrix3<Float4> coupling{-ofA.x - ofB.x, -ofA.y - ofB.y, -ofA.z - ofB.z};
  const Symmetric3<Float4> angular = a.inverseInertia + b.inverseInertia;
  SpatialVector* columns = &block.columns[3];
  for (int j = 0; j < 3; ++j) {
    const Vec3x4 axis = block.axes[j];
    columns[j].setHalf(0, coupling * axis);
    columns[j].setHalf(3, mulTransposed(block.axes, angular * axis));
  }
  block.minInverseMasses[1] = (angular.xx + angular.yy + angular.zz) * regularization;
}

/// Completes K along the axes of the translation frame, given the K of a point constraint.
void fillLinearColumns(JointBlock& block, const Symmetric3<Float4>& point) {
  SpatialVector* columns = block.columns;
  for (int j = 0; j < 3; ++j) {
    columns[j].setHalf(0, mulTransposed(block.translationFrame, point * block.translationFrame[j]));
    columns[3 + j].setHalf(0, mulTransposed(block.translationFrame, columns[3 + j].half(0)));
    for (int i = 0; i < 3; ++i) columns[i][3 + j] = columns[3 + j][i];
  }
}

/// Eliminates a locked axis by one Gauss-Jordan pivot, which swaps its impulse and its velocity between the input and
/// the output of Δv = K λ. After every locked axis L has been pivoted, with F the free axes, the matrix is the
/// principal pivot transform of K (Tsatsomeros, "Principal pivot transforms: properties and applications", 2000):
///
///   λ_L  = K_LL⁻¹ Δv_L       - K_LL⁻¹ K_LF λ_F
///   Δv_F = K_FL K_LL⁻¹ Δv_L  + S λ_F,            S = K_FF - K_FL K_LL⁻¹ K_LF.
///
/// The Schur complement S is the inverse effective mass of the free axes while the locks hold.
void eliminateAxis(SpatialVector (&columns)[jointAxisCount], int axis, Float4 floor) {
  SpatialVector& pivot = columns[axis];
  const Float4 effectiveMass = effectiveMassFrom(max(pivot[axis], 0) + floor);
  for (SpatialVector& column : columns) {
    if (&column == &pivot) continue;
    const Float4 multiplier = -column[axis] * effectiveMass;
    column.addScaled(pivot, multiplier);
    column[axis] = multiplier;
  }
  pivot[axis] = 1;
  for (Float4& entry : pivot.axes) entry *= effectiveMass;
}

/// Completes the matrix of a pinned block with its three linear axes eliminated at once, as eliminateAxis() would leave
/// it. `point` holds the factors of K_LL.
ENGINE_INLINE void eliminatePin(JointBlock& block, const Ldlt3& point) {
  SpatialVector* columns = block.columns;
  const Matrix3<Float4> coupling{columns[3].half(0), columns[4].half(0), columns[5].half(0)};
  for (int j = 0; j < 3; ++j) {
    SpatialVector& column = columns[3 + j];
    const Vec3x4 reaction = point * column.half(0);
    column.setHalf(0, -reaction);
    column.setHalf(3, column.half(3) - mulTransposed(coupling, reaction));
    for (int i = 0; i < 3; ++i) columns[i][3 + j] = reaction[i];
  }
  const Symmetric3<Float4> inverse = inverseOf(point);
  columns[0].setHalf(0, {inverse.xx, inverse.xy, inverse.xz});
  columns[1].setHalf(0, {inverse.xy, inverse.yy, inverse.yz});
  columns[2].setHalf(0, {inverse.xz, inverse.yz, inverse.zz});
}

/// Returns the error of the angular locks. The relative rotation is split as q = swing × twist, with the twist about
/// the free axis, or none if all three are locked. The error is C = 2 vec(swing), taken the short way round, which is
/// the swing's rotation vector to first order.
Vec3x4 angularError(Quatx4 q, const Vec3x4& freedom) {
  const Vec3x4 free = q.vector() * freedom;
  q = q * normalize(Quatx4{-free.x, -free.y, -free.z, q.w + mulSign(tiny, q.w)});
  return q.vector() * mulSign(2, q.w);
}

/// Updates each row's coordinate and Jacobian, and marks its effective mass as stale.
void updateRows(const JointPass& pass, JointBlock& block, const JointPoses& poses) {
  Vec3x4 orientationError;
  Matrix3<Float4> axesOfB;
  bool hasOrientationError = false;
  for (RowLanes& row : pass.rowsOf(block)) {
    if (row.coordinate == JointCoordinate::orientation && !std::exchange(hasOrientationError, true)) {
      orientationError = toRotationVector(conjugate(block.target) * poses.rotation);
      axesOfB = toMatrix(poses.rotation);
    }
    const CoordinateValue coordinate = row.coordinate == JointCoordinate::orientation
                                           ? CoordinateValue{orientationError[row.axis], axesOfB[row.axis]}
                                       : row.coordinate == JointCoordinate::twist && block.unwrapsAngle
                                           ? CoordinateValue{block.unwrappedAngle, {1, 0, 0}}
                                           : coordinateOf(poses, row.coordinate, row.axis);
    row.lastValue = std::exchange(row.value, coordinate.value);
    row.jacobian = coordinate.jacobian * block.freedom.half(row.first());
    row.hasEffectiveMass = false;
  }
}

void updateBlock(const JointPass& pass, JointBatch& batch, const Quatx4& deltaA, const Quatx4& deltaB) {
  JointBlock& block = pass.blocks[batch.block];
  const Quatx4 frameA = deltaA * block.initialFrameA;
  block.axes = toMatrix(frameA);
  if (!block.isPinned()) block.translationFrame = toMatrix(deltaA * block.initialTranslationFrame);
  if (block.slides) batch.a.anchor += batch.separation;

  const JointPoses poses{block.fromWorld(batch.separation), conjugate(frameA) * (deltaB * block.initialFrameB)};
  block.errors.setHalf(0, poses.offset);
  if (block.locks > linearLocks) block.errors.setHalf(3, angularError(poses.rotation, block.freedom.half(3)));
  if (block.unwrapsAngle)
    block.unwrappedAngle = unwrapAngle(2 * atan2(poses.rotation.x, poses.rotation.w), block.unwrappedAngle);
  updateRows(pass, block, poses);
}

/// Fills the block's K, but for the columns that eliminatePin() completes.
void fillMatrix(JointBlock& block, const JointBatch& batch) {
  const Symmetric3<Float4>& point = batch.inverseEffectiveMass;
  block.minInverseMasses[0] = (point.xx + point.yy + point.zz) * regularization;
  fillAngularColumns(block, batch.a, batch.b);
  if (!block.isPinned()) fillLinearColumns(block, point);
}

void eliminateLocks(const JointPass& pass, JointBlock& block, const JointBatch& batch) {
  int left = block.locks;
  if (block.isPinned()) {
    eliminatePin(block, batch.effectiveMass);
    left &= ~linearLocks;
  }
  while (left != 0) {
    const int axis = popLane(left);
    eliminateAxis(block.columns, axis, block.minInverseMasses[axis / 3]);
  }
  // Here the divisions of all the rows overlap. In the solve, each would wait for the row before.
  for (RowLanes& row : pass.rowsOf(block)) {
    if (!row.isRigid) updateEffectiveMass(row, block);
  }
}

/// Updates the anchors r = Δq r₀, and their separation C = (xB + rB) - (xA + rA), from the bodies' displacements.
ENGINE_INLINE void updateBatch(const JointPass& pass, JointBatch& batch, float lookahead) {
  Quatx4 deltaA = deltaRotationOf(pass, batch.a);
  Quatx4 deltaB = deltaRotationOf(pass, batch.b);
  Vec3x4 translation = translationOf(pass, batch.b) - translationOf(pass, batch.a);
  if (lookahead > 0) {
    const JointMotion motion(batch, pass.velocities);
    deltaA = Integrator::integrateRotation(deltaA, motion.a.angular * lookahead);
    deltaB = Integrator::integrateRotation(deltaB, motion.b.angular * lookahead);
    translation += (motion.b.linear - motion.a.linear) * lookahead;
  }
  batch.a.anchor = rotate(deltaA, batch.a.initialAnchor);
  batch.b.anchor = rotate(deltaB, batch.b.initialAnchor);
  batch.separation = (batch.initialCenterOffset + (batch.b.anchor - batch.a.anchor)) + translation;
  if (batch.block != noId) updateBlock(pass, batch, deltaA, deltaB);
}

}  // namespace

void updateErrors(const JointPass& pass, std::span<JointBatch> batches, float lookahead) {
  for (JointBatch& batch : batches) updateBatch(pass, batch, lookahead);
}

void updateJacobians(const JointPass& pass, std::span<JointBatch> batches, float lookahead) {
  for (JointBatch& batch : batches) {
    updateBatch(pass, batch, lookahead);
    batch.inverseEffectiveMass = pointInverseMass(batch.a) + pointInverseMass(batch.b);
    if (batch.block != noId) fillMatrix(pass.blocks[batch.block], batch);
  }
  for (JointBatch& batch : batches) batch.effectiveMass = factor(batch.inverseEffectiveMass);
  for (const JointBatch& batch : batches) {
    if (batch.block != noId) eliminateLocks(pass, pass.blocks[batch.block], batch);
  }
}

}  // namespace engine
