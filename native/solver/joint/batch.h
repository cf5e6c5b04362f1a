// Four joints of one colour and one batch key, one to a SIMD lane, as both solvers work on them.
//
// Whatever a joint does is an impulse at the anchor and an angular impulse. Those six numbers change the six relative
// velocities through one 6 × 6 matrix K, the joint's block. The locked axes are solved together, exactly, and are then
// eliminated from K. What is left tells each row (a limit, motor or spring) how the bodies move while the locks hold.
// So the motor of a door feels the door's inertia about its hinge, and a spring has the frequency that was asked for.
//
// A point constraint, or pin, locks the anchors together and does nothing else. It needs only the 3 × 3 linear corner
// of K, and has no block.
#pragma once

#include "model/joint_pose.h"
#include "solver/body_lanes.h"

namespace engine {

struct JointSide : BodyLanes {
  /// A bit for each lane whose body is dynamic. Any other body may be in many batches at once, so it must not be
  /// written.
  int dynamicLanes;
  /// The vector from the centre of mass to the anchor, when the step began and at present.
  Vec3x4 initialAnchor, anchor;
  /// The angular impulse about the centre of mass that the joint has applied in this substep. A's is stored negated.
  Vec3x4 appliedImpulse;

  /// Writes the dynamic lanes. The others go to `discarded`, since V8 would repeat the arithmetic in each branch that
  /// chose whether to store.
  ENGINE_INLINE void writeDynamic(Twist* twists, const Twistx4& value, Twist* discarded) const {
    Twist* targets[laneCount];
    for (int i = 0; i < laneCount; ++i)
      targets[i] = (dynamicLanes >> i & 1) != 0 ? twists + solverIndices[i] : discarded;
    scatter({value.linear, value.linear.z}, [&](int i, Float4 row) { targets[i]->linear = row; });
    scatter({value.angular, value.angular.z}, [&](int i, Float4 row) { targets[i]->angular = row; });
  }
};

/// The factors K = L D Lᵀ of a symmetric 3 × 3 matrix: the entries of L below its unit diagonal, and D⁻¹. Unlike an
/// explicit inverse, they stay accurate for a small body whose anchor is far away.
struct Ldlt3 {
  Float4 xy, xz, yz;
  Vec3x4 inverseDiagonal;
};

/// A batch with fewer than four joints repeats its first.
struct JointBatch {
  Id joints[laneCount];
  /// The index of the batch's JointBlock, or noId for point constraints.
  int block;
  int color;

  JointSide a, b;
  /// The vector from A's centre of mass to B's when the step began, and the present one from A's anchor to B's.
  Vec3x4 initialCenterOffset, separation;
  /// The linear impulse that the joint has applied to B in this substep.
  Vec3x4 appliedImpulse;
  /// The impulses on B, summed over the step. The angular one is about the anchor.
  Twistx4 stepImpulse;
  /// Takes the velocities of the bodies that must not be written.
  Twist discarded;
  /// The linear corner of K, along the world's axes, which updateJacobians() factors in place into its effective mass.
  union {
    Symmetric3<Float4> inverseEffectiveMass;
    Ldlt3 effectiveMass;
  };
};

/// A value for each axis of a joint: three along the axes of its translation frame, and three about the axes of A's
/// frame.
struct SpatialVector {
  Float4 axes[jointAxisCount];

  Float4& operator[](int axis) { return axes[axis]; }
  const Float4& operator[](int axis) const { return axes[axis]; }
  Vec3x4 half(int first) const { return {axes[first], axes[first + 1], axes[first + 2]}; }
  void setHalf(int first, const Vec3x4& v) { axes[first] = v.x, axes[first + 1] = v.y, axes[first + 2] = v.z; }
  void addToHalf(int first, const Vec3x4& v) { setHalf(first, half(first) + v); }

  ENGINE_INLINE void addScaled(const SpatialVector& other, Float4 scale) {
    addToHalf(0, other.half(0) * scale);
    addToHalf(3, other.half(3) * scale);
  }
};

/// The same row of four joints. JointRow describes the settings.
struct RowLanes {
  Id rows[laneCount];
  JointCoordinate coordinate;
  int axis;
  bool endsVector, isRigid, hasFreeRange;
  Float4 low, high, speed, maxImpulse;
  Float4 stiffness, damping;
  Mask4 perMass;

  /// The coordinate at present, and before the bodies last moved.
  Float4 value, lastValue;
  /// The Jacobian over the row's three linear or three angular axes, with no component along a locked axis.
  Vec3x4 jacobian;
  /// Whether `effectPerImpulse` and the masses are up to date. A limit that is out of reach never needs them.
  bool hasEffectiveMass;
  /// The change that a unit impulse makes to the velocities of those three axes. It means nothing for a locked one.
  Vec3x4 effectPerImpulse;
  Float4 effectiveMass, inverseEffectiveMass;
  /// The accumulated impulse before and after it is clamped to `maxImpulse`.
  Float4 unclampedImpulse, impulse;

  /// Returns the first of the three axes on which the row acts.
  int first() const { return isAngular(coordinate) ? 3 : 0; }
};

/// The 6-DOF block of four joints that are more than point constraints.
struct JointBlock {
  Locks locks;
  bool unwrapsAngle;
  /// Whether B's anchor can leave A's. The impulse on A then acts at B's anchor, as a carriage's does on its rail.
  bool slides;
  /// Whether some row is a spring with damping.
  bool damps;
  /// The block's range of JointPass::rows.
  Range rows;

