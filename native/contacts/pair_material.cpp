#include "contacts/pair_material.h"

#include "model/surface.h"

namespace engine {

Material materialUnder(const Model& model, const ColliderPair& pair, const ContactPatch& patch, int triangle) {
  const Collider& collider = model.colliders[pair.colliderA];
  Material material = materialAt(model, collider, triangle);
  if (patch.count < 2 || !pair.a.isMesh()) return material;

  // The mean is of the differences, so that it is exact on a single surface.
  const PlacedMesh mesh = pair.a.asMesh();
  const float highest = max(deepestOf(patch).separation, 0.0F) + slop;
  float friction = 0, restitution = 0, count = 0;
  for (const auto& [position, separation] : std::span(patch.points, size_t(patch.count))) {
    if (separation > highest) continue;
    int under = triangle;
    mesh.castRay(position + patch.normal * (slop - separation), -patch.normal, 2 * slop, under);
    const Material there = materialAt(model, collider, under);
    friction += there.friction - material.friction;
    restitution += there.restitution - material.restitution;
    ++count;
  }
  material.friction = max(material.friction + friction / count, 0.0F);
  material.restitution = max(material.restitution + restitution / count, 0.0F);
  return material;
}

}  // namespace engine
