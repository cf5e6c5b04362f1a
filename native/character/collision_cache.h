// A cache of the convex shapes near one character: colliders, and the triangles of meshes. One move makes about a dozen
// queries against the same few shapes, so the broad phase is queried once, and again only if the move leaves the cached
// region. Triangles are kept four to a leaf, and a query culls them four at a time.
#pragma once

#include "broadphase/broadphase.h"
#include "character/character.h"
#include "collide/convex.h"
#include "contacts/contact_set.h"
#include "mesh/triangle_mesh.h"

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

  /// Empties the cache for a new move of a character, and returns its capsule. Beyond its first query, the move is
  /// likely to reach `stride` in any direction, and `stepHeight` more up and down.
  Convex reset(Id body, float stride, float stepHeight);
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
  struct CachedCollider {
    Aabb bounds;
    Id body, collider;
    uint8_t role;
    bool isOneWay;
    /// The body's mass, which is infinite unless the body is dynamic.
    float mass;
    /// For a mesh, this is a triangle without corners.
    Convex convex;
    const TriangleMesh* mesh;

    bool passes(const ObstacleFilter& filter) const {
      return (role & filter.roles) != 0 && mass > filter.mass && (filter.only == noId || body == filter.only);
    }
  };

  struct CachedLeaf {
    Trianglex4 triangles;
    /// An index into `colliders_`, and the leaf's index in that collider's mesh.
    int owner;
    Id leaf;
    int lanes;
  };

  /// A convex collider, or a triangle of a mesh, that the present query may touch.
  struct Candidate {
    /// An index into `colliders_`.
    int owner;
    /// The triangle's location in its mesh, or noId.
    int location;
    /// A plane has all of the shape behind it, and the capsule `gap` in front. The capsule closes on the plane by
    /// `approach` for each metre that it moves.
    float gap, approach;
    Vec3 corners[3];
  };

  /// Returns the swept AABB of the shape's move, after refilling the cache if that AABB leaves the cached region.
  Aabb ensureCached(const Convex& shape, const Vec3& move);
  /// Lists the candidates for a capsule's move. The one with the least gap comes first, since it is likely to be hit.
  void findCandidates(const Convex& capsule, const Vec3& direction, float distance);
  Convex shapeOf(const Candidate& candidate) const;
  Obstacle obstacleAt(const Candidate& candidate, float distance, const Vec3& point, const Vec3& normal) const;
  void refill();
  void addCollider(Id body, Id colliderIndex);
  uint8_t roleOf(Id body) const;
  /// Returns the cosine between a normal and the side on which a one-way shape blocks.
  float facing(const CachedCollider& cached, const Vec3& normal) const;
  bool passesOneWay(const Candidate& candidate, const Convex& capsule, const Vec3& normal) const;

  const Model& model_;
  const ContactSet& contacts_;
  Broadphase& broadphase_;
  const CharacterSet& characters_;

  Id body_ = noId;
  Collider collider_;
  Vec3d origin_{};
  /// How far the next refill reaches beyond its query, and how far any later one does.
  Vec3 margin_{};
  float laterMargin_ = 0;
  bool complete_ = true;
  Aabb region_{};
  Vec3 lowerEnd_{}, heightfieldExit_{};
  Array<Id> bodies_, pushers_;
  Array<CachedCollider> colliders_;
  Array<CachedLeaf> leaves_;
  Array<Candidate> candidates_;
};

}  // namespace engine
