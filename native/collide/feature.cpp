#include "collide/feature.h"

#include <algorithm>

#include "collide/core.h"

namespace engine {
namespace {

/// Below this cosine a face is too nearly edge on to measure heights from, so one of its edges stands for it.
constexpr float leastAlignment = 0.2F;
/// Below this tilt a cap's polygon does not turn to follow the deepest point, which it then misses by 15 µm a metre.
constexpr float flatTilt = 2e-4F;
/// A corner this near a side of a prism counts as on it, so that rounding does not clip shapes that are flush.
constexpr float flushDistance = 2e-5F;
/// A triangle narrower than this is treated as an edge. Its sides would stay flush with each other far beyond its tip.
constexpr float sliverWidth = 25 * flushDistance;

/// This and the functions after it build a feature in the shape's own frame.
void setSegment(Feature& feature, const Vec3& from, const Vec3& to) {
  feature.polygon.count = 2;
  feature.polygon.corners[0] = from;
  feature.polygon.corners[1] = to;
}

void boxFeature(const Vec3& half, const Vec3& direction, Feature& feature) {
  const int axis = largestAxis(abs(direction));
  static constexpr Vec3 units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
  feature.normal = units[axis] * mulSign(1, dot(units[axis], direction));
  const Vec3 center = feature.normal * half;
  const Vec3 u = units[axis + 1] * half;
  const Vec3 v = units[axis + 2] * half;
  Vec3* corners = feature.polygon.corners;
  corners[0] = center + u + v;
  corners[1] = center - u + v;
  corners[2] = center - u - v;
  corners[3] = center + u - v;
  feature.polygon.count = 4;
}

void triangleFeature(const Vec3* corners, const Vec3& direction, Feature& feature) {
  const Vec3d first(corners[0]);
  const Vec3d ab = Vec3d(corners[1]) - first;
  const Vec3d ac = Vec3d(corners[2]) - first;
  const Vec3d area = cross(ab, ac);
  const bool sliver = lengthSquared(area) < square(sliverWidth) * max(lengthSquared(ab), lengthSquared(ac));
  const Vec3 normal(normalize(area));
  const float alignment = dot(normal, direction);
  if (abs(alignment) >= leastAlignment && !sliver) {
    feature.normal = normal * mulSign(1, alignment);
    feature.polygon.count = 3;
    std::copy_n(corners, 3, feature.polygon.corners);
    return;
  }
  const float heights[] = {dot(corners[0], direction), dot(corners[1], direction), dot(corners[2], direction)};
  const int lowest = int(std::min_element(heights, heights + 3) - heights);
  setSegment(feature, corners[(lowest + 1) % 3], corners[(lowest + 2) % 3]);
}

/// Finds the feature of a cylinder or cone: the cap or the side through the rim's farthest point, whichever is more
/// level.
void rimFeature(const Convex& convex, const Vec3& direction, const Vec3* focus, Feature& feature) {
  const Vec3& size = convex.shape.size;
  const bool cone = convex.shape.type == ShapeType::cone;
  const float capHeight = cone ? -size.y : mulSign(abs(size.y), direction.y);
  const float tilt = sqrt(square(direction.x) + square(direction.z));

  // The spoke is a point of the unit circle, which the shape's size then scales.
  Vec3 spoke{1, 0, 0};
  if (tilt > flatTilt) {
    spoke = normalize(Vec3{direction.x * size.x, 0, direction.z * size.z});
  } else if (focus != nullptr) {
    const Vec3 local = mulTransposed(convex.rotation, *focus - convex.position);
    const Vec3 towards{local.x / size.x, 0, local.z / size.z};
    if (abs(length(towards) - 1) < 0.5F) spoke = normalize(towards);
  }

  const Vec3 rim{spoke.x * size.x, capHeight, spoke.z * size.z};
  const Vec3 far = cone ? Vec3{0, size.y, 0} : Vec3{rim.x, -capHeight, rim.z};
  if (mulSign(direction.y, capHeight) < leastAlignment || abs(dot(direction, far - rim)) < tilt * length(far - rim)) {
    setSegment(feature, rim, far);
    return;
  }
  constexpr float cosineOfStep = 0.70710678F;
  feature.normal = {0, mulSign(1, capHeight), 0};
  feature.polygon.count = capCorners;
  for (int i = 0; i < capCorners; ++i) {
    feature.polygon.corners[i] = {spoke.x * size.x, capHeight, spoke.z * size.z};
    spoke = Vec3{spoke.x - spoke.z, 0, spoke.x + spoke.z} * cosineOfStep;
  }
}

/// Returns the position of `corner` among a face's corners, or their count if the face does not have it.
int placeIn(const Hull& hull, const HullFace& face, int corner) {
  int place = 0;
  while (place < face.count && hull.faceCorners[face.first + place] != corner) ++place;
  return place;
}

/// Finds the most level edge at the support corner, and takes the better aligned of its two faces. The best aligned
/// face at that corner might not have that edge, and a hull that lay on the edge would then rock on one point.
void hullFeature(const Hull& hull, const Vec3& scale, const Vec3& direction, Feature& feature) {
  const int top = farthestCorner(hull, direction * scale);
  const std::span<const HullEdge> edges = hull.edgesFrom(top);
  const HullEdge* level = edges.data();
  float leastSlope = infinity;
  for (const HullEdge& edge : edges) {
    const Vec3 delta = (hull.corners[edge.to] - hull.corners[top]) * scale;
    const float slope = square(dot(delta, direction)) / lengthSquared(delta);
    level = slope < leastSlope ? &edge : level;
    leastSlope = min(leastSlope, slope);
  }

  const Vec3 shrink = uniform(1.0F) / scale;
  const Vec3 normals[] = {normalize(hull.faces[level->faces[0]].normal * shrink),
                          normalize(hull.faces[level->faces[1]].normal * shrink)};
  const int side = int(dot(normals[1], direction) > dot(normals[0], direction));
  if (dot(normals[side], direction) < leastAlignment) {
    setSegment(feature, hull.corners[top] * scale, hull.corners[level->to] * scale);
    return;
  }
  feature.normal = normals[side];

  const HullFace* best = &hull.faces[level->faces[side]];
  const uint8_t* corners = &hull.faceCorners[best->first];
  const bool tooMany = best->count > maxFeatureCorners;
  const int start = tooMany ? placeIn(hull, *best, top) : 0;
  feature.polygon.count = min(int(best->count), maxFeatureCorners);
  for (int i = 0; i < feature.polygon.count; ++i) {
    const int place = tooMany ? (start + i * best->count / maxFeatureCorners) % best->count : i;
    feature.polygon.corners[i] = hull.corners[corners[place]] * scale;
  }
}

/// Clips a polygon to the half-space behind a plane with a unit normal.
void clipToPlane(Polygon& polygon, const Vec3& point, const Vec3& normal) {
  constexpr int capacity = 2 * maxFeatureCorners;
  const int count = polygon.count;
  float heights[capacity];
  float highest = 0;
  for (int i = 0; i < count; ++i) {
    heights[i] = dot(polygon.corners[i] - point, normal);
    highest = max(highest, heights[i]);
  }
  if (highest <= flushDistance) return;

  // Every candidate is written and only some are counted, which leaves no branch to mispredict.
  Vec3 kept[2 * capacity + 1];
  int keptCount = 0;
  for (int i = 0, last = count - 1; i < count; last = i++) {
    const Vec3& from = polygon.corners[last];
    const Vec3& to = polygon.corners[i];
    const bool crosses = min(heights[last], heights[i]) < -flushDistance &&
                         max(heights[last], heights[i]) > flushDistance &&
                         ((count > 2) | (i > 0));  // A segment has one side, not two.
    kept[keptCount] = from + (to - from) * (heights[last] / (heights[last] - heights[i]));
    keptCount += int(crosses);
    kept[keptCount] = to;
    keptCount += int(heights[i] <= flushDistance);
  }
  polygon.count = min(keptCount, capacity);
  for (int i = 0; i < polygon.count; ++i) polygon.corners[i] = kept[i];
}

}  // namespace

Feature supportingFeature(const Convex& convex, const Vec3& direction, const Vec3* focus) {
  const Shape& shape = convex.shape;
  const Vec3 local = mulTransposed(convex.rotation, direction);
  Feature feature;
  feature.radius = coreRadius(shape);
  feature.normal = {};
  if (shape.type == ShapeType::hull) {
    hullFeature(*shape.hull, shape.size, local, feature);
  } else if (shape.type == ShapeType::box) {
    boxFeature(shape.size, local, feature);
  } else if (shape.type == ShapeType::triangle) {
    triangleFeature(shape.corners, local, feature);
  } else if (shape.type <= ShapeType::ellipsoid) {
    const Vec3 bulge = isRound(shape) ? Vec3{} : normalize(local * shape.size) * shape.size;
    const Vec3 up{0, shape.halfHeight, 0};
    setSegment(feature, bulge - up, bulge + up);
    feature.polygon.count = shape.halfHeight > 0 ? 2 : 1;
  } else {
    rimFeature(convex, local, focus, feature);
  }

  feature.normal = convex.rotation * feature.normal;
  for (int i = 0; i < feature.polygon.count; ++i) {
    feature.polygon.corners[i] = convex.position + convex.rotation * feature.polygon.corners[i];
  }
  return feature;
}

void clipToPrism(Polygon& polygon, std::span<const Vec3> outline, const Vec3& normal) {
  // The winding comes from three corners that are spread round the outline, since neighbours may be nearly collinear.
  const size_t count = outline.size();
  const Vec3 area = cross(outline[count / 3] - outline[0], outline[2 * count / 3] - outline[0]);
  const Vec3 up = normal * mulSign(1, dot(area, normal));
  for (size_t i = 0, last = count - 1; i < count; last = i++) {
    clipToPlane(polygon, outline[last], normalize(cross(outline[i] - outline[last], up)));
  }
}

}  // namespace engine
