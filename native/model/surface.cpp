#include "model/surface.h"

namespace engine {

Vec3 toWorldAxes(const Body& body, const Collider& collider, const Vec3& vector) {
  const Vec3 inBody = rotate(collider.rotation, vector);
  return rotate(body.rotation, xyz(mulSign(pack(inBody), pack(body.scale))));
}

int surfaceIndexOf(const Model& model, const Collider& collider, int triangle) {
  if (collider.type != ShapeType::mesh || triangle == noId) return noId;
  return model.geometry.mesh(collider.geometry).surfaceIndexOf(triangle);
}

Material materialAt(const Model& model, const Collider& collider, int triangle) {
  Material material = collider.material;
  const int index = collider.hasSurfaces ? surfaceIndexOf(model, collider, triangle) : noId;
  if (index == noId) return material;
  const Array<SurfaceMaterial>& surfaces = model.geometry.extras(collider.extras).surfaces;
  if (index >= surfaces.size()) return material;
  if (surfaces[index].friction >= 0) material.friction = surfaces[index].friction;
  if (surfaces[index].restitution >= 0) material.restitution = surfaces[index].restitution;
  return material;
}

Vec3 surfaceVelocityOf(const Model& model, const Body& body, const Collider& collider) {
  if (!collider.isConveyor) return {};
  return toWorldAxes(body, collider, model.geometry.extras(collider.extras).surfaceVelocity);
}

Vec3 conveyedSlideOf(const Model& model, const Manifold& manifold) {
  if (!manifold.isConveyed) return {};
  const Vec3 slide = surfaceVelocityOf(model, model.bodies[manifold.bodyB], model.colliders[manifold.colliderB]) -
                     surfaceVelocityOf(model, model.bodies[manifold.bodyA], model.colliders[manifold.colliderA]);
  return slide - manifold.normal * dot(slide, manifold.normal);
}

Vec3 oneWayOf(const Model& model, const Body& body, const Collider& collider) {
  if (!collider.isOneWay) return {};
  return toWorldAxes(body, collider, model.geometry.extras(collider.extras).oneWay);
}

}  // namespace engine
