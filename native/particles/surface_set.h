// The surfaces that may touch in a step, with their particles numbered in one list and measured from one origin.
//
// Each particle has a forecast: it is expected to go on in a straight line to a horizon, and to stay within
// an allowance of that line. The pairs that may touch are found from the forecasts, and each stands until one of its
// particles strays.
#pragma once

#include "particles/patch.h"
#include "particles/step_context.h"

namespace engine::particles {

struct Surface {
  StepContext* context;
  /// The offset from the set's origin to the system's.
  Float4 offset;
  std::span<const Patch> patches;
  /// The numbers in the set of the system's first particle, first patch and first tree node.
  int firstParticle, firstPatch, firstNode;
  /// The positions at rest, or null if the surface does not collide with itself.
  const Float4* restShape;

  float distance() const { return context->system->cloth.surfaceDistance; }
};

class SurfaceSet {
 public:
  void clear();
  /// Returns false if memory runs out.
  [[nodiscard]] bool add(StepContext& context);

  /// Returns whether the forecasts have reached their horizon, or there are none yet.
  bool hasExpired() const { return surfaces[0].context->substepsDone >= horizon_; }

  /// Copies the particles into `starts` and `positions`, for one pass of a substep. Those that have moved farther than
  /// `largeMove` since the last pass are due in this one. Returns whether a particle is outside its allowance.
  bool load(int pass, float largeMove);
  /// Makes forecasts that carry on the moves of this substep: for all of the particles, or for those that are near the
  /// end of their allowances.
  void forecast(bool isForAll);
  /// Moves the systems' particles to `positions`.
  void store() const;
  /// Returns the free particles to where they began the substep, and makes the forecasts expire.
  void haltAll();

  Array<Surface> surfaces;
  int patchCount = 0, nodeCount = 0;

  /// Where each particle is as the substep begins.
  Array<Float4> starts;
  /// Where each particle is going in this substep, with its inverse mass in the last lane.
  Array<Float4> positions;
  /// Where each particle is expected at the horizon, with its allowance in the last lane.
  Array<Float4> ends;
  /// Whether each particle's forecast is new, so that its pairs have to be found again.
  Array<bool> isRenewed;
  /// The last pass of this substep in which each particle's pairs are due to be solved.
  Array<uint8_t> duePasses;
  /// The expected move of the whole set.
  Float4 drift = 0;

 private:
  int chooseHorizon() const;

  /// The number of substeps that will be done at the horizon.
  int horizon_ = 0;
  /// The expected move of each particle in a substep.
  Array<Float4> strides_;
};

}  // namespace engine::particles
