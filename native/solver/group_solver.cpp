#include "solver/group_solver.h"

#include "solver/contact/impact.h"
#include "solver/contact/prepare.h"
#include "solver/contact/store.h"
#include "solver/joint/prepare.h"
#include "solver/joint/store.h"

namespace engine {

bool GroupSolver::reserve(const SolverStep& step, const Group& group) {
  const int count = group.constraints.end - group.constraints.begin;
  // The last batch of a colour may be short, and a constraint of an overflow colour has a batch to itself.
  const int batches = min(count, count / laneCount + color::count + step.groups.overflowCount);
  // The old contents are not needed, and clearing them first means that growing copies nothing.
  const auto makeRoom = [](auto& array, int size) {
    array.clear();
    return array.reserve(size) && array.resize(array.capacity());
  };
  const int bodyCount = group.solverIndices.end - group.solverIndices.begin;
  return makeRoom(sorted_, count) && makeRoom(contacts_, batches) && makeRoom(extras_, batches) &&
         makeRoom(heavyImpacts_, batches) && jointed_.reserve(step.islands.joints.empty() ? 0 : bodyCount) &&
         tops_.reserve(group.substeps > 0 ? bodyCount : 0);
}

void GroupSolver::batchContacts(std::span<const int> constraints) {
  // This is a counting sort. Manifolds with the most points come first, so that a batch seldom mixes point counts.
  constexpr int buckets = 4;
  const Constraint* const all = step_->islands.constraints.data();
  const auto bucketOf = [&](int i) { return all[i].color * buckets + buckets - all[i].pointCount; };
  int ends[color::count * buckets] = {};
  for (const int i : constraints) ++ends[bucketOf(i)];

  batchCount_ = 0;
  for (int color = 0, total = 0; total < int(constraints.size()); ++color) {
    const int first = total;
    for (int& end : std::span(&ends[color * buckets], buckets)) total += std::exchange(end, total);
    if (total == first) continue;
    const int count = color::isOverflow(color) ? total - first : (total - first + laneCount - 1) / laneCount;
    runs_[color].contacts = {batchCount_, batchCount_ + count};
    runs_[color].sorted = {first, total};
    usedColors_ |= 1U << color;
    batchCount_ += count;
  }
  for (const int i : constraints) sorted_[ends[bucketOf(i)]++] = {all[i].manifold, all[i].pointCount};
}

void GroupSolver::fillBatches(Range batches) {
  int color = 0;
  while (runs_[color].contacts.end <= batches.begin) ++color;
  const ColorRun& run = runs_[color];
  const int width = color::isOverflow(color) ? 1 : laneCount;
  for (int index = batches.begin; index < batches.end; ++index) {
    const int first = run.sorted.begin + (index - run.contacts.begin) * width;
    const int count = min(width, run.sorted.end - first);
    ContactBatch& batch = contacts_[index];
    batch.pointCount = sorted_[first].pointCount;
    for (int i = 0; i < laneCount; ++i) batch.manifolds[i] = sorted_[first + (i < count ? i : 0)].manifold;
  }
}

void GroupSolver::findJoints(Range batches) {
  jointed_.clear();
  if (step_->islands.joints.empty()) return;
  for (int index = batches.begin; index < batches.end; ++index) {
    const int color = step_->joints[index].color;
    Range& run = runs_[color].joints;
    run = {run.end > run.begin ? run.begin : index, index + 1};
    usedColors_ |= 1U << color;
  }
  for (int solverIndex = solverIndices_.begin; solverIndex < solverIndices_.end; ++solverIndex) {
    if (!step_->model.joints.isJointed(step_->islands.bodies.records[step_->groups.awakeIndices[solverIndex]].body))
      continue;
    jointed_.push(solverIndex);
    step_->integrator.deltaRotations[solverIndex] = Quat::identity();
  }
}

ContactPass GroupSolver::contactPass() {
  // Stiffer springs would otherwise throw a heavy body out of a penetration, faster than relaxing can take back.
  const Settings& settings = step_->model.settings;
  const float pushOutShare = sqrt(float(settings.substeps) / float(substeps_));
  return {contacts_.data(),
          extras_.data(),
          step_->integrator.velocities.data(),
          step_->landings.data(),
          &hasSquareLandings_,
          step_->integrator,
          substep_,
          settings.timestep,
          pushOutShare,
          substepsDone_ == substeps_,
          isDemanding_};
}

JointPass GroupSolver::jointPass() {
  SolverStep& step = *step_;
  return {step.joints.data(), step.blocks.data(),
          step.rows.data(),   step.integrator.velocities.data(),
          step.integrator,    substep_};
}

void GroupSolver::begin(const Jobs& jobs, SolverStep& step, const Group& group) {
  jobs_ = &jobs;
  step_ = &step;
  substeps_ = max(group.substeps, step.model.settings.substeps);
  isDemanding_ = group.substeps > 0;
  impactIterations_ = group.impactIterations;
  substep_ = step.model.settings.timestep / float(substeps_);
  substepsDone_ = 0;
  mayHaveImpacts_ = hasSquareLandings_ = false;
  solverIndices_ = group.solverIndices;
  for (int left = int(std::exchange(usedColors_, 0)); left != 0;) runs_[popLane(left)] = {};
  batchContacts(partOf(step.groups.constraints.span(), group.constraints));
  findJoints(group.jointBatches);
  group_ = int(&group - step.groups.groups.data());
  assemblies_ = step.direct.solversOf(group_);

  // Batches and warm starts are first written by the worker that will go on using them, and so stay in its cache.
  forBodies([&](Range solverIndices) {
    step.integrator.begin(step.model, step.islands.bodies, substep_, solverIndices);
    for (Twist& warm : partOf(step.warmStarts.span(), solverIndices)) warm = {0, 0};
    for (Landing& landing : partOf(step.landings.span(), solverIndices)) landing = {{}, infinity, 0, false};
  });
  tops_.find(step.model, step.groups, group, step.integrator);
}

void GroupSolver::prepare(Colors colors) {
  const Model& model = step_->model;
  const AwakeBodies& awake = step_->islands.bodies;
  Twist* const warmStarts = step_->warmStarts.data();
  forEachColor(
      colors, [&](Range range) { prepareJoints(jointPass(), model, awake, warmStarts, range); },
      [&](bool twoBody, Range range) {
        fillBatches(range);
        if (prepareContacts(contactPass(), model, awake, warmStarts, twoBody, range)) mayHaveImpacts_ = true;
      });
}

void GroupSolver::integrateVelocities() {
  tops_.nutate(substepsDone_ > 0 ? substep_ : 0, substepsDone_ < substeps_ ? substep_ : 0, step_->integrator,
               unconstrainedVelocities());
  if (substepsDone_ < substeps_) isSoft() ? warmStart() : predict();
}

void GroupSolver::solveBiased(Colors colors) { isSoft() ? solveSoft(colors) : project(colors); }
void GroupSolver::relax(Colors colors) { isSoft() ? relaxSoft(colors) : solveVelocities(colors); }

void GroupSolver::integratePositions() {
  ++substepsDone_;
  Integrator& integrator = step_->integrator;
  forBodies([&](Range solverIndices) { integrator.integratePositions(substep_, solverIndices); });
  forJointed(
      [&](std::span<const int> solverIndices) { integrator.integrateJointedRotations(substep_, solverIndices); });
}

void GroupSolver::solveImpacts(Colors colors) {
  if (!mayHaveImpacts_) return;
  forEachColor(
      colors, [](Range) {},
      [&](bool, Range range) {
        if (const int flags = engine::solveImpacts(contactPass(), unconstrainedVelocities(), range))
          impactFlags_ |= flags;
      });
}

int GroupSolver::beginHeavyImpact(ImpactStage stage) {
  stage_ = stage;
  if (stage == ImpactStage::frictionOfBounce) return 0;
  return engine::beginHeavyImpact(contactPass(), heavyImpacts_.data(), stage, {0, batchCount_});
}

void GroupSolver::relaxHeavyImpact(Colors colors) {
  forEachColor(
      colors, [](Range) {},
      [&](bool, Range range) { engine::relaxHeavyImpact(contactPass(), heavyImpacts_.data(), stage_, range); });
}

float GroupSolver::heavyImpactResidual() const {
  float sum = 0;
  for (int index = 0; index < batchCount_; ++index)
    sum += contacts_[index].isInHeavyImpact ? heavyImpacts_[index].residual : 0;
  return sum;
}

void GroupSolver::extrapolateHeavyImpact(Colors colors) {
  forEachColor(
      colors, [](Range) {},
      [&](bool, Range range) { engine::extrapolateHeavyImpact(contactPass(), heavyImpacts_.data(), beta_, range); });
}

void GroupSolver::finishHeavyImpact(Colors colors) {
  forEachColor(
      colors, [](Range) {},
      [&](bool, Range range) { engine::finishHeavyImpact(contactPass(), heavyImpacts_.data(), range); });
}

void GroupSolver::finish() {
  Model& model = step_->model;
  IslandSet& islands = step_->islands;
  forEachColor(
      usedColors_, [&](Range range) { storeJoints(jointPass(), model, islands, range); },
      [&](bool, Range range) { storeContacts(contactPass(), model.manifolds, range); });
  forJointed([&](std::span<const int> solverIndices) { step_->integrator.finishJointed(solverIndices); });
  tops_.finish(step_->integrator);
  forBodies([&](Range solverIndices) { step_->integrator.finish(model, islands.bodies, solverIndices); });
}

}  // namespace engine
