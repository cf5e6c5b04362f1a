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
/// Unless the user has chosen a sleep speed, a surface must be slower than this share of it. At the whole speed, the
/// hem of a cape could stop a centimetre from where it would come to hang.
constexpr float surfaceSleepShare = 0.5F;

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
    for (const Id bodyIndex : obstacles_.bodiesIn(system.bounds(), kind, kind)) {
      if (model_.isAwake(bodyIndex)) return false;
    }
  }
  return true;
}

bool Stepper::gather(int substeps, float bodyTravel, float looseWeight) {
  const System& system = *context_.system;
  context_.substeps = substeps;
  context_.substep = context_.timestep / float(substeps);
  context_.substepsDone = 0;
  const int failures = memory::failureCount();
  obstacles_.gather(context_, inflate({system.lower, system.upper}, extraTravel + bodyTravel));
  if (!system.isFluid) {
    for (Proxy& proxy : obstacles_.proxies) proxy.examineContacts(model_, contacts_, context_.substep);
    demandSubsteps(cloth_.substepsForImpacts(looseWeight));
  }
  return memory::failureCount() == failures;
}

bool Stepper::prepare() {
  const System& system = *context_.system;
  return context_.starts.resize(system.count) && skin_.prepare() &&
         collisions_.reserve(obstacles_.empty() ? 0 : system.count) &&
         (system.isFluid ? fluid_.prepare() : cloth_.prepare() && faceCollisions_.prepare());
}

void Stepper::demandSubsteps(float demand) {
  System& system = *context_.system;
  system.substepDemand = min(max(system.substepDemand, demand), float(system.maxSubsteps));
  system.substeps = max(system.substeps, int(__builtin_ceilf(system.substepDemand)));
}

void Stepper::advanceProxies() {
  if (context_.system->isFluid && context_.substepsDone == 0) flotation_.beginStep();
  for (Proxy& proxy : obstacles_.proxies) proxy.advance();
}

void Stepper::beginSubstep() {
  context_.jobs.forEachRange({0, context_.count}, lightGrain, [&](Range range, int) { predict(range); });
  if (context_.system->isFluid) {
    fluid_.relax();
  } else {
    cloth_.relax();
    skin_.relax();
    faceCollisions_.beginSubstep();
  }
}

void Stepper::collide() {
  collisions_.finishSubstep();
  if (!context_.system->isFluid) faceCollisions_.solve();
}

void Stepper::endSubstep() {
  if (!context_.system->isFluid) cloth_.dampBodies();
  ++context_.substepsDone;
}

void Stepper::endStep(AwakeBodies& awake, Islands& islands) {
  System& system = *context_.system;
  context_.jobs.forEachRange({0, system.vertexCount}, lightGrain,
                             [&](Range vertices, int) { writeWorldPositions(vertices); });
  skin_.endStep();
  ++system.revision;
  const SleepSettings& sleep = model_.settings.sleep;
  const float sleepSpeed = sleep.linearSpeed * (sleep.needsEquilibrium && !system.isFluid ? surfaceSleepShare : 1);
  const bool rests = storeVelocities() <= sleepSpeed * context_.timestep;
  system.restTime = rests ? system.restTime + context_.timestep : 0;

  if (system.isFluid) flotation_.endStep(awake, islands, rests);
  for (const Proxy& proxy : obstacles_.proxies) {
    if (proxy.body == noId || !model_.bodies[proxy.body].isDynamic()) continue;
    if (proxy.isMovable && proxy.first == nullptr && (proxy.isTouched || proxy.linearImpulse != Vec3{}))
      proxy.pushBody(model_.settings, awake, context_.substeps, !system.isFluid);
    if (proxy.isTouched && !rests) islands.wake(proxy.body);
  }

  // A system at rest keeps its substeps, because a sleeping body puts no load on it.
  const float required = system.isFluid ? fluid_.requiredSubsteps() : cloth_.requiredSubsteps();
  if (!rests) system.substepDemand *= 1 - demandDecay * context_.timestep;
  demandSubsteps(required);
  if (system.substeps > system.minSubsteps && system.substepDemand < demandHysteresis * float(system.substeps - 1)) {
    --system.substeps;
  }
}

}  // namespace engine::particles
