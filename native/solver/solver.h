// Steps a set of islands, in groups. The common group goes through the three parts of a step with every thread's help.
// Each of the others goes through all three at once, on one thread, while its batches are in that thread's cache.
#pragma once

#include "solver/group_solver.h"

namespace engine {

class Solver {
 public:
  Solver(const Jobs& jobs, Model& model, IslandSet& islands) : jobs_(jobs), step_{model, islands} {}

  /// In order. Without memory, prepare() returns false and changes nothing.
  [[nodiscard]] bool prepare();
  void solve();
  void finish() { common_.finish(); }

 private:
  [[nodiscard]] bool batchJoints();
  /// Makes room for any worker to take any group but the common one.
  [[nodiscard]] bool reserveForWorkers();

  const Jobs& jobs_;
  /// It has no workers, and so runs each job on the spot.
  Jobs alone_;
  SolverStep step_;
  GroupSolver common_;
  GroupSolver byWorker_[maxWorkers];
};

}  // namespace engine
