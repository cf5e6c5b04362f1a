// The collide-and-slide half of the character controller. It moves one character through one step, after the other
// bodies have moved.
//
// Every move is a capsule sweep that slides along what it hits, as in Quake. Even depenetration is a sweep, so nothing
// can push a character through a wall. The walk and the external velocity are swept separately, because a steep slope
// blocks a walk like a wall but lets a fall slide down it.
//
// mover_step.cpp has the order of a move and its velocities, mover.cpp the sweeps, and mover_crowd.cpp the right of
// way. Nearly all of a move's time goes into the collision cache, so the long functions here and in the solver proxy
// are marked cold, which compiles them for size.
#pragma once

#include "character/collision_cache.h"
#include "character/solver_proxy.h"

namespace engine {

/// Positions are along the world's axes, relative to the capsule's centre at the start of the step.
class Mover {
 public:
  /// The body's y axis is the up direction.
  Mover(const Model& model, CollisionCache& collisionCache, CharacterSet& characters, Id body);

  /// Updates the character and returns its displacement. `teleported` says that the user has set its position since the
  /// last step.
  Vec3 run(bool teleported, const JointPull& pull);

  /// After run(), returns whether the capsule could be taller by this many metres.
  bool hasHeadroom(float growth);
  /// After run(), returns the kinematic body that began to crush the character, or noId.
  Id crusher() const { return crusher_; }

 private:
  /// A move shorter than this many metres is skipped.
  static constexpr float leastMove = 1e-6F;
  /// A penetration no deeper than this is left alone, so that rounding does not make a character creep.
  static constexpr float restingDepth = grazeDepth / 4;

  enum class MoveMode : uint8_t {
    pushed,    ///< slides along every surface
    walking,   ///< keeps its horizontal speed on walkable slopes and steps, and gains no height from steep slopes
    airborne,  ///< can land, and loses the external velocity that points into a surface
    snapping,  ///< can land, and leaves the external velocity unchanged
  };

  /// Finds the character's place and ground after a teleport.
  void arrive();
  /// Returns the velocity with which the ground carries the character in this step.
  Vec3 velocityOfGround() const;
  /// Updates the gait and brakes a knock. `slip` is the velocity that the ground has lost since the last step.
  void accelerateOnGround(const Vec3& slip);
  /// Moves the capsule down into the one-way collider that it stands on, after which that lets it pass.
  void dropThrough();
  /// Moves the capsule through the time of the step, while the bodies around it move too.
  void travel(Vec3 move, MoveMode mode);
  /// Slides from the start of the step among bodies that have all moved by `frame`, and returns the move that was made.
  Vec3 slideAmong(const ObstacleFilter& filter, const Vec3& frame, const Vec3& start, const Vec3& move, MoveMode mode);
  /// Walks at `horizontalVelocity_`, and then looks for the ground.
  void walk(float climb);
  /// Notes a crush, given the overlap that depenetration could not undo.
  void noteCrush(const Obstacle& overlap);

  /// Takes from the gait and the knock what a wall has stopped, and notes who was in the way.
  void meetWall(const Obstacle& wall);
  /// Changes the walk if the character has been asked to give way, and returns the request's rank or zero.
  int giveWay();
  /// Asks the characters that blocked the walk to give way, if this one has the right of way. `rank` is that of the
  /// request which it has just followed, or zero, and `headway` the share of its walk that it made.
  void askForRoom(int rank, float headway);

  /// Moves the capsule by `move`, sliding along the surfaces that it hits. They move at `frameVelocity`.
  void slide(Vec3 move, MoveMode mode, const ObstacleFilter& filter = {}, const Vec3& frameVelocity = {});
  /// Lifts the capsule to the top of the obstacle, if that is a step.
  bool stepUp(const Obstacle& obstacle);
  /// Moves the capsule down onto ground that is at most `depth` below. If there is none, the capsule stays where it is.
  void snapToGround(float depth);
  /// Returns the overlap that is left, if any.
  Obstacle depenetrate(bool teleported);
  /// Moves the capsule to the nearest free position that a coarse search finds. This is the only move that is not a
  /// sweep. It frees a capsule that is so deep in static geometry that the surfaces push it in opposing directions.
  void teleportToFreeSpace();

  /// Given a contact that is too steep to stand on, returns the top of its step, if that is within the step height.
  Obstacle findStepTop(const Obstacle& contact);
  /// Makes the contact the character's ground if it can be stood on, and returns whether it did. `downhill` is the down
  /// direction, clipped against every surface that the capsule touches, and `support` is the most level of those.
  bool land(const Obstacle& contact, const Obstacle& support, const Vec3& downhill);
  /// Returns whether the capsule is walking off an edge at the contact, with no floor within a step below.
  bool isLeavingLedge(const Obstacle& contact, bool steep);

  bool isWalkable(const Vec3& normal) const;
  bool isLight(Id body) const { return engine::isLight(model_.bodies[body], model_.bodies[character_.body]); }
  /// Returns how far a body's motion in this step would have carried the feet.
  Vec3 displacementOn(Id body) const;
  float heightOf(const Vec3& point) const { return dot(point, up_); }
  float mass() const { return model_.bodies[character_.body].mass; }
  float radius() const { return capsule_.shape.size.x; }

  const Model& model_;
  CollisionCache& collisionCache_;
  CharacterSet& characters_;
  Character& character_;
  Convex capsule_;
  const Vec3d origin_;
  const Vec3 up_;
  /// The magnitude of the character's gravity, in m/s².
  const float gravity_;
  /// The horizontal part of the gait, plus a knock and a conveyor's velocity while the character is grounded.
  Vec3 horizontalVelocity_{};
  /// The height from which steps are measured. It is minus infinity in the air, where no step can be climbed.
  float stepBaseHeight_ = -infinity;
  /// No step, nor a slope that follows one, lifts the capsule's centre above this height.
  float greatestHeight_ = infinity;
  bool wasBlockedByLightBody_ = false;
  Id crusher_ = noId;

  /// The characters that blocked the walk, and whether anything else did.
  static constexpr int maxBlockers = 3;
  struct {
    Id body;
    Vec3 normal;
  } blockers_[maxBlockers];
  int blockerCount_ = 0;
  bool isBlockedByScenery_ = false;
};

}  // namespace engine
