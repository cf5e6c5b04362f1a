// Steps a set of islands, divided into groups (see partition/groups.h). The common group and the partitions of the
// large islands take turns at each pass of a step. An island batch goes through all the passes at once, while its
// constraints are in the cache.
//
// The comments in this folder share a notation: h is the substep, M⁻¹ the bodies' inverse masses and inertias, J a
// constraint's Jacobian, C its position error, v = J (velocities) its velocity, K = J M⁻¹ Jᵀ, m = 1 / K its effective
// mass, and λ the impulse that it has accumulated in the substep. A prime marks a new value. docs/solvers.md lists the
// sources.
#pragma once

#include "solver/group_solver.h"
#include "solver/partition/substeps.h"

namespace engine {

class Solver {
 public:
  Solver(const Jobs& jobs, Model& model, IslandSet& islands) : jobs_(jobs), step_{model, islands} {}

  /// Sets the hook that takes part in the substeps. There is none if it is null.
  void setHook(SubstepHook* hook) { hook_ = hook; }

  /// A step calls these three in order. If memory runs out, prepare() returns false and changes nothing.
  [[nodiscard]] bool prepare();
  void solve();
  void finish();

 private:
  /// A set of groups whose constraints share bodies, and which must therefore take each pass together.
  struct GroupSet {
    GroupSolver& common;
    std::span<GroupSolver> partitions;

    template <class Visit>
    void forEach(Visit&& visit) const {
      visit(common);
      for (GroupSolver& partition : partitions) visit(partition);
    }
  };

  /// Adds a batch that has this joint in every lane.
  [[nodiscard]] bool startBatch(Id jointIndex, int color);
  [[nodiscard]] bool batchJoints();
  [[nodiscard]] bool reserve();
  GroupSet largeIslands();
  /// Runs the pass `constraints` over every group of the set, and then the pass `bodies`. Either may be null.
  void runPass(GroupSet set, void (GroupSolver::*constraints)(Colors), void (GroupSolver::*bodies)()) const;
  /// Does the same with a pass over the assemblies in between.
  void runPass(GroupSet set, void (GroupSolver::*constraints)(Colors), void (GroupSolver::*assemblies)(),
               void (GroupSolver::*bodies)()) const;
  /// Takes the iterations that it spends on heavy impacts from `budget`.
  void solveImpacts(GroupSet set, int& budget) const;
  /// Runs a stage of contact/heavy_impact.h that has been begun, and returns the number of iterations that it took.
  int iterateHeavyImpact(GroupSet set, int mostIterations) const;
  void takeSubsteps(GroupSet set) const;

  const Jobs& jobs_;
  /// A scheduler with no workers, which runs each job on the calling thread.
  Jobs singleThreaded_;
  SubstepHook* hook_ = nullptr;
  SubstepPlanner planner_;
  SolverStep step_;
  GroupSolver common_;
  GroupSolver partitions_[Groups::maxPartitions];
  /// Each worker thread solves its island batches with its own entry.
  GroupSolver byWorker_[maxWorkers];
};

}  // namespace engine
