// Shape casts and overlaps. An overlap is a cast that goes nowhere, so the two agree on what merely touches.
#include <algorithm>

#include "collide/collide.h"
#include "collide/core.h"
#include "collide/round_distance.h"
#include "query/search.h"

namespace engine {
namespace {

/// A cosine below this is the rounding error of a normal at right angles to the path.
constexpr float parallel = 1e-6F;
/// A real hit shows in one or two steps. Only a curved graze takes more, and halves what is left with each.
constexpr int maxGrazeSteps = 16;
/// A penetration that GJK finds deeper than this, in metres, needs no check against the faces.
constexpr float surelyDeep = 0.1F;

/// Returns whether a flat face of A is a separating plane: B is in front of it or merely touches it, and `velocity`
/// does not take B into it. Faces that B leaves faster than `mostLeaving` are skipped.
bool faceKeepsOut(const Core& a, const Core& b, const Vec3& velocity, float mostLeaving) {
  const Shape& shape = a.convex.shape;
  // GJK already starts from the face of a plane or a triangle, and a round shape has no face.
  if (shape.type < ShapeType::box || shape.type > ShapeType::hull) return false;
  const bool isHull = shape.type == ShapeType::hull;
  const Mat3& axes = a.convex.rotation;
  for (int i = 0; i < (isHull ? shape.hull->faces.size() : 6); ++i) {
    const Vec3 normal =
        isHull ? axes * normalize(shape.hull->faces[i].normal / shape.size) : axes[i / 2] * (i % 2 == 0 ? 1.0F : -1.0F);
    const float leaving = dot(normal, velocity);
    if (leaving > -parallel && leaving < mostLeaving && gapAlong(a, b, Vec3d(normal)) > -touchingDepth) return true;
  }
  return false;
}

/// Tests the faces of both shapes. Where two edges overlap only a little, GJK may end on the second least penetration.
/// That would sink a crate that stands beside a seam in the floor into the next tile.
bool anyFaceKeepsOut(const Core& fixed, const Core& moving, const Vec3& direction, float mostLeaving) {
  return fixed.convex.shape.type != ShapeType::plane &&
         (faceKeepsOut(fixed, moving, direction, mostLeaving) || faceKeepsOut(moving, fixed, -direction, mostLeaving));
}

bool overlaps(const Convex& target, const Convex& shape) {
  if (Separation gap; separationOfEnd(target, shape, Vec3d(shape.position), gap)) return gap.distance < -touchingDepth;
  if (shape.shape.type == ShapeType::sphere && target.shape.type < ShapeType::plane) {
    // A sphere has no edges to catch on, and collide() has a closed form for one whose centre is inside a box.
    ContactPatch patch;
    return collide(target, shape, 0, {}, patch) < -touchingDepth;
  }
  const Core a(target);
  const Core b(shape);
  const float depth = -separation(a, b, 0, {}).distance;
  return depth > surelyDeep || (depth > touchingDepth && !anyFaceKeepsOut(a, b, {}, infinity));
}

/// Returns whether a shape that meets the target at `hit` can go on for ever and merely touch it. Without this, a crate
/// that slides over a floor would have a ghost collision with the edge of each tile or triangle.
bool onlyGrazes(const Convex& target, const Convex& moving, const Vec3& direction, const CastHit& hit) {
  // A round shape's surface curves away no faster than its radius allows, so if it comes in steeply it must sink in.
  const float steepness = square(dot(hit.normal, direction)) * coreRadius(moving.shape);
  if (hit.t > 0 && steepness > 10 * touchingDepth) return false;
  double distance = hit.t;
  const Core fixed(target);
  Core ahead(moving);
  // If the shape arrives from a distance, a face that keeps it out can only be parallel to the path.
  if (anyFaceKeepsOut(fixed, ahead, direction, distance > 0 ? parallel : infinity)) return true;
  // Continue the cast by conservative advancement, to where the gap along the current normal has sunk to touchingDepth.
  for (int step = 0; step < maxGrazeSteps; ++step) {
    ahead.position = Vec3d(moving.position) + Vec3d(direction) * distance;
    const Separation nearest = separation(fixed, ahead, infinity, {});
    if (nearest.distance < -0.9F * touchingDepth) return false;
    const float approach = -dot(nearest.normal, direction);
    if (approach < parallel) return true;
    distance += (nearest.distance + touchingDepth) / approach;
  }
  return false;
}

class ShapeSearch final : public Search {
 public:
  ShapeSearch(const QueryScope& scope, const QueryShape& shape, const Ray& path)
      : Search(scope, path, boundsOf(shape.shape, toMatrix(shape.rotation))),
        shape_{shape.shape, toMatrix(shape.rotation), {}},
        isTiny_(innerBall(shape.shape).radius < 2 * touchingDepth) {}

 private:
  bool stays() const { return path_.direction == Vec3{}; }

