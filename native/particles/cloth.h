// Steps a cloth or a rope by XPBD with small steps (Macklin et al., "Small Steps in Physics Simulation", 2019). It
// takes many substeps of one iteration each, so no Lagrange multiplier has to be kept. Stretching and bending are both
// distance constraints: stretching along each edge, and bending across each pair of triangles or segments. Tethers are
// the long-range attachments of Kim, Chentanez and Müller (2012). tools/cloth builds the constraints.
#pragma once

#include "particles/grid.h"
#include "particles/obstacles.h"

namespace engine::particles {

/// Sets each particle's normal to the sum of the normals of its triangles, each as long as twice the triangle's area.
void sumNormals(std::span<const Id> triangles, const Float4* positions, std::span<Float4> normals);

class Cloth {
 public:
  Cloth(const Model& model, StepContext& context, Obstacles& obstacles, Grid& grid)
      : model_(model), context_(context), obstacles_(obstacles), grid_(grid) {}

  /// Releases the pins whose bodies are gone, and computes the targets of the others. Returns the greatest distance
  /// from a pinned particle to its target.
  float updatePinTargets();
  /// Prepares a step, once the obstacles have been gathered. Returns false if memory runs out.
  [[nodiscard]] bool prepare();
  /// Returns the acceleration that wind and damping give each particle in this step.
  const Float4* accelerations() const { return accelerations_.data(); }

  /// Solves every constraint once, which moves the predicted positions.
  void relax();

  /// Damps the bodies that the cloth has pushed. It is called after the last substep.
  void dampBodies(AwakeBodies& awake) const;
  /// Returns the number of substeps that would bear the load of the step just taken.
  float requiredSubsteps() const;

 private:
  /// The working state of a pin during a step.
  struct Attachment {
    /// The position of the pinned particle, less the proxy's correction at the anchor.
    Float4 point;
    /// The position that the particle should have as the step begins.
    Vec3 target;
    /// The offset from the proxy's centre of mass to the pin.
    Vec3 anchor;
    Proxy* proxy;
  };

  void computeAccelerations(Range particles);
  void moveWorldPins();
  void solveDistances(std::span<const DistanceBatch> constraints) const;
  void solveSoaDistances(std::span<const DistanceBatch> constraints);
  /// Copies the positions into the SoA blocks, or with `back` from the blocks into the positions.
  void transpose(Range blocks, bool back);
  void solveBodyPins();
  void solveTethers(const Tether* tethers, Range particles) const;
  void solveTethersOnBodies(const Tether* tethers);
  void solveSelfCollisions(float distance);

  const Model& model_;
  StepContext& context_;
  Obstacles& obstacles_;
  Grid& grid_;
  Array<Attachment> attachments_;
  Array<Float4> accelerations_;
  Array<Vec3x4> soaBlocks_;
  /// Whether any pin is on a body that the cloth can move in this step.
  bool pullsBodies_ = false;
};

}  // namespace engine::particles
