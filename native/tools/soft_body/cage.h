// The cage is the coarse mesh of tetrahedra that is simulated in place of a soft body's own triangles. It begins as the
// cells of a grid that cover the solid, each cut into six tetrahedra, and is then shrunk onto the surface.
#pragma once

#include "tools/soft_body/surface.h"

namespace engine::particles {

struct Tetrahedron {
  Id corners[4];
};

/// Returns the gradient of six times a tetrahedron's volume with respect to one corner. It is an inward normal of the
/// face across from that corner, as long as twice the face's area.
Vec3 volumeGradient(const Tetrahedron& tetrahedron, int corner, const Vec3* positions);
/// The volume is positive if the first three corners run anticlockwise as the fourth sees them.
float volumeOf(const Tetrahedron& tetrahedron, const Vec3* positions);

/// A cage at rest. Its lengths are in units of `scale` metres, so that floats serve at any size.
struct Cage {
  /// The centre of the mesh's box in world space, and the longest side of that box in metres.
  Vec3d origin{};
  double scale = 0;
  /// The position of each particle, from the origin.
  Array<Vec3> positions;
  Array<Tetrahedron> tetrahedra;
  /// Three particles for each triangle of the boundary, anticlockwise from outside.
  Array<Id> triangles;
  /// The boundary lies this far under the mesh's surface, which leaves room for the particles' radius.
  float inset = 0;
  /// The shortest side of a cell.
  float spacing = 0;
  /// Estimates of the mesh's own volume and area.
  float volume = 0, area = 0;

  /// Builds the cage of a mesh in world space. `resolution` is the number of cells along its longest side, or zero to
  /// choose that by its shape. Returns false if the mesh is flat or memory runs out.
  [[nodiscard]] bool build(std::span<const Vec3d> points, std::span<const Id> indices, int resolution);
};

}  // namespace engine::particles
