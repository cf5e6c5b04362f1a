#include "model/water_volume.h"

#include "collide/distance.h"
#include "model/surface.h"

namespace engine {

WaterVolume::WaterVolume(const Model& model, Id bodyIndex, Id colliderIndex)
    : body(bodyIndex), collider(colliderIndex) {
  const Body& owner = model.bodies[body];
  const Collider& record = model.colliders[collider];
  water = model.geometry.extras(record.extras).water;
  water.flow = toWorldAxes(owner, record, water.flow);

  const Placed placed = place(model, owner, record, owner.position);
  const Mat3 own = toMatrix(placed.rotation);
  const Vec3 up = model.settings.gravity == Vec3{} ? own.y : -normalize(model.settings.gravity);
  const Vec3& size = placed.shape.size;
  if (placed.shape.type == ShapeType::plane) {
    axes = {own.x, own.y * size.y, own.z};
    bounds = {uniform(-farAway), {farAway, 0, farAway}};
  } else if (placed.shape.type == ShapeType::box) {
    const Vec3 tilts = mulTransposed(own, up);
    const int y = abs(tilts.y) == maxComponent(abs(tilts)) ? 1 : abs(tilts.x) > abs(tilts.z) ? 0 : 2;
    const int x = (y + 2) % 3, z = (y + 1) % 3;
    axes = {own[x], own[y] * mulSign(1, tilts[y]), own[z]};
    bounds = Aabb::around({}, {size[x], size[y], size[z]});
  } else {
    axes = planeAt({}, up).rotation;
    bounds = boundsOf(placed.shape, mulTransposed(axes, own));
  }
  const Vec3 top{0, bounds.upper.y, 0};
  origin = owner.position + placed.position + Vec3d(axes.y) * double(top.y);
  shape = {placed.shape, mulTransposed(axes, own), -top};
  bounds = {bounds.lower - top, bounds.upper - top};
}

float WaterVolume::distanceOutside(const Vec3& point) const {
  if (shape.shape.type == ShapeType::box || shape.shape.type == ShapeType::plane) return 0;
  // Most ponds that are no boxes are round, and need no search.
  if (shape.shape.type == ShapeType::cylinder && shape.shape.size.x == shape.shape.size.z) {
    const Vec3 local = mulTransposed(shape.rotation, point - shape.position);
    if (square(local.x) + square(local.z) < square(shape.shape.size.x) && abs(local.y) < shape.shape.size.y) return 0;
  }
  return max(separation(shape, ballAt(point, 0)).distance, 0.0F);
}

Vec3 WaterVolume::velocityAt(const Model& model, const Vec3d& point) const {
  if (!model.isAwake(body)) return water.flow;
  return water.flow + model.velocityAt(body, Vec3(point - model.bodies[body].worldCenter()));
}

}  // namespace engine
