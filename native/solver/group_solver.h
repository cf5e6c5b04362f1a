// Steps one group of bodies and constraints (see partition/groups.h). The constraints are sorted by colour into batches
// of four, over which either solver then makes its passes.
#pragma once

#include "solver/contact/heavy_impact.h"
#include "solver/direct/direct_step.h"
#include "solver/joint/batch.h"
#include "solver/partition/groups.h"
#include "solver/substep_hook.h"
#include "solver/tops.h"

namespace engine {

/// The state that all groups share during a step. Each group writes only to its own bodies and batches.
struct SolverStep {
  Model& model;
  IslandSet& islands;
  Groups groups{};
  Integrator integrator{groups};
  /// Indexed by solverIndex. Before the first substep, each entry is the change of velocity that the stored forces
  /// cause. After that, it is the body's velocity before any constraint acted in the substep.
  Array<Twist> warmStarts{};
  /// Indexed by solverIndex.
  Array<Landing> landings{};
  /// The joint batches, sorted by group and then by colour. Those of the direct solve come last.
  Array<JointBatch> joints{};
  Array<JointBlock> blocks{};
  Array<RowLanes> rows{};
  DirectStep direct{};
};

/// A set of colours, with one bit for each.
using Colors = uint32_t;

class alignas(memory::cacheLine) GroupSolver {
 public:
  [[nodiscard]] bool reserve(const SolverStep& step, const Group& group);

  /// Starts a step of a group, for which reserve() must have made room.
  void begin(const Jobs& jobs, SolverStep& step, const Group& group);

  int substeps() const { return substeps_; }
  int impactIterations() const { return impactIterations_; }

  // The rest of a step is pairs of passes. The first of a pair covers some colours of constraints, and may move the
  // bodies of other groups. The second touches only this group's bodies.

  void prepare(Colors colors);
  /// Begins the next substep, if one is left, with external forces and the soft step's warm start.
  void integrateVelocities();

  /// Describes the substep that has begun, for a hook.
  SubstepPass substepPass() const {
    return {step_->groups, step_->integrator, group_, substep_, substepsDone_ == 0, substepsDone_ == substeps_ - 1};
  }

  /// Solves the constraints with their position errors as a bias.
  void solveBiased(Colors colors);
  void integratePositions();

  /// Solves the impacts of the next substep. It follows prepare() or integratePositions(), and has no pass over bodies.
  void solveImpacts(Colors colors);
  bool mayHaveImpacts() const { return mayHaveImpacts_; }
  bool hasSquareLandings() const { return hasSquareLandings_; }
  /// Returns the flags of the impacts since the last call.
  int takeImpactFlags() { return impactFlags_.exchange(0); }

  // These are the parts of an iteration of contact/heavy_impact.h.
  int beginHeavyImpact(ImpactStage stage);
  void relaxHeavyImpact(Colors colors);
  float heavyImpactResidual() const;
  void setExtrapolation(float beta) { beta_ = beta; }
  void extrapolateHeavyImpact(Colors colors);
  void finishHeavyImpact(Colors colors);
  /// What changes the velocities between these two calls stays out of the warm start.
  void freezeWarmStart() { setWarmStartFrozen(true); }
  void thawWarmStart() { setWarmStartFrozen(false); }

  /// Solves the constraints again without the bias. integrateVelocities() is the pass that follows.
  void relax(Colors colors);

  /// Removes XPBD's residual contact velocities after the last substep. No pass over the bodies follows.
  void finalRelax(Colors colors);

  /// Stores the contact forces, the joint impulses and the new poses in the model.
  void finish();

  /// These passes over assemblies cover the group's own, or for the common group those of the partitions too. Each
  /// comes between a pass over the constraints and one over the bodies. They are defined in direct/passes.cpp.
  bool hasAssemblies() const { return !assemblies_.empty(); }
  void beginAssemblies();
  /// Tells the assemblies of their contacts with the scenery. Unlike the other passes, each group of a set must take
  /// it.
  void findFootings();
  /// Shows the first pass over the contacts what the joints will do. In later substeps the warm start does that.
  void predictAssemblies();
  void solveAssemblies();
  void advanceAssemblies();
  void relaxAssemblies();
  /// Solves the assemblies' impacts with the scenery, ahead of solveImpacts().
  void landAssemblies();
  /// Passes the other impacts on through the joints.
  void spreadImpacts();
  void finishAssemblies();

