#include "particles/grid.h"

#include <bit>

#include "geometry/tolerances.h"
#include "math/lane_order.h"

namespace engine::particles {
namespace {

/// With this many, the nine runs around a cell are well apart.
constexpr uint32_t leastBuckets = 256;
/// The strides, as shares of the table: the inverse of the plastic number and its square, which spread a block of
/// cells of any shape evenly (Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018).
constexpr float shareY = 0.7548777F;
constexpr float shareZ = 0.5698403F;

/// Appends a set of lanes, from bits(). It writes four numbers, however many that is.
ENGINE_INLINE void append(RowOffset*& next, Int4 offsets, int set) {
  shuffle(offsets, packingOrder(set)).store(next);
  next += std::popcount(unsigned(set));
}

uint32_t cellOf(float coordinate) { return uint32_t(int32_t(__builtin_floorf(coordinate))); }

}  // namespace

[[gnu::cold]] bool Grid::prepare(const Swarm& swarm) {
  const int count = swarm.count;
  const uint32_t buckets = std::bit_ceil(max(uint32_t(count), leastBuckets));
  mask_ = buckets - 1;
  strideY_ = uint32_t(float(buckets) * shareY) | 1;
  strideZ_ = uint32_t(float(buckets) * shareZ) | 1;
  for (Array<float>& axis : coordinates_) {
    if (!axis.extend(count + laneCount, 0)) return false;
  }
  if (!starts_.resize(int(buckets) + 1) || !buckets_.resize(count) || !ranks_.resize(count) || !order_.resize(count) ||
      !positions_.resize(count + 1) || !others_.resize(count + 1) || !blocks_.resize((count - 1) / heavyGrain + 1) ||
      !tally_.reset(count + 1, swarm.jobs)) {
    return false;
  }
  positions_[count] = pack(uniform(farAway));
  others_[count] = 0;
  return true;
}

[[gnu::noinline]] void Grid::sort(const Swarm& swarm, float reach) {
  std::memset(starts_.data(), 0, starts_.span().size_bytes());
  for (Id i = 0; i < swarm.count; ++i) {
    const Float4 cell = clamp(swarm.positions[i] * (1 / reach), -farAway, farAway);
    buckets_[i] = (cellOf(cell[0]) + cellOf(cell[1]) * strideY_ + cellOf(cell[2]) * strideZ_) & mask_;
    ++starts_[int(buckets_[i])];
  }
  int total = 0;
  for (int& start : starts_) start = total += start;
  for (Id i = swarm.count - 1; i >= 0; --i) {
    const int rank = ranks_[i] = --starts_[int(buckets_[i])];
    order_[rank] = i;
    positions_[rank] = swarm.positions[i];
    coordinates_[0][rank] = swarm.positions[i][0];
    coordinates_[1][rank] = swarm.positions[i][1];
    coordinates_[2][rank] = swarm.positions[i][2];
  }
}

// A pair is owned by the particle whose cell comes first, along z, then y, then x; or in one cell, by the lower rank.
// So there are five rows to look in, and half of what is in them is out of reach of the box around the ranks.
RowOffset* Grid::findCandidates(Range ranks, const Vec3& freeAxes, float reach, RowOffset* next) const {
  const float *xs = coordinates_[0].data(), *ys = coordinates_[1].data(), *zs = coordinates_[2].data();
  Float4 least = infinity, most = -infinity;
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    least = min(least, positions_[rank]);
    most = max(most, positions_[rank]);
  }
  const Vec3x4 lower(xyz(least)), upper(xyz(most));
  const Int4 steps(lanes::Ints{0, 1, 2, 3} * rowSize);

