// A joint in physical terms, for any solver: a frame on each of two bodies, the axes along and about which the frames
// are locked together, and a list of rows. Every kind of joint that users know is some choice of those.
//
// A row keeps one coordinate in a range, with a spring or rigidly, and with no more than some force. That makes it a
// limit. With a range of no width it is a spring or a servo, and with damping alone it is a motor or friction.
#pragma once

#include "base/id.h"
#include "math/quaternion.h"

namespace engine {

/// The coordinate of B's frame, relative to A's, that a row constrains. Most kinds need an axis.
enum class JointCoordinate : uint8_t {
  slide,        ///< the offset along the axis
  radius,       ///< the distance from the axis
  distance,     ///< the distance from A's anchor
  twist,        ///< the angle about the axis
  swing,        ///< the angle between the two frames' axes
  angle,        ///< the whole angle between the frames
  orientation,  ///< the rotation vector from Joint::target, along B's axis
};

inline bool isAngular(JointCoordinate coordinate) { return coordinate >= JointCoordinate::twist; }

/// A stiffness or a damping this high is rigid, and a force this high is no limit.
constexpr float rigidThreshold = 1e15F;

struct JointRow {
  float low = 0, high = 0;
  /// The target velocity, toward which damping pulls the coordinate's velocity.
  float speed = 0;
  float maxForce = rigidThreshold;

  float stiffness = rigidThreshold;
  float damping = 0;
  /// The row's force in the last substep, kept for warm starting.
  float force = 0;
  Id next = noId;

  JointCoordinate coordinate = JointCoordinate::slide;
  uint8_t axis = 0;
  /// Whether stiffness and damping are per unit of the row's effective mass, which fixes the spring's frequency.
  bool perMass = true;
  /// Whether this row and the two before it form one vector, whose length this row's `maxForce` limits.
  bool endsVector = false;

  bool isRigid() const { return stiffness >= rigidThreshold; }
  bool hasFreeRange() const { return low < high; }
};

/// Bits 0 to 2 lock translation along x, y and z, and bits 3 to 5 lock rotation about them.
using Locks = uint8_t;
constexpr Locks linearLocks = 0b000111;
constexpr Locks hingeLocks = 0b110000;
constexpr Locks allLocks = 0b111111;
constexpr int jointAxisCount = 6;

/// One end of a joint, which is also an edge in its body's linked list of joints. Edge 2j + s is end s of joint j.
struct JointEnd {
  /// The body, or noId for the world. Only end A can be the world.
  Id body = noId;
  Id previous = noId, next = noId;
  /// The anchor in the body's frame, before the body's scale is applied.
  Vec3 anchor{};
  Quat rotation = Quat::identity();
};

/// The settings that can change on a live joint, besides its rows.
struct JointSettings {
  Locks locks = 0;
  /// Whether the two bodies still collide with each other.
  bool collides = false;
  float breakForce = infinity;
  float breakTorque = infinity;
  /// The angle, in radians, by which A's frame is rotated about the y axis of the translation frame.
  float steering = 0;
  /// Whether the joint is a wheel. The wheels of a body A share its mass, and their springs are per unit of that share.
  /// This setting never changes on a live joint.
  bool isWheel = false;
  /// Whether the joint acts on B's centre of mass, which it draws to where B's anchor and Joint::target together put
  /// it. A pull at the anchor would turn a slender or distant body far more than a spring on its own inertia can
  /// resist.
  bool holdsPose = false;

  bool operator==(const JointSettings&) const = default;
};

struct Joint {
  /// End A is the base, and end B is the body that it holds.
  JointEnd ends[2];
  /// A's anchor in world coordinates, if A is the world.
  Vec3d worldAnchor{};
  /// The axes of translation, in A's body frame. They differ from the axes of rotation only for a wheel.
  Quat translationFrame = Quat::identity();
  /// The target rotation of the rows that constrain JointCoordinate::orientation.
  Quat target = Quat::identity();
  JointSettings settings;
  Id firstRow = noId;
  /// A hash of the locks and the kinds of row. Joints with the same key can share a SIMD batch.
  uint64_t batchKey = 0;

  /// The forces and torques of the locks in the last substep, kept for warm starting.
  float lockForces[jointAxisCount] = {};
  /// The mean force on B over the last step, and the mean torque about B's anchor.
  Vec3 force{}, torque{};
  /// The twist angle of a joint with `hingeLocks`, in radians, including whole turns.
  float unwrappedAngle = 0;
  /// Whether a step has ever left the joint visibly open. See solver/direct/choice.h.
  bool wasStretched = false;

  /// The joint's index in IslandSet::joints, or noId while it is not being solved.
  int constraint = noId;
  /// The count of joints that the world had made with this one, or zero while the record is free.
  int32_t generation = 0;
  Id next = noId;

  bool unwrapsAngle() const { return (settings.locks & ~linearLocks) == hingeLocks; }

  /// Returns the rotation of A's joint frame in A's body frame, with the steering applied.
  Quat steeredRotation() const {
    if (settings.steering == 0) return ends[0].rotation;
    return fromRotationVector(rotate(translationFrame, {0, settings.steering, 0})) * ends[0].rotation;
  }
};

}  // namespace engine
