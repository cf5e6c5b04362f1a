// Takes one system through a step. Every system takes the same kind of substep: it predicts the positions, corrects
// them by its own constraints, resolves collisions, and derives the velocities from the moves.
//
// A stepper holds only working memory. Whatever a later step depends on is in the Store.
#pragma once

#include "graph/islands.h"
#include "particles/cloth.h"
#include "particles/collisions.h"
#include "particles/flotation.h"
#include "particles/fluid.h"
#include "particles/skin.h"

namespace engine::particles {

/// Returns the AABB, in world space, of everything that a system could touch in its last step.
inline Aabb boundsOf(const System& system) { return toWorld({system.lower, system.upper}, system.origin); }

/// The methods are listed in the order in which a step calls them.
class Stepper {
 public:
  Stepper(const Model& model, const Broadphase& broadphase, Store& store, const Jobs& jobs)
      : model_(model), context_{store, jobs}, obstacles_(model, broadphase) {}

  /// Finds the system's columns, which may have moved, and the targets of its pins.
  void open(Id systemIndex);
  /// Returns whether the system has rested for long enough, and no body near it is awake.
  bool maySleep();
  /// Clamps the velocities, computes the bounds and the mean velocity, recentres the origin and saves the previous
  /// positions.
  void beginStep();
  /// Gathers the obstacles, of which none moves farther than `bodyTravel`. Returns false if memory runs out.
  [[nodiscard]] bool prepare(float bodyTravel);
  /// Predicts the positions, and corrects them by the system's own constraints.
  void beginSubstep();
  /// Resolves the collisions with bodies.
  void finishSubstep();
  /// Updates the rest time, applies the proxies' impulses to their bodies, and chooses the substeps of the next step.
  void endStep(AwakeBodies& awake, Islands& islands);

 private:
  /// The greatest and the mean move of the particles in a step, each along the axis that gives the most, and the
  /// particle that moved farthest.
  struct StepMotion {
    float farthest, mean;
    Id fastest;
  };

  void predict(Range range);
  void writeWorldPositions(Range vertices);
  /// Stores the velocities of the last substep, and returns how far the particles moved in the step.
  StepMotion storeVelocities();
  bool isAtRest(StepMotion motion);

  const Model& model_;
  StepContext context_;
  Obstacles obstacles_;
  Grid grid_;
  Collisions collisions_{context_, obstacles_};
  Cloth cloth_{model_, context_, obstacles_, grid_};
  Skin skin_{context_};
  Fluid fluid_{context_, grid_};
  Flotation flotation_{model_, context_, obstacles_, grid_};
  /// The greatest distance from a pinned particle to its target.
  float pinTravel_ = 0;
};

}  // namespace engine::particles
