// Clavet, Beaudoin and Poulin, "Particle-based Viscoelastic Fluid Simulation", 2005: positions are predicted, and then
// relaxed by two densities, by viscosity and by springs whose rest lengths yield.
//
// The paper moves a particle and its neighbours at once, so its result depends on their order. Here all that the pairs
// do is summed first, four pairs at a time. What one end gains the other loses, which keeps momentum,
// except in a crowd.
#pragma once

#include "particles/grid.h"

namespace engine::particles {

class Fluid {
 public:
  Fluid(Swarm& swarm, Grid& grid) : swarm_(swarm), grid_(grid) {}

  [[nodiscard]] bool prepare() { return grid_.prepare(swarm_) && calms_.resize(swarm_.count); }
  /// Moves the predicted positions.
  void relax();

  /// How many substeps would keep it from being compressed too much.
  float wantedSubsteps() const;

 private:
  void sumDensities(Range blocks, int worker);
  /// Puts the pressure in the last lane of the grid's position, and the near pressure over the reach in that of its
  /// velocity.
  void findPressures(Range ranks);
  void sumPushes(Range blocks, int worker);
  void displace(Range ranks);

  void relaxSprings();
  void yieldSprings(SpringsLayout* springs, Range ranks);
  void formSprings(SpringsLayout* springs);
  void pullSprings(const SpringsLayout* springs, Range ranks);

  Swarm& swarm_;
  Grid& grid_;
  /// By rank, the share of its push that a particle takes: less than all in a crowd, whose many pairs would throw it
  /// ever faster.
  Array<float> calms_;
};

}  // namespace engine::particles