  const RowOffset* const limit = next + maxCandidates;
  const uint32_t bucket = buckets_[order_[ranks.begin]];
  const uint32_t rows[] = {0, freeAxes.y != 0 ? strideY_ : strideZ_, strideZ_ - strideY_, strideZ_,
                           strideZ_ + strideY_};
  for (int row = 0; row < (freeAxes.y * freeAxes.z != 0 ? 5 : 2); ++row) {
    // A run that goes over the end of the table is taken in two parts.
    uint32_t first = row == 0 ? bucket : (bucket + rows[row] - 1) & mask_;
    int at = row == 0 ? ranks.begin : starts_[int(first)];
    for (uint32_t left = row == 0 ? 2 : 3; left > 0; first = at = 0) {
      const uint32_t taken = min(left, mask_ + 1 - first);
      for (const int end = starts_[int(first + taken)]; at < end && next < limit; at += laneCount) {
        const Vec3x4 others{Float4::load(xs + at), Float4::load(ys + at), Float4::load(zs + at)};
        const int near = bits(lengthSquared(others - min(max(others, lower), upper)) < reach * reach);
        append(next, steps + at * rowSize, near & ((1 << min(end - at, laneCount)) - 1));
      }
      left -= taken;
    }
  }
  return next;
}

[[gnu::noinline]] void Grid::list(int block, const Vec3& freeAxes, float reach) {
  const Float4* const rows = positions_.data();
  const Int4 filler = nobody();
  RowOffset candidates[maxCandidates + 2 * laneCount];
  Vec3x4 positions[maxCandidates / laneCount + 1];
  // Partners are packed here first, since to read what has just been written in overlapping pieces would stall.
  RowOffset owners[heavyGrain * maxFans], partners[heavyGrain * maxFans * laneCount + maxCandidates];
  int fanCount = 0;

  const int end = min((block + 1) * heavyGrain, order_.size());
  for (int rank = block * heavyGrain; rank < end;) {
    const Range ranks{rank, min(starts_[int(buckets_[order_[rank]]) + 1], end)};
    RowOffset* const last = findCandidates(ranks, freeAxes, reach, candidates);
    filler.store(last);
    const int fourCount = int(last - candidates + laneCount - 1) / laneCount;
    for (int four = 0; four < fourCount; ++four) {
      positions[four] = gather([&](int i) { return rowAt(rows, candidates[four * laneCount + i]); }).xyz;
    }

    for (; rank < ranks.end; ++rank) {
      const Vec3x4 own(xyz(rows[rank]));
      // It is a candidate itself, and owns pairs only with those after it.
      const int place = rank - ranks.begin;
      RowOffset* const first = partners + fanCount * laneCount;
      RowOffset* next = first;
      for (int four = place >> 2, later = 0b1110 << (place & 3); four < fourCount; ++four, later = 0b1111) {
        const int near = bits(lengthSquared(positions[four] - own) < reach * reach);
        append(next, Int4::load(candidates + four * laneCount), near & later);
      }
      filler.store(next);
      for (int i = 0; i < maxFans; i += laneCount) Int4(rank * rowSize).store(owners + fanCount + i);
      fanCount += min(int(next - first + laneCount - 1) >> 2, maxFans);
    }
  }

  Block& out = blocks_[block];
  out.fanCount = fanCount;
  for (int i = 0; i < fanCount; ++i) {
    out.fans[i].owner = owners[i];
    Int4::load(partners + i * laneCount).store(out.fans[i].partners);
  }
}

[[gnu::cold]] void Grid::build(const Swarm& swarm, float reach) {
  sort(swarm, reach);
  swarm.jobs.forEachRange(blocks(), 1, [&](Range range, int) {
    for (int block = range.begin; block < range.end; ++block) list(block, swarm.system->freeAxes, reach);
  });
}

void Grid::copy(const Swarm& swarm, const Float4* others) {
  swarm.jobs.forEachRange({0, swarm.count}, lightGrain, [&](Range ranks, int) {
    const Float4* positions = swarm.positions;
    for (int rank = ranks.begin; rank < ranks.end; ++rank) {
      const Id particle = order_[rank];
      positions_[rank] = positions[particle];
      others_[rank] = others[particle];
    }
  });
}

}  // namespace engine::particles
