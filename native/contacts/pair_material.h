// Gives a manifold what it needs to know of the two surfaces that touch.
#pragma once

#include "contacts/ghost_collisions.h"
#include "contacts/manifold_update.h"

namespace engine {

/// Returns the material of a mesh that has surfaces, as the mean over the points at which a patch touches it. A crate
/// that slides from ice on to tarmac thus keeps its one manifold, and is braked by as much of it as has crossed.
Material materialUnder(const Model& model, const ColliderPair& pair, const ContactPatch& patch, int triangle);

/// Sets the manifold's friction, restitution, rolling resistance, triangle and `isConveyed`.
inline void setSurfaces(Manifold& manifold, const Model& model, const ColliderPair& pair, const ContactPatch& patch,
                        int triangle) {
  const Collider& a = model.colliders[pair.colliderA];
  const Collider& b = model.colliders[pair.colliderB];
  setMaterial(manifold, a.hasSurfaces ? materialUnder(model, pair, patch, triangle) : a.material, pair.a.shape,
              b.material, pair.b.shape);
  manifold.triangle = triangle;
  manifold.isConveyed = a.isConveyor || b.isConveyor;
}

}  // namespace engine
