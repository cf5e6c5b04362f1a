// When a ray or a moving shape first meets a shape.
#pragma once

#include "collide/convex.h"
#include "math/quaternion.h"

namespace engine {

struct CastHit {
  float t = infinity;  ///< infinite on a miss
  Vec3 point{};        ///< on what was hit
  Vec3 normal{};       ///< out of what was hit

  explicit operator bool() const { return t < infinity; }
};

/// `direction` is of unit length, so t is a distance. A ray that starts inside a shape does not hit it.
CastHit castRay(const Convex& target, const Vec3& origin, const Vec3& direction, float maxDistance);

/// Moves `moving` along a unit direction without turning. Shapes that overlap at the start hit at t = 0.
CastHit castShape(const Convex& target, const Convex& moving, const Vec3& direction, float maxDistance);

/// A shape carried, as t goes from 0 to 1, by a body that moves in a line and turns steadily about its centre.
struct Sweep {
  Convex start;
  Vec3 center;  ///< at t = 0
  Vec3 translation;
  Vec3 rotation;  ///< a rotation vector, of any length

  Convex at(float t) const;
};

/// The first t at which the shapes are within `tolerance` of touching, and not overlapping; 0 if they start so or
/// overlap. The hit is on `target`.
CastHit timeOfImpact(const Sweep& target, const Sweep& moving, float tolerance);

}  // namespace engine
