#include "collide/patch.h"

#include "geometry/tolerances.h"

namespace engine {
namespace {

/// This is a twentieth of the size of small props, such as dice.
constexpr float greatestMergeDistance = slop / 10;
/// A later point must score this many times as much to displace an earlier one.
constexpr float scoreTie = 1.05F;

/// Returns the first point whose score no later point clearly beats, or null if none scores above `least`.
template <class Score>
const ContactPoint* bestOf(std::span<const ContactPoint> points, float least, Score score) {
  const ContactPoint* best = nullptr;
  for (const ContactPoint& point : points) {
    const float value = score(point.position);
    const bool better = value > least;
    best = better ? &point : best;
    least = better ? value * scoreTie : least;
  }
  return best;
}

/// Measures twice the area that a point would add to a triangle.
class AddedArea {
 public:
  AddedArea(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& normal) : a_(a), b_(b) {
    const Vec3 up = normal * mulSign(1, dot(cross(b - a, c - a), normal));
    outOfAB_ = cross(b - a, up);
    outOfBC_ = cross(c - b, up);
    outOfCA_ = cross(a - c, up);
  }

  float operator()(const Vec3& p) const {
    return max(max(dot(p - a_, outOfAB_), dot(p - a_, outOfCA_)), dot(p - b_, outOfBC_));
  }

 private:
  Vec3 a_, b_, outOfAB_, outOfBC_, outOfCA_;
};

/// Returns whether no two of up to four points coincide. It tests all six pairs, in two groups of lanes.
bool areDistinct(std::span<const ContactPoint> points, const Vec3& normal, float mergeDistance) {
  const int count = int(points.size());
  Float4 rows[laneCount];
  for (int i = 0; i < laneCount; ++i) rows[i] = pack(points[min(i, count - 1)].position);
  transpose(rows[0], rows[1], rows[2], rows[3]);
  const Vec3x4 all{rows[0], rows[1], rows[2]};
  const auto coincide = [&](const Vec3x4& others, Float4 laterIndex) {
    const Vec3x4 delta = others - all;
    return (lengthSquared(cross(delta, Vec3x4(normal))) <= square(mergeDistance)) & (laterIndex < float(count));
  };
  return !any(
      coincide({shuffle<1, 2, 3, 0>(all.x), shuffle<1, 2, 3, 0>(all.y), shuffle<1, 2, 3, 0>(all.z)}, {1, 2, 3, 3}) |
      coincide({shuffle<2, 3, 0, 1>(all.x), shuffle<2, 3, 0, 1>(all.y), shuffle<2, 3, 0, 1>(all.z)}, {2, 3, 2, 3}));
}

}  // namespace

float mergeDistanceOf(const Shape& shape) {
  if (shape.type != ShapeType::box && shape.type != ShapeType::hull) return greatestMergeDistance;
  const float innerRadius =
      minComponent(abs(shape.size)) * (shape.type == ShapeType::hull ? shape.hull->innerRadius : 1);
  return clamp(innerRadius, depthTie / 4, greatestMergeDistance);
}

void reducePoints(std::span<const ContactPoint> points, float mergeDistance, ContactPatch& patch) {
  const Vec3 normal = patch.normal;
  const auto across = [&](const Vec3& delta) { return delta - normal * dot(delta, normal); };
  if (points.size() <= maxPatchPoints && areDistinct(points, normal, mergeDistance)) {
    patch.count = int(points.size());
    for (int i = 0; i < maxPatchPoints; ++i) patch.points[i] = points[min(i, patch.count - 1)];
    return;
  }

  // The chosen points are copied, since `points` may be the patch's own.
  ContactPoint chosen[maxPatchPoints] = {points[0]};
  int count = 1;
  const auto choose = [&](const ContactPoint* point) {
    if (point != nullptr) chosen[count++] = *point;
    return point != nullptr;
  };
  for (const ContactPoint& point : points) {
    if (point.separation < chosen[0].separation - depthTie) chosen[0] = point;
  }
  const Vec3& first = chosen[0].position;

  if (choose(bestOf(points, square(mergeDistance), [&](const Vec3& p) { return lengthSquared(across(p - first)); }))) {
    // The third point is the farthest from the segment, not from its line, so that a row of points whose deepest is in
    // the middle keeps both ends.
    const Vec3 base = across(chosen[1].position - first);
    const Vec3 measure = base / lengthSquared(base);
    const auto fromBase = [&](const Vec3& p) {
      return lengthSquared(across(p - first) - base * max(dot(p - first, measure), 0.0F));
    };
    if (choose(bestOf(points, square(mergeDistance), fromBase))) {
      const AddedArea toThree(first, chosen[1].position, chosen[2].position, normal);
      if (choose(bestOf(points, mergeDistance * length(base), toThree)) && points.size() > maxPatchPoints) {
        // If the first two are on one long side of a plank, the third may be anywhere along the other side.
        const AddedArea toOthers(first, chosen[1].position, chosen[3].position, normal);
        if (const auto* better = bestOf(points, abs(toOthers(chosen[2].position)) * scoreTie, toOthers))
          chosen[2] = *better;
      }
    }
  }
  patch.count = count;
  for (int i = 0; i < maxPatchPoints; ++i) patch.points[i] = chosen[i];
}

}  // namespace engine
