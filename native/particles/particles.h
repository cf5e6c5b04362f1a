// Steps the cloths and fluids, one system after another. Every system takes the same kind of substep: it predicts the
// positions, corrects them by its own constraints, resolves collisions, and derives the velocities from the moves.
//
// A system belongs to no island. It keeps the bodies that it touches awake for as long as it moves, and it sleeps once
// it has rested and no body near it is awake.
#pragma once

#include "graph/islands.h"
#include "model/subsystem.h"
#include "particles/cloth.h"
#include "particles/collisions.h"
#include "particles/fluid.h"
#include "particles/render_buffer.h"
#include "particles/replication.h"

namespace engine {

class Particles final : public Subsystem {
 public:
  Particles(Model& model, Broadphase& broadphase, Islands& islands, const Jobs& jobs)
      : model_(model),
        broadphase_(broadphase),
        islands_(islands),
        context_{store_, jobs},
        obstacles_(model, broadphase) {}

  particles::Store& store() { return store_; }
  particles::RenderBuffer& renderBuffer() { return renderBuffer_; }
  particles::Replication& replication() { return replication_; }
  bool empty() const { return store_.indexLimit() == 0; }

  /// Wakes the bodies that a system may be holding up.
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
  /// The greatest and the mean move of the particles in a step, each along the axis that gives the most, and the
  /// particle that moved farthest.
  struct StepMotion {
    float farthest, mean;
    Id fastest;
  };

  /// The build cuts the wasm at this call (see scripts/lib/split.mjs), so it has to remain one.
  [[gnu::noinline]] void step(Id systemIndex);
  bool shouldSleep(float pinTravel);
  /// Clamps the velocities, computes the bounds and the mean velocity, recentres the origin and saves the previous
  /// positions.
  void beginStep(float pinTravel);
  void predict(Range range);
  void writeWorldPositions(Range vertices);
  /// Stores the velocities of the last substep, and returns how far the particles moved in the step.
  StepMotion storeVelocities();
  bool isAtRest(StepMotion motion);
  /// Updates the rest time, applies the proxies' impulses to their bodies, and chooses the substeps of the next step.
  void endStep();

  Model& model_;
  Broadphase& broadphase_;
  Islands& islands_;
  particles::Store store_;
  particles::StepContext context_;
  particles::Obstacles obstacles_;
  particles::Grid grid_;
  particles::Collisions collisions_{context_, obstacles_};
  particles::Cloth cloth_{model_, context_, obstacles_, grid_};
  particles::Fluid fluid_{context_, grid_};
  particles::RenderBuffer renderBuffer_;
  particles::Replication replication_;
  /// The farthest that any body will move in this step. It is negative until a system needs it.
  float bodyTravel_ = -1;
};

}  // namespace engine
