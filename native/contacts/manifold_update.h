// Turns a contact patch and two materials into the manifold that the solver takes.
#pragma once

#include "collide/patch.h"
#include "model/collider.h"
#include "model/manifold.h"

namespace engine {

/// Returns the coefficient of friction between two materials.
float combinedFriction(const Material& a, const Material& b);

/// Gives `manifold` the friction, restitution and rolling resistance that two colliders have together.
void setMaterial(Manifold& manifold, const Material& a, const Shape& shapeA, const Material& b, const Shape& shapeB);

/// Gives `manifold` the patch's geometry. The centres of mass are in the patch's frame. For warm starting, each old
/// normal impulse passes to the nearest new point, which needs no feature ids and never loses any impulse.
/// `isSliding` puts the manifold's centre where the old forces acted.
void setGeometry(Manifold& manifold, const ContactPatch& patch, const Vec3& centerA, const Vec3& centerB,
                 float pairSlop, bool isSliding = false);

}  // namespace engine
