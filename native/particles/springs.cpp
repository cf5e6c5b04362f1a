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
constexpr size_t mostBondingNeighbours = 44;
/// The most of its error that a spring undoes in a substep. With more, all of a particle's together would overshoot.
constexpr float mostStiffness = 0.12F;

[[gnu::noinline]] bool has(const SpringsLayout& springs, Id partner) {
  for (int i = 0; i < springs.count; ++i) {
    if (springs.partners[i] == partner) return true;
  }
  return false;
}

}  // namespace

void Fluid::adjustSprings(SpringsLayout* springs, Range ranks) {
  const FluidLayout& fluid = swarm_.system->fluid;
  const Twin* const twins = grid_.twins();
  const float yielding = min(fluid.plasticity * swarm_.timestep, 1.0F);
  // Without plasticity nothing would undo a spring that formed while the solid was squeezed.
  const Id firstBonding = yielding > 0 ? 0 : fluid.bondedCount;
  const auto isCrowded = [&](int rank) { return grid_.neighboursOf(rank).size() > mostBondingNeighbours; };
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    const Id particle = grid_.particleAt(rank);
    SpringsLayout& own = springs[particle];
    const auto distanceTo = [&](int other) {
      const Float4 span = twins[other].position - twins[rank].position;
      return sqrt(dotRows(span, span));
    };

    for (int i = own.count - 1; i >= 0; --i) {
      float& rest = own.restLengths[i];
      const float distance = distanceTo(grid_.rankOf(own.partners[i]));
      const float tolerated = fluid.yieldRatio * rest;
      rest += yielding * (distance - clamp(distance, rest - tolerated, rest + tolerated));
      if (rest > longestRest * fluid.bondReach || distance > longestPull * fluid.bondReach) dropSpring(own, i);
    }

    if (firstBonding == swarm_.count || isCrowded(rank)) continue;
    for (const uint32_t offset : grid_.neighboursOf(rank)) {
      const int other = int(offset / sizeof(Twin));
      const float distance = distanceTo(other);
      if (distance < shortestRest * fluid.bondReach || distance >= fluid.bondReach || isCrowded(other)) continue;
      const Id partner = grid_.particleAt(other);
      if (max(particle, partner) < firstBonding || own.count == maxSprings || has(own, partner)) continue;
      own.partners[own.count] = partner;
      own.restLengths[own.count++] = distance;
    }
  }
}

void Fluid::matchSprings(SpringsLayout* springs) const {
  if (std::none_of(springs, springs + swarm_.count, [](const SpringsLayout& own) { return own.count == maxSprings; }))
    return;
  for (Id particle = 0; particle < swarm_.count; ++particle) {
    SpringsLayout& own = springs[particle];
    for (int i = own.count - 1; i >= 0; --i) {
      if (!has(springs[own.partners[i]], particle)) dropSpring(own, i);
    }
  }
}

void Fluid::pullSprings(const SpringsLayout* springs, Range ranks) {
  const FluidLayout& fluid = swarm_.system->fluid;
  const Twin* const twins = grid_.twins();
  const float stiffness = min(fluid.springStiffness * square(swarm_.substep), mostStiffness);
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    const Id particle = grid_.particleAt(rank);
    const SpringsLayout& own = springs[particle];
    Vec3x4 pull = uniform(Float4(0));
    for (int first = 0; first < own.count; first += laneCount) {
      // Idle lanes pair the particle with itself, which pulls nowhere.
      const auto partnerIn = [&](int i) { return first + i < own.count ? own.partners[first + i] : particle; };
      const Vec3x4 span =
          gather([&](int i) { return twins[grid_.rankOf(partnerIn(i))].position - twins[rank].position; }).xyz;
      const Float4 rest = loadRow(own.restLengths[first]);
      pull += span * ((1 - rest / fluid.reach) * (1 - rest / (length(span) + tiny)));
    }
    swarm_.positions[particle] += sumEach(pull.x, pull.y, pull.z, 0) * stiffness;
  }
}

}  // namespace engine::particles
