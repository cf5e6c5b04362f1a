#include "collide/patch.h"

#include "geometry/tolerances.h"

namespace engine {
namespace {

/// Points nearer than this across the normal are one point. It is a twentieth of the smallest props.
constexpr float mergeDistance = slop / 10;
/// A later point must be this much deeper, or score this many times as much, to displace an earlier one.
constexpr float depthTie = 1e-5F;
constexpr float scoreTie = 1.05F;

/// The first point whose score no later one clearly beats, or null if none scores above `least`.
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

}  // namespace

void reducePoints(std::span<const ContactPoint> points, Patch& patch) {
  const Vec3 normal = patch.normal;
  const auto across = [&](const Vec3& way) { return way - normal * dot(way, normal); };
  patch.count = 0;

  if (points.size() <= maxPatchPoints) {
    float nearest = infinity;
    for (const ContactPoint& point : points) {
      for (int i = 0; i < patch.count; ++i) {
        nearest = min(nearest, lengthSquared(across(point.position - patch.points[i].position)));
      }
      patch.points[patch.count++] = point;
    }
    if (nearest > square(mergeDistance)) return;
    patch.count = 0;
  }

  // Copies, since the points may be the patch's own.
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
    // Farthest from the segment and not from its line, so that a row with its deepest in the middle keeps both ends.
    const Vec3 base = across(chosen[1].position - first);
    const Vec3 measure = base / lengthSquared(base);
    const auto fromBase = [&](const Vec3& p) {
      return lengthSquared(across(p - first) - base * max(dot(p - first, measure), 0.0F));
    };
    if (choose(bestOf(points, square(mergeDistance), fromBase))) {
      const Vec3 side = chosen[2].position - first;
      const Vec3 up = normal * mulSign(1, dot(cross(base, side), normal));
      const Vec3 outOfBase = cross(base, up);
      const Vec3 outOfSide = cross(up, side);
      const Vec3 outOfThird = cross(side - base, up);
      const auto addedArea = [&](const Vec3& p) {
        return max(max(dot(p - first, outOfBase), dot(p - first, outOfSide)), dot(p - first - base, outOfThird));
      };
      choose(bestOf(points, mergeDistance * length(base), addedArea));
    }
  }
  for (; patch.count < count; ++patch.count) patch.points[patch.count] = chosen[patch.count];
}

}  // namespace engine
