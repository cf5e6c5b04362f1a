// The state that a rigid body has whether it is awake or not. Velocities and other state that only a moving body needs
// are in AwakeBodies, so sleeping and static bodies use no memory for them.
#pragma once

#include "base/id.h"
#include "math/quaternion.h"

namespace engine {

enum class BodyType : uint8_t { dynamic, kinematic, staticBody };

/// A set of axes, in which bits 0 to 2 stand for the world's x, y and z.
using Axes = uint8_t;

/// Returns a mask that is 0 along each locked axis and 1 along the others.
inline Vec3 freeAxes(Axes locked) { return {float(~locked & 1), float(~locked >> 1 & 1), float(~locked >> 2 & 1)}; }

struct Body {
  /// The position of the body's origin. Storing this and not the centre of mass lets it read back exactly as it was
  /// set.
  Vec3d position{};
  Quat rotation = Quat::identity();
  /// Scales the colliders and their offsets. A component may be negative, but not zero.
  Vec3 scale{1, 1, 1};
  Id firstCollider = noId;

  // The solver loads each of the next four groups of fields as one SIMD vector.

  /// The centre of mass in the body's frame, with the scale applied.
  Vec3 center{};
  /// No point of the body is farther than this from the centre of mass.
  float boundingRadius = 0;

  /// The principal moments of inertia, and the mass. All are above zero, and may be infinite.
  Vec3 inertia{1, 1, 1};
  float mass = 1;

  /// The rotation from the principal axes of inertia to the body's frame.
  Quat inertiaRotation = Quat::identity();

  float linearDamping = 0;
  float angularDamping = 0;
  float gravityScale = 1;
  /// The farthest that a rotation of one radian can move the surface. This is the bounding radius, except that a sphere
  /// counts only as far as its centre, since spinning does not move its surface.
  float rotationRadius = 0;

  /// The smallest inscribed radius among the solid colliders, or among the sensors if the body has only sensors.
  float innerRadius = 0;
  /// The geometry index of the tree over the colliders, or noId if the body has too few colliders to need one.
  Id compound = noId;
  /// The head of the body's list of contacts, which is linked through Contact::edges.
  Id firstEdge = noId;
  union {
    /// The low 32 bits of serial(), which tell this body from earlier ones at the same body index.
    int32_t generation = 0;
    Id next;  ///< links the pool's free list while the record is free
  };

  BodyType type = BodyType::dynamic;
  Axes lockedPosition = 0;
  Axes lockedRotation = 0;
  bool inUse : 1 = false;
  /// A disabled body is neither awake nor in the broad phase.
  bool enabled : 1 = true;
  bool canSleep : 1 = true;
  bool bullet : 1 = false;
  /// Each of these says that the user gave the value, so it is not computed from the colliders.
  bool massGiven : 1 = false;
  bool centerGiven : 1 = false;
  bool inertiaGiven : 1 = false;
  bool hasSensor : 1 = false;
  /// The body has an entry in Model::ownGravities, which replaces the world's gravity.
  bool hasOwnGravity : 1 = false;
  bool hasWater : 1 = false;
  bool hasConveyor : 1 = false;
  /// A dirty flag: the mass, radii, compound tree and AABB are stale until World::applyEdits().
  bool edited : 1 = false;
  /// The body is in the broad phase's move buffer, waiting to be queried for new pairs.
  bool inMoveBuffer : 1 = false;
  /// The body is in a crowd, and passes through dynamic bodies of its size. See contacts/crowds.h.
  bool isCrowded : 1 = false;
  /// The body index is in Model::dirtyTransforms. Like that entry, the flag survives the body's removal.
  bool isTransformDirty : 1 = false;
  /// These two flags are scratch for the island search, and are false between searches.
  bool visited : 1 = false;
  bool inMovingIsland : 1 = false;
  /// The high 16 bits of serial().
  uint16_t serialHigh = 0;

  /// Returns the body's number in the order of creation. At 60,000 bodies a second, its 48 bits last for 148 years.
  int64_t serial() const { return int64_t(serialHigh) << 32 | uint32_t(generation); }
  /// Returns whether this record still holds the body that had the expected generation.
  bool hasGeneration(int32_t expected) const { return inUse && generation == expected; }
  bool isDynamic() const { return type == BodyType::dynamic; }
  /// Returns the vector from the body's origin to its centre of mass, along the world's axes.
  Vec3 centerOffset() const { return rotate(rotation, center); }
  Vec3d worldCenter() const { return position + Vec3d(centerOffset()); }
};

static_assert(sizeof(Body) == 144);

}  // namespace engine
