#include "contacts/ghost_collisions.h"

#include "collide/collide.h"
#include "collide/distance.h"
#include "collide/feature.h"
#include "contacts/shared_plane.h"

namespace engine {
namespace {

/// A probe stands off the surface by this many of the widest crack: enough to clear one, and too little to meet much
/// else.
constexpr float probeCracks = 4;
/// A probe need never be clear of a surface by more than this share of the shape's inner radius.
constexpr float clearanceShare = 0.25F;
/// A point that more bodies than this meet at is no seam but a heap of copies, and comparing each with every other
/// would take time in proportion to the square of their number.
constexpr int mostBodiesAtSeam = 64;
/// Between dynamic bodies, a plane is sought only to this depth, in metres. In a pile, most contacts are near the edge
/// of some face, and to try them all would double its cost.
constexpr float deepestInPile = 2 * flushHeight;
/// This is the cosine of 45 degrees.
constexpr float cosFacing = 0.7071F;

float widestCrack(const ColliderPair& pair) { return min(slop, crackShare * outerRadius(pair.b.shape)); }

/// The tangent plane of a collider, where it is closest to a probe point.
struct Tangent {
  Vec3 point{};
  Vec3 normal{};
  /// The distance from the probe, which is negative inside a solid.
  float distance = infinity;
  /// The normal of the supporting face there, or zero on a curved surface.
  Vec3 face{};

  float heightOf(const Vec3& other) const { return dot(other - point, normal); }
};

/// Returns the tangent plane closest to `point`, with an infinite distance if there is none within `range`. A point
/// that lies in a triangle is taken to be on the same side as `eye`.
Tangent tangentNear(const Placed& placed, const Vec3& point, float range, const Vec3& eye) {
  const Convex probe = ballAt(point, 0);
  Tangent nearest;
  const auto measure = [&](const Convex& convex) {
    const Separation gap = separation(convex, probe, range);
    if (gap.distance > range || gap.distance >= nearest.distance) return;
    nearest = {gap.pointA, gap.normal, gap.distance, supportingFeature(convex, gap.normal).normal};
  };
  if (!placed.isMesh()) {
    measure(placed.asConvexNear({point, range}));
    return nearest;
  }
  placed.asMesh().forEachTriangle(Aabb::around(point, uniform(range)),
                                  [&](const Vec3* corners, int) { measure(triangleAt(corners)); });
  if (nearest.distance < flushHeight && nearest.heightOf(eye) < 0) nearest.normal = -nearest.normal;
  return nearest;
}

bool isBehindMesh(const Placed& placed, const Vec3& point, const Vec3& eye) {
  int triangle = noId;
  return placed.isMesh() && placed.asMesh().castRay(eye, normalize(point - eye), length(point - eye), triangle);
}

/// Returns the mean of a patch's deepest points, on the surface of A.
Vec3 spotOf(const ContactPatch& patch) {
  const std::span points(patch.points, size_t(patch.count));
  float least = infinity;
  for (const ContactPoint& point : points) least = min(least, point.separation);
  Float4 sum = 0;
  for (const ContactPoint& point : points) {
    if (point.separation <= least + 10 * depthTie) sum += pack(point.position - patch.normal * point.separation, 1);
  }
  return xyz(sum) / sum[3];
}

/// Looks among A's neighbours for one that covers the place where a patch touches A.
class SeamSearch {
 public:
  SeamSearch(const ColliderPair& pair, const ContactPatch& patch) : pair_(pair), patch_(patch), spot_(spotOf(patch)) {}

  Aabb bounds() const { return Aabb::around(spot_, uniform(widestCrack_ + 2 * retreat_)); }
  bool hasFound() const { return found_ != noId; }
  /// Returns A's surface at the seam, as it would be without its covered sides.
  const Tangent& surface() const { return surface_; }

