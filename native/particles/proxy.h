// Particles take their substeps before the bodies take theirs. So each body near them has a proxy, which moves as the
// body is expected to and yields when it is pushed. The impulses that the proxy received then become a force on the
// body. Impulses here act on positions, so their unit is kg m.
#pragma once

#include "contacts/contact_set.h"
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
  /// Whether the body has a joint, or presses on another body. The rigid solver then has a say in where it goes.
  bool isConstrained = false;
  /// Whether a fluid's particles pass through the body, and whether it is too near a solid for them to flow between.
  /// See flotation.h.
  bool isPermeable = false, hasGaps = false;

  /// The centre of mass as the step began, and now.
  Vec3 startCenter{}, center{};
  /// The rotation since the step began, as a quaternion and as a matrix.
  Quat orientation = Quat::identity();
  Mat3 rotation = Mat3::identity();
  /// The motion in one substep h: the velocity times h, the angular velocity times h, and the acceleration times h².
  Vec3 translation{}, rotationDelta{}, fallDelta{};
  /// No point of the body moves farther than this in a substep, unless particles push it.
  float travel = 0;
  float boundingRadius = 0;

  /// The translation and rotation that impulses have caused in this substep, which `center` and `rotation` do not
  /// include yet.
  Vec3 linearCorrection{}, angularCorrection{};
  /// The sums of the impulses in this step, and of their moments about the centre of mass.
  Vec3 linearImpulse{}, angularImpulse{};
  /// The sums of those two at the start of each substep, which tell how early in the step the impulses came.
  Vec3 linearHistory{}, angularHistory{};

  /// Systems that step side by side each have a proxy for a body, in their own frames. The pushes on the body are kept
  /// in the first of those, which the others point to.
  Proxy* first = nullptr;

  static Proxy of(const Model& model, Id body, const Vec3d& origin, float substep);

  /// Sets `isConstrained`, and expects a body to fall if nothing but dynamic bodies press on it.
  void examineContacts(const Model& model, const ContactSet& contacts, float substep);
  void copyPushesFrom(const Proxy& other);
  /// Begins a substep.
  void advance();
  /// Returns the farthest that a point of the body moves in this substep, as the impulses so far have left it.
  float currentTravel() const { return length(translation) + length(rotationDelta) * boundingRadius; }

  /// Returns a point in the frame of the body's colliders, which is the system's as the step began.
  template <class T>
  Vector3<T> toLocal(const Vector3<T>& point) const {
    using Vector = Vector3<T>;
    if (body == noId) return point;
    const Vector anchor = point - Vector(center + linearCorrection);
    return unturned(anchor - cross(Vector(angularCorrection), anchor));
  }
  /// The same for a point as the substep began. The body is moved back but not turned back, so that the straight line
  /// from here to toLocal() is true however fast a ball spins.
  template <class T>
  Vector3<T> startToLocal(const Vector3<T>& point) const {
    return body == noId ? point : unturned(point - Vector3<T>(center - translation));
  }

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
  /// Returns the impulse on the particle that separate() would apply.
  Vec3 impulseToSeparate(const Vec3& anchor, const Vec3& direction, float distance, float particleInverseMass) const;

  /// Applies the impulses that take away a share of the velocity.
  void slowDown(float share);

  /// Gives the body the impulses of a step. With `followsPath` the body ends the step where the proxy did, and
  /// otherwise it feels an even force.
  void pushBody(const Settings& settings, AwakeBodies& awake, int substeps, bool followsPath) const;

 private:
  template <class T>
  Vector3<T> unturned(const Vector3<T>& anchor) const {
    using Vector = Vector3<T>;
    return Vector(startCenter) +
           Vector{dot(Vector(rotation.x), anchor), dot(Vector(rotation.y), anchor), dot(Vector(rotation.z), anchor)};
  }
};

}  // namespace engine::particles
