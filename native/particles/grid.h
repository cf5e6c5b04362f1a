// Neighbours, from a hash grid with no bounds. A counting sort puts the particles in order of their buckets, and a
// particle's place in that order is its rank. The hash is linear, with x counting in ones, so three cells in a row are
// one run of ranks, and the runs around a cell never overlap.
#pragma once

#include "math/gather.h"
#include "particles/swarm.h"

namespace engine::particles {

/// A particle as its neighbours see it. The copies are in order of rank, so neighbours share cache lines.
struct Twin {
  Float4 position;
  /// A second row, whose meaning is the owner's.
  Float4 other;
};

/// Twice the neighbours that a particle has at rest. In a denser crowd it sees only some.
constexpr int maxNeighbours = 64;

struct Neighbours {
  /// Of their twins, in bytes. The particle is among them, and the last four are filled up with one that is far away.
  uint32_t offsets[maxNeighbours];
};

class Grid {
 public:
  [[nodiscard]] bool reserve(int count);

  /// Finds each particle's neighbours within `reach`.
  void build(const Swarm& swarm, float reach);
  /// Renews the twins.
  void copy(const Swarm& swarm, const Float4* others);

  Id particleAt(int rank) const { return order_[rank]; }
  int rankOf(Id particle) const { return ranks_[particle]; }
  Twin* twins() { return twins_.data(); }
  std::span<const uint32_t> neighboursOf(int rank) const { return {neighbours_[rank].offsets, counts_[rank]}; }
  /// Calls `visit(const uint32_t*)` with each four of those.
  template <class Visit>
  ENGINE_INLINE void forEachFour(int rank, Visit&& visit) const {
    const uint32_t* four = neighbours_[rank].offsets;
    for (const uint32_t* const end = four + counts_[rank]; four != end; four += laneCount) visit(four);
  }

 private:
  void sort(const Swarm& swarm, float reach);
  /// Writes the ranks of all that may be neighbours of a bucket's particles, and returns the end of them.
  int32_t* findCandidates(uint32_t bucket, const Vec3& freeAxes, float reach, int32_t* next) const;
  void list(const Vec3& freeAxes, float reach, Range ranks);

  uint32_t mask_ = 0;
  /// What a step along y and along z adds to a bucket's number.
  uint32_t strideY_ = 0, strideZ_ = 0;
  /// The first rank of each bucket, and then the count.
  Array<int> starts_;
  /// By particle.
  Array<uint32_t> buckets_;
  Array<int> ranks_;
  /// By rank.
  Array<Id> order_;
  Array<float> coordinates_[3];
  Array<Twin> twins_;
  Array<Neighbours> neighbours_;
  Array<uint8_t> counts_;
};

ENGINE_INLINE const Twin& twinAt(const Twin* twins, uint32_t offset) {
  return *reinterpret_cast<const Twin*>(reinterpret_cast<const char*>(twins) + offset);
}

/// The sums of the lanes of four values, as a row.
ENGINE_INLINE Float4 sumEach(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 ab = shuffle<0, 4, 1, 5>(a, b) + shuffle<2, 6, 3, 7>(a, b);
  const Float4 cd = shuffle<0, 4, 1, 5>(c, d) + shuffle<2, 6, 3, 7>(c, d);
  return shuffle<0, 1, 4, 5>(ab, cd) + shuffle<2, 3, 6, 7>(ab, cd);
}

/// Of four rows whose last lanes are zero. `get(lane)` returns each.
template <class Get>
ENGINE_INLINE Float4 squaredLengths(Get&& get) {
  return sumEach(square(get(0)), square(get(1)), square(get(2)), square(get(3)));
}

}  // namespace engine::particles
