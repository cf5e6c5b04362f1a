// The surfaces of the hulls that are afloat, as triangles in SIMD lanes. They would double the size of a Hull, so they
// are made only for water, and are shared by the bodies that have the same hull.
#pragma once

#include "geometry/hull.h"

namespace engine {

/// Four triangles that are anticlockwise from outside. A vacant lane is all zeros.
struct TriangleBatch {
  Vec3x4 corners[3];
  /// The normal times twice the area, and its product with any corner.
  Vec3x4 normal;
  Float4 offset;
};

class HullTriangles {
 public:
  /// The result is valid until the next call. It is empty if memory runs out.
  std::span<const TriangleBatch> of(const Hull& hull);

  /// Hulls are known by their addresses, so this must be called once any may have been freed.
  void clear() {
    entries_.clear();
    batches_.clear();
  }

 private:
  struct Entry {
    const Hull* hull;
    int first, count;
  };

  Array<Entry> entries_;
  Array<TriangleBatch> batches_;
};

}  // namespace engine
