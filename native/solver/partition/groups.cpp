#include "solver/partition/groups.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace engine {
namespace {

/// The size to aim for in a group, in bodies plus constraints. Its batches come to some 250 kB, with few idle lanes.
constexpr int groupWeight = 1024;
/// An island with more than one part in this many of the work would keep the other threads waiting.
constexpr int largestShare = maxWorkers;
/// An island's extra substeps, times its bodies plus constraints, are at most this, and so are the iterations of its
/// heavy impacts. Otherwise one wrecking ball would make a whole building cost a hundred times as much.
constexpr int greatestExtraWork = 32 * 1024;
/// A small island of like masses may have this much. A deck of cards needs it to stand at all, and then sleeps.
constexpr int smallIslandWeight = 1024;
constexpr int greatestSmallIslandWork = 8 * greatestExtraWork;
/// At most one constraint in this many may span more than two partitions.
constexpr int mostSpanning = 8;
/// The number of times that the finest partitions can be merged in pairs before only four are left.
constexpr int mostMerges = std::bit_width(unsigned(Groups::maxPartitions / 4)) - 1;

int awakeIndexAtEnd(const Model& model, const JointConstraint& constraint, int end) {
  const Id body = model.joints[constraint.joint].ends[end].body;
  return body != noId ? model.awake.bodies.indexOf(body) : 0;
}

/// Calls `visit(awakeIndex, awakeIndex)` with the two bodies of each contact constraint, joint and coupling.
template <class Visit>
void forEachEdge(const Model& model, const IslandSet& islands, Visit&& visit) {
  for (const Constraint& constraint : islands.constraints) {
    visit(islands.bodies.indexOf(constraint.bodyA), islands.bodies.indexOf(constraint.bodyB));
  }
  for (const JointConstraint& joint : islands.joints)
    visit(awakeIndexAtEnd(model, joint, 0), awakeIndexAtEnd(model, joint, 1));
  for (const auto [body, other] : islands.couplings) {
    if (body < other && islands.bodies.contains(body))
      visit(islands.bodies.indexOf(body), islands.bodies.indexOf(other));
  }
}

/// Sorts the numbers below `count` into `list` by their group, and sets each group's range `run` of that list.
template <class GroupOf>
bool countingSort(int count, Array<Group>& groups, Range Group::*run, Array<int>& list, GroupOf&& groupOf) {
  if (!list.resize(count)) return false;
  if (groups.size() == 1) {
    groups[0].*run = {0, list.size()};
    std::iota(list.begin(), list.end(), 0);
    return true;
  }
  for (int i = 0; i < count; ++i) ++(groups[groupOf(i)].*run).end;
  int total = 0;
  for (Group& group : groups) {
    (group.*run).begin = total;
    total += std::exchange((group.*run).end, total);
  }
  for (int i = 0; i < count; ++i) list[(groups[groupOf(i)].*run).end++] = i;
  return true;
}

}  // namespace

// This is Rem's union-find (Patwary, Blair and Manne, 2010), which splices the two paths as it climbs them. A kinematic
// body joins the islands that it touches, since it moves with each substep.
void Groups::unite(int a, int b) {
  ++weights_[max(a, b)];
  if (a == 0 || b == 0) return;
  int* const parents = labels_.data();
  while (parents[a] != parents[b]) {
    if (parents[a] < parents[b]) std::swap(a, b);
    a = std::exchange(parents[a], parents[b]);
  }
}

int Groups::batchWithSubsteps(int substeps, int weight) {
  for (int index = groups.size() - 1; index > common && groups[index].substeps > 0; --index) {
    if (groups[index].substeps != substeps) continue;
    if (groupWeights_[index] >= groupWeight) break;
    groupWeights_[index] += weight;
    return index;
  }
  if (!groups.push({{}, {}, {}, {}, substeps, 0}) || !groupWeights_.extend(groups.size(), weight)) return -1;
  return groups.size() - 1;
}

