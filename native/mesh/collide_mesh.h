#pragma once

#include "collide/patch.h"
#include "mesh/placed_mesh.h"

namespace engine {

/// Working memory that is kept between calls so that they seldom allocate. It carries no state.
struct MeshScratch {
  Array<ContactPoint> points;
};

/// Appends a patch for each direction in which `b`, which is not a plane, is nearer to the mesh than `margin`.
/// Returns a lower bound on their separation. If memory is refused, some contacts are left out.
float collideMesh(const PlacedMesh& a, const Convex& b, float margin, MeshScratch& scratch, Array<Patch>& patches);

}  // namespace engine
