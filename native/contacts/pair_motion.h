// The motion of two bodies along their forecasts, and the time at which it brings two of their colliders together.
// Times are shares of the coming step, and vectors are in the working frame about body B.
#pragma once

#include "collide/cast.h"
#include "collide/patch.h"
#include "model/placement.h"

namespace engine {

class PairMotion {
 public:
  PairMotion() = default;
  PairMotion(const Model& model, Id bodyA, Id bodyB);

  /// Returns the motion in which A stays where it is, and B turns by `rotation` and moves by `translation`.
  PairMotion withMotionOfB(const Vec3& translation, const Vec3& rotation) const {
    PairMotion motion;
    motion.a_ = {a_.center, {}, {}, {}, 0};
    motion.b_ = {b_.center, translation, rotation, rotation, 0};
    return motion;
  }

  /// Returns how far B's centre moves relative to A's.
  Vec3 translation() const { return b_.translation - a_.translation; }
  /// Returns the rotation of B relative to A.
  Vec3 rotation() const { return b_.rotation - a_.rotation; }

  /// Returns how far the bodies close along `normal` at the ends of two anchors, to first order, as the solver has it.
  float closingAt(const Vec3& anchorA, const Vec3& anchorB, const Vec3& normal) const;
  /// The same, for a point of seenFromA() at time t.
  float closingAt(const Vec3& point, const Vec3& normal, float t) const {
    return closingAt(point - a_.center, point - centerSeenFromA(t), normal);
  }
  /// Returns the time at which the first point of a patch gets `depth` deep, to first order, or infinity.
  float timeToClose(const ContactPatch& patch, float depth) const;

  /// Returns the time at which two shapes of A and B come within `tolerance`, or infinity. `guess` is a
  /// direction that separates them now, or zero.
  float timeOfImpact(const Convex& a, const Convex& b, float tolerance, const Vec3& guess = {}) const;
  /// Returns the time at which `b` meets the first triangle that it would go on to penetrate by more than `depth`, or
  /// infinity. A triangle is left out if B's centre closes on its plane by less than `leastClosing`.
  float timeOfImpact(const PlacedMesh& a, const Convex& b, float depth, float leastClosing) const;

  /// Returns a shape of B where A would see it at time t, if A stayed where it is.
  Convex seenFromA(const Convex& b, float t) const;

  /// Returns the rotation that B has made by time t.
  Quat turnOfB(float t) const;

  /// The centres of mass that go with a patch.
  struct Centers {
    Vec3 a, b;
  };
  /// Takes a patch between A and seenFromA(), and turns it about A's centre to its true direction at time t.
  Centers turnWithA(ContactPatch& patch, float t) const;

 private:
  struct Side {
    Vec3 center, translation;
    /// The rotation of the shape, from forecastRotation(), and the whole angular velocity times the timestep.
    Vec3 rotation, spin;
    float rotationalSweep;

    Sweep sweepOf(const Convex& convex) const { return {convex, center, translation, rotation}; }
  };

  static Side sideOf(const Model& model, Id bodyIndex, const Vec3d& origin);
  /// Returns B's centre of mass as seenFromA() places it.
  Vec3 centerSeenFromA(float t) const;

  Side a_, b_;
};

}  // namespace engine
