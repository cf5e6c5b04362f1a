// Floats and drags the dynamic bodies that are in water. It keeps no state: the broad phase pairs a body with the
// water around it, as with any sensor, and each step turns those pairs into forces.
//
// Buoyancy is a spring of ω² = g / draught, which for a cork or a sheet of foam is far too stiff for a step, and so is
// their drag. Both are therefore integrated implicitly. With D = c Δt / m for the drag and k = ω² Δt², backward Euler
// is
//
//   m (1 + D + k) Δv = (F - k m v / Δt) Δt,
//
// which is to say that the body has a greater mass, and more damping. The solver takes that mass for all its
// constraints, so a loaded raft or a moored buoy rests exactly where the forces balance. Each of D and k counts only by
// the share x / (1 + x) of it that the step cannot follow, so that a crate bobs with its true period.
#pragma once

#include "base/jobs.h"
#include "character/characters.h"
#include "graph/islands.h"
#include "model/water_volume.h"
#include "water/hull_triangles.h"

namespace engine {

class Buoyancy {
 public:
  Buoyancy(Model& model, const ContactSet& contacts, Islands& islands, const Characters& characters, const Jobs& jobs)
      : model_(model), contacts_(contacts), islands_(islands), characters_(characters), jobs_(jobs) {}

  /// Adds the forces of this step to the bodies from this awake index on. It must run after the narrow phase and before
  /// the solver.
  void apply(int firstAwakeIndex);

 private:
  /// The waters and the hulls that a worker has met lately in this step.
  struct Cache {
    Array<WaterVolume> volumes;
    HullTriangles hulls;
  };

  bool findBodiesInWater();
  void applyTo(int awakeIndex, Cache& cache);

  Model& model_;
  const ContactSet& contacts_;
  Islands& islands_;
  const Characters& characters_;
  const Jobs& jobs_;
  /// Indexed by awakeIndex.
  Array<bool> isNearWater_;
  Cache caches_[maxWorkers];
};

}  // namespace engine
