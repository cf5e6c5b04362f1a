// The bodies that a step visits, packed densely. Slot 0 stands for every body that is static or asleep: it never
// moves, so code that reads a body's motion needs no branch.
#pragma once

#include "base/state.h"
#include "model/body.h"

namespace engine {

/// A linear and an angular vector, each loaded in one piece. The fourth lanes are zero.
struct Twist {
  Float4 linear, angular;
};

/// How a body moved in the last step.
struct alignas(16) Travel {
  /// Of the centre of mass.
  Vec3 shift;
  /// The farthest that turning moved any point of the surface.
  float swing;
};

struct AwakeBody {
  Quat previousRotation;
  /// For the next step only.
  Vec3 force;
  Id body;
  Vec3 torque;
  /// How long the body has been slow enough to sleep.
  float restTime;
  /// How much farther it can travel before its bounds in the broad phase need a look.
  float boundsSlack;
  /// A bit for each colour that one of its constraints has.
  uint32_t colors;
  /// A kinematic body on its way to a target stops once it is there. Counts the steps begun until it does.
  uint8_t stepsToStop;
  /// It is pressed so far into scenery that even a slow move could take it through.
  bool pressed;
  /// Its last sweep did not let it move at all.
  bool isStuck;
};

/// What integration found out about a body, for the stages after it.
namespace notice {
constexpr uint8_t fast = 1;
constexpr uint8_t mayLeaveBounds = 2;
constexpr uint8_t cameToRest = 4;
constexpr uint8_t notFinite = 8;
}  // namespace notice

class AwakeBodies {
 public:
  /// By slot.
  Array<AwakeBody> records;
  Array<Twist> velocities;
  Array<Travel> travels;
  /// How far each has got from its marker, and in the last linear lane for how long it has kept near. See RestTest.
  Array<Twist> leads;
  Array<uint8_t> notices;
  /// Zeroed when a body or a constraint comes, goes or changes its place. Whoever keeps what follows from those leaves
  /// a number here that it has never left before, so that a restored state is not mistaken for the present one.
  uint64_t stamp = 0;
  /// Counts the bodies that have come or gone. It is no part of a snapshot.
  uint32_t turnover = 0;

  int count() const { return max(records.size() - 1, 0); }
  /// Awake slots run from 1 up to this.
  int slotLimit() const { return records.size(); }
  int slotOf(Id body) const { return slots_[body]; }
  bool contains(Id body) const { return slots_[body] != 0; }

  /// Makes room for `more` awake bodies, and a slot number for each id below `idLimit`.
  [[nodiscard]] bool reserve(int more, Id idLimit);

  /// At rest. Needs room reserved.
  void add(Id body, const Quat& rotation);
  void remove(Id body);

  /// Calls `visit(slot)` for each body with this notice, in order.
  template <class Visit>
  void forEachWith(uint8_t flag, Visit&& visit) const {
    for (int slot = 1; slot < notices.size(); ++slot) {
      if ((notices[slot] & flag) != 0) visit(slot);
    }
  }

  void registerState(StateRegistry& state);

 private:
  void append(Id body, const Quat& rotation);

  /// By body.
  Array<int> slots_;
};

}  // namespace engine
