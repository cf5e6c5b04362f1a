#include "particles/particles.h"

#include <new>

#include "base/memory.h"

namespace engine {

using namespace particles;

namespace {

void destroy(Stepper*& stepper) {
  if (stepper != nullptr) stepper->~Stepper();
  memory::release(std::exchange(stepper, nullptr));
}

}  // namespace

Particles::~Particles() {
  for (Stepper*& stepper : steppers_) destroy(stepper);
}

void Particles::runStage(Stage stage) {
  if (stage == Stage::particles && !(empty() && steppers_.empty())) step();
}

void Particles::step() {
  const int failures = memory::failureCount();
  broadphase_.commit();
  // A system that lacks some of its obstacles would pass through them, so it waits for a step that has enough memory.
  if (!fitSteppers() || memory::failureCount() != failures) return;

  float bodyTravel = -1;
  for (Id systemIndex = 0; systemIndex < steppers_.size(); ++systemIndex) {
    if (steppers_[systemIndex] == nullptr) continue;
    Stepper& stepper = *steppers_[systemIndex];
    System& system = *store_.system(systemIndex);
    stepper.open(systemIndex);
    system.isAsleep = stepper.maySleep();
    if (system.isAsleep) continue;

    if (bodyTravel < 0) bodyTravel = farthestBodyTravel();
    stepper.beginStep();
    if (!stepper.prepare(bodyTravel)) continue;
    for (int i = 0; i < system.substeps; ++i) {
      stepper.beginSubstep();
      stepper.finishSubstep();
    }
    stepper.endStep(model_.awake.bodies, islands_);
  }
}

bool Particles::fitSteppers() {
  if (!steppers_.extend(store_.indexLimit(), nullptr)) return false;
  for (Id systemIndex = 0; systemIndex < steppers_.size(); ++systemIndex) {
    Stepper*& stepper = steppers_[systemIndex];
    if (const System* system = store_.system(systemIndex); system == nullptr || system->count == 0) {
      destroy(stepper);
    } else if (stepper == nullptr) {
      void* const block = memory::allocate(sizeof(Stepper));
      if (block == nullptr) return false;
      stepper = new (block) Stepper(model_, broadphase_, store_, jobs_);
    }
  }
  steppers_.truncate(store_.indexLimit());
  return true;
}

float Particles::farthestBodyTravel() const {
  Float4 fastest = 0;
  for (const Twist& velocity : model_.awake.bodies.velocities) fastest = max(fastest, abs(velocity.linear));
  return maxAcross(fastest)[0] * model_.settings.timestep;
}

void Particles::wakeWithin(const Aabb& region) {
  for (Id systemIndex = 0; systemIndex < store_.indexLimit(); ++systemIndex) {
    System* system = store_.system(systemIndex);
    if (system != nullptr && overlap(region, boundsOf(*system))) system->restTime = 0;
  }
}

void Particles::wakeBodies(Id systemIndex) {
  Obstacles obstacles(model_, broadphase_);
  const Aabb bounds = boundsOf(*store_.system(systemIndex));
  for (const Id bodyIndex : obstacles.bodiesIn(bounds, TreeKind::sleeping, TreeKind::sleeping))
    islands_.wake(bodyIndex);
}

void Particles::addToHash(Hasher& hasher) const {
  for (Id systemIndex = 0; systemIndex < store_.indexLimit(); ++systemIndex) {
    const System* system = store_.system(systemIndex);
    const int words = system != nullptr ? laneCount * system->count : 0;
    for (const Column column : {Column::positions, Column::velocities}) {
      for (const float value : std::span(store_.at<float>(systemIndex, column), size_t(words))) hasher.add(value);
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
