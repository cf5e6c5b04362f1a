// The routines for each pair of shape types, which collide() chooses between. Each has the contract of collide(), and
// expects the patch's count to be zero.
#pragma once

#include "collide/distance.h"
#include "collide/patch.h"

namespace engine {

/// The sine of the widest angle at which two sides may touch along a line.
constexpr float parallelSine = 0.1F;

float collidePlane(const Convex& plane, const Convex& other, float margin, ContactPatch& patch);
/// Collides spheres and capsules, in any combination.
float collideRounds(const Convex& a, const Convex& b, float margin, ContactPatch& patch);
/// `solid` is a box, or a cylinder whose section is a circle.
float collideWithSphere(const Convex& solid, const Convex& sphere, float margin, ContactPatch& patch);
/// Collides two boxes by the separating axis test (SAT). The first box's faces win a tie.
float collideBoxes(const Convex& a, const Convex& b, float margin, ContactPatch& patch);
/// Collides any pair that has no plane, by GJK and feature clipping.
float collideConvexes(const Convex& a, const Convex& b, float margin, const Vec3& guess, ContactPatch& patch,
                      SimplexCache* cache = nullptr);

/// Builds the patch around the closest points, which must be within the margin, and returns the separation.
float buildPatch(const Convex& a, const Convex& b, Separation nearest, float margin, ContactPatch& patch);

/// The closest points of two segments, as parameters from -1 to 1. Each segment is given by its centre and the vector
/// from there to one end.
struct SegmentParameters {
  float a, b;
};
SegmentParameters nearestOnSegments(const Vec3& centerToCenter, const Vec3& halfA, const Vec3& halfB);

/// Appends a point if it is within the margin. The point is written either way, to avoid a branch, so there must be
/// room.
inline void addWithin(float margin, const ContactPoint& point, ContactPoint* points, int& count) {
  points[count] = point;
  count += int(point.separation <= margin);
}

/// Turns the patch of A against B into the patch of B against A.
inline void reverse(ContactPatch& patch) {
  for (int i = 0; i < patch.count; ++i) patch.points[i].position -= patch.normal * patch.points[i].separation;
  patch.normal = -patch.normal;
}

}  // namespace engine