bool Groups::packSmallIslands(const IslandSet& islands, int totalWeight, int leastSubsteps) {
  const int heaviest = max(groupWeight, totalWeight / largestShare);
  const auto substepsOf = [&](int awakeIndex) { return islands.hasExtraSubsteps ? substeps_[awakeIndex] : 0; };
  if (islands.hasExtraSubsteps) {
    if (!substeps_.resize(labels_.size())) return false;
    for (int i = 0; i < labels_.size(); ++i) substeps_[i] = islands.bodies.records[i].substeps;
    isUneven_.clear();
    if (!isUneven_.extend(labels_.size(), false)) return false;
    for (const Constraint& constraint : islands.constraints) {
      if (constraint.isUneven) isUneven_[islands.bodies.indexOf(constraint.bodyB)] = true;
    }
    for (int i = labels_.size() - 1; i > 0; --i) {
      substeps_[labels_[i]] = max(substeps_[labels_[i]], substeps_[i]);
      isUneven_[labels_[i]] |= isUneven_[i];
    }
  }
  int lightWeight = 0;
  for (int awakeIndex = labels_.size() - 1; awakeIndex > 0; --awakeIndex) {
    if (labels_[awakeIndex] != awakeIndex) {
      weights_[labels_[awakeIndex]] += weights_[awakeIndex];
      continue;
    }
    if (substepsOf(awakeIndex) > 0) {
      const bool isSmallAndEven = weights_[awakeIndex] <= smallIslandWeight && !isUneven_[awakeIndex];
      const int work = isSmallAndEven ? greatestSmallIslandWork : greatestExtraWork;
      const int affordable = int(std::bit_floor(unsigned(work / weights_[awakeIndex])));
      substeps_[awakeIndex] = affordable > leastSubsteps ? min(substeps_[awakeIndex], affordable) : 0;
    }
    if (weights_[awakeIndex] <= heaviest && substepsOf(awakeIndex) == 0) lightWeight += weights_[awakeIndex];
  }

  // The island batches have about equal weights, and their number is even so that two threads finish together.
  const int count = (lightWeight + groupWeight) / (2 * groupWeight) * 2;
  const int each = lightWeight / max(count, 1) + 1;
  groupWeights_.clear();
  if (!groups.extend(1 + count, {})) return false;
  for (int awakeIndex = 1, assigned = 0; awakeIndex < labels_.size(); ++awakeIndex) {
    int& label = labels_[awakeIndex];
    if (label != awakeIndex) {
      label = labels_[label];
      continue;
    }
    if (weights_[awakeIndex] > heaviest) {
      label = common;
      groups[common].substeps = max(groups[common].substeps, substepsOf(awakeIndex));
    } else if (substepsOf(awakeIndex) > 0) {
      label = batchWithSubsteps(substepsOf(awakeIndex), weights_[awakeIndex]);
      if (label < 0) return false;
    } else if (count == 0) {
      label = common;
    } else {
      label = 1 + (assigned + weights_[awakeIndex] / 2) / each;
      assigned += weights_[awakeIndex];
    }
    // A large pile of like masses has some blow in nearly every step, and none of them is heavy.
    if (substepsOf(awakeIndex) > 0 && (isUneven_[awakeIndex] || weights_[awakeIndex] <= smallIslandWeight)) {
      int& iterations = groups[label].impactIterations;
      iterations = min(iterations > 0 ? iterations : greatestExtraWork, greatestExtraWork / weights_[awakeIndex]);
    }
  }
  islandBatches.end = groups.size();
  return true;
}

