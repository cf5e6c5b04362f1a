#pragma once

#include "base/id.h"
#include "geometry/shape.h"
#include "math/coarse_aabb.h"
#include "math/quaternion.h"

namespace engine {

/// How the friction or restitution of two colliders is combined. If their rules differ, the one that is later in this
/// list wins, which follows the order in glTF's physics extension.
enum class CombineRule : uint8_t { byDefault, geometricMean, multiply, maximum, minimum, average };

struct Material {
  float friction = 0.5F;
  float restitution = 0;
  /// The torque that resists rolling, divided by the normal force and the radius.
  float rollingResistance = 0;
  CombineRule frictionRule = CombineRule::byDefault;     ///< defaults to the geometric mean
  CombineRule restitutionRule = CombineRule::byDefault;  ///< defaults to the maximum

  bool operator==(const Material&) const = default;
};

/// A collision filter. Each field is a set of layers, with one bit for each layer. See interactionOf().
struct Filter {
  uint64_t groups = 1;
  uint64_t collidesWith = ~uint64_t(0);

  bool operator==(const Filter&) const = default;
};

struct Collider {
  /// The type, size and half height are as in Shape. They include the collider's own scale but not the body's.
  ShapeType type = ShapeType::sphere;
  /// Water is a sensor too, so it blocks nothing and has no mass.
  bool sensor = false;
  /// These tell what `extras` holds, without a look at it.
  bool isConveyor : 1 = false;
  bool isOneWay : 1 = false;
  bool isWater : 1 = false;
  bool hasSurfaces : 1 = false;
  Vec3 size{};
  float halfHeight = 0;
  /// The index in the GeometryStore of a hull or a mesh, or noId for a primitive.
  Id geometry = noId;
  /// The offset and rotation are in the body's frame, before the body's scale is applied.
  Vec3 offset{};
  Quat rotation = Quat::identity();
  float density = 1000;
  Filter filter;
  Material material;
  /// The AABB in the body's frame, with the body's scale applied. It is derived with the body's mass, and is boundless
  /// for a plane or a mesh.
  CoarseAabb aabb{};
  /// The index in the GeometryStore of the collider's ColliderExtras, or noId. See model/surface.h.
  Id extras = noId;

  /// A body's colliders form a linked list in the order of creation. The first one's `previous` is the last one.
  Id previous = noId;
  Id next = noId;

  /// Planes and meshes enclose nothing, so they cannot be part of a dynamic body.
  bool hasVolume() const { return type != ShapeType::plane && type != ShapeType::mesh; }
};

static_assert(sizeof(Collider) == 112);

}  // namespace engine
