#pragma once

#include <span>

#include "mesh/leaf.h"

namespace engine {

/// The sine and cosine of 5 degrees. A surface that bends less is taken as smooth.
constexpr float sinSmooth = 0.0871557F;
constexpr float cosSmooth = 0.9961947F;

/// The flags of an edge that runs `along`, as edge 0 of the triangle with `normal`. `other` is the normal of the
/// triangle across it, were that wound alike.
inline uint32_t flagsOfEdge(const Vec3& normal, const Vec3& other, const Vec3& along) {
  // The sine of an angle that stays smooth when one axis is stretched a hundredfold.
  constexpr float sinFlat = sinSmooth / 100;
  const Vec3 turn = cross(normal, other);
  if (dot(normal, other) >= cosSmooth) return lengthSquared(turn) > square(sinFlat) ? edgeFlags::gentle : 0;
  // A fold is sharp on both sides.
  if (dot(normal, other) < -cosSmooth) return edgeFlags::both;
  return dot(turn, along) > 0 ? edgeFlags::front : edgeFlags::back;
}

/// Sets the flags in the leaves' tags. False when memory is refused.
[[nodiscard]] bool flagSharpEdges(std::span<const Vec3> vertices, std::span<MeshLeaf> leaves);

}  // namespace engine
