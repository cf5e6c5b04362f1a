// The paths that the awake bodies took in the step just solved. A path is at first the straight line from a body's old
// pose to its new one. Each impact that continuous collision deals bends it, and only the leg after the last bend is
// kept. Times are shares of the step.
#pragma once

#include "model/model.h"

namespace engine {

class Paths {
 public:
  explicit Paths(Model& model) : model_(model) {}

  /// Makes every path straight. Returns false if memory runs out.
  [[nodiscard]] bool reset() {
    legs_.clear();
    return addWokenBodies();
  }
  /// Gives a path to each body that has woken since.
  [[nodiscard]] bool addWokenBodies();

  /// Returns the time at which the body's last leg begins.
  float startOf(Id body) const { return legOf(body).start; }
  bool isBent(Id body) const { return legOf(body).isBent; }
  /// Returns how often in this step the body has given way to bodies of one type.
  int yieldCount(Id body, BodyType obstacle) const { return legOf(body).yieldCounts[int(obstacle)]; }
  int addYield(Id body, BodyType obstacle) {
    return ++legs_[model_.awake.bodies.indexOf(body)].yieldCounts[int(obstacle)];
  }
  /// Notes that `other` has pushed the body along without a blow, so that it now goes with that body's surface. Pass
  /// noId after a blow.
  void setCarrier(Id body, Id other) { legs_[model_.awake.bodies.indexOf(body)].carrier = other; }
  bool hasCarrier(Id body) const { return legOf(body).carrier != noId; }
  bool isCarried(Id a, Id b) const { return legOf(a).carrier == b || legOf(b).carrier == a; }
  /// Returns the vector from the body's centre of mass at `time`, on its last leg, to where it ends the step.
  Vec3 remainderAt(Id body, float time) const;
  /// Returns the rotation that takes the body from where it ends the step to how it was turned at `time`.
  Quat turnBack(Id body, float time) const;
  /// Returns about how far the body turns from `time` to the end of the step, in radians.
  float angleAfter(Id body, float time) const;

  /// Moves the end of a body's path by `shift`, and the body with it. Returns whether the path has to be swept again,
  /// in which case a new leg begins at `time`. A heavy body that is only nudged is spared that, unless `mustBend`.
  bool deflect(Id bodyIndex, float time, const Vec3& shift, bool mustBend);

 private:
  struct Leg {
    /// The displacement from the leg's start to the end of the step.
    Vec3 displacement;
    float start;
    /// How far the end has been moved since the leg was swept.
    float unswept;
    Id carrier;
    bool isBent;
    uint8_t yieldCounts[3];
  };

  const Leg& legOf(Id body) const { return legs_[model_.awake.bodies.indexOf(body)]; }

  Model& model_;
  /// Indexed by awakeIndex.
  Array<Leg> legs_;
};

}  // namespace engine
