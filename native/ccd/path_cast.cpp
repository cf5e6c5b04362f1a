#include "ccd/path_cast.h"

#include "collide/collide.h"
#include "contacts/manifold_update.h"
#include "contacts/one_way.h"
#include "model/midphase.h"

namespace engine {
namespace {

/// The radius of the ball about a shape's centre, as a share of its inner radius. A hit leaves the ball with
/// `coreClearance` of that radius to spare, so that it does not catch on the next triangle.
constexpr float coreShare = 0.25F;
constexpr float coreClearance = 0.25F;
/// A core that is in a surface already may get deeper by this share of its height above it, which allows for rounding.
constexpr float creepShare = 0.01F;

/// A body with locked axes can give way along a normal that has at least this much along its free ones.
constexpr float leastYield = 0.1F;

/// A surface bars the way out of scenery if its normal is within 60 degrees of the opposite direction.
constexpr float opposedCosine = 0.5F;

/// Returns how far a thin shape may sag into scenery before a cast stops it. It is a millimetre, or less for a flake.
float allowedSagOf(const Shape& shape) { return clamp(outerRadius(shape) / 20, leastHalfThickness, slop / 5); }

/// A path that curves in A's frame is cut into straight pieces that stray from it by no more than this share of the
/// inner radius.
constexpr float strayShare = 0.2F;
constexpr int mostPieces = 64;

/// One straight piece of a collider's path.
struct Piece {
  /// The collider where the piece ends.
  Convex end;
  Vec3 displacement;
  float startTime, endTime;

  float timeAt(float share) const { return startTime + (endTime - startTime) * share; }
  /// Returns a shape that was made from `end`, moved back to where the piece starts.
  Convex atStart(Convex convex) const {
    convex.position -= displacement;
    return convex;
  }
};

class PathCast {
 public:
  PathCast(const Model& model, const Paths& paths, const GhostCollisionFilter& ghostFilter, Id bodyA, Id bodyB,
           PathCastScratch& scratch)
      : model_(model),
        paths_(paths),
        ghostFilter_(ghostFilter),
        scratch_(scratch),
        bodyIndexA_(bodyA),
        bodyIndexB_(bodyB),
        a_(model.bodies[bodyA]),
        b_(model.bodies[bodyB]),
        centerA_(a_.worldCenter() - b_.position),
        start_(max(paths.startOf(bodyA), paths.startOf(bodyB))),
        midphase_(model, a_, b_) {}

  PathHit run(const Contact* contact) {
    contact_ = contact;
    for (Id manifold = contact != nullptr ? contact->firstManifold : noId; manifold != noId;
         manifold = model_.manifolds[manifold].next)
      penetration_ = max(penetration_, -model_.manifolds[manifold].leastSeparation());
    if (contact != nullptr && contact->isEmbedded) exit_ = contact->axis;
    model_.forEachCollider(b_, [&](Id colliderIndex, const Collider& collider) {
      if (!collider.sensor) castCollider(colliderIndex);
    });
    if (first_.time > 1) return first_;
    // A carried body's path is straight to its carrier and curved to all else, and the two agree only at its ends. A
    // bend in between could start the next leg beyond a wall. See tests/physics/turning-walls.test.js.
    if (paths_.hasCarrier(bodyIndexA_) || paths_.hasCarrier(bodyIndexB_)) first_.time = start_;
    first_.clearCenterB = centerOfB(first_.time);
    return first_;
  }

 private:
  Quat turnOfB(float time) const {
    return conjugate(paths_.turnBack(bodyIndexA_, time)) * paths_.turnBack(bodyIndexB_, time);
  }
  /// Returns B's centre of mass in A's frame, if its path is straight in the world.
  Vec3 freeCenterOfB(float time) const {
    const Vec3 center = centerB_ - paths_.remainderAt(bodyIndexB_, time) + paths_.remainderAt(bodyIndexA_, time);
    const Quat turn = paths_.turnBack(bodyIndexA_, time);
    return turn == Quat::identity() ? center : centerA_ + unrotate(turn, center - centerA_);
  }
  /// A carried body's path is straight in the frame of its carrier. If it curved, moving its end out of A could take an
  /// early piece deeper in, without limit. See the law of collisionInSpace.
  Vec3 centerOfB(float time) const {
    if (!isCarried_) return freeCenterOfB(time);
    return centerB_ + (startCenter_ - centerB_) * ((1 - time) / (1 - start_));
  }
  /// Returns the present collider as it was at `time`.
  Convex shapeAt(float time) const {
    const Mat3 turn = toMatrix(turnOfB(time));
    return {shape_.shape, turn * shape_.rotation, centerOfB(time) + turn * (shape_.position - centerB_)};
  }

