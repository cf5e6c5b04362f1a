// The data of a world, which all the stages of a step share. The stages and World hold the logic, and Model has only
// accessors.
#pragma once

#include "base/pool.h"
#include "model/body.h"
#include "model/collider.h"
#include "model/events.h"
#include "model/geometry_store.h"
#include "model/interaction.h"
#include "model/island_set.h"
#include "model/joint_set.h"
#include "model/manifold.h"
#include "model/settings.h"

namespace engine {

struct OwnGravity {
  Vec3 acceleration;
  /// The acceleration that the body had when it was last awake.
  Vec3 whileAwake;
};

struct Model {
  Settings settings;
  Pool<Body> bodies;
  Pool<Collider> colliders;
  Pool<Manifold> manifolds;
  JointSet joints;
  IslandSet awake;
  GeometryStore geometry;
  EventQueue events;

  /// The dirty list of bodies whose transforms must be synced although they may not be awake: those that fell asleep,
  /// or were moved or scaled while not awake. The renderer or replication empties the list and clears each
  /// `isTransformDirty`. A body index appears at most once, and its body may since have been woken or removed.
  Array<Id> dirtyTransforms;

  /// The number of bodies with `hasSensor`. While it is zero, the queries for sensors are skipped.
  int sensorBodyCount = 0;
  /// The same, for `hasWater` and `hasConveyor`.
  int waterBodyCount = 0;
  int conveyorBodyCount = 0;

  /// Indexed by body index, and only as long as the bodies with `hasOwnGravity` need.
  Array<OwnGravity> ownGravities;

  /// Returns the body's own gravity or else the world's, before its `gravityScale`. `body` must be one of `bodies`.
  const Vec3& unscaledGravityOf(const Body& body) const {
    return body.hasOwnGravity ? ownGravities[Id(&body - &bodies[0])].acceleration : settings.gravity;
  }
  /// Returns the acceleration with which the body falls.
  Vec3 gravityOf(const Body& body) const { return unscaledGravityOf(body) * body.gravityScale; }

  bool isAwake(Id body) const { return awake.bodies.contains(body); }
  /// Returns the body's velocity, which is zero unless the body is awake.
  const Twist& velocityOf(Id body) const { return awake.bodies.velocities[awake.bodies.indexOf(body)]; }
  bool hasVelocity(Id body) const { return any(abs(velocityOf(body).linear) + abs(velocityOf(body).angular) > 0); }

  /// Returns the velocity of the point at `offset` from the centre of mass, along the world's axes.
  Vec3 velocityAt(Id body, const Vec3& offset) const {
    const Twist& velocity = velocityOf(body);
    return xyz(velocity.linear) + cross(xyz(velocity.angular), offset);
  }

  /// Adds a body to the counts above, or with a `sign` of -1 takes it out of them.
  void countBody(const Body& body, int sign) {
    sensorBodyCount += sign * int(body.hasSensor);
    waterBodyCount += sign * int(body.hasWater);
    conveyorBodyCount += sign * int(body.hasConveyor);
  }

  void markTransformDirty(Id bodyIndex) {
    if (!bodies[bodyIndex].isTransformDirty) bodies[bodyIndex].isTransformDirty = dirtyTransforms.push(bodyIndex);
  }

  bool hasSeveralColliders(const Body& body) const {
    return body.firstCollider != noId && colliders[body.firstCollider].next != noId;
  }

  /// Calls `visit(colliderIndex, collider)` for each of the body's colliders.
  template <class Visit>
  void forEachCollider(const Body& body, Visit&& visit) const {
    for (Id colliderIndex = body.firstCollider; colliderIndex != noId; colliderIndex = colliders[colliderIndex].next)
      visit(colliderIndex, colliders[colliderIndex]);
  }
};

}  // namespace engine
