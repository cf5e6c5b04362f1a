// The colliders that a system can reach in a step, in their poses at the start of that step. A particle collides with a
// few planes that stand for them, each fixed to its body. It keeps those planes until it or a body has moved by the
// collision margin.
#pragma once

#include "broadphase/broadphase.h"
#include "model/placement.h"
#include "particles/proxy.h"
#include "particles/step_context.h"

namespace engine::particles {

/// A contact plane in the frame of its proxy, whose origin is the centre of mass and whose axes were the world's as the
/// step began.
struct Plane {
  Vec3 normal;
  float offset;
  int proxy;
  float friction;
  /// The share that the plane adds to a fluid's density. It is smaller the more the plane resembles a nearer one.
  float weight;
};

/// Four planes are enough for the corner of a tank and something that floats in it.
constexpr int maxPlanes = 4;

class Obstacles {
 public:
  Obstacles(const Model& model, const Broadphase& broadphase) : model_(model), broadphase_(broadphase) {}

  /// The first proxy stands for all static bodies. The others are in order of body index.
  Array<Proxy> proxies;

  /// Returns the bodies in the trees from `first` to `last` whose AABBs overlap `region`. They are sorted, so the
  /// result does not depend on the shape of the trees.
  std::span<const Id> bodiesIn(const Aabb& region, TreeKind first, TreeKind last);

  /// Collects the colliders that can overlap `region` in this step, and the bodies that have pins.
  void gather(const StepContext& context, const Aabb& region);

  bool empty() const { return obstacles_.empty(); }
  /// Returns the farthest that any obstacle moves in a substep.
  float travel() const { return travel_; }
  /// Returns the index of a body's proxy, which is 0 for a static body or for noId.
  int proxyOf(Id body) const;

  /// Writes the planes of the nearest surfaces within `maxDistance` of a point, and returns how many. Both the point
  /// and the surfaces are taken as they were before this substep.
  int findPlanes(const Vec3& point, float maxDistance, float tolerance, int worker, Plane* planes);

 private:
  struct Obstacle {
    Convex convex;
    /// The index in `meshes_`, or noId for a convex shape.
    Id mesh;
    int proxy;
    float friction;
  };

  /// A convex obstacle or a triangle, with its closest point to the particle.
  struct Candidate {
    const Obstacle* obstacle;
    float distance;
    Vec3 normal;
    Vec3 point;
    /// A triangle's normal on the particle's side, and its corners. The normal is zero for a convex obstacle.
    Vec3 face;
    Vec3 corners[3];
  };

  void add(const StepContext& context, const Aabb& region, const Proxy& proxy, const Collider& collider);
  void addCandidates(const Obstacle& obstacle, const Vec3& point, float maxDistance,
                     Array<Candidate>& candidates) const;
  static void closestOnConvex(const Convex& convex, const Vec3& point, float maxDistance, Candidate& candidate);
  static void closestOnTriangle(const Vec3* corners, const Vec3& point, float maxDistance, Candidate& candidate);
  static bool isHidden(Candidate& candidate, const Candidate& nearer, float tolerance);

  const Model& model_;
  const Broadphase& broadphase_;
  Array<Id> bodies_;
  Array<Obstacle> obstacles_;
  Array<PlacedMesh> meshes_;
  /// The AABB of each obstacle's sweep through the step.
  Array<Aabb> bounds_;
  StaticTree tree_;
  float travel_ = 0;

  struct alignas(64) Scratch {
    Array<Candidate> candidates;
  };
  Scratch scratch_[maxWorkers];
};

}  // namespace engine::particles
