// Owns the cloths and fluids, and has a Simulation step them.
//
// A system belongs to no island. It keeps the bodies that it touches awake for as long as it moves, and it sleeps once
// it has rested and no body or surface near it is awake.
#pragma once

#include "graph/islands.h"
#include "model/subsystem.h"
#include "particles/render_buffer.h"
#include "particles/replication.h"

namespace engine {

namespace particles {
class Simulation;
}

class Particles final : public Subsystem {
 public:
  Particles(Model& model, const ContactSet& contacts, Broadphase& broadphase, Islands& islands, const Jobs& jobs)
      : model_(model), contacts_(contacts), broadphase_(broadphase), islands_(islands), jobs_(jobs) {}
  Particles(const Particles&) = delete;
  Particles& operator=(const Particles&) = delete;
  ~Particles();

  particles::Store& store() { return store_; }
  particles::RenderBuffer& renderBuffer() { return renderBuffer_; }
  particles::Replication& replication() { return replication_; }
  bool empty() const { return store_.indexLimit() == 0; }

  /// Wakes the bodies and the other systems that a system may be holding up.
  void wakeBodies(Id systemIndex);

  /// Cloth and fluid take their step between the finding of the bodies' contacts and the solving of them.
  void runStage(Stage stage) override;
  void registerState(StateRegistry& state) override { store_.registerState(state); }
  /// Hashes every particle's exact position and velocity.
  void addToHash(Hasher& hasher) const override;
  void writeUpdate(UpdateScope scope, ByteWriter& update) override;
  void applyUpdate(ByteReader& update) override;
  bool sleepsAlone() const override { return !empty(); }
  void wakeWithin(const Aabb& region) override;

 private:
  /// The build cuts the wasm at this call (see scripts/lib/split.mjs), so it has to remain one.
  [[gnu::noinline]] void step();

  Model& model_;
  const ContactSet& contacts_;
  Broadphase& broadphase_;
  Islands& islands_;
  const Jobs& jobs_;
  /// The store has no read-only view, which only hashing would use.
  mutable particles::Store store_;
  /// This is null while there are no systems.
  particles::Simulation* simulation_ = nullptr;
  particles::RenderBuffer renderBuffer_;
  particles::Replication replication_;
};

}  // namespace engine
