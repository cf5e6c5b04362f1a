#include "particles/fluid.h"

namespace engine::particles {
namespace {

/// Of the reach: how far into it a pair may come before it is noticed. The kernels are still small there.
constexpr float unnoticedShare = 0.25F;
/// The most of their relative speed that a pair loses in a substep. With more, all its pairs together would overshoot.
constexpr float mostViscosity = 0.15F;

/// Of the rest density. Only particles that are put into each other get this dense.
constexpr float crowdShare = 1.6F;
/// Of the reach: the farthest that a pair pushes in a substep. Only a crowd or a crash comes near it.
constexpr float mostPush = 0.25F;

/// The kernels are left as lengths, which needs no constants in the inner loops, and are scaled afterwards.
Float4 kernelScales(float reach) { return square(reach) * Float4(1, reach, 1, reach); }

}  // namespace

// With q the distance over the reach, the density is the sum of (1 - q)², and the near density that of (1 - q)³.
[[gnu::noinline]] void Fluid::sumDensities(Range blocks, int worker) {
  const Float4* const positions = grid_.positions();
  Int4* const sums = grid_.tally().sheetOf(worker);
  const Float4 reach = swarm_.system->fluid.reach;
  const FixedPoint fixed(kernelScales(reach[0]));
  const auto measure = [&](const Fan& fan, Float4& kernel) {
    const Float4 own = rowAt(positions, fan.owner);
    kernel = reach - min(sqrt(squaredLengths([&](int i) { return rowAt(positions, fan.partners[i]) - own; })), reach);
  };
  const auto add = [&](const Fan& fan, Float4 kernel) {
    const Float4 density = kernel * kernel, nearDensity = density * kernel;
    // Two pairs to a row, which halves the work. Only the first two lanes of a sum mean anything.
    const Int4 low = fixed(shuffle<0, 4, 1, 5>(density, nearDensity));
    const Int4 high = fixed(shuffle<2, 6, 3, 7>(density, nearDensity));
    const auto second = [](Int4 two) { return shuffle<2, 3, 2, 3>(two); };
    rowAt(sums, fan.partners[0]) += low;
    rowAt(sums, fan.partners[1]) += second(low);
    rowAt(sums, fan.partners[2]) += high;
    rowAt(sums, fan.partners[3]) += second(high);
    rowAt(sums, fan.owner) += low + high + second(low + high);
  };
  for (int block = blocks.begin; block < blocks.end; ++block) inStages<Float4>(grid_.fansOf(block), measure, add);
}

[[gnu::noinline]] void Fluid::findPressures(Range ranks) {
  const FluidLayout fluid = swarm_.system->fluid;
  Float4 *const positions = grid_.positions(), *const velocities = grid_.others();
  const Float4 scales = FixedPoint(kernelScales(fluid.reach)).step() / kernelScales(fluid.reach);
  const float substepSquared = square(swarm_.substep);
  // Tension as stiff as pressure would make every pool a rubber ball.
  const float tension = -fluid.cohesion * substepSquared;
  const float crowded = crowdShare * fluid.restDensity;
  const float nearStiffness = fluid.nearStiffness * substepSquared / fluid.reach;
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    const Float4 sums = grid_.tally().take(rank) * scales;
    TraitsLayout& traits = swarm_.traits[grid_.particleAt(rank)];
    const Float4 pressure =
        clamp((sums + (traits.wallDensity - fluid.restDensity)) * fluid.stiffness, tension, fluid.mostPressure);
    traits.pressure = max(pressure, 0)[0];
    positions[rank].set(3, pressure[0]);
    velocities[rank].set(3, sums[1] * nearStiffness);
    calms_[rank] = square(crowded / max(sums, crowded)[0]);
  }
}

