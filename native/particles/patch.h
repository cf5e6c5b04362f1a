// The surface of a system, as collisions see it. Its faces are grouped in small connected patches, so that one test can
// rule out many. A face is a triangle, or a segment of a rope, whose last two corners are then the same particle.
#pragma once

#include <span>

#include "base/id.h"
#include "math/gather.h"

namespace engine::particles {

struct Patch {
  /// Four batches of faces. A patch grows across edges, so each face after the first adds at most one particle.
  static constexpr int maxFaces = 4 * laneCount;
  static constexpr int maxParticles = maxFaces + 2;
  /// A patch in a regular mesh has about twelve.
  static constexpr int maxNeighbors = 24;
  static constexpr int maxOutskirts = 32;

  int faceCount;
  int particleCount;
  /// The particle at each corner of each face. Triangles that share an edge are wound alike, and the unused faces
  /// repeat the first.
  Id corners[3][maxFaces];
  /// Every vertex and edge belongs to just one of its faces, so that it is tested once (Curtis, Tamstorf and Manocha,
  /// "Fast Collision Detection for Deformable Models using Representative-Triangles", 2008). See ownsVertex().
  uint8_t features[maxFaces];
  Id particles[maxParticles];
  /// The patches within two edges of this one, itself included, in ascending order. The unused entries are noId.
  Id neighbors[maxNeighbors];
  /// The neighbours of those neighbours, as far as there is room.
  Id outskirts[maxOutskirts];

  static constexpr int vertexBit(int corner) { return 1 << corner; }
  /// An edge has the number of the corner that it starts at.
  static constexpr int edgeBit(int corner) { return 8 << corner; }

  bool ownsVertex(int face, int corner) const { return (features[face] & vertexBit(corner)) != 0; }
  bool ownsEdge(int face, int corner) const { return (features[face] & edgeBit(corner)) != 0; }
  bool isSegment(int face) const { return corners[1][face] == corners[2][face]; }
  std::span<const Id> allParticles() const { return {particles, size_t(particleCount)}; }
  int batchCount() const { return (faceCount + laneCount - 1) / laneCount; }

  /// Loads one corner of a batch of four faces.
  ENGINE_INLINE Rows gatherCorner(const Float4* rows, int batch, int corner) const {
    return gather([&](int i) { return rows[corners[corner][laneCount * batch + i]]; });
  }
};

/// Returns whether a list of patches holds an index.
template <int Count>
ENGINE_INLINE bool contains(const Id (&list)[Count], Id index) {
  Mask4 found{};
  for (int i = 0; i < Count; i += laneCount) found = found | Mask4{Int4::load(&list[i]).raw == Int4(index).raw};
  return any(found);
}

constexpr int nextCorner(int corner) { return corner == 2 ? 0 : corner + 1; }

}  // namespace engine::particles
