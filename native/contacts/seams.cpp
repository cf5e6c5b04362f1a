#include "contacts/seams.h"

#include "collide/collide.h"
#include "collide/distance.h"
#include "mesh/contact_merger.h"

namespace engine {
namespace {

/// A gap no wider than this is a seam.
constexpr float widestCrack = slop;
/// How far a probe stands off the surface: enough to clear a crack, and too little to meet much else.
constexpr float probeReach = 4 * widestCrack;
/// In radians. A normal that is off by less turns 10 m/s into a bump of 5 mm/s.
constexpr float harmlessTilt = 5e-4F;
/// A collider keeps the points that are this far beyond its rim. That outlasts the slack of the neighbour's contact, so
/// the neighbour has taken the body's weight before this one lets go.
constexpr float handOver = 2 * Seams::slack;

/// The plane that touches a collider where it is nearest to a point.
struct Tangent {
  Vec3 point{};
  Vec3 normal{};
  /// From the point. Negative inside a solid.
  float distance = infinity;

  float heightOf(const Vec3& other) const { return dot(other - point, normal); }
};

/// Finds nothing that is beyond `range`. A triangle has two sides, and the one that counts is that of `eye`.
Tangent tangentNear(const Placed& placed, const Vec3& point, float range, const Vec3& eye) {
  const Convex probe{
      {.type = ShapeType::sphere, .size = {}, .halfHeight = 0, .hull = nullptr}, Mat3::identity(), point};
  Tangent nearest;
  const auto measure = [&](const Convex& convex) {
    const Separation gap = separation(convex, probe, range);
    if (gap.distance > range || gap.distance >= nearest.distance) return;
    nearest = {gap.pointA, gap.normal, gap.distance};
    if (convex.shape.type != ShapeType::triangle) return;
    const Vec3* corners = convex.shape.corners;
    const Vec3 face = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    // A probe that lies in the triangle's plane has no side of its own.
    if (gap.distance < depthTie || lengthSquared(cross(face, gap.normal)) < square(harmlessTilt)) {
      nearest.normal = face * mulSign(1, dot(face, eye - gap.pointA));
    }
  };
  if (placed.isMesh()) {
    placed.asMesh().forEachTriangle(Bounds::around(point, uniform(range)),
                                    [&](const Vec3* corners, int) { measure(triangleAt(corners)); });
  } else {
    measure(placed.asConvexNear({point, range}));
  }
  return nearest;
}

/// Looks among A's neighbours for one that covers the place where a patch touches A.
class SeamSearch {
 public:
  SeamSearch(const Meeting& meeting, const Patch& patch) : meeting_(meeting), normal_(patch.normal) {
    for (const ContactPoint& point : std::span(patch.points, size_t(patch.count))) {
      spot_ += (point.position - normal_ * point.separation) / float(patch.count);
    }
  }

  Bounds bounds() const { return Bounds::around(spot_, uniform(widestCrack)); }
  bool hasFound() const { return found_ != noId; }
  /// A's surface at the seam, as it is with its covered sides taken away.
  const Tangent& surface() const { return surface_; }

  void consider(Id id, const Placed& neighbour) {
    const Vec3 eye = meeting_.centerOfB();
    Tangent theirs = tangentNear(neighbour, spot_ + normal_ * probeReach, probeReach + widestCrack, eye);
    // Where four tiles meet, the one under the probe knows best.
    const float distance = theirs.distance;
    if (distance == infinity || std::pair(distance, id) > std::pair(distance_, found_)) return;
    // Of a body that has sunk deep, the probe's nearest way out is back through the seam.
    if (distance < 0 && dot(theirs.normal, normal_) < -0.5F) theirs = tangentNear(neighbour, eye, farAway, eye);
    if (!differs(theirs.normal) || tangentNear(neighbour, spot_, widestCrack, eye).distance == infinity) return;

    // A second probe, over the seam, finds how A goes on from there: level, as a ramp, or as a wall after all.
    const Vec3 seam = spot_ - theirs.normal * theirs.heightOf(spot_);
    const Tangent own = tangentNear(meeting_.a, seam + theirs.normal * probeReach, 2 * probeReach, eye);
    const bool isStep = own.heightOf(seam) < -flushHeight;
    if (own.distance == infinity || isStep || !differs(own.normal)) return;
    surface_ = own;
    distance_ = distance;
    found_ = id;
  }

 private:
  bool differs(const Vec3& normal) const { return lengthSquared(normal - normal_) > square(harmlessTilt); }

  const Meeting& meeting_;
  const Vec3 normal_;
  /// On A, amid the patch's points.
  Vec3 spot_{};
  Tangent surface_;
  float distance_ = infinity;
  Id found_ = noId;
};

}  // namespace

Patch patchOnPlane(const Vec3& point, const Vec3& normal, const Convex& convex) {
  const Shape plane{.type = ShapeType::plane, .size = {1, 1, 1}, .halfHeight = 0, .hull = nullptr};
  const Vec3 tangent = perpendicular(normal);
  Patch patch;
  collide({plane, {tangent, normal, cross(tangent, normal)}, point}, convex, speculativeDistance, {}, patch);
  return patch;
}

bool Seams::smooth(const Meeting& meeting, Patch& patch) const {
  const Vec3d& origin = model_.bodies[meeting.bodyB].position;
  const Filter& filter = model_.colliders[meeting.colliderB].filter;
  SeamSearch search(meeting, patch);
  const auto visitBody = [&](Id body) {
    const Id contact = body == meeting.bodyA ? noId : contacts_.find(body, meeting.bodyB);
    if (contact != noId && contacts_[contact].ignored) return;
    const Body& scenery = model_.bodies[body];
    const auto around = [&] { return search.bounds(); };
    forEachColliderNear(model_, scenery, origin, around, [&](Id id, const Collider& collider) {
      if (id == meeting.colliderA || collider.sensor || !collider.filter.meets(filter)) return;
      search.consider(id, place(model_, scenery, collider, origin));
    });
  };
  for (const TreeKind kind : {TreeKind::fixed, TreeKind::kinematic}) {
    if (broadphase_.tree(kind).count() > 0) broadphase_.tree(kind).query(toWorld(search.bounds(), origin), visitBody);
  }
  if (!search.hasFound()) return false;

  const Patch whole = patchOnPlane(search.surface().point, search.surface().normal, meeting.b);
  patch.normal = whole.normal;
  patch.count = 0;
  for (const ContactPoint& point : std::span(whole.points, size_t(whole.count))) {
    // A point that is far down and not in A hangs over an edge that is real.
    const float range = point.separation < -slop ? flushHeight : handOver;
    const Vec3 foot = point.position - whole.normal * point.separation;
    if (tangentNear(meeting.a, foot, range, point.position).distance != infinity) patch.points[patch.count++] = point;
  }
  return true;
}

}  // namespace engine
