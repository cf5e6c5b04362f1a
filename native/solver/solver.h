// Steps a set of islands. Constraints are sorted by colour into batches of four, which either method then passes over.
#pragma once

#include "solver/contact_kernels.h"
#include "solver/joint_kernels.h"

namespace engine {

class Solver {
 public:
  explicit Solver(const Jobs& jobs) : jobs_(jobs) {}

  /// The three parts of a step, in order. Without memory, prepare() returns false and changes nothing.
  [[nodiscard]] bool prepare(Model& model, IslandSet& islands, int substeps);
  void solve(IslandSet& islands, Method method);
  void finish(Model& model, IslandSet& islands);

 private:
  /// The batches of one colour.
  struct ColorRun {
    Range joints, contacts;
    /// Its manifolds, in `sorted_`.
    Range sorted;
  };

  /// The least work that is worth handing to another thread.
  static constexpr int bodyGrain = 128;
  static constexpr int batchGrain = 8;

  [[nodiscard]] bool batchContacts(const Array<Constraint>& constraints);
  /// Deals the manifolds out to some batches of one colour.
  void fillBatches(Range batches);
  [[nodiscard]] bool batchJoints(JointSet& set, IslandSet& islands);

  void softStep(IslandSet& islands);
  void warmStart(AwakeBodies& awake, bool first, Range slots);
  void xpbd(IslandSet& islands);
  void displace(const AwakeBodies& awake);

  ContactPass contactPass(IslandSet& islands);
  JointPass jointPass(IslandSet& islands);

  /// Calls `forJoints(range)` and `forContacts(std::bool_constant<pair>, range)`, one colour after another.
  template <class ForJoints, class ForContacts>
  void forEachColor(ForJoints&& forJoints, ForContacts&& forContacts) const {
    for (int left = int(usedColors_); left != 0;) {
      const int index = popLane(left);
      const ColorRun& run = runs_[index];
      const int grain = color::isOverflow(index) ? run.joints.end + run.contacts.end : batchGrain;
      jobs_.forEachRange(run.joints, grain, [&](Range range, int) { forJoints(range); });
      jobs_.forEachRange(run.contacts, grain, [&](Range range, int) {
        if (index < color::sceneryOverflow) {
          forContacts(std::true_type{}, range);
        } else {
          forContacts(std::false_type{}, range);
        }
      });
    }
  }

  const Jobs& jobs_;
  int substeps_ = 0;
  float timestep_ = 0;
  float substep_ = 0;
  Integrator integrator_;
  /// By slot. Before the first substep, what the stored impulses do to the velocity. After that, the velocity as it was
  /// before any constraint acted.
  Array<Twist> warmStarts_;

  ColorRun runs_[color::count] = {};
  uint32_t usedColors_ = 0;
  Array<ContactBatch> contacts_;
  Array<BatchExtras> extras_;
  /// The manifolds by colour, and within one by their number of points.
  Array<Constraint> sorted_;
  Array<JointBatch> joints_;
  Array<JointSpace> spaces_;
  Array<RowLanes> rows_;
};

}  // namespace engine
