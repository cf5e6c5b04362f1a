#include "contacts/shared_plane.h"

#include <algorithm>

#include "collide/core.h"
#include "collide/feature.h"

namespace engine {
namespace {

/// A body that has sunk by more than this, in metres, or by more than this share of its inner radius, is not lying on a
/// plane.
constexpr float deepestSinking = speculativeDistance;
constexpr float sinkingShare = 0.5F;
/// A step is real if it is above `flushHeight`, or above this share of the body's inner radius.
constexpr float stepShare = 0.25F;
/// A flat underside lies on a plane while it tilts by less than this, in radians.
constexpr float levelTilt = 0.02F;
/// A point of a mesh that more triangles meet at is the tip of a fan, and no edge of a board.
constexpr int mostTriangles = 32;

/// Calls `visit(outwardNormal)` for each flat face of a shape that `from` is in front of, or at most `depth` behind.
template <class Visit>
void forEachFaceSeen(const Convex& convex, const Vec3& from, float depth, Visit visit) {
  const Shape& shape = convex.shape;
  const int count = shape.type == ShapeType::hull  ? shape.hull->faces.size()
                    : shape.type == ShapeType::box ? 6
                    : shape.type == ShapeType::cylinder || shape.type == ShapeType::triangle
                        ? 2
                        : int(shape.type == ShapeType::cone);
  // The unit cylinder has the first two of the cube's faces, and the unit cone has the first.
  static constexpr Vec3 cubeFaces[] = {{0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}};
  const Vec3 local = mulTransposed(convex.rotation, from - convex.position);
  const Vec3 shrink = shape.type == ShapeType::triangle ? Vec3{} : uniform(1.0F) / shape.size;
  for (int i = 0; i < count; ++i) {
    // Neither of these has unit length.
    Vec3 normal;
    float offset = 1;
    if (shape.type == ShapeType::triangle) {
      normal = cross(shape.corners[1 + i] - shape.corners[0], shape.corners[2 - i] - shape.corners[0]);
      offset = dot(normal, shape.corners[0]);
    } else if (shape.type == ShapeType::hull) {
      normal = shape.hull->faces[i].normal * shrink;
      offset = shape.hull->faces[i].offset;
    } else {
      normal = cubeFaces[i] * shrink;
    }
    if (dot(normal, local) - offset >= -depth * length(normal)) visit(convex.rotation * normalize(normal));
  }
}

Vec3 pointOnA(const ContactPatch& patch, const ContactPoint& point) {
  return point.position - patch.normal * point.separation;
}

/// The part of A that a patch touches: all of a convex shape, or the triangles of a mesh around one point.
class TouchedPart {
 public:
  TouchedPart(const ColliderPair& pair, const Vec3& point, float range) {
    if (!pair.a.isMesh()) {
      pieces_[count_++] = pair.a.asConvexNear({pair.b.position, outerRadius(pair.b.shape) + pair.margin});
      return;
    }
    pair.a.asMesh().forEachTriangle(Aabb::around(point, uniform(range)), [&](const Vec3* corners, int) {
      if (count_++ >= mostTriangles) return;
      std::copy_n(corners, 3, corners_[count_ - 1]);
      pieces_[count_ - 1] = triangleAt(corners_[count_ - 1]);
    });
    if (count_ > mostTriangles) count_ = 0;
  }

  std::span<const Convex> pieces() const { return {pieces_, size_t(count_)}; }

