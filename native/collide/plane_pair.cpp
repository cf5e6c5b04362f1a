// Any shape against a plane. Most contacts are with the ground, where a patch is just the other shape's lowest points.
#include "collide/core.h"
#include "collide/feature.h"
#include "collide/pairs.h"

namespace engine {
namespace {

/// Here and below, `height` is that of the shape's origin above the plane, and `up` is the plane's normal in the
/// shape's frame.
float boxOnPlane(const Convex& box, float height, const Vec3& up, float margin, ContactPatch& patch) {
  // These signs give the four corners of the face that points down most, one corner to a lane.
  static constexpr float signs[][laneCount] = {
      {1, -1, -1, 1}, {1, 1, -1, -1}, {1, 1, 1, 1}, {1, -1, -1, 1}, {1, 1, -1, -1}};
  const Float4 weight = abs(pack(up));
  const int axis = __builtin_ctz(unsigned(bits(weight == maxAcross(weight)) | 0b100));
  const Vec3& half = box.shape.size;
  const Vec3x4 local{Float4::load(signs[2 - axis]) * mulSign(-half.x, up.x),
                     Float4::load(signs[3 - axis]) * mulSign(-half.y, up.y),
                     Float4::load(signs[4 - axis]) * mulSign(-half.z, up.z)};
  Float4 heights = dot(local, Vec3x4(up)) + height;
  const float lowest = minAcross(heights)[0];
  const int within = bits(heights <= margin);
  if (within == 0) return lowest;

  const Mat3& axes = box.rotation;
  Vec3x4 corners = Matrix3<Float4>{Vec3x4(axes.x), Vec3x4(axes.y), Vec3x4(axes.z)} * local + Vec3x4(box.position);
  transpose(corners.x, corners.y, corners.z, heights);
  static_assert(sizeof(ContactPoint) == sizeof(Float4));
  const Float4 points[] = {corners.x, corners.y, corners.z, heights};
  int count = 0;
  for (int i = 0; i < laneCount; ++i) {
    points[i].store(&patch.points[count].position.x);
    count += within >> i & 1;
  }
  patch.count = count;
  return lowest;
}

/// Adds every corner that is within the margin. Returns false if there are more than a patch holds.
bool hullOnPlane(const Convex& convex, float height, const Vec3& up, float margin, ContactPatch& patch, float& lowest) {
  const Hull& hull = *convex.shape.hull;
  const Vec3x4 along(up * convex.shape.size);
  Float4 least = infinity;
  for (int block = 0; block < hull.cornerLanes.size(); ++block) {
    const Float4 heights = dot(hull.cornerLanes[block], along) + height;
    least = min(least, heights);
    for (int within = bits(heights <= margin); within != 0;) {
      const int lane = popLane(within);
      const int index = block * laneCount + lane;
      if (index >= hull.corners.size()) break;
      if (patch.count == maxPatchPoints) return false;
      const Vec3 corner = convex.position + convex.rotation * (hull.corners[index] * convex.shape.size);
      patch.points[patch.count++] = {corner, heights[lane]};
    }
  }
  lowest = minAcross(least)[0];
  return true;
}

float featureOnPlane(const Convex& convex, const Vec3& pointOnPlane, float margin, ContactPatch& patch) {
  const Vec3 normal = patch.normal;
  const Feature feature = supportingFeature(convex, -normal);
  ContactPoint points[maxFeatureCorners];
  int count = 0;
  float lowest = infinity;
  for (const Vec3& corner : feature.polygon.span()) {
    const Vec3 position = corner - normal * feature.radius;
    const float height = dot(position - pointOnPlane, normal);
    lowest = min(lowest, height);
    addWithin(margin, {position, height}, points, count);
  }
  if (count == capCorners && convex.shape.type != ShapeType::hull) {
    // Manifold reduction would choose every other corner of a cap, so take the square that has the lowest corner.
    const float lowestEven =
        min(min(points[0].separation, points[2].separation), min(points[4].separation, points[6].separation));
    const int first = int(lowestEven > lowest + depthTie);
    for (int i = 0; i < maxPatchPoints; ++i) patch.points[i] = points[first + 2 * i];
    patch.count = maxPatchPoints;
  } else if (count > 0) {
    reducePoints({points, size_t(count)}, mergeDistanceOf(convex.shape), patch);
  }
  return lowest;
}

}  // namespace

float collidePlane(const Convex& plane, const Convex& other, float margin, ContactPatch& patch) {
  const Shape& shape = other.shape;
  const Vec3 normal = planeNormal(plane);
  const float height = dot(other.position - plane.position, normal);
  const Vec3 up = mulTransposed(other.rotation, normal);
  patch.normal = normal;
  if (shape.type == ShapeType::box) return boxOnPlane(other, height, up, margin, patch);
  if (isRound(shape)) {
    const Vec3 middle = other.position - normal * shape.size.x;
    const Vec3 half = other.rotation.y * shape.halfHeight;
    const float level = height - shape.size.x;
    const float rise = up.y * shape.halfHeight;
    addWithin(margin, {middle - half, level - rise}, patch.points, patch.count);
    if (shape.halfHeight > 0) addWithin(margin, {middle + half, level + rise}, patch.points, patch.count);
    return level - abs(rise);
  }
  float lowest;
  if (shape.type == ShapeType::hull && hullOnPlane(other, height, up, margin, patch, lowest)) return lowest;
  return featureOnPlane(other, plane.position, margin, patch);
}

}  // namespace engine
