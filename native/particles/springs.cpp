// Elasticity and plasticity. The paper makes a spring as long as the reach, and lets it yield from there. Here it
// starts at the length that it is made with, so that a solid which does not yield is at rest in the shape that it was
// given.
#include "particles/fluid.h"

namespace engine::particles {
namespace {

/// Of the bond's reach: a spring ends when it has yielded to the first length, or is pulled to the second.
constexpr float longestRest = 1.1F;
constexpr float longestPull = 2.5F;
/// Particles that have been put into each other form no springs.
constexpr float shortestRest = 0.3F;
/// The most of its error that a spring undoes in a substep. With more, all of a particle's together would overshoot.
constexpr float mostStiffness = 0.12F;

[[gnu::noinline]] bool has(const SpringsLayout& springs, Id partner) {
  for (int i = 0; i < springs.count; ++i) {
    if (springs.partners[i] == partner) return true;
  }
  return false;
}

[[gnu::noinline]] float distanceBetween(Grid& grid, int a, int b) {
  return length(xyz(grid.positions()[b] - grid.positions()[a]));
}

void addSpring(SpringsLayout& springs, Id partner, float restLength) {
  springs.partners[springs.count] = partner;
  springs.restLengths[springs.count++] = restLength;
}

}  // namespace

void Fluid::relaxSprings() {
  SpringsLayout* const springs = swarm_.column<SpringsLayout>(Column::springs).data();
  const Range all{0, swarm_.count};
  if (swarm_.substepsDone == 0) {
    swarm_.jobs.forEachRange(all, heavyGrain, [&](Range ranks, int) { yieldSprings(springs, ranks); });
    formSprings(springs);
  }
  swarm_.jobs.forEachRange(all, heavyGrain, [&](Range ranks, int) { pullSprings(springs, ranks); });
}

void Fluid::yieldSprings(SpringsLayout* springs, Range ranks) {
  const FluidLayout& fluid = swarm_.system->fluid;
  const float yielding = min(fluid.plasticity * swarm_.timestep, 1.0F);
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    SpringsLayout& own = springs[grid_.particleAt(rank)];
    for (int i = own.count - 1; i >= 0; --i) {
      float& rest = own.restLengths[i];
      const float distance = distanceBetween(grid_, rank, grid_.rankOf(own.partners[i]));
      const float tolerated = fluid.yieldRatio * rest;
      rest += yielding * (distance - clamp(distance, rest - tolerated, rest + tolerated));
      if (rest > longestRest * fluid.bondReach || distance > longestPull * fluid.bondReach) dropSpring(own, i);
    }
  }
}

void Fluid::formSprings(SpringsLayout* springs) {
  FluidLayout& fluid = swarm_.system->fluid;
  // Without plasticity nothing would undo a spring that formed while the solid was squeezed.
  const Id firstBonding = fluid.plasticity > 0 ? 0 : fluid.bondedCount;
  fluid.bondedCount = swarm_.count;
  if (firstBonding == swarm_.count) return;
  grid_.forEachPair(grid_.blocks(), [&](int rankA, int rankB) {
    const float distance = distanceBetween(grid_, rankA, rankB);
    const bool isCrowded = min(calms_[rankA], calms_[rankB]) < 1;
    if (distance < shortestRest * fluid.bondReach || distance >= fluid.bondReach || isCrowded) return;
    const Id a = grid_.particleAt(rankA), b = grid_.particleAt(rankB);
    if (max(a, b) < firstBonding || max(springs[a].count, springs[b].count) == maxSprings || has(springs[a], b)) return;
    addSpring(springs[a], b, distance);
    addSpring(springs[b], a, distance);
  });
}

void Fluid::pullSprings(const SpringsLayout* springs, Range ranks) {
  const FluidLayout& fluid = swarm_.system->fluid;
  const Float4* const positions = grid_.positions();
  const float stiffness = min(fluid.springStiffness * square(swarm_.substep), mostStiffness);
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    const Id particle = grid_.particleAt(rank);
    const SpringsLayout& own = springs[particle];
    Vec3x4 pull = uniform(Float4(0));
    for (int first = 0; first < own.count; first += laneCount) {
      // Idle lanes pair the particle with itself, which pulls nowhere.
      const auto partnerIn = [&](int i) { return first + i < own.count ? own.partners[first + i] : particle; };
      const Vec3x4 span = gather([&](int i) { return positions[grid_.rankOf(partnerIn(i))] - positions[rank]; }).xyz;
      const Float4 rest = loadRow(own.restLengths[first]);
      pull += span * ((1 - rest / fluid.reach) * (1 - rest / (length(span) + tiny)));
    }
    swarm_.positions[particle] += sumEach(pull.x, pull.y, pull.z, 0) * stiffness;
  }
}

}  // namespace engine::particles
