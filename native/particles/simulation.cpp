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

void Simulation::stepGroup(float bodyTravel) {
  const auto forEachMember = [&](auto&& visit) {
    for (const Id systemIndex : groups_.members) visit(*steppers_[systemIndex], *store_.system(systemIndex));
  };
  forEachMember([](Stepper& stepper, System& system) {
    if (std::exchange(system.isAsleep, false)) stepper.beginStep();
  });
  // What a system finds as it prepares may call for more substeps, and then all prepare again.
  int substeps = 0;
  bool isPrepared = true;
  for (int attempt = 0; attempt < 2 && isPrepared; ++attempt) {
    const int before = substeps;
    forEachMember([&](Stepper&, const System& system) { substeps = max(substeps, system.substeps); });
    if (substeps == before) break;
    forEachMember([&](Stepper& stepper, System&) {
      isPrepared &= stepper.prepare(substeps, bodyTravel);
      if (isPrepared) stepper.foreseeImpacts();
    });
  }
  bool hasObstacles = false;
  const bool hasSurfaceContacts =
      groups_.members.size() > 1 || store_.sizeOf(groups_.members[0], Column::restShape) > 0;
  surfaceCollisions_.clear();
  forEachMember([&](Stepper& stepper, System&) {
    isPrepared &= !hasSurfaceContacts || surfaceCollisions_.add(stepper.context());
    hasObstacles |= stepper.hasObstacles();
  });
  if (!isPrepared || !surfaceCollisions_.prepare(groups_.pairs.span(), hasObstacles)) return;

  const auto collideWithBodies = [&] { forEachMember([](Stepper& stepper, System&) { stepper.collide(); }); };
  for (int i = 0; i < substeps; ++i) {
    forEachMember([](Stepper& stepper, System&) { stepper.beginSubstep(); });
    collideWithBodies();
    // Bodies have the last word, since a particle that ends inside one may come out on its far side.
    for (int pass = 0; surfaceCollisions_.solve(pass); ++pass) collideWithBodies();
    forEachMember([](Stepper& stepper, System&) { stepper.endSubstep(); });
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
      stepper = create<Stepper>(model_, broadphase_, store_, jobs_);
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
