#include "particles/fluid.h"

namespace engine::particles {
namespace {

/// A pair may come this share of the kernel radius into range before a search finds it. The kernels are still small
/// there.
constexpr float unnoticedShare = 0.25F;
/// The greatest share of its relative speed that a pair loses in a substep. With more, the sum over a particle's pairs
/// would overshoot.
constexpr float maxViscosity = 0.15F;

/// A particle is overcrowded above this multiple of the rest density. Only particles that are emitted into each other
/// get so dense.
constexpr float crowdShare = 1.6F;
/// The greatest displacement by one pair in a substep, as a share of the kernel radius. Only overcrowding or a crash
/// comes near it.
constexpr float maxCorrection = 0.25F;

/// Returns the factors by which the sums of kernels are too large. The inner loops compute R - r for 1 - r / R, which
/// needs no constants, and the sums are scaled afterwards.
Float4 kernelScales(float radius) { return square(radius) * Float4(1, radius, 1, radius); }

}  // namespace

// The two densities of Clavet et al. (2005). With q the distance to a neighbour over the kernel radius:
//
//   density = Σ (1 - q)²        near density = Σ (1 - q)³
ENGINE_PARTICLE_KERNEL void Fluid::sumDensities(Range blocks, int worker) {
  const Float4* const positions = grid_.positions();
  Int4* const sums = grid_.accumulator().bufferOf(worker);
  const Float4 radius = context_.system->fluid.kernelRadius;
  const FixedPoint fixed(kernelScales(radius[0]));
  const auto measure = [&](const NeighborBatch& batch, Float4& kernel) {
    const Float4 own = rowAt(positions, batch.owner);
    kernel =
        radius - min(sqrt(squaredLengths([&](int i) { return rowAt(positions, batch.partners[i]) - own; })), radius);
  };
  const auto add = [&](const NeighborBatch& batch, Float4 kernel) {
    const Float4 density = kernel * kernel, nearDensity = density * kernel;
    // A row holds two pairs, which halves the work. Only the first two lanes of a sum are meaningful.
    const Int4 low = fixed(shuffle<0, 4, 1, 5>(density, nearDensity));
    const Int4 high = fixed(shuffle<2, 6, 3, 7>(density, nearDensity));
    const auto second = [](Int4 two) { return shuffle<2, 3, 2, 3>(two); };
    rowAt(sums, batch.partners[0]) += low;
    rowAt(sums, batch.partners[1]) += second(low);
    rowAt(sums, batch.partners[2]) += high;
    rowAt(sums, batch.partners[3]) += second(high);
    rowAt(sums, batch.owner) += low + high + second(low + high);
  };
  for (int block = blocks.begin; block < blocks.end; ++block) inStages<Float4>(grid_.batchesOf(block), measure, add);
}

// The equation of state of Clavet et al. (2005), with walls added and the pressure clamped. With h the substep:
//
//   P = clamp(stiffness (density + wall density - rest density), -cohesion h², maxPressure)
//   Pnear = nearStiffness h² near density
ENGINE_PARTICLE_KERNEL void Fluid::computePressures(Range range) {
  const FluidSettings fluid = context_.system->fluid;
  Float4 *const positions = grid_.positions(), *const velocities = grid_.payloads();
  const Float4 scales = FixedPoint(kernelScales(fluid.kernelRadius)).step() / kernelScales(fluid.kernelRadius);
  const float substepSquared = square(context_.substep);
  // Tension is capped, because tension as stiff as pressure would make every pool a rubber ball.
  const float tension = -fluid.cohesion * substepSquared;
  const float crowded = crowdShare * fluid.restDensity;
  const float nearStiffness = fluid.nearStiffness * substepSquared / fluid.kernelRadius;
  for (int sortedIndex = range.begin; sortedIndex < range.end; ++sortedIndex) {
    const Float4 sums = grid_.accumulator().take(sortedIndex) * scales;
    Attributes& attributes = context_.attributes[grid_.particleAt(sortedIndex)];
    const Float4 pressure =
        clamp((sums + (attributes.wallDensity - fluid.restDensity)) * fluid.stiffness, tension, fluid.maxPressure);
    attributes.pressure = max(pressure, 0)[0];
    positions[sortedIndex].set(3, pressure[0]);
    velocities[sortedIndex].set(3, sums[1] * nearStiffness);
    crowdScales_[sortedIndex] = square(crowded / max(sums, crowded)[0]);
  }
}

// Double density relaxation and viscosity (Clavet et al. 2005). With n the unit vector from particle A to its neighbour
// B, u = (vB - vA) · n the speed at which they separate, and σ and β the linear and quadratic viscosities:
//
//   D = (1 - q) (h² (σ + β max(-u, 0)) u - (PA + PB) - (PnearA + PnearB) (1 - q))        xA += D n        xB -= D n
//
// The paper's viscosity acts only on pairs that approach. Here the linear term acts on separating pairs too, or honey
// would run like water wherever it is drawn out.
ENGINE_PARTICLE_KERNEL void Fluid::sumDisplacements(Range blocks, int worker) {
  const FluidSettings& fluid = context_.system->fluid;
  const Float4 *const positions = grid_.positions(), *const velocities = grid_.payloads();
  Int4* const sums = grid_.accumulator().bufferOf(worker);
  const float substep = context_.substep;
  const Float4 radius = fluid.kernelRadius;
  const Float4 perRadius = 1 / radius;
  const Float4 minDistance = radius * 1e-9F;
  const Float4 linear = fluid.viscosity * square(substep) * radius;
  const Float4 quadratic = fluid.quadraticViscosity * square(substep * radius);
  const Float4 viscosityLimit = maxViscosity * substep * radius;
  const Float4 limit = maxCorrection * radius;
  const FixedPoint fixed(limit);
  // The owner's row times these signs, added to a partner's row, gives the difference of the vectors and the sum of the
  // pressures. They are computed from the radius so that they stay in a register, as a constant would not in V8.
  const Float4 signs = mulSign(radius / radius, {-1, -1, -1, 1});

  struct Pairs {
    Vec3x4 delta;
    Float4 distance, deltaRate, pressure, nearPressure, displacement;
  };
  const auto measure = [&](const NeighborBatch& batch, Pairs& pairs) {
    const auto relative = [&](const Float4* rows) {
      const Float4 own = rowAt(rows, batch.owner) * signs;
      return gather([&](int i) { return rowAt(rows, batch.partners[i]) + own; });
    };
    const auto [delta, pressure] = relative(positions);
    pairs.delta = delta;
    pairs.distance = length(delta);
    pairs.pressure = pressure;
    const auto [velocity, nearPressure] = relative(velocities);
    pairs.deltaRate = dot(velocity, delta);
    pairs.nearPressure = nearPressure;
  };
  const auto solve = [&](const NeighborBatch&, Pairs& pairs) {
    const Float4 perDistance = perRadius / (pairs.distance + minDistance);
    const Float4 kernel = radius - min(pairs.distance, radius);
    const Float4 normalSpeed = pairs.deltaRate * perDistance;
    const Float4 viscosity = clamp(linear - quadratic * normalSpeed, linear, viscosityLimit);
    const Float4 displacement = viscosity * normalSpeed - (pairs.pressure + pairs.nearPressure * kernel);
    pairs.displacement = clamp(displacement, -limit, limit) * (kernel * perDistance);
  };
  const auto add = [&](const NeighborBatch& batch, const Pairs& pairs) {
    const Vec3x4 displacement = pairs.delta * pairs.displacement;
    Int4 total = 0;
    scatter({displacement, displacement.z}, [&](int i, Float4 row) {
      rowAt(sums, batch.partners[i]) -= fixed(row);
      total += fixed(row);
    });
    rowAt(sums, batch.owner) += total;
  };
  for (int block = blocks.begin; block < blocks.end; ++block)
    inStages<Pairs>(grid_.batchesOf(block), measure, solve, add);
}

ENGINE_PARTICLE_KERNEL void Fluid::displace(Range range) {
  const Float4 step = FixedPoint(maxCorrection * context_.system->fluid.kernelRadius).step() * Float4(1, 1, 1, 0);
  for (int sortedIndex = range.begin; sortedIndex < range.end; ++sortedIndex) {
    context_.positions[grid_.particleAt(sortedIndex)] +=
        grid_.accumulator().take(sortedIndex) * step * crowdScales_[sortedIndex];
  }
}

void Fluid::relax() {
  const Jobs& jobs = context_.jobs;
  const Range all{0, context_.count};
  const FluidSettings& fluid = context_.system->fluid;
  if (context_.needsNeighborSearch(unnoticedShare * fluid.kernelRadius)) grid_.build(context_, fluid.kernelRadius);
  grid_.copy(context_, context_.velocities);

  jobs.forEachRange(grid_.blocks(), 1, [&](Range blocks, int worker) { sumDensities(blocks, worker); });
  jobs.forEachRange(all, lightGrain, [&](Range range, int) { computePressures(range); });
  jobs.forEachRange(grid_.blocks(), 1, [&](Range blocks, int worker) { sumDisplacements(blocks, worker); });
  jobs.forEachRange(all, lightGrain, [&](Range range, int) { displace(range); });
  if (fluid.springStiffness > 0) relaxSprings();
}

// Compression goes with the inverse square of the substeps. The count is capped at what the fluid's own weight needs,
// because other compression, as when particles are emitted into each other, would only burst harder in a stiffer fluid.
float Fluid::requiredSubsteps() const {
  const FluidSettings& fluid = context_.system->fluid;
  float pressure = 0;
  for (Id i = 0; i < context_.count; ++i) pressure += context_.attributes[i].pressure;
  const float head = 2 * dot(abs(context_.gravity), context_.bounds.halfSize());
  return min(float(context_.system->substeps) * sqrt(pressure / (float(context_.count) * fluid.targetPressure)),
             fluid.substepsForDepth * sqrt(head));
}

}  // namespace engine::particles
