// XPBD with small steps (Macklin et al., "Small Steps in Physics Simulation", 2019): many substeps of one iteration
// each, so no multiplier need be kept. Stretching and bending are both distance constraints, the second across each
// pair of triangles. Tethers are the long-range attachments of Kim, Chentanez and Müller (2012).
#pragma once

#include "particles/grid.h"
#include "particles/obstacles.h"

namespace engine::particles {

/// Adds each triangle's normal, as long as twice its area, to those of its corners.
void sumNormals(std::span<const Id> triangles, const Float4* positions, std::span<Float4> normals);

class Cloth {
 public:
  Cloth(const Model& model, Swarm& swarm, Obstacles& obstacles, Grid& grid)
      : model_(model), swarm_(swarm), obstacles_(obstacles), grid_(grid) {}

  /// Lets go of the pins whose bodies are gone, and works out where the others are. Returns how far any has to go.
  float locatePins();
  /// After the obstacles are gathered. False without memory.
  [[nodiscard]] bool prepare();
  /// What wind and damping add to each particle's acceleration.
  const Float4* accelerations() const { return accelerations_.data(); }

  /// Moves the predicted positions.
  void relax();

  /// After the last substep.
  void dampBodies(AwakeBodies& awake) const;
  /// How many substeps would bear the load of the step just taken.
  float wantedSubsteps() const;

 private:
  /// A pin, in a step.
  struct Hold {
    /// Where its particle is, less the proxy's nudge.
    Float4 point;
    /// Where it should be as the step begins.
    Vec3 target;
    Vec3 arm;
    Proxy* proxy;
  };

  void blow(Range particles);
  void placePins();
  void solveLinks(std::span<const LinksLayout> links) const;
  void solveQuartetLinks(std::span<const LinksLayout> links);
  /// Between the positions and the quartets.
  void transposeQuartets(Range quartets, bool back);
  void holdPins();
  void pullTethers(const TetherLayout* tethers, Range particles) const;
  void pullTethersOnBodies(const TetherLayout* tethers);
  void keepApart(float distance);

  const Model& model_;
  Swarm& swarm_;
  Obstacles& obstacles_;
  Grid& grid_;
  Array<Hold> holds_;
  Array<Float4> accelerations_;
  Array<Vec3x4> quartets_;
  bool pullsBodies_ = false;
};

}  // namespace engine::particles