  /// A probe that is inside a neighbour cannot tell a covered side from the surface. In that case, this moves the probe
  /// towards B's centre and returns true, and the caller must consider every neighbour again.
  bool backOff() {
    if (!std::exchange(blocked_, false)) return false;
    found_ = noId;
    distance_ = infinity;
    const bool atCenter = retreat_ >= length(centerOf(pair_.b) - spot_);
    retreat_ = max(probeOffset_, 3 * retreat_);
    return !atCenter;
  }

  void consider(Id colliderIndex, const Placed& neighbour) {
    if (blocked_) return;
    const Vec3 eye = centerOf(pair_.b);
    if (retreat_ == 0 && tangentNear(neighbour, spot_, widestCrack_, eye).distance == infinity) return;
    const Vec3 probe = spot_ + patch_.normal * probeOffset_ + normalize(eye - spot_) * retreat_;
    Tangent theirs = tangentNear(neighbour, probe, 2 * probeOffset_ + retreat_, eye);
    blocked_ = theirs.distance < clearance_ || isBehindMesh(neighbour, probe, eye);
    // Once the probe has moved off the normal, only a face can tell the direction of the surface.
    if (retreat_ > 0 && dot(theirs.face, theirs.normal) > cosFacing) theirs.normal = theirs.face;
    // Where four tiles meet, the tile closest to the probe decides.
    const bool isBest =
        theirs.distance < infinity && std::pair(theirs.distance, colliderIndex) < std::pair(distance_, found_);
    if (blocked_ || !isBest || !improves(theirs.normal)) return;

    // A second probe, over the seam, finds how A continues from there: level, as a ramp, or as a real wall.
    const Vec3 seam = spot_ - theirs.normal * theirs.heightOf(spot_);
    const auto over = [&](const Vec3& point) {
      return tangentNear(pair_.a, point + theirs.normal * probeOffset_, 2 * probeOffset_, eye);
    };
    Tangent own = over(seam);
    if (own.distance == infinity || own.heightOf(seam) < -flushHeight) return;
    // The second probe may have been just beside A, so probe again over the point that it found.
    if (differ(own.normal, theirs.normal)) own = over(own.point);
    if (!improves(own.normal)) return;
    // A probe beside a narrow board finds its edge, which is no surface for a flat underside to lie on.
    // Test: "a deck of boxes as separate bodies is level for what is 0.1 m long", in decks.test.js.
    const bool isEdge = own.face != Vec3{} && differ(own.face, own.normal);
    if (isEdge && supportingFeature(pair_.b, -own.normal).polygon.count > 2) return;
    surface_ = own;
    distance_ = theirs.distance;
    found_ = colliderIndex;
  }

 private:
  /// Returns whether the patch would gain by taking `normal`. A round side that lies along a crack may have the right
  /// normal already, and yet only one point.
  bool improves(const Vec3& normal) const {
    const Shape& shape = pair_.b.shape;
    const bool isSinglePoint = patch_.count == 1 && shape.type != ShapeType::sphere && rollingRadius(shape) > 0;
    return isSinglePoint || differ(normal, patch_.normal);
  }

