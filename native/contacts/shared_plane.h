// A body that lies on a plane of several pieces meets that plane, whatever the gaps and chamfers beneath it.
//
// A crate that slides over a deck is about to touch the next board's side or chamfer. It never will, because the board
// is wholly under the plane of the crate's bottom, and other boards hold the crate up in that plane. So a contact is a
// ghost if a face of either shape separates the two, and another pair of pieces touches along that face's normal at the
// same level. The width of the gap plays no part: a body that can drop or tip into it leaves the plane, and then hits.
#pragma once

#include "contacts/ghost_collisions.h"

namespace engine {

/// A face of A or B that separates the two, or nearly, along a normal other than their patch's.
struct SharedPlane {
  /// The normal points from A to B.
  Vec3 normal;
  /// The normal of the patch that the plane would replace.
  Vec3 patchNormal;
  /// How far B is above A along the normal.
  float gap;
  bool faceIsB;
  /// Another pair that is more than this far apart does not hold B clear of A.
  float farthestSupport;
  /// The angle, in radians, by which that pair's normal may differ.
  float mostTilt;

  /// Returns whether a piece under the plane and a piece over it touch along its normal.
  bool isHeldBy(const Placed& under, const Convex& over) const;
  bool isHeldBy(const Convex& under, const Convex& over) const;
  /// Gives the patch the plane's normal, and drops the points at which B is not over A.
  void flatten(const ColliderPair& pair, ContactPatch& patch) const;
};

/// A point of contact lies on a few faces of each shape. Any beyond this number are left out.
constexpr int maxSharedPlanes = 6;

/// Writes the planes that could make a patch a ghost, and returns their number, which is zero for most patches.
/// B may have sunk into them by up to `deepest` metres.
int findSharedPlanes(const ColliderPair& pair, const ContactPatch& patch, float deepest, SharedPlane* planes);

}  // namespace engine
