#include "character/collision_cache.h"

#include <algorithm>

#include "collide/cast.h"
#include "collide/distance.h"
#include "model/placement.h"
#include "model/surface.h"

namespace engine {
namespace {

/// A sweep approaches a surface only if the cosine between them is above this. Less is the rounding error of a path
/// that was clipped against that surface.
constexpr float leastApproach = 1e-4F;

/// A normal within 15° of a one-way direction is that of a face, or of an edge that is hardly above the feet.
constexpr float faceCosine = 0.966F;

/// A plane that has all of a shape behind it, and the capsule's distance in front of that plane.
struct SeparatingPlane {
  Vec3 normal{};
  float gap = -infinity;
};

/// Returns the plane that touches a triangle at its nearest point to the centre of a capsule's foot. It costs far less
/// than GJK, and shows most triangles of a floor to be out of reach. The gap is on the low side, to allow for rounding.
[[gnu::noinline]] SeparatingPlane separatingPlane(const Shape& shape, const Convex& capsule) {
  if (shape.type != ShapeType::triangle) return {};
  const Vec3* corners = shape.corners;
  const Vec3 halfAxis = capsule.rotation.y * capsule.shape.halfHeight;
  const Vec3 foot = capsule.position - halfAxis;
  const Vec3 face = cross(corners[1] - corners[0], corners[2] - corners[0]);
  Vec3 normal = face * dot(face, foot - corners[0]);
  float least = infinity;
  for (int i = 0, previous = 2; i < 3; previous = i++) {
    const Vec3 edge = corners[i] - corners[previous];
    Vec3 offset = foot - corners[previous];
    if (dot(cross(edge, offset), face) > 0) continue;
    offset -= edge * clamp(dot(offset, edge) / (lengthSquared(edge) + tiny), 0, 1);
    if (lengthSquared(offset) >= least) continue;
    least = lengthSquared(offset);
    normal = offset;
  }
  normal = normalize(normal);
  const float top = max(dot(corners[0], normal), max(dot(corners[1], normal), dot(corners[2], normal)));
  const float bottom = dot(capsule.position, normal) - abs(dot(halfAxis, normal)) - capsule.shape.size.x;
  return {normal, bottom - top - grazeDepth / 2};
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

bool CollisionCache::CachedShape::isIn(const Aabb& region, const ObstacleFilter& filter) const {
  return overlap(bounds, region) && (role & filter.roles) != 0 && mass > filter.mass &&
         (filter.only == noId || body == filter.only);
}

Convex CollisionCache::reset(Id body, float margin) {
  const Body& record = model_.bodies[body];
  body_ = body;
  collider_ = model_.colliders[record.firstCollider];
  // A character whose collider has been made a sensor still walks on the ground.
  collider_.sensor = false;
  margin_ = margin;
  complete_ = true;
  region_ = Aabb::empty();

  // A non-uniform scale turns the collider into an ellipsoid, for which the enclosing capsule stands in.
  const Placed placed = place(model_, record, collider_, record.position);
  const float halfHeight = placed.shape.size.y + placed.shape.halfHeight;
  const float radius = min(max(placed.shape.size.x, placed.shape.size.z), halfHeight);
  origin_ = record.position + placed.position;
  return {{ShapeType::capsule, uniform(radius), halfHeight - radius, {}}, toMatrix(record.rotation), {}};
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
  const auto add = [&](const Aabb& bounds, int triangle, const Convex& convex) {
    const bool added = shapes_.push({bounds, body, colliderIndex, triangle, role, collider.isOneWay, mass, convex, {}});
    complete_ &= added;
    return added;
  };
  if (placed.isMesh()) {
    const PlacedMesh mesh = placed.asMesh();
    const PlacedMesh::TerrainSample under = mesh.sampleTerrain(lowerEnd_);
    if (!collider.isOneWay) heightfieldExit_ += under.up * under.depth;
    mesh.forEachTriangle(region_, [&](const Vec3* corners, int triangle) {
      const Vec3 &a = corners[0], &b = corners[1], &c = corners[2];
      if (add({min(a, min(b, c)), max(a, max(b, c))}, triangle, triangleAt(nullptr)))
        std::copy_n(corners, 3, shapes_.back().corners);
    });
  } else if (const Aabb bounds = placed.bounds(); overlap(bounds, region_)) {
    // A large box may become the plane of its nearest face, which must be the face on the side where the move began.
    const Vec3 start = role == role::pusher ? displacementAt(model_, body, origin_) : Vec3{};
    add(bounds, noId, placed.asConvexNear({start, length(abs(region_.center() - start) + region_.halfSize())}));
  }
}

void CollisionCache::refill() {
  bodies_.clear();
  shapes_.clear();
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
  for (CachedShape& cached : shapes_) {
    if (cached.convex.shape.type == ShapeType::triangle) cached.convex.shape.corners = cached.corners;
  }
}

Aabb CollisionCache::ensureCached(const Convex& shape, const Vec3& move) {
  const Vec3 halfSize = abs(shape.rotation.y) * shape.shape.halfHeight + shape.shape.size;
  const Aabb bounds = stretch(Aabb::around(shape.position, halfSize), move);
  if (clearance(region_, bounds) < 0) {
    region_ = inflate(bounds, margin_);
    refill();
  }
  return bounds;
}

Vec3 CollisionCache::exitFromHeightfield(const Convex& capsule) {
  lowerEnd_ = capsule.position - capsule.rotation.y * capsule.shape.halfHeight;
  heightfieldExit_ = {};
  ensureCached(capsule, {});
  return heightfieldExit_;
}

float CollisionCache::facing(const CachedShape& cached, const Vec3& normal) const {
  return dot(oneWayOf(model_, model_.bodies[cached.body], model_.colliders[cached.collider]), normal);
}

bool CollisionCache::passesOneWay(const CachedShape& cached, const Convex& capsule, const Vec3& normal) const {
  const float cosine = facing(cached, normal);
  if (cosine <= oneWayCosine) return true;
  // A capsule that is halfway through one tile or triangle must not be caught by the edge of the next, nor by the
  // inside of a mesh's underside.
  Convex foot = capsule;
  foot.position -= capsule.rotation.y * std::exchange(foot.shape.halfHeight, 0.0F);
  const Vec3* corners = cached.corners;
  const bool isBack = dot(cross(corners[1] - corners[0], corners[2] - corners[0]), normal) < 0;
  for (const CachedShape& other : shapes_) {
    const bool isWhole = &other == &cached || (isBack && other.collider == cached.collider);
    if (!isWhole && (!other.isOneWay || cosine > faceCosine)) continue;
    if (separation(other.convex, isWhole ? capsule : foot, 0).distance < -oneWayDepth(capsule)) return true;
  }
  return false;
}

Obstacle CollisionCache::sweep(const Convex& capsule, const Vec3& direction, float distance,
                               const ObstacleFilter& filter) {
  Convex inner = capsule;
  const float inset = min(grazeDepth, capsule.shape.size.x / 2);
  inner.shape.size -= uniform(inset);
  const Aabb bounds = ensureCached(inner, direction * distance);
  Obstacle first;
  const Convex* firstShape = nullptr;
  // The separation of that shape, once it has been needed.
  float firstGap = infinity;
  for (const CachedShape& cached : shapes_) {
    if (!cached.isIn(bounds, filter)) continue;
    const SeparatingPlane plane = separatingPlane(cached.convex.shape, capsule);
    const float approach = max(-dot(plane.normal, direction), 0.0F);
    if (plane.gap > min(approach * distance - inset, approach * min(distance, first.distance))) continue;
    const CastHit hit = castShape(cached.convex, capsule, direction, min(distance, first.distance + slop));
    if (!hit || dot(hit.normal, direction) > -leastApproach || (hit.t > 0 && hit.t >= first.distance)) continue;
    // A slightly shrunken capsule decides whether the shape is really in the way.
    if (!castShape(cached.convex, inner, direction, distance)) continue;
    if (cached.isOneWay && passesOneWay(cached, capsule, hit.normal)) continue;
    // Among triangles that the capsule already touches, the deepest is the one that it faces. The others touch it only
    // with their edges.
    if (first.distance == 0) {
      if (!isFinite(firstGap)) firstGap = separation(*firstShape, capsule).distance;
      const float gap = separation(cached.convex, capsule).distance;
      if (gap >= firstGap) continue;
      firstGap = gap;
    }
    first = cached.at(hit.t, hit.point, hit.normal);
    firstShape = &cached.convex;
  }
  return first;
}

Obstacle CollisionCache::deepestOverlap(const Convex& capsule, const ObstacleFilter& filter) {
  const Aabb bounds = ensureCached(capsule, {});
  const bool isGrounded = bool(characters_[body_].ground);
  Obstacle found{.distance = 0};
  for (const CachedShape& cached : shapes_) {
    if (!cached.isIn(bounds, filter) || separatingPlane(cached.convex.shape, capsule).gap > found.distance) continue;
    const Separation gap = separation(cached.convex, capsule, found.distance);
    if (gap.distance < found.distance &&
        !(cached.isOneWay && (!isGrounded || passesOneWay(cached, capsule, gap.normal))))
      found = cached.at(gap.distance, gap.pointA, gap.normal);
  }
  return found;
}

Obstacle CollisionCache::castRay(const Vec3& origin, const Vec3& direction, float distance) {
  const Aabb bounds = ensureCached({{ShapeType::sphere, uniform(slop), 0, {}}, {}, origin}, direction * distance);
  Obstacle first;
  for (const CachedShape& cached : shapes_) {
    if (!cached.isIn(bounds, {})) continue;
    const CastHit hit = engine::castRay(cached.convex, origin, direction, distance);
    if (hit.t < first.distance && (!cached.isOneWay || facing(cached, hit.normal) > oneWayCosine))
      first = cached.at(hit.t, hit.point, hit.normal);
  }
  return first;
}

}  // namespace engine
