// Divides a system's surface into the patches that its collisions need.
#pragma once

#include "particles/store.h"

namespace engine::particles {

/// Fills the columns of patches, their tree and the rest shape, and sets the distance between surfaces. It reads the
/// system's positions, its collision radius and its triangles, and takes a system with no triangles for a rope. Returns
/// false if memory runs out.
[[nodiscard]] bool addSurface(Store& store, Id systemIndex, bool selfCollision);

}  // namespace engine::particles
