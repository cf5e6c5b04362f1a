// Closed-form contacts for spheres and capsules, and for a sphere against a box or a cylinder.
#include "collide/nearest_surface.h"
#include "collide/pairs.h"

namespace engine {
namespace {

/// When the cores are nearer than this, in metres, the direction between them is lost in rounding.
constexpr float crossingDistance = 1e-4F;

}  // namespace

SegmentParameters nearestOnSegments(const Vec3& centerToCenter, const Vec3& halfA, const Vec3& halfB) {
  // This works in double, since the determinant of nearly parallel segments is a small difference.
  const Vec3d a(halfA);
  const Vec3d b(halfB);
  const double aa = dot(a, a) + tiny;
  const double bb = dot(b, b) + tiny;
  const double ab = dot(a, b);
  const double alongA = dot(a, Vec3d(centerToCenter));
  const double alongB = dot(b, Vec3d(centerToCenter));
  const double first = clamp((alongA * bb - alongB * ab) / max(aa * bb - ab * ab, square(double(tiny))), -1, 1);
  const double onB = clamp((first * ab - alongB) / bb, -1, 1);
  return {float(clamp((onB * ab + alongA) / aa, -1, 1)), float(onB)};
}

float collideRounds(const Convex& a, const Convex& b, float margin, ContactPatch& patch) {
  Vec3 delta = b.position - a.position;
  Vec3 coreB = b.position;
  if (a.shape.halfHeight + b.shape.halfHeight > 0) {
    const Vec3 halfA = a.rotation.y * a.shape.halfHeight;
    const Vec3 halfB = b.rotation.y * b.shape.halfHeight;
    const SegmentParameters parameters = nearestOnSegments(delta, halfA, halfB);
    delta += halfB * parameters.b - halfA * parameters.a;
    coreB += halfB * parameters.b;
  }
  const float distance = length(delta);
  if (distance < crossingDistance) return collideConvexes(a, b, margin, {}, patch);

  const float separation = distance - a.shape.size.x - b.shape.size.x;
  const Vec3 normal = delta / distance;
  const Vec3 onB = coreB - normal * b.shape.size.x;
  if (min(a.shape.halfHeight, b.shape.halfHeight) > 0 && separation <= margin &&
      lengthSquared(cross(a.rotation.y, b.rotation.y)) < square(parallelSine)) {
    return buildPatch(a, b, {separation, normal, onB - normal * separation, onB}, margin, patch);
  }
  patch.normal = normal;
  addWithin(margin, {onB, separation}, patch.points, patch.count);
  return separation;
}

float collideWithSphere(const Convex& solid, const Convex& sphere, float margin, ContactPatch& patch) {
  const NearestSurface surface = nearestSurface(solid, sphere.position);
  const float radius = sphere.shape.size.x;
  patch.normal = surface.normal;
  addWithin(margin, {sphere.position - surface.normal * radius, surface.height - radius}, patch.points, patch.count);
  return surface.height - radius;
}

}  // namespace engine
