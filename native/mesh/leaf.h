// Triangles are handled four at a time, as a leaf, whether they come from a mesh or from a grid of heights.
#pragma once

#include "math/gather.h"

namespace engine {

/// Four triangles, corner by corner.
struct Trianglex4 {
  Vec3x4 a, b, c;
};

/// Which of a triangle's edges are sharp: open, or convex by more than 5 degrees. Edge i starts at corner i, and has
/// bit i for the front and bit i + 3 for the back.
namespace edgeFlags {
constexpr uint32_t front = 1;
constexpr uint32_t back = 1 << 3;
constexpr uint32_t both = front | back;
constexpr uint32_t allEdges = 0b111;
/// An edge is bent, but too little to be sharp. Without this the flags hold under any scale.
constexpr uint32_t gentle = 1 << 6;
constexpr int bitCount = 7;
}  // namespace edgeFlags

/// A mesh's leaf, in one cache line. One with fewer than four triangles repeats its last.
struct MeshLeaf {
  uint32_t corners[3][laneCount];
  /// The edge flags, and above them the triangle's index in the source.
  uint32_t tags[laneCount];

  int sourceIndex(int lane) const { return int(tags[lane] >> edgeFlags::bitCount); }
  /// As bits() gives them.
  int usedLanes() const {
    const auto isNew = [&](int lane) { return int(sourceIndex(lane) != sourceIndex(lane - 1)) << lane; };
    return 1 | isNew(1) | isNew(2) | isNew(3);
  }
};

}  // namespace engine
