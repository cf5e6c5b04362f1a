// Takes one system through a step. Every system takes the same kind of substep: it predicts the positions, corrects
// them by its own constraints, resolves collisions, and derives the velocities from the moves.
//
// A stepper holds only working memory. Whatever a later step depends on is in the Store.
#pragma once

#include "graph/islands.h"
#include "particles/cloth.h"
#include "particles/face_collisions.h"
#include "particles/flotation.h"
#include "particles/fluid.h"
#include "particles/skin.h"

namespace engine::particles {

/// The methods are listed in the order in which a step calls them.
class Stepper {
 public:
  Stepper(const Model& model, const ContactSet& contacts, const Broadphase& broadphase, Store& store, const Jobs& jobs)
      : model_(model), contacts_(contacts), context_{store, jobs}, obstacles_(model, broadphase) {}

  /// Finds the system's columns, which may have moved, and the targets of its pins.
  void open(Id systemIndex);
  /// Returns whether the system has rested for long enough, and no body near it is awake.
  bool maySleep();
  /// Clamps the velocities, computes the bounds and the mean velocity, recentres the origin and saves the previous
  /// positions.
  void beginStep();
  /// Gathers the obstacles, of which none moves farther than `bodyTravel`, and raises the system's own substeps for
  /// those that are about to land on it and for `looseWeight`. It may be called again with more substeps. Returns false
  /// if memory runs out.
  [[nodiscard]] bool gather(int substeps, float bodyTravel, float looseWeight);
  /// Returns false if memory runs out.
  [[nodiscard]] bool prepare();
  void advanceProxies();
  /// Predicts the positions, and corrects them by the system's own constraints.
  void beginSubstep();
  /// Resolves the collisions with bodies. It may be called more than once in a substep.
  void collide();
  void endSubstep();
  /// Updates the rest time, applies the proxies' impulses to their bodies, and chooses the substeps of the next step.
  void endStep(AwakeBodies& awake, Islands& islands);

  std::span<Proxy> proxies() { return obstacles_.proxies.span(); }
  /// Returns the weight of a system that has no pins, in newtons, and otherwise zero.
  float looseWeight() const {
    return context_.column<Pin>(Column::pins).empty() ? context_.mass * length(context_.gravity) : 0;
  }
  StepContext& context() { return context_; }
  bool hasObstacles() const { return !obstacles_.empty(); }

 private:
  void demandSubsteps(float demand);
  void predict(Range range);
  void writeWorldPositions(Range vertices);
  /// Stores the velocities of the last substep, and returns the farthest that a particle moved along an axis in the
  /// step.
  float storeVelocities();

  const Model& model_;
  const ContactSet& contacts_;
  StepContext context_;
  Obstacles obstacles_;
  Grid grid_;
  Collisions collisions_{context_, obstacles_};
  FaceCollisions faceCollisions_{context_, obstacles_, collisions_};
  Cloth cloth_{model_, context_, obstacles_};
  Skin skin_{context_};
  Fluid fluid_{context_, grid_};
  Flotation flotation_{model_, context_, obstacles_, grid_};
  /// The greatest distance from a pinned particle to its target.
  float pinTravel_ = 0;
};

}  // namespace engine::particles
