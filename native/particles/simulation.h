// Takes all of the systems through a step, one group after another. It holds only working memory.
#pragma once

#include "particles/groups.h"
#include "particles/stepper.h"
#include "particles/surface_collisions.h"

namespace engine::particles {

class Simulation {
 public:
  Simulation(Model& model, Broadphase& broadphase, Islands& islands, Store& store, const Jobs& jobs)
      : model_(model), broadphase_(broadphase), islands_(islands), store_(store), jobs_(jobs) {}
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  void step();

 private:
  /// Gives each system that has particles a stepper, and frees the others. Returns false if memory runs out.
  [[nodiscard]] bool fitSteppers();
  /// Steps the systems that `groups_` has just collected.
  void stepGroup(float bodyTravel);
  /// Returns the farthest that any body will move in this step.
  float farthestBodyTravel() const;

  Model& model_;
  Broadphase& broadphase_;
  Islands& islands_;
  Store& store_;
  const Jobs& jobs_;
  /// These are by system index, and null for an index with no particles.
  Array<Stepper*> steppers_;
  SystemGroups groups_;
  SurfaceCollisions surfaceCollisions_;
};

}  // namespace engine::particles
