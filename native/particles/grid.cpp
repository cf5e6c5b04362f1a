#include "particles/grid.h"

#include <bit>

#include "geometry/tolerances.h"

namespace engine::particles {
namespace {

/// With this many, the nine runs around a cell are well apart.
constexpr uint32_t leastBuckets = 256;
/// The strides, as shares of the table: the inverse of the plastic number and its square, which spread a block of
/// cells of any shape evenly (Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018).
constexpr float shareY = 0.7548777F;
constexpr float shareZ = 0.5698403F;

/// Five times what lies near a cell at rest. It bounds the time that a crowd can take.
constexpr int maxCandidates = 512;

/// For each set of lanes, their numbers, moved to the front.
constexpr lanes::Ints packedLanes[] = {{},  {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                       {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};

/// Appends `first` plus the number of each lane in a set from bits(). It writes four numbers, however many that is.
ENGINE_INLINE void append(int32_t*& next, lanes::Ints first, int set) {
  Int4{first + packedLanes[set]}.store(next);
  next += std::popcount(unsigned(set));
}

uint32_t cellOf(float coordinate) { return uint32_t(int32_t(__builtin_floorf(coordinate))); }

}  // namespace

[[gnu::cold]] bool Grid::reserve(int count) {
  const uint32_t buckets = std::bit_ceil(max(uint32_t(count), leastBuckets));
  mask_ = buckets - 1;
  strideY_ = uint32_t(float(buckets) * shareY) | 1;
  strideZ_ = uint32_t(float(buckets) * shareZ) | 1;
  for (Array<float>& axis : coordinates_) {
    if (!axis.extend(count + laneCount, 0)) return false;
  }
  if (!starts_.resize(int(buckets) + 1) || !buckets_.resize(count) || !ranks_.resize(count) || !order_.resize(count) ||
      !twins_.resize(count + 1) || !neighbours_.resize(count) || !counts_.resize(count)) {
    return false;
  }
  twins_[count] = {pack(uniform(farAway)), 0};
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
    twins_[rank].position = swarm.positions[i];
    coordinates_[0][rank] = swarm.positions[i][0];
    coordinates_[1][rank] = swarm.positions[i][1];
    coordinates_[2][rank] = swarm.positions[i][2];
  }
}

// Half of what is in the 27 cells is out of reach of the box around the bucket's own particles.
int32_t* Grid::findCandidates(uint32_t bucket, const Vec3& freeAxes, float reach, int32_t* next) const {
  const float *xs = coordinates_[0].data(), *ys = coordinates_[1].data(), *zs = coordinates_[2].data();
  Float4 least = infinity, most = -infinity;
  for (int rank = starts_[int(bucket)]; rank < starts_[int(bucket) + 1]; ++rank) {
    least = min(least, twins_[rank].position);
    most = max(most, twins_[rank].position);
  }
  const Vec3x4 lower(xyz(least)), upper(xyz(most));

  const int32_t* const limit = next + maxCandidates;
  const int spanY = int(freeAxes.y), spanZ = int(freeAxes.z);
  for (int row = 0; row < (2 * spanY + 1) * (2 * spanZ + 1); ++row) {
    const int y = spanY != 0 ? row % 3 - 1 : 0;
    const int z = (spanY != 0 ? row / 3 : row) - spanZ;
    // A run that goes over the end of the table is taken in two parts.
    uint32_t first = (bucket - 1 + uint32_t(y) * strideY_ + uint32_t(z) * strideZ_) & mask_;
    for (uint32_t left = 3; left > 0; first = 0) {
      const uint32_t taken = min(left, mask_ + 1 - first);
      const int end = starts_[int(first + taken)];
      for (int at = starts_[int(first)]; at < end && next < limit; at += laneCount) {
        const Vec3x4 others{Float4::load(xs + at), Float4::load(ys + at), Float4::load(zs + at)};
        const int near = bits(lengthSquared(others - min(max(others, lower), upper)) < reach * reach);
        append(next, lanes::Ints{} + at, near & ((1 << min(end - at, laneCount)) - 1));
      }
      left -= taken;
    }
  }
  return next;
}

[[gnu::noinline]] void Grid::list(const Vec3& freeAxes, float reach, Range ranks) {
  const Twin* const twins = twins_.data();
  const lanes::Ints none{};
  // The ranks of the candidates and then their offsets, and their positions.
  int32_t candidates[maxCandidates + 2 * laneCount];
  Vec3x4 positions[maxCandidates / laneCount + 2];
  int32_t found[maxCandidates + 2 * laneCount];

  for (int rank = ranks.begin; rank < ranks.end;) {
    const uint32_t bucket = buckets_[order_[rank]];
    int32_t* const last = findCandidates(bucket, freeAxes, reach, candidates);
    Int4{none + order_.size()}.store(last);
    const Int4 nobody{none + int(last - candidates)};
    Vec3x4* end = positions;
    for (int32_t* four = candidates; four <= last; four += laneCount) {
      Int4{Int4::load(four).raw * int(sizeof(Twin))}.store(four);
      *end++ = gather([&](int i) { return twinAt(twins, uint32_t(four[i])).position; }).xyz;
    }

    for (const int next = min(starts_[int(bucket) + 1], ranks.end); rank < next; ++rank) {
      const Vec3x4 own(xyz(twins[rank].position));
      int32_t* tail = found;
      lanes::Ints first = none;
      for (const Vec3x4* four = positions; four != end; ++four, first += laneCount) {
        append(tail, first, bits(lengthSquared(*four - own) < reach * reach));
      }
      nobody.store(tail);
      const int count = min(int(tail - found + laneCount - 1) & -laneCount, maxNeighbours);
      counts_[rank] = uint8_t(count);
      uint32_t* const offsets = neighbours_[rank].offsets;
      for (int four = 0; four < count; four += laneCount) {
        for (int i = four; i < four + laneCount; ++i) offsets[i] = uint32_t(candidates[found[i]]);
      }
    }
  }
}

[[gnu::cold]] void Grid::build(const Swarm& swarm, float reach) {
  sort(swarm, reach);
  swarm.jobs.forEachRange({0, swarm.count}, heavyGrain,
                          [&](Range ranks, int) { list(swarm.system->freeAxes, reach, ranks); });
}

void Grid::copy(const Swarm& swarm, const Float4* others) {
  swarm.jobs.forEachRange({0, swarm.count}, lightGrain, [&](Range ranks, int) {
    const Float4* positions = swarm.positions;
    for (int rank = ranks.begin; rank < ranks.end; ++rank)
      twins_[rank] = {positions[order_[rank]], others[order_[rank]]};
  });
}

}  // namespace engine::particles
