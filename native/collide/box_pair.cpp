// Box against box, by the separating axis test (SAT) over fifteen axes, three to a SIMD register (Gottschalk 1996). For
// a face contact, the incident face is clipped in the plane of the reference face, all four edges at once.
#include "collide/pairs.h"
#include "geometry/tolerances.h"

namespace engine {
namespace {

/// Another axis must beat a face of the first box by a bias, which is this share of the second box's smallest half
/// extent and at most largestBias. The bias exceeds the unevenness of a stack at rest, whose normals therefore hold
/// still.
constexpr float biasShare = 4e-4F;
constexpr float largestBias = slop / 25;
/// The squared sine below which two edges are parallel and give no axis.
constexpr float parallelSquared = 1e-12F;

/// These rotate the first three lanes: lane i gets lane i + 1 from next(), and lane i + 2 from previous().
Float4 next(Float4 a) { return shuffle<1, 2, 0, 3>(a); }
Float4 previous(Float4 a) { return shuffle<2, 0, 1, 3>(a); }
Float4 crossLanes(Float4 a, Float4 b) { return next(a) * previous(b) - previous(a) * next(b); }
Float4 combine(const Float4* columns, Float4 v) {
  return columns[0] * splat<0>(v) + columns[1] * splat<1>(v) + columns[2] * splat<2>(v);
}
/// Returns the first of three lanes that holds `value`.
int laneOf(Float4 a, float value) { return __builtin_ctz(unsigned(bits(a == value) | 0b100)); }
float maxOfThree(Float4 a) { return max(a, max(next(a), previous(a)))[0]; }

/// A box, and the other box expressed in this box's frame.
struct BoxFrame {
  /// This box's axes, in the working frame.
  Float4 axes[3];
  Float4 position;
  Float4 half;
  Float4 otherAxes[3];
  Float4 otherCenter;

  explicit BoxFrame(const Convex& box)
      : axes{pack(box.rotation.x), pack(box.rotation.y), pack(box.rotation.z)},
        position(pack(box.position)),
        half(pack(box.shape.size)) {}

  /// Returns the gap between the boxes along each of this box's axes.
  Float4 faceGaps(Float4 otherHalf) const {
    const Float4 absAxes[] = {abs(otherAxes[0]), abs(otherAxes[1]), abs(otherAxes[2])};
    return abs(otherCenter) - half - combine(absAxes, otherHalf);
  }

  Float4 faceNormal(int axis) const { return mulSign(axes[axis], otherCenter[axis]); }
};

ENGINE_INLINE void transposeThree(const Float4* columns, Float4* rows) {
  Float4 spare = 0;
  for (int i = 0; i < 3; ++i) rows[i] = columns[i];
  transpose(rows[0], rows[1], rows[2], spare);
}

/// Collects contact points over the reference face, one point to a lane. In the face's coordinates, x and y run along
/// its sides from its centre, and z is the height above it.
struct FacePoints {
  Float4 origin, alongX, alongY, normal;
  float halfX, halfY, margin;
  ContactPoint points[3 * laneCount];
  int count = 0;
  Float4 lowest = infinity;

