// Finds the cells of a grid that a solid occupies. Lengths are in cells, from the grid's lowest corner.
//
// A cell is solid if the surface passes through it, if no path leads to it from outside, or if most of the six rays
// from its centre cross the surface an odd number of times. The second rule fills a mesh whose parts overlap, and the
// third fills one with a hole. Neither asks which way a triangle faces.
#pragma once

#include "base/array.h"
#include "base/id.h"
#include "math/matrix.h"

namespace engine::particles {

using Cell = Vector3<int>;

class Lattice {
 public:
  /// The points must lie in the grid. Returns false if memory runs out.
  [[nodiscard]] bool build(const Cell& size, std::span<const Vec3> points, std::span<const Id> triangles);

  const Cell& size() const { return size_; }
  bool isSolid(const Cell& cell) const { return sites_[indexOf(cell)].isSolid; }
  int solidCount() const { return solidCount_; }
  /// Returns how many cells have their centres inside the surface, which estimates its volume.
  int insideCount() const { return insideCount_; }

  /// The grid has a border of empty cells, so each coordinate may be from -1 to the size.
  int indexOf(const Cell& cell) const { return dot(cell + uniform(1), strides_); }
  int indexLimit() const { return sites_.size(); }

  template <class Visit>
  void forEachCell(Visit&& visit) const {
    for (int i = 0; i < size_.x * size_.y * size_.z; ++i)
      visit(Cell{i % size_.x, i / size_.x % size_.y, i / (size_.x * size_.y)});
  }

 private:
  struct Site {
    /// For each axis, how many triangles lie between this centre and the one before it.
    Vector3<int> crossings;
    uint8_t oddRays;
    bool isSolid, isOutside;
    /// Whether the cell holds a part that is too thin to have marked any cell nearby.
    bool holdsThinPart;
  };

  Site& siteAt(const Vec3& point);
  void addCrossings(const Vec3 (&corners)[3], int axis);
  void markSample(const Vec3& point, bool isSecondPass);
  void markTriangle(const Vec3 (&corners)[3], bool isSecondPass);
  void countOddRays();
  bool floodOutside();

  Cell size_{}, strides_{};
  Array<Site> sites_;
  int solidCount_ = 0, insideCount_ = 0;
};

}  // namespace engine::particles
