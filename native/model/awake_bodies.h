// The awake bodies, packed into dense arrays so that a step visits no others. A body's position in these arrays is its
// awake index. Awake index 0 is a dummy that stands for every static or sleeping body. It never moves, so code that
// reads a body's motion needs no branch.
#pragma once

#include "base/state.h"
#include "model/body.h"

namespace engine {

/// A linear and an angular vector, such as a body's velocity. Each loads as one SIMD vector, whose fourth lane is zero.
struct Twist {
  Float4 linear, angular;
};

/// How a body moves in one step.
struct alignas(16) StepDelta {
  /// The displacement of the centre of mass, in metres.
  Vec3 translation;
  /// The farthest that the rotation moved any point of the surface, in metres.
  float rotationalSweep;
};

/// Returns a bound on how far any two points of two bodies move against each other. Translations subtract, so that
/// bodies that move together keep their manifolds. Rotational sweeps add.
inline float travelBetween(const StepDelta& a, const StepDelta& b) {
  return length(b.translation - a.translation) + (a.rotationalSweep + b.rotationalSweep);
}

/// The state of the test for rest, as translations and rotation vectors. See solver/rest.h.
struct SleepDrift {
  /// From the body's smoothed pose to its true one. The fourth linear lane is how long it has been slow, in seconds.
  Twist lag;
  /// From where its rest began to its smoothed pose.
  Twist drift;
};

struct AwakeBody {
  /// The rotation before the last step.
  Quat previousRotation;
  /// The force and the torque act in the next step only.
  Vec3 force;
  Id body;
  Vec3 torque;
  /// How long the body has been slow enough to sleep, in seconds.
  float restTime;
  /// How much farther the body can go, beyond its forecast, before the broad phase must check its fat AABB.
  float aabbClearance;
  /// How far the body may close on a neighbour in this step, in metres. See contacts/look_ahead.h.
  float lookAhead;
  /// The mass and inertia that water adds in this step, as a multiple of the body's own. See water/buoyancy.h.
  float addedMassRatio;
  /// Has a bit set for each graph colour that one of the body's constraints uses.
  uint32_t colors;
  /// Counts down at the start of each step, and stops the body on reaching zero. World::moveTo() sets it so that a
  /// kinematic body stops at its target.
  uint8_t stepsToStop;
  /// One of the body's contacts has Contact::needsSweep set.
  bool needsSweep;
  /// Zero, unless the body's joints were solved directly in the latest step. Then it is a hash that the bodies of its
  /// assembly share. See solver/direct/choice.h.
  uint16_t assembly;
  /// The substeps that the body's island needs for its sake, or 0 if the world's least number is enough.
  uint16_t substeps;
};

/// Flags that integration sets on a body, for the later stages of the step.
namespace bodyFlag {
/// The body has moved far enough to tunnel, or has `mustSweep`.
constexpr uint8_t fast = 1;
/// The body has used up its `aabbClearance`.
constexpr uint8_t mayLeaveAabb = 2;
/// The body has just rested for long enough to sleep.
constexpr uint8_t cameToRest = 4;
/// The body's motion became NaN or infinite.
constexpr uint8_t notFinite = 8;
/// The body's path must be swept even if it is as forecast, for a contact's sake or because it is a bullet.
constexpr uint8_t mustSweep = 16;
/// The body's path has left the fat AABB for which its pairs were found.
constexpr uint8_t leftAabb = 32;
/// The body is fast and may have left its forecast, but not its fat AABB.
constexpr uint8_t strayed = 64;
}  // namespace bodyFlag

class AwakeBodies {
 public:
  /// These six arrays are indexed by awake index.
  Array<AwakeBody> records;
  Array<Twist> velocities;
  /// The motion of the last step, and the one that is expected of the present step. See broadphase/forecast.h.
  Array<StepDelta> deltas, forecasts;
  Array<SleepDrift> sleepDrifts;
  Array<uint8_t> flags;
  /// The version of the lists of bodies and constraints, which is zeroed when an entry is added, removed or moved. A
  /// cache that is built from the lists stores a number here that it has never used before, and is stale when the
  /// number differs. A restored snapshot is thus never mistaken for the present state.
  uint64_t topologyVersion = 0;
  /// Counts the bodies that have been added or removed. Snapshots do not include it.
  uint32_t changeCount = 0;
  /// Counts the bodies that have been added since the solver last assessed the stacks.
  int arrivalCount = 0;

  int count() const { return max(records.size() - 1, 0); }
  /// Awake indices run from 1 up to, but not including, this limit.
  int indexLimit() const { return records.size(); }
  /// Returns the body's awake index, which is 0 if the body is not awake.
  int indexOf(Id body) const { return awakeIndices_[body]; }
  bool contains(Id body) const { return awakeIndices_[body] != 0; }

  /// Makes room for `more` awake bodies, whose body indices are below `idLimit`.
  [[nodiscard]] bool reserve(int more, Id idLimit);

  /// Adds a body with zero velocity. Room must have been reserved.
  void add(Id body, const Quat& rotation);
  void remove(Id body);

  /// Calls `visit(awakeIndex)` for each body that has this flag, in order of awake index.
  template <class Visit>
  void forEachWith(uint8_t flag, Visit&& visit) const {
    for (int awakeIndex = 1; awakeIndex < flags.size(); ++awakeIndex) {
      if ((flags[awakeIndex] & flag) != 0) visit(awakeIndex);
    }
  }

  void registerState(StateRegistry& state);

 private:
  friend struct StateAccess;

  void append(Id body, const Quat& rotation);

  /// Maps a body index to its awake index.
  Array<int> awakeIndices_;
};

}  // namespace engine
