// Divides the awake bodies and their constraints into groups, each of which one thread solves in its own cache. Passing
// a body from core to core can take longer than solving its contacts. There are three kinds of group.
//
// An island batch holds whole small islands, so no constraint leads out of it. Islands that need extra substeps (see
// substeps.h) have batches of their own.
//
// A partition is a slice of the large islands. Its constraints move only its own bodies and those of the next
// partition, so the even partitions can be solved in parallel, and then the odd ones.
//
// The common group holds the constraints that span more than two partitions, and the whole of any island that cuts
// badly. Threads share it a colour at a time.
//
// The groups do not depend on the number of threads, so neither do the results.
#pragma once

#include "base/jobs.h"
#include "model/model.h"

namespace engine {

struct Group {
  /// The group's ranges of the lists in Groups.
  Range solverIndices, constraints, joints;
  /// The group's range of SolverStep::joints, which the solver fills in.
  Range jointBatches;
  /// The substeps that the group needs, or 0 if the world's least number is enough.
  int substeps;
  /// The most iterations that heavy impacts may take in a step.
  int impactIterations;
};

class Groups {
 public:
  static constexpr int common = 0;

  static constexpr int maxPartitions = 2 * maxWorkers;

  Array<Group> groups;
  /// The ranges of `groups` that are of each kind.
  Range islandBatches{}, partitions{};
  /// The awake indices (0 comes first), and the indices of the island set's constraints and joints. Each list is sorted
  /// by group, and keeps its original order within a group.
  Array<int> awakeIndices, constraints, joints;
  /// Maps an awakeIndex to its solverIndex, which is its place in `awakeIndices`; 0 maps to 0. The solver orders bodies
  /// so because islands are interleaved among the awake indices, and two threads would otherwise write to the same
  /// cache lines in every pass.
  Array<int> solverIndices;
  /// The number of contact constraints, over all groups, that have an overflow colour.
  int overflowCount = 0;

  /// Rebuilds the groups if a body or a constraint has been added or removed. Returns false if memory runs out.
  [[nodiscard]] bool update(const Model& model, IslandSet& islands);

  /// Returns the island batch that holds an awake body, or the common group if the body is in a large island.
  int islandBatchOf(int awakeIndex) const {
    return islandBatches.begin < islandBatches.end && labels_[awakeIndex] < islandBatches.end ? labels_[awakeIndex]
                                                                                              : common;
  }

 private:
  [[nodiscard]] bool findIslands(const Model& model, const IslandSet& islands);
  void unite(int a, int b);
  [[nodiscard]] bool packSmallIslands(const IslandSet& islands, int totalWeight, int leastSubsteps);
  /// Returns the island batch for an island that needs extra substeps, or -1 if memory runs out.
  int batchWithSubsteps(int substeps, int weight);
  void cutLargeIslands(const Model& model, const IslandSet& islands);
  /// Returns the group of a constraint between the bodies with the awake indices `a` and `b`.
  int groupOf(int color, int a, int b) const;

  /// Indexed by awakeIndex. Each entry is first the body's union-find parent, which is a lower awakeIndex of its island
  /// or itself for the root, and in the end the body's group.
  Array<int> labels_;
  /// Indexed by awakeIndex. Each entry counts the body and the constraints that are charged to it, and an island's root
  /// ends up with the island's total.
  Array<int> weights_;
  /// Indexed by awakeIndex. An island's root has the most substeps that any of its bodies needs.
  Array<int> substeps_;
  /// Whether each island has a contact between uneven masses.
  Array<bool> isUneven_;
  /// The weight of each group that has extra substeps.
  Array<int> groupWeights_;
  /// See AwakeBodies::topologyVersion.
  uint64_t topologyVersion_ = 1;
};

}  // namespace engine
