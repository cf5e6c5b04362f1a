// A body's feature against the prisms of four triangles at once. No polygon is built: the corners of the clipped
// shape are the ends of the feature's clipped sides and the triangle's corners that lie under the feature, and each of
// those is found without a branch.
#pragma once

#include "collide/feature.h"
#include "collide/patch.h"
#include "mesh/triangle_mesh.h"

namespace engine {

/// Four triangles as seen from a body's centre.
struct Prismx4 {
  Prismx4(const Trianglex4& triangles, const Vec3& center);

  Float4 heightOf(const Vec3x4& point) const { return dot(normal, point) - offset; }
  /// How far a point is inside the side that stands on an edge.
  Float4 insetOf(const Vec3x4& point, int edge) const { return dot(inward[edge], point) - inwardOffsets[edge]; }

  const Trianglex4& triangles;
  Vec3x4 normal;  ///< toward the centre
  Float4 offset;
  Vec3x4 inward[3];
  Float4 inwardOffsets[3];
  /// As bits() gives them: the triangles whose back is toward the centre, and those that rounding has left some area.
  int backs, solid;
};

/// Separations are along each triangle's normal, and infinite where there is no such point.
struct FaceClip {
  /// Only the triangles in `lanes` get points.
  FaceClip(const Prismx4& prisms, int lanes, const Feature& feature, float margin);

  /// Appends a lane's points that are within the margin, and returns how many. None if memory is refused.
  int appendPoints(int index, Array<ContactPoint>& points) const;

  Float4 lowest = infinity;         ///< of the whole feature
  Float4 lowestInside = infinity;   ///< of its corners in the prism
  Float4 lowestClear = infinity;    ///< of those that are farther from every side than they are deep
  Float4 lowestBeside = infinity;   ///< of those that may be in the wedge between this prism and a smooth neighbour's
  Float4 lowestClipped = infinity;  ///< of the points within the margin

 private:
  struct Point {
    Vec3x4 position;
    Float4 separation;
  };

  template <class Position>
  void add(Mask4 exists, Float4 separation, Position position);
  void addCornersUnder(const Prismx4& prisms, const Feature& feature);

  float margin_;
  int lanes_;
  int count_ = 0;
  Point points_[3 * maxFeatureCorners + 3];
};

}  // namespace engine