  /// Returns how far the present collider's path in A's frame strays from a straight line. An arc of radius r strays
  /// from its chord by r θ² / 8, and a straight move of d in a frame that turns by d θ / 4. B's angle θ is about twice
  /// a quaternion's vector.
  float strayOfPath() const {
    return (square(halfAngleOfA_) * length(shape_.position - centerA_) + halfAngleOfA_ * move_ +
            square(sineOfB_) * length(shape_.position - centerB_)) /
           2;
  }

  int pieceCountFor(float stray) const {
    if (isCarried_) return 1;
    return 1 + int(min(sqrt(stray / (strayShare * innerRadius_)), float(mostPieces - 1)));
  }

  void castCollider(Id colliderIndexB) {
    colliderB_ = colliderIndexB;
    const Collider& colliderB = model_.colliders[colliderIndexB];
    shape_ = place(model_, b_, colliderB, b_.position).asConvex();
    innerRadius_ = innerBall(shape_.shape).radius;

    const float stray = strayOfPath();
    const int count = pieceCountFor(stray);
    // The probe does not turn within a piece, so it must also clear what the turn would have moved.
    const bool isBall = shape_.shape.type == ShapeType::sphere;
    const float turn = isBall ? 0 : 2 * sineOfB_ * outerRadius(shape_.shape);
    inset_ = probeInset(innerRadius_, penetration_ + (turn + stray) / float(count));
    const float swingDepth =
        a_.isDynamic() ? infinity : penetration_ + max(fastShare * innerRadius_, allowedSagOf(shape_.shape));

    Vec3 from = startCenter_ + rotate(startTurn_, centerOf(shape_) - centerB_);
    for (int i = 0; i < count; ++i) {
      piece_.startTime = i == 0 ? start_ : piece_.endTime;
      piece_.endTime = start_ + (1 - start_) * float(i + 1) / float(count);
      if (piece_.startTime > first_.time) return;
      piece_.end = i + 1 == count ? shape_ : shapeAt(piece_.endTime);
      const Vec3 to = centerOf(piece_.end);
      piece_.displacement = to - std::exchange(from, to);
      const Vec3 end = piece_.end.position - shape_.position;
      midphase_.sweep(colliderB, end - piece_.displacement, end, (i + 1 == count ? 0 : turn) + leastHalfThickness);
      midphase_.forEachInSweep([&](Id colliderIndexA, const Collider& colliderA) {
        if (interactionOf(colliderA, colliderB) != Interaction::solid) return;
        colliderA_ = colliderIndexA;
        const Placed a = place(model_, a_, colliderA, b_.position);
        // A heightfield's surface must not stop a buried body that is being pushed up through it.
        if (a.buries(to - piece_.displacement)) return;
        a.isMesh() ? castAtMesh(a) : castAtSolid(a);
        // A tip that has swung into scenery was in it throughout the probe's cast, so it is looked for at the end.
        if (i + 1 == count && first_.time > 1 && turn > swingDepth) offerPatches(a, 1, swingDepth);
      });
    }
  }

  /// Returns the share of the piece at which a shape that was made from its end hits `target`. It is zero if the two
  /// overlap from the start.
  float shareAtHit(const Convex& target, const Convex& moving) const {
    const float distance = length(piece_.displacement) + tiny;
    return castShape(target, piece_.atStart(moving), piece_.displacement / distance, distance).t / distance;
  }

  /// Returns whether a one-way collider lets pass a patch that was found for `time`.
  bool passes(const ColliderPair& pair, const ContactPatch& patch, float time) const {
    if (!hasOneWay(model_, pair)) return false;
    const Vec3& point = deepestOf(patch).position;
    const Vec3 arm = unrotate(turnOfB(time), point - centerOfB(time));
    float closing = dot(startCenter_ + rotate(startTurn_, arm) - point, patch.normal);
    if (start_ > 0) {
      // A blow may have pressed the body in before this leg began, so where it began the step counts too. See "keeps
      // sheets that several blows hammer" in tests/physics/one-way.test.js.
      const AwakeBodies& awake = model_.awake.bodies;
      const Vec3 first = centerB_ - awake.deltas[awake.indexOf(bodyIndexB_)].translation +
                         awake.deltas[awake.indexOf(bodyIndexA_)].translation;
      closing = max(closing, dot(first + rotate(turnOfB(0), arm) - point, patch.normal));
    }
    return passesOneWay(model_, contact_, pair, patch, {closing, startCenter_ - centerB_});
  }

