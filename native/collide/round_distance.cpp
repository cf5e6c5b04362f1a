#include "collide/round_distance.h"

#include "collide/core.h"

namespace engine {
namespace {

/// A point that is nearer than this to a core, in metres, may be inside it.
constexpr double leastDistance = 1e-6;
/// One end of a capsule counts as the nearest if the other is nearer by less than this, in metres.
constexpr double levelTolerance = 1e-6;

Vec3d offsetFromTriangle(const Vec3* corners, const Vec3d& point) {
  Vec3d from(corners[2]);
  const Vec3d face = cross(Vec3d(corners[0]) - from, Vec3d(corners[1]) - from);
  Vec3d nearest{};
  double least = infinity;
  for (int i = 0; i < 3; from = Vec3d(corners[i++])) {
    const Vec3d edge = Vec3d(corners[i]) - from;
    Vec3d offset = point - from;
    if (dot(cross(edge, offset), face) > 0) continue;
    offset -= edge * clamp(dot(offset, edge) / (lengthSquared(edge) + tiny), 0, 1);
    if (lengthSquared(offset) >= least) continue;
    least = lengthSquared(offset);
    nearest = offset;
  }
  return least < infinity ? nearest : face * (dot(face, point - from) / lengthSquared(face));
}

/// Returns the vector to `point` from the nearest point of a shape's core, in the shape's frame. It is zero if the
/// point is inside, or if the shape has no closed form.
Vec3d offsetFromCore(const Shape& shape, const Vec3d& point) {
  if (shape.type == ShapeType::triangle) return offsetFromTriangle(shape.corners, point);
  if (shape.type == ShapeType::plane) return {0, point.y * shape.size.y > 0 ? point.y : 0, 0};
  if (shape.type != ShapeType::box && !isRound(shape)) return {};
  const Vec3d halfSize(shape.type == ShapeType::box ? shape.size : Vec3{0, shape.halfHeight, 0});
  return point - min(max(point, -halfSize), halfSize);
}

}  // namespace

bool separationOfEnd(const Convex& target, const Convex& round, const Vec3d& position, Separation& found) {
  if (!isRound(round.shape)) return false;
  const Matrix3<double> axes{Vec3d(target.rotation.x), Vec3d(target.rotation.y), Vec3d(target.rotation.z)};
  Vec3d toEnd = Vec3d(round.rotation.y) * -double(round.shape.halfHeight);
  for (int i = 0; i < 2; ++i, toEnd = -toEnd) {
    const Vec3d end = position + toEnd;
    const Vec3d offset = axes * offsetFromCore(target.shape, mulTransposed(axes, end - Vec3d(target.position)));
    const double distance = length(offset);
    if (distance < leastDistance) return false;
    // Distance from a convex shape is convex along the segment, so an end is nearest if the segment leads away from it.
    if (dot(offset, toEnd) > levelTolerance / 2 * distance) continue;
    const Vec3d normal = offset / distance;
    const double toSurface = distance - coreRadius(target.shape);
    const double radius = round.shape.size.x;
    found = {float(toSurface - radius), Vec3(normal), Vec3(end - normal * toSurface), Vec3(end - normal * radius)};
    return true;
  }
  return false;
}

Separation separationOfRound(const Convex& target, const Convex& round, float limit) {
  Separation found;
  return separationOfEnd(target, round, Vec3d(round.position), found) ? found : separation(target, round, limit);
}

}  // namespace engine
