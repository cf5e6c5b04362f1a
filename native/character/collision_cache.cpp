#include "character/collision_cache.h"

#include "collide/cast.h"
#include "collide/round_distance.h"
#include "model/placement.h"
#include "model/surface.h"

namespace engine {
namespace {

/// A sweep approaches a surface only if the cosine between them is above this. Less is the rounding error of a path
/// that was clipped against that surface.
constexpr float leastApproach = 1e-4F;

/// A normal within 15° of a one-way direction is that of a face, or of an edge that is hardly above the feet.
constexpr float faceCosine = 0.966F;

/// Planes that each have all of a triangle behind them, and the capsule's distance in front of each.
struct SeparatingPlanes {
  Vec3x4 normal;
  Float4 gap;
};

/// Returns the plane that touches each triangle at its nearest point to the centre of a capsule's foot. That shows most
/// triangles of a floor to be out of reach. The gaps are on the low side, to allow for rounding.
SeparatingPlanes separatingPlanes(const Trianglex4& triangles, const Convex& capsule) {
  const Vec3 halfAxis = capsule.rotation.y * capsule.shape.halfHeight;
  const Vec3x4 foot(capsule.position - halfAxis);
  const Vec3x4 toFoot[] = {foot - triangles.a, foot - triangles.b, foot - triangles.c};
  const Vec3x4 face = cross(toFoot[0] - toFoot[1], toFoot[0] - toFoot[2]);
  Vec3x4 normal = face * mulSign(Float4(1), dot(face, toFoot[0]));
  Float4 least = infinity;
  for (int i = 0, previous = 2; i < 3; previous = i++) {
    const Vec3x4& from = toFoot[previous];
    const Vec3x4 edge = from - toFoot[i];
    const Vec3x4 offset = from - edge * clamp(dot(from, edge) / (lengthSquared(edge) + tiny), 0, 1);
    const Mask4 isNearer = (dot(cross(edge, from), face) <= 0) & (lengthSquared(offset) < least);
    least = select(isNearer, lengthSquared(offset), least);
    normal = select(isNearer, offset, normal);
  }
  normal = normalize(normal);
  const Float4 height = min(dot(toFoot[0], normal), min(dot(toFoot[1], normal), dot(toFoot[2], normal)));
  return {normal, height + min(dot(Vec3x4(halfAxis * 2.0F), normal), 0) - (capsule.shape.size.x + grazeDepth / 2)};
}

/// Returns whether the point of a hit must come `depth` inside a capsule that goes on for `distance`. `approach` is the
/// cosine between the capsule's path and the direction to that point from the centre of the sphere that touches it.
bool mustSinkIn(float radius, float approach, float distance, float depth) {
  const float travel = min(distance, radius * approach);
  return travel * (2 * radius * approach - travel) > 2 * radius * depth;
}

}  // namespace

[[gnu::noinline]] Vec3 displacementAt(const Model& model, Id body, const Vec3d& point) {
  const AwakeBodies& awake = model.awake.bodies;
  const int awakeIndex = awake.indexOf(body);
  if (awakeIndex == 0) return {};
  const Body& record = model.bodies[body];
  const Vec3& translation = awake.deltas[awakeIndex].translation;
  if (record.rotation == awake.records[awakeIndex].previousRotation) return translation;
  const Vec3 offset = Vec3(point - record.worldCenter()) + translation;
  const Quat turn = normalize(record.rotation * conjugate(awake.records[awakeIndex].previousRotation));
  return translation + (rotate(turn, offset) - offset);
}

Convex CollisionCache::reset(Id body, float stride, float stepHeight) {
  const Body& record = model_.bodies[body];
  body_ = body;
  collider_ = model_.colliders[record.firstCollider];
  // A character whose collider has been made a sensor still walks on the ground.
  collider_.sensor = false;
  const Mat3 axes = toMatrix(record.rotation);
  margin_ = uniform(stride) + abs(axes.y) * stepHeight;
  // A move that leaves its first region is probing a step, or is being pushed.
  laterMargin_ = stride + stepHeight;
  complete_ = true;
  region_ = Aabb::empty();

  // A non-uniform scale turns the collider into an ellipsoid, for which the enclosing capsule stands in.
  const Placed placed = place(model_, record, collider_, record.position);
  const float halfHeight = placed.shape.size.y + placed.shape.halfHeight;
  const float radius = min(max(placed.shape.size.x, placed.shape.size.z), halfHeight);
  origin_ = record.position + placed.position;
  return {{ShapeType::capsule, uniform(radius), halfHeight - radius, {}}, axes, {}};
}

uint8_t CollisionCache::roleOf(Id body) const {
  const Body& record = model_.bodies[body];
  if (record.isDynamic() && (characters_.has(body) || isLight(record, model_.bodies[body_]))) return role::loose;
  // The broad phase has paired the character with every body whose path was expected to come near it.
  const StepDelta& delta = model_.awake.bodies.deltas[model_.awake.bodies.indexOf(body)];
  const bool hasMoved = delta.translation != Vec3{} || delta.rotationalSweep > 0;
  return hasMoved && contacts_.find(body_, body) != noId ? role::pusher : role::still;
}

std::span<const Id> CollisionCache::findPushers(Id ground) {
  const auto rankOf = [&](Id body) { return body == ground ? 2 : int(!model_.bodies[body].isDynamic()); };
  pushers_.clear();
  contacts_.forEachOf(model_.bodies[body_], [&](Id, Id other) {
    if (roleOf(other) != role::pusher) return;
    complete_ &= pushers_.push(other);
    for (int i = pushers_.size() - 1; i > 0 && rankOf(pushers_[i - 1]) > rankOf(pushers_[i]); --i)
      std::swap(pushers_[i - 1], pushers_[i]);
  });
  return pushers_.span();
}

void CollisionCache::addCollider(Id body, Id colliderIndex) {
  const Collider& collider = model_.colliders[colliderIndex];
  if (interactionOf(collider, collider_) != Interaction::solid) return;
  const Placed placed = place(model_, model_.bodies[body], collider, origin_);
  float mass = infinity;
  if (model_.bodies[body].isDynamic()) mass = model_.bodies[body].mass;
  const uint8_t role = roleOf(body);
  CachedCollider cached{Aabb::empty(),     body, colliderIndex,       role,
                        collider.isOneWay, mass, triangleAt(nullptr), placed.mesh};
  if (!placed.isMesh()) {
    cached.bounds = placed.bounds();
    if (!overlap(cached.bounds, region_)) return;
    // A large box may become the plane of its nearest face, which must be the face on the side where the move began.
    const Vec3 start = role == role::pusher ? displacementAt(model_, body, origin_) : Vec3{};
    cached.convex = placed.asConvexNear({start, length(abs(region_.center() - start) + region_.halfSize())});
  }
  complete_ &= colliders_.push(cached);
  if (!complete_ || !placed.isMesh()) return;

  const PlacedMesh mesh = placed.asMesh();
  const PlacedMesh::TerrainSample under = mesh.sampleTerrain(lowerEnd_);
  if (!collider.isOneWay) heightfieldExit_ += under.up * under.depth;
  mesh.forEachLeaf(region_, [&](Id leaf) {
    complete_ &= leaves_.push({mesh.trianglesOf(leaf), colliders_.size() - 1, leaf, placed.mesh->usedLanes(leaf)});
  });
}

void CollisionCache::refill() {
  bodies_.clear();
  colliders_.clear();
  leaves_.clear();
  broadphase_.commit();
  const Aabb inWorld = toWorld(region_, origin_);
  for (const DynamicTree& tree : broadphase_.trees())
    tree.query(inWorld, [&](Id bodyIndex) { complete_ &= bodies_.push(bodyIndex); });
  // Sorting makes the order independent of the trees' structure.
  sortValues(bodies_.span());
  for (const Id bodyIndex : bodies_) {
    if (bodyIndex == body_ || contacts_.isPairDisabled(body_, bodyIndex)) continue;
    forEachColliderNear(
        model_, model_.bodies[bodyIndex], origin_, [&] { return region_; },
        [&](Id colliderIndex, const Collider&) { addCollider(bodyIndex, colliderIndex); });
  }
}

Aabb CollisionCache::ensureCached(const Convex& shape, const Vec3& move) {
  const Vec3 halfSize = abs(shape.rotation.y) * shape.shape.halfHeight + shape.shape.size;
  const Aabb bounds = stretch(Aabb::around(shape.position, halfSize), move);
  if (clearance(region_, bounds) < 0) {
    region_ = {bounds.lower - margin_, bounds.upper + margin_};
    margin_ = uniform(laterMargin_);
    refill();
  }
  return bounds;
}

void CollisionCache::findCandidates(const Convex& capsule, const Vec3& direction, float distance) {
  const Aabb bounds = ensureCached(capsule, direction * distance);
  candidates_.clear();
  for (int owner = 0; owner < colliders_.size(); ++owner) {
    if (overlap(colliders_[owner].bounds, bounds)) complete_ &= candidates_.push({owner, noId, -infinity, 0, {}});
  }
  int nearest = 0;
  for (const auto& [triangles, owner, leaf, usedLanes] : leaves_) {
    int lanes = usedLanes & PlacedMesh::overlappingLanes(triangles, bounds);
    if (lanes == 0) continue;
    const auto [normal, gap] = separatingPlanes(triangles, capsule);
    const Float4 approach = max(-dot(normal, Vec3x4(direction)), 0);
    for (lanes &= bits(gap <= approach * distance); lanes != 0;) {
      const int i = popLane(lanes);
      complete_ &= candidates_.push({owner,
                                     locationAt(leaf, i),
                                     laneAt(gap, i),
                                     laneAt(approach, i),
                                     {laneAt(triangles.a, i), laneAt(triangles.b, i), laneAt(triangles.c, i)}});
      if (!complete_) return;
      if (candidates_.back().gap < candidates_[nearest].gap) nearest = candidates_.size() - 1;
    }
  }
  if (nearest != 0) std::swap(candidates_[0], candidates_[nearest]);
}

Convex CollisionCache::shapeOf(const Candidate& candidate) const {
  Convex convex = colliders_[candidate.owner].convex;
  if (candidate.location != noId) convex.shape.corners = candidate.corners;
  return convex;
}

Obstacle CollisionCache::obstacleAt(const Candidate& candidate, float distance, const Vec3& point,
                                    const Vec3& normal) const {
  const CachedCollider& cached = colliders_[candidate.owner];
  const int at = candidate.location;
  const int triangle = at == noId ? noId : cached.mesh->sourceIndex(nodeOf(at), laneOf(at));
  return {cached.body, distance, point, normal, cached.collider, triangle};
}

Vec3 CollisionCache::exitFromHeightfield(const Convex& capsule) {
  lowerEnd_ = capsule.position - capsule.rotation.y * capsule.shape.halfHeight;
  heightfieldExit_ = {};
  ensureCached(capsule, {});
  return heightfieldExit_;
}

float CollisionCache::facing(const CachedCollider& cached, const Vec3& normal) const {
  return dot(oneWayOf(model_, model_.bodies[cached.body], model_.colliders[cached.collider]), normal);
}

bool CollisionCache::passesOneWay(const Candidate& candidate, const Convex& capsule, const Vec3& normal) const {
  const float cosine = facing(colliders_[candidate.owner], normal);
  if (cosine <= oneWayCosine) return true;
  // A capsule that is halfway through one tile or triangle must not be caught by the edge of the next, nor by the
  // inside of a mesh's underside.
  Convex foot = capsule;
  foot.position -= capsule.rotation.y * std::exchange(foot.shape.halfHeight, 0.0F);
  const Vec3* corners = candidate.corners;
  const bool isBack = dot(cross(corners[1] - corners[0], corners[2] - corners[0]), normal) < 0;
  for (const Candidate& other : candidates_) {
    const bool isWhole = &other == &candidate || (isBack && other.owner == candidate.owner);
    if (!isWhole && (!colliders_[other.owner].isOneWay || cosine > faceCosine)) continue;
    if (separationOfRound(shapeOf(other), isWhole ? capsule : foot, 0).distance < -oneWayDepth(capsule)) return true;
  }
  return false;
}

Obstacle CollisionCache::sweep(const Convex& capsule, const Vec3& direction, float distance,
                               const ObstacleFilter& filter) {
  const float radius = capsule.shape.size.x;
  const float inset = min(grazeDepth, radius / 2);
  findCandidates(capsule, direction, distance);
  Obstacle first;
  const Candidate* firstCandidate = nullptr;
  // The separation of that candidate, once it has been needed.
  float firstGap = infinity;
  for (const Candidate& candidate : candidates_) {
    const float reach = min(candidate.approach * distance - inset, candidate.approach * min(distance, first.distance));
    const CachedCollider& cached = colliders_[candidate.owner];
    if (candidate.gap > reach || !cached.passes(filter)) continue;
    const Convex shape = shapeOf(candidate);
    const CastHit hit = castShape(shape, capsule, direction, min(distance, first.distance + slop));
    const float approach = -dot(hit.normal, direction);
    if (!hit || approach < leastApproach || (hit.t > 0 && hit.t >= first.distance)) continue;
    // A slightly shrunken capsule decides whether the shape is really in the way.
    if (!mustSinkIn(radius, approach, distance - hit.t, inset) &&
        !castShape(shape, shrunk(capsule, inset), direction, distance))
      continue;
    if (cached.isOneWay && passesOneWay(candidate, capsule, hit.normal)) continue;
    // Among triangles that the capsule already touches, the deepest is the one that it faces. The others touch it only
    // with their edges.
    if (first.distance == 0) {
      if (!isFinite(firstGap)) firstGap = separationOfRound(shapeOf(*firstCandidate), capsule).distance;
      const float gap = separationOfRound(shape, capsule).distance;
      if (gap >= firstGap) continue;
      firstGap = gap;
    }
    first = obstacleAt(candidate, hit.t, hit.point, hit.normal);
    firstCandidate = &candidate;
  }
  return first;
}

Obstacle CollisionCache::deepestOverlap(const Convex& capsule, const ObstacleFilter& filter) {
  findCandidates(capsule, {}, 0);
  const bool isGrounded = bool(characters_[body_].ground);
  Obstacle found{.distance = 0};
  for (const Candidate& candidate : candidates_) {
    const CachedCollider& cached = colliders_[candidate.owner];
    if (candidate.gap > found.distance || !cached.passes(filter)) continue;
    const Separation gap = separationOfRound(shapeOf(candidate), capsule, found.distance);
    if (gap.distance < found.distance &&
        !(cached.isOneWay && (!isGrounded || passesOneWay(candidate, capsule, gap.normal))))
      found = obstacleAt(candidate, gap.distance, gap.pointA, gap.normal);
  }
  return found;
}

Obstacle CollisionCache::castRay(const Vec3& origin, const Vec3& direction, float distance) {
  findCandidates(ballAt(origin, slop), direction, distance);
  Obstacle first;
  for (const Candidate& candidate : candidates_) {
    const CachedCollider& cached = colliders_[candidate.owner];
    const CastHit hit = engine::castRay(shapeOf(candidate), origin, direction, distance);
    if (hit.t < first.distance && (!cached.isOneWay || facing(cached, hit.normal) > oneWayCosine))
      first = obstacleAt(candidate, hit.t, hit.point, hit.normal);
  }
  return first;
}

}  // namespace engine
