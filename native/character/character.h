// The state of a character controller, apart from its body. The body is a dynamic capsule with locked rotation, whose
// origin is at the feet.
//
// A character's velocity is the sum of three parts, each with its own law: that of the ground, its gait, and the
// external velocity.
#pragma once

#include "base/array.h"
#include "model/body.h"

namespace engine {

/// Returns the point nearest to `to` that is within `limit` of `from`. The limit may be infinite.
Vec3 moveTowards(const Vec3& from, const Vec3& to, float limit);

/// A dynamic body with at most this fraction of a character's mass is light. The character pushes a light body, and is
/// not pushed by it.
constexpr float lightMassFraction = 0.5F;

inline bool isLight(const Body& body, const Body& character) {
  return body.isDynamic() && body.mass <= lightMassFraction * character.mass;
}

/// Returns whether a body is debris: light, and too small to stand on with both feet. A character kicks debris and
/// steps over it, but is never carried by it.
inline bool isDebris(const Body& body, const Body& character) {
  return isLight(body, character) && body.boundingRadius < character.innerRadius;
}

struct CharacterSettings {
  /// The height of the tallest step that the character can climb, in metres.
  float stepHeight = 0.35F;
  /// The cosine of the steepest slope that the character can stand on. The default is that of 50°.
  float slopeCosine = 0.6427876F;
  /// The greatest force with which the character pushes dynamic bodies or pulls on joints, in newtons.
  float pushForce = 800;
  /// The rates at which the gait follows the walk velocity, on the ground and in the air, in m/s².
  float acceleration = infinity;
  /// If this is negative, the character has as much control in the air as it had on the ground that it left.
  float airAcceleration = -1;
  /// The feet's coefficient of friction, as a multiple of the ground's.
  float grip = infinity;

  bool operator==(const CharacterSettings&) const = default;
};

/// The ground that a character stands on. `body` is noId while the character is in the air. The properties of the
/// collider are copied, since it may be removed between steps.
struct GroundInfo {
  Id body = noId;
  int32_t generation = 0;
  /// The normal of the surface to walk along. On the edge of a step, this differs from the contact normal.
  Vec3 normal{};
  /// The height of the contact point above the capsule's centre, in metres.
  float height = 0;
  /// The surface index of the triangle, or noId.
  int surface = noId;
  float friction = 0;
  /// The velocity of a conveyor's surface relative to its body.
  Vec3 surfaceVelocity{};
  /// This is as wide as the other fields so that a replica is sent no padding.
  int32_t isOneWay = 0;

  explicit operator bool() const { return body != noId; }
};

/// A request that a character step out of another's way in its next move. See mover_crowd.cpp.
struct GiveWay {
  Vec3 direction{};
  /// The request is passed on to those behind with a lower rank each time. Zero means that there is none.
  int rank = 0;
};

struct Character {
  Id body = noId;
  CharacterSettings settings{};

  /// The user's input: a velocity relative to the ground, and the speed of a jump to make in the next step.
  Vec3 walkVelocity{};
  float jumpSpeed = 0;
  /// The height that the user has asked for, and the one that there has been room for, in metres. Both are zero until
  /// the user asks, and the collider is then left as it is.
  float wantedHeight = 0;
  float height = 0;

  /// The velocity at which the feet move the character over the ground. It follows `walkVelocity` as fast as the
  /// settings allow.
  Vec3 gait{};
  /// The velocity with which the ground carries the character. In the air, it is that of what it touched last.
  Vec3 groundVelocity{};
  /// The velocity from jumps, gravity and impulses. While the character is grounded, it is relative to the ground.
  Vec3 externalVelocity{};
  /// The part of the external velocity that came from impulses, forces and joints. Only this outlasts a landing.
  Vec3 knock{};

  GroundInfo ground{};
  /// The traction of the ground that the character stood on last, in m/s².
  float lastTraction = infinity;
  /// How far the feet are below the surface of water, in metres.
  float waterDepth = 0;
  GiveWay giveWay{};
  /// For how much longer the character makes no request of its own, having given way, in seconds.
  float deferenceTime = 0;

  /// The user has asked the character to drop through the one-way collider that it stands on.
  bool dropsThrough = false;
  /// The character landed in the last step.
  bool justLanded = false;
  /// The character was grounded and not walking in the last step.
  bool wasStanding = false;
  /// A light body blocked the character's walk in the last step.
  bool blockedByLightBody = false;
  /// The character made little or no headway in the last step, or has lately given way.
  bool isStuck = false;
  /// A crush has been reported, and the character is not yet free.
  bool isCrushed = false;
  /// Joints held the character back in the last step.
  bool isHeld = false;
  /// The velocity of the solver proxy at the end of the last solve, from which the next push continues.
  Vec3 proxyVelocity{};

  /// The body's position and velocity at the end of the last step. Any difference from these was made by the user.
  Vec3d position = uniform(double(infinity));
  Vec3 velocity{};

  /// Returns the greatest horizontal acceleration that the ground can give the feet, in m/s².
  float traction(const Vec3& gravity) const;
  /// Returns the gait that the character tries to have after a step, if its feet hold.
  Vec3 intendedGait(const Vec3& up, bool isWeightless, float timestep) const;
};

/// The characters, each of which is identified by its body index.
struct CharacterSet {
  Array<Character> records;
  /// Maps a body index to an index in `records`, or to noId. It is only as long as the characters' indices need.
  Array<int> indices;

  bool has(Id body) const { return body < indices.size() && indices[body] != noId; }
  Character& operator[](Id body) { return records[indices[body]]; }
  const Character& operator[](Id body) const { return records[indices[body]]; }
};

}  // namespace engine
