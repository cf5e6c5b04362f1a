// The space that a collider of water fills. Its surface is a plane: the face of a box that points most nearly up, so
// that a river can run downhill, or else the level plane through the shape's highest point.
#pragma once

#include "model/placement.h"

namespace engine {

struct WaterVolume {
  WaterVolume(const Model& model, Id bodyIndex, Id colliderIndex);

  /// Returns a point of the world in the water's frame, where y is the height above the surface.
  Vec3 toLocal(const Vec3d& point) const {
    const Vec3d offset = point - origin;
    return Vec3(Vec3d{dot(Vec3d(axes.x), offset), dot(Vec3d(axes.y), offset), dot(Vec3d(axes.z), offset)});
  }
  /// Returns how far a point within `bounds` is outside the shape, in metres. The point is in the water's frame.
  float distanceOutside(const Vec3& point) const;
  /// Returns the velocity of the water at a point of the world: its current, and the motion of its body.
  Vec3 velocityAt(const Model& model, const Vec3d& point) const;

  Id body, collider;
  /// The water's frame has its origin on the surface, and the surface's normal as its y axis.
  Vec3d origin;
  Mat3 axes;
  /// The shape and its AABB in that frame. A box or a plane fills its AABB.
  Convex shape;
  Aabb bounds;
  /// The current is along the world's axes here.
  Water water;
};

}  // namespace engine
