#include "solver/solver.h"

#include <tuple>

#include "solver/contact/impact.h"

namespace engine {
namespace {

constexpr Colors oneBodyColors = ~Colors{} << color::oneBodyOverflow;

/// A blow travels through at least one body in each pass over the impacts, and through at most this many in a substep.
constexpr int mostImpactPasses = 64;

/// A heavy impact may take this many iterations for each substep of its island, since both needs grow as the root of
/// the ratio of the masses. A step has room for this many such impacts: one to close the gap, one to stop, and one to
/// spare.
constexpr int heavyIterationsPerSubstep = 5;
constexpr int heavyImpactsPerStep = 3;
/// A square landing involves only one body and its base, and seldom needs half this many iterations.
constexpr int mostLandingIterations = 32;
/// A heavy impact is solved once a pass changes the speeds by less than this, in m/s.
constexpr float heavyTolerance = 1e-3F;

int heavyIterations(int substeps, const Settings& settings) {
  return int(min(float(heavyIterationsPerSubstep * substeps) * timestepsPerFrame(settings), float(UINT16_MAX)));
}

}  // namespace

bool Solver::startBatch(Id jointIndex, int color) {
  const JointSet& set = step_.model.joints;
  if (!step_.joints.resize(step_.joints.size() + 1)) return false;
  JointBatch& batch = step_.joints.back();
  batch.color = color;
  for (Id& lane : batch.joints) lane = jointIndex;

  const Joint& joint = set[jointIndex];
  batch.block = joint.settings.locks == linearLocks && joint.firstRow == noId ? noId : step_.blocks.size();
  if (batch.block == noId) return true;
  if (!step_.blocks.resize(batch.block + 1)) return false;
  Range& rows = step_.blocks.back().rows;
  rows.begin = rows.end = step_.rows.size();
  for (Id row = joint.firstRow; row != noId; row = set.row(row).next) ++rows.end;
  return step_.rows.resize(rows.end);
}

bool Solver::batchJoints() {
  const Array<JointConstraint>& constraints = step_.islands.joints;
  step_.joints.clear();
  step_.blocks.clear();
  step_.rows.clear();
  int lanesUsed = 0;
  uint64_t batchKey = 0;
  const auto add = [&](const JointConstraint& constraint, int color) {
    if (lanesUsed < laneCount && constraint.batchKey == batchKey && step_.joints.back().color == color) {
      step_.joints.back().joints[lanesUsed++] = constraint.joint;
      return true;
    }
    lanesUsed = color::isOverflow(color) ? laneCount : 1;
    batchKey = constraint.batchKey;
    return startBatch(constraint.joint, color);
  };
  for (Group& group : step_.groups.groups) {
    group.jointBatches.begin = step_.joints.size();
    lanesUsed = laneCount;
    for (const int index : partOf(step_.groups.joints.span(), group.joints)) {
      const JointConstraint& constraint = constraints[index];
      if (!constraint.isDirect && !add(constraint, constraint.color)) return false;
    }
    group.jointBatches.end = step_.joints.size();
  }
  // The batches of an assembly write no velocities, so any of its joints may share one.
  const Assemblies& assemblies = step_.direct.assemblies;
  for (AssemblySolver& solver : step_.direct.all()) {
    solver.batches.begin = step_.joints.size();
    lanesUsed = laneCount;
    for (const AssemblyJoint& entry : partOf(assemblies.joints.span(), assemblies.list[solver.assembly].joints)) {
      if (!add(constraints[step_.model.joints[entry.joint].constraint], color::firstTwoBody)) return false;
    }
    solver.batches.end = step_.joints.size();
  }
  return true;
}

bool Solver::reserve() {
  const Groups& all = step_.groups;
  bool hasRoom = common_.reserve(step_, all.groups[Groups::common]);
  GroupSolver* partition = partitions_;
  for (const Group& group : partOf(all.groups.span(), all.partitions)) hasRoom &= (partition++)->reserve(step_, group);
  for (const Group& group : partOf(all.groups.span(), all.islandBatches)) {
    for (int worker = 0; worker < jobs_.workerCount(); ++worker) hasRoom &= byWorker_[worker].reserve(step_, group);
  }
  return hasRoom;
}

Solver::GroupSet Solver::largeIslands() {
  return {common_, {partitions_, size_t(step_.groups.partitions.end - step_.groups.partitions.begin)}};
}

// Partitions are handed out in pairs, so that each stays with one worker. The one-body colours go last, so that static
// and kinematic bodies have the last word.
[[gnu::noinline]] void Solver::runPass(GroupSet set, void (GroupSolver::*constraints)(Colors),
                                       void (GroupSolver::*bodies)()) const {
  const Range pairs{0, int(set.partitions.size() / 2)};
  if (constraints != nullptr) (set.common.*constraints)(~Colors{});
  for (int parity = 0; parity < 2 && constraints != nullptr; ++parity) {
    jobs_.forEachRange(pairs, 1, [=](Range range, int) {
      for (int pair = range.begin; pair < range.end; ++pair)
        (set.partitions[2 * pair + parity].*constraints)(~oneBodyColors);
    });
  }
  jobs_.forEachRange(pairs, 1, [=](Range range, int) {
    for (GroupSolver& partition : partOf(set.partitions, {2 * range.begin, 2 * range.end})) {
      if (constraints != nullptr) (partition.*constraints)(oneBodyColors);
      if (bodies != nullptr) (partition.*bodies)();
    }
  });
  if (bodies != nullptr) (set.common.*bodies)();
}

void Solver::runPass(GroupSet set, void (GroupSolver::*constraints)(Colors), void (GroupSolver::*assemblies)(),
                     void (GroupSolver::*bodies)()) const {
  if (!set.common.hasAssemblies()) return runPass(set, constraints, bodies);
  runPass(set, constraints, nullptr);
  (set.common.*assemblies)();
  runPass(set, nullptr, bodies);
}

bool Solver::prepare() {
  Model& model = step_.model;
  IslandSet& islands = step_.islands;
  if (!std::exchange(islands.jointsAreSorted, true)) {
    sortBy(islands.joints.span(), [](const JointConstraint& c) { return std::tuple(c.color, c.batchKey, c.joint); });
    for (int i = 0; i < islands.joints.size(); ++i) model.joints[islands.joints[i].joint].constraint = i;
    islands.assemblyVersion = islands.bodies.topologyVersion = 0;
  }
  // The old contents are not needed, and clearing them first means that growing copies nothing.
  step_.warmStarts.clear();
  step_.landings.clear();
  if (!step_.integrator.resize(islands) || !step_.warmStarts.resize(islands.bodies.indexLimit()) ||
      !step_.landings.resize(islands.bodies.indexLimit()) ||
      (model.settings.method == Method::softStep && !step_.direct.assemblies.update(model, islands)) ||
      !planner_.update(model, islands, step_.direct.assemblies) || !step_.groups.update(model, islands) ||
      !step_.direct.reserve(model, step_.groups) || !batchJoints() || !reserve()) {
    return false;
  }
  step_.warmStarts[0] = {0, 0};

  const Groups& all = step_.groups;
  const GroupSet set = largeIslands();
  common_.begin(jobs_, step_, all.groups[Groups::common]);
  jobs_.forEachRange({0, int(set.partitions.size())}, 2, [&](Range range, int) {
    for (int i = range.begin; i < range.end; ++i)
      partitions_[i].begin(singleThreaded_, step_, all.groups[all.partitions.begin + i]);
  });
  runPass(set, &GroupSolver::prepare, nullptr);
  return true;
}

int Solver::iterateHeavyImpact(GroupSet set, int mostIterations) const {
  runPass(set, nullptr, &GroupSolver::freezeWarmStart);
  float last = 0;
  int iterations = 1;
  for (;; ++iterations) {
    // The extrapolation reads no velocity, so the joints can answer both passes at once.
    runPass(set, &GroupSolver::relaxHeavyImpact, nullptr);
    float residual = 0;
    set.forEach([&](const GroupSolver& group) { residual += group.heavyImpactResidual(); });
    if (iterations >= mostIterations || !(residual > square(heavyTolerance))) break;
    const float beta = residual < last ? residual / last : 0;
    last = residual;
    set.forEach([&](GroupSolver& group) { group.setExtrapolation(beta); });
    runPass(set, &GroupSolver::extrapolateHeavyImpact, &GroupSolver::spreadImpacts, nullptr);
  }
  set.common.spreadImpacts();
  runPass(set, nullptr, &GroupSolver::thawWarmStart);
  return iterations;
}

void Solver::solveImpacts(GroupSet set, int& budget) const {
  const auto begin = [&](ImpactStage stage) {
    int flags = 0;
    set.forEach([&](GroupSolver& group) { flags |= group.beginHeavyImpact(stage); });
    return flags;
  };
  bool isNeeded = false, hasLandings = false, isHeavy = false;
  set.forEach([&](const GroupSolver& group) {
    isNeeded |= group.mayHaveImpacts();
    hasLandings |= group.hasSquareLandings();
  });
  for (int pass = 0; isNeeded && pass < mostImpactPasses; ++pass) {
    set.common.landAssemblies();
    int flags = pass == 0 && hasLandings ? begin(ImpactStage::landing) : 0;
    if (flags != 0) iterateHeavyImpact(set, mostLandingIterations);
    if ((flags & impactFlag::bounce) != 0) {
      begin(ImpactStage::frictionOfBounce);
      iterateHeavyImpact(set, mostLandingIterations);
    }
    if (flags != 0) runPass(set, &GroupSolver::finishHeavyImpact, nullptr);
    runPass(set, &GroupSolver::solveImpacts, &GroupSolver::spreadImpacts, nullptr);
    set.forEach([&](GroupSolver& group) { flags |= group.takeImpactFlags(); });
    isNeeded = (flags & impactFlag::bounce) != 0;
    isHeavy |= (flags & impactFlag::heavy) != 0;
  }
  if (!isHeavy || budget <= 0) return;
  begin(ImpactStage::heavy);
  budget -= iterateHeavyImpact(set, min(budget, heavyIterations(set.common.substeps(), step_.model.settings)));
  runPass(set, &GroupSolver::finishHeavyImpact, nullptr);
}

void Solver::takeSubsteps(GroupSet set) const {
  const Settings& settings = step_.model.settings;
  int budget =
      min(heavyImpactsPerStep * heavyIterations(set.common.substeps(), settings), set.common.impactIterations());
  set.common.beginAssemblies();
  if (set.common.hasAssemblies()) set.forEach([](GroupSolver& group) { group.findFootings(); });
  solveImpacts(set, budget);
  runPass(set, nullptr, &GroupSolver::integrateVelocities);
  if (hook_ != nullptr) hook_->warmStart(set.common.substepPass());
  set.common.predictAssemblies();
  for (int substep = 0; substep < set.common.substeps(); ++substep) {
    if (hook_ != nullptr) {
      if (substep > 0 && settings.method == Method::xpbd) hook_->warmStart(set.common.substepPass());
      hook_->solve(set.common.substepPass());
    }
    runPass(set, &GroupSolver::solveBiased, &GroupSolver::solveAssemblies, &GroupSolver::integratePositions);
    set.common.advanceAssemblies();
    solveImpacts(set, budget);
    runPass(set, &GroupSolver::relax, &GroupSolver::relaxAssemblies, &GroupSolver::integrateVelocities);
  }
  if (settings.method == Method::xpbd) runPass(set, &GroupSolver::finalRelax, nullptr);
  set.common.finishAssemblies();
}

void Solver::solve() {
  takeSubsteps(largeIslands());
  jobs_.forEachRange(step_.groups.islandBatches, 1, [&](Range range, int worker) {
    const GroupSet set{byWorker_[worker], {}};
    for (const Group& group : partOf(step_.groups.groups.span(), range)) {
      set.common.begin(singleThreaded_, step_, group);
      runPass(set, &GroupSolver::prepare, nullptr);
      takeSubsteps(set);
      runPass(set, nullptr, &GroupSolver::finish);
    }
  });
}

void Solver::finish() { runPass(largeIslands(), nullptr, &GroupSolver::finish); }

}  // namespace engine
