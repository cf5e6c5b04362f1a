// Collides one pair of bodies and updates its manifolds, in the working frame about body B. If only one body is
// dynamic, it is B.
//
// A pair that closes fast is collided where it will be at its time of impact, and not where it is. The manifold has the
// normal and the points of that moment, and separations that run out just then. So the solver deals the blow in the
// right place, along with every other constraint, and the bodies keep the rest of their step.
#pragma once

#include <optional>

#include "contacts/contact_set.h"
#include "contacts/embedding.h"
#include "contacts/ghost_collisions.h"
#include "contacts/pair_motion.h"
#include "mesh/collide_mesh.h"

namespace engine {

/// The working memory of one thread.
struct PairScratch {
  Array<Manifold> newManifolds;
  Array<MeshPatch> patches;
  MeshScratch mesh;
  Embedding embedding;
};

class PairUpdate {
 public:
  PairUpdate(Model& model, const GhostCollisionFilter& ghostFilter, Contact& contact, PairScratch& scratch);

  void run();

  float recycleDistance = nearbyRange;
  /// As in ActiveContact.
  Vec3 separatingAxis{};
  float rotationShare = 1;
  uint8_t sensing = 0;
  /// As in Contact.
  bool needsSweep = false;
  /// The share of the step by which the forecasts are so deep in each other that a body must have been turned aside.
  float blockTime = infinity;
  /// The greatest Manifold::impactTime.
  float lastImpactTime = 0;
  /// The number of old manifolds that no new patch has matched.
  int unmatched = 0;

 private:
  float innerRadius() const { return min(a_.innerRadius, b_.innerRadius); }

  // These are defined in pair_update.cpp.
  bool areSpheresApart();
  Vec3 tieBreak() const;
  void testSensor(const Placed& a, const Placed& b, int sensorSide, bool isWater);
  void noteSeparation(float separation);
  void noteSeparatingAxis(const Vec3& fromAToB) { separatingAxis = sideA_ == 0 ? fromAToB : -fromAToB; }
  const Manifold* nextManifoldOf(Id colliderA, Id colliderB) const;
  void collideCompounds();
  void collideColliders(Id colliderIndexA, Id colliderIndexB);
  void collideWithConvex(const ColliderPair& pair);
  void collideWithMesh(const ColliderPair& pair);
  void removeGhosts(const ColliderPair& pair, ContactPatch& patch, bool nearRim);
  bool dropIfPassing(const ColliderPair& pair, ContactPatch& patch, float time);
  void updateManifolds(const ColliderPair& pair, const PlacedMesh& mesh, float time);
  void resistPivoting(Manifold& manifold, const ColliderPair& pair) const;
  Manifold* updateManifold(const ColliderPair& pair, ContactPatch& patch, int triangle, float time);
  Manifold* manifoldFor(Id colliderA, Id colliderB, const Vec3& normal);

  // These are defined in pair_prediction.cpp.
  /// Returns the motion along the forecasts, which few pairs need.
  const PairMotion& motion();
  float impactTolerance() const;
  float rotationalReach(const ColliderPair& pair);
  bool closesElsewhere(const ContactPatch& patch, float depth);
  bool predictConvexImpact(const ColliderPair& pair, const Convex& a, const ContactPatch& patch, float separation);
  float predictMeshImpact(const ColliderPair& pair, const PlacedMesh& mesh);
  void collideAt(float time, ColliderPair pair);
  void followCurve(ColliderPair pair, const PlacedMesh& mesh, const Vec3& normal);
  void noteImpact(Manifold* manifold, float time, bool nearRim);
  void rewindSeparations(Manifold& manifold, float time);
  void followTurningSurface(Manifold& manifold, const Shape& shapeA) const;
  bool isChip(const Shape& shape) const;
  void catchTipping(const ColliderPair& pair, const ContactPatch& patch);

  // These are defined in pair_depenetration.cpp.
  void leaveOnSideOfCenter(const ColliderPair& pair, ContactPatch& patch) const;
  void resolveOpposedPatches();
  bool depenetrateFromTerrain(const ColliderPair& pair, const PlacedMesh& ground);
  void freeIfEmbedded(int firstNewManifold);

  Model& model_;
  const GhostCollisionFilter& ghostFilter_;
  Contact& contact_;
  PairScratch& scratch_;
  const int sideA_;
  const Id bodyIndexA_, bodyIndexB_;
  const Body& a_;
  const Body& b_;
  /// Either body has several colliders.
  const bool hasCompound_;
  const float scale_;
  /// The pair's speculative distance.
  const float margin_;
  /// How far the bodies may move against each other while a manifold stays true.
  const float drift_;
  /// How far they will move against each other in this step, by their forecasts. If that is more than `drift_`, the
  /// pair is fast.
  float travel_;
  bool isFast_;
  /// `motion_` is a chip's tipping and not the forecasts.
  bool isTipping_ = false;
  /// B's forecast relative to A's, with the sum of their rotational sweeps.
  StepDelta relative_;
  std::optional<PairMotion> motion_;
  /// For a compound against scenery: the range of its contact normals, and whether a part is half way in.
  Aabb normals_ = Aabb::empty();
  bool hasDeepPart_ = false;
  Id cursor_;
  /// The likely normal of the pair of colliders at hand, or zero.
  Vec3 guess_;
};

}  // namespace engine
