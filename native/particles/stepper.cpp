#include "particles/stepper.h"

#include "base/memory.h"

namespace engine::particles {
namespace {

/// Obstacles are gathered as if a particle could go this many metres farther in a step than its velocity says.
constexpr float extraTravel = 0.5F;
/// The share of the demand for substeps that decays in a second. It falls slowly, because following each swing of the
/// load would pump energy into the swing.
constexpr float demandDecay = 0.5F;
/// A substep is dropped only when the demand is below this share of the substeps that would remain.
constexpr float demandHysteresis = 0.9F;
/// The fastest jitter that counts as rest, in multiples of the sleep speed. Cloth that a heavy body pulls taut jitters
/// for ever, and faster the more substeps the load takes. It must count as resting all the same, and it cannot fall
/// asleep until that body has.
constexpr float maxJitter = 8;
/// A few particles beside a pin that bears a large cloth may jitter as fast, if they stay on the spot. Jitter counts as
/// local when the mean speed is below this share of the greatest.
constexpr float localShare = 0.1F;

}  // namespace

void Stepper::open(Id systemIndex) {
  Store& store = context_.store;
  context_.systemIndex = systemIndex;
  context_.system = store.system(systemIndex);
  context_.count = context_.system->count;
  context_.positions = store.at<Float4>(systemIndex, Column::positions);
  context_.velocities = store.at<Float4>(systemIndex, Column::velocities);
  context_.attributes = store.at<Attributes>(systemIndex, Column::attributes);
  context_.gravity = model_.settings.gravity * context_.system->freeAxes;
  context_.timestep = model_.settings.timestep;
  skin_.advance();
  pinTravel_ = cloth_.updatePinTargets();
}

bool Stepper::maySleep() {
  const System& system = *context_.system;
  const SleepSettings& sleep = model_.settings.sleep;
  if (!sleep.enabled || !system.canSleep || system.restTime <= sleep.seconds || pinTravel_ >= slop) return false;
  for (const TreeKind kind : {TreeKind::awake, TreeKind::kinematic}) {
    for (const Id bodyIndex : obstacles_.bodiesIn(boundsOf(system), kind, kind)) {
      if (model_.isAwake(bodyIndex)) return false;
    }
  }
  return true;
}

bool Stepper::prepare(float bodyTravel) {
  const System& system = *context_.system;
  context_.substep = context_.timestep / float(system.substeps);
  context_.substepsDone = 0;
  const int failures = memory::failureCount();
  obstacles_.gather(context_, inflate({system.lower, system.upper}, extraTravel + bodyTravel));
  return memory::failureCount() == failures && context_.starts.resize(system.count) && skin_.prepare() &&
         collisions_.reserve(obstacles_.empty() ? 0 : system.count) &&
         (system.isFluid ? fluid_.prepare() : cloth_.prepare());
}

void Stepper::beginSubstep() {
  if (context_.system->isFluid && context_.substepsDone == 0) flotation_.beginStep();
  for (Proxy& proxy : obstacles_.proxies) proxy.advance();
  context_.jobs.forEachRange({0, context_.count}, lightGrain, [&](Range range, int) { predict(range); });
  if (context_.system->isFluid) {
    fluid_.relax();
  } else {
    cloth_.relax();
    skin_.relax();
  }
}

void Stepper::finishSubstep() {
  collisions_.finishSubstep();
  ++context_.substepsDone;
}

bool Stepper::isAtRest(StepMotion motion) {
  System& system = *context_.system;
  const SleepSettings& sleep = model_.settings.sleep;
  const float limit = sleep.linearSpeed * context_.timestep;
  if (system.isFluid) return motion.farthest <= limit;

  ClothSettings& cloth = system.cloth;
  if (system.restTime == 0) {
    cloth.tracer = motion.fastest;
    cloth.tracerDrift = {};
  }
  cloth.tracerDrift += xyz(context_.positions[cloth.tracer] -
                           context_.store.at<Float4>(context_.systemIndex, Column::previous)[cloth.tracer]);
  const bool isLocal =
      motion.mean < localShare * motion.farthest && length(cloth.tracerDrift) < sleep.linearSpeed * sleep.seconds;
  const float jitter = isLocal ? maxJitter : float(system.substeps) / float(system.minSubsteps);
  return motion.farthest <= min(jitter, maxJitter) * limit;
}

void Stepper::endStep(AwakeBodies& awake, Islands& islands) {
  System& system = *context_.system;
  context_.jobs.forEachRange({0, system.vertexCount}, lightGrain,
                             [&](Range vertices, int) { writeWorldPositions(vertices); });
  skin_.endStep();
  ++system.revision;
  const bool rests = isAtRest(storeVelocities());
  system.restTime = rests ? system.restTime + context_.timestep : 0;

  if (system.isFluid) flotation_.endStep(awake, islands, rests);
  if (!system.isFluid) cloth_.dampBodies(awake);
  const float toForce = 1 / (context_.substep * context_.timestep);
  for (const Proxy& proxy : obstacles_.proxies) {
    if (!proxy.isTouched || proxy.body == noId || !model_.bodies[proxy.body].isDynamic()) continue;
    if (proxy.isMovable) {
      AwakeBody& record = awake.records[awake.indexOf(proxy.body)];
      record.force += proxy.linearImpulse * toForce;
      record.torque += proxy.angularImpulse * toForce;
    }
    if (!rests) islands.wake(proxy.body);
  }

  // A system at rest keeps its substeps, because a sleeping body puts no load on it.
  const float required = system.isFluid ? fluid_.requiredSubsteps() : cloth_.requiredSubsteps();
  const float kept = system.substepDemand * (rests ? 1 : 1 - demandDecay * context_.timestep);
  system.substepDemand = min(max(kept, required), float(system.maxSubsteps));
  if (system.substepDemand > float(system.substeps)) {
    system.substeps = int(__builtin_ceilf(system.substepDemand));
  } else if (system.substeps > system.minSubsteps &&
             system.substepDemand < demandHysteresis * float(system.substeps - 1)) {
    --system.substeps;
  }
}

}  // namespace engine::particles
