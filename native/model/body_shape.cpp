#include "model/body_shape.h"

#include "geometry/mass.h"
#include "geometry/tolerances.h"
#include "model/placement.h"

namespace engine {
namespace {

/// With up to this many colliders, testing each one is quicker than querying a tree.
constexpr int smallCompound = 8;

/// The squared radius of gyration of a body with no volume. It is that of a solid sphere one metre across, (2/5) r².
constexpr float defaultGyration = 0.1F;

/// The least moment of inertia is at least this fraction of the greatest, or rounding would set a thin rod spinning.
constexpr float leastInertiaRatio = 1e-5F;

void deriveMass(const Model& model, Body& body, bool onlySensors) {
  MassMoments moments;
  MassMoments unitDensity;
  model.forEachCollider(body, [&](Id, const Collider& collider) {
    if (collider.sensor != onlySensors) return;
    const Placed placed = placeInBody(model.geometry, collider, body.scale);
    const Solid solid = placed.isMesh() ? scaled(placed.mesh->solid, placed.shape.size) : solidOf(placed.shape);
    MassMoments& sum = collider.density > 0 ? moments : unitDensity;
    sum = sum + massMoments(solid, collider.density > 0 ? collider.density : 1, placed.rotation, Vec3(placed.position));
  });

  // If every density is zero, the mass is one kilogram and is spread evenly through the colliders.
  if (!body.massGiven) body.mass = moments.mass > 0 ? float(moments.mass) : 1;
  if (moments.mass == 0) moments = unitDensity;
  const Vec3d centroid = moments.mass > 0 ? moments.first / moments.mass : Vec3d{};
  if (!body.centerGiven) body.center = Vec3(centroid);
  if (body.inertiaGiven) return;

  PrincipalAxes gyration{uniform(defaultGyration), Quat::identity()};
  if (moments.mass > 0) gyration = principalAxes(inertiaAbout(moments, centroid) * (1 / moments.mass));
  body.inertia = max(gyration.moments, uniform(leastInertiaRatio * maxComponent(gyration.moments))) * body.mass;
  body.inertiaRotation = gyration.rotation;
}

void deriveExtents(Model& model, Body& body, bool onlySensors) {
  body.boundingRadius = 0;
  body.rotationRadius = 0;
  body.innerRadius = farAway;
  model.forEachCollider(body, [&](Id index, const Collider& collider) {
    const Placed placed = placeInBody(model.geometry, collider, body.scale);
    const Aabb bounds = placed.bounds();
    model.colliders[index].aabb = collider.hasVolume() ? CoarseAabb(bounds) : CoarseAabb();
    const float offset = length(Vec3(placed.position) - body.center);
    float radius = offset + (placed.isMesh() ? farAway : outerRadius(placed.shape));
    if (placed.shape.type == ShapeType::hull || placed.isMesh()) {
      // The AABB often gives a tighter bound for a mesh, and for a hull that is one part of many.
      radius = min(radius, length(max(bounds.upper - body.center, body.center - bounds.lower)));
    }
    body.boundingRadius = max(body.boundingRadius, radius);
    body.rotationRadius = max(body.rotationRadius, placed.shape.type == ShapeType::sphere ? offset : radius);
    if (collider.hasVolume() && collider.sensor == onlySensors) {
      body.innerRadius = min(body.innerRadius, innerBall(placed.shape).radius);
    }
  });
}

Id buildCompound(Model& model, const Body& body, int count) {
  Compound compound;
  Array<Aabb> bounds;
  if (!compound.colliders.reserve(count) || !bounds.reserve(count)) return noId;
  model.forEachCollider(body, [&](Id colliderIndex, const Collider& collider) {
    compound.colliders.push(colliderIndex);
    bounds.push(placeInBody(model.geometry, collider, body.scale).bounds());
  });
  return compound.tree.build(bounds.span()) ? model.geometry.add(std::move(compound)) : noId;
}

}  // namespace

void deriveFromColliders(Model& model, Body& body) {
  int count = 0;
  int sensors = 0;
  model.countBody(body, -1);
  body.hasWater = body.hasConveyor = false;
  model.forEachCollider(body, [&](Id, const Collider& collider) {
    ++count;
    sensors += int(collider.sensor);
    body.hasWater |= collider.isWater;
    body.hasConveyor |= collider.isConveyor;
  });
  body.hasSensor = sensors > 0;
  model.countBody(body, 1);

  deriveMass(model, body, sensors == count);
  deriveExtents(model, body, sensors == count);

  model.geometry.release(body.compound);
  body.compound = count > smallCompound ? buildCompound(model, body, count) : noId;
}

void deriveFromPrototype(Model& model, Body& body, const Body& prototype) {
  // A compound tree holds the indices of one body's colliders, so it cannot be shared.
  if (prototype.compound != noId) return deriveFromColliders(model, body);
  body.hasSensor = prototype.hasSensor;
  body.hasWater = prototype.hasWater;
  body.hasConveyor = prototype.hasConveyor;
  model.countBody(body, 1);
  body.mass = prototype.mass;
  body.center = prototype.center;
  body.inertia = prototype.inertia;
  body.inertiaRotation = prototype.inertiaRotation;
  body.boundingRadius = prototype.boundingRadius;
  body.rotationRadius = prototype.rotationRadius;
  body.innerRadius = prototype.innerRadius;
  Id index = body.firstCollider;
  model.forEachCollider(prototype, [&](Id, const Collider& original) {
    Collider& collider = model.colliders[index];
    collider.aabb = original.aabb;
    index = collider.next;
  });
}

// The inverse inertia is R D Rᵀ, with D the reciprocals of the principal moments. Eliminating the torque that holds a
// locked axis leaves a Schur complement. That is the same as making every row of R orthogonal to that axis's row, with
// D as the metric, and in this form rounding cannot make the result indefinite however uneven the moments are.
Symmetric3<float> worldInverseInertia(const Body& body) {
  const Vec3 reciprocals = uniform(1.0F) / body.inertia;
  Mat3 rows = transposed(toMatrix(body.rotation * body.inertiaRotation));
  for (int axis = 0; axis < 3; ++axis) {
    if ((body.lockedRotation >> axis & 1) == 0) continue;
    const Vec3 locked = rows[axis];
    const float norm = dot(locked * reciprocals, locked);
    if (norm <= 0) continue;
    for (Vec3* row : {&rows.x, &rows.y, &rows.z}) *row -= locked * (dot(locked * reciprocals, *row) / norm);
  }
  return fromPrincipalAxes(transposed(rows), reciprocals);
}

}  // namespace engine
