// Particles take their substeps before the bodies take theirs. So each body near them has a stand-in, which moves as
// the body is expected to and gives way when it is pushed. What the stand-in received is then a force on the body.
#pragma once

#include "model/model.h"

namespace engine::particles {

/// A default one stands for everything that is static.
struct Proxy {
  Id body = noId;
  /// Both are zero for a body that particles cannot move in this step.
  Vec3 inverseMass{};
  Symmetric3<float> inverseInertia{};
  bool isMovable = false;
  bool isTouched = false;
  bool holdsPins = false;

  /// Of mass, as the step began and now.
  Vec3 startCenter{}, center{};
  /// Since the step began.
  Quat turn = Quat::identity();
  Mat3 rotation = Mat3::identity();
  /// Its velocities and its acceleration, each times the substep as often as makes it a distance or an angle.
  Vec3 shift{}, spin{}, fall{};
  /// No point of it moves farther in a substep, unless it is pushed.
  float travel = 0;

  /// How pushes have moved it in this substep, beyond `center` and `rotation`.
  Vec3 nudge{}, twist{};
  /// The sum of the pushes in this step, in kg m, and of their moments.
  Vec3 pushes{}, moments{};

  static Proxy of(const Model& model, Id body, const Vec3d& origin, float substep);

  /// Begins a substep.
  void advance();

  // An `arm` leads from the centre to a point.

  Vec3 nudgeAt(const Vec3& arm) const;
  /// How far the point has moved in this substep.
  Vec3 moveAt(const Vec3& arm) const;
  /// The inverse of the mass that is felt there along a unit direction.
  float giveAt(const Vec3& arm, const Vec3& direction) const;
  void push(const Vec3& arm, const Vec3& amount);

  /// Moves a particle and the point apart by `distance` along a unit direction. Returns the particle's share.
  Vec3 part(const Vec3& arm, const Vec3& direction, float distance, float particleInverseMass);
};

}  // namespace engine::particles
