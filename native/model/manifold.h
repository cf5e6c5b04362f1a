// A contact manifold: up to four points with one normal, in physical terms that any solver can take. A manifold keeps
// its index, its colour and its forces for as long as the same two colliders touch in about the same direction.
//
// An impulse along the normal has the same effect anywhere on its line, so a point is stored as two numbers: the torque
// of a unit normal force there about the manifold's centre, along the tangent and along the bitangent (normal ×
// tangent). Those are the point's angular Jacobians.
#pragma once

#include "base/id.h"
#include "geometry/tolerances.h"
#include "math/vector.h"

namespace engine {

/// The fields are laid out in rows of four floats, which the solver loads from four manifolds and transposes. Vectors
/// are along the world's axes. Body B is always dynamic.
struct alignas(16) Manifold {
  Vec3 normal;  ///< from A to B
  float friction;

  Vec3 tangent;
  /// The rolling resistance: the torque against rolling per newton of normal force, in metres.
  float rollingArm;

  /// The anchors lead from each body's centre of mass to the manifold's centre, where friction acts.
  Vec3 anchorA;
  float restitution;
  Vec3 anchorB;
  /// The sum of the normal impulses over the last step, restitution included.
  float stepImpulse;

  /// Each point has one lane. An unused lane has `unusedSeparation`, so it never pushes.
  Float4 tangentJacobians;
  Float4 bitangentJacobians;
  Float4 separations;

  /// The forces on B in the last substep, kept for warm starting. Unlike impulses, they hold for any length of substep.
  Float4 normalForces;
  /// XPBD has no warm start. It uses this field and the next for how far B has slipped while it should have stuck,
  /// divided by the substep.
  Vec3 frictionForce;
  float twistTorque;
  Vec3 rollingTorque;
  /// Zero marks a manifold that the narrow phase has found to be gone.
  int16_t pointCount;
  /// One of the colliders has a surface velocity. The solver looks that up, since few manifolds need it.
  bool isConveyed;

  Id bodyA, bodyB;
  Id colliderA, colliderB;
  /// The triangle of collider A, as numbered in its source mesh, or noId if A is not a mesh.
  int triangle;
  /// The next manifold of the same contact.
  Id next;
  /// The manifold's index in IslandSet::constraints, or noId while it sleeps.
  int constraint;
  /// The share of the step at which the manifold was foreseen, if it is near an edge and so is true only on the way
  /// there. Otherwise it is zero.
  float impactTime;

  float leastSeparation() const { return minAcross(separations)[0]; }

  /// Returns the vector from the manifold's centre to a point.
  Vec3 offsetOf(int point) const {
    return cross(normal, tangent) * tangentJacobians[point] - tangent * bitangentJacobians[point];
  }
};

static_assert(sizeof(Manifold) == 192);

/// The separation of an unused point.
constexpr float unusedSeparation = farAway;

}  // namespace engine
