// GJK distance, extended to shallow penetration.
//
// The signed distance is the greatest gap along any direction, and one iteration finds it on either side of zero. While
// the cores are apart, this is plain GJK. Once they touch, the query point moves from the origin to just outside the
// Minkowski difference B - A, along the best normal so far. The direction from there to B - A has a gap that is no
// worse, so the query point moves with every gain, until it rests over a face of B - A. That face is a local minimum of
// the penetration depth, which is what a resting contact wants. Any other overlap goes on to EPA for the global one.
#include "collide/distance.h"

#include <utility>

#include "collide/core.h"
#include "collide/core_geometry.h"
#include "collide/penetration.h"
#include "collide/simplex.h"
#include "geometry/tolerances.h"

namespace engine {
namespace {

/// How far outside B - A the query point stands, in metres. It is well above the rounding of a large hull's corners,
/// and small enough that the point is over a face after an iteration or two.
constexpr double standOff = 1e-4;
/// The error that is accepted, as a share of the smaller shape's size. A curved surface's normal is then within 0.2°.
constexpr float precision = 4e-6F;
/// Without a curved core, this tighter tolerance gives the exact answer for about one more iteration.
constexpr float flatPrecision = precision / 100;
/// The size that scales the tolerance is clamped to this range, in metres.
constexpr float smallestSize = 0.005F;
constexpr float largestSize = 0.5F;
/// Polyhedra take about six iterations and ellipsoids twenty. Only deep overlaps of curved shapes come near this limit.
constexpr int maxIterations = 100;
/// A guess within this sine (about 8°) of perpendicular to a cylinder's axis is taken to mean the cylinder's side.
constexpr float nearlyAcross = 0.14F;
/// A penetration below both this share of the cores' half thickness and deepestShallow is shallow.
constexpr float shallowShare = 0.03F;
constexpr float deepestShallow = 2 * slop;
/// A normal within this cosine (about 25°) of the guess belongs to the same contact.
constexpr double stillLikely = 0.9;

/// One run of GJK. It holds the simplex, the best normal so far, and the gap between the cores along that normal.
class Gjk {
 public:
  Gjk(const Core& a, const Core& b, double tolerance) : a_(a), b_(b), tolerance_(tolerance) {}

  double gap() const { return gap_; }
  const Vec3d& normal() const { return normal_; }

  /// Restarts from `direction`, which has any length, if its gap beats the best so far by more than `lead`.
  void tryDirection(const Vec3d& direction, double lead = 0) {
    const double size = length(direction);
    if (!(size > tiny)) return;
    const Vec3d normal = direction / size;
    const SimplexPoint point = supportPoint(normal);
    if (dot(normal, point.difference) <= gap_ + lead) return;
    normal_ = normal;
    gap_ = dot(normal, point.difference);
    simplex_.clear();
    simplex_.add(point);
  }

  /// Warm starts from a cached simplex, with a normal near `likely`. Returns false, for a cache that is of no use, if
  /// the cores overlap by more than `deepest`.
  bool warmStart(const SimplexCache& cache, const Vec3d& likely, double deepest) {
    SimplexPoint points[3];
    for (int i = 0; i < cache.count; ++i) {
      const Vec3d onA = a_.corner(cache.ofA[i]);
      points[i] = {onA, b_.corner(cache.ofB[i]) - onA, cache.ofA[i], cache.ofB[i]};
    }
    Vec3d normal = likely;
    if (cache.count == 3) {
      const Vec3d face =
          cross(points[1].difference - points[0].difference, points[2].difference - points[0].difference);
      const double along = dot(face, likely);
      if (square(along) > square(stillLikely) * lengthSquared(face)) normal = along < 0 ? -face : face;
    }
    tryDirection(normal);
    if (!(gap_ >= -deepest)) return false;
    simplex_.clear();
    for (const SimplexPoint& point : std::span(points, cache.count)) simplex_.add(point);
    return true;
  }

