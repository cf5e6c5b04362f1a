// In a replica (see world/world_replica.cpp), the awake bodies as the world that steps last reported them.
//
// By the next frame all of that has left the cache, so a body costs the host what memory is touched for it. Laying it
// over the model and drawing it from there touches four times what drawing from the report does. So it is drawn from
// the report, and adopted only when the host asks about it.
#pragma once

#include "base/array.h"
#include "base/id.h"
#include "math/quaternion.h"

namespace engine {

/// All that it takes to draw a body.
struct Motion {
  Vec3d position;
  Quat rotation;
  Quat previousRotation;
  Vec3 shift;
  Vec3 scale;
  Vec3 center;
  Id body;
};

/// A view, which a loop can keep in registers.
struct Places {
  std::span<const int> byBody;

  /// -1 unless the report has the last word on the body.
  int of(Id body) const { return size_t(body) < byBody.size() ? byBody[size_t(body)] : -1; }
};

struct Motions {
  /// The body at each place in the report.
  Array<Id> bodies;
  Array<int> placesByBody;
  /// The places whose bodies have been adopted since the report came. There is room for all.
  Array<int> taken;
  /// The turnover of the replica's awake bodies when they were last found to be just those on the roll.
  int64_t agreedAt = -1;
  /// The host copies in a stretch of the report at a time, from this place on.
  Array<Motion> stretch;
  int firstPlace = 0;

  Places places() const { return {placesByBody.span()}; }
};

}  // namespace engine
