#include "water/hull_triangles.h"

#include <cstring>

namespace engine {
namespace {

/// A search through more hulls than this would cost about as much as making one's triangles again.
constexpr int mostHulls = 64;

/// Writes one lane with a single store. Float4::set() would rewrite all four, and stall on the last such write.
void storeLane(Float4& to, size_t lane, float value) {
  std::memcpy(reinterpret_cast<char*>(&to) + lane * sizeof value, &value, sizeof value);
}

}  // namespace

std::span<const TriangleBatch> HullTriangles::of(const Hull& hull) {
  for (const Entry& entry : entries_) {
    if (entry.hull == &hull) return {batches_.data() + entry.first, size_t(entry.count)};
  }
  if (entries_.size() == mostHulls) clear();
  const int first = batches_.size();
  const int count = (hull.faceCorners.size() - 2 * hull.faces.size() + laneCount - 1) / laneCount;
  if (!batches_.extend(first + count, {}) || !entries_.push({&hull, first, count})) return {};
  const std::span<TriangleBatch> batches(batches_.data() + first, size_t(count));

  size_t triangle = 0;
  for (const HullFace& face : hull.faces) {
    const uint8_t* fan = &hull.faceCorners[face.first];
    for (int i = 2; i < face.count; ++i, ++triangle) {
      Vec3x4* corner = batches[triangle / laneCount].corners;
      for (const int index : {fan[0], fan[i - 1], fan[i]}) {
        const auto [x, y, z] = hull.corners[index];
        storeLane(corner->x, triangle % laneCount, x);
        storeLane(corner->y, triangle % laneCount, y);
        storeLane(corner++->z, triangle % laneCount, z);
      }
    }
  }
  for (auto& [corners, normal, offset] : batches) {
    normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    offset = dot(normal, corners[0]);
  }
  return batches;
}

}  // namespace engine
