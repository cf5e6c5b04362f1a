// Finds where the path of one body runs too deep into another.
//
// The cast is made in the frame of body A, as A ends the step, so that only B moves. Each of B's colliders is cast
// twice, without turning. The first cast is of a probe, which is the shape less a thin skin, and what it hits becomes
// an ordinary contact patch. The second is of a small ball about the shape's centre, for what the probe was inside of
// from the start. Contacts push a shape out on the side of its centre, so a centre that never crosses a surface is all
// that it takes to prevent tunnelling.
#pragma once

#include "ccd/paths.h"
#include "contacts/ghost_collisions.h"
#include "mesh/collide_mesh.h"

namespace engine {

struct PathHit {
  /// The last time at which the two were clear of each other, or infinity if there is no hit.
  float time = infinity;
  /// How far the end of B's path must move along the patch's normal to be clear.
  float depth = 0;
  /// The patch is in the working frame about B's final position. So is B's centre of mass as it touches.
  ContactPatch patch{};
  Vec3 centerB{};
  Id colliderA = noId, colliderB = noId;
  int triangle = noId;
  /// The rotation from how B ends the step to how it touches.
  Quat turnOfB = Quat::identity();
  /// B's centre of mass at `time`. Where it touches may be further on, beyond a wall that it has yet to be cast at.
  Vec3 clearCenterB{};
};

/// One caster serves one thread.
struct PathCastScratch {
  MeshScratch mesh;
  Array<MeshPatch> patches;
};

/// Returns the first hit of the dynamic body B on body A, over the part of the step for which both have a path.
/// `contact` is the pair's contact, or null.
PathHit castPath(const Model& model, const Paths& paths, const GhostCollisionFilter& ghostFilter, Id bodyA, Id bodyB,
                 const Contact* contact, PathCastScratch& scratch);

}  // namespace engine
