// Changes a cloth's pins, and with them the inverse masses and the tethers. The system's column is the only list of
// pins, so the list is right after a body has been removed or a snapshot restored.
#pragma once

#include "particles/store.h"

namespace engine::particles {

/// Pins each of `vertices` to the matching one of `points`, in place of any pin that it has. The points are in the
/// frame of `body`, or in world space if that is noId. If memory runs out, it returns false and changes nothing.
[[nodiscard]] bool pinVertices(Store& store, Id systemIndex, std::span<const Id> vertices, const Vec3d* points, Id body,
                               int32_t generation);

/// Releases those of `vertices` that are pinned. If memory runs out, it returns false and changes nothing.
[[nodiscard]] bool unpinVertices(Store& store, Id systemIndex, std::span<const Id> vertices);

/// Gives a new target to a vertex that is pinned to the world. Returns false if the vertex has no such pin.
bool movePin(Store& store, Id systemIndex, Id vertex, const Vec3d& point);

/// Gives a cloth that has no pins all of these at once. Their `particle` fields hold vertices. Returns false if memory
/// runs out.
[[nodiscard]] bool setPins(Store& store, Id systemIndex, std::span<const Pin> pins);

}  // namespace engine::particles
