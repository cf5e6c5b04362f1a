// A normal alone gives one point of contact, and a body needs several to rest. They come from the part of each shape
// that faces the other, cut down to where the two overlap when seen along the normal.
#pragma once

#include <span>

#include "collide/convex.h"

namespace engine {

/// A face with more corners than this is represented by some of them.
constexpr int maxFeatureCorners = 32;

/// Those of the polygon that stands for the cap of a cylinder or cone.
constexpr int capCorners = 8;

/// A convex polygon, or with two corners a segment, or with one a point. Clipping adds at most a corner for each side.
struct Polygon {
  int count;
  Vec3 corners[2 * maxFeatureCorners];

  std::span<const Vec3> span() const { return {corners, size_t(count)}; }
};

/// Part of a shape's core, in the working frame. The surface is `radius` farther along the direction asked for.
struct Feature {
  Polygon polygon;
  float radius;
  Vec3 normal;  ///< outward and of unit length, for a face; zero for a segment or a point
};

/// The face, side or point of `convex` that looks most along a unit direction. Its corners include the farthest point
/// that way, and the rest may lie far behind it. Not for a plane.
///
/// A round cap becomes a polygon inside its rim. If it lies flat and `focus` is near the rim, a corner points there.
Feature supportingFeature(const Convex& convex, const Vec3& direction, const Vec3* focus = nullptr);

/// Keeps what lies over or under `outline` when seen along `normal`, which may be nothing. The outline is convex, has
/// three to maxFeatureCorners corners and winds either way; `polygon` has at most maxFeatureCorners.
void clipToPrism(Polygon& polygon, std::span<const Vec3> outline, const Vec3& normal);

}  // namespace engine
