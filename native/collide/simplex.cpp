#include "collide/simplex.h"

namespace engine {
namespace {

/// A squared sine below this is rounding error: the triangle is a line, or the tetrahedron flat.
constexpr double flatness = 1e-24;

/// The nearest point to the origin among the parts of a simplex that it has been shown.
struct Nearest {
  const Vec3d* corners;
  double distanceSquared = infinity;
  Vec3d point{};
  Vec3d weights{};
  int indices[3] = {};

  void offer(const Vec3d& candidate, const Vec3d& shares, int i, int j, int k) {
    const double squared = lengthSquared(candidate);
    if (squared < distanceSquared) *this = {corners, squared, candidate, shares, {i, j, k}};
  }

  void showEdge(int i, int j) {
    const Vec3d edge = corners[j] - corners[i];
    const double t = clamp(-dot(corners[i], edge) / (lengthSquared(edge) + square(tiny)), 0, 1);
    offer(corners[i] + edge * t, {1 - t, t, 0}, i, j, j);
  }

  void showTriangle(int i, int j, int k) {
    const Vec3d& a = corners[i];
    const Vec3d ab = corners[j] - a;
    const Vec3d ac = corners[k] - a;
    const Vec3d normal = cross(ab, ac);
    const double area = lengthSquared(normal);
    const Vec3d across = cross(a, normal);
    const double v = dot(across, ac);
    const double w = -dot(across, ab);
    const double u = area - v - w;
    const bool flat = area <= flatness * lengthSquared(ab) * lengthSquared(ac);
    if (!flat && min(u, min(v, w)) >= 0) {
      // Along the normal, not from the weights: this direction stays exact however near the origin is.
      const double scale = 1 / area;
      offer(normal * (dot(normal, a) * scale), Vec3d{u, v, w} * scale, i, j, k);
      return;
    }
    if (flat || u < 0) showEdge(j, k);
    if (flat || v < 0) showEdge(i, k);
    if (flat || w < 0) showEdge(i, j);
  }

  /// Shows nothing when the origin is inside.
  void showTetrahedron() {
    const Vec3d ab = cross(corners[0], corners[1]);
    const Vec3d cd = cross(corners[2], corners[3]);
    const double volumes[] = {dot(corners[1], cd), -dot(corners[0], cd), dot(corners[3], ab), -dot(corners[2], ab)};
    const double whole = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    const bool flat = square(whole) <= flatness * square(dot(corners[0], corners[0]) + dot(corners[3], corners[3])) *
                                           (lengthSquared(corners[1]) + lengthSquared(corners[2]));
    for (int i = 0; i < 4; ++i) {
      if (flat || volumes[i] * whole < 0) showTriangle((i + 1) & 3, (i + 2) & 3, (i + 3) & 3);
    }
  }
};

}  // namespace

Vec3d Simplex::reduce(const Vec3d& from) {
  Vec3d corners[capacity];
  for (int i = 0; i < count_; ++i) corners[i] = differences_[i] - from;
  if (count_ == 1) return corners[0];

  Nearest nearest{corners};
  if (count_ == 2) {
    nearest.showEdge(0, 1);
  } else if (count_ == 3) {
    nearest.showTriangle(0, 1, 2);
  } else {
    nearest.showTetrahedron();
  }
  if (nearest.distanceSquared == infinity) return {};

  double weights[capacity] = {};
  for (int i = 0; i < 3; ++i) weights[nearest.indices[i]] += nearest.weights[i];
  int kept = 0;
  for (int i = 0; i < count_; ++i) {
    differences_[kept] = differences_[i];
    onA_[kept] = onA_[i];
    weights_[kept] = weights[i];
    kept += int(weights[i] > 0);
  }
  count_ = kept;
  return nearest.point;
}

void Simplex::findPoints(Vec3d& onA, Vec3d& onB) const {
  onA = onB = {};
  for (int i = 0; i < count_; ++i) {
    onA += onA_[i] * weights_[i];
    onB += differences_[i] * weights_[i];
  }
  onB += onA;
}

}  // namespace engine
