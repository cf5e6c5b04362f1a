#include "collide/nearest_surface.h"

#include "collide/core.h"

namespace engine {
namespace {

// These work in the shape's own frame.

NearestSurface onBox(const Vec3& halfSize, const Vec3& point) {
  const Vec3 beyond = abs(point) - halfSize;
  const int axis = largestAxis(beyond);
  const float inset = -max(beyond[(axis + 1) % 3], beyond[(axis + 2) % 3]);
  Vec3 normal{};
  normal[axis] = 1;
  if (inset < -tiny) normal = normalize(max(beyond, Vec3{}));
  return {{mulSign(normal.x, point.x), mulSign(normal.y, point.y), mulSign(normal.z, point.z)},
          dot(normal, beyond),
          max(inset, 0.0F)};
}

/// A cylinder is a rectangle that is turned about y.
NearestSurface onCylinder(const Vec3& size, const Vec3& point) {
  const float radius = sqrt(square(point.x) + square(point.z));
  const auto [normal, height, inset] = onBox({size.x, size.y, size.x + size.y}, {radius, point.y, 0});
  const Vec3 outward = radius > tiny ? Vec3{point.x, 0, point.z} / radius : Vec3{1, 0, 0};
  return {outward * normal.x + Vec3{0, normal.y, 0}, height, normal.x == 0 ? inset : 0};
}

NearestSurface onCapsule(const Shape& shape, const Vec3& point) {
  const Vec3 offset{point.x, point.y - clamp(point.y, -shape.halfHeight, shape.halfHeight), point.z};
  const float distance = length(offset);
  return {distance > tiny ? offset / distance : Vec3{1, 0, 0}, distance - shape.size.x, 0};
}

/// Beside an edge this gives a face's plane, which is nearer than the hull is.
NearestSurface onHull(const Shape& shape, const Vec3& point) {
  const Vec3 inverseScale = uniform(1.0F) / shape.size;
  NearestSurface nearest{{}, -infinity, 0};
  float second = -infinity;
  for (const HullFace& face : shape.hull->faces) {
    const Vec3 across = face.normal * inverseScale;
    const float scale = 1 / length(across);
    const float height = (dot(across, point) - face.offset) * scale;
    second = max(second, min(height, nearest.height));
    if (height > nearest.height) nearest = {across * scale, height, 0};
  }
  nearest.inset = max(-second, 0.0F);
  return nearest;
}

}  // namespace

NearestSurface nearestSurface(const Convex& convex, const Vec3& point) {
  const Shape& shape = convex.shape;
  const Vec3 own = mulTransposed(convex.rotation, point - convex.position);
  NearestSurface nearest;
  if (isRound(shape)) {
    nearest = onCapsule(shape, own);
  } else if (shape.type == ShapeType::box) {
    nearest = onBox(shape.size, own);
  } else if (shape.type == ShapeType::cylinder && shape.size.x == shape.size.z) {
    nearest = onCylinder(shape.size, own);
  } else if (shape.type == ShapeType::hull) {
    nearest = onHull(shape, own);
  } else {
    const Vec3 normal = separation(convex, ballAt(point, 0)).normal;
    return {normal, dot(point - support(convex, normal), normal), 0};
  }
  nearest.normal = convex.rotation * nearest.normal;
  return nearest;
}

}  // namespace engine
