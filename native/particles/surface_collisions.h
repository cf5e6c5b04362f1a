// Keeps surfaces from passing through themselves and each other.
//
// A pair of features that starts a substep apart has a plane between them, and must end the substep on the same sides
// of it. So no pair needs to remember its side, and none is missed for being fast.
//
// Where a few passes do not settle a crush, the pairs that would still cross are halted where they began the substep,
// as in the impact zones of Provot (1997).
#pragma once

#include "particles/groups.h"
#include "particles/surface_search.h"

namespace engine::particles {

class SurfaceCollisions {
 public:
  /// These three begin a step of systems that all take the same substeps. `pairs` names the systems that may touch, by
  /// the order in which they were added, and `hasObstacles` tells whether any is near a body. False means that memory
  /// has run out.
  void clear();
  [[nodiscard]] bool add(StepContext& context);
  [[nodiscard]] bool prepare(std::span<const MemberPair> pairs, bool hasObstacles);

  /// Separates the predicted positions, and returns whether it moved any. It is called for pass after pass of a substep
  /// until it returns false. A pass after the first solves only what the one before, or a body, has moved far.
  bool solve(int pass);

 private:
  /// Four pairs of one kind. Unused lanes repeat the first pair, with a distance of zero.
  struct PairBatch {
    FeaturePair pairs[laneCount];
    /// The distance that each pair keeps.
    Float4 distance;
    Float4 friction;
    PairKind kind;
  };

  /// Renews all of the forecasts, or those that need it, and finds their pairs. If memory runs out, it halts the
  /// surfaces and returns false, since a pair that is missed may cross for good.
  [[nodiscard]] bool findPairs(bool isForAll);
  void findPairs(const Surface& a, const Surface& b);
  /// Moves the pairs that the forecasts bring within their distance from a list to the batches.
  void keepNear(PairKind kind, Array<FeaturePair>& pairs, const Surface& a, const Surface& b);
  void add(PairKind kind, const FeaturePair& pair, float distance, float friction);
  void solve(const PairBatch& batch, int pass);
  void halt(const FeaturePair& pair, int pass);

  std::span<const MemberPair> surfacePairs_;
  /// Whether something other than its own constraints may change the motion of a surface.
  bool isDisturbed_ = false;
  SurfaceSet set_;
  SurfaceSearch search_{set_};
  Array<PairBatch> batches_, oldBatches_;
  /// For each kind, the batch that is being filled and the number of pairs in it.
  struct OpenBatch {
    int index, count;
  } open_[2]{};
  /// The least distance that any of the surfaces keeps.
  float leastDistance_ = 0;
  /// The move in this substep of a particle that has been halted.
  Float4 haltedMove_ = 0;
  /// Whether this pass has moved a particle.
  bool hasMoved_ = false;
};

}  // namespace engine::particles