  /// A shortcut that spares most contacts the iteration. It applies when a flat face points nearly along `direction`,
  /// and the other shape's lowest point is over that face or at most `deepest` under it. It also applies when the face
  /// separates the shapes by more than `limit`. Returns whether it applied.
  bool tryFaceContact(bool faceIsB, const Vec3d& direction, double deepest, double limit) {
    const Core& owner = faceIsB ? b_ : a_;
    const Core& other = faceIsB ? a_ : b_;
    Vec3d out = faceIsB ? -direction : direction;
    if (!alignWithFace(owner, out)) return false;
    const Vec3d lowest = other.support(-out);
    const double height = dot(out, lowest - owner.support(out));
    const Vec3d foot = lowest - out * height;
    if (height <= limit && (height < -deepest || !isOnFace(owner, out, foot, float(max(-height, 0.0))))) return false;
    if (height < 0 && owner.convex.shape.type == ShapeType::triangle) {
      // A point under a triangle may have come round its edge, unless the line from it to its shape's centre crosses
      // the triangle.
      const Vec3d delta = centerOf(other) - lowest;
      const double rise = dot(out, delta);
      if (rise <= -height || !isOnFace(owner, out, lowest - delta * (height / rise), 0)) return false;
    }
    normal_ = faceIsB ? -out : out;
    gap_ = height;
    simplex_.add({faceIsB ? lowest : foot, normal_ * height, 0, 0});
    return true;
  }

  /// Runs GJK's main loop, which improves the normal until no nearby one is better or the gap exceeds `limit`.
  void iterate(double limit, bool touching) {
    for (int iteration = 0; iteration < maxIterations && gap_ <= limit; ++iteration) {
      const double shift = touching ? min(gap_ - standOff, 0.0) : 0;
      const Vec3d from = normal_ * shift;
      const Vec3d delta = simplex_.reduce(from);
      const double distance = length(delta);
      if (!touching && distance < tolerance_) {
        touching = true;
        continue;
      }
      if (distance + shift - gap_ < tolerance_) return;

      const Vec3d normal = delta / distance;
      const SimplexPoint point = supportPoint(normal);
      const double gap = dot(normal, point.difference);
      const bool nearer = distance - dot(normal, point.difference - from) > tolerance_ / 16;
      if (nearer && !simplex_.full()) simplex_.add(point);
      if (gap > gap_) {
        normal_ = normal;
        gap_ = gap;
      } else if (!nearer) {
        return;
      }
    }
  }

  /// Returns the separation. The cache is written only for a pair within `limit`, since it is of no use to any other.
  Separation result(SimplexCache* cache = nullptr, double limit = 0) const {
    if (cache != nullptr && gap_ <= limit) *cache = simplex_.toCache();
    Vec3d onA;
    Vec3d onB;
    simplex_.findPoints(onA, onB);
    return {float(gap_ - a_.radius - b_.radius), Vec3(normal_), Vec3(onA + normal_ * double(a_.radius)),
            Vec3(onB - normal_ * double(b_.radius))};
  }