  Hit measure(const Placed& placed, float limit) const override {
    if (!placed.isMesh()) return measure(Target(placed), limit);
    const PlacedMesh mesh = placed.asMesh();
    const PlacedMesh::TerrainSample terrain = mesh.sampleTerrain(shape_.rotation * innerBall(shape_.shape).center);
    if (terrain.region == PlacedMesh::TerrainSample::buried) return {{}, terrain.up, 0};
    Hit first;
    const auto visit = [&](const Vec3* corners, int triangle, float within) {
      keepFirst(first, measure(Target(corners), within), triangle);
      return stays() && first.distance == 0 ? -1 : min(within, withEpsilon(first.distance));
    };
    mesh.castTriangles(bounds_.center(), path_.direction, limit, bounds_.halfSize() + uniform(touchingDepth), visit);
    return first;
  }

  Hit measure(const Target& target, float limit) const {
    Convex moving = shape_;
    moving.position = target.origin;
    if (stays()) return {.distance = overlaps(target.convex, moving) ? 0 : infinity};
    const CastHit hit = castShape(target.convex, moving, path_.direction, limit);
    if (!hit || (!isTiny_ && onlyGrazes(target.convex, moving, path_.direction, hit))) return {};
    return {Vec3d(hit.point) - Vec3d(target.origin), hit.normal, hit.t};
  }

  Convex shape_;
  /// The shape is so thin that it could pass through a triangle while merely touching it.
  bool isTiny_;
};

/// Measures each overlap as a negative distance.
class PenetrationSearch final : public Search {
 public:
  PenetrationSearch(const QueryScope& scope, const QueryShape& shape, const Vec3d& position)
      : Search(scope, {position, {}, 0}, boundsOf(shape.shape, toMatrix(shape.rotation))),
        shape_{shape.shape, toMatrix(shape.rotation), {}} {}

 private:
  Hit measure(const Placed& placed, float /*limit*/) const override {
    if (!placed.isMesh()) return measure(Target(placed), {});
    const PlacedMesh mesh = placed.asMesh();
    const Vec3 center = centerOf(shape_);
    if (const PlacedMesh::TerrainSample terrain = mesh.sampleTerrain(center); terrain.region == terrain.buried) {
      const Vec3 surface = center + terrain.up * terrain.depth;
      return {Vec3d(surface), terrain.up, dot(support(shape_, -terrain.up) - surface, terrain.up)};
    }
    Vec3 face, unused;
    const Hit deepest = deepestIn(mesh, {}, face);
    if (deepest.triangle == noId || deepestIn(mesh, deepest.normal * -deepest.distance, unused).triangle == noId)
      return deepest;
    // The shortest way out of one triangle may be across its edge, into the next. Then the way out is along the face.
    const Vec3 point(deepest.point);
    face = normalize(face * mulSign(1, dot(center - point, face)));
    return {deepest.point, face, min(dot(support(shape_, -face) - point, face), deepest.distance),
            noId,          noId, deepest.triangle};
  }

  /// Returns the triangle that is deepest in the shape once that has moved by `shift`, and sets `face` along its
  /// normal.
  Hit deepestIn(const PlacedMesh& mesh, const Vec3& shift, Vec3& face) const {
    Hit deepest;
    mesh.forEachTriangle({bounds_.lower + shift, bounds_.upper + shift}, [&](const Vec3* corners, int triangle) {
      keepFirst(deepest, measure(Target(corners), shift), triangle);
      if (deepest.triangle == triangle) face = cross(corners[1] - corners[0], corners[2] - corners[0]);
    });
    return deepest;
  }

  Hit measure(const Target& target, const Vec3& shift) const {
    Convex shape = shape_;
    shape.position = target.origin + shift;
    if (!overlaps(target.convex, shape)) return {};
    const Separation gap = separation(target.convex, shape);
    return {Vec3d(gap.pointA) - Vec3d(target.origin), gap.normal, min(gap.distance, 0.0F)};
  }

  Convex shape_;
};

}  // namespace

Hit castShape(const QueryScope& scope, const QueryShape& shape, const Ray& path) {
  return ShapeSearch(scope, shape, path).closest();
}

void castShapeAll(const QueryScope& scope, const QueryShape& shape, const Ray& path, Array<Hit>& hits, int most) {
  ShapeSearch(scope, shape, path).listHits(hits, most);
}

void overlap(const QueryScope& scope, const QueryShape& shape, const Vec3d& position, Array<Id>& bodies) {
  ShapeSearch(scope, shape, {position, {}, 0}).listBodies(bodies);
}

void penetrations(const QueryScope& scope, const QueryShape& shape, const Vec3d& position, Array<Hit>& hits) {
  PenetrationSearch(scope, shape, position).listHits(hits);
  std::ranges::reverse(hits);
}

}  // namespace engine
