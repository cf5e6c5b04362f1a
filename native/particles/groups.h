// Finds the systems that have to take their substeps side by side, because their surfaces may touch. A fluid is always
// alone. A group sleeps and wakes as one, as an island of bodies does.
#pragma once

#include "particles/store.h"
#include "tree/static_tree.h"

namespace engine::particles {

/// Two members of a group whose bounds overlap, by their places in the group.
struct MemberPair {
  int a, b;
};

class SystemGroups {
 public:
  /// Begins a step, once the awake systems have their bounds. Returns false if memory runs out.
  [[nodiscard]] bool reset(Store& store);
  /// Collects the group of a system, unless an earlier group has it. Returns false if one has, or if memory runs out.
  bool collect(Store& store, Id systemIndex);

  /// The indices of the systems in the last group, and those of them that may touch.
  Array<Id> members;
  Array<MemberPair> pairs;

 private:
  /// The systems that have surfaces, and a tree of their bounds.
  Array<Id> surfaces_;
  Array<Aabb> bounds_;
  StaticTree tree_;
  /// The place of each system in its group, or noId if it has no group yet.
  Array<int> places_;
};

}  // namespace engine::particles
