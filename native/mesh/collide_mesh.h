// Contacts with a mesh, free of the bumps that its inner edges would give.
//
// Most triangles are settled four at a time, by clipping the body's nearest feature to them (face_clip.h). The rest go
// through collide(). Then, deepest first, a contact is dropped if its part of the mesh is hidden behind the plane of
// one already kept: the body cannot get there without passing that plane. This needs no topology, so it also smooths
// T-junctions and the buried sides of blocks.
#pragma once

#include "collide/patch.h"
#include "mesh/placed_mesh.h"

namespace engine {

/// A triangle near the body, and how they touch.
struct MeshContact {
  Vec3 corners[3];
  Vec3 faceNormal;  ///< toward the body's centre
  Vec3 normal;
  /// Of the deepest point, or only a lower bound until the contact is settled.
  float separation;
  int firstPoint, pointCount;  ///< in MeshScratch::points
  Id next;                     ///< in its group
  /// A bit for each edge that is sharp on the side of the centre, and on the other.
  uint8_t sharpNear, sharpFar;
  /// A bit for each corner of the face, edge or vertex that touches. None if only the points are known.
  uint8_t touching;
  bool underCenter;
};

/// Contacts of about one normal, which make one patch. The plane is that of the deepest.
struct ContactGroup {
  Vec3 normal;
  Vec3 point;  ///< on the mesh
  float separation;
  Id first;
};

/// Working memory that is kept between calls so that they seldom allocate. It carries no state.
struct MeshScratch {
  struct Turn {
    float rank;
    Id contact;
  };

  Array<MeshContact> contacts;
  Array<ContactPoint> points;
  /// Contacts that are settled, and triangles that matter only if those leave room for doubt.
  Array<Turn> settled, doubtful;
  Array<ContactGroup> groups;
  Array<ContactPoint> groupPoints;
  /// For tests: how many triangles have gone through collide().
  int64_t searches = 0;
};

/// Appends a patch for each direction in which `b`, which is not a plane, is nearer to the mesh than `margin`.
/// Returns a lower bound on their separation. If memory is refused, some contacts are left out.
float collideMesh(const PlacedMesh& a, const Convex& b, float margin, MeshScratch& scratch, Array<Patch>& patches);

}  // namespace engine
