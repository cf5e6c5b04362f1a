// Works out what an explosion does to one body.
//
// The blast reaches each collider as a parallel beam along a direction u, and gives it the impulse
//
//   J = u ∫ p (1 - r / R) dA,
//
// where the integral is over the collider's silhouette across u, r is the distance from the centre to the surface that
// faces it there, p the impulse per area and R the radius. The beam leads to the middle of a distant collider, and
// squarely onto the nearest part of a close one. The integral is sampled on a grid, and a sample counts for nothing if
// scenery or another collider of the body is in the way.
#pragma once

#include "query/queries.h"

namespace engine {

struct Explosion {
  Vec3d center;
  float radius;
  /// In N·s/m² at the centre. A negative one pulls.
  float impulsePerArea;
  /// It pushes the colliders whose Filter::groups has one of these bits.
  uint64_t layers;
};

/// An impulse, and its moment about a body's centre of mass.
struct Blow {
  Vec3 linear{}, angular{};
};

/// Returns the point from which shielding is judged, relative to the centre. It stands clear of a solid that the centre
/// lies on, since a ray from within a wall would pass through it. The trees of the scenery must be committed.
Vec3 eyeOf(const Model& model, const Broadphase& broadphase, const Explosion& explosion);

Blow blowOf(const Model& model, const Broadphase& broadphase, const Explosion& explosion, const Vec3& eye,
            const Body& body);

}  // namespace engine
