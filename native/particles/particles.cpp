#include "particles/particles.h"

#include "particles/create.h"
#include "particles/simulation.h"

namespace engine {

using namespace particles;

Particles::~Particles() { destroy(simulation_); }

void Particles::runStage(Stage stage) {
  if (stage == Stage::particles && (!empty() || simulation_ != nullptr)) step();
}

void Particles::step() {
  if (empty()) return destroy(simulation_);
  if (simulation_ == nullptr) simulation_ = create<Simulation>(model_, contacts_, broadphase_, islands_, store_, jobs_);
  if (simulation_ != nullptr) simulation_->step();
}

void Particles::wakeWithin(const Aabb& region) {
  for (Id systemIndex = 0; systemIndex < store_.indexLimit(); ++systemIndex) {
    System* system = store_.system(systemIndex);
    if (system != nullptr && overlap(region, system->bounds())) system->restTime = 0;
  }
}

void Particles::wakeBodies(Id systemIndex) {
  Obstacles obstacles(model_, broadphase_);
  const Aabb bounds = store_.system(systemIndex)->bounds();
  wakeWithin(bounds);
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
