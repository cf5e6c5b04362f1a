#include "solver/solver.h"

#include <tuple>

namespace engine {

bool Solver::batchJoints() {
  const JointSet& set = step_.model.joints;
  Array<JointBatch>& batches = step_.joints;
  Array<JointSpace>& spaces = step_.spaces;
  const auto at = [&](int i) -> const JointConstraint& { return step_.islands.joints[step_.groups.joints[i]]; };
  batches.clear();
  spaces.clear();
  int rowCount = 0;
  for (Group& group : step_.groups.groups) {
    group.jointBatches.begin = batches.size();
    for (int next = group.joints.begin; next < group.joints.end;) {
      const JointConstraint& first = at(next);
      const int end = min(group.joints.end, next + (color::isOverflow(first.color) ? 1 : laneCount));
      if (!batches.resize(batches.size() + 1)) return false;
      JointBatch& batch = batches.back();
      batch.color = first.color;
      for (Id& id : batch.joints) {
        const bool fits = next < end && at(next).color == first.color && at(next).form == first.form;
        id = fits ? at(next++).joint : first.joint;
      }

      const Joint& joint = set[first.joint];
      batch.space = joint.tuning.locks == linearLocks && joint.firstRow == noId ? noId : spaces.size();
      if (batch.space == noId) continue;
      if (!spaces.resize(batch.space + 1)) return false;
      spaces.back().rows.begin = rowCount;
      for (Id row = joint.firstRow; row != noId; row = set.row(row).next) ++rowCount;
      spaces.back().rows.end = rowCount;
    }
    group.jointBatches.end = batches.size();
  }
  return step_.rows.resize(rowCount);
}

bool Solver::reserveForWorkers() {
  for (const Group& group : step_.groups.groups.span().subspan(1)) {
    for (GroupSolver& solver : std::span(byWorker_, size_t(jobs_.workerCount()))) {
      if (!solver.reserve(step_, group)) return false;
    }
  }
  return true;
}

bool Solver::prepare() {
  Model& model = step_.model;
  IslandSet& islands = step_.islands;
  if (!std::exchange(islands.jointsAreSorted, true)) {
    sortBy(islands.joints.span(), [](const JointConstraint& c) { return std::tuple(c.color, c.form, c.joint); });
    for (int i = 0; i < islands.joints.size(); ++i) model.joints[islands.joints[i].joint].constraint = i;
    islands.bodies.stamp = 0;
  }
  // Nothing in it need be kept, so growing copies nothing.
  step_.warmStarts.clear();
  if (!step_.integrator.resize(islands) || !step_.warmStarts.resize(islands.bodies.slotLimit()) ||
      !step_.groups.update(model, islands) || !batchJoints() || !reserveForWorkers() ||
      !common_.reserve(step_, step_.groups.groups[Groups::common])) {
    return false;
  }
  step_.substep = model.settings.timestep / float(model.settings.substeps);
  step_.warmStarts[0] = {0, 0};
  common_.prepare(jobs_, step_, step_.groups.groups[Groups::common]);
  return true;
}

void Solver::solve() {
  common_.solve();
  jobs_.forEachRange({1, step_.groups.groups.size()}, 1, [&](Range range, int worker) {
    GroupSolver& solver = byWorker_[worker];
    for (int index = range.begin; index < range.end; ++index) {
      solver.prepare(alone_, step_, step_.groups.groups[index]);
      solver.solve();
      solver.finish();
    }
  });
}

}  // namespace engine
