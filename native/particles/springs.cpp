// A fluid's elasticity and plasticity (Clavet et al. 2005). In the paper a new spring is as long as the kernel radius,
// and yields from there. Here its rest length is the distance at which it forms, so a solid that does not yield is at
// rest in the shape that it was given.
#include "particles/fluid.h"

namespace engine::particles {
namespace {

/// A spring breaks when its rest length passes the first of these multiples of the bond radius, or its length passes
/// the second.
constexpr float maxRestLength = 1.1F;
constexpr float maxLength = 2.5F;
/// Particles closer than this share of the bond radius were emitted into each other, and form no spring.
constexpr float minRestLength = 0.3F;
/// The greatest share of its error that a spring removes in a substep. With more, the sum over a particle's springs
/// would overshoot.
constexpr float maxStiffness = 0.12F;

bool hasSpringTo(const Springs& springs, Id partner) {
  for (int i = 0; i < springs.count; ++i) {
    if (springs.partners[i] == partner) return true;
  }
  return false;
}

float distanceBetween(Grid& grid, int a, int b) { return length(xyz(grid.positions()[b] - grid.positions()[a])); }

void addSpring(Springs& springs, Id partner, float restLength) {
  springs.partners[springs.count] = partner;
  springs.restLengths[springs.count++] = restLength;
}

}  // namespace

void Fluid::relaxSprings() {
  Springs* const springs = context_.column<Springs>(Column::springs).data();
  const Range all{0, context_.count};
  if (context_.substepsDone == 0) {
    context_.jobs.forEachRange(all, heavyGrain, [&](Range range, int) { yieldSprings(springs, range); });
    formSprings(springs);
  }
  context_.jobs.forEachRange(all, heavyGrain, [&](Range range, int) { solveSprings(springs, range); });
}

// Plasticity. With r the length of a spring, L its rest length and γ the yield ratio:
//
//   L += min(plasticity dt, 1) (r - clamp(r, L - γ L, L + γ L))
void Fluid::yieldSprings(Springs* springs, Range range) {
  const FluidSettings& fluid = context_.system->fluid;
  const float yielding = min(fluid.plasticity * context_.timestep, 1.0F);
  for (int sortedIndex = range.begin; sortedIndex < range.end; ++sortedIndex) {
    Springs& own = springs[grid_.particleAt(sortedIndex)];
    for (int i = own.count - 1; i >= 0; --i) {
      float& rest = own.restLengths[i];
      const float distance = distanceBetween(grid_, sortedIndex, grid_.sortedIndexOf(own.partners[i]));
      const float tolerated = fluid.yieldRatio * rest;
      rest += yielding * (distance - clamp(distance, rest - tolerated, rest + tolerated));
      if (rest > maxRestLength * fluid.bondRadius || distance > maxLength * fluid.bondRadius) dropSpring(own, i);
    }
  }
}

void Fluid::formSprings(Springs* springs) {
  FluidSettings& fluid = context_.system->fluid;
  // Without plasticity only new particles form springs, because nothing would undo a spring that formed while the solid
  // was squeezed.
  const Id firstBonding = fluid.plasticity > 0 ? 0 : fluid.bondedCount;
  fluid.bondedCount = context_.count;
  if (firstBonding == context_.count) return;
  grid_.forEachPair(grid_.blocks(), [&](int sortedA, int sortedB) {
    const float distance = distanceBetween(grid_, sortedA, sortedB);
    const bool isCrowded = min(crowdScales_[sortedA], crowdScales_[sortedB]) < 1;
    if (distance < minRestLength * fluid.bondRadius || distance >= fluid.bondRadius || isCrowded) return;
    const Id a = grid_.particleAt(sortedA), b = grid_.particleAt(sortedB);
    if (max(a, b) < firstBonding || max(springs[a].count, springs[b].count) == maxSprings || hasSpringTo(springs[a], b))
      return;
    addSpring(springs[a], b, distance);
    addSpring(springs[b], a, distance);
  });
}

// Elasticity. With d the vector to a partner, L the rest length, R the kernel radius and h the substep:
//
//   x += springStiffness h² Σ (1 - L / R) (1 - L / |d|) d
void Fluid::solveSprings(const Springs* springs, Range range) {
  const FluidSettings& fluid = context_.system->fluid;
  const Float4* const positions = grid_.positions();
  const float stiffness = min(fluid.springStiffness * square(context_.substep), maxStiffness);
  for (int sortedIndex = range.begin; sortedIndex < range.end; ++sortedIndex) {
    const Id particle = grid_.particleAt(sortedIndex);
    const Springs& own = springs[particle];
    Vec3x4 displacement = uniform(Float4(0));
    for (int first = 0; first < own.count; first += laneCount) {
      // An unused lane pairs the particle with itself, which gives no displacement.
      const auto partnerIn = [&](int i) { return first + i < own.count ? own.partners[first + i] : particle; };
      const Vec3x4 delta =
          gather([&](int i) { return positions[grid_.sortedIndexOf(partnerIn(i))] - positions[sortedIndex]; }).xyz;
      const Float4 rest = loadRow(own.restLengths[first]);
      displacement += delta * ((1 - rest / fluid.kernelRadius) * (1 - rest / (length(delta) + tiny)));
    }
    context_.positions[particle] += sumEach(displacement.x, displacement.y, displacement.z, 0) * stiffness;
  }
}

}  // namespace engine::particles
