// The state that the stages of a system's step share: which system is being stepped, and how far the step has got.
#pragma once

#include "math/aabb.h"
#include "particles/rows.h"
#include "particles/store.h"

namespace engine::particles {

/// The least number of particles that is worth giving to a thread: in a pass that visits their neighbours, and in a
/// pass that does not.
constexpr int heavyGrain = 128;
constexpr int lightGrain = 4096;

struct StepContext {
  Store& store;
  const Jobs& jobs;

  Id systemIndex = noId;
  System* system = nullptr;
  int count = 0;
  Float4* positions = nullptr;
  Float4* velocities = nullptr;
  Attributes* attributes = nullptr;
  /// The positions before this substep.
  Array<Float4> starts{};

  Vec3 gravity{};
  float timestep = 0;
  /// The length of a substep in seconds, and the number of substeps that are done.
  float substep = 0;
  int substepsDone = 0;

  // These are measured as the step begins.

  Aabb bounds{};
  Float4 meanVelocity{};
  /// No two particles approach each other faster than this.
  float speedSpread = 0;

  template <class T>
  std::span<T> column(Column which) const {
    return store.all<T>(systemIndex, which);
  }

  /// Returns whether this substep must search for neighbours, if no pair may close by more than `tolerance` between
  /// searches.
  bool needsNeighborSearch(float tolerance) const {
    return substepsDone % (1 + int(min(tolerance / (speedSpread * substep + tiny), 1e6F))) == 0;
  }
};

}  // namespace engine::particles
