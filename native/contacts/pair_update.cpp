#include "contacts/pair_update.h"

#include <bit>

#include "broadphase/body_tolerances.h"
#include "collide/collide.h"
#include "collide/core.h"
#include "contacts/one_way.h"
#include "contacts/pair_material.h"
#include "model/midphase.h"

namespace engine {
namespace {

/// A manifold is recycled over a drift of this share of the thinner body's inner radius, so that a curved surface has
/// turned by a few degrees at most. The drift never exceeds the speculative distance, so no unseen point can arrive.
constexpr float recycleShare = 0.1F;

/// A manifold keeps its identity while its normal turns by less than about 18 degrees between updates.
constexpr float sameNormalCosine = 0.95F;

/// A pair slides if it moves along its surface by more than this in a step, in metres, and by more than it turns.
constexpr float leastSlide = 5e-4F;

/// A pair spins on the spot if turning moves its surfaces this many times as far as translation does. A corner is then
/// taken to bear on a patch of this share of the inner radius.
constexpr float pivotRatio = 10;
constexpr float bluntShare = 0.01F;

/// A body that penetrates a static or kinematic one by more than this share of its inner radius is swept by CCD,
/// however slowly it moves.
constexpr float deepPenetrationShare = 0.4F;

/// Two bodies at exactly the same position are offset by this share of the inner radius.
constexpr float tieBreakShare = 0.01F;

/// Two opposite unit vectors differ by more than this along some axis. The normals of a floor and a wall do not.
constexpr float opposedRange = 1.1F;

}  // namespace

PairUpdate::PairUpdate(Model& model, const GhostCollisionFilter& ghostFilter, Contact& contact, PairScratch& scratch)
    : model_(model),
      ghostFilter_(ghostFilter),
      contact_(contact),
      scratch_(scratch),
      sideA_(int(!model.bodies[contact.edges[1].body].isDynamic())),
      bodyIndexA_(contact.edges[sideA_].body),
      bodyIndexB_(contact.edges[1 - sideA_].body),
      a_(model.bodies[bodyIndexA_]),
      b_(model.bodies[bodyIndexB_]),
      hasCompound_(model.hasSeveralColliders(a_) || model.hasSeveralColliders(b_)),
      scale_(toleranceScale(a_, b_)),
      margin_(speculativeDistanceOf(model, bodyIndexA_, bodyIndexB_, scale_)),
      drift_(min(recycleShare * innerRadius(), margin_)),
      cursor_(contact.firstManifold),
      guess_(contact.axis) {
  const AwakeBodies& awake = model.awake.bodies;
  const StepDelta& forecastA = awake.forecasts[awake.indexOf(bodyIndexA_)];
  const StepDelta& forecastB = awake.forecasts[awake.indexOf(bodyIndexB_)];
  relative_ = {forecastB.translation - forecastA.translation, forecastA.rotationalSweep + forecastB.rotationalSweep};
  travel_ = travelBetween(forecastA, forecastB);
  isFast_ = travel_ > drift_;
}

/// Returns whether the bounding spheres of two dynamic bodies stay apart in this step, and if so notes by how much.
bool PairUpdate::areSpheresApart() {
  if (!a_.isDynamic()) return false;
  const Vec3 offset(b_.worldCenter() - a_.worldCenter());
  const float distance = length(offset);
  const float gap = distance - a_.boundingRadius - b_.boundingRadius;
  if (!((gap - margin_) * distance > max(-dot(relative_.translation, offset), 0.0F))) return false;
  noteSeparation(gap);
  noteSeparatingAxis(offset / distance);
  rotationShare = 0;
  return true;
}

void PairUpdate::run() {
  if (!contact_.hasManifolds() && areSpheresApart()) return;
  for (Id manifoldIndex = contact_.firstManifold; manifoldIndex != noId;
       manifoldIndex = model_.manifolds[manifoldIndex].next) {
    model_.manifolds[manifoldIndex].pointCount = 0;
    ++unmatched;
  }
  const bool wasEmbedded = std::exchange(contact_.isEmbedded, false);
  const int firstNewManifold = scratch_.newManifolds.size();
  if (hasCompound_) {
    collideCompounds();
  } else if (a_.firstCollider != noId && b_.firstCollider != noId) {
    collideColliders(a_.firstCollider, b_.firstCollider);
  }
  const bool isPinched = maxComponent(normals_.halfSize()) > opposedRange / 2;
  if (wasEmbedded || isPinched || hasDeepPart_) freeIfEmbedded(firstNewManifold);
}

[[gnu::noinline]] void PairUpdate::collideCompounds() {
  const Vec3 translation = isFast_ ? relative_.translation : Vec3{};
  const float margin = isFast_ ? margin_ + relative_.rotationalSweep : margin_;
  Midphase midphase(model_, a_, b_);
  const auto collideWithA = [&](Id colliderIndexB, const Collider& colliderB) {
    midphase.sweep(colliderB, {}, translation, margin);
    midphase.forEachInSweep([&](Id colliderIndexA, const Collider&) {
      const Manifold* old = nextManifoldOf(colliderIndexA, colliderIndexB);
      guess_ = old != nullptr ? old->normal : midphase.likelyNormal();
      collideColliders(colliderIndexA, colliderIndexB);
    });
  };
  if (b_.compound == noId) {
    model_.forEachCollider(b_, collideWithA);
  } else {
    // B's tree is searched one margin wider, so that the colliders which it leaves out allow that recycle distance.
    recycleDistance = margin_;
    const Aabb aroundA = stretch(inflate(boundsOf(model_, a_), margin + margin_), -translation);
    forEachColliderNear(
        model_, b_, a_.position, [&] { return aroundA; }, collideWithA);
  }
  noteSeparation(midphase.leastGap());
}

void PairUpdate::testSensor(const Placed& a, const Placed& b, int sensorSide, bool isWater) {
  const float evident = evidentSeparation(a, b);
  const float separation = evident != 0 ? evident : separationBetween(a, b, speculativeDistance);
  if (separation < 0) sensing |= uint8_t(1 << sensorSide);
  // A body cannot be out before it has moved by its depth. GJK's depth may be a little great, which only water allows.
  recycleDistance = min(recycleDistance, isWater || evident != 0 ? abs(separation) : max(separation, 0.0F));
}

/// Returns a tiny offset that differs from pair to pair. Bodies made at one position would otherwise all get the same
/// normal and fly apart in a row. The offset spreads them over the ground instead.
[[gnu::cold]] Vec3 PairUpdate::tieBreak() const {
  const Vec3 gravity = model_.unscaledGravityOf(b_);
  const Vec3 down = gravity == Vec3{} ? Vec3{0, 1, 0} : normalize(gravity);
  const auto spot = [&](Id bodyIndex) {
    const float turns = float(uint32_t(bodyIndex) * 0x9E3779B9U) * 0x1p-32F;
    return rotate(fromRotationVector(down * (2 * pi * turns)), perpendicular(down)) * sqrt(float(bodyIndex % 61 + 1));
  };
  return normalize(spot(bodyIndexB_) - spot(bodyIndexA_)) * (tieBreakShare * b_.innerRadius);
}

/// A pair that is apart may use up half of the speculative distance that its size gives it, but none of what its
/// look-ahead adds, before it is collided again. The other half may go towards its forecast.
void PairUpdate::noteSeparation(float separation) {
  recycleDistance = min(recycleDistance, separation - (margin_ - scale_ * speculativeDistance / 2) +
                                             min(travel_, scale_ * speculativeDistance / 2));
}

void PairUpdate::collideColliders(Id colliderIndexA, Id colliderIndexB) {
  const Collider& colliderA = model_.colliders[colliderIndexA];
  const Collider& colliderB = model_.colliders[colliderIndexB];
  const Interaction interaction = interactionOf(colliderA, colliderB);
  if (interaction == Interaction::none) return;
  const Placed a = place(model_, a_, colliderA, b_.position);
  const Placed b = place(model_, b_, colliderB, b_.position);
  if (interaction == Interaction::sensor)
    return testSensor(a, b, colliderA.sensor ? sideA_ : 1 - sideA_, colliderA.isWater || colliderB.isWater);
  if (!b_.isDynamic() || passThrough(a_, b_)) return;

  ColliderPair pair{bodyIndexA_, bodyIndexB_, colliderIndexA, colliderIndexB, a, b.asConvex(), margin_};
  if (a.position == b.position && a_.isDynamic()) pair.b.position += tieBreak();
  if (a.isMesh()) return collideWithMesh(pair);
  collideWithConvex(pair);
}

void PairUpdate::collideWithConvex(const ColliderPair& pair) {
  const float reach = isFast_ ? travel_ : 0;
  const Convex a = pair.a.asConvexNear({pair.b.position, outerRadius(pair.b.shape) + margin_ + reach});
  const float margin =
      relative_.rotationalSweep > margin_ / 2 && contact_.hasManifolds() ? margin_ + rotationalReach(pair) : margin_;
  ContactPatch patch;
  SimplexCache* simplexCache = hasCompound_ ? nullptr : &contact_.simplexCache;
  const float separation = engine::collide(a, pair.b, margin, guess_, patch, simplexCache);
  if (!a_.isDynamic() && separation < -b_.innerRadius / 2) leaveOnSideOfCenter(pair, patch);
  contact_.axis = patch.normal;
  const bool isNear = patch.count > 0 && separation <= margin_;
  if (isNear) removeGhosts(pair, patch, a.shape.type != ShapeType::plane);

  if (isFast_ && separation > 0 && predictConvexImpact(pair, a, patch, separation)) return;
  if (!isNear) {
    // An axis that separates B from a cropped box may not separate it from the rest.
    const bool isWhole = a.shape.type == ShapeType::plane || a.shape.size == pair.a.shape.size;
    if (!hasCompound_ && isWhole && separation > margin_) noteSeparatingAxis(patch.normal);
    return noteSeparation(separation);
  }
  noteImpact(updateManifold(pair, patch, noId, 0), 0, false);
  if (scale_ < 1 && isChip(pair.b.shape)) catchTipping(pair, patch);
}

void PairUpdate::collideWithMesh(const ColliderPair& pair) {
  const PlacedMesh mesh = pair.a.asMesh();
  const bool pushesOut = !hasOneWay(model_, pair);
  if (pushesOut && mesh.source().grid().exists() && depenetrateFromTerrain(pair, mesh)) return;
  scratch_.patches.clear();
  const float separation = collideMesh(mesh, pair.b, margin_, scratch_.mesh, scratch_.patches);
  if (scratch_.patches.empty()) noteSeparation(separation);
  if (pushesOut && scratch_.patches.size() > 1 && separation < -b_.innerRadius / 2 && !model_.hasSeveralColliders(b_))
    resolveOpposedPatches();
  for (MeshPatch& patch : scratch_.patches) removeGhosts(pair, patch, patch.nearRim);
  const float time = isFast_ ? predictMeshImpact(pair, mesh) : infinity;
  updateManifolds(pair, mesh, 0);
  if (time <= 1) {
    const bool rolls = pair.b.shape.type == ShapeType::sphere && !scratch_.patches.empty();
    const Vec3 normal = rolls ? scratch_.patches[0].normal : Vec3{};
    collideAt(time, pair);
    if (rolls) followCurve(pair, mesh, normal);
    return;
  }
  if (scale_ < 1 && isChip(pair.b.shape) && !scratch_.patches.empty())
    catchTipping(pair, ContactPatch(scratch_.patches[0]));
}

void PairUpdate::updateManifolds(const ColliderPair& pair, const PlacedMesh& mesh, float time) {
  for (MeshPatch& patch : scratch_.patches) {
    if (patch.isRough) recycleDistance = min(recycleDistance, negligibleDepth * scale_ + travel_);
    const int triangle = mesh.source().sourceIndex(nodeOf(patch.location), laneOf(patch.location));
    noteImpact(updateManifold(pair, patch, triangle, time), time, patch.nearRim);
  }
}

void PairUpdate::removeGhosts(const ColliderPair& pair, ContactPatch& patch, bool nearRim) {
  if (patch.count == 0) return;
  const float drift = ghostFilter_.correct(pair, patch, nearRim);
  recycleDistance = min(recycleDistance, drift + travel_);
  needsSweep |= drift < infinity && travel_ > fastShare * innerRadius();
}

/// Empties a patch that a one-way collider lets pass, and returns whether it did.
[[gnu::noinline]] bool PairUpdate::dropIfPassing(const ColliderPair& pair, ContactPatch& patch, float time) {
  const Vec3& point = deepestOf(patch).position;
  const Arrival arrival = time > 0 ? Arrival{time * motion().closingAt(point, patch.normal, time), {}}
                                   : arrivalInLastStep(model_, pair, patch);
  if (!passesOneWay(model_, &contact_, pair, patch, arrival)) return false;
  patch.count = 0;
  recycleDistance = 0;
  return true;
}

/// A single point resists no twist, so a rock that is pinched between two of its corners would spin for ever. A real
/// corner is blunt. See "a rock that spins on a corner" in tests/physics/tops.test.js.
void PairUpdate::resistPivoting(Manifold& manifold, const ColliderPair& pair) const {
  const bool spinsOnTheSpot =
      square(relative_.rotationalSweep) > square(pivotRatio) * lengthSquared(relative_.translation);
  if (!spinsOnTheSpot || isRound(pair.a.shape) || isRound(pair.b.shape)) return;
  const int touching = bits(manifold.separations < max(manifold.leastSeparation(), 0.0F) + slop * scale_);
  if (std::has_single_bit(unsigned(touching))) manifold.rollingArm = manifold.friction * bluntShare * innerRadius();
}

/// Updates or creates the manifold for a patch that was found for `time`, unless the patch is empty.
Manifold* PairUpdate::updateManifold(const ColliderPair& pair, ContactPatch& patch, int triangle, float time) {
  const bool isOneWay = hasOneWay(model_, pair);
  if (patch.count == 0 || (isOneWay && dropIfPassing(pair, patch, time))) return nullptr;
  const PairMotion::Centers centers =
      time > 0 ? motion().turnWithA(patch, time)
               : PairMotion::Centers{Vec3(a_.position - b_.position) + a_.centerOffset(), b_.centerOffset()};
  Manifold* manifold = manifoldFor(pair.colliderA, pair.colliderB, patch.normal);
  if (manifold == nullptr) return nullptr;
  manifold->impactTime = 0;
  const float slide = lengthSquared(cross(relative_.translation, patch.normal));
  const bool isSliding = slide > square(max(relative_.rotationalSweep, leastSlide * scale_));
  setGeometry(*manifold, patch, centers.a, centers.b, slop * scale_, isSliding);
  if (!a_.isDynamic()) manifold->separations -= skinBetween(pair.a, b_.innerRadius);
  if (time > 0) {
    rewindSeparations(*manifold, time);
  } else if (isFast_ && a_.type == BodyType::kinematic) {
    followTurningSurface(*manifold, pair.a.shape);
  }
  setSurfaces(*manifold, model_, pair, patch, triangle);
  if (manifold->rollingArm == 0) resistPivoting(*manifold, pair);
  if (manifold->constraint != noId) model_.awake.constraints[manifold->constraint].pointCount = uint8_t(patch.count);

  // A recycled normal impulse is out of place by the drift. That feeds a round body's rocking, unless rolling
  // resistance takes out more.
  const float drift = manifold->rollingArm > 0 ? min(drift_, max(manifold->rollingArm, slop * scale_ / 8)) : drift_;
  // A pair that touches needs its manifold to be true only as each step begins, and not at a time of impact within it.
  const float separation = manifold->leastSeparation();
  // But a body that a blow has stopped would sink by the travel that it has left over, and so pass a one-way collider.
  const bool mayTravel = separation < drift_ && !isOneWay;
  recycleDistance = min(recycleDistance, mayTravel ? drift + travel_ : drift);
  if (a_.isDynamic()) return manifold;
  needsSweep |= separation < -deepPenetrationShare * max(b_.innerRadius, leastHalfThickness);
  if (!model_.hasSeveralColliders(b_) || separation > drift_) return manifold;
  normals_ = merge(normals_, {patch.normal, patch.normal});
  hasDeepPart_ |= pair.a.isMesh() && separation < -innerBall(pair.b.shape).radius / 2;
  return manifold;
}

/// Returns an old manifold of two colliders if it is one of the next two in the list, as it nearly always is.
const Manifold* PairUpdate::nextManifoldOf(Id colliderA, Id colliderB) const {
  Id index = cursor_;
  for (int tries = 0; tries < 2 && index != noId; ++tries, index = model_.manifolds[index].next) {
    const Manifold& old = model_.manifolds[index];
    if (old.colliderA == colliderA && old.colliderB == colliderB) return &old;
  }
  return nullptr;
}

/// Returns the old manifold with the same colliders and about the same normal, or a new one, or null if an allocation
/// fails. Patches come in much the same order in each update, so the search continues from the last match.
Manifold* PairUpdate::manifoldFor(Id colliderA, Id colliderB, const Vec3& normal) {
  for (int left = unmatched; left > 0;) {
    Manifold& old = model_.manifolds[cursor_];
    cursor_ = old.next != noId ? old.next : contact_.firstManifold;
    if (old.pointCount > 0) continue;
    if (old.colliderA == colliderA && old.colliderB == colliderB && dot(old.normal, normal) > sameNormalCosine) {
      --unmatched;
      return &old;
    }
    --left;
  }
  Manifold created{};
  created.bodyA = bodyIndexA_;
  created.bodyB = bodyIndexB_;
  created.colliderA = colliderA;
  created.colliderB = colliderB;
  created.constraint = noId;
  return scratch_.newManifolds.push(created) ? &scratch_.newManifolds.back() : nullptr;
}

}  // namespace engine