 private:
  ENGINE_INLINE SimplexPoint supportPoint(const Vec3d& normal) const {
    SimplexPoint point;
    point.onA = a_.support(normal, point.cornerOfA);
    point.difference = b_.support(-normal, point.cornerOfB) - point.onA;
    return point;
  }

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
  if (a.convex.shape.type == ShapeType::triangle) return normalTowards(a, centerOf(b));
  if (b.convex.shape.type == ShapeType::triangle) return -normalTowards(b, centerOf(a));
  return centerOf(b) - centerOf(a);
}

Separation coreSeparation(const Core& a, const Core& b, float limit, const Vec3& guess, SimplexCache* cache) {
  const float sizeA = maxComponent(halfSizeOf(a.convex.shape));
  const float sizeB = maxComponent(halfSizeOf(b.convex.shape));
  const float size = min(sizeA + a.radius, sizeB + b.radius);
  const bool curved = isCurved(a.convex.shape) || isCurved(b.convex.shape);
  const SimplexCache earlier = cache != nullptr ? std::exchange(*cache, {}) : SimplexCache{};
  if (curved) cache = nullptr;
  const float tolerance = (curved ? precision : flatPrecision) * clamp(size, smallestSize, largestSize);
  Gjk gjk(a, b, tolerance);
  const Vec3d start = normalize(guess == Vec3{} ? firstDirection(a, b) : Vec3d(guess));
  // Without a guess there is no earlier contact to continue, so no overlap counts as shallow.
  const float halfThickness = guess == Vec3{} ? 0 : halfThicknessOf(a.convex.shape) + halfThicknessOf(b.convex.shape);
  const float shallow = clamp(halfThickness * shallowShare, tolerance, deepestShallow);
  // The limit allows for rounding, so that a run which stops early reports more than `limit` in float too.
  const double coreLimit = double(limit) + abs(limit) * precision + tolerance + a.radius + b.radius;
  const bool largerIsB = sizeB > sizeA;
  if (gjk.tryFaceContact(largerIsB, start, shallow, coreLimit) ||
      gjk.tryFaceContact(!largerIsB, start, shallow, coreLimit)) {
    return gjk.result();
  }

  const bool warmStarted = !curved && earlier.count > 0 && gjk.warmStart(earlier, start, shallow);
  if (!warmStarted) gjk.tryDirection(start);
  if (gjk.gap() == -infinity) gjk.tryDirection({0, 1, 0});
  gjk.iterate(coreLimit, warmStarted && gjk.gap() < 0);
  const double accepted = dot(gjk.normal(), start) > stillLikely ? shallow : min(double(shallow), standOff);
  if (gjk.gap() < -accepted && gjk.gap() <= coreLimit) {
    // EPA gives only the normal. GJK finds the points from there, and refines the normal on a curved surface.
    const double local = gjk.gap();
    gjk.tryDirection(leastPenetrationNormal(a, b, gjk.normal(), tolerance), tolerance);
    if (gjk.gap() > local) gjk.iterate(coreLimit, true);
  }
  return gjk.result(cache, coreLimit);
}

bool liesOnSide(const Convex& convex, const Vec3& normal) {
  const Shape& shape = convex.shape;
  return shape.type == ShapeType::cylinder && shape.size.x == shape.size.z &&
         abs(dot(convex.rotation.y, normal)) < nearlyAcross;
}

/// Tries a cylinder that lies on its side as the capsule around it. The two share that side, and a capsule's core is a
/// segment, for which GJK is quick and exact. Returns whether `found` holds for the cylinder.
bool tryCylinderSides(const Core& a, const Core& b, float limit, const Vec3& guess, Separation& found) {
  const bool sides[] = {liesOnSide(a.convex, guess), liesOnSide(b.convex, guess)};
  if (guess == Vec3{} || !(sides[0] || sides[1])) return false;
  Convex convexes[] = {a.convex, b.convex};
  for (int i = 0; i < 2; ++i) {
    Shape& shape = convexes[i].shape;
    if (sides[i]) shape = {ShapeType::capsule, uniform(shape.size.x), shape.size.y, {}};
  }
  Core cores[] = {Core(convexes[0]), Core(convexes[1])};
  cores[0].position = a.position;
  cores[1].position = b.position;
  found = coreSeparation(cores[0], cores[1], limit, guess, nullptr);
  if (found.distance > limit) return true;
  for (int i = 0; i < 2; ++i) {
    const Shape& shape = convexes[i].shape;
    // The capsule extends past the cylinder by up to the radius times this sine, and in a deep overlap a cap may be
    // nearer.
    const bool onSide = abs(dot(convexes[i].rotation.y, found.normal)) < precision;
    if (sides[i] && !(onSide && found.distance > -min(deepestShallow, shape.halfHeight * shallowShare))) return false;
  }
  return true;
}

}  // namespace

Separation separation(const Core& a, const Core& b, float limit, const Vec3& guess, SimplexCache* cache) {
  if (a.convex.shape.type == ShapeType::plane) return fromPlane(a, b);
  if (b.convex.shape.type == ShapeType::plane) {
    const Separation reversed = fromPlane(b, a);
    return {reversed.distance, -reversed.normal, reversed.pointB, reversed.pointA};
  }
  Separation found;
  return tryCylinderSides(a, b, limit, guess, found) ? found : coreSeparation(a, b, limit, guess, cache);
}

Separation separation(const Convex& a, const Convex& b, float limit, const Vec3& guess, SimplexCache* cache) {
  return separation(Core(a), Core(b), limit, guess, cache);
}

}  // namespace engine
