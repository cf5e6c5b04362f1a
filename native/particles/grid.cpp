#include "particles/grid.h"

#include <bit>

#include "geometry/tolerances.h"
#include "math/lane_order.h"

namespace engine::particles {
namespace {

/// With this many buckets, the nine runs around a cell are well apart.
constexpr uint32_t minBuckets = 256;
/// The strides as shares of the bucket count. They are the inverse of the plastic number and its square, which spread a
/// block of cells of any shape evenly (Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018).
constexpr float shareY = 0.7548777F;
constexpr float shareZ = 0.5698403F;

/// Appends the lanes of `offsets` that are in `set`, a mask from bits(). It always writes four numbers.
ENGINE_INLINE void append(RowOffset*& next, Int4 offsets, int set) {
  shuffle(offsets, packingOrder(set)).store(next);
  next += std::popcount(unsigned(set));
}

uint32_t cellOf(float coordinate) { return uint32_t(int32_t(__builtin_floorf(coordinate))); }

}  // namespace

bool Grid::prepare(const StepContext& context) {
  const int count = context.count;
  const uint32_t buckets = std::bit_ceil(max(uint32_t(count), minBuckets));
  mask_ = buckets - 1;
  strideY_ = uint32_t(float(buckets) * shareY) | 1;
  strideZ_ = uint32_t(float(buckets) * shareZ) | 1;
  for (Array<float>& axis : coordinates_) {
    if (!axis.extend(count + laneCount, 0)) return false;
  }
  if (!starts_.resize(int(buckets) + 1) || !buckets_.resize(count) || !sortedIndices_.resize(count) ||
      !order_.resize(count) || !positions_.resize(count + 1) || !payloads_.resize(count + 1) ||
      !blocks_.resize((count - 1) / heavyGrain + 1) || !accumulator_.reset(count + 1, context.jobs)) {
    return false;
  }
  positions_[count] = pack(uniform(farAway));
  payloads_[count] = 0;
  return true;
}

ENGINE_PARTICLE_KERNEL void Grid::sort(const StepContext& context, float radius) {
  std::memset(starts_.data(), 0, starts_.span().size_bytes());
  for (Id i = 0; i < context.count; ++i) {
    const Float4 cell = clamp(context.positions[i] * (1 / radius), -farAway, farAway);
    buckets_[i] = (cellOf(cell[0]) + cellOf(cell[1]) * strideY_ + cellOf(cell[2]) * strideZ_) & mask_;
    ++starts_[int(buckets_[i])];
  }
  int total = 0;
  for (int& start : starts_) start = total += start;
  for (Id i = context.count - 1; i >= 0; --i) {
    const int sortedIndex = sortedIndices_[i] = --starts_[int(buckets_[i])];
    order_[sortedIndex] = i;
    positions_[sortedIndex] = context.positions[i];
    coordinates_[0][sortedIndex] = context.positions[i][0];
    coordinates_[1][sortedIndex] = context.positions[i][1];
    coordinates_[2][sortedIndex] = context.positions[i][2];
  }
}

// A pair is owned by the particle whose cell comes first along z, then y, then x. Within one cell, the lower sorted
// index owns it. So there are five rows of cells to search, and the AABB of the range culls about half of their
// particles.
RowOffset* Grid::findCandidates(Range range, const Vec3& freeAxes, float radius, RowOffset* next) const {
  const float *xs = coordinates_[0].data(), *ys = coordinates_[1].data(), *zs = coordinates_[2].data();
  Float4 lowest = infinity, highest = -infinity;
  for (int sortedIndex = range.begin; sortedIndex < range.end; ++sortedIndex) {
    lowest = min(lowest, positions_[sortedIndex]);
    highest = max(highest, positions_[sortedIndex]);
  }
  const Vec3x4 lower(xyz(lowest)), upper(xyz(highest));
  const Int4 steps(lanes::Ints{0, 1, 2, 3} * rowSize);

  const RowOffset* const limit = next + maxCandidates;
  const uint32_t bucket = buckets_[order_[range.begin]];
  const uint32_t rows[] = {0, freeAxes.y != 0 ? strideY_ : strideZ_, strideZ_ - strideY_, strideZ_,
                           strideZ_ + strideY_};
  for (int row = 0; row < (freeAxes.y * freeAxes.z != 0 ? 5 : 2); ++row) {
    // A run that wraps around the end of the buckets is taken in two parts.
    uint32_t first = row == 0 ? bucket : (bucket + rows[row] - 1) & mask_;
    int at = row == 0 ? range.begin : starts_[int(first)];
    for (uint32_t left = row == 0 ? 2 : 3; left > 0; first = at = 0) {
      const uint32_t taken = min(left, mask_ + 1 - first);
      for (const int end = starts_[int(first + taken)]; at < end && next < limit; at += laneCount) {
        const Vec3x4 others{Float4::load(xs + at), Float4::load(ys + at), Float4::load(zs + at)};
        const int near = bits(lengthSquared(others - min(max(others, lower), upper)) < radius * radius);
        append(next, steps + at * rowSize, near & ((1 << min(end - at, laneCount)) - 1));
      }
      left -= taken;
    }
  }
  return next;
}

ENGINE_PARTICLE_KERNEL void Grid::findPairs(int block, const Vec3& freeAxes, float radius) {
  const Float4* const rows = positions_.data();
  const Int4 filler = sentinel();
  RowOffset candidates[maxCandidates + 2 * laneCount];
  Vec3x4 positions[maxCandidates / laneCount + 1];
  // Partners are packed here first, because reading what has just been written in overlapping pieces would stall the
  // processor.
  RowOffset owners[heavyGrain * maxBatches], partners[heavyGrain * maxBatches * laneCount + maxCandidates];
  int batchCount = 0;

  const int end = min((block + 1) * heavyGrain, order_.size());
  for (int sortedIndex = block * heavyGrain; sortedIndex < end;) {
    const Range range{sortedIndex, min(starts_[int(buckets_[order_[sortedIndex]]) + 1], end)};
    RowOffset* const last = findCandidates(range, freeAxes, radius, candidates);
    filler.store(last);
    const int fourCount = int(last - candidates + laneCount - 1) / laneCount;
    for (int four = 0; four < fourCount; ++four) {
      positions[four] = gather([&](int i) { return rowAt(rows, candidates[four * laneCount + i]); }).xyz;
    }

    for (; sortedIndex < range.end; ++sortedIndex) {
      const Vec3x4 own(xyz(rows[sortedIndex]));
      // The particle is itself a candidate, and owns pairs only with the candidates after it.
      const int place = sortedIndex - range.begin;
      RowOffset* const first = partners + batchCount * laneCount;
      RowOffset* next = first;
      for (int four = place >> 2, later = 0b1110 << (place & 3); four < fourCount; ++four, later = 0b1111) {
        const int near = bits(lengthSquared(positions[four] - own) < radius * radius);
        append(next, Int4::load(candidates + four * laneCount), near & later);
      }
      filler.store(next);
      for (int i = 0; i < maxBatches; i += laneCount) Int4(sortedIndex * rowSize).store(owners + batchCount + i);
      batchCount += min(int(next - first + laneCount - 1) >> 2, maxBatches);
    }
  }

  Block& out = blocks_[block];
  out.batchCount = batchCount;
  for (int i = 0; i < batchCount; ++i) {
    out.batches[i].owner = owners[i];
    Int4::load(partners + i * laneCount).store(out.batches[i].partners);
  }
}

void Grid::build(const StepContext& context, float radius) {
  sort(context, radius);
  context.jobs.forEachRange(blocks(), 1, [&](Range range, int) {
    for (int block = range.begin; block < range.end; ++block) findPairs(block, context.system->freeAxes, radius);
  });
}

void Grid::copy(const StepContext& context, const Float4* payloads) {
  context.jobs.forEachRange({0, context.count}, lightGrain, [&](Range range, int) {
    const Float4* positions = context.positions;
    for (int sortedIndex = range.begin; sortedIndex < range.end; ++sortedIndex) {
      const Id particle = order_[sortedIndex];
      positions_[sortedIndex] = positions[particle];
      payloads_[sortedIndex] = payloads[particle];
    }
  });
}

}  // namespace engine::particles
