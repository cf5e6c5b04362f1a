#include "particles/particles.h"

#include "base/memory.h"

namespace engine {

using namespace particles;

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

Aabb boundsOf(const System& system) { return toWorld({system.lower, system.upper}, system.origin); }

}  // namespace

void Particles::runStage(Stage stage) {
  if (stage != Stage::particles) return;
  bodyTravel_ = -1;
  for (Id systemIndex = 0; systemIndex < store_.indexLimit(); ++systemIndex) {
    if (const System* system = store_.system(systemIndex); system != nullptr && system->count > 0) step(systemIndex);
  }
}

void Particles::step(Id systemIndex) {
  System& system = *store_.system(systemIndex);
  context_.systemIndex = systemIndex;
  context_.system = &system;
  context_.count = system.count;
  context_.positions = store_.at<Float4>(systemIndex, Column::positions);
  context_.velocities = store_.at<Float4>(systemIndex, Column::velocities);
  context_.attributes = store_.at<Attributes>(systemIndex, Column::attributes);
  context_.gravity = model_.settings.gravity * system.freeAxes;
  context_.timestep = model_.settings.timestep;
  context_.substep = context_.timestep / float(system.substeps);

  const int failures = memory::failureCount();
  broadphase_.commit();
  const float pinTravel = cloth_.updatePinTargets();
  system.isAsleep = shouldSleep(pinTravel);
  if (system.isAsleep) return;

  beginStep(pinTravel);
  obstacles_.gather(context_, inflate({system.lower, system.upper}, extraTravel + bodyTravel_));
  // A system that lacks some of its obstacles would pass through them, so it waits for a step that has enough memory.
  if (memory::failureCount() != failures || !context_.starts.resize(system.count) ||
      !collisions_.reserve(obstacles_.empty() ? 0 : system.count) ||
      !(system.isFluid ? fluid_.prepare() : cloth_.prepare())) {
    return;
  }

  for (context_.substepsDone = 0; context_.substepsDone < system.substeps; ++context_.substepsDone) {
    for (Proxy& proxy : obstacles_.proxies) proxy.advance();
    context_.jobs.forEachRange({0, system.count}, lightGrain, [&](Range range, int) { predict(range); });
    if (system.isFluid) {
      fluid_.relax();
    } else {
      cloth_.relax();
    }
    collisions_.finishSubstep();
  }
  context_.jobs.forEachRange({0, system.vertexCount}, lightGrain,
                             [&](Range vertices, int) { writeWorldPositions(vertices); });
  endStep();
}

bool Particles::shouldSleep(float pinTravel) {
  const System& system = *context_.system;
  const SleepSettings& sleep = model_.settings.sleep;
  bool sleeps = sleep.enabled && system.canSleep && system.restTime > sleep.seconds && pinTravel < slop;
  if (sleeps) {
    for (const TreeKind kind : {TreeKind::awake, TreeKind::kinematic}) {
      for (const Id bodyIndex : obstacles_.bodiesIn(boundsOf(system), kind, kind)) sleeps &= !model_.isAwake(bodyIndex);
    }
  }
  if (sleeps || bodyTravel_ >= 0) return sleeps;

  Float4 fastest = 0;
  for (const Twist& velocity : model_.awake.bodies.velocities) fastest = max(fastest, abs(velocity.linear));
  bodyTravel_ = maxAcross(fastest)[0] * context_.timestep;
  return false;
}

bool Particles::isAtRest(StepMotion motion) {
  System& system = *context_.system;
  const SleepSettings& sleep = model_.settings.sleep;
  const float limit = sleep.linearSpeed * context_.timestep;
  if (system.isFluid) return motion.farthest <= limit;

  ClothSettings& cloth = system.cloth;
  if (system.restTime == 0) {
    cloth.tracer = motion.fastest;
    cloth.tracerDrift = {};
  }
  cloth.tracerDrift +=
      xyz(context_.positions[cloth.tracer] - store_.at<Float4>(context_.systemIndex, Column::previous)[cloth.tracer]);
  const bool isLocal =
      motion.mean < localShare * motion.farthest && length(cloth.tracerDrift) < sleep.linearSpeed * sleep.seconds;
  const float jitter = isLocal ? maxJitter : float(system.substeps) / float(system.minSubsteps);
  return motion.farthest <= min(jitter, maxJitter) * limit;
}

void Particles::endStep() {
  System& system = *context_.system;
  ++system.revision;
  const bool rests = isAtRest(storeVelocities());
  system.restTime = rests ? system.restTime + context_.timestep : 0;

  if (!system.isFluid) cloth_.dampBodies(model_.awake.bodies);
  const float toForce = 1 / (context_.substep * context_.timestep);
  AwakeBodies& awake = model_.awake.bodies;
  for (const Proxy& proxy : obstacles_.proxies) {
    if (!proxy.isTouched || proxy.body == noId || !model_.bodies[proxy.body].isDynamic()) continue;
    if (proxy.isMovable) {
      AwakeBody& record = awake.records[awake.indexOf(proxy.body)];
      record.force += proxy.linearImpulse * toForce;
      record.torque += proxy.angularImpulse * toForce;
    }
    if (!rests) islands_.wake(proxy.body);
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

void Particles::wakeWithin(const Aabb& region) {
  for (Id systemIndex = 0; systemIndex < store_.indexLimit(); ++systemIndex) {
    System* system = store_.system(systemIndex);
    if (system != nullptr && overlap(region, boundsOf(*system))) system->restTime = 0;
  }
}

void Particles::wakeBodies(Id systemIndex) {
  const std::span<const Id> bodies =
      obstacles_.bodiesIn(boundsOf(*store_.system(systemIndex)), TreeKind::sleeping, TreeKind::sleeping);
  for (const Id bodyIndex : bodies) islands_.wake(bodyIndex);
}

void Particles::addToHash(Hasher& hasher) const {
  Store& store = context_.store;
  for (Id systemIndex = 0; systemIndex < store.indexLimit(); ++systemIndex) {
    const System* system = store.system(systemIndex);
    const int words = system != nullptr ? laneCount * system->count : 0;
    for (const Column column : {Column::positions, Column::velocities}) {
      for (const float value : std::span(store.at<float>(systemIndex, column), size_t(words))) hasher.add(value);
    }
  }
}

void Particles::writeUpdate(UpdateScope scope, ByteWriter& update) {
  for (Id systemIndex = 0; systemIndex < store_.indexLimit(); ++systemIndex) {
    if (replication_.isDue(store_, systemIndex, scope == UpdateScope::awake))
      replication_.write(store_, systemIndex, update);
  }
}

void Particles::applyUpdate(ByteReader& update) {
  while (!update.isAtEnd()) replication_.apply(store_, update);
}

}  // namespace engine