  float coreRadius() const { return coreShare * max(innerRadius_, leastHalfThickness); }

  void castAtSolid(const Placed& a) {
    const Vec3 start = centerOf(piece_.end) - piece_.displacement;
    const Convex target = a.asConvexNear({start, length(piece_.displacement) + 2 * outerRadius(shape_.shape)});
    const float sag = min(innerBall(a.shape).radius / 2, allowedSagOf(shape_.shape));
    const float share = shareAtHit(target, shrunk(piece_.end, inset_));
    if (share > 1 || (share > 0 && offerPatches(a, share, max(inset_, sag)))) return;

    const Convex core = ballAt(centerOf(piece_.end), coreRadius());
    const float shareOfCore = shareAtHit(target, core);
    if (shareOfCore > 1) return;
    const Separation nearest = separation(target, ballAt(core.position - piece_.displacement * (1 - shareOfCore), 0));
    offerCore(a, shareOfCore, nearest.normal, nearest.pointA - nearest.normal * sag, noId);
  }

  void castAtMesh(const Placed& a) {
    const Convex probe = shrunk(piece_.end, inset_);
    const Convex core = ballAt(centerOf(piece_.end), coreRadius());
    const Vec3 start = core.position - piece_.displacement;
    float probeShare = infinity;
    const auto castAtTriangle = [&](const Vec3* corners, int triangle, float limit) {
      Vec3 normal(normalize(cross(Vec3d(corners[1]) - Vec3d(corners[0]), Vec3d(corners[2]) - Vec3d(corners[0]))));
      const auto heightOf = [&](const Vec3& point) {
        return float(dot(Vec3d(point) - Vec3d(corners[0]), Vec3d(normal)));
      };
      normal *= mulSign(1, heightOf(start));
      const float height = heightOf(core.position);
      if (height < coreRadius()) {
        if (const float share = shareAtHit(triangleAt(corners), core); share <= 1)
          offerCore(a, share, normal, core.position - normal * height, triangle);
      }
      if (heightOf(support(probe, -normal)) < max(dot(piece_.displacement, normal), 0.0F)) {
        if (const float share = shareAtHit(triangleAt(corners), probe); share > 0) probeShare = min(probeShare, share);
      }
      return limit;
    };
    const Aabb bounds = boundsOf(piece_.end.shape, piece_.end.rotation);
    a.asMesh().castTriangles(piece_.end.position - piece_.displacement + bounds.center(), piece_.displacement, 1,
                             bounds.halfSize() + uniform(coreRadius()), castAtTriangle);
    if (probeShare <= 1) offerPatches(a, probeShare, inset_);
  }

  /// Collides the whole shape where its probe hit, and offers the patch that the rest of the path would go deepest
  /// into. Returns false if there is none, as when the probe has only caught on a seam.
  bool offerPatches(const Placed& a, float share, float leastDepth) {
    const float time = piece_.timeAt(share);
    const ColliderPair pair{bodyIndexA_, bodyIndexB_, colliderA_, colliderB_, a, shapeAt(time), 0};
    Array<MeshPatch>& patches = scratch_.patches;
    patches.clear();
    if (a.isMesh()) {
      collideMesh(a.asMesh(), pair.b, 0, scratch_.mesh, patches);
    } else if (patches.resize(1)) {
      const Convex near = a.asConvexNear({pair.b.position, outerRadius(shape_.shape)});
      collide(near, pair.b, 0, {}, patches[0]);
      patches[0].nearRim = near.shape.type != ShapeType::plane;
    }

    PathHit hit;
    hit.depth = leastDepth;
    const Vec3 rest = centerOf(shape_) - centerOf(pair.b);
    for (MeshPatch& patch : patches) {
      if (patch.count > 0) ghostFilter_.correct(pair, patch, patch.nearRim);
      if (patch.count == 0 || passes(pair, patch, time)) continue;
      const ContactPoint& deepest = deepestOf(patch);
      // A tip that has gone through a mesh touches its far side too, which would pull the centre after it.
      if (a.isMesh() && heightAbove(patch, centerOf(pair.b)) < 0) continue;
      const float closing = -dot(rest, patch.normal);
      const float depth =
          min(closing, dot(deepest.position - support(shape_, -patch.normal), patch.normal)) - deepest.separation;
      if (depth <= hit.depth) continue;
      // The bend goes back to where the whole shape touched, so that the probe starts its next leg clear.
      const float back = closing > 0 ? (1 - time) * deepest.separation / closing : 0;
      const int triangle = a.isMesh() ? a.mesh->sourceIndex(nodeOf(patch.location), laneOf(patch.location)) : noId;
      hit = {max(time + back, start_), depth, patch, centerOfB(time), colliderA_, colliderB_, triangle, turnOfB(time)};
    }
    offer(hit);
    return hit.time <= 1;
  }

