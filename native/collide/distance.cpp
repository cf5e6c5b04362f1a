// The signed distance is the greatest gap along any direction, and one search finds it on either side of zero. While
// the cores are apart it is GJK. Once they touch, it measures from a point just outside B - A, along the best normal so
// far, in place of the origin. The way from there to B - A has a gap no worse, so the point moves with every gain, and
// it comes to rest over a face. That face is the nearest one around; in a deep overlap other starts are tried too.
#include "collide/distance.h"

#include "collide/core.h"
#include "collide/simplex.h"
#include "geometry/tolerances.h"

namespace engine {
namespace {

/// How far outside B - A the search stands: well above the rounding of a large hull's corners, and small enough that it
/// is over a face after a step or two.
constexpr double standOff = 1e-4;
/// The error that is accepted, as a share of the smaller shape's size. A curved surface's normal is then within 0.2°.
constexpr float precision = 4e-6F;
/// Without a curved core the search ends on the exact answer, a step or so later.
constexpr float flatPrecision = precision / 100;
/// Sizes outside this range make the search no stricter and no laxer.
constexpr float smallestSize = 0.005F;
constexpr float largestSize = 0.5F;
/// Polyhedra take about six steps and ellipsoids twenty. Only deep overlaps of curved shapes come near this.
constexpr int maxSteps = 100;
/// Another start is followed up if it is less than this many times as deep. Deeper ones seldom end anywhere better.
constexpr double worthClimbing = 4;

bool isCurved(const Shape& shape) {
  return shape.type == ShapeType::ellipsoid || shape.type == ShapeType::cylinder || shape.type == ShapeType::cone;
}

Vec3d cornerOf(const Core& triangle, int index) {
  return triangle.position + triangle.linear * Vec3d(triangle.convex.shape.corners[index]);
}

/// Half the sides of the box around the core, along its own axes. A triangle counts as flat and endless.
Vec3 halfSizeOf(const Shape& shape) {
  if (shape.type == ShapeType::triangle) return {farAway, 0, farAway};
  if (shape.type == ShapeType::hull) return shape.hull->bounds.halfSize() * abs(shape.size);
  return abs(shape.size) - uniform(coreRadius(shape)) + Vec3{0, shape.halfHeight, 0};
}

Vec3d centerOf(const Core& core) {
  const Shape& shape = core.convex.shape;
  if (shape.type == ShapeType::triangle) return (cornerOf(core, 0) + cornerOf(core, 1) + cornerOf(core, 2)) / 3.0;
  return shape.type == ShapeType::hull ? core.position + core.linear * Vec3d(shape.hull->centroid) : core.position;
}

/// The normal, of any length, of the face of a triangle or hull that `point` is farthest in front of.
Vec3d faceTowards(const Core& core, const Vec3d& point) {
  const Shape& shape = core.convex.shape;
  if (shape.type == ShapeType::triangle) {
    const Vec3d first = cornerOf(core, 0);
    const Vec3d normal = cross(cornerOf(core, 1) - first, cornerOf(core, 2) - first);
    return dot(normal, point - first) < 0 ? -normal : normal;
  }
  const Vec3 shrink = uniform(1.0F) / shape.size;
  const Vec3 local = mulTransposed(core.convex.rotation, Vec3(point - core.position)) * shrink;
  Vec3 best{};
  float farthest = -infinity;
  for (const HullFace& face : shape.hull->faces) {
    const float distance = (dot(face.normal, local) - face.offset) / length(face.normal * shrink);
    if (distance > farthest) {
      farthest = distance;
      best = face.normal;
    }
  }
  return Vec3d(core.convex.rotation * (best * shrink));
}

/// Directions along which a shape has long edges: a triangle's three, or the longest axis. Returns how many.
int longEdges(const Core& core, Vec3d* edges) {
  if (core.convex.shape.type == ShapeType::triangle) {
    for (int i = 0; i < 3; ++i) edges[i] = cornerOf(core, (i + 1) % 3) - cornerOf(core, i);
    return 3;
  }
  const Vec3 half = halfSizeOf(core.convex.shape);
  edges[0] = Vec3d(core.convex.rotation[half.y >= max(half.x, half.z) ? 1 : half.x >= half.z ? 0 : 2]);
  return 1;
}

/// The best direction found so far, and the gap between the cores along it.
class Search {
 public:
  Search(const Core& a, const Core& b, double tolerance) : a_(a), b_(b), tolerance_(tolerance) {}

  double gap() const { return gap_; }

  /// Begins again from `direction`, which has any length, if its gap is the best yet.
  void consider(const Vec3d& direction) {
    const double size = length(direction);
    if (!(size > tiny)) return;
    const Vec3d normal = direction / size;
    const Vec3d onA = a_.support(normal);
    const Vec3d difference = b_.support(-normal) - onA;
    if (dot(normal, difference) <= gap_) return;
    normal_ = normal;
    gap_ = dot(normal, difference);
    simplex_.clear();
    simplex_.add(onA, difference);
  }

