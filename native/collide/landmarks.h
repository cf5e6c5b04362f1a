// What the distance search knows of a core besides its support: how large it is, and where its likely normals are.
#pragma once

#include "collide/core.h"

namespace engine {

inline bool isCurved(const Shape& shape) {
  return shape.type == ShapeType::ellipsoid || shape.type == ShapeType::cylinder || shape.type == ShapeType::cone;
}

/// Half the sides of the box around the core, along its own axes. A triangle counts as flat and endless.
Vec3 halfSizeOf(const Shape& shape);
float halfThicknessOf(const Shape& shape);
Vec3d centerOf(const Core& core);

/// The normal, of any length, of the face of a triangle or hull that `point` is farthest in front of.
Vec3d faceTowards(const Core& core, const Vec3d& point);

/// Turns a unit direction on to the normal of a triangle, a box's face or a cylinder's cap, and returns whether one was
/// near. A hull's face would cost as much to find as it saves.
bool alignWithFace(const Core& core, Vec3d& direction);

/// Takes a normal that alignWithFace() found, and a point in the plane of that face. On a solid the point must also be
/// `inset` from the sides.
bool isOnFace(const Core& core, const Vec3d& normal, const Vec3d& point, float inset);

/// Directions along which a shape has long edges: a triangle's three, or the longest axis. Returns how many.
int longEdges(const Core& core, Vec3d* edges);

}  // namespace engine