  const ColliderPair& pair_;
  const ContactPatch& patch_;
  const Vec3 spot_;
  const float widestCrack_ = widestCrack(pair_);
  const float probeOffset_ = probeCracks * widestCrack_;
  /// A probe that is nearer than this to a neighbour may be in a crack. The limit by B's thickness lets the probe come
  /// clear before it reaches the centre of a flat shape.
  const float clearance_ = min(widestCrack_ / 2, clearanceShare* innerBall(pair_.b.shape).radius);
  float retreat_ = 0;
  bool blocked_ = false;
  Tangent surface_;
  float distance_ = infinity;
  Id found_ = noId;
};

/// Returns the patch where B is within the speculative distance of a plane, or behind it.
ContactPatch patchOnPlane(const Vec3& point, const Vec3& normal, const ColliderPair& pair) {
  ContactPatch patch;
  collide(planeAt(point, normal), pair.b, pair.margin, {}, patch);
  return patch;
}

/// Gives a patch the normal of `surface`, and rebuilds it from the points of B that are over A.
void alignPatch(const Tangent& surface, const ColliderPair& pair, ContactPatch& patch) {
  // A collider keeps contact points up to this far beyond its rim. That outlasts the recycle distance of the
  // neighbour's contact, so the neighbour has taken the body's weight before this collider lets go.
  const float handOver = 2 * widestCrack(pair);
  ContactPoint points[2 * maxPatchPoints];
  size_t count = 0;
  const auto offer = [&](const ContactPatch& from) {
    for (const ContactPoint& point : std::span(from.points, size_t(from.count))) {
      const float height = surface.heightOf(point.position);
      // A point that is far below the surface and not inside A hangs over a real edge.
      const float range = height < -widestCrack(pair) ? flushHeight : handOver;
      const Vec3 foot = point.position - surface.normal * height;
      if (height <= pair.margin && tangentNear(pair.a, foot, range, foot).distance != infinity) {
        points[count++] = {point.position, height};
      }
    }
  };
  offer(patchOnPlane(surface.point, surface.normal, pair));
  // A curved side rolls freely only on a point that was found for this normal.
  if (rollingRadius(pair.b.shape) == 0 || !differ(surface.normal, patch.normal)) offer(patch);
  patch.normal = surface.normal;
  patch.count = 0;
  if (count > 0) reducePoints({points, count}, mergeDistanceOf(pair.b.shape), patch);
}

/// A one-way piece neither holds nor shields what is on its way through it. See "a wall beside a platform" in
/// tests/physics/one-way.test.js.
bool isPassing(const Model& model, const Placed& piece, Id bodyIndex, Id colliderIndex) {
  const Body& body = model.bodies[bodyIndex];
  const Placed part = place(model, body, model.colliders[colliderIndex], body.position);
  return separationBetween(piece, part, slop) < -slop * toleranceScale(body.innerRadius);
}

}  // namespace

int GhostCollisionFilter::countScenery(const ColliderPair& pair, const Aabb& bounds, int most) const {
  int count = 0;
  for (const TreeKind kind : {TreeKind::staticBodies, TreeKind::kinematic}) {
    if (count > most || broadphase_.tree(kind).count() == 0) continue;
    broadphase_.tree(kind).query(toWorld(bounds, model_.bodies[pair.bodyB].position),
                                 [&](Id) { return ++count <= most; });
  }
  return count;
}

template <class Visit>
void GhostCollisionFilter::forEachPiece(const ColliderPair& pair, Id colliderB, const Aabb& bounds, Visit visit) const {
  const Vec3d& origin = model_.bodies[pair.bodyB].position;
  bool goOn = true;
  const auto visitBody = [&](Id bodyIndex) {
    if (bodyIndex != pair.bodyA && contacts_.isPairDisabled(bodyIndex, pair.bodyB)) return true;
    const Body& body = model_.bodies[bodyIndex];
    const auto around = [&] { return bounds; };
    forEachColliderNear(model_, body, origin, around, [&](Id colliderIndex, const Collider& collider) {
      if (!goOn || interactionOf(collider, model_.colliders[colliderB]) != Interaction::solid) return;
      const Placed placed = place(model_, body, collider, origin);
      if (collider.isOneWay && isPassing(model_, placed, pair.bodyB, colliderB)) return;
      goOn = (body.isDynamic() && !overlap(placed.bounds(), bounds)) || visit(colliderIndex, placed);
    });
    return goOn;
  };
  if (model_.bodies[pair.bodyA].isDynamic()) {
    visitBody(pair.bodyA);
    return;
  }
  for (const TreeKind kind : {TreeKind::staticBodies, TreeKind::kinematic}) {
    if (goOn && broadphase_.tree(kind).count() > 0) broadphase_.tree(kind).query(toWorld(bounds, origin), visitBody);
  }
}

bool GhostCollisionFilter::isHeld(const ColliderPair& pair, const SharedPlane& plane) const {
  bool held = false;
  const auto tryPart = [&](Id partIndex, const Convex& part) {
    const Aabb bounds = boundsAround(part, max(plane.farthestSupport, 0.0F));
    forEachPiece(pair, partIndex, bounds, [&](Id pieceIndex, const Placed& piece) {
      // A mesh is made of pieces, so it may hold B's face clear of itself. Its own faces have hidden what they can.
      const bool isOwnPair = pieceIndex == pair.colliderA && partIndex == pair.colliderB;
      held = (!isOwnPair || (piece.isMesh() && plane.faceIsB)) && plane.isHeldBy(piece, part);
      return !held;
    });
  };
  tryPart(pair.colliderB, pair.b);
  if (held || !hasSeveralColliders(pair.bodyB)) return held;

  // The pair may be at a pose that body B has yet to reach, so B's other colliders are placed relative to the pair's.
  const Body& body = model_.bodies[pair.bodyB];
  const auto stored = [&](const Collider& collider) { return place(model_, body, collider, body.position).asConvex(); };
  const Convex own = stored(model_.colliders[pair.colliderB]);
  const Mat3 turn = pair.b.rotation * transposed(own.rotation);
  model_.forEachCollider(body, [&](Id partIndex, const Collider& collider) {
    if (held || partIndex == pair.colliderB || collider.type >= ShapeType::plane) return;
    const Convex part = stored(collider);
    tryPart(partIndex, {part.shape, turn * part.rotation, pair.b.position + turn * (part.position - own.position)});
  });
  return held;
}

bool GhostCollisionFilter::flattenOnSharedPlane(const ColliderPair& pair, ContactPatch& patch) const {
  SharedPlane planes[maxSharedPlanes];
  const float deepest = model_.bodies[pair.bodyA].isDynamic() ? deepestInPile : infinity;
  for (const SharedPlane& plane : std::span(planes, size_t(findSharedPlanes(pair, patch, deepest, planes)))) {
    if (!isHeld(pair, plane)) continue;
    plane.flatten(pair, patch);
    return true;
  }
  return false;
}

bool GhostCollisionFilter::alignAcrossCrack(const ColliderPair& pair, ContactPatch& patch) const {
  SeamSearch search(pair, patch);
  do {
    forEachPiece(pair, pair.colliderB, search.bounds(), [&](Id colliderIndex, const Placed& piece) {
      if (colliderIndex != pair.colliderA) search.consider(colliderIndex, piece);
      return true;
    });
  } while (search.backOff());
  if (search.hasFound()) alignPatch(search.surface(), pair, patch);
  return search.hasFound();
}

float GhostCollisionFilter::correctAtSeam(const ColliderPair& pair, ContactPatch& patch) const {
  const bool onScenery = !model_.bodies[pair.bodyA].isDynamic();
  if (onScenery) {
    const bool isOnePiece = !pair.a.isMesh() && !hasSeveralColliders(pair.bodyA) && !hasSeveralColliders(pair.bodyB);
    const int nearB = countScenery(pair, boundsAround(pair.b, pair.margin + slop), mostBodiesAtSeam);
    if (isOnePiece && nearB < 2) return infinity;
    const auto atSpot = [&] { return Aabb::around(spotOf(patch), uniform(widestCrack(pair))); };
    if (nearB > mostBodiesAtSeam && countScenery(pair, atSpot(), mostBodiesAtSeam) > mostBodiesAtSeam) return infinity;
  }
  const bool corrected = flattenOnSharedPlane(pair, patch) || (onScenery && alignAcrossCrack(pair, patch));
  return corrected ? widestCrack(pair) : infinity;
}

}  // namespace engine
