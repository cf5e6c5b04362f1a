// The distance between any two colliders, including meshes and planes.
#include "collide/distance.h"
#include "collide/nearest_surface.h"
#include "model/placement.h"

namespace engine {
namespace {

/// Calls `visit(const Convex&)` with a convex collider, or with each triangle of a mesh that overlaps `bounds`.
template <class Visit>
void forEachConvex(const Placed& placed, const Aabb& bounds, Visit&& visit) {
  if (!placed.isMesh()) {
    visit(placed.asConvexNear({bounds.center(), length(bounds.halfSize())}));
    return;
  }
  placed.asMesh().forEachTriangle(bounds, [&](const Vec3* corners, int) { visit(triangleAt(corners)); });
}

Aabb boundsOf(const Convex& convex) {
  if (convex.shape.type == ShapeType::triangle) {
    const Vec3* corners = convex.shape.corners;
    return {min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2]))};
  }
  const Aabb bounds = boundsOf(convex.shape, convex.rotation);
  return {bounds.lower + convex.position, bounds.upper + convex.position};
}

bool isBuried(const Placed& solid, const Placed& ground) {
  if (!ground.isMesh() || solid.isMesh() || solid.shape.type == ShapeType::plane) return false;
  return ground.buries(Vec3(solid.position) + rotate(solid.rotation, innerBall(solid.shape).center));
}

/// Two half spaces overlap unless their normals are opposite.
float separationOfPlanes(const Convex& a, const Convex& b) {
  const Vec3 normal = a.rotation.y * a.shape.size.y;
  const bool facing = dot(normal, b.rotation.y * b.shape.size.y) < -0.999999F;
  return facing ? dot(normal, b.position - a.position) : -farAway;
}

}  // namespace

float evidentSeparation(const Placed& a, const Placed& b) {
  if (a.shape.type >= ShapeType::plane || b.shape.type >= ShapeType::plane) return 0;
  const float radiusA = outerRadius(a.shape);
  const float radiusB = outerRadius(b.shape);
  const Convex large = (radiusA > radiusB ? a : b).asConvex();
  const Convex small = (radiusA > radiusB ? b : a).asConvex();
  // The depth of a point in the other shapes is found by GJK, and may be too great.
  const bool isExact = large.shape.type != ShapeType::ellipsoid && large.shape.type != ShapeType::cone &&
                       (large.shape.type != ShapeType::cylinder || large.shape.size.x == large.shape.size.z);
  if (!isExact) return 0;
  const float error = 32 * epsilon * (max(radiusA, radiusB) + length(large.position) + length(small.position));

  const Ball ball = innerBall(small.shape);
  const Vec3 center = small.position + small.rotation * ball.center;
  const NearestSurface surface = nearestSurface(large, center);
  if (surface.height < 0) return min(surface.height - ball.radius + error, 0.0F);
  const Vec3 nearest = support(small, -surface.normal);
  const float gap = surface.height + dot(nearest - center, surface.normal);
  return gap > 0 ? max(gap - error, 0.0F) : min(nearestSurface(large, nearest).height + error, 0.0F);
}

float separationBetween(const Placed& a, const Placed& b, float limit) {
  if (a.shape.type == ShapeType::plane && b.shape.type == ShapeType::plane) {
    return separationOfPlanes(a.asConvex(), b.asConvex());
  }
  if (isBuried(a, b) || isBuried(b, a)) return -farAway;
  float least = a.isMesh() || b.isMesh() ? limit : max(limit, nearbyRange);
  forEachConvex(a, inflate(b.bounds(), limit), [&](const Convex& partA) {
    forEachConvex(b, inflate(boundsOf(partA), limit), [&](const Convex& partB) {
      least = min(least, separation(partA, partB, min(least, limit)).distance);
    });
  });
  return least;
}

}  // namespace engine
