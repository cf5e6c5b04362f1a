// The general convex pair: GJK finds the normal and the closest points, and clipping the supporting features there
// gives the rest of the patch.
#include "collide/core.h"
#include "collide/feature.h"
#include "collide/pairs.h"

namespace engine {
namespace {

/// A face's normal replaces GJK's if it is within snapAngle, which is a few times GJK's error on a curved surface, and
/// if it loses no more than snapLoss metres of separation.
constexpr float snapAngle = 0.01F;
constexpr float snapLoss = 5e-6F;
/// Within this angle, GJK has found the face's own normal, and differs only because the corners were rounded to float.
constexpr float sameAngle = 4e-6F;
/// The relative rounding error after a few operations in float.
constexpr float rounding = 4e-7F;
/// Two round sides that cross at less than crossingSine touch along a strip. The strip ends where they diverge sideways
/// by strayShare of their radii, which opens a gap of 1% of the radii. A single closest point would race along the
/// sides when one tilts, and a loaded prop would seesaw on it for ever.
constexpr float strayShare = 0.15F;
constexpr float crossingSine = 0.5F;
/// Two edges with no radius touch until they diverge sideways by this length, in metres.
constexpr float leastStray = 1e-4F;
/// The slope beyond which a side touches only at its end.
constexpr float steepestSide = 0.25F;

/// The contact points that have been found, before manifold reduction.
struct Candidates {
  ContactPoint points[2 * maxFeatureCorners + 1];
  int count = 0;
};

bool isFace(const Feature& feature) { return feature.polygon.count > 2; }

/// Returns a rough measure of a feature's size, which is enough to choose the larger of two.
float spread(const Feature& feature) {
  const std::span<const Vec3> corners = feature.polygon.span();
  return lengthSquared(corners[corners.size() / 2] - corners[0]) + lengthSquared(corners.back() - corners[0]);
}

/// Replaces the normal with that of the better aligned face, if it separates the shapes as well. Returns whether the
/// normal changed by more than rounding.
bool snapToFace(const Convex& a, const Convex& b, const Vec3& faceA, const Vec3& faceB, Separation& nearest) {
  const float missA = lengthSquared(faceA - nearest.normal);
  const float missB = lengthSquared(faceB + nearest.normal);
  const float miss = min(missA, missB);
  if (miss > square(snapAngle)) return false;
  const Vec3 normal = missA <= missB ? faceA : -faceB;
  if (miss < square(sameAngle)) {
    nearest.normal = normal;
    return false;
  }
  const float gap = float(gapAlong(Core(a), Core(b), Vec3d(normal)));
  if (gap < nearest.distance - snapLoss) return false;
  nearest.normal = normal;
  return true;
}

/// Clips `other` to the reference `face` and adds the points that remain. `normal` points out of the face, and
/// `nearest` is the closest point on the face's shape.
void pointsOverFace(const Feature& face, Feature& other, const Vec3& normal, const Vec3& nearest, bool faceIsB,
                    float margin, Candidates& found) {
  clipToPrism(other.polygon, face.polygon.span(), normal);
  // Heights measured from a far corner would lose precision, so they are measured from the closest point if that is on
  // the face.
  const Vec3& corner = face.polygon.corners[0];
  const bool onFace = square(dot(nearest - corner, face.normal)) < square(rounding) * lengthSquared(nearest - corner);
  const Vec3 anchor = onFace ? nearest : corner;
  const Vec3 measure = face.normal / dot(face.normal, normal);
  for (const Vec3& core : other.polygon.span()) {
    const float height = dot(core - anchor, measure);
    const Vec3 position = core - normal * (faceIsB ? height : other.radius);
    addWithin(margin, {position, height - other.radius}, found.points, found.count);
  }
}

/// Adds the ends of the interval over which two segments run side by side. `radii` is the sum of their rolling radii.
void pointsAlongSides(const Feature& a, Feature& b, const Vec3& normal, float radii, float margin, Candidates& found) {
  const Vec3& fromA = a.polygon.corners[0];
  const Vec3 edgeA = a.polygon.corners[1] - fromA;
  const Vec3 edgeB = b.polygon.corners[1] - b.polygon.corners[0];
  const Vec3 sideways = normalize(cross(edgeA, normal));
  const Vec3 along = cross(normal, sideways);
  const float lengthA = dot(edgeA, along);
  const float lengthB = abs(dot(edgeB, along));
  const bool level =
      abs(dot(edgeA, normal)) < steepestSide * lengthA && abs(dot(edgeB, normal)) < steepestSide * lengthB;
  if (!level || abs(dot(edgeB, sideways)) > (radii > 0 ? crossingSine : parallelSine) * lengthB) return;

  const Vec3 out = sideways * (leastStray + strayShare * radii);
  const Vec3 strip[] = {fromA - out, fromA + out, fromA + edgeA + out, fromA + edgeA - out};
  clipToPrism(b.polygon, strip, normal);
  for (const Vec3& onB : b.polygon.span()) {
    const Vec3 delta = onB - fromA - edgeA * (dot(onB - fromA, along) / lengthA);
    const float fall = radii > 0 ? square(dot(delta, sideways)) / (2 * radii) : 0;
    const float separation = dot(delta, normal) + fall - a.radius - b.radius;
    addWithin(margin, {onB - normal * b.radius, separation}, found.points, found.count);
  }
}

}  // namespace

float buildPatch(const Convex& a, const Convex& b, Separation nearest, float margin, ContactPatch& patch) {
  const Vec3& normal = nearest.normal;
  Feature onA = supportingFeature(a, normal, &b.position);
  Feature onB = supportingFeature(b, -normal, &a.position);
  if (snapToFace(a, b, onA.normal, onB.normal, nearest)) {
    onA = supportingFeature(a, normal, &b.position);
    onB = supportingFeature(b, -normal, &a.position);
  }

  Candidates found;
  if (isFace(onA) && (!isFace(onB) || spread(onA) >= spread(onB))) {
    pointsOverFace(onA, onB, normal, nearest.pointA, false, margin, found);
  } else if (isFace(onB)) {
    pointsOverFace(onB, onA, -normal, nearest.pointB, true, margin, found);
  } else if (onA.polygon.count == 2 && onB.polygon.count == 2) {
    pointsAlongSides(onA, onB, normal, rollingRadius(a.shape) + rollingRadius(b.shape), margin, found);
    // A single end of the strip is off to the side of the closest points, and is no better than they are.
    if (found.count == 1) found.count = 0;
  }

  float lowest = infinity;
  for (int i = 0; i < found.count; ++i) {
    float& separation = found.points[i].separation;
    separation = max(separation, nearest.distance);
    lowest = min(lowest, separation);
  }
  if (lowest > nearest.distance + depthTie) found.points[found.count++] = {nearest.pointB, nearest.distance};
  patch.normal = normal;
  reducePoints({found.points, size_t(found.count)}, min(mergeDistanceOf(a.shape), mergeDistanceOf(b.shape)), patch);
  return nearest.distance;
}

float collideConvexes(const Convex& a, const Convex& b, float margin, const Vec3& guess, ContactPatch& patch,
                      SimplexCache* cache) {
  const Separation nearest = separation(a, b, margin, guess, cache);
  patch.normal = nearest.normal;
  if (nearest.distance <= margin && a.shape.type != ShapeType::sphere && b.shape.type != ShapeType::sphere) {
    return buildPatch(a, b, nearest, margin, patch);
  }
  addWithin(margin, {nearest.pointB, nearest.distance}, patch.points, patch.count);
  return nearest.distance;
}

}  // namespace engine
