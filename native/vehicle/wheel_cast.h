// Finds the ground under a wheel, by lowering a cylinder along the strut until it touches something. Unlike a ray, it
// meets a kerb with the front of its tread, and bridges a crack.
#pragma once

#include "model/placement.h"

namespace engine {

/// A surface is no ground if the cosine between its normal and the strut is below this, which is that of 75°.
constexpr float leastGroundCosine = 0.25F;

struct WheelHit {
  /// How far above its rest position the wheel touches, in metres.
  float compression;
  /// The normal points out of the ground, along the world's axes.
  Vec3 normal{};
  Id body = noId;
  Id collider = noId;
  int triangle = noId;
};

/// One wheel's search. Its working frame has its origin at the wheel's rest position.
struct WheelCast {
  Vec3d origin;
  /// The columns are the axle, the strut's upward direction and the heading.
  Mat3 axes;
  float radius, halfWidth;
  /// The compression at the bump stop. A one-way collider counts only below that, so it never pops a vehicle up.
  float travel;
  /// The compression at which the cast begins. Whatever the wheel overlaps there is passed over.
  float top;
  /// The compression at which the cast ends.
  float bottom;
  /// The highest hit so far.
  WheelHit hit{-infinity};
  /// The AABB that the cast sweeps.
  Aabb swept{};

  /// Works out `swept`. Call it before castAt(), and again after a change of `top`.
  void begin();
  /// Replaces `hit` if the wheel touches this collider higher up. The order of the calls makes no difference.
  void castAt(const Model& model, Id body, Id collider);
  /// The solver takes the ground to be the plane of `hit`. If that plane would reach the bump stop once the wheel has
  /// moved, this returns how much lower the ground really is there, as it is past the top of a hump. Otherwise it is 0.
  float overstatementAfter(const Model& model, const Vec3& move) const;
};

}  // namespace engine