// The paper's viscosity acts only on pairs that approach. Here its linear part acts both ways, or honey would run like
// water wherever it is drawn out.
[[gnu::noinline]] void Fluid::sumPushes(Range blocks, int worker) {
  const FluidLayout& fluid = swarm_.system->fluid;
  const Float4 *const positions = grid_.positions(), *const velocities = grid_.others();
  Int4* const sums = grid_.tally().sheetOf(worker);
  const float substep = swarm_.substep;
  const Float4 reach = fluid.reach;
  const Float4 perReach = 1 / reach;
  const Float4 leastDistance = reach * 1e-9F;
  const Float4 linear = fluid.viscosity * square(substep) * reach;
  const Float4 quadratic = fluid.quadraticViscosity * square(substep * reach);
  const Float4 most = mostViscosity * substep * reach;
  const Float4 hardest = mostPush * reach;
  const FixedPoint fixed(hardest);
  // Adding these to a partner's rows gives the differences of the vectors, and the sums of the pressures.
  const Float4 signs = mulSign(reach / reach, {-1, -1, -1, 1});

  struct Pairs {
    Vec3x4 span;
    Float4 distance, spanRate, pressure, nearPressure, pull;
  };
  const auto measure = [&](const Fan& fan, Pairs& pairs) {
    const auto relative = [&](const Float4* rows) {
      const Float4 own = rowAt(rows, fan.owner) * signs;
      return gather([&](int i) { return rowAt(rows, fan.partners[i]) + own; });
    };
    const auto [span, pressure] = relative(positions);
    pairs.span = span;
    pairs.distance = length(span);
    pairs.pressure = pressure;
    const auto [velocity, nearPressure] = relative(velocities);
    pairs.spanRate = dot(velocity, span);
    pairs.nearPressure = nearPressure;
  };
  const auto weigh = [&](const Fan&, Pairs& pairs) {
    const Float4 perDistance = perReach / (pairs.distance + leastDistance);
    const Float4 kernel = reach - min(pairs.distance, reach);
    const Float4 parting = pairs.spanRate * perDistance;
    const Float4 viscosity = clamp(linear - quadratic * parting, linear, most);
    const Float4 pull = viscosity * parting - (pairs.pressure + pairs.nearPressure * kernel);
    pairs.pull = clamp(pull, -hardest, hardest) * (kernel * perDistance);
  };
  const auto add = [&](const Fan& fan, const Pairs& pairs) {
    const Vec3x4 pull = pairs.span * pairs.pull;
    Int4 total = 0;
    scatter({pull, pull.z}, [&](int i, Float4 row) {
      rowAt(sums, fan.partners[i]) -= fixed(row);
      total += fixed(row);
    });
    rowAt(sums, fan.owner) += total;
  };
  for (int block = blocks.begin; block < blocks.end; ++block) inStages<Pairs>(grid_.fansOf(block), measure, weigh, add);
}

[[gnu::noinline]] void Fluid::displace(Range ranks) {
  const Float4 step = FixedPoint(mostPush * swarm_.system->fluid.reach).step() * Float4(1, 1, 1, 0);
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    swarm_.positions[grid_.particleAt(rank)] += grid_.tally().take(rank) * step * calms_[rank];
  }
}

void Fluid::relax() {
  const Jobs& jobs = swarm_.jobs;
  const Range all{0, swarm_.count};
  const FluidLayout& fluid = swarm_.system->fluid;
  if (swarm_.needsNeighbours(unnoticedShare * fluid.reach)) grid_.build(swarm_, fluid.reach);
  grid_.copy(swarm_, swarm_.velocities);

  jobs.forEachRange(grid_.blocks(), 1, [&](Range blocks, int worker) { sumDensities(blocks, worker); });
  jobs.forEachRange(all, lightGrain, [&](Range ranks, int) { findPressures(ranks); });
  jobs.forEachRange(grid_.blocks(), 1, [&](Range blocks, int worker) { sumPushes(blocks, worker); });
  jobs.forEachRange(all, lightGrain, [&](Range ranks, int) { displace(ranks); });
  if (fluid.springStiffness > 0) relaxSprings();
}

// Compression goes with the inverse square of the substeps. But what the fluid's own weight cannot account for, as when
// particles are emitted into each other, would only burst harder for being stiffer.
float Fluid::wantedSubsteps() const {
  const FluidLayout& fluid = swarm_.system->fluid;
  float pressure = 0;
  for (Id i = 0; i < swarm_.count; ++i) pressure += swarm_.traits[i].pressure;
  const float head = 2 * dot(abs(swarm_.gravity), swarm_.bounds.halfSize());
  return min(float(swarm_.system->substeps) * sqrt(pressure / (float(swarm_.count) * fluid.bearablePressure)),
             fluid.substepsForDepth * sqrt(head));
}

}  // namespace engine::particles
