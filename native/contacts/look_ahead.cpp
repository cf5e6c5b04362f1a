#include "contacts/look_ahead.h"

#include "broadphase/body_tolerances.h"

namespace engine {
namespace {

/// A new look-ahead allows for this many times the present speed. It lasts until the speed has grown or shrunk by the
/// same factor.
constexpr float headroom = 2;

/// A look-ahead that is out by less than this, in metres, is kept, so that the jitter of a resting body changes
/// nothing.
constexpr float negligibleChange = slop / 50;

}  // namespace

// A body that is being pushed out of a penetration moves without having a velocity, so its last step counts too.
float LookAhead::travelOf(Id bodyIndex) const {
  const AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(bodyIndex);
  if (awakeIndex == 0) return 0;
  const Twist& velocity = awake.velocities[awakeIndex];
  const StepDelta& last = awake.deltas[awakeIndex];
  const float speed =
      length(xyz(velocity.linear)) + length(xyz(velocity.angular)) * model_.bodies[bodyIndex].rotationRadius;
  return max(speed * model_.settings.timestep, length(last.translation) + last.rotationalSweep);
}

void LookAhead::review(int awakeIndex, int worker) {
  const AwakeBody& record = model_.awake.bodies.records[awakeIndex];
  const Body& body = model_.bodies[record.body];
  const float acceleration = body.isDynamic() ? length(model_.gravityOf(body)) + length(record.force) / body.mass : 0;
  const float fall = acceleration * travelPerAcceleration(model_.settings);
  float travel = travelOf(record.body);
  const auto reach = [&](float factor) {
    const float distance = fall + factor * travel;
    // A NaN, which the solver has yet to catch, fails the comparison and gives the limit.
    return distance < speculativeDistance ? distance : speculativeDistance;
  };
  // A neighbour may come at the body, or knock it into another within the step.
  if (toleranceScale(body) < 1 && reach(1) < speculativeDistance) {
    float fastest = 0;
    contacts_.forEachOf(body, [&](Id, Id other) { fastest = max(fastest, travelOf(other)); });
    travel += fastest;
  }
  if (record.lookAhead < reach(1) - negligibleChange || record.lookAhead > reach(square(headroom)) + negligibleChange)
    changes_.push(worker, {awakeIndex, reach(headroom)});
}

void LookAhead::update(int firstAwakeIndex) {
  const AwakeBodies& awake = model_.awake.bodies;
  if (awake.count() == 0 || !broadphase_.hasHadSmallBody()) return;
  jobs_.forEachRange({firstAwakeIndex, awake.indexLimit()}, 256, [&](Range range, int worker) {
    for (int awakeIndex = range.begin; awakeIndex < range.end; ++awakeIndex) review(awakeIndex, worker);
  });
  applyChanges();
}

bool LookAhead::updateForNewPairs(std::span<const uint64_t> pairs) {
  const AwakeBodies& awake = model_.awake.bodies;
  if (!broadphase_.hasHadSmallBody()) return false;
  approached_.clear();
  for (const uint64_t key : pairs) {
    int slower = awake.indexOf(smallerOf(key));
    int faster = awake.indexOf(largerOf(key));
    if (awake.records[slower].lookAhead > awake.records[faster].lookAhead) std::swap(slower, faster);
    if (slower != 0 && awake.records[slower].lookAhead < awake.records[faster].lookAhead &&
        toleranceScale(model_.bodies[awake.records[slower].body]) < 1)
      approached_.push(slower);
  }
  sortValues(approached_.span());
  for (int i = 0; i < approached_.size(); ++i) {
    if (i == 0 || approached_[i] != approached_[i - 1]) review(approached_[i], 0);
  }
  return applyChanges();
}

bool LookAhead::applyChanges() {
  AwakeBodies& awake = model_.awake.bodies;
  bool aabbsChange = false;
  for (const auto [awakeIndex, lookAhead] : changes_.collect([](const Change& change) { return change.awakeIndex; })) {
    AwakeBody& record = awake.records[awakeIndex];
    const Body& body = model_.bodies[record.body];
    const float reach = max(std::exchange(record.lookAhead, lookAhead), lookAhead);
    const auto dependsOnIt = [&](const Body& member) { return reach > toleranceScale(member) * speculativeDistance; };
    const bool isSmall = dependsOnIt(body);
    contacts_.forEachOf(body, [&](Id contact, Id other) {
      if (isSmall || dependsOnIt(model_.bodies[other])) contacts_.makeStale(contact);
    });
    if (isSmall) broadphase_.invalidateAabb(awakeIndex);
    aabbsChange |= isSmall;
  }
  return aabbsChange;
}

}  // namespace engine
