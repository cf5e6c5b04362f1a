// Steps a set of islands, in groups. The common group and the stripes take turns at each pass of a step. A lone group
// goes through all the passes at once, while its batches are in the cache.
#pragma once

#include "solver/group_solver.h"

namespace engine {

class Solver {
 public:
  Solver(const Jobs& jobs, Model& model, IslandSet& islands) : jobs_(jobs), step_{model, islands} {}

  /// In order. Without memory, prepare() returns false and changes nothing.
  [[nodiscard]] bool prepare();
  void solve();
  void finish();

 private:
  /// Groups whose constraints share bodies.
  struct Team {
    GroupSolver& common;
    std::span<GroupSolver> stripes;
  };

  [[nodiscard]] bool batchJoints();
  [[nodiscard]] bool reserve();
  Team largeIslands();
  /// A pass over all of its constraints, and then one over its bodies if that is not null.
  void sweep(Team team, void (GroupSolver::*constraints)(Colors), void (GroupSolver::*bodies)()) const;
  void takeSubsteps(Team team) const;

  const Jobs& jobs_;
  /// It has no workers, and so runs each job on the spot.
  Jobs alone_;
  SolverStep step_;
  GroupSolver common_;
  GroupSolver stripes_[Groups::maxStripes];
  /// For the lone groups.
  GroupSolver byWorker_[maxWorkers];
};

}  // namespace engine
