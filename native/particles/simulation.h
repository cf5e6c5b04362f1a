// Takes all of the systems through a step, one group after another. It holds only working memory.
#pragma once

#include "particles/groups.h"
#include "particles/stepper.h"
#include "particles/surface_collisions.h"

namespace engine::particles {

class Simulation {
 public:
  Simulation(Model& model, const ContactSet& contacts, Broadphase& broadphase, Islands& islands, Store& store,
             const Jobs& jobs)
      : model_(model), contacts_(contacts), broadphase_(broadphase), islands_(islands), store_(store), jobs_(jobs) {}
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  void step();

 private:
  /// Gives each system that has particles a stepper, and frees the others. Returns false if memory runs out.
  [[nodiscard]] bool fitSteppers();
  template <class Visit>
  void forEachMember(Visit&& visit);
  /// Prepares the systems that `groups_` has just collected. Returns their substeps, or zero if memory runs out.
  int prepareGroup(float bodyTravel);
  /// Points the members' proxies for each body to the first of them. Returns false if memory runs out.
  [[nodiscard]] bool linkProxies();
  /// Has each member run a stage, against the bodies as the members before it have left them.
  /// A pointer to the method at run time would put it in the wasm's table, and so in the core module.
  template <void (Stepper::*Method)()>
  void inTurn();
  void stepGroup(float bodyTravel);
  /// Returns the farthest that any body will move in this step.
  float farthestBodyTravel() const;

  Model& model_;
  const ContactSet& contacts_;
  Broadphase& broadphase_;
  Islands& islands_;
  Store& store_;
  const Jobs& jobs_;
  /// These are by system index, and null for an index with no particles.
  Array<Stepper*> steppers_;
  SystemGroups groups_;
  struct MemberProxy {
    Proxy* proxy;
    int member;
  };
  Array<MemberProxy> movableProxies_;
  SurfaceCollisions surfaceCollisions_;
};

}  // namespace engine::particles
