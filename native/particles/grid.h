// The neighbour search, on an unbounded spatial hash. A counting sort orders the particles by bucket, and a particle's
// place in that order is its sorted index. The hash is linear, and a step along x adds one to it. So three cells in a
// row are one run of sorted indices, and the runs around a cell never overlap.
#pragma once

#include "particles/accumulator.h"
#include "particles/step_context.h"

namespace engine::particles {

/// Four pairs of neighbours that have one particle, the owner, in common. Unused lanes at the end name the sentinel.
struct NeighborBatch {
  RowOffset owner;
  RowOffset partners[laneCount];
};

class Grid {
 public:
  /// Sizes the arrays for a step. Returns false if memory runs out.
  [[nodiscard]] bool prepare(const StepContext& context);

  /// Finds the pairs that are within `radius`. Where particles are overcrowded it finds only some of them.
  void build(const StepContext& context, float radius);
  /// Copies the current positions into sorted order, together with one row for each particle that the caller chooses.
  void copy(const StepContext& context, const Float4* payloads);

  Id particleAt(int sortedIndex) const { return order_[sortedIndex]; }
  int sortedIndexOf(Id particle) const { return sortedIndices_[particle]; }

  // These are in sorted order, so that neighbours share cache lines. After the last particle comes a sentinel, which is
  // too far away to interact with any other.

  Float4* positions() { return positions_.data(); }
  Float4* payloads() { return payloads_.data(); }
  Accumulator& accumulator() { return accumulator_; }

  /// Pairs are listed in blocks, each of which is enough work for a thread.
  Range blocks() const { return {0, blocks_.size()}; }

  /// Returns a block's pairs as one flat list, because the end of a short loop for each particle would be mispredicted.
  std::span<const NeighborBatch> batchesOf(int block) const {
    return {blocks_[block].batches, size_t(blocks_[block].batchCount)};
  }

  /// Calls `visit(int, int)` with the sorted indices of each pair.
  template <class Visit>
  void forEachPair(Range blocks, Visit&& visit) const {
    for (int block = blocks.begin; block < blocks.end; ++block) {
      for (const NeighborBatch& batch : batchesOf(block)) {
        for (int i = 0; i < laneCount && batch.partners[i] != sentinel(); ++i) {
          visit(batch.owner / rowSize, batch.partners[i] / rowSize);
        }
      }
    }
  }

 private:
  /// The most batches that a particle may own. At rest it owns about four, and seldom eight.
  static constexpr int maxBatches = 12;
  /// This is eight times the candidates that a cell has at rest. It bounds the time that overcrowding can take.
  static constexpr int maxCandidates = 512;
  static_assert(heavyGrain <= maxCandidates, "The particles that look for partners are the first candidates");

  /// The pairs that `heavyGrain` consecutive particles own.
  struct Block {
    int batchCount;
    NeighborBatch batches[heavyGrain * maxBatches];
  };

  RowOffset sentinel() const { return order_.size() * rowSize; }
  void sort(const StepContext& context, float radius);
  /// Writes the particles of `range`, which share a bucket, and then all others that they may own a pair with. Returns
  /// the end of the output.
  RowOffset* findCandidates(Range range, const Vec3& freeAxes, float radius, RowOffset* next) const;
  void findPairs(int block, const Vec3& freeAxes, float radius);

  uint32_t mask_ = 0;
  /// The amounts that a step of one cell along y and along z adds to a bucket's index.
  uint32_t strideY_ = 0, strideZ_ = 0;
  /// The first sorted index of each bucket, followed by the number of particles.
  Array<int> starts_;
  /// These two are indexed by particle.
  Array<uint32_t> buckets_;
  Array<int> sortedIndices_;
  /// These are indexed by sorted index.
  Array<Id> order_;
  Array<float> coordinates_[3];
  Array<Float4> positions_, payloads_;
  Array<Block> blocks_;
  Accumulator accumulator_;
};

}  // namespace engine::particles
