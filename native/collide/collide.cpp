#include "collide/collide.h"

#include "collide/core.h"
#include "collide/pairs.h"

namespace engine {
namespace {

bool isBoxOrRoundCylinder(const Shape& shape) {
  return shape.type == ShapeType::box || (shape.type == ShapeType::cylinder && shape.size.x == shape.size.z);
}

}  // namespace

float collide(const Convex& a, const Convex& b, float margin, const Vec3& guess, ContactPatch& patch,
              SimplexCache* cache) {
  const ShapeType typeA = a.shape.type;
  const ShapeType typeB = b.shape.type;
  patch.count = 0;
  bool reversed = false;
  float separation;
  if (typeA == ShapeType::plane || typeB == ShapeType::plane) {
    reversed = typeA != ShapeType::plane;
    separation = collidePlane(reversed ? b : a, reversed ? a : b, margin, patch);
  } else if (typeA == ShapeType::box && typeB == ShapeType::box) {
    reversed = lengthSquared(b.shape.size) > lengthSquared(a.shape.size);
    separation = collideBoxes(reversed ? b : a, reversed ? a : b, margin, patch);
  } else if (isRound(a.shape) && isRound(b.shape)) {
    separation = collideRounds(a, b, margin, patch);
  } else if (typeA == ShapeType::sphere ? isBoxOrRoundCylinder(b.shape)
                                        : typeB == ShapeType::sphere && isBoxOrRoundCylinder(a.shape)) {
    reversed = typeA == ShapeType::sphere;
    separation = collideWithSphere(reversed ? b : a, reversed ? a : b, margin, patch);
  } else {
    separation = collideConvexes(a, b, margin, guess, patch, cache);
  }
  if (reversed) reverse(patch);
  return separation;
}

}  // namespace engine
