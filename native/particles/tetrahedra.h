// The elasticity and the damping of a soft body's cage. A soft body is stepped as a cloth whose constraints are
// tetrahedra, and tools/soft_body builds it.
#pragma once

#include "particles/step_context.h"

namespace engine::particles {

class Tetrahedra {
 public:
  explicit Tetrahedra(StepContext& context) : context_(context) {}

  /// Prepares a step, and applies its drag. Returns false if memory runs out. Both calls do nothing to a cloth.
  [[nodiscard]] bool prepare();
  /// Solves every tetrahedron once, which moves the predicted positions.
  void relax();

 private:
  /// The motion of a rigid body that has the same momentum and angular momentum.
  struct RigidMotion {
    Vec3 center, velocity, spin;
  };

  RigidMotion measureRigidMotion() const;
  void solve(std::span<const TetrahedronBatch> batches, float timeSquared);

  StepContext& context_;
  /// The positions at which the elastic forces are evaluated. See relax().
  Array<Float4> ahead_;
  /// The angular velocity of the body as a whole.
  Vec3 spin_{};
};

}  // namespace engine::particles
