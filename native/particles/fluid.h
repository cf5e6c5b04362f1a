// Steps a fluid by the method of Clavet, Beaudoin and Poulin, "Particle-based Viscoelastic Fluid Simulation", 2005.
// Positions are predicted, and then corrected by double density relaxation, by viscosity and by springs whose rest
// lengths yield.
//
// The paper moves a particle and its neighbours at once, so its result depends on their order. Here the displacements
// of all pairs are summed first, four pairs at a time. The two particles of a pair get opposite displacements, which
// conserves momentum except where particles are overcrowded.
#pragma once

#include "particles/grid.h"

namespace engine::particles {

class Fluid {
 public:
  Fluid(StepContext& context, Grid& grid) : context_(context), grid_(grid) {}

  /// Prepares a step. Returns false if memory runs out.
  [[nodiscard]] bool prepare() { return grid_.prepare(context_) && crowdScales_.resize(context_.count); }
  /// Applies pressure, viscosity and springs once, which moves the predicted positions.
  void relax();

  /// Returns the number of substeps that would keep the compression at its target.
  float requiredSubsteps() const;

 private:
  void sumDensities(Range blocks, int worker);
  /// Stores each particle's pressure in the last lane of the grid's position, and its near pressure over the kernel
  /// radius in the last lane of the grid's velocity.
  void computePressures(Range range);
  void sumDisplacements(Range blocks, int worker);
  void displace(Range range);

  void relaxSprings();
  void yieldSprings(Springs* springs, Range range);
  void formSprings(Springs* springs);
  void solveSprings(const Springs* springs, Range range);

  StepContext& context_;
  Grid& grid_;
  /// The share of its displacement that each particle takes, by sorted index. It is below one for an overcrowded
  /// particle, whose many pairs would otherwise throw it ever faster.
  Array<float> crowdScales_;
};

}  // namespace engine::particles
