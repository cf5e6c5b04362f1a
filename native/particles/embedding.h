// Carries the vertices of a soft body's mesh along with its cage. Nothing in a step needs them, so they are worked out
// only when they are drawn or read.
#pragma once

#include "math/aabb.h"
#include "particles/store.h"

namespace engine::particles {

/// Writes a position for each embedded vertex to `out`, and then with `hasNormals` a normal for each, and one float
/// past the end. `points` has the particles in the output's space. `isMirrored` says that this is a mirror image of the
/// world's. Returns false if memory runs out.
[[nodiscard]] bool writeEmbedded(Store& store, Id systemIndex, const Float4* points, bool hasNormals, bool isMirrored,
                                 float* out, Aabb& bounds);

}  // namespace engine::particles
