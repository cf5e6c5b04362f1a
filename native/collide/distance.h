#pragma once

#include "collide/convex.h"

namespace engine {

struct Separation {
  float distance;  ///< negative when the shapes overlap: moving B that far along the normal parts them
  Vec3 normal;     ///< from A to B
  Vec3 pointA, pointB;
};

/// The signed distance between any two shapes but two planes. A point is a sphere of no radius. The search stops, with
/// a lower bound and no points, once the distance is known to exceed `limit`. `guess` is a likely normal, or zero.
Separation separation(const Convex& a, const Convex& b, float limit = infinity, const Vec3& guess = {});

}  // namespace engine
