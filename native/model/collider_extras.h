// What only a few colliders have: a moving surface, a one-way direction, water, or a material for each surface index.
// It is kept in the GeometryStore, where the instances of a prop share it and the other colliders pay nothing for it.
#pragma once

#include <algorithm>

#include "base/array.h"
#include "math/vector.h"

namespace engine {

struct Water {
  /// In kg/m³. It is zero if the collider is not water.
  float density = 0;
  /// The factor on the drag of real water.
  float drag = 0;
  /// The velocity of the current.
  Vec3 flow{};

  bool operator==(const Water&) const = default;
};

/// The material of the triangles that have one surface index. A negative value stands for the collider's own.
struct SurfaceMaterial {
  float friction, restitution;

  bool operator==(const SurfaceMaterial&) const = default;
};

/// The vectors are in the collider's frame, and no scale changes their lengths.
struct ColliderExtras {
  Vec3 surfaceVelocity{};
  /// The unit vector towards the side that a one-way collider blocks, or zero.
  Vec3 oneWay{};
  Water water;
  Array<SurfaceMaterial> surfaces;

  bool operator==(const ColliderExtras& other) const {
    return surfaceVelocity == other.surfaceVelocity && oneWay == other.oneWay && water == other.water &&
           std::ranges::equal(surfaces, other.surfaces);
  }
};

}  // namespace engine
