// The traversal that all queries share. Every query is an AABB, moving or still, that goes through the trees and
// measures the colliders that it meets. The traversal, the filter and the order of hits are thus written once. The
// price is a virtual call for each collider, which is little beside the dozens of nodes that lead to it.
#pragma once

#include "model/placement.h"
#include "query/queries.h"

namespace engine {

/// Returns a little more than `limit`. All pruning uses this, so that rounding cannot hide one side of a tie.
inline float withEpsilon(float limit) { return limit * (1 + 2e-6F) + 2e-5F; }

/// A collider in a frame that is shifted by what its position lost in rounding to float. Collision subtracts positions
/// in double, so a box whose centre is kilometres away is still exactly where it should be.
struct Target {
  explicit Target(const Placed& placed)
      : convex(placed.asConvex()),
        origin(placed.shape.type == ShapeType::plane ? Vec3{} : Vec3(Vec3d(convex.position) - placed.position)) {}
  explicit Target(const Vec3* corners) : convex(triangleAt(corners)), origin{} {}

  Convex convex;
  /// The query's starting point, in the shifted frame.
  Vec3 origin;
};

/// The base class of the queries. An instance runs one query, once.
class Search {
 public:
  Hit closest();
  bool findsAny();
  void listHits(Array<Hit>& hits, int most = allHits);
  void listBodies(Array<Id>& bodies);

 protected:
  /// `bounds` is relative to the path's origin. A path with a zero direction does not move.
  Search(const QueryScope& scope, const Ray& path, const Aabb& bounds)
      : path_(path), bounds_(bounds), scope_(scope), limit_(path.maxDistance) {}
  ~Search() = default;

  /// Returns the first hit on a collider, or a miss if that is beyond `limit`. The collider and the hit's point are in
  /// the working frame about the path's origin. The caller fills in the hit's body and collider.
  virtual Hit measure(const Placed& placed, float limit) const = 0;

  /// Keeps the nearer of two hits on a mesh. A tie goes to the lower triangle index.
  static void keepFirst(Hit& first, Hit hit, int triangle) {
    hit.triangle = triangle;
    if (hit.distance < first.distance || (hit.distance == first.distance && triangle < first.triangle)) first = hit;
  }

  const Ray path_;
  const Aabb bounds_;
  /// Whether the search ends at the first hit that it finds, which need not be the closest.
  bool takesAny_ = false;

 private:
  void traverse();
  void keepNearestHits();
  void visitBody(Id bodyIndex);
  void visitCollider(Id bodyIndex, Id colliderIndex);

  const QueryScope& scope_;
  float limit_;
  /// Hits go to whichever of these lists is set. If neither is, only the closest hit is kept.
  Array<Hit>* hits_ = nullptr;
  Array<Id>* bodies_ = nullptr;
  int mostHits_ = allHits;
  Hit closest_;
};

}  // namespace engine
