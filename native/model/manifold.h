// The solver's unit: up to four points with one normal, in physical terms that any solver can take. A manifold keeps
// its id, its colour and its impulses for as long as the same two colliders touch in about the same direction.
//
// Only the plane of a point matters to a push along the normal, so a point is two numbers: the torque that a unit
// push there has about the manifold's centre, along the tangent and along the bitangent (normal × tangent).
#pragma once

#include "base/id.h"
#include "geometry/tolerances.h"
#include "math/vector.h"

namespace engine {

/// In rows of four floats, which the solver loads from four manifolds and transposes. Vectors are along the world's
/// axes. B is always dynamic.
struct alignas(16) Manifold {
  Vec3 normal;  ///< from A to B
  float friction;

  Vec3 tangent;
  /// The torque against rolling for each newton of normal force, in metres.
  float rollingLever;

  /// From each body's centre of mass to the manifold's centre, where friction acts.
  Vec3 anchorA;
  float restitution;
  Vec3 anchorB;
  /// What the normal impulses came to over the last step, the bounce included.
  float stepImpulse;

  /// A lane for each point. Unused lanes are far apart, so they never push.
  Float4 tangentLevers;
  Float4 bitangentLevers;
  Float4 separations;

  /// On B in the last substep, kept to start the next from.
  Float4 normalImpulses;
  /// XPBD starts from no impulse, and keeps in these two how far B has slipped while it should have stuck.
  Vec3 frictionImpulse;
  float twistImpulse;
  Vec3 rollingImpulse;
  /// Zero marks a manifold that the narrow phase has found to be gone.
  int pointCount;

  Id bodyA, bodyB;
  Id colliderA, colliderB;
  /// Of collider A, as numbered in its source; noId unless that is a mesh.
  int triangle;
  /// Of the same contact.
  Id next;
  /// Its place among the constraints being solved; noId while it sleeps.
  int constraint;

  float leastSeparation() const { return minAcross(separations)[0]; }

  /// From the centre to a point.
  Vec3 offsetOf(int point) const {
    return cross(normal, tangent) * tangentLevers[point] - tangent * bitangentLevers[point];
  }
};

static_assert(sizeof(Manifold) == 192);

/// The separation of an unused point.
constexpr float unusedSeparation = farAway;

}  // namespace engine
