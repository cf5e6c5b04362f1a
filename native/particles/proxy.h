// Particles take their substeps before the bodies take theirs. So each body near them has a proxy, which moves as the
// body is expected to and yields when it is pushed. The impulses that the proxy received then become a force on the
// body. Impulses here act on positions, so their unit is kg m.
#pragma once

#include "model/model.h"

namespace engine::particles {

/// A default proxy stands for all static bodies.
struct Proxy {
  Id body = noId;
  /// Both are zero for a body that particles cannot move in this step.
  Vec3 inverseMass{};
  Symmetric3<float> inverseInertia{};
  bool isMovable = false;
  bool isTouched = false;
  bool hasPins = false;

  /// The centre of mass as the step began, and now.
  Vec3 startCenter{}, center{};
  /// The rotation since the step began, as a quaternion and as a matrix.
  Quat orientation = Quat::identity();
  Mat3 rotation = Mat3::identity();
  /// The motion in one substep h: the velocity times h, the angular velocity times h, and the acceleration times h².
  Vec3 translation{}, rotationDelta{}, fallDelta{};
  /// No point of the body moves farther than this in a substep, unless particles push it.
  float travel = 0;

  /// The translation and rotation that impulses have caused in this substep, which `center` and `rotation` do not
  /// include yet.
  Vec3 linearCorrection{}, angularCorrection{};
  /// The sums of the impulses in this step, and of their moments about the centre of mass.
  Vec3 linearImpulse{}, angularImpulse{};

  static Proxy of(const Model& model, Id body, const Vec3d& origin, float substep);

  /// Begins a substep.
  void advance();

  // An anchor is the offset from the centre of mass to a point of the body.

  /// Returns how far impulses have moved the point in this substep.
  Vec3 correctionAt(const Vec3& anchor) const;
  /// Returns how far the point has moved in this substep, in all.
  Vec3 displacementAt(const Vec3& anchor) const;
  /// Returns the inverse of the effective mass at the point, along a unit direction.
  float inverseMassAt(const Vec3& anchor, const Vec3& direction) const;
  void applyImpulse(const Vec3& anchor, const Vec3& impulse);

  /// Moves a particle and the point apart by `distance` along a unit direction. Returns the particle's displacement,
  /// for the caller to apply.
  Vec3 separate(const Vec3& anchor, const Vec3& direction, float distance, float particleInverseMass);
};

}  // namespace engine::particles
