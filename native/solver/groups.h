// Deals the awake islands into groups, each small enough to stay in a core's cache through all of its substeps. No
// constraint leads from one group to another, so a thread solves a group alone and waits for nobody.
//
// An island too large for that is left in the common group, which all threads solve together, a colour at a time. The
// groups depend on the bodies and constraints alone, and not on how many threads there are.
#pragma once

#include "base/jobs.h"
#include "model/model.h"

namespace engine {

struct Group {
  /// Each is a run of the list of that name in Groups.
  Range slots, constraints, joints;
  /// For the solver to fill in.
  Range jointBatches;
};

class Groups {
 public:
  static constexpr int common = 0;

  Array<Group> groups;
  /// Of the awake bodies, and places among the set's constraints and joints. Within a group they keep their order.
  Array<int> slots, constraints, joints;
  /// The constraints that found no colour, in all of them.
  int overflowCount = 0;

  /// Does nothing if no body or constraint has come or gone. False without memory.
  [[nodiscard]] bool update(const Model& model, IslandSet& islands);

 private:
  [[nodiscard]] bool findIslands(const Model& model, const IslandSet& islands);
  void link(int a, int b);
  [[nodiscard]] bool assignIslands(int totalWeight);

  /// By slot: first a lower slot of the same island, or itself for the lowest; in the end, its group.
  Array<int> labels_;
  /// By slot: the body and the constraints that are counted with it. The lowest of an island comes to have them all.
  Array<int> weights_;
  /// See AwakeBodies::stamp.
  uint64_t stamp_ = 1;
};

}  // namespace engine
