// Pairs of neighbours, from a hash grid with no bounds. A counting sort puts the particles in order of their buckets,
// and a particle's place in that order is its rank. The hash is linear, with x counting in ones, so three cells in a
// row are one run of ranks, and the runs around a cell never overlap.
#pragma once

#include "particles/swarm.h"
#include "particles/tally.h"

namespace engine::particles {

/// Four pairs that have one particle in common. The last partners may be the particle far away.
struct Fan {
  RowOffset owner;
  RowOffset partners[laneCount];
};

class Grid {
 public:
  /// Once a step.
  [[nodiscard]] bool prepare(const Swarm& swarm);

  /// Finds the pairs that are within `reach`. In a dense crowd it finds only some.
  void build(const Swarm& swarm, float reach);
  /// Renews positions() and others(), whose meaning is the caller's.
  void copy(const Swarm& swarm, const Float4* others);

  Id particleAt(int rank) const { return order_[rank]; }
  int rankOf(Id particle) const { return ranks_[particle]; }

  // By rank, so neighbours share cache lines. The rank after the last is that of a particle far away.

  Float4* positions() { return positions_.data(); }
  Float4* others() { return others_.data(); }
  Tally& tally() { return tally_; }

  /// Pairs are listed in blocks, each of which is worth a thread's while.
  Range blocks() const { return {0, blocks_.size()}; }

  /// A flat list, since the ends of a short loop for each particle would be mispredicted.
  std::span<const Fan> fansOf(int block) const { return {blocks_[block].fans, size_t(blocks_[block].fanCount)}; }

  /// Calls `visit(int, int)` with the ranks of each pair.
  template <class Visit>
  void forEachPair(Range blocks, Visit&& visit) const {
    for (int block = blocks.begin; block < blocks.end; ++block) {
      for (const Fan& fan : fansOf(block)) {
        for (int i = 0; i < laneCount && fan.partners[i] != nobody(); ++i) {
          visit(fan.owner / rowSize, fan.partners[i] / rowSize);
        }
      }
    }
  }

 private:
  /// How many fans a particle may own. At rest it owns about four, and seldom eight.
  static constexpr int maxFans = 12;
  /// Eight times what lies ahead of a cell at rest. It bounds the time that a crowd can take.
  static constexpr int maxCandidates = 512;
  static_assert(heavyGrain <= maxCandidates, "The ranks that look for partners are the first candidates");

  /// The pairs that `heavyGrain` ranks own.
  struct Block {
    int fanCount;
    Fan fans[heavyGrain * maxFans];
  };

  RowOffset nobody() const { return order_.size() * rowSize; }
  void sort(const Swarm& swarm, float reach);
  /// Writes these ranks, of one bucket, and then all others that they may own a pair with. Returns the end of them.
  RowOffset* findCandidates(Range ranks, const Vec3& freeAxes, float reach, RowOffset* next) const;
  void list(int block, const Vec3& freeAxes, float reach);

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
  Array<Float4> positions_, others_;
  Array<Block> blocks_;
  Tally tally_;
};

}  // namespace engine::particles
