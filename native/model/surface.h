// What a collider is like where something touches it. Bodies, characters, wheels and particles all ask here.
#pragma once

#include "model/model.h"

namespace engine {

/// Turns a vector of ColliderExtras from the collider's frame to the world's axes. A mirrored body mirrors it.
Vec3 toWorldAxes(const Body& body, const Collider& collider, const Vec3& vector);

/// Returns the surface index of a mesh's triangle, or noId if the mesh has none or `triangle` is noId.
int surfaceIndexOf(const Model& model, const Collider& collider, int triangle);

/// Returns the collider's material, with the friction and restitution of the triangle's surface. `triangle` may be
/// noId.
Material materialAt(const Model& model, const Collider& collider, int triangle);

/// Returns the velocity of a conveyor's surface relative to its body, along the world's axes, or zero for any other
/// collider. Only the part that lies in the plane of a contact has any effect.
Vec3 surfaceVelocityOf(const Model& model, const Body& body, const Collider& collider);

/// Returns the velocity at which conveyors make B's surface slide over A's, in the plane of the manifold.
Vec3 conveyedSlideOf(const Model& model, const Manifold& manifold);

/// Returns the unit vector, along the world's axes, towards the side that a one-way collider blocks. It is zero for any
/// other collider.
Vec3 oneWayOf(const Model& model, const Body& body, const Collider& collider);

/// A one-way collider blocks along the normals that are within 75 degrees of its direction. That takes in any ramp, and
/// leaves out its sides with room to spare.
constexpr float oneWayCosine = 0.25F;

/// Returns whether a collider can block along a unit normal that points out of it, which only a one-way collider may
/// not. The caller must also let pass whatever is in a one-way collider already, or that would pop out of its top.
inline bool blocksAlong(const Model& model, const Body& body, const Collider& collider, const Vec3& normal) {
  return !collider.isOneWay || dot(oneWayOf(model, body, collider), normal) > oneWayCosine;
}

}  // namespace engine
