// Clavet, Beaudoin and Poulin, "Particle-based Viscoelastic Fluid Simulation", 2005: positions are predicted, and then
// relaxed by two densities, by viscosity and by springs whose rest lengths yield.
//
// The paper moves a particle and its neighbours at once, so its result depends on their order. Here each particle only
// gathers what its neighbours do to it, four at a time. Every term is the same from both ends, which keeps momentum.
#pragma once

#include "particles/grid.h"

namespace engine::particles {

class Fluid {
 public:
  Fluid(Swarm& swarm, Grid& grid) : swarm_(swarm), grid_(grid) {}

  [[nodiscard]] bool prepare() { return grid_.reserve(swarm_.count) && pressures_.resize(swarm_.count); }
  /// Moves the predicted positions.
  void relax();

  /// How many substeps would keep it from being compressed too much.
  float wantedSubsteps() const;

 private:
  void measurePressures(Range ranks);
  /// Puts the pressure in the last lane of a twin's position, and the near pressure over the reach in that of its
  /// velocity.
  void sharePressures(Range ranks);
  void displace(Range ranks);

  void adjustSprings(SpringsLayout* springs, Range ranks);
  /// Drops the springs that the other end had no room for.
  void matchSprings(SpringsLayout* springs) const;
  void pullSprings(const SpringsLayout* springs, Range ranks);

  Swarm& swarm_;
  Grid& grid_;
  struct Pressures {
    float plain, near;
    /// The share of its push that it takes: less than all in a crowd, whose many pairs would throw it ever faster.
    float calm;
  };
  /// By rank. They wait here while other ranges are still reading the twins.
  Array<Pressures> pressures_;
};

}  // namespace engine::particles