 private:
  Convex pieces_[mostTriangles];
  Vec3 corners_[mostTriangles][3];
  int count_ = 0;
};

/// Returns the supporting feature along `direction` if it is on a curved side, and otherwise an empty one.
Feature curvedSideOf(const Convex& convex, const Vec3& direction) {
  Feature feature;
  if (rollingRadius(convex.shape) > 0) feature = supportingFeature(convex, direction);
  if (rollingRadius(convex.shape) == 0 || feature.polygon.count > 2) feature.polygon.count = 0;
  return feature;
}

float sinkingOf(const Shape& shape) { return min(deepestSinking, sinkingShare * innerBall(shape).radius); }

int findSeparatingFaces(std::span<const Convex> pieces, const Convex& b, const ContactPatch& patch, float sinking,
                        SharedPlane* planes) {
  const float step = min(flushHeight, stepShare * innerBall(b.shape).radius);
  const ContactPoint& deepest = deepestOf(patch);
  const Vec3 onA = pointOnA(patch, deepest);
  int count = 0;
  const auto offer = [&](const Vec3& normal, bool faceIsB) {
    const auto isSame = [&](const SharedPlane& plane) { return !differ(plane.normal, normal); };
    if (count == maxSharedPlanes || !differ(normal, patch.normal) || std::any_of(planes, planes + count, isSame))
      return;
    float top = -infinity;
    for (int i = 0; i < patch.count; ++i) top = max(top, dot(pointOnA(patch, patch.points[i]), normal));
    for (const Convex& piece : pieces) top = max(top, dot(support(piece, normal), normal));
    const float gap = dot(support(b, -normal), normal) - top;
    if (gap < -sinking) return;
    // A round side stays in the plane only while it is over a piece, or over a crack between two.
    const Convex& other = faceIsB ? pieces[0] : b;
    const bool rolls = curvedSideOf(other, faceIsB ? normal : -normal).polygon.count > 0;
    const float mostTilt = rolls ? min(slop / rollingRadius(other.shape), crackShare) : levelTilt;
    planes[count++] = {normal, patch.normal, gap, faceIsB, gap + step, mostTilt};
  };
  // A face can separate the shapes only if the other's point of contact is in front of it. A's faces come first, since
  // scenery does not tilt.
  for (const Convex& piece : pieces)
    forEachFaceSeen(piece, deepest.position, sinking, [&](const Vec3& normal) { offer(normal, false); });
  forEachFaceSeen(b, onA, sinking, [&](const Vec3& normal) { offer(-normal, true); });
  return count;
}

}  // namespace

int findSharedPlanes(const ColliderPair& pair, const ContactPatch& patch, float deepest, SharedPlane* planes) {
  const float sinking = min(deepest, sinkingOf(pair.b.shape));
  const TouchedPart touched(pair, pointOnA(patch, deepestOf(patch)), min(flushHeight, sinking));
  return touched.pieces().empty() ? 0 : findSeparatingFaces(touched.pieces(), pair.b, patch, sinking, planes);
}

bool SharedPlane::isHeldBy(const Convex& under, const Convex& over) const {
  const Core lower(under), upper(over);
  // Most pairs are side by side, which spares them GJK.
  const float deepest = deepestSinking + 2 * mostTilt * (outerRadius(over.shape) + outerRadius(under.shape));
  if (under.shape.type != ShapeType::plane && gapAlong(lower, upper, Vec3d(normal)) < -deepest) return false;
  const Separation found = separation(lower, upper, farthestSupport, normal);
  if (found.distance > farthestSupport || lengthSquared(found.normal - normal) > square(mostTilt)) return false;
  if (under.shape.type == ShapeType::plane) return true;

  // A contact that could be a ghost itself holds nothing, or two tiles ahead would make a wall of each other's sides.
  // The depth that another axis loses, over its angle, is about how far the two shapes lie on each other.
  // Test: "a floor of separate mesh blocks is not felt", in seams.test.js.
  const auto isRival = [&](const Vec3& axis, float gapOnAxis) {
    const float angle = length(axis - normal);
    return angle > levelTilt && min(found.distance, 0.0F) - gapOnAxis < angle * sinkingOf(over.shape) / 2;
  };
  if (isRival(patchNormal, float(gapAlong(lower, upper, Vec3d(patchNormal))))) return false;
  SharedPlane faces[maxSharedPlanes];
  const int count = findSeparatingFaces({&under, 1}, over, {found.normal, 1, {{found.pointB, found.distance}}},
                                        sinkingOf(over.shape), faces);
  return std::none_of(faces, faces + count, [&](const SharedPlane& face) { return isRival(face.normal, face.gap); });
}

bool SharedPlane::isHeldBy(const Placed& under, const Convex& over) const {
  const float range = max(farthestSupport, 0.0F);
  if (!under.isMesh()) return isHeldBy(under.asConvexNear({over.position, outerRadius(over.shape) + range}), over);
  bool held = false;
  under.asMesh().forEachTriangle(boundsAround(over, range),
                                 [&](const Vec3* corners, int) { held = held || isHeldBy(triangleAt(corners), over); });
  return held;
}

void SharedPlane::flatten(const ColliderPair& pair, ContactPatch& patch) const {
  const Vec3 towardsFace = faceIsB ? normal : -normal;
  Feature side;
  side.polygon.count = 0;
  if (!(faceIsB && pair.a.isMesh())) side = curvedSideOf(faceIsB ? pair.a.asConvex() : pair.b, towardsFace);

  ContactPoint points[maxPatchPoints];
  size_t count = 0;
  for (int i = 0; i < patch.count; ++i) {
    const Vec3 onA = pointOnA(patch, patch.points[i]);
    Vec3 onB = patch.points[i].position;
    float height = dot(onB - onA, normal);
    if (side.polygon.count > 0) {
      // The point slides over a curved side to where that is nearest the plane. Anywhere else it would stop it rolling.
      const Vec3 from = side.polygon.corners[0] + towardsFace * side.radius;
      const Vec3 along = side.polygon.corners[side.polygon.count - 1] - side.polygon.corners[0];
      const Vec3 nearest = from + along * clamp(dot(onB - from, along) / (lengthSquared(along) + tiny), 0.0F, 1.0F);
      height = dot(faceIsB ? onB - nearest : nearest - onA, normal);
      onB = faceIsB ? nearest + normal * height : nearest;
    }
    height = max(height, gap);
    // Where the shapes are farther apart than the plane says, B is beside A and not over it.
    if (patch.points[i].separation - max(height, 0.0F) <= farthestSupport - gap) points[count++] = {onB, height};
  }
  patch.normal = normal;
  patch.count = 0;
  if (count > 0) reducePoints({points, count}, mergeDistanceOf(pair.b.shape), patch);
}

}  // namespace engine
