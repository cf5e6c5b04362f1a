// Contacts with a mesh. Most triangles are settled four at a time, by clipping the body's nearest feature to them
// (face_clip.h), and only the rest go through collide(). Their contacts are then merged into patches, less those that
// would be felt as bumps (contact_merger.h).
#pragma once

#include "mesh/contact_merger.h"
#include "mesh/placed_mesh.h"

namespace engine {

/// Working memory that is kept between calls so that they seldom allocate. It carries no state.
struct MeshScratch {
  ContactMerger merger;
  /// Smooth triangles that matter only if no other contact stands for them, by their bounds.
  Array<RankedContact> doubtful;
  /// For tests: how many triangles have gone through collide().
  int64_t searches = 0;
};

/// Appends a patch for each direction in which `b`, which is not a plane, is nearer to the mesh than `margin`.
/// Returns a lower bound on their separation. If memory is refused, some contacts are left out.
float collideMesh(const PlacedMesh& a, const Convex& b, float margin, MeshScratch& scratch, Array<MeshPatch>& patches);

}  // namespace engine
