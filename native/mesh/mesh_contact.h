// What the stages of mesh contact pass to each other: the body, and its contact with each triangle near it.
#pragma once

#include "base/array.h"
#include "base/id.h"
#include "collide/convex.h"
#include "collide/patch.h"
#include "geometry/tolerances.h"

namespace engine {

/// Two surfaces whose heights differ by less than this, in metres, are flush and make no step.
constexpr float flushHeight = slop / 5;

/// A triangle is skipped if it cannot be this much deeper than a contact that faces the same way. It is scaled down
/// for a small shape.
constexpr float negligibleDepth = slop / 5;

/// The convex body, with the measures of it that the stages share.
struct MeshBody {
  MeshBody(const Convex& convex, float margin);

  const Convex& convex;
  float margin;
  Vec3 center;
  /// The radius is measured from the body's position.
  float boundingRadius;
  float innerRadius;
  /// A penetration below this is too small to have passed through the body.
  float shallow;
  /// This is `negligibleDepth`, scaled for the shape.
  float tolerance;
  /// The rest of the body's surface rises steeply from its supporting feature.
  bool steep;
  /// The body's supporting feature changes with every change of direction.
  bool curved;
};

/// What clipping has shown about a triangle, which decides whether it needs GJK.
enum class ClipResult : uint8_t {
  complete,  ///< The clipped points are the contact.
  partial,   ///< The clipped points are sound, but the body may be deeper beside them.
  clear,     ///< There are no points, and none was missed unless the surface bends sharply.
  doubtful,  ///< The points, if there are any, say nothing about the body's deepest.
  fine,      ///< The triangle is rough and far smaller than the body, and was not clipped.
  unsound,   ///< The body is deep, or is beside an active edge, so its way out may not be along the face's normal.
};

/// What a contact's normal and depth stand for.
enum class ContactKind : uint8_t {
  face,      ///< The body's deepest point is over the triangle.
  edge,      ///< The closest points are on an edge or a vertex of the triangle.
  sunken,    ///< The body has sunk through the face, and is deeper behind its plane somewhere else.
  fragment,  ///< The points are over the triangle, but the body is deeper behind its plane somewhere else.
};

/// A triangle near the body, and the body's contact with it.
struct MeshContact {
  static constexpr uint8_t wholeFace = 0b111;

  Vec3 corners[3];
  /// The triangle's normal, on the side of the body's centre.
  Vec3 faceNormal;
  Vec3 normal;
  /// A lower bound on the separation.
  float bound;
  /// The separation of the deepest point.
  float separation;
  /// The separation of the lone triangle, if GJK has found it. It is above `separation` if the body could leave
  /// sideways.
  float loneSeparation;
  /// The contact's range in MeshContacts::points.
  int firstPoint, pointCount;
  /// The triangle's leaf and lane, from locationAt().
  int location;
  /// The next contact in the same group.
  Id next;
  /// These have a bit for each active edge within the body's bounding sphere: on the side of the triangle that faces
  /// the body's centre, and on the other side.
  uint8_t activeEdgesNear, activeEdgesFar;
  /// This has a bit for each corner of the triangle's face, edge or vertex that the body's deepest point touches. It is
  /// zero if the points were only clipped and the deepest point is somewhere else.
  uint8_t touching;
  ClipResult clipResult;
  ContactKind kind;

  bool hasActiveEdge() const { return (activeEdgesNear | activeEdgesFar) != 0; }
  /// Returns whether the body touches an active edge, or a vertex at the end of one.
  bool touchesActiveEdge() const;
  /// Returns a bit for each edge that the body touches.
  int touchingEdges() const;
};

struct MeshContacts {
  Array<MeshContact> list;
  Array<ContactPoint> points;
  /// Working memory for the highest vertex of each fine leaf under the body.
  Array<ContactPoint> peaks;

  std::span<const ContactPoint> pointsOf(const MeshContact& contact) const {
    return {points.data() + contact.firstPoint, size_t(contact.pointCount)};
  }
  const ContactPoint& deepestOf(const MeshContact& contact) const;
};

}  // namespace engine
