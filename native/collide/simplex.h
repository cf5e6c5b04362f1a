// The few points of B - A that the distance search keeps (Gilbert, Johnson and Keerthi 1988). The point that they are
// measured from may move between calls, so nothing is assumed about which corner is the newest.
#pragma once

#include "math/vector.h"

namespace engine {

class Simplex {
 public:
  void clear() { count_ = 0; }
  bool full() const { return count_ == capacity; }

  void add(const Vec3d& onA, const Vec3d& difference) {
    onA_[count_] = onA;
    weights_[count_] = count_ == 0 ? 1 : 0;
    differences_[count_++] = difference;
  }

  /// Returns the way from `from` to the nearest point, and drops the corners which that point does not need. The
  /// simplex stays full only if `from` is inside it.
  Vec3d reduce(const Vec3d& from);

  /// The points of the two shapes behind the nearest point that reduce() found.
  void findPoints(Vec3d& onA, Vec3d& onB) const;

 private:
  static constexpr int capacity = 4;

  Vec3d differences_[capacity];
  Vec3d onA_[capacity];
  double weights_[capacity];
  int count_ = 0;
};

}  // namespace engine
