// The records that cross the boundary through memory. A record holds nothing but doubles, so it has no padding,
// TypeScript needs one view of it, and a number is never boxed on its way to a call. Flags, indices and enums are
// doubles too.
#pragma once

#include <cstdint>

#include "math/quaternion.h"

namespace engine::abi {

using Quatd = Quaternion<double>;

/// A set of 64 layers, as two signed 32-bit halves.
struct LayersRecord {
  double low;
  double high;
};

inline uint64_t maskOf(const LayersRecord& layers) {
  return uint64_t(uint32_t(int32_t(layers.high))) << 32 | uint32_t(int32_t(layers.low));
}

struct ColliderRecord {
  double type;
  Vec3d size;
  double halfHeight;
  double geometry;
  Vec3d scale;
  Vec3d offset;
  Quatd rotation;
  double density;
  double friction;
  double restitution;
  double rollingResistance;
  double frictionRule;
  double restitutionRule;
  double sensor;
  LayersRecord groups;
  LayersRecord collidesWith;
  /// The geometry index of the collider's extras, or -1.
  double extras;
};

/// A ColliderExtras without its surfaces.
struct ExtrasRecord {
  Vec3d surfaceVelocity;
  Vec3d oneWay;
  double density;
  double drag;
  Vec3d flow;
};

/// The settings that all the bodies of one batch share.
struct BodyRecord {
  double type;
  Vec3d velocity;
  Vec3d angularVelocity;
  double asleep;
  double enabled;

  double massGiven;
  double centerGiven;
  double inertiaGiven;
  double mass;
  Vec3d center;
  Vec3d inertia;
  Quatd inertiaRotation;

  double linearDamping;
  double angularDamping;
  double gravityScale;
  double lockedPosition;
  double lockedRotation;
  double canSleep;
  double bullet;
};

/// The pose and scale of one body of a batch.
struct PlacementRecord {
  Vec3d position;
  Quatd quaternion;
  Vec3d scale;
};

/// What a call on many bodies reads or writes. The loads, from `force` on, can only be written.
enum class BodyQuantity : uint8_t {
  position,
  quaternion,
  velocity,
  angularVelocity,
  force,
  torque,
  impulse,
  angularImpulse
};

/// A quaternion of a body or a joint, or a vector in its first three places. A record whose index is -1 is skipped.
struct ValueRecord {
  double index;
  Quatd value;
};

struct EventRecord {
  double type;
  double bodyA;
  double bodyB;
  double colliderA;
  double colliderB;
  /// The index of the triangle, or -1 unless the collider is a mesh.
  double face;
  Vec3d point;
  Vec3d normal;
  double speed;
  double impulse;
};

struct RayRecord {
  Vec3d origin;
  /// The direction may have any length but zero.
  Vec3d direction;
};

struct QueryRecord {
  RayRecord ray;
  Quatd quaternion;
  double maxDistance;
  LayersRecord collidesWith;
  double includeSensors;
  double excludedCount;
};

struct HitRecord {
  double body;
  double collider;
  /// The index of the triangle, or -1 unless the collider is a mesh.
  double face;
  double distance;
  Vec3d point;
  Vec3d normal;
};

/// The argument buffer, through which a call takes its arguments and gives its results. They are valid until the next
/// call.
struct ArgumentRecord {
  Vec3d vector;
  Vec3d point;
  Quatd quaternion;
  BodyRecord body;
  ColliderRecord collider;
  ExtrasRecord extras;
  QueryRecord query;
  HitRecord hit;
  /// A list of any length crosses through this bulk area, a part at a time, so that crossing never needs memory.
  double bulk[4096];
};

}  // namespace engine::abi
