#include "tools/soft_body/lattice.h"

namespace engine::particles {
namespace {

/// A surface that gets no deeper than this into a cell is left to the cell's neighbour.
constexpr float graze = 0.12F;
constexpr float samplesPerCell = 6;
/// Rays pass a little off the cells' centres, where the edges of a symmetric mesh would lie.
constexpr Vec3 rayOffset{0.50137F, 0.49729F, 0.50419F};
constexpr int minOddRays = 4;

int floorOf(float value) { return int(__builtin_floorf(value)); }

}  // namespace

Lattice::Site& Lattice::siteAt(const Vec3& point) {
  // The offset keeps rounding from scattering a sheet that lies between two layers of cells over both.
  const Vec3 shifted = point + (rayOffset - uniform(0.5F));
  return sites_[indexOf(min(max(Cell(shifted), Cell{}), size_ - uniform(1)))];
}

void Lattice::addCrossings(const Vec3 (&corners)[3], int axis) {
  const int u = (axis + 1) % 3, v = (axis + 2) % 3;
  const Vec3 lower = min(corners[0], min(corners[1], corners[2])) - rayOffset;
  const Vec3 upper = max(corners[0], max(corners[1], corners[2])) - rayOffset;
  Cell cell{};
  for (cell[u] = floorOf(lower[u]) + 1; cell[u] <= floorOf(upper[u]); ++cell[u]) {
    for (cell[v] = floorOf(lower[v]) + 1; cell[v] <= floorOf(upper[v]); ++cell[v]) {
      const Vec3 ray = Vec3(cell) + rayOffset;
      Vec3 areas{};
      for (int i = 0; i < 3; ++i) areas[i] = cross(corners[(i + 1) % 3] - ray, corners[(i + 2) % 3] - ray)[axis];
      if (minComponent(areas) <= 0 && maxComponent(areas) >= 0) continue;
      const float height = (Mat3{corners[0], corners[1], corners[2]} * areas)[axis] / (areas.x + areas.y + areas.z);
      cell[axis] = clamp(floorOf(height - rayOffset[axis]) + 1, 0, size_[axis]);
      ++sites_[indexOf(cell)].crossings[axis];
    }
  }
}

void Lattice::markSample(const Vec3& point, bool isSecondPass) {
  Site& site = siteAt(point);
  if (site.isSolid) return;
  if (!isSecondPass) {
    site.isSolid = &siteAt(point - uniform(graze)) == &siteAt(point + uniform(graze));
    return;
  }
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 direction(Cell{corner & 1, corner >> 1 & 1, corner >> 2} * 2 - uniform(1));
    if (siteAt(point + direction * (2 * graze)).isSolid) return;
  }
  site.holdsThinPart = true;
}

// The samples lie on lines from one corner to the shortest side, so that a sliver takes few.
void Lattice::markTriangle(const Vec3 (&corners)[3], bool isSecondPass) {
  const auto sideAcross = [&](int i) { return corners[(i + 2) % 3] - corners[(i + 1) % 3]; };
  int apex = 0;
  for (int i = 1; i < 3; ++i) apex = lengthSquared(sideAcross(i)) < lengthSquared(sideAcross(apex)) ? i : apex;
  const int lineCount = 1 + int(samplesPerCell * length(sideAcross(apex)));
  for (int i = 0; i < lineCount; ++i) {
    const Vec3 end = corners[(apex + 1) % 3] + sideAcross(apex) * ((float(i) + 0.5F) / float(lineCount));
    const Vec3 line = end - corners[apex];
    const int count = 1 + int(samplesPerCell * length(line));
    for (int j = 0; j < count; ++j) markSample(corners[apex] + line * ((float(j) + 0.5F) / float(count)), isSecondPass);
  }
}

void Lattice::countOddRays() {
  forEachCell([&](const Cell& cell) {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] != 0) continue;
      Site* const line = &sites_[indexOf(cell)];
      int total = 0, before = 0;
      for (int i = 0; i <= size_[axis]; ++i) total += line[i * strides_[axis]].crossings[axis];
      for (int i = 0; i < size_[axis]; ++i) {
        Site& site = line[i * strides_[axis]];
        before += site.crossings[axis];
        site.oddRays += uint8_t(before % 2 + (total - before) % 2);
      }
    }
  });
}

bool Lattice::floodOutside() {
  Array<int> stack;
  if (!stack.reserve(sites_.size())) return false;
  sites_[0].isOutside = true;
  stack.push(0);
  while (!stack.empty()) {
    const int from = stack.pop();
    for (int side = 0; side < 6; ++side) {
      // A step off one side of the border lands on the other, which is outside too.
      const int axis = side / 2, to = from + (side % 2 == 0 ? strides_[axis] : -strides_[axis]);
      if (to < 0 || to >= sites_.size() || sites_[to].isOutside || sites_[to].isSolid ||
          sites_[max(from, to)].crossings[axis] > 0) {
        continue;
      }
      sites_[to].isOutside = true;
      stack.push(to);
    }
  }
  return true;
}

bool Lattice::build(const Cell& size, std::span<const Vec3> points, std::span<const Id> triangles) {
  size_ = size;
  strides_ = {1, size.x + 2, (size.x + 2) * (size.y + 2)};
  sites_.clear();
  if (!sites_.extend(strides_.z * (size.z + 2), {})) return false;
  const auto markSurface = [&](bool isSecondPass) {
    for (size_t first = 0; first < triangles.size(); first += 3) {
      Vec3 corners[3];
      for (size_t i = 0; i < 3; ++i) corners[i] = points[size_t(triangles[first + i])];
      markTriangle(corners, isSecondPass);
      for (int axis = 0; axis < 3 && !isSecondPass; ++axis) addCrossings(corners, axis);
    }
  };
  markSurface(false);
  countOddRays();
  if (!floodOutside()) return false;

  solidCount_ = insideCount_ = 0;
  for (Site& site : sites_) {
    insideCount_ += int(site.oddRays >= minOddRays || (!site.isOutside && !site.isSolid));
    site.isSolid = !site.isOutside || site.oddRays >= minOddRays;
  }
  markSurface(true);
  for (Site& site : sites_) {
    site.isSolid |= site.holdsThinPart;
    solidCount_ += int(site.isSolid);
  }
  return true;
}

}  // namespace engine::particles
