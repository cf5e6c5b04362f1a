#include "model/placement.h"

#include "math/gather.h"

namespace engine {
namespace {

Convex planeThrough(const Vec3d& point, const Mat3& rotation, float side) {
  const Vec3d normal(rotation.y);
  const Shape plane{.type = ShapeType::plane, .size = {1, side, 1}, .halfHeight = 0, .hull = nullptr};
  return {plane, rotation, Vec3(normal * (dot(normal, point) / dot(normal, normal)))};
}

ENGINE_INLINE Shape shapeOf(const GeometryStore& geometry, const Collider& collider) {
  const Hull* hull = collider.type == ShapeType::hull ? &geometry.hull(collider.geometry) : nullptr;
  return {.type = collider.type, .size = collider.size, .halfHeight = collider.halfHeight, .hull = hull};
}

const TriangleMesh* meshOf(const GeometryStore& geometry, const Collider& collider) {
  return collider.type == ShapeType::mesh ? &geometry.mesh(collider.geometry) : nullptr;
}

/// Moves a hull from its collider's origin to its own.
ENGINE_INLINE Placed centered(Placed placed) {
  if (placed.shape.type == ShapeType::hull)
    placed.position += Vec3d(rotate(placed.rotation, placed.shape.hull->origin * placed.shape.size));
  return placed;
}

Convex boxNear(const Placed& box, const Ball& ball) {
  const Mat3 axes = toMatrix(box.rotation);
  const Vec3d half(box.shape.size);
  const Vec3d offset = Vec3d(ball.center) - box.position;
  const Vec3d local{dot(Vec3d(axes.x), offset), dot(Vec3d(axes.y), offset), dot(Vec3d(axes.z), offset)};
  const Vec3 gaps(abs(local) - half);

  // If the ball is well inside the edges of the nearest face, that face's plane can stand in for the box.
  const int axis = gaps.y >= max(gaps.x, gaps.z) ? 1 : gaps.x >= gaps.z ? 0 : 2;
  const int before = (axis + 2) % 3;
  const int after = (axis + 1) % 3;
  if (max(gaps[before], gaps[after]) < -ball.radius) {
    const float side = mulSign(1, float(local[axis]));
    const Vec3d onFace = box.position + Vec3d(axes[axis]) * (side * half[axis]);
    return planeThrough(onFace, {axes[before], axes[axis], axes[after]}, side);
  }

  const Vec3d window = uniform(2.0 * ball.radius + nearbyRange);
  const Vec3d nearest = min(max(local, -half), half);
  const Vec3d lower = max(nearest - window, -half);
  const Vec3d upper = min(nearest + window, half);
  if (upper - lower == half * 2.0) return box.asConvex();
  Shape part = box.shape;
  part.size = Vec3((upper - lower) * 0.5);
  return {part, axes, ball.center + axes * Vec3((upper + lower) * 0.5 - local)};
}

}  // namespace

Convex Placed::asConvex() const {
  if (shape.type == ShapeType::plane) return planeThrough(position, toMatrix(rotation), shape.size.y);
  return {shape, toMatrix(rotation), Vec3(position)};
}

Convex Placed::asConvexNear(const Ball& ball) const {
  return shape.type == ShapeType::box && maxComponent(shape.size) > ball.radius ? boxNear(*this, ball) : asConvex();
}

Aabb Placed::bounds() const {
  if (!isMesh()) return toWorld(boundsOf(shape, toMatrix(rotation)), position);
  return mesh->triangleCount() == 0 ? toWorld({}, position) : boundsOfPart(mesh->bounds());
}

Aabb Placed::boundsOfPart(Aabb local) const {
  local.lower.y -= min(mesh->grid().thickness(), thickestGround / abs(shape.size.y));
  const Mat3 axes = toMatrix(rotation);
  const Mat3 linear{axes.x * shape.size.x, axes.y * shape.size.y, axes.z * shape.size.z};
  // Transform the lower and upper bounds separately, so that a deep ground does not cost its surface precision.
  Aabb rotated{};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 low = linear[axis] * local.lower[axis];
    const Vec3 high = linear[axis] * local.upper[axis];
    const Vec3 least = min(low, high);
    const Vec3 most = max(low, high);
    constexpr float rounding = 4 * epsilon;
    rotated = {rotated.lower + least - abs(least) * rounding, rotated.upper + most + abs(most) * rounding};
  }
  return toWorld(rotated, position);
}

Placed placeInBody(const GeometryStore& geometry, const Collider& collider, const Vec3& bodyScale) {
  Placed placed{shapeOf(geometry, collider), collider.rotation, Vec3d(collider.offset * bodyScale),
                meshOf(geometry, collider)};
  if (bodyScale == uniform(1.0F)) return centered(placed);

  // The body's scale S applies after the collider's rotation R, but a shape is scaled before it is rotated. With M the
  // signs of S, M R = (M R M) M moves the mirroring exactly. The magnitudes are then measured along the collider's
  // axes, which drops any shear.
  const Vec3 signs{mulSign(1, bodyScale.x), mulSign(1, bodyScale.y), mulSign(1, bodyScale.z)};
  Vec3 scale = bodyScale;
  if (collider.rotation.vector() != Vec3{}) {
    const Mat3 axes = toMatrix(collider.rotation);
    scale = signs * Vec3{length(axes.x * bodyScale), length(axes.y * bodyScale), length(axes.z * bodyScale)};
    const Vec3 mirrored = collider.rotation.vector() * signs * (signs.x * signs.y * signs.z);
    placed.rotation = {mirrored.x, mirrored.y, mirrored.z, collider.rotation.w};
  }
  placed.shape = scaled(placed.shape, scale);
  return centered(placed);
}

Placed place(const Model& model, const Body& body, const Collider& collider, const Vec3d& origin) {
  // Most colliders have no offset, rotation or body scale, and take this fast path.
  const Float4 deviation = abs(loadRow(collider.offset)) + abs(loadRow(collider.rotation)) + abs(pack(body.scale) - 1);
  if ((bits(deviation == 0) & 0b111) == 0b111) {
    return centered(
        {shapeOf(model.geometry, collider), body.rotation, body.position - origin, meshOf(model.geometry, collider)});
  }
  Placed placed = placeInBody(model.geometry, collider, body.scale);
  placed.rotation = placed.rotation.vector() == Vec3{} ? body.rotation : body.rotation * placed.rotation;
  if (placed.position != Vec3d{}) placed.position = rotate(Quaternion<double>(body.rotation), placed.position);
  placed.position += body.position - origin;
  return placed;
}

[[gnu::noinline]] Aabb toBodyFrame(const Body& body, const Aabb& bounds, const Vec3d& origin) {
  return transform(toWorld(bounds, origin - body.position), toMatrix(conjugate(body.rotation)), {});
}

Aabb boundsOf(const Model& model, const Body& body) {
  if (body.firstCollider == noId) return {};
  Aabb bounds = Aabb::empty();
  if (body.compound == noId) {
    model.forEachCollider(body, [&](Id, const Collider& collider) {
      bounds = merge(bounds, place(model, body, collider, body.position).bounds());
    });
    return bounds;
  }
  return transform(model.geometry.compound(body.compound).tree.bounds(), toMatrix(body.rotation), {});
}

}  // namespace engine
