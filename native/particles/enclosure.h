// Tells which points a fill should leave out because they are inside a mesh. A mesh is only a surface, and the same
// closed box may be a rock or a tank, so this goes by what is being filled.
//
// A point is inside a mesh if rays upwards and to all four sides leave through the backs of its triangles. So a tub or
// a room that is drawn from within has no inside, and a rock needs no bottom. A mesh that has an inside is a vessel if
// it contains the box that is filled, and otherwise a solid.
#pragma once

#include "model/placement.h"
#include "query/queries.h"

namespace engine::particles {

class Enclosures {
 public:
  /// Finds the meshes in the box of a fill, which is given about `origin`. The box may stick out of a vessel by
  /// `tolerance`.
  Enclosures(const QueryScope& scope, const Vec3d& origin, const Aabb& box, float tolerance);

  /// Returns whether a point, which is also given about the origin, is inside a mesh that is a solid.
  bool isInSolid(const Vec3& point) const;

 private:
  struct Shell {
    Placed placed;
    Aabb bounds;
    /// A point is in a solid if it is inside more of the mesh's surfaces than this, which is one for a vessel.
    int freeDepth;
  };

  /// Returns how many of the mesh's surfaces a point is inside.
  int depthIn(const Shell& shell, const Vec3& point) const;
  bool isVessel(const Shell& shell, const Aabb& box) const;

  /// The y axis points up.
  Mat3 axes_;
  Array<Shell> shells_;
};

}  // namespace engine::particles
