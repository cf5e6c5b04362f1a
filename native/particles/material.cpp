#include "particles/material.h"

namespace engine::particles {
namespace {

/// In m/s². Materials are defined by how they behave on Earth, whatever the world's gravity is.
constexpr double earthGravity = 9.81;
/// The kernel radius, the bond radius and the collision margin, in spacings.
constexpr double kernelRadius = 2, bondRadius = 1.5, margin = 0.35;
/// The square of the angle through which the fastest wave turns in a substep. Above 4/3 the wave would grow, and
/// viscosity needs a part of that limit.
constexpr double waveLimit = 0.85;
/// The mean loss of volume that the substeps are chosen to keep to, and the greatest loss that adds to the pressure.
constexpr double targetCompression = 0.02, maxCompression = 0.2;
/// A new fluid is stiff enough for a depth of this many spacings.
constexpr double minDepth = 3;
/// The most substeps in a second, and in a step.
constexpr double maxSubstepRate = 1920, maxSubstepsPerStep = 256;
/// The viscosity that stands for eddies smaller than a particle, in units of density √(g spacing³).
constexpr double eddyViscosity = 0.03;
/// The quadratic viscosity times the spacing.
constexpr double quadraticViscosity = 0.3;
/// The substeps are chosen so that viscosity and a spring do at most this much in one, which is within the limits that
/// their kernels clamp them to.
constexpr double viscosityLimit = 0.15, springLimit = 0.1;
/// Particles that have flowed lie more evenly than on a lattice, and measure this share of its density.
constexpr double flowedDensityShare = 0.965;

/// Sums over the neighbours of a particle on a lattice of unit spacing. A neighbour is at (x, y, z), at a distance r,
/// and has the kernel w = 1 - r / kernelRadius.
struct LatticeSums {
  /// Σ w² and Σ w³.
  double density = 0, nearDensity = 0;
  /// Σ w² over the neighbours that a floor takes the place of.
  double wall = 0;
  /// Σ w x² / r and Σ w² x² / r, which give the response to compression.
  double slope = 0, nearSlope = 0;
  /// Σ w x² y² / 2r², which gives the response to shear: over all neighbours, and over those that have springs.
  double shear = 0, bondShear = 0;

  explicit LatticeSums(bool isPlanar) {
    for (int cell = 0; cell < 27; ++cell) {
      const Vector3<int> offset{cell / 9 - 1, cell / 3 % 3 - 1, cell % 3 - 1};
      if (lengthSquared(offset) > 0 && !(isPlanar && offset.z != 0)) add(Vec3d(offset));
    }
  }

  void add(const Vec3d& offset) {
    const double r = length(offset), w = 1 - r / kernelRadius, xx = square(offset.x);
    const double ownShear = w * xx * square(offset.y) / (2 * r * r);
    density += w * w;
    nearDensity += w * w * w;
    if (offset.y < 0) wall += w * w;
    slope += w * xx / r;
    nearSlope += w * w * xx / r;
    shear += ownShear;
    if (r < bondRadius) bondShear += ownShear;
  }
};

}  // namespace

System fluidSystem(const FluidDefinition& definition) {
  const double s = definition.spacing, density = definition.density, timestep = definition.system.timestep;
  const bool isPlanar = minComponent(definition.freeAxes) == 0;
  const LatticeSums sums(isPlanar);
  const double viscosity = definition.viscosity + eddyViscosity * (density * s * sqrt(earthGravity * s));
  const double densityPerCompression = 2 * sums.slope / kernelRadius;
  const double stiffness = waveLimit * s / (densityPerCompression * sums.slope);
  const double pairViscosity = viscosity / (density * s * s * sums.shear);
  const double springStiffness = definition.elasticity / (3 * density * s * s * sums.bondShear);
  const double cohesion = definition.tension * earthGravity / sums.slope;

  // Sound, of speed c, crosses √waveLimit spacings in a substep, and a depth d is compressed by g d / 2c² on average.
  const double substepsForDepth = timestep / (s * sqrt(2 * targetCompression * waveLimit));
  const double maxSubsteps = min(__builtin_ceil(maxSubstepRate * timestep), maxSubstepsPerStep);
  const double forDepth = substepsForDepth * sqrt(earthGravity * minDepth * s);
  const double forViscosity = min(pairViscosity * timestep / viscosityLimit, maxSubsteps / 2);
  const double forSprings = timestep * sqrt(springStiffness / springLimit);
  const double minSubsteps = min(__builtin_ceil(max(forDepth, max(forViscosity, forSprings))), maxSubsteps);

  System system = definition.system.toSystem(int(minSubsteps), int(maxSubsteps));
  system.isFluid = true;
  system.freeAxes = definition.freeAxes;

  CollisionSettings& collision = system.collision;
  collision.radius = float(s / 2);
  collision.margin = float(margin * s);
  collision.range = float((kernelRadius - 1) * s);
  collision.wallDensity = float(sums.wall);
  collision.wallPressureScale = float(3 * sums.wall * kernelRadius / (2 * (kernelRadius - 1)));
  // At a no-slip wall, the speed falls to zero over half a spacing.
  collision.slipDamping = float(2 * viscosity / (density * s * s));
  // The attraction of Clavet et al. is greatest at half its range, where it is a quarter of this.
  collision.stickiness = float(4 * earthGravity * definition.stickiness);

  FluidSettings& fluid = system.fluid;
  fluid.capacity = definition.capacity;
  fluid.inverseMass = float(1 / (density * s * s * (isPlanar ? definition.thickness : s)));
  fluid.kernelRadius = float(kernelRadius * s);
  fluid.restDensity = float((definition.elasticity > 0 ? 1 : flowedDensityShare) * sums.density);
  fluid.stiffness = float(stiffness);
  fluid.maxPressure = float(stiffness * densityPerCompression * maxCompression);
  fluid.targetPressure = float(stiffness * densityPerCompression * targetCompression);
  fluid.substepsForDepth = float(substepsForDepth);
  // At rest, near pressure and tension balance.
  fluid.nearStiffness = float(cohesion * sums.slope / (sums.nearDensity * sums.nearSlope));
  fluid.cohesion = float(cohesion);
  fluid.viscosity = float(pairViscosity);
  fluid.quadraticViscosity = float(quadraticViscosity / s);
  fluid.springStiffness = float(springStiffness);
  fluid.plasticity = float(definition.plasticity);
  fluid.yieldRatio = float(definition.yieldRatio);
  fluid.bondRadius = float(bondRadius * s);
  return system;
}

}  // namespace engine::particles
