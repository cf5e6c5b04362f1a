// Transforms colliders into a working frame, which has the world's axes and an origin near the place of interest.
// Positions stay in double precision for as long as possible, so even a huge shape loses nothing to rounding.
#pragma once

#include "collide/convex.h"
#include "mesh/placed_mesh.h"
#include "model/model.h"

namespace engine {

/// A collider's shape and pose in a working frame.
struct Placed {
  /// The shape, with both the collider's scale and the body's applied.
  Shape shape;
  Quat rotation;
  Vec3d position;
  const TriangleMesh* mesh;

  bool isMesh() const { return shape.type == ShapeType::mesh; }
  PlacedMesh asMesh() const { return {*mesh, rotation, shape.size, position}; }
  /// Returns whether the point is in the solid ground under a heightfield.
  bool buries(const Vec3& point) const { return isMesh() && mesh->grid().exists() && asMesh().buries(point); }

  /// Returns the shape in single precision. A plane's position is moved to its point nearest the origin.
  Convex asConvex() const;

  /// Returns a cheaper and more precise stand-in for asConvex(), for tests against shapes inside `ball`. A large box
  /// becomes a plane, or is cropped to the part near the ball. Distances up to `nearbyRange` are unaffected.
  Convex asConvexNear(const Ball& ball) const;

  Aabb bounds() const;
  /// Returns the AABB of a part of a mesh, which is given in the mesh's own space. For a heightfield it includes the
  /// ground underneath.
  Aabb boundsOfPart(Aabb local) const;
};

/// A distance to the result of Placed::asConvexNear() may be overestimated if it is above this many metres.
constexpr float nearbyRange = 0.5F;

/// Returns how far a body with this inner radius is kept from a static or kinematic collider. It is zero unless both
/// are as thin as a playing card, and a mesh has no thickness at all.
inline float skinBetween(const Placed& scenery, float innerRadius) {
  if (innerRadius >= leastHalfThickness) return 0;
  return max(leastHalfThickness - innerRadius - (scenery.isMesh() ? 0 : innerBall(scenery.shape).radius), 0.0F);
}

/// Places a collider in its body's frame.
Placed placeInBody(const GeometryStore& geometry, const Collider& collider, const Vec3& bodyScale);

/// Places a collider in the working frame whose origin is `origin`.
Placed place(const Model& model, const Body& body, const Collider& collider, const Vec3d& origin);

/// Returns the AABB of all of a body's colliders, relative to the body's origin. A body without colliders is a point.
Aabb boundsOf(const Model& model, const Body& body);

/// Returns an AABB that is relative to `origin` as an AABB in the body's frame.
Aabb toBodyFrame(const Body& body, const Aabb& bounds, const Vec3d& origin);

/// Calls `visit(colliderIndex, collider)` for every collider that overlaps the AABB `bounds()`, and possibly for
/// others. The AABB is relative to `origin`, and is computed only if the body has several colliders.
template <class GetBounds, class Visit>
void forEachColliderNear(const Model& model, const Body& body, const Vec3d& origin, GetBounds&& bounds, Visit&& visit) {
  const bool culls = model.hasSeveralColliders(body) && !body.edited;
  const Aabb local = culls ? toBodyFrame(body, bounds(), origin) : Aabb{};
  if (body.compound == noId) {
    model.forEachCollider(body, [&](Id index, const Collider& collider) {
      if (!culls || overlap(local, collider.aabb.unpack())) visit(index, collider);
    });
    return;
  }
  const Compound& compound = model.geometry.compound(body.compound);
  compound.tree.query(local,
                      [&](Id index) { visit(compound.colliders[index], model.colliders[compound.colliders[index]]); });
}

/// Returns the signed distance between any two colliders. Beyond `limit`, it may return a lower bound that is at least
/// `limit`.
float separationBetween(const Placed& a, const Placed& b, float limit);

/// Returns a number with the sign of the separation and no greater a magnitude, or zero if that would take a search.
float evidentSeparation(const Placed& a, const Placed& b);

}  // namespace engine