 private:
  /// The batches of one colour.
  struct ColorRun {
    Range joints, contacts;
    /// The colour's manifolds, as a range of `sorted_`.
    Range sorted;
  };

  struct Sorted {
    Id manifold;
    int pointCount;
  };

  /// The fewest bodies, and the fewest batches, that are worth handing to another thread.
  static constexpr int bodyGrain = 128;
  static constexpr int batchGrain = 8;

  void batchContacts(std::span<const int> constraints);
  /// Assigns the sorted manifolds to the lanes of some batches, which must all have one colour.
  void fillBatches(Range batches);
  void findJoints(Range batches);

  bool isSoft() const { return step_->model.settings.method != Method::xpbd; }

  // The soft step's passes are defined in soft/soft_step.cpp.
  void warmStart();
  void solveSoft(Colors colors);
  void relaxSoft(Colors colors);

  // XPBD's passes are defined in xpbd/xpbd_step.cpp. The wasm is cut at them: see scripts/lib/split.mjs.
  void predict();
  [[gnu::noinline]] void project(Colors colors);
  [[gnu::noinline]] void solveVelocities(Colors colors);

  void setWarmStartFrozen(bool isFrozen);
  ContactPass contactPass();
  JointPass jointPass();
  /// Returns the velocities that an impact must change as well, to stay out of the warm start, or null.
  Twist* unconstrainedVelocities() {
    return isSoft() && substepsDone_ > 0 && !isWarmStartFrozen_ ? step_->warmStarts.data() : nullptr;
  }

  /// Calls `visit(Range)` on ranges that together cover the group's solver indices.
  template <class Visit>
  void forBodies(Visit&& visit) const {
    jobs_->forEachRange(solverIndices_, bodyGrain, [&](Range range, int) { visit(range); });
  }

  /// Calls `visit(std::span<const int>)` on lists that together cover the group's bodies with joints.
  template <class Visit>
  void forJointed(Visit&& visit) const {
    jobs_->forEachRange({0, jointed_.size()}, bodyGrain,
                        [&](Range range, int) { visit(partOf(jointed_.span(), range)); });
  }

  /// Calls `visit(AssemblySolver&, const JointPass&)` for each assembly.
  template <class Visit>
  void forAssemblies(Visit&& visit);

  /// Calls `forJoints(range)` and `forContacts(std::bool_constant<twoBody>, range)`, one colour after another.
  template <class ForJoints, class ForContacts>
  void forEachColor(Colors colors, ForJoints&& forJoints, ForContacts&& forContacts) const {
    for (int left = int(usedColors_ & colors); left != 0;) {
      const int index = popLane(left);
      const ColorRun& run = runs_[index];
      const int grain = color::isOverflow(index) ? run.joints.end + run.contacts.end : batchGrain;
      jobs_->forEachRange(run.joints, grain, [&](Range range, int) { forJoints(range); });
      jobs_->forEachRange(run.contacts, grain, [&](Range range, int) {
        if (index < color::oneBodyOverflow) {
          forContacts(std::true_type{}, range);
        } else {
          forContacts(std::false_type{}, range);
        }
      });
    }
  }

  const Jobs* jobs_ = nullptr;
  SolverStep* step_ = nullptr;
  int group_ = 0;
  int substeps_ = 0;
  bool isDemanding_ = false;
  bool isWarmStartFrozen_ = false;
  int impactIterations_ = 0;
  float substep_ = 0;
  int substepsDone_ = 0;
  std::atomic<bool> mayHaveImpacts_ = false, hasSquareLandings_ = false;
  std::atomic<int> impactFlags_ = 0;
  ImpactStage stage_ = ImpactStage::heavy;
  float beta_ = 0;
  Range solverIndices_{};
  Array<int> jointed_;
  Tops tops_;
  std::span<AssemblySolver> assemblies_;

  ColorRun runs_[color::count] = {};
  Colors usedColors_ = 0;
  Array<ContactBatch> contacts_;
  Array<BatchExtras> extras_;
  Array<HeavyImpactState> heavyImpacts_;
  int batchCount_ = 0;
  /// The manifolds, sorted by colour and then by their number of points.
  Array<Sorted> sorted_;
};

}  // namespace engine
