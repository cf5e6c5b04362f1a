#pragma once

#include "mesh/triangle_mesh.h"

namespace engine {

/// The sine and cosine of 5 degrees. A surface that bends less is taken as smooth.
constexpr float sinSmooth = 0.0871557F;
constexpr float cosSmooth = 0.9961947F;

/// Sets the flags in the leaves' tags. False when memory is refused.
[[nodiscard]] bool flagSharpEdges(std::span<const Vec3> vertices, std::span<MeshLeaf> leaves);

}  // namespace engine
