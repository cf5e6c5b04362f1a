#include "particles/simulation.h"

#include "particles/create.h"

namespace engine::particles {

Simulation::~Simulation() {
  for (Stepper*& stepper : steppers_) destroy(stepper);
}

void Simulation::step() {
  const int failures = memory::failureCount();
  broadphase_.commit();
  // A system that lacks some of its obstacles would pass through them, so it waits for a step that has enough memory.
  if (!fitSteppers() || memory::failureCount() != failures) return;

  bool isAnyAwake = false;
  for (Id systemIndex = 0; systemIndex < steppers_.size(); ++systemIndex) {
    if (steppers_[systemIndex] == nullptr) continue;
    Stepper& stepper = *steppers_[systemIndex];
    stepper.open(systemIndex);
    if ((store_.system(systemIndex)->isAsleep = stepper.maySleep())) continue;
    stepper.beginStep();
    isAnyAwake = true;
  }
  if (!isAnyAwake || !groups_.reset(store_)) return;

  const float bodyTravel = farthestBodyTravel();
  for (Id systemIndex = 0; systemIndex < steppers_.size(); ++systemIndex) {
    if (steppers_[systemIndex] != nullptr && !store_.system(systemIndex)->isAsleep &&
        groups_.collect(store_, systemIndex))
      stepGroup(bodyTravel);
  }
}

template <class Visit>
void Simulation::forEachMember(Visit&& visit) {
  for (const Id systemIndex : groups_.members) visit(*steppers_[systemIndex], *store_.system(systemIndex));
}

bool Simulation::linkProxies() {
  movableProxies_.clear();
  for (int member = 0; member < groups_.members.size() && groups_.members.size() > 1; ++member) {
    for (Proxy& proxy : steppers_[groups_.members[member]]->proxies()) {
      if (proxy.isMovable && !movableProxies_.push({&proxy, member})) return false;
    }
  }
  sortBy(movableProxies_.span(), [](const MemberProxy& each) { return int64_t(each.proxy->body) << 32 | each.member; });
  Proxy* first = nullptr;
  for (const MemberProxy& each : movableProxies_) {
    if (first != nullptr && first->body == each.proxy->body) {
      each.proxy->first = first;
    } else {
      first = each.proxy;
    }
  }
  return true;
}

int Simulation::prepareGroup(float bodyTravel) {
  forEachMember([](Stepper& stepper, System& system) {
    if (std::exchange(system.isAsleep, false)) stepper.beginStep();
  });
  // A surface that is pinned may have to bear all those that are loose.
  float looseWeight = 0;
  forEachMember([&](Stepper& stepper, System&) { looseWeight += stepper.looseWeight(); });
  // The obstacles that a system finds may call for more substeps, and then all gather theirs again.
  int substeps = 0;
  bool isReady = true;
  for (int attempt = 0; attempt < 2; ++attempt) {
    const int before = substeps;
    forEachMember([&](Stepper&, const System& system) { substeps = max(substeps, system.substeps); });
    if (substeps > before)
      forEachMember([&](Stepper& stepper, System&) { isReady &= stepper.gather(substeps, bodyTravel, looseWeight); });
  }

  const bool hasSurfaceContacts =
      groups_.members.size() > 1 || store_.sizeOf(groups_.members[0], Column::restShape) > 0;
  bool hasObstacles = false;
  surfaceCollisions_.clear();
  forEachMember([&](Stepper& stepper, System&) {
    isReady = isReady && stepper.prepare() && (!hasSurfaceContacts || surfaceCollisions_.add(stepper.context()));
    hasObstacles |= stepper.hasObstacles();
  });
  return isReady && linkProxies() && surfaceCollisions_.prepare(groups_.pairs.span(), hasObstacles) ? substeps : 0;
}

template <void (Stepper::*Method)()>
void Simulation::inTurn() {
  forEachMember([&](Stepper& stepper, System&) {
    for (Proxy& proxy : stepper.proxies()) {
      if (proxy.first != nullptr) proxy.copyPushesFrom(*proxy.first);
    }
    (stepper.*Method)();
    for (const Proxy& proxy : stepper.proxies()) {
      if (proxy.first != nullptr) proxy.first->copyPushesFrom(proxy);
    }
  });
}

void Simulation::stepGroup(float bodyTravel) {
  const int substeps = prepareGroup(bodyTravel);
  if (substeps == 0) return;
  for (int i = 0; i < substeps; ++i) {
    forEachMember([](Stepper& stepper, System&) { stepper.advanceProxies(); });
    inTurn<&Stepper::beginSubstep>();
    inTurn<&Stepper::collide>();
    // Bodies have the last word, since a particle that ends inside one may come out on its far side.
    for (int pass = 0; surfaceCollisions_.solve(pass); ++pass) inTurn<&Stepper::collide>();
    inTurn<&Stepper::endSubstep>();
    for (const MemberProxy& each : movableProxies_) {
      if (each.proxy->first != nullptr) each.proxy->copyPushesFrom(*each.proxy->first);
    }
  }
  forEachMember([&](Stepper& stepper, System&) { stepper.endStep(model_.awake.bodies, islands_); });
}

bool Simulation::fitSteppers() {
  if (!steppers_.extend(store_.indexLimit(), nullptr)) return false;
  for (Id systemIndex = 0; systemIndex < steppers_.size(); ++systemIndex) {
    Stepper*& stepper = steppers_[systemIndex];
    if (const System* system = store_.system(systemIndex); system == nullptr || system->count == 0) {
      destroy(stepper);
    } else if (stepper == nullptr) {
      stepper = create<Stepper>(model_, contacts_, broadphase_, store_, jobs_);
      if (stepper == nullptr) return false;
    }
  }
  steppers_.truncate(store_.indexLimit());
  return true;
}

float Simulation::farthestBodyTravel() const {
  Float4 fastest = 0;
  for (const Twist& velocity : model_.awake.bodies.velocities) fastest = max(fastest, abs(velocity.linear));
  return maxAcross(fastest)[0] * model_.settings.timestep;
}

}  // namespace engine::particles
