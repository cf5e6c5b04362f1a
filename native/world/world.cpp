// The stages of a step, and the settings of the world as a whole.
#include "world/world.h"

#include "base/memory.h"

namespace engine {
namespace {

/// With fewer awake bodies than this, waking threads and moving data between cores costs more than it saves.
constexpr int minAwakeForThreads = 200;

/// Clears a joint's warm-start forces. After one of its bodies has become non-finite these are non-finite too, and
/// would corrupt the first step after the body is enabled again.
void clearWarmStart(JointSet& joints, Joint& joint) {
  joint.force = joint.torque = {};
  for (float& force : joint.lockForces) force = 0;
  for (Id row = joint.firstRow; row != noId; row = joints.row(row).next) joints.row(row).force = 0;
  if (!isFinite(joint.unwrappedAngle)) joint.unwrappedAngle = 0;
}

}  // namespace

World::World(const Settings& settings) { model_.settings = settings; }

void World::step() {
  for (int stage = 0; stage < int(Stage::count); ++stage) {
    runStage(Stage(stage));
    if (skipRestOfStep_) return;
  }
}

void World::runStage(Stage stage) {
  if (skipRestOfStep_ && stage != Stage::broadphase) return;
  if (stage == Stage::broadphase) flushChanges();
  if (stage == Stage::prepare) {
    // These come before the subsystems, which make each character a dynamic body for the solver.
    buoyancy_.apply(1);
    impactEvents_.noteApproaches();
  }
  const int awakeBefore = model_.awake.bodies.count();
  for (Subsystem* subsystem : subsystems_) subsystem->runStage(stage);
  // A wheel may have woken a raft.
  if (stage == Stage::prepare && model_.awake.bodies.count() > awakeBefore) buoyancy_.apply(awakeBefore + 1);

  jobs_.setSingleThreaded(model_.awake.bodies.count() < minAwakeForThreads);
  switch (stage) {
    case Stage::broadphase:
      skipRestOfStep_ = false;
      findContacts(1);
      break;
    case Stage::narrowphase:
      collide();
      contactEvents_.noteApproaches();
      break;
    case Stage::prepare:
      skipRestOfStep_ = model_.awake.bodies.count() == 0 || !solver_.prepare();
      if (skipRestOfStep_) {
        impactEvents_.report();
        for (Subsystem* subsystem : subsystems_) subsystem->cancelStep();
      }
      break;
    case Stage::solve:
      solver_.solve();
      break;
    case Stage::integrate:
      solver_.finish();
      disableNonFiniteBodies();
      contactEvents_.report();
      impactEvents_.addSolvedImpulses();
      break;
    case Stage::continuous:
      continuous_.sweepFastBodies();
      impactEvents_.report();
      break;
    case Stage::bounds:
      broadphase_.updateAabbs();
      break;
    case Stage::islands:
      processJointResults();
      if (bounds_.exists) disableStrayBodies();
      islands_.sleepRestingIslands();
      break;
    default:
      // The other stages belong to subsystems.
      break;
  }
  jobs_.setSingleThreaded(false);
}

void World::findContacts(int firstAwakeIndex) {
  const int failures = memory::failureCount();
  broadphase_.forecast(firstAwakeIndex);
  lookAhead_.update(firstAwakeIndex);
  const auto addNewPairs = [&] {
    broadphase_.updateAabbs(true);
    crowds_.update(broadphase_.beginPairs(contacts_.pairs()));
    const std::span<const uint64_t> pairs = broadphase_.finishPairs(contacts_.pairs());
    if (contacts_.reserveMore(int(pairs.size()))) {
      for (const uint64_t key : pairs) {
        if (contacts_.pairs().find(key) == noId) contacts_.add(smallerOf(key), largerOf(key));
      }
    }
    return pairs;
  };
  if (lookAhead_.updateForNewPairs(addNewPairs())) addNewPairs();
  if (memory::failureCount() != failures) broadphase_.bufferAllMoves();
}

// A body that a contact wakes activates its own contacts, which may wake more bodies. The loop runs until none wakes,
// so that all of them are solved in this step.
void World::collide() {
  for (int done = 0; done < contacts_.active().size();) {
    const Range range{done, contacts_.active().size()};
    const int awakeBefore = model_.awake.bodies.count();
    for (const ContactChange& change : narrowphase_.collide(range))
      graph_.apply(change, narrowphase_.newManifoldsOf(change));
    if (model_.awake.bodies.count() > awakeBefore) findContacts(awakeBefore + 1);
    done = range.end;
  }
  graph_.prune();
}

void World::disableNonFiniteBodies() {
  const AwakeBodies& awake = model_.awake.bodies;
  // Iterate backwards, because each removal moves the last awake body into the gap.
  for (int awakeIndex = awake.count(); awakeIndex > 0; --awakeIndex) {
    if (awake.flags[awakeIndex] != bodyFlag::notFinite) continue;
    const Id bodyIndex = awake.records[awakeIndex].body;
    removeFromSimulation(bodyIndex);
    model_.joints.forEachOf(bodyIndex, [&](Id joint, Id) { clearWarmStart(model_.joints, model_.joints[joint]); });
    model_.events.emit(EventType::bodyFault, bodyIndex);
  }
}

void World::disableStrayBodies() {
  const AwakeBodies& awake = model_.awake.bodies;
  for (int awakeIndex = awake.count(); awakeIndex > 0; --awakeIndex) {
    const Id bodyIndex = awake.records[awakeIndex].body;
    const Body& record = model_.bodies[bodyIndex];
    // A kinematic body is awake for a moment after it is added, and may be a sea whose centre is out of bounds.
    if (!record.isDynamic() && awake.deltas[awakeIndex].translation == Vec3{}) continue;
    const Vec3d center = record.center == Vec3{} ? record.position : record.worldCenter();
    if (minComponent(min(center - bounds_.lower, bounds_.upper - center)) >= 0) continue;
    removeFromSimulation(bodyIndex);
    model_.events.emit(EventType::outOfBounds, bodyIndex);
  }
}

void World::applyEdits() {
  for (const Id bodyIndex : editedBodies_) applyEdits(bodyIndex);
  editedBodies_.clear();
}

void World::flushChanges() {
  applyEdits();
  broadphase_.commit();
}

void World::setGravity(const Vec3& gravity) {
  if (gravity == model_.settings.gravity) return;
  model_.settings.gravity = gravity;
  for (Subsystem* subsystem : subsystems_) subsystem->wakeWithin({uniform(-infinity), uniform(infinity)});
  for (Id bodyIndex = 0; bodyIndex < model_.bodies.idLimit(); ++bodyIndex) {
    const Body& record = model_.bodies[bodyIndex];
    if (record.inUse && record.isDynamic() && record.gravityScale != 0 && !record.hasOwnGravity)
      islands_.wake(bodyIndex);
  }
}

void World::setSubsteps(int substeps) {
  // The solver's groups and assemblies depend on the least number of substeps.
  if (std::exchange(model_.settings.substeps, substeps) != substeps)
    model_.awake.assemblyVersion = model_.awake.bodies.topologyVersion = 0;
}

void World::setSleepSettings(const SleepSettings& sleep) {
  if (sleep == model_.settings.sleep) return;
  const bool turnsOff = model_.settings.sleep.enabled && !sleep.enabled;
  model_.settings.sleep = sleep;
  for (AwakeBody& record : model_.awake.bodies.records) record.restTime = 0;
  for (Id bodyIndex = 0; turnsOff && bodyIndex < model_.bodies.idLimit(); ++bodyIndex) {
    if (model_.bodies[bodyIndex].inUse) islands_.wake(bodyIndex);
  }
}

void World::setWantedEvents(uint32_t wanted) {
  const bool wasListening = model_.events.wantsContacts();
  model_.events.wanted = wanted;
  if (!wasListening && model_.events.wantsContacts()) contactEvents_.catchUp();
}

void World::contactsOf(Id bodyIndex, Array<BodyContact>& contacts) { contactEvents_.list(bodyIndex, contacts); }

void World::registerState(StateRegistry& state) {
  state.addValue(model_.settings);
  model_.bodies.registerState(state);
  model_.colliders.registerState(state);
  model_.manifolds.registerState(state);
  model_.awake.bodies.registerState(state);
  state.add(model_.awake.constraints);
  model_.joints.registerState(state);
  state.add(model_.awake.joints);
  state.add(model_.awake.couplings);
  state.addValue(model_.awake.jointsAreSorted);
  state.addValue(model_.awake.assemblyVersion);
  state.addValue(model_.awake.hasExtraSubsteps);
  state.addValue(model_.awake.stepsSinceAssessment);
  state.add(model_.ownGravities);
  state.add(model_.dirtyTransforms);
  state.add(model_.events.events);
  state.addValue(model_.events.wanted);
  state.addValue(model_.events.impactThreshold);
  state.addValue(model_.sensorBodyCount);
  state.addValue(model_.waterBodyCount);
  state.addValue(model_.conveyorBodyCount);
  broadphase_.registerState(state);
  contacts_.registerState(state);
  crowds_.registerState(state);
  impactEvents_.registerState(state);
  islands_.registerState(state);
  for (Subsystem* subsystem : subsystems_) subsystem->registerState(state);
  state.add(editedBodies_);
  state.addValue(lastSerial_);
  state.addValue(bounds_);
}

}  // namespace engine
