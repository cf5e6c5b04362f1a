#include "vehicle/wheel_cast.h"

#include "collide/core.h"
#include "geometry/tolerances.h"
#include "model/surface.h"

namespace engine {
namespace {

/// An edge must beat a face by this share of the radius. On a flat floor the two tie, and the face's normal is exact.
constexpr float edgeHandicap = 2e-3F;

/// The wheel's contacts with four triangles, in its own frame: x along the axle, y up the strut and z ahead.
struct Touches {
  Float4 compression;
  Vec3x4 normal;
};

/// Returns the point of the wheel that is deepest along a normal.
template <class T>
Vector3<T> deepestPoint(const WheelCast& cast, const Vector3<T>& normal) {
  const T scale = -cast.radius / sqrt(square(normal.y) + square(normal.z) + tiny);
  return {mulSign(T(-cast.halfWidth), normal.x), normal.y * scale, normal.z * scale};
}

/// Raises `best` where the wheel rests higher on the edge from p to q. Seen along the axle, the part of the edge that
/// lies within the wheel's width is a segment and the wheel is a circle. That circle touches a point (z, y) at the
/// compression y + √(r² - z²), which is greatest where the segment's tangent is the circle's, or else at an end.
void touchEdge(const WheelCast& cast, const Vec3x4& p, const Vec3x4& q, Touches& best) {
  const Vec3x4 d = q - p;
  const Float4 perX = 1 / (abs(d.x) + tiny);
  const Float4 middle = mulSign(-p.x, d.x) * perX;
  const Float4 first = max(0, middle - cast.halfWidth * perX);
  const Float4 last = min(1, middle + cast.halfWidth * perX);
  const Float4 tangentZ = cast.radius * d.y / sqrt(square(d.y) + square(d.z) + tiny);
  const Float4 t = clamp((tangentZ - mulSign(p.z, d.z)) / (abs(d.z) + tiny), first, last);
  const Float4 z = p.z + d.z * t;
  const Float4 below = sqrt(max(square(cast.radius) - square(z), 0));
  const Float4 compression = p.y + d.y * t + below - edgeHandicap * cast.radius;
  const Mask4 isBetter = (first <= last) & (below > leastGroundCosine * cast.radius) & (compression > best.compression);
  best = {select(isBetter, compression, best.compression),
          select(isBetter, Vec3x4{0, below, -z} * Float4(1 / cast.radius), best.normal)};
}

/// Casts the wheel at the triangles of a leaf. It touches one either with its deepest point, inside the face, or on an
/// edge. A steep triangle is passed over, since the edge at the top of a kerb belongs to the level triangle too.
void castAtLeaf(const WheelCast& cast, const PlacedMesh& mesh, Id leaf, WheelHit& hit) {
  const Trianglex4 triangles = mesh.trianglesOf(leaf);
  int lanes = PlacedMesh::overlappingLanes(triangles, cast.swept);
  if (lanes == 0) return;
  const Matrix3<Float4> axes{Vec3x4(cast.axes.x), Vec3x4(cast.axes.y), Vec3x4(cast.axes.z)};
  const Vec3x4 corners[] = {mulTransposed(axes, triangles.a), mulTransposed(axes, triangles.b),
                            mulTransposed(axes, triangles.c), corners[0]};
  const Vec3x4 winding = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const Vec3x4 normal = winding * mulSign(1 / (length(winding) + tiny), winding.y);
  const Vec3x4 deepest = deepestPoint(cast, normal);
  // The wheel cannot rest higher on a triangle than on its plane.
  const Float4 onPlane = dot(normal, corners[0] - deepest) / normal.y;
  lanes &= mesh.source().usedLanes(leaf) & bits((normal.y > leastGroundCosine) & (onPlane > hit.compression));
  if (lanes == 0) return;

  Float4 leastArea = infinity;
  for (int edge = 0; edge < 3; ++edge) {
    const Float4 area = cross(corners[edge + 1] - corners[edge], deepest - corners[edge]).y;
    leastArea = min(leastArea, mulSign(area, winding.y));
  }
  Touches touches{select(leastArea >= 0, onPlane, -infinity), normal};
  const Float4 onFace = maxAcross(select(onPlane <= cast.top, touches.compression, -infinity));
  if ((lanes & bits((leastArea < 0) & (onPlane - edgeHandicap * cast.radius > max(onFace, hit.compression)))) != 0) {
    for (int edge = 0; edge < 3; ++edge) touchEdge(cast, corners[edge], corners[edge + 1], touches);
  }
  for (lanes &= bits((touches.compression > hit.compression) & (touches.compression <= cast.top)); lanes != 0;) {
    const int i = popLane(lanes);
    if (laneAt(touches.compression, i) <= hit.compression) continue;
    hit.compression = laneAt(touches.compression, i);
    hit.normal = cast.axes * laneAt(touches.normal, i);
    hit.triangle = mesh.source().sourceIndex(leaf, i);
  }
}

void castAtConvex(const WheelCast& cast, const Convex& target, WheelHit& hit) {
  const Mat3& axes = cast.axes;
  float compression;
  Vec3 normal;
  if (target.shape.type == ShapeType::plane) {
    normal = planeNormal(target);
    const Vec3 deepest = axes * deepestPoint(cast, mulTransposed(axes, normal));
    compression = dot(normal, target.position - deepest) / dot(normal, axes.y);
  } else {
    const Convex wheel{{ShapeType::cylinder, {cast.radius, cast.halfWidth, cast.radius}, 0, {}},
                       {axes.z, axes.x, axes.y},
                       axes.y * cast.top};
    const CastHit found = castShape(target, wheel, -axes.y, cast.top - hit.compression);
    compression = cast.top - found.t;
    normal = found.normal;
  }
  if (compression > hit.compression && compression < cast.top && dot(normal, axes.y) > leastGroundCosine)
    hit = {compression, normal};
}

}  // namespace

void WheelCast::begin() {
  const Vec3 rim = axes.y * axes.y + axes.z * axes.z;
  const Vec3 halfSize = Vec3{sqrt(rim.x), sqrt(rim.y), sqrt(rim.z)} * radius + abs(axes.x) * halfWidth;
  swept = stretch(Aabb::around(axes.y * top, halfSize), axes.y * (bottom - top));
}

void WheelCast::castAt(const Model& model, Id body, Id collider) {
  const Placed placed = place(model, model.bodies[body], model.colliders[collider], origin);
  WheelHit found{bottom};
  if (placed.isMesh()) {
    const PlacedMesh mesh = placed.asMesh();
    mesh.forEachLeaf(swept, [&](Id leaf) { castAtLeaf(*this, mesh, leaf, found); });
  } else if (overlap(placed.bounds(), swept)) {
    castAtConvex(*this, placed.asConvexNear({swept.center(), length(swept.halfSize())}), found);
  }
  if (found.compression == bottom || std::pair(found.compression, collider) < std::pair(hit.compression, hit.collider))
    return;
  const Collider& record = model.colliders[collider];
  if (record.isOneWay && (found.compression > travel || !blocksAlong(model, model.bodies[body], record, found.normal)))
    return;
  hit = {found.compression, found.normal, body, collider, found.triangle};
}

float WheelCast::overstatementAfter(const Model& model, const Vec3& move) const {
  const float rise = -dot(move, hit.normal) / dot(hit.normal, axes.y);
  const float expected = hit.compression + rise;
  if (expected <= travel || rise <= slop) return 0;
  WheelCast ahead{origin + Vec3d(move), axes, radius, halfWidth, infinity, expected + radius, hit.compression - slop};
  ahead.begin();
  ahead.castAt(model, hit.body, hit.collider);
  return clamp(expected - ahead.hit.compression, 0, rise);
}

}  // namespace engine