  /// The joint's frames in the world when the step began.
  Quatx4 initialFrameA, initialFrameB, initialTranslationFrame;
  Quatx4 target;
  Float4 unwrappedAngle;

  /// One for each axis that is free, and zero for each that is locked.
  SpatialVector freedom;

  /// The translation frame of a pinned block is the world's, since its three locks hold alike along any axes.
  Matrix3<Float4> translationFrame, axes;
  /// K with the locked axes eliminated; see eliminateAxis(). A locked axis's column multiplies a change of its
  /// velocity, and a free axis's multiplies an impulse. The product holds the velocities of the free axes, and the
  /// impulses of the locked ones.
  SpatialVector columns[jointAxisCount];
  SpatialVector errors, lockImpulses;
  /// The smallest inverse effective masses that are more than rounding error: the linear one, and the angular one.
  Float4 minInverseMasses[2];

  /// Returns whether all three linear axes are locked, as those of a ball joint, a hinge or a weld are.
  bool isPinned() const { return (locks & linearLocks) == linearLocks; }

  /// These two convert a linear vector to the translation frame from the world's axes, and back.
  ENGINE_INLINE Vec3x4 fromWorld(const Vec3x4& v) const { return isPinned() ? v : mulTransposed(translationFrame, v); }
  ENGINE_INLINE Vec3x4 toWorld(const Vec3x4& v) const { return isPinned() ? v : translationFrame * v; }

  /// Returns the half of the matrix's product that starts at `to`, for a vector `v` over the axes that start at `from`.
  ENGINE_INLINE Vec3x4 multiply(int to, int from, const Vec3x4& v) const {
    return columns[from].half(to) * v.x + columns[from + 1].half(to) * v.y + columns[from + 2].half(to) * v.z;
  }

  /// Calls `visit(axis)` for each locked axis.
  template <class Visit>
  ENGINE_INLINE void forEachLock(Visit&& visit) const {
    for (int left = locks; left != 0;) visit(popLane(left));
  }
};

/// The arrays that a joint kernel works on.
struct JointPass {
  JointBatch* batches;
  JointBlock* blocks;
  RowLanes* rows;
  Twist* velocities;
  const Integrator& integrator;
  float substep;

  std::span<RowLanes> rowsOf(const JointBlock& block) const { return {rows + block.rows.begin, rows + block.rows.end}; }
  std::span<JointBatch> batchesOf(Range range) const { return {batches + range.begin, batches + range.end}; }
};

/// A local copy of the velocities of a batch's bodies.
struct JointMotion {
  JointBatch& batch;
  Twistx4 a, b;

  ENGINE_INLINE JointMotion(JointBatch& of, const Twist* twists)
      : batch(of), a(of.a.read(twists)), b(of.b.read(twists)) {}

  /// Returns the velocity of B's anchor relative to A's: (vB + ωB × rB) - (vA + ωA × rA).
  ENGINE_INLINE Vec3x4 relativeLinear() const {
    return (b.linear + cross(b.angular, batch.b.anchor)) - (a.linear + cross(a.angular, batch.a.anchor));
  }

  /// Applies an impulse P at the anchors and an optional angular impulse L to B, and their opposites to A:
  ///
  ///   vB' = vB + P / mB,   ωB' = ωB + IB⁻¹ (rB × P + L).
  template <class... Angular>
  ENGINE_INLINE void add(const Vec3x4& linear, const Angular&... angular) {
    apply(linear, (cross(batch.a.anchor, linear) + ... + angular), (cross(batch.b.anchor, linear) + ... + angular));
  }

  /// Applies whatever makes these impulses, at the present anchors, the joint's total for the substep.
  template <class... Angular>
  ENGINE_INLINE void setTotalImpulse(const Vec3x4& linear, const Angular&... angular) {
    apply(linear - batch.appliedImpulse, (cross(batch.a.anchor, linear) + ... + angular) - batch.a.appliedImpulse,
          (cross(batch.b.anchor, linear) + ... + angular) - batch.b.appliedImpulse);
  }

  /// Moves a point constraint's accumulated impulse P to the present anchors: ωB' = ωB + IB⁻¹ (rB' - rB) × P.
  ENGINE_INLINE void moveImpulseToAnchors() {
    const auto change = [&](JointSide& side) {
      const Vec3x4 moment = cross(side.anchor, batch.appliedImpulse);
      return side.inverseInertia * (moment - std::exchange(side.appliedImpulse, moment));
    };
    a.angular -= change(batch.a);
    b.angular += change(batch.b);
  }

  ENGINE_INLINE void apply(const Vec3x4& linear, const Vec3x4& toA, const Vec3x4& toB) {
    a.linear -= batch.a.inverseMass * linear;
    b.linear += batch.b.inverseMass * linear;
    a.angular -= batch.a.inverseInertia * toA;
    b.angular += batch.b.inverseInertia * toB;
    batch.appliedImpulse += linear;
    batch.a.appliedImpulse += toA;
    batch.b.appliedImpulse += toB;
  }

  ENGINE_INLINE void write(Twist* twists) const {
    batch.a.writeDynamic(twists, a, &batch.discarded);
    batch.b.writeDynamic(twists, b, &batch.discarded);
  }
};

}  // namespace engine
