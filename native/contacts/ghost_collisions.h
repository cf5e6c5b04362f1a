// Removes ghost collisions at seams, which are the joins between static or kinematic colliders, and between the
// colliders of one body. The inner edges of one mesh are handled in mesh/cull.h, and docs/mesh-contact.md explains
// both.
//
// A contact with one collider knows nothing of the next, so at a seam it finds an edge or a side that the body cannot
// reach. There are two reasons why it cannot. Either other pieces hold the body in a plane that clears this one
// (shared_plane.h), or a neighbour covers the side across a crack, which a probe finds. Only shapes are consulted,
// never other contacts, so the result does not depend on order, threads or the direction of gravity.
#pragma once

#include "broadphase/broadphase.h"
#include "collide/patch.h"
#include "contacts/contact_set.h"
#include "mesh/mesh_contact.h"
#include "model/placement.h"

namespace engine {

/// A gap is a crack if it is no wider than the slop, and than this share of the shape's outer radius. A bead can thus
/// drop into a slot that a coin slides over.
constexpr float crackShare = 0.25F;

/// Returns whether two normals are far enough apart to be felt. The limit turns 10 m/s into a bump of 5 mm/s.
inline bool differ(const Vec3& a, const Vec3& b) {
  constexpr float harmlessTilt = 5e-4F;
  return lengthSquared(a - b) > square(harmlessTilt);
}

/// Two solid colliders that may touch, in the working frame about body B, which is dynamic.
struct ColliderPair {
  Id bodyA, bodyB;
  Id colliderA, colliderB;
  const Placed& a;
  Convex b;
  /// The speculative distance of the two bodies.
  float margin;
};

struct SharedPlane;

class GhostCollisionFilter {
 public:
  GhostCollisionFilter(const Model& model, const ContactSet& contacts, const Broadphase& broadphase)
      : model_(model), contacts_(contacts), broadphase_(broadphase) {}

  /// If a patch lies on a seam, replaces it with the points at which B stands on A's own surface, which may be none.
  /// `nearRim` is false if the patch is known to be far from A's edges. Returns how far the bodies may move before the
  /// patch must be computed again, which is infinite if it was left alone.
  float correct(const ColliderPair& pair, ContactPatch& patch, bool nearRim) const {
    const bool mayHaveSeams =
        !model_.bodies[pair.bodyA].isDynamic() || hasSeveralColliders(pair.bodyA) || hasSeveralColliders(pair.bodyB);
    return nearRim && mayHaveSeams ? correctAtSeam(pair, patch) : infinity;
  }

 private:
  bool hasSeveralColliders(Id body) const { return model_.hasSeveralColliders(model_.bodies[body]); }
  float correctAtSeam(const ColliderPair& pair, ContactPatch& patch) const;
  bool flattenOnSharedPlane(const ColliderPair& pair, ContactPatch& patch) const;
  bool isHeld(const ColliderPair& pair, const SharedPlane& plane) const;
  bool alignAcrossCrack(const ColliderPair& pair, ContactPatch& patch) const;

  /// Counts the static and kinematic bodies that may overlap `bounds`, and stops at one more than `most`.
  int countScenery(const ColliderPair& pair, const Aabb& bounds, int most) const;
  /// Calls `bool visit(Id colliderIndex, const Placed&)`, until it returns false, for the colliders in `bounds` that
  /// are solid to `colliderB`. They are those of body A if it is dynamic, and otherwise those of all scenery.
  template <class Visit>
  void forEachPiece(const ColliderPair& pair, Id colliderB, const Aabb& bounds, Visit visit) const;

  const Model& model_;
  const ContactSet& contacts_;
  const Broadphase& broadphase_;
};

}  // namespace engine