  /// Tries the directions in which an overlap is most often shallowest.
  void considerLikelyNormals() {
    const Vec3d centers[] = {centerOf(a_), centerOf(b_)};
    const Vec3d between = centers[1] - centers[0];
    const auto considerAxis = [&](const Vec3d& axis) { consider(dot(axis, between) < 0 ? -axis : axis); };
    for (int side = 0; side < 2; ++side) {
      const Core& core = side == 0 ? a_ : b_;
      const ShapeType type = core.convex.shape.type;
      const double outwards = side == 0 ? 1 : -1;
      if (type >= ShapeType::hull) {
        const Vec3d face = faceTowards(core, centers[1 - side]);
        consider(face * outwards);
        if (type == ShapeType::triangle) consider(face * -outwards);
      }
      if (type == ShapeType::cone) {
        static constexpr Vec3 unitNormals[] = {{0, -1, 0}, {2, 1, 0}, {-2, 1, 0}, {0, 1, 2}, {0, 1, -2}};
        for (const Vec3& normal : unitNormals) {
          consider(Vec3d(core.convex.rotation * (normal / core.convex.shape.size)) * outwards);
        }
      } else if (type != ShapeType::triangle) {
        for (int axis = 0; axis < 3; ++axis) considerAxis(Vec3d(core.convex.rotation[axis]));
      }
    }
    Vec3d edgesA[3];
    Vec3d edgesB[3];
    const int countA = longEdges(a_, edgesA);
    const int countB = longEdges(b_, edgesB);
    for (int i = 0; i < countA * countB; ++i) considerAxis(cross(edgesA[i % countA], edgesB[i / countA]));
    consider(between);
  }

  /// Improves the normal until nothing nearby is better, or the gap exceeds `limit`.
  void climb(double limit, bool touching) {
    for (int step = 0; step < maxSteps && gap_ <= limit; ++step) {
      const double shift = touching ? min(gap_ - standOff, 0.0) : 0;
      const Vec3d from = normal_ * shift;
      const Vec3d way = simplex_.reduce(from);
      const double distance = length(way);
      if (!touching && distance < standOff) {
        touching = true;
        continue;
      }
      if (distance + shift - gap_ < tolerance_) return;

      const Vec3d normal = way / distance;
      const Vec3d onA = a_.support(normal);
      const Vec3d difference = b_.support(-normal) - onA;
      const double gap = dot(normal, difference);
      const bool nearer = distance - dot(normal, difference - from) > tolerance_ / 16;
      if (nearer && !simplex_.full()) simplex_.add(onA, difference);
      if (gap > gap_) {
        normal_ = normal;
        gap_ = gap;
      } else if (!nearer) {
        return;
      }
    }
  }

  Separation result() const {
    Vec3d onA;
    Vec3d onB;
    simplex_.findPoints(onA, onB);
    return {float(gap_ - a_.radius - b_.radius), Vec3(normal_), Vec3(onA + normal_ * double(a_.radius)),
            Vec3(onB - normal_ * double(b_.radius))};
  }

 private:
  const Core& a_;
  const Core& b_;
  double tolerance_;
  Vec3d normal_{0, 1, 0};
  double gap_ = -infinity;
  Simplex simplex_;
};

Separation fromPlane(const Core& plane, const Core& other) {
  const Vec3d normal(planeNormal(plane.convex));
  const Vec3d lowest = other.support(-normal) - normal * double(other.radius);
  const double height = dot(normal, lowest - plane.position);
  return {float(height), Vec3(normal), Vec3(lowest - normal * height), Vec3(lowest)};
}

Vec3d firstDirection(const Core& a, const Core& b) {
  if (a.convex.shape.type == ShapeType::triangle) return faceTowards(a, centerOf(b));
  if (b.convex.shape.type == ShapeType::triangle) return -faceTowards(b, centerOf(a));
  return centerOf(b) - centerOf(a);
}

}  // namespace

Separation separation(const Core& a, const Core& b, float limit, const Vec3& guess) {
  if (a.convex.shape.type == ShapeType::plane) return fromPlane(a, b);
  if (b.convex.shape.type == ShapeType::plane) {
    const Separation reversed = fromPlane(b, a);
    return {reversed.distance, -reversed.normal, reversed.pointB, reversed.pointA};
  }

  const Vec3 halfA = halfSizeOf(a.convex.shape);
  const Vec3 halfB = halfSizeOf(b.convex.shape);
  const float size = min(maxComponent(halfA) + a.radius, maxComponent(halfB) + b.radius);
  const bool curved = isCurved(a.convex.shape) || isCurved(b.convex.shape);
  const float tolerance = (curved ? precision : flatPrecision) * clamp(size, smallestSize, largestSize);
  Search search(a, b, tolerance);
  search.consider(guess == Vec3{} ? firstDirection(a, b) : Vec3d(guess));
  if (search.gap() == -infinity) search.consider({0, 1, 0});
  // With room for rounding, so that a search which stopped early reports more than the limit in float too.
  const double coreLimit = double(limit) + abs(limit) * precision + tolerance + a.radius + b.radius;
  search.climb(coreLimit, false);

  // An overlap that is a small part of the cores' thickness cannot be on the wrong side of them.
  const float shallow = clamp((minComponent(halfA) + minComponent(halfB)) / 50, tolerance, slop);
  if (search.gap() >= -shallow || search.gap() > coreLimit) return search.result();

  Search second(a, b, tolerance);
  second.considerLikelyNormals();
  if (second.gap() > search.gap() * worthClimbing) second.climb(coreLimit, true);
  return (second.gap() > search.gap() + tolerance ? second : search).result();
}

Separation separation(const Convex& a, const Convex& b, float limit, const Vec3& guess) {
  return separation(Core(a), Core(b), limit, guess);
}

}  // namespace engine
