#include "solver/groups.h"

#include <numeric>

namespace engine {
namespace {

/// In bodies and constraints. Their batches come to some 250 kB, and few of their lanes are idle.
constexpr int groupWeight = 1024;
/// An island with more than one part in this many of the work would keep the other threads waiting.
constexpr int largestShare = maxWorkers;

int slotAtEnd(const Model& model, const JointConstraint& constraint, int end) {
  const Id body = model.joints[constraint.joint].ends[end].body;
  return body != noId ? model.awake.bodies.slotOf(body) : 0;
}

/// A counting sort of the numbers in `all`.
template <class GroupOf>
bool deal(Range all, Array<Group>& groups, Range Group::*run, Array<int>& list, GroupOf&& groupOf) {
  if (!list.resize(all.end - all.begin)) return false;
  if (groups.size() == 1) {
    groups[0].*run = {0, list.size()};
    std::iota(list.begin(), list.end(), all.begin);
    return true;
  }
  for (int i = all.begin; i < all.end; ++i) ++(groups[groupOf(i)].*run).end;
  int total = 0;
  for (Group& group : groups) {
    (group.*run).begin = total;
    total += std::exchange((group.*run).end, total);
  }
  for (int i = all.begin; i < all.end; ++i) list[(groups[groupOf(i)].*run).end++] = i;
  return true;
}

}  // namespace

// Rem's union of sets (Patwary, Blair and Manne, 2010), which splices the two paths as it climbs them. A kinematic body
// links what it touches, since it moves on with each substep.
void Groups::link(int a, int b) {
  ++weights_[max(a, b)];
  if (a == 0 || b == 0) return;
  int* const parents = labels_.data();
  while (parents[a] != parents[b]) {
    if (parents[a] < parents[b]) std::swap(a, b);
    a = std::exchange(parents[a], parents[b]);
  }
}

bool Groups::assignIslands(int totalWeight) {
  const int heaviest = max(groupWeight, totalWeight / largestShare);
  int lightWeight = 0;
  for (int slot = labels_.size() - 1; slot > 0; --slot) {
    if (labels_[slot] != slot) {
      weights_[labels_[slot]] += weights_[slot];
    } else if (weights_[slot] <= heaviest) {
      lightWeight += weights_[slot];
    }
  }

  // An even number of even groups.
  const int count = (lightWeight + groupWeight) / (2 * groupWeight) * 2;
  const int each = lightWeight / max(count, 1) + 1;
  for (int slot = 1, dealt = 0; slot < labels_.size(); ++slot) {
    int& label = labels_[slot];
    if (label != slot) {
      label = labels_[label];
    } else if (count == 0 || weights_[slot] > heaviest) {
      label = common;
    } else {
      label = 1 + (dealt + weights_[slot] / 2) / each;
      dealt += weights_[slot];
    }
  }
  return groups.extend(1 + count, {});
}

bool Groups::findIslands(const Model& model, const IslandSet& islands) {
  const AwakeBodies& awake = islands.bodies;
  if (!labels_.resize(awake.slotLimit()) || !weights_.resize(awake.slotLimit())) return false;
  std::iota(labels_.begin(), labels_.end(), 0);
  std::ranges::fill(weights_, 1);
  for (const Constraint& constraint : islands.constraints) {
    link(awake.slotOf(constraint.bodyA), awake.slotOf(constraint.bodyB));
  }
  for (const JointConstraint& constraint : islands.joints) {
    link(slotAtEnd(model, constraint, 0), slotAtEnd(model, constraint, 1));
  }
  return true;
}

bool Groups::update(const Model& model, IslandSet& islands) {
  AwakeBodies& awake = islands.bodies;
  if (awake.stamp == stamp_) return true;
  ++stamp_;
  overflowCount = int(std::ranges::count_if(islands.constraints, color::isOverflow, &Constraint::color));
  groups.clear();
  const int weight = awake.count() + islands.constraints.size() + islands.joints.size();
  if (!groups.push({}) || (weight >= groupWeight && !(findIslands(model, islands) && assignIslands(weight)))) {
    return false;
  }

  const auto groupOfConstraint = [&](int i) { return labels_[awake.slotOf(islands.constraints[i].bodyB)]; };
  const auto groupOfJoint = [&](int i) {
    return labels_[max(slotAtEnd(model, islands.joints[i], 0), slotAtEnd(model, islands.joints[i], 1))];
  };
  if (!deal({1, awake.slotLimit()}, groups, &Group::slots, slots, [&](int slot) { return labels_[slot]; }) ||
      !deal({0, islands.constraints.size()}, groups, &Group::constraints, constraints, groupOfConstraint) ||
      !deal({0, islands.joints.size()}, groups, &Group::joints, joints, groupOfJoint)) {
    return false;
  }
  awake.stamp = stamp_;
  return true;
}

}  // namespace engine
