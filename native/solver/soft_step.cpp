#include "solver/soft_step.h"

namespace engine {
namespace {

/// The least work that is worth handing to another thread.
constexpr int bodyGrain = 256;
constexpr int batchGrain = 16;

bool isOverflow(int color) { return color == color::pairOverflow || color == color::sceneryOverflow; }

}  // namespace

bool SoftStep::fillBatches(const Array<Constraint>& constraints) {
  // A counting sort. Most points come first, so that a batch seldom mixes lanes that need different work.
  constexpr int buckets = 4;
  const auto bucketOf = [](const Constraint& c) { return c.color * buckets + buckets - c.pointCount; };
  int ends[color::count * buckets] = {};
  for (const Constraint& constraint : constraints) ++ends[bucketOf(constraint)];

  int batchCount = 0;
  runCount_ = 0;
  for (int color = 0, total = 0; total < constraints.size(); ++color) {
    const int first = total;
    for (int& end : std::span(&ends[color * buckets], buckets)) total += std::exchange(end, total);
    if (total == first) continue;
    const int count = isOverflow(color) ? total - first : (total - first + laneCount - 1) / laneCount;
    runs_[runCount_++] = {color, {batchCount, batchCount + count}};
    batchCount += count;
  }
  // Nothing in them need be kept, so growing copies nothing.
  batches_.clear();
  extras_.clear();
  if (!sorted_.resize(constraints.size()) || !batches_.resize(batchCount) || !extras_.resize(batchCount)) return false;
  for (const Constraint& constraint : constraints) sorted_[ends[bucketOf(constraint)]++] = constraint;

  int next = 0;
  for (const ColorRun& run : std::span(runs_, size_t(runCount_))) {
    const int end = ends[run.color * buckets + buckets - 1];
    for (int index = run.batches.begin; index < run.batches.end; ++index) {
      const int count = isOverflow(run.color) ? 1 : min(laneCount, end - next);
      ContactBatch& batch = batches_[index];
      batch.pointCount = sorted_[next].pointCount;
      for (int i = 0; i < laneCount; ++i) batch.manifolds[i] = sorted_[next + (i < count ? i : 0)].manifold;
      next += count;
    }
  }
  return true;
}

template <class Kernel>
void SoftStep::forEachColor(Kernel&& kernel) const {
  for (const ColorRun& run : std::span(runs_, size_t(runCount_))) {
    const int grain = isOverflow(run.color) ? run.batches.end - run.batches.begin : batchGrain;
    jobs_.forEachRange(run.batches, grain, [&](Range range, int) {
      if (run.color < color::sceneryOverflow) {
        kernel(std::true_type{}, range);
      } else {
        kernel(std::false_type{}, range);
      }
    });
  }
}

ContactPass SoftStep::pass(IslandSet& islands) {
  return {batches_.data(), extras_.data(), islands.bodies.velocities.data(), integrator_, timestep_ / float(substeps_)};
}

bool SoftStep::prepare(const Model& model, IslandSet& islands, int substeps) {
  AwakeBodies& awake = islands.bodies;
  warmStarts_.clear();
  if (!integrator_.resize(awake.slotLimit()) || !warmStarts_.extend(awake.slotLimit(), {0, 0}) ||
      !fillBatches(islands.constraints)) {
    return false;
  }
  substeps_ = substeps;
  timestep_ = model.settings.timestep;
  const ContactPass contacts = pass(islands);
  jobs_.forEachRange({1, awake.slotLimit()}, bodyGrain,
                     [&](Range slots, int) { integrator_.begin(model, awake, contacts.substep, slots); });
  forEachColor(
      [&](auto pair, Range range) { prepareContacts<pair>(contacts, model, awake, warmStarts_.data(), range); });
  return true;
}

void SoftStep::accelerate(AwakeBodies& awake, bool first, Range slots) {
  Twist* velocities = awake.velocities.data();
  Twist* warmStarts = warmStarts_.data();
  const Twist* drives = integrator_.drives.data();
  for (int slot = slots.begin; slot < slots.end; ++slot) {
    Twist& velocity = velocities[slot];
    Twist warm = warmStarts[slot];
    if (!first) warm = {velocity.linear - warm.linear, velocity.angular - warm.angular};
    const Twist unconstrained = Integrator::accelerate(velocity, drives[slot]);
    warmStarts[slot] = unconstrained;
    velocity = {unconstrained.linear + warm.linear, unconstrained.angular + warm.angular};
  }
}

void SoftStep::solve(IslandSet& islands) {
  AwakeBodies& awake = islands.bodies;
  const Range all{1, awake.slotLimit()};
  const ContactPass contacts = pass(islands);
  for (int substep = 0; substep < substeps_; ++substep) {
    jobs_.forEachRange(all, bodyGrain, [&](Range slots, int) { accelerate(awake, substep == 0, slots); });
    forEachColor([&](auto pair, Range range) { pushContacts<pair>(contacts, range); });
    jobs_.forEachRange(all, bodyGrain, [&](Range slots, int) { integrator_.displace(awake, contacts.substep, slots); });
    forEachColor([&](auto pair, Range range) { relaxContacts<pair>(contacts, range); });
  }
  forEachColor([&](auto pair, Range range) { bounceContacts<pair>(contacts, timestep_, range); });
}

void SoftStep::finish(Model& model, IslandSet& islands) {
  const ContactPass contacts = pass(islands);
  jobs_.forEachRange({0, batches_.size()}, batchGrain,
                     [&](Range range, int) { storeContacts(contacts, model.manifolds, range); });
  jobs_.forEachRange({1, islands.bodies.slotLimit()}, bodyGrain,
                     [&](Range slots, int) { integrator_.finish(model, islands.bodies, slots); });
}

}  // namespace engine
