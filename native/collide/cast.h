// Ray casts, shape casts and time of impact (TOI) against one convex shape.
#pragma once

#include "collide/convex.h"
#include "math/quaternion.h"

namespace engine {

struct CastHit {
  /// The distance or time of the hit, which is infinite on a miss.
  float t = infinity;
  /// The point is on the surface of the target.
  Vec3 point{};
  /// The normal points out of the target.
  Vec3 normal{};

  explicit operator bool() const { return t < infinity; }
};

/// Casts a ray at a shape. `direction` has unit length, so t is a distance. A ray that starts inside the shape misses.
CastHit castRay(const Convex& target, const Vec3& origin, const Vec3& direction, float maxDistance);

/// Casts `moving` along a unit direction, without rotating it. Shapes that overlap at the start hit at t = 0.
CastHit castShape(const Convex& target, const Convex& moving, const Vec3& direction, float maxDistance);

/// Returns a shape that lies about `inset` inside this one, which must be less than its inner radius.
Convex shrunk(Convex convex, float inset);

/// Returns the rotation by a rotation vector of any angle.
Quat turnBy(const Vec3& rotation);

/// The motion of a shape as t goes from 0 to 1. Its body moves in a straight line and rotates at a constant rate about
/// `center`.
struct Sweep {
  Convex start;
  /// The centre of rotation at t = 0.
  Vec3 center;
  Vec3 translation;
  /// A rotation vector, whose angle may exceed a full turn.
  Vec3 rotation;

  Convex at(float t) const;
};

/// Returns the first t at which the shapes are within `tolerance` of touching, before they overlap. That is 0 if they
/// start so close or overlapping. The hit is on `target`. The method is conservative advancement. `guess` is a
/// unit direction that may separate them at the start, or zero.
CastHit timeOfImpact(const Sweep& target, const Sweep& moving, float tolerance, const Vec3& guess = {});

}  // namespace engine
