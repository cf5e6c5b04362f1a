// The part of PairUpdate that looks ahead: it finds when a fast pair will meet, and collides it as it will be then.
#include "broadphase/body_tolerances.h"
#include "collide/collide.h"
#include "contacts/manifold_update.h"
#include "contacts/pair_update.h"
#include "model/rod.h"

namespace engine {
namespace {

/// Over a move of this share of the thinner body's inner radius, the normal between two balls turns by about a degree.
constexpr float aimShare = 0.04F;

/// Turning alone is not foreseen while it moves a surface by less than this share of that radius. The bound on it is
/// seldom reached, and would have every tumbling pair swept in vain.
constexpr float turningShare = 0.25F;

/// A time of impact is found to within this share of that radius.
constexpr float impactToleranceShare = 0.01F;

/// A body is a chip if its inner radius is under this many times the distance that it falls in a step. Its tipping is
/// foreseen between these angles, in radians.
constexpr float chipFalls = 3;
constexpr float leastTip = 0.01F;
constexpr float greatestTip = 0.5F;

/// A facet continues a curved surface if its normal is within 25 degrees of that under the body.
constexpr float curveCosine = 0.9F;

/// A spin is about a normal if the sine of the angle between them is below this.
constexpr float levelSine = 0.01F;

}  // namespace

const PairMotion& PairUpdate::motion() {
  if (!motion_) motion_.emplace(model_, bodyIndexA_, bodyIndexB_);
  return *motion_;
}

float PairUpdate::impactTolerance() const { return min(impactToleranceShare * innerRadius(), slop / 5); }

/// Returns how much wider the margin must be, for a patch to have the far corners that turning brings down.
float PairUpdate::rotationalReach(const ColliderPair& pair) {
  const float radiusA = pair.a.isMesh() ? infinity : outerRadius(pair.a.shape);
  return min(length(motion().rotation()), 1.0F) * min(radiusA, outerRadius(pair.b.shape));
}

/// Returns whether a patch that is still apart would get `depth` deep in this step, but only after the bodies have
/// moved too far for its normal to hold. They may then meet at another angle, or not at all.
bool PairUpdate::closesElsewhere(const ContactPatch& patch, float depth) {
  return deepestOf(patch).separation > impactTolerance() && motion().timeToClose(patch, depth) <= 1 &&
         motion().timeToClose(patch, 0) * travel_ > aimShare * innerRadius();
}

/// If two convex shapes that are apart may meet in this step where `patch` does not say, collides them as they will be
/// then, and returns true. That leaves no manifold if they miss.
bool PairUpdate::predictConvexImpact(const ColliderPair& pair, const Convex& a, const ContactPatch& patch,
                                     float separation) {
  const float turning = max(relative_.rotationalSweep - turningShare * innerRadius(), 0.0F);
  const float mostClosing = turning - dot(relative_.translation, patch.normal);
  if (!(separation <= margin_ ? closesElsewhere(patch, 0) : mostClosing > separation)) return false;
  recycleDistance = 0;
  collideAt(motion().timeOfImpact(a, pair.b, impactTolerance(), patch.normal), pair);
  return true;
}

/// Returns the time at which B hits a part of the mesh that the present patches do not stand for, or infinity. It
/// removes the patches on edges that B would meet elsewhere.
float PairUpdate::predictMeshImpact(const ColliderPair& pair, const PlacedMesh& mesh) {
  Array<MeshPatch>& patches = scratch_.patches;
  float penetration = 0;
  for (const MeshPatch& patch : patches) {
    if (patch.count > 0) penetration = max(penetration, -deepestOf(patch).separation);
  }
  const float radius = innerBall(pair.b.shape).radius;
  // The sweep passes over what B only slides on. A needless hit does no harm, since the patches come from
  // collideMesh().
  const float turning = patches.empty() ? 0 : relative_.rotationalSweep;
  const float depth = min(penetration + turning + max(impactTolerance(), slop / 50), radius / 2);
  // A slight touch at the wrong angle is lost in a prop's tumbling, but shows in a bounce or in the path of a ball.
  const auto mayBounce = [](const Collider& collider) {
    return collider.material.restitution > 0 || collider.hasSurfaces;
  };
  const bool isExact = pair.b.shape.type == ShapeType::sphere || mayBounce(model_.colliders[pair.colliderA]) ||
                       mayBounce(model_.colliders[pair.colliderB]);

  const int count = patches.size();
  for (int i = count - 1; i >= 0; --i) {
    if (patches[i].nearRim && closesElsewhere(patches[i], isExact ? 0 : 2 * depth)) patches.swapRemove(i);
  }
  if (patches.size() < count) recycleDistance = 0;
  // A body that moves by less than half its thickness cannot get far into anything by turning, and the margin covers
  // the triangles that it nears slowly. That spares most rolling props the sweep.
  if (patches.size() < count || travel_ > fastShare * radius)
    return motion().timeOfImpact(mesh, pair.b, depth, -infinity);
  const float straightTravel = model_.isAwake(bodyIndexA_) ? travel_ : length(relative_.translation);
  return straightTravel > margin_ ? motion().timeOfImpact(mesh, pair.b, depth, margin_) : infinity;
}

/// Collides the pair as it will be at a time of impact, if that is in this step.
void PairUpdate::collideAt(float time, ColliderPair pair) {
  if (time > 1) return;
  recycleDistance = 0;
  const Vec3 start = centerOf(pair.b);
  pair.b = motion().seenFromA(pair.b, time);
  // A blow on one corner brings the others down in the rest of the step.
  const float radius = outerRadius(pair.b.shape);
  if (pair.b.shape.type != ShapeType::sphere) pair.margin += min(2 * (1 - time) * travel_, radius);

  if (pair.a.isMesh()) {
    const PlacedMesh mesh = pair.a.asMesh();
    scratch_.patches.clear();
    collideMesh(mesh, pair.b, pair.margin, scratch_.mesh, scratch_.patches);
    for (MeshPatch& patch : scratch_.patches) {
      // An edge that is still apart may be passed. See "a marble in a pipe" in tests/physics/fast-pairs.test.js.
      const float reach = patch.nearRim && !isTipping_ ? max(drift_, impactTolerance()) : margin_;
      // The forecast may also have taken a thin body through a surface, which it then meets from behind.
      if (deepestOf(patch).separation > reach || heightAbove(patch, start) < 0) patch.count = 0;
      removeGhosts(pair, patch, patch.nearRim);
    }
    needsSweep |= scratch_.patches.empty() && !isTipping_;
    return updateManifolds(pair, mesh, time);
  }
  const Convex a = pair.a.asConvexNear({pair.b.position, radius + pair.margin});
  ContactPatch patch;
  engine::collide(a, pair.b, pair.margin, contact_.axis, patch);
  removeGhosts(pair, patch, a.shape.type != ShapeType::plane);
  noteImpact(updateManifold(pair, patch, noId, time), time, a.shape.type != ShapeType::plane);
}

/// A ball in a bowl crosses several facets in a step. It would sink into those after the first, and gain energy as it
/// was lifted out. This adds the facet on which its forecast ends, if that continues the surface with `normal`. See "a
/// marble in a bowl" in tests/physics/fast-pairs.test.js.
void PairUpdate::followCurve(ColliderPair pair, const PlacedMesh& mesh, const Vec3& normal) {
  const Vec3 start = pair.b.position;
  pair.b = motion().seenFromA(pair.b, 1);
  Array<MeshPatch>& patches = scratch_.patches;
  // The facet of the first impact has its manifold already.
  const Vec3 first = patches.empty() ? normal : patches[0].normal;
  patches.clear();
  collideMesh(mesh, pair.b, 0, scratch_.mesh, patches);
  for (int i = patches.size() - 1; i >= 0; --i) {
    const MeshPatch& patch = patches[i];
    const bool continues = !patch.isOnEdge && !patch.nearRim && dot(patch.normal, normal) > curveCosine;
    if (!continues || !differ(patch.normal, first) || heightAbove(patch, start) < 0) patches.swapRemove(i);
  }
  updateManifolds(pair, mesh, 1);
}

/// Notes when a manifold that was found for `time` will have turned a body aside. It is null if its patch was empty.
void PairUpdate::noteImpact(Manifold* manifold, float time, bool nearRim) {
  if (!isFast_ || isTipping_) return;
  if (manifold == nullptr) {
    needsSweep |= time > 0;
    return;
  }
  manifold->impactTime = nearRim ? time : 0;
  lastImpactTime = max(lastImpactTime, manifold->impactTime);
  // Neither of two bodies of like mass turns the other aside for certain.
  if (a_.isDynamic() && !areUneven(a_, b_)) return;
  const float closing = motion().closingAt(manifold->anchorA, manifold->anchorB, manifold->normal);
  const float depth = 2 * impactTolerance();
  if (closing > depth)
    blockTime = min(blockTime, max(time, max(manifold->leastSeparation(), 0.0F) / closing) + depth / closing);
}

/// Returns whether a shape has a rounded side, and is so thin that it could tip over by its own thickness in a step.
bool PairUpdate::isChip(const Shape& shape) const {
  if (shape.type != ShapeType::hull && shape.type != ShapeType::ellipsoid) return false;
  return b_.innerRadius < chipFalls * length(model_.unscaledGravityOf(b_)) * travelPerAcceleration(model_.settings);
}

/// A patch stands for one point or facet, which a chip such as a lentil rolls off within the step. It would sink in, be
/// pushed back, and rock for ever. This adds the patch that it will stand on once its weight has tipped it. See "a
/// lentil stops rocking" in tests/physics/embedded.test.js.
void PairUpdate::catchTipping(const ColliderPair& pair, const ContactPatch& patch) {
  if (patch.count == 0 || deepestOf(patch).separation > b_.innerRadius || !isFinite(b_.mass)) return;
  const Vec3 arm = b_.centerOffset() - deepestOf(patch).position;
  const Vec3 fall = model_.unscaledGravityOf(b_) * (b_.gravityScale * travelPerAcceleration(model_.settings));
  const float gyration = (b_.inertia.x + b_.inertia.y + b_.inertia.z) / (3 * b_.mass);
  const PairMotion forecast = motion();
  const Vec3 tip = cross(arm, fall) / (gyration + lengthSquared(arm));
  const auto collideTipped = [&](Vec3 rotation) {
    rotation -= patch.normal * dot(rotation, patch.normal);
    const float angle = length(rotation);
    if (angle < leastTip) return;
    rotation *= min(1.0F, greatestTip / angle);
    // The tipped shape is raised or lowered until it is as deep in the patch's plane as it is now.
    const Convex tipped = forecast.withMotionOfB({}, rotation).seenFromA(pair.b, 1);
    const float lift = dot(deepestOf(patch).position - support(tipped, -patch.normal), patch.normal);
    motion_ = forecast.withMotionOfB(patch.normal * lift, rotation);
    collideAt(1, pair);
  };

  isTipping_ = true;
  // A spin against the fall may carry on, or may be stopped by the patch.
  const bool isWithFall = dot(forecast.rotation(), tip) >= 0;
  collideTipped(isWithFall ? tip + forecast.rotation() : tip);
  if (!isWithFall) collideTipped(forecast.rotation());
  isTipping_ = false;
  motion_ = forecast;
}

/// Takes the separations of a manifold that was found for `time` back to the start of the step, by the same first-order
/// model with which the solver brings them forward.
void PairUpdate::rewindSeparations(Manifold& manifold, float time) {
  if (isRod(b_)) alignWithRod(manifold, b_, motion().turnOfB(time));
  for (int i = 0; i < manifold.pointCount; ++i) {
    const Vec3 offset = manifold.offsetOf(i);
    const float then = manifold.separations[i];
    const float closed =
        time * motion().closingAt(manifold.anchorA + offset, manifold.anchorB + offset, manifold.normal);
    // A point that is moving away must not seem to have begun the step deeper than it is.
    manifold.separations.set(i, max(then + closed, min(then, 0.0F)));
  }
}

/// The solver holds an anchor still for a step, so a crate on a turntable would follow the tangent and spiral outward.
/// This moves A's anchor to where B will be half way through the step, which makes that a chord. A roller's side is
/// left alone, since it stays where it is as it turns. See "a crate on a turntable" in
/// tests/physics/fast-pairs.test.js.
void PairUpdate::followTurningSurface(Manifold& manifold, const Shape& shapeA) const {
  const Vec3 spin = xyz(model_.velocityOf(bodyIndexA_).angular);
  const bool isAboutNormal = lengthSquared(cross(spin, manifold.normal)) < square(levelSine) * lengthSquared(spin);
  if (spin == Vec3{} || !(isAboutNormal || rollingRadius(shapeA) == 0)) return;
  const Vec3 move = relative_.translation / 2.0F;
  const Vec3 anchor = manifold.anchorA + move - manifold.normal * dot(move, manifold.normal);
  // Beyond A's end, the anchor would have a speed that no part of A has.
  if (lengthSquared(anchor) < square(a_.boundingRadius)) manifold.anchorA = anchor;
}

}  // namespace engine
