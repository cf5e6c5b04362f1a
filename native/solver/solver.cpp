#include "solver/solver.h"

#include <tuple>

namespace engine {

bool Solver::batchContacts(const Array<Constraint>& constraints) {
  // A counting sort. Most points come first, so that a batch seldom mixes lanes that need different work.
  constexpr int buckets = 4;
  const auto bucketOf = [](const Constraint& c) { return c.color * buckets + buckets - c.pointCount; };
  int ends[color::count * buckets] = {};
  for (const Constraint& constraint : constraints) ++ends[bucketOf(constraint)];

  int batchCount = 0;
  for (int color = 0, total = 0; total < constraints.size(); ++color) {
    const int first = total;
    for (int& end : std::span(&ends[color * buckets], buckets)) total += std::exchange(end, total);
    if (total == first) continue;
    const int count = color::isOverflow(color) ? total - first : (total - first + laneCount - 1) / laneCount;
    runs_[color].contacts = {batchCount, batchCount + count};
    runs_[color].sorted = {first, total};
    usedColors_ |= 1U << color;
    batchCount += count;
  }
  // Nothing in them need be kept, so growing copies nothing.
  contacts_.clear();
  extras_.clear();
  if (!sorted_.resize(constraints.size()) || !contacts_.resize(batchCount) || !extras_.resize(batchCount)) return false;
  for (const Constraint& constraint : constraints) sorted_[ends[bucketOf(constraint)]++] = constraint;
  return true;
}

void Solver::fillBatches(Range batches) {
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

bool Solver::batchJoints(JointSet& set, IslandSet& islands) {
  Array<JointConstraint>& list = islands.joints;
  if (!std::exchange(islands.jointsAreSorted, true)) {
    sortBy(list.span(), [](const JointConstraint& c) { return std::tuple(c.color, c.form, c.joint); });
    for (int i = 0; i < list.size(); ++i) set[list[i].joint].constraint = i;
  }
  joints_.clear();
  spaces_.clear();
  int rowCount = 0;
  for (int next = 0; next < list.size();) {
    const JointConstraint& first = list[next];
    const int end = min(list.size(), next + (color::isOverflow(first.color) ? 1 : laneCount));
    if (!joints_.resize(joints_.size() + 1)) return false;
    JointBatch& batch = joints_.back();
    for (Id& id : batch.joints) {
      const bool fits = next < end && list[next].color == first.color && list[next].form == first.form;
      id = fits ? list[next++].joint : first.joint;
    }
    Range& run = runs_[first.color].joints;
    run = {run.end > run.begin ? run.begin : joints_.size() - 1, joints_.size()};
    usedColors_ |= 1U << first.color;

    const Joint& joint = set[first.joint];
    batch.space = joint.tuning.locks == linearLocks && joint.firstRow == noId ? noId : spaces_.size();
    if (batch.space == noId) continue;
    if (!spaces_.resize(batch.space + 1)) return false;
    spaces_.back().rows.begin = rowCount;
    for (Id row = joint.firstRow; row != noId; row = set.row(row).next) ++rowCount;
    spaces_.back().rows.end = rowCount;
  }
  return rows_.resize(rowCount);
}

ContactPass Solver::contactPass(IslandSet& islands) {
  return {contacts_.data(), extras_.data(), islands.bodies.velocities.data(), integrator_, substep_};
}

JointPass Solver::jointPass(IslandSet& islands) {
  return {joints_.data(), spaces_.data(), rows_.data(), islands.bodies.velocities.data(), integrator_, substep_};
}

bool Solver::prepare(Model& model, IslandSet& islands, int substeps) {
  AwakeBodies& awake = islands.bodies;
  for (int left = int(std::exchange(usedColors_, 0)); left != 0;) runs_[popLane(left)] = {};
  warmStarts_.clear();
  if (!integrator_.resize(model, islands) || !warmStarts_.resize(awake.slotLimit()) ||
      !batchContacts(islands.constraints) || !batchJoints(model.joints, islands)) {
    return false;
  }
  substeps_ = substeps;
  timestep_ = model.settings.timestep;
  substep_ = timestep_ / float(substeps);
  const ContactPass contacts = contactPass(islands);
  const JointPass joints = jointPass(islands);
  // Batches and warm starts are first written by the worker that will go on using them, and so stay in its cache.
  warmStarts_[0] = {0, 0};
  jobs_.forEachRange({1, awake.slotLimit()}, bodyGrain, [&](Range slots, int) {
    integrator_.begin(model, awake, substep_, slots);
    std::fill(warmStarts_.data() + slots.begin, warmStarts_.data() + slots.end, Twist{0, 0});
  });
  forEachColor([&](Range range) { prepareJoints(joints, model, awake, warmStarts_.data(), range); },
               [&](auto pair, Range range) {
                 fillBatches(range);
                 prepareContacts(contacts, model, awake, warmStarts_.data(), pair, range);
               });
  return true;
}

void Solver::displace(const AwakeBodies& awake) {
  jobs_.forEachRange({1, awake.slotLimit()}, bodyGrain,
                     [&](Range slots, int) { integrator_.displace(awake, substep_, slots); });
  jobs_.forEachRange({0, integrator_.jointedSlots.size()}, bodyGrain,
                     [&](Range range, int) { integrator_.turnJointed(awake, substep_, range); });
}

void Solver::solve(IslandSet& islands, Method method) {
  if (method == Method::xpbd) {
    xpbd(islands);
  } else {
    softStep(islands);
  }
  const ContactPass contacts = contactPass(islands);
  forEachColor([](Range) {}, [&](bool, Range range) { bounceContacts(contacts, timestep_, range); });
}

void Solver::finish(Model& model, IslandSet& islands) {
  const ContactPass contacts = contactPass(islands);
  const JointPass joints = jointPass(islands);
  jobs_.forEachRange({0, contacts_.size()}, batchGrain,
                     [&](Range range, int) { storeContacts(contacts, model.manifolds, range); });
  jobs_.forEachRange({0, joints_.size()}, batchGrain,
                     [&](Range range, int) { storeJoints(joints, model, islands, range); });
  jobs_.forEachRange({0, integrator_.jointedSlots.size()}, bodyGrain,
                     [&](Range range, int) { integrator_.finishJointed(range); });
  jobs_.forEachRange({1, islands.bodies.slotLimit()}, bodyGrain,
                     [&](Range slots, int) { integrator_.finish(model, islands.bodies, slots); });
}

}  // namespace engine
