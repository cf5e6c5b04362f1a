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

struct Motions {
  /// The body at each place in the report.
  Array<Id> bodies;
  /// By body. It is never cleared, so a place counts only if the body is there.
  Array<int> places;
  /// The host copies in a stretch of the report at a time, from this place on.
  Array<Motion> stretch;
  int firstPlace = 0;

  /// -1 unless the report has the last word on the body.
  int placeOf(Id body) const {
    if (uint32_t(body) >= uint32_t(places.size())) return -1;
    const int place = places[body];
    return uint32_t(place) < uint32_t(bodies.size()) && bodies[place] == body ? place : -1;
  }
};

}  // namespace engine
