#include "tools/soft_body/surface.h"

namespace engine::particles {
namespace {

/// The number of triangles, spread evenly over the area, whose axes are tried for the box.
constexpr int trialCount = 12;
/// A box replaces the best so far only if it has less than this share of its volume. A ball thus keeps the world's
/// axes.
constexpr double improvement = 0.97;
/// The first search for a closest point reaches this share of the size of the whole.
constexpr float firstReach = 1.0F / 512;

OrientedBox boxAlong(const Matrix3<double>& axes, std::span<const Vec3d> points, std::span<const Id> triangles) {
  const Vec3d& base = points[size_t(triangles[0])];
  Vec3d lower{}, upper{};
  for (const Id vertex : triangles) {
    const Vec3d local = mulTransposed(axes, points[size_t(vertex)] - base);
    lower = min(lower, local);
    upper = max(upper, local);
  }
  return {axes, base + axes * lower, upper - lower};
}

double volumeOf(const OrientedBox& box) { return box.size.x * box.size.y * box.size.z; }

/// Returns the barycentric coordinates of the point of a triangle that is closest to the origin.
Vec3 closestWeights(const Vec3 (&corners)[3]) {
  const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  Vec3 areas{}, onEdge{};
  float least = infinity;
  for (int i = 0; i < 3; ++i) {
    const int next = (i + 1) % 3;
    const Vec3 edge = corners[next] - corners[i];
    areas[(i + 2) % 3] = dot(cross(corners[i], edge), normal);
    const float along = clamp(-dot(corners[i], edge) / (lengthSquared(edge) + tiny), 0.0F, 1.0F);
    const float squared = lengthSquared(corners[i] + edge * along);
    if (squared >= least) continue;
    least = squared;
    onEdge = {};
    onEdge[i] = 1 - along;
    onEdge[next] = along;
  }
  return minComponent(areas) > tiny ? areas / (areas.x + areas.y + areas.z) : onEdge;
}

}  // namespace

OrientedBox fitBox(std::span<const Vec3d> points, std::span<const Id> triangles) {
  const auto edgeOf = [&](size_t first, size_t i) {
    return points[size_t(triangles[first + (i + 1) % 3])] - points[size_t(triangles[first + i])];
  };
  const auto normalOf = [&](size_t first) { return cross(edgeOf(first, 0), edgeOf(first, 1)); };
  double total = 0;
  for (size_t first = 0; first < triangles.size(); first += 3) total += length(normalOf(first));

  OrientedBox best = boxAlong(Matrix3<double>::identity(), points, triangles);
  double untilTrial = total / (2 * trialCount);
  for (size_t first = 0; first < triangles.size(); first += 3) {
    const double area = length(normalOf(first));
    untilTrial -= area;
    if (untilTrial >= 0) continue;
    while (untilTrial < 0) untilTrial += total / trialCount;
    for (size_t i = 0; i < 3; ++i) {
      const Vec3d x = normalize(edgeOf(first, i)), y = normalOf(first) / area;
      const OrientedBox box = boxAlong({x, y, cross(x, y)}, points, triangles);
      if (volumeOf(box) < improvement * volumeOf(best)) best = box;
    }
  }
  return best;
}

bool TriangleSoup::build() {
  Array<Aabb> bounds;
  if (!bounds.extend(int(triangles_.size() / 3), Aabb::empty())) return false;
  for (size_t i = 0; i < triangles_.size(); ++i) {
    const Vec3& point = points_[size_t(triangles_[i])];
    bounds[int(i / 3)] = merge(bounds[int(i / 3)], {point, point});
  }
  return tree_.build(bounds.span());
}

TriangleSoup::Closest TriangleSoup::closestTo(const Vec3& point) const {
  Closest closest{point, triangles_.data(), {1, 0, 0}};
  float least = infinity;
  const auto visit = [&](Id triangle) {
    const Id* corners = &triangles_[3 * size_t(triangle)];
    Vec3 offsets[3];
    for (int i = 0; i < 3; ++i) offsets[i] = points_[size_t(corners[i])] - point;
    const Vec3 weights = closestWeights(offsets);
    const Vec3 offset = Mat3{offsets[0], offsets[1], offsets[2]} * weights;
    if (length(offset) >= least) return;
    least = length(offset);
    closest = {point + offset, corners, weights};
  };
  for (float reach = firstReach * length(tree_.bounds().halfSize()) + tiny;; reach = min(2 * reach, least)) {
    tree_.query(Aabb::around(point, uniform(reach)), visit);
    if (least <= reach) return closest;
  }
}

}  // namespace engine::particles
