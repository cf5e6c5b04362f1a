// Catto's soft step: several substeps of one iteration each, with contacts as stiff, heavily damped springs.
//
// It departs from his in the warm start. Jacobians and inertias are fixed for a step, so applying every constraint's
// impulse again does to a body just what all of them did in the last substep. That is the difference between its
// velocity before and after, which takes a pass over the bodies where the other takes one over the constraints.
#pragma once

#include "solver/contact_kernels.h"

namespace engine {

class SoftStep {
 public:
  explicit SoftStep(const Jobs& jobs) : jobs_(jobs) {}

  /// The three parts of a step, in order. Without memory, prepare() returns false and changes nothing.
  [[nodiscard]] bool prepare(const Model& model, IslandSet& islands, int substeps);
  void solve(IslandSet& islands);
  void finish(Model& model, IslandSet& islands);

 private:
  [[nodiscard]] bool fillBatches(const Array<Constraint>& constraints);
  void accelerate(AwakeBodies& awake, bool first, Range slots);
  ContactPass pass(IslandSet& islands);

  /// Calls `kernel(std::bool_constant<pair>, range)` over the batches, one colour after another.
  template <class Kernel>
  void forEachColor(Kernel&& kernel) const;

  struct ColorRun {
    int color;
    Range batches;
  };

  const Jobs& jobs_;
  int substeps_ = 0;
  float timestep_ = 0;
  Integrator integrator_;
  /// By slot. Before the first substep, what the stored impulses do to the velocity. After that, the velocity as it was
  /// before any constraint acted.
  Array<Twist> warmStarts_;
  Array<ContactBatch> batches_;
  Array<BatchExtras> extras_;
  /// The manifolds by colour, and within one by their number of points.
  Array<Constraint> sorted_;
  ColorRun runs_[color::count] = {};
  int runCount_ = 0;
};

}  // namespace engine