// Bodies are mostly created, and always woken, beside their neighbours, so a partition is a range of awake indices. A
// body with no colour stays in the common group, because a kinematic one may touch every partition.
void Groups::cutLargeIslands(const Model& model, const IslandSet& islands) {
  int total = 0;
  for (int awakeIndex = 0; awakeIndex < labels_.size(); ++awakeIndex) {
    total += weights_[awakeIndex] =
        int(labels_[awakeIndex] == common && islands.bodies.records[awakeIndex].colors != 0);
  }
  if (total == 0) return;
  forEachEdge(model, islands, [&](int a, int b) {
    int& weight = weights_[weights_[min(a, b)] > 0 ? min(a, b) : max(a, b)];
    if (weight == 0) return;
    ++weight;
    ++total;
  });

  // Each weight is overwritten by the body's partition in the finest cut, or by -1 if it has none.
  Array<int>& finest = weights_;
  for (int awakeIndex = 0, assigned = 0; awakeIndex < labels_.size(); ++awakeIndex) {
    const int weight = weights_[awakeIndex];
    finest[awakeIndex] = weight > 0 ? assigned / (total / maxPartitions + 1) : -1;
    assigned += weight;
  }
  int spanning[mostMerges + 1] = {};
  forEachEdge(model, islands, [&](int a, int b) {
    const auto [first, last] = std::minmax(finest[a], finest[b]);
    for (int merges = 0; first >= 0 && (last >> merges) - (first >> merges) > 1 && merges <= mostMerges;)
      ++spanning[merges++];
  });

  for (int merges = 0; merges <= mostMerges; ++merges) {
    if (spanning[merges] > total / mostSpanning || total / (maxPartitions >> merges) < groupWeight / 2) continue;
    partitions.end += maxPartitions >> merges;
    for (int awakeIndex = 1; awakeIndex < labels_.size(); ++awakeIndex) {
      if (finest[awakeIndex] >= 0) labels_[awakeIndex] = partitions.begin + (finest[awakeIndex] >> merges);
    }
    return;
  }
}

int Groups::groupOf(int color, int a, int b) const {
  const auto [first, last] = std::minmax(labels_[a], labels_[b]);
  if (color >= color::oneBodyOverflow) return last;
  return last - first <= 1 ? first : common;
}

bool Groups::findIslands(const Model& model, const IslandSet& islands) {
  const AwakeBodies& awake = islands.bodies;
  if (!labels_.resize(awake.indexLimit()) || !weights_.resize(awake.indexLimit())) return false;
  std::iota(labels_.begin(), labels_.end(), 0);
  std::ranges::fill(weights_, 1);
  forEachEdge(model, islands, [&](int a, int b) { unite(a, b); });
  return true;
}

bool Groups::update(const Model& model, IslandSet& islands) {
  AwakeBodies& awake = islands.bodies;
  if (awake.topologyVersion == topologyVersion_) return true;
  ++topologyVersion_;
  overflowCount = int(std::ranges::count_if(islands.constraints, color::isOverflow, &Constraint::color));
  islandBatches = partitions = {1, 1};
  groups.clear();
  const int weight = awake.count() + islands.constraints.size() + islands.joints.size();
  if (weight >= groupWeight || islands.hasExtraSubsteps) {
    if (!findIslands(model, islands) || !packSmallIslands(islands, weight, model.settings.substeps)) return false;
    partitions = {islandBatches.end, islandBatches.end};
    cutLargeIslands(model, islands);
  }
  // The partitions take their substeps together with the common group.
  if (!groups.extend(partitions.end, {{}, {}, {}, {}, groups.empty() ? 0 : groups[common].substeps, 0})) return false;

  const auto groupOfConstraint = [&](int i) {
    const Constraint& constraint = islands.constraints[i];
    return groupOf(constraint.color, awake.indexOf(constraint.bodyA), awake.indexOf(constraint.bodyB));
  };
  const auto groupOfJoint = [&](int i) {
    const JointConstraint& joint = islands.joints[i];
    return groupOf(joint.color, awakeIndexAtEnd(model, joint, 0), awakeIndexAtEnd(model, joint, 1));
  };
  if (!countingSort(awake.indexLimit(), groups, &Group::solverIndices, awakeIndices,
                    [&](int awakeIndex) { return labels_[awakeIndex]; }) ||
      !countingSort(islands.constraints.size(), groups, &Group::constraints, constraints, groupOfConstraint) ||
      !countingSort(islands.joints.size(), groups, &Group::joints, joints, groupOfJoint) ||
      !solverIndices.resize(awakeIndices.size())) {
    return false;
  }
  groups[common].solverIndices.begin = 1;
  for (int solverIndex = 0; solverIndex < awakeIndices.size(); ++solverIndex)
    solverIndices[awakeIndices[solverIndex]] = solverIndex;
  awake.topologyVersion = topologyVersion_;
  return true;
}

}  // namespace engine
