#include "particles/fluid.h"

namespace engine::particles {
namespace {

/// Of the reach: how far into it a pair may come before it is noticed. The kernels are still small there.
constexpr float unnoticedShare = 0.25F;
/// The most of their relative speed that a pair loses in a substep. With more, all its pairs together would overshoot.
constexpr float mostViscosity = 0.15F;

/// Of the rest density. Only particles that are put into each other get this dense.
constexpr float crowdShare = 1.6F;
/// How many particles' pairs are measured before any is used. In one loop, the processor would spend most of its time
/// waiting for the root and the division.
constexpr int pairBlock = 8;

/// Four pairs.
struct Pairs {
  Vec3x4 span;
  Float4 perDistance, kernel, pressure;
};

}  // namespace

// With q the distance over the reach, the density is the sum of (1 - q)², and the near density that of (1 - q)³.
[[gnu::noinline]] void Fluid::measurePressures(Range ranks) {
  const FluidLayout& fluid = swarm_.system->fluid;
  const Twin* const twins = grid_.twins();
  const Float4 reach = fluid.reach;
  // The sums are of (reach - distance), which needs no constants in the inner loop, and are scaled afterwards.
  const Float4 scales = 1 / (reach * reach * Float4(1, fluid.reach, 1, 1));
  const float substepSquared = square(swarm_.substep);
  const Float4 tension = -fluid.cohesion * substepSquared;
  const Float4 crowded = crowdShare * fluid.restDensity;
  const float nearStiffness = fluid.nearStiffness * substepSquared / fluid.reach;
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    const Float4 own = twins[rank].position;
    Float4 density = 0, nearDensity = 0;
    grid_.forEachFour(rank, [&](const uint32_t* four) {
      const Float4 squared = squaredLengths([&](int i) { return twinAt(twins, four[i]).position - own; });
      const Float4 kernel = reach - min(sqrt(squared), reach);
      density += kernel * kernel;
      nearDensity += kernel * kernel * kernel;
    });
    // Less the particle itself.
    const Float4 sums = sumEach(density, nearDensity, density, nearDensity) * scales - 1;
    TraitsLayout& traits = swarm_.traits[grid_.particleAt(rank)];
    // Tension as stiff as pressure would make every pool a rubber ball.
    const Float4 pressure =
        clamp((sums + (traits.wallDensity - fluid.restDensity)) * fluid.stiffness, tension, fluid.mostPressure);
    traits.pressure = max(pressure, 0)[0];
    pressures_[rank] = {pressure[0], sums[1] * nearStiffness, square(crowded / max(sums, crowded))[0]};
  }
}

void Fluid::sharePressures(Range ranks) {
  Twin* const twins = grid_.twins();
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    twins[rank].position.set(3, pressures_[rank].plain);
    twins[rank].other.set(3, pressures_[rank].near);
  }
}

// The paper's viscosity acts only on pairs that approach. Here its linear part acts both ways, or honey would run like
// water wherever it is drawn out.
[[gnu::noinline]] void Fluid::displace(Range ranks) {
  const FluidLayout& fluid = swarm_.system->fluid;
  const Twin* const twins = grid_.twins();
  const float substep = swarm_.substep;
  // The kernel is left as a length, so other terms have the reach multiplied in or divided out.
  const Float4 reach = fluid.reach;
  const Float4 perReach = 1 / reach;
  const Float4 leastDistance = reach * 1e-9F;
  const Float4 linear = fluid.viscosity * square(substep) * reach;
  const Float4 quadratic = fluid.quadraticViscosity * square(substep * reach);
  const Float4 most = mostViscosity * substep * reach;
  // Adding these to a neighbour's rows gives the differences of the vectors, and the sums of the pressures.
  const Float4 signs(-1, -1, -1, 1);
  Pairs block[pairBlock * maxNeighbours / laneCount];

  for (int first = ranks.begin; first < ranks.end; first += pairBlock) {
    const int end = min(first + pairBlock, ranks.end);
    Pairs* pairs = block;
    for (int rank = first; rank < end; ++rank) {
      const Float4 own = twins[rank].position * signs;
      grid_.forEachFour(rank, [&](const uint32_t* four) {
        const auto [span, pressure] = gather([&](int i) { return twinAt(twins, four[i]).position + own; });
        const Float4 distance = length(span);
        *pairs++ = {span, perReach / (distance + leastDistance), reach - min(distance, reach), pressure};
      });
    }

    pairs = block;
    for (int rank = first; rank < end; ++rank) {
      const Float4 own = twins[rank].other * signs;
      Vec3x4 push = uniform(Float4(0));
      grid_.forEachFour(rank, [&](const uint32_t* four) {
        const auto [velocity, nearPressure] = gather([&](int i) { return twinAt(twins, four[i]).other + own; });
        const auto& [span, perDistance, kernel, pressure] = *pairs++;
        const Float4 parting = dot(velocity, span) * perDistance;
        const Float4 viscosity = clamp(linear - quadratic * parting, linear, most);
        push += span * ((viscosity * parting - (pressure + nearPressure * kernel)) * (kernel * perDistance));
      });
      swarm_.positions[grid_.particleAt(rank)] += sumEach(push.x, push.y, push.z, 0) * pressures_[rank].calm;
    }
  }
}

void Fluid::relax() {
  const auto forEachRank = [&](int grain, auto&& pass) { swarm_.jobs.forEachRange({0, swarm_.count}, grain, pass); };
  FluidLayout& fluid = swarm_.system->fluid;
  if (swarm_.needsNeighbours(unnoticedShare * fluid.reach)) grid_.build(swarm_, fluid.reach);
  grid_.copy(swarm_, swarm_.velocities);

  if (fluid.springStiffness > 0) {
    SpringsLayout* const springs = swarm_.column<SpringsLayout>(Column::springs).data();
    if (swarm_.substepsDone == 0) {
      forEachRank(heavyGrain, [&](Range ranks, int) { adjustSprings(springs, ranks); });
      matchSprings(springs);
      fluid.bondedCount = swarm_.count;
    }
    forEachRank(heavyGrain, [&](Range ranks, int) { pullSprings(springs, ranks); });
  }
  forEachRank(heavyGrain, [&](Range ranks, int) { measurePressures(ranks); });
  forEachRank(lightGrain, [&](Range ranks, int) { sharePressures(ranks); });
  forEachRank(heavyGrain, [&](Range ranks, int) { displace(ranks); });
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
