// The closest points of a vertex and a triangle, and of two edges, for four pairs at once. Either kind of pair is four
// particles x₀ to x₃, and the vector between its closest points is Σ wᵢ xᵢ (Bridson, Fedkiw and Anderson, "Robust
// Treatment of Collisions, Contact and Friction for Cloth Animation", 2002).
#pragma once

#include "math/vector.h"

namespace engine::particles {

/// The value of each kind is the number of particles in its first feature, whose weights are positive.
enum class PairKind : uint8_t { vertexFace = 1, edgeEdge = 2 };

struct Proximity {
  Float4 weights[4];
  /// The unit vector from the second feature to the first.
  Vec3x4 normal;
  Float4 distance;
};

Proximity proximityOf(PairKind kind, const Vec3x4 (&points)[4]);

}  // namespace engine::particles
