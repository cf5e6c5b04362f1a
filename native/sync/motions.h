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

/// What it takes to draw a body, of all that a step changes.
struct Motion {
  Vec3d position;
  /// It is multiplied as a row, so no integer may follow it: that would pass for a denormal, which is slow.
  Vec3 shift;
  Quat rotation;
  Quat previousRotation;
  Id body;
};

/// The rest of it. The roll of the awake has one for each, and the replica adopts it only when it has changed.
struct RollEntry {
  Vec3 scale;
  Id body;
  Vec3 center;
  int32_t generation;
};

/// A view, which a loop can keep in registers.
struct Places {
  std::span<const int> byBody;

  /// -1 unless the report has the last word on the body.
  int of(Id body) const { return size_t(body) < byBody.size() ? byBody[size_t(body)] : -1; }
};

struct Motions {
  /// Both by place in the report. The host copies in the second.
  Array<RollEntry> roll;
  Array<Motion> byPlace;
  Array<int> placesByBody;
  /// The places whose bodies have been adopted since the report came. There is room for all.
  Array<int> taken;
  /// The turnover of the replica's awake bodies when they were last found to be just those on the roll.
  int64_t agreedAt = -1;

  Places places() const { return {placesByBody.span()}; }
};

}  // namespace engine
