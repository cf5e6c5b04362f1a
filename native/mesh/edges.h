// Finds a mesh's active edges: the open or convex ones, which alone may give a contact a normal other than a face's. A
// contact with any other edge would be a ghost collision.
#pragma once

#include <span>

#include "mesh/leaf.h"

namespace engine {

/// The sine and cosine of 5 degrees. A surface that bends less is taken as smooth.
constexpr float sinSmooth = 0.0871557F;
constexpr float cosSmooth = 0.9961947F;
/// The sine of an angle that stays smooth when one axis is stretched a hundredfold.
constexpr float sinFlat = sinSmooth / 100;

/// Returns the flags of an edge with the direction `along`, as edge 0 of the triangle with `normal`. `other` is the
/// normal that the triangle across the edge would have with the same winding.
inline uint32_t flagsOfEdge(const Vec3& normal, const Vec3& other, const Vec3& along) {
  const Vec3 turn = cross(normal, other);
  if (dot(normal, other) >= cosSmooth) return lengthSquared(turn) > square(sinFlat) ? edgeFlags::gentle : 0;
  // An edge where the surface folds back on itself is active on both sides.
  if (dot(normal, other) < -cosSmooth) return edgeFlags::both;
  return dot(turn, along) > 0 ? edgeFlags::front : edgeFlags::back;
}

/// Sets the edge flags in the leaves' tags. Returns false if an allocation fails.
[[nodiscard]] bool flagActiveEdges(std::span<const Vec3> vertices, std::span<MeshLeaf> leaves);

}  // namespace engine
