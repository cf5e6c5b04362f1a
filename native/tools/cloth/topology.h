// Turns the vertices of a mesh or a polyline into particles, and finds which particles are connected. It works in
// doubles, with only the operations that every machine rounds alike.
#pragma once

#include "base/array.h"
#include "base/id.h"
#include "math/vector.h"

namespace engine::particles {

/// The two particles that a distance constraint joins.
struct ParticlePair {
  Id a, b;
};

/// A cloth or a rope at rest, in metres.
struct ClothTopology {
  bool isRope = false;
  /// The centre of the AABB of the vertices, in world space.
  Vec3d origin{};
  /// The position of each particle, relative to the origin.
  Array<Vec3d> positions;
  /// The particle of each vertex.
  Array<Id> vertices;
  /// Three particles for each triangle. A rope has none.
  Array<Id> triangles;
  /// The stretching constraints, which run along the edges.
  Array<ParticlePair> edges;
  /// The bending constraints, which run across each two triangles that share an edge, or each two segments in a row.
  Array<ParticlePair> bends;
  /// Each particle's share of the total mass.
  Array<double> massShares;
  /// The area of a cloth, or the length of a rope. It is zero if the source is degenerate.
  double extent = 0;

  /// Builds a cloth from points in world space and three indices for each triangle. Vertices that coincide become one
  /// particle, which closes the seams of a mesh's UVs. Returns false if memory runs out.
  [[nodiscard]] bool buildSurface(std::span<const Vec3d> points, std::span<const uint32_t> indices);
  /// Builds a rope through points in world space. A rope may cross itself, so only consecutive points that coincide
  /// become one particle. Returns false if memory runs out.
  [[nodiscard]] bool buildRope(std::span<const Vec3d> points);

  int particleCount() const { return positions.size(); }
  double distance(Id a, Id b) const { return length(positions[a] - positions[b]); }
  /// Returns the side of the square that a particle stands for, or the mean length of a rope's segments.
  double spacing() const;
};

}  // namespace engine::particles
