// A cache of the convex shapes near one character: colliders, and the triangles of meshes. One move makes about a dozen
// queries against the same few shapes, so the broad phase is queried once, and again only if the move leaves the cached
// region.
#pragma once

#include "broadphase/broadphase.h"
#include "character/character.h"
#include "collide/convex.h"
#include "contacts/contact_set.h"

namespace engine {

/// A sweep ignores a shape that it would penetrate by no more than this. That prevents ghost collisions at the seams of
/// a floor or a wall.
constexpr float grazeDepth = slop / 10;

/// Returns how far a body's motion in this step has carried a point that was at `point` before the step.
Vec3 displacementAt(const Model& model, Id body, const Vec3d& point);

/// The result of a query. `body` is noId if nothing was hit.
struct Obstacle {
  Id body = noId;
  /// The distance along the sweep or ray. For an overlap it is minus the penetration depth.
  float distance = infinity;
  Vec3 point{};
  /// The normal points out of the obstacle.
  Vec3 normal{};
  Id collider = noId;
  /// The triangle's index in its source mesh, or noId.
  int triangle = noId;

  explicit operator bool() const { return body != noId; }
};

/// What a body's motion does to a character. Each role is a bit, so that a query can choose several.
namespace role {
/// The body has not moved in this step.
constexpr uint8_t still = 1;
/// The body has moved, and pushes the character out of its way.
constexpr uint8_t pusher = 2;
/// The body is light or is another character. It blocks the character, but never pushes it.
constexpr uint8_t loose = 4;
constexpr uint8_t any = still | pusher | loose;
}  // namespace role

/// The bodies that a query sees.
struct ObstacleFilter {
  /// Dynamic bodies with at most this mass are left out.
  float mass = 0;
  /// Unless this is noId, every other body is left out.
  Id only = noId;
  uint8_t roles = role::any;
};

/// Positions are relative to the capsule's centre at the last reset(). Directions must have unit length.
class CollisionCache {
 public:
  CollisionCache(const Model& model, const ContactSet& contacts, Broadphase& broadphase, const CharacterSet& characters)
      : model_(model), contacts_(contacts), broadphase_(broadphase), characters_(characters) {}

  /// Empties the cache for a new move of a character, and returns its capsule. `margin` is how far beyond its first
  /// query the move is likely to reach.
  Convex reset(Id body, float margin);
  const Vec3d& origin() const { return origin_; }

  /// Returns the pushers whose paths came near the character's in this step, the one that has the last word last. That
  /// is the ground, and before it come the kinematic bodies.
  std::span<const Id> findPushers(Id ground);

  /// Returns the first shape that the capsule hits. The capsule may move freely out of a shape that it overlaps,
  /// and through a one-way collider that it is in.
  Obstacle sweep(const Convex& capsule, const Vec3& direction, float distance, const ObstacleFilter& filter);
  Obstacle castRay(const Vec3& origin, const Vec3& direction, float distance);

  /// Returns the shape that the capsule penetrates most deeply. A one-way collider counts only if it is stood on.
  Obstacle deepestOverlap(const Convex& capsule, const ObstacleFilter& filter);

  /// If the capsule's lower end is under a heightfield, returns the vector from there to the surface, and otherwise
  /// zero. This must be the first query after reset().
  Vec3 exitFromHeightfield(const Convex& capsule);

  /// Returns how deep a capsule must be in a one-way collider to pass through it, in metres.
  static float oneWayDepth(const Convex& capsule) { return min(2 * slop, capsule.shape.size.x / 4); }

  /// Returns false if shapes were missed since reset() because memory ran out.
  bool isComplete() const { return complete_; }

 private:
  struct CachedShape {
    Aabb bounds;
    Id body, collider;
    int triangle;
    uint8_t role;
    bool isOneWay;
    /// The body's mass, which is infinite unless the body is dynamic.
    float mass;
    Convex convex;
    Vec3 corners[3];

    bool isIn(const Aabb& region, const ObstacleFilter& filter) const;
    Obstacle at(float distance, const Vec3& point, const Vec3& normal) const {
      return {body, distance, point, normal, collider, triangle};
    }
  };

  /// Returns the swept AABB of the shape's move, after refilling the cache if that AABB leaves the cached region.
  Aabb ensureCached(const Convex& shape, const Vec3& move);
  void refill();
  void addCollider(Id body, Id colliderIndex);
  uint8_t roleOf(Id body) const;
  /// Returns the cosine between a normal and the side on which a one-way shape blocks.
  float facing(const CachedShape& cached, const Vec3& normal) const;
  bool passesOneWay(const CachedShape& cached, const Convex& capsule, const Vec3& normal) const;

  const Model& model_;
  const ContactSet& contacts_;
  Broadphase& broadphase_;
  const CharacterSet& characters_;

  Id body_ = noId;
  Collider collider_;
  Vec3d origin_{};
  float margin_ = 0;
  bool complete_ = true;
  Aabb region_{};
  Vec3 lowerEnd_{}, heightfieldExit_{};
  Array<Id> bodies_, pushers_;
  Array<CachedShape> shapes_;
};

}  // namespace engine