  /// Offers a hit of the core on the plane through `point`, unless the piece ends clear of that plane. A core that
  /// began in the plane may only get no deeper, and the contacts bring it out.
  void offerCore(const Placed& a, float share, const Vec3& normal, const Vec3& point, int triangle) {
    const float height = dot(centerOf(piece_.end) - point, normal);
    float before = height - dot(piece_.displacement, normal);
    // A centre that crept up to a triangle would be lost in rounding.
    if (triangle != noId) before = max(before, (1 + coreClearance) * coreShare * leastHalfThickness);
    if (height >= min(coreRadius(), before - creepShare * min(abs(before), coreRadius()))) return;
    const float wanted = min(before, (1 + coreClearance) * coreRadius());
    const float depth = wanted - min(height, dot(centerOf(shape_) - point, normal));
    const float time = piece_.timeAt(share);
    const ColliderPair pair{bodyIndexA_, bodyIndexB_, colliderA_, colliderB_, a, shapeAt(time), 0};
    const Vec3 lowest = support(pair.b, -normal);
    if (passes(pair, {normal, 1, {{lowest, dot(lowest - point, normal)}}}, time)) return;
    const ContactPatch patch{normal, 1, {{centerOf(pair.b), 0}}};
    offer({time, depth, patch, centerOfB(time), colliderA_, colliderB_, triangle});
  }

  /// Keeps the earliest hit, or of those at one time the deepest. A hit is of no use if no body can give way to it.
  void offer(const PathHit& hit) {
    const Vec3& normal = hit.patch.normal;
    const auto canYield = [&](const Body& body) {
      return body.isDynamic() && isFinite(body.mass) &&
             lengthSquared(normal * freeAxes(body.lockedPosition)) > square(leastYield);
    };
    if (dot(normal, exit_) < -opposedCosine || !(canYield(a_) || canYield(b_))) return;
    if (hit.time < first_.time || (hit.time == first_.time && hit.depth > first_.depth)) first_ = hit;
  }

  const Model& model_;
  const Paths& paths_;
  const GhostCollisionFilter& ghostFilter_;
  PathCastScratch& scratch_;
  const Id bodyIndexA_, bodyIndexB_;
  const Body& a_;
  const Body& b_;
  const Vec3 centerA_;
  const Vec3 centerB_ = b_.centerOffset();
  const float start_;
  const bool isCarried_ = paths_.isCarried(bodyIndexA_, bodyIndexB_);
  /// B's pose in A's frame as the cast begins.
  const Quat startTurn_ = turnOfB(start_);
  const Vec3 startCenter_ = freeCenterOfB(start_);
  /// Half the angle that A turns, the sine of half that which B turns against it, and how far B moves against it.
  const float halfAngleOfA_ = paths_.angleAfter(bodyIndexA_, start_) / 2;
  const float sineOfB_ = length(startTurn_.vector());
  const float move_ = length(paths_.remainderAt(bodyIndexB_, start_) - paths_.remainderAt(bodyIndexA_, start_));
  Midphase midphase_;
  const Contact* contact_ = nullptr;
  /// How deep the pair's contacts are as the step ends.
  float penetration_ = 0;
  /// The direction in which an embedded body is leaving, or zero. Nothing may stop a part from going that way.
  Vec3 exit_{};
  PathHit first_;

  // These describe the colliders and the piece that are being cast.
  Id colliderA_ = noId, colliderB_ = noId;
  /// B's collider as it ends the step.
  Convex shape_{};
  float innerRadius_ = 0;
  float inset_ = 0;
  Piece piece_{};
};

}  // namespace

PathHit castPath(const Model& model, const Paths& paths, const GhostCollisionFilter& ghostFilter, Id bodyA, Id bodyB,
                 const Contact* contact, PathCastScratch& scratch) {
  return PathCast(model, paths, ghostFilter, bodyA, bodyB, scratch).run(contact);
}

}  // namespace engine