  void add(Mask4 wanted, const Vec3x4& local) {
    wanted = wanted & (local.z <= margin);
    lowest = min(lowest, select(wanted, local.z, infinity));
    const Float4 x = clamp(local.x, -halfX, halfX);
    const Float4 y = clamp(local.y, -halfY, halfY);
    for (int lanes = bits(wanted); lanes != 0;) {
      const int i = popLane(lanes);
      points[count++] = {xyz(origin + alongX * x[i] + alongY * y[i] + normal * local.z[i]), local.z[i]};
    }
  }
};

/// Fills the patch by clipping the other box's incident face to the reference face of `box`. Returns the lowest point's
/// separation, or infinity if there is no point.
float clipFaces(const BoxFrame& box, int axis, Float4 otherHalf, float margin, float bias, float mergeDistance,
                ContactPatch& patch) {
  static constexpr int cycle[] = {0, 1, 2, 0, 1};
  const int axisX = cycle[axis + 1];
  const int axisY = cycle[axis + 2];
  const float side = mulSign(1, box.otherCenter[axis]);
  const auto toFace = [&](Float4 v) { return Vec3{v[axisX], v[axisY], v[axis] * side}; };

  const Float4 facing = abs(Float4(box.otherAxes[0][axis], box.otherAxes[1][axis], box.otherAxes[2][axis], 0));
  const int otherAxis = laneOf(facing, maxOfThree(facing));
  const auto otherSide = [&](int step) {
    const int index = cycle[otherAxis + step];
    return toFace(box.otherAxes[index]) * otherHalf[index];
  };
  const Vec3 out = otherSide(0);
  const Vec3 u = otherSide(1);
  const Vec3 v = otherSide(2);
  const Vec3 center = toFace(box.otherCenter) - out * mulSign(1, out.z) - Vec3{0, 0, box.half[axis]};
  const Float4 signsU(1, -1, -1, 1);
  const Float4 signsV(1, 1, -1, -1);
  const Vec3x4 corners = Vec3x4(center) + Vec3x4(u) * signsU + Vec3x4(v) * signsV;

  FacePoints face;
  face.normal = box.faceNormal(axis);
  face.origin = box.position + face.normal * box.half[axis];
  face.alongX = box.axes[axisX];
  face.alongY = box.axes[axisY];
  face.halfX = box.half[axisX];
  face.halfY = box.half[axisY];
  face.margin = margin;

  // The reference face is widened by the bias, so that edges which are flush with it lie clearly inside.
  const Float4 limitX = face.halfX + bias;
  const Float4 limitY = face.halfY + bias;
  const Mask4 inside = (abs(corners.x) <= limitX) & (abs(corners.y) <= limitY);
  if (all(inside)) {
    face.add(inside, corners);
  } else {
    // Find where each incident edge enters and leaves the reference face (Liang and Barsky 1984).
    const Vec3x4 edges = Vec3x4(u) * Float4(-2, 0, 2, 0) + Vec3x4(v) * Float4(0, -2, 0, 2);
    const Float4 perX = Float4(1) / max(abs(edges.x), Float4(tiny));
    const Float4 perY = Float4(1) / max(abs(edges.y), Float4(tiny));
    const Float4 fromX = mulSign(corners.x, edges.x);
    const Float4 fromY = mulSign(corners.y, edges.y);
    const Float4 enter = max(max((-limitX - fromX) * perX, (-limitY - fromY) * perY), Float4(0));
    const Float4 leave = min((limitX - fromX) * perX, (limitY - fromY) * perY);
    const Mask4 crosses = enter <= min(leave, Float4(1));
    face.add(crosses, corners + edges * enter);
    face.add(crosses & (leave < 1), corners + edges * leave);

    // Add the reference face's corners that lie under the incident face, testing them in the incident face's
    // coordinates.
    const Float4 x = limitX * signsU - center.x;
    const Float4 y = limitY * signsV - center.y;
    const float perArea = 1 / (u.x * v.y - u.y * v.x);
    const Float4 alongU = (x * v.y - y * v.x) * perArea;
    const Float4 alongV = (y * u.x - x * u.y) * perArea;
    face.add(max(abs(alongU), abs(alongV)) < 1,
             {limitX * signsU, limitY * signsV, alongU * u.z + alongV * v.z + center.z});
  }
  patch.normal = xyz(face.normal);
  if (face.count > 0) reducePoints({face.points, size_t(face.count)}, mergeDistance, patch);
  return minAcross(face.lowest)[0];
}

/// Returns the centre of the box's edge that runs along `axis` and is farthest along a direction.
Vec3 edgeCenter(const Convex& box, int axis, const Vec3& direction) {
  const Float4 corner = mulSign(pack(box.shape.size), pack(mulTransposed(box.rotation, direction)));
  return box.position + box.rotation * xyz(keep(!(Float4(0, 1, 2, 3) == float(axis)), corner));
}

/// Builds the patch of an edge-edge contact, whose edges are `gap` apart along the patch's normal.
float crossEdges(const Convex& a, int axisA, const Convex& b, int axisB, float gap, float margin, ContactPatch& patch) {
  const Vec3 normal = patch.normal;
  const Vec3 centerB = edgeCenter(b, axisB, -normal);
  const Vec3 halfB = b.rotation[axisB] * b.shape.size[axisB];
  const SegmentParameters parameters =
      nearestOnSegments(centerB - edgeCenter(a, axisA, normal), a.rotation[axisA] * a.shape.size[axisA], halfB);
  if (max(abs(parameters.a), abs(parameters.b)) >= 1) return collideConvexes(a, b, margin, normal, patch);
  const Vec3 onB = centerB + halfB * parameters.b;
  return buildPatch(a, b, {gap, normal, onB - normal * gap, onB}, margin, patch);
}

}  // namespace

float collideBoxes(const Convex& a, const Convex& b, float margin, ContactPatch& patch) {
  BoxFrame fromA(a);
  BoxFrame fromB(b);
  Float4 intoA[3];
  transposeThree(fromA.axes, intoA);
  for (int i = 0; i < 3; ++i) fromA.otherAxes[i] = combine(intoA, fromB.axes[i]);
  fromA.otherCenter = combine(intoA, fromB.position - fromA.position);
  transposeThree(fromA.otherAxes, fromB.otherAxes);
  fromB.otherCenter = -combine(fromB.otherAxes, fromA.otherCenter);

  const float bias = min(biasShare * minComponent(b.shape.size), largestBias);
  const Float4 gapsA = fromA.faceGaps(fromB.half);
  const Float4 gapsB = fromB.faceGaps(fromA.half);
  const float gapA = maxOfThree(gapsA);
  const float gapB = maxOfThree(gapsB);
  const bool onB = gapB > gapA + bias;
  const BoxFrame& reference = onB ? fromB : fromA;
  const float faceGap = onB ? gapB : gapA;
  const int faceAxis = laneOf(onB ? gapsB : gapsA, faceGap);
  patch.normal = xyz(reference.faceNormal(faceAxis) * (onB ? -1.0F : 1.0F));
  if (faceGap > margin) return faceGap;

  // Lane i of group j tests A's axis i crossed with B's axis j. A perfect rotation would let B's own axes stand for
  // their cross products. True cross products are used for B's extent, so that the gap is right even along an axis that
  // is mostly rounding error.
  const Float4* axes = fromA.otherAxes;
  const Float4 spans[] = {abs(crossLanes(axes[1], axes[2])), abs(crossLanes(axes[2], axes[0])),
                          abs(crossLanes(axes[0], axes[1]))};
  const auto edgeGaps = [&](Float4 axis, Float4 extentB) {
    const Float4 squared = square(next(axis)) + square(previous(axis));
    const Float4 extentA = next(fromA.half) * abs(previous(axis)) + previous(fromA.half) * abs(next(axis));
    const Float4 gaps = (abs(crossLanes(axis, fromA.otherCenter)) - extentA - extentB) / sqrt(squared);
    return select(squared > parallelSquared, gaps, -infinity);
  };
  const Vec3& half = b.shape.size;
  const Float4 gaps[] = {edgeGaps(axes[0], spans[2] * half.y + spans[1] * half.z),
                         edgeGaps(axes[1], spans[2] * half.x + spans[0] * half.z),
                         edgeGaps(axes[2], spans[1] * half.x + spans[0] * half.y)};
  const Float4 bestGaps = max(gaps[0], max(gaps[1], gaps[2]));
  const float edgeGap = maxOfThree(bestGaps);
  if (edgeGap > faceGap + bias) {
    const int axisA = laneOf(bestGaps, edgeGap);
    const int axisB = laneOf({gaps[0][axisA], gaps[1][axisA], gaps[2][axisA], 0}, edgeGap);
    const Vec3 local = normalize(cross(Mat3::identity()[axisA], xyz(axes[axisB])));
    patch.normal = a.rotation * (local * mulSign(1, dot(local, xyz(fromA.otherCenter))));
    return edgeGap > margin ? edgeGap : crossEdges(a, axisA, b, axisB, edgeGap, margin, patch);
  }

  const float mergeDistance = min(mergeDistanceOf(a.shape), mergeDistanceOf(b.shape));
  const float lowest =
      clipFaces(reference, faceAxis, onB ? fromA.half : fromB.half, margin, bias, mergeDistance, patch);
  if (onB) reverse(patch);
  if (lowest <= max(faceGap, edgeGap) + bias) return lowest;
  // Boxes that are apart may be closest at two corners, or at a corner and an edge. SAT has no such axis, so GJK takes
  // over.
  patch.count = 0;
  return collideConvexes(a, b, margin, patch.normal, patch);
}

}  // namespace engine
