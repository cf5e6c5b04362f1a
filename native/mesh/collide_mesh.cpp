#include "mesh/collide_mesh.h"

#include "base/sort.h"
#include "collide/collide.h"
#include "collide/core.h"
#include "geometry/tolerances.h"
#include "mesh/edges.h"
#include "mesh/face_clip.h"

namespace engine {
namespace {

constexpr uint8_t wholeFace = 0b111;

/// Separations this near are equal but for rounding.
constexpr float depthTie = 2e-5F;
/// A seam that is out of level by less than this is not a step.
constexpr float flushHeight = slop / 5;
/// A triangle is passed over if it cannot be this much deeper than a contact that faces the same way.
constexpr float negligibleDepth = slop / 5;
/// An edge lies across a normal if it slopes less than this: a few times the search's error on a curved surface.
constexpr float levelSlope = 0.01F;
/// Cosines of 1, 10 and 25 degrees.
constexpr float cosSame = 0.99985F;
constexpr float cosSimilar = 0.985F;
constexpr float cosRelated = 0.906F;

class MeshCollider {
 public:
  MeshCollider(const PlacedMesh& mesh, const Convex& body, float margin, MeshScratch& scratch)
      : mesh_(mesh), body_(body), scratch_(scratch), margin_(margin), lowerBound_(margin) {
    const Ball ball = innerBall(body.shape);
    const ShapeType type = body.shape.type;
    center_ = body.position + body.rotation * ball.center;
    reach_ = outerRadius(body.shape);
    shallow_ = min(speculativeDistance, 0.5F * ball.radius);
    plain_ = isRound(body.shape) || type == ShapeType::box;
    curved_ = !plain_ && type != ShapeType::hull;
  }

  float run(Array<Patch>& patches) {
    scratch_.contacts.clear();
    scratch_.points.clear();
    scratch_.settled.clear();
    scratch_.doubtful.clear();
    scratch_.groups.clear();

    const Bounds own = inflate(boundsOf(body_.shape, body_.rotation), margin_);
    const Bounds bounds{own.lower + body_.position, own.upper + body_.position};
    mesh_.forEachLeaf(bounds, [&](const MeshLeaf& leaf) { examine(leaf, bounds); });

    for (const MeshScratch::Turn& turn : inOrder(scratch_.settled)) admit(turn.contact);
    for (const MeshScratch::Turn& turn : inOrder(scratch_.doubtful)) settleDoubt(turn.contact);
    for (const MeshContact& contact : scratch_.contacts) lowerBound_ = min(lowerBound_, contact.separation);
    for (const ContactGroup& group : scratch_.groups) appendPatch(group, patches);
    return lowerBound_;
  }

 private:
  /// What is known of four triangles before the body's shape is looked at.
  struct Nearness {
    Float4 bound;        ///< on the separation, from the ball around the body
    int edgesInReach[3];  ///< as bits() gives them
    int underCenter;
  };

  static std::span<MeshScratch::Turn> inOrder(Array<MeshScratch::Turn>& turns) {
    sortBy(turns.span(), [](const MeshScratch::Turn& turn) { return turn.rank; });
    return turns.span();
  }

  Nearness nearnessOf(const Prismx4& prisms) const {
    const Vec3x4 position(body_.position);
    Nearness nearness;
    Float4 outside = 0;
    Float4 centerInset = infinity;
    for (int edge = 0; edge < 3; ++edge) {
      const Float4 inset = prisms.insetOf(position, edge);
      outside = max(outside, -inset);
      nearness.edgesInReach[edge] = bits(inset <= reach_ + margin_);
      centerInset = min(centerInset, prisms.insetOf(Vec3x4(center_), edge));
    }
    nearness.bound = sqrt(square(prisms.heightOf(position)) + square(outside)) - reach_;
    nearness.underCenter = bits(centerInset >= 0.0F);
    return nearness;
  }

  void examine(const MeshLeaf& leaf, const Bounds& bounds) {
    const Trianglex4 triangles = mesh_.trianglesOf(leaf);
    int lanes = leaf.usedLanes() & PlacedMesh::lanesMeeting(triangles, bounds);
    if (lanes == 0) return;
    const Prismx4 prisms(triangles, center_);
    const Nearness nearness = nearnessOf(prisms);
    lanes &= prisms.solid & bits(nearness.bound <= margin_);
    while (lanes != 0) {
      int served = chooseFeature(prisms, lanes);
      lanes &= ~served;
      const FaceClip clip(prisms, feature_, margin_);
      for (served &= bits(clip.lowest <= margin_); served != 0;) record(leaf, prisms, nearness, clip, popLane(served));
    }
  }

  /// Those of `lanes` for which the feature in hand has the body's deepest point and faces about the right way.
  int lanesServed(const Prismx4& prisms, int lanes) const {
    if (isRound(body_.shape)) return featureNormal_ == Vec3{} ? 0 : lanes;
    const Float4 miss = lengthSquared(prisms.normal - Vec3x4(featureNormal_));
    lanes &= bits(miss <= square(curved_ ? depthTie : 2 * sinSmooth));
    if (body_.shape.type != ShapeType::hull) return lanes;
    const Hull& hull = *body_.shape.hull;
    for (int unsure = lanes & bits(miss > square(depthTie)); unsure != 0;) {
      const int i = popLane(unsure);
      const Vec3 normal = lane(prisms.normal, i);
      const Vec3 down = mulTransposed(body_.rotation, -normal) * body_.shape.size;
      const float deepest = dot(body_.position, normal) - dot(hull.corners[farthestCorner(hull, down)], down);
      float lowest = infinity;
      for (const Vec3& corner : feature_.polygon.span()) lowest = min(lowest, dot(corner, normal));
      lanes &= ~(int(lowest > deepest + depthTie) << i);
    }
    return lanes;
  }

  /// Neighbouring triangles mostly want the same feature, so it is kept while it serves any. Returns those it serves.
  int chooseFeature(const Prismx4& prisms, int lanes) {
    if (const int served = lanesServed(prisms, lanes); served != 0) return served;
    const int first = popLane(lanes);
    featureNormal_ = lane(prisms.normal, first);
    feature_ = supportingFeature(body_, -featureNormal_);
    return 1 << first | lanesServed(prisms, lanes);
  }

  /// Takes a triangle's clipped points as its contact where they can be trusted, and else has it looked at further.
  void record(const MeshLeaf& leaf, const Prismx4& prisms, const Nearness& nearness, const FaceClip& clip, int i) {
    const Id id = scratch_.contacts.size();
    if (!scratch_.contacts.resize(id + 1)) {
      lowerBound_ = min(lowerBound_, clip.lowest[i]);
      return;
    }
    const auto bit = [i](int lanes) { return lanes >> i & 1; };
    const bool back = bit(prisms.backs) != 0;
    const int inReach =
        bit(nearness.edgesInReach[0]) | bit(nearness.edgesInReach[1]) << 1 | bit(nearness.edgesInReach[2]) << 2;
    const float clipped = clip.lowestClipped[i];
    const float lowest = clip.lowest[i];
    const Vec3 normal = lane(prisms.normal, i);
    MeshContact& contact = scratch_.contacts[id];
    contact = {.corners = {lane(prisms.triangles.a, i), lane(prisms.triangles.b, i), lane(prisms.triangles.c, i)},
               .faceNormal = normal,
               .normal = normal,
               .separation = max(lowest, nearness.bound[i]),
               .firstPoint = scratch_.points.size(),
               .pointCount = clipped <= margin_ ? clip.appendPoints(i, scratch_.points) : 0,
               .next = noId,
               .sharpNear = uint8_t(mesh_.sharpEdges(leaf, i, back) & inReach),
               .sharpFar = uint8_t(mesh_.sharpEdges(leaf, i, !back) & inReach),
               .touching = 0,
               .underCenter = bit(nearness.underCenter) != 0};

    // Beside a crease the way out may be sideways. A deep point may belong to a body that reaches round the mesh's
    // edge. A point far above the body's lowest, unless the mesh falls away smoothly, is on a spike.
    const bool creased = (contact.sharpNear | contact.sharpFar) != 0;
    const bool holdsDeepest = (creased ? clip.lowestClear[i] : clip.lowestInside[i]) <= lowest + depthTie;
    const bool level = contact.pointCount > 0 && clipped - lowest <= 2 * reach_ * sinSmooth;
    if (level && clipped >= -shallow_ && (holdsDeepest || !creased)) {
      lowerBound_ = min(lowerBound_, contact.separation);
      contact.separation = clipped;
      contact.touching = holdsDeepest ? wholeFace : 0;
    } else if (!creased && !level) {
      scratch_.doubtful.push({contact.separation, id});
      return;
    } else if (!search(contact)) {
      return;
    }
    // In a tie a face goes first, and hides the edges around it.
    const bool face = contact.touching == wholeFace;
    (face || contact.touching == 0 || isSharp(contact) ? scratch_.settled : scratch_.doubtful)
        .push({contact.separation - (face ? 5 * depthTie : 0), id});
  }

  /// The corners of the triangle's face, edge or vertex that is foremost along the normal.
  static uint8_t touchingCorners(const MeshContact& contact) {
    if (lengthSquared(cross(contact.normal, contact.faceNormal)) <= square(levelSlope)) return wholeFace;
    const Vec3* top = contact.corners;
    for (const Vec3& corner : contact.corners) top = dot(corner - *top, contact.normal) > 0 ? &corner : top;
    int touching = 0;
    for (int i = 0; i < 3; ++i) {
      const Vec3 way = contact.corners[i] - *top;
      touching |= int(square(dot(way, contact.normal)) <= square(levelSlope) * lengthSquared(way)) << i;
    }
    // All three are level in a sliver that is met from the side. Two of them span it, and say that it is no face.
    return uint8_t(touching == wholeFace ? 0b011 : touching);
  }

  static bool isSharp(const MeshContact& contact) {
    // By touching corners: the edge between two, or both edges at one.
    constexpr uint8_t edgesOf[] = {0, 0b101, 0b011, 0b001, 0b110, 0b100, 0b010, 0};
    const float side = dot(contact.normal, contact.faceNormal);
    const int sharp = (side > -sinSmooth ? contact.sharpNear : 0) | (side < sinSmooth ? contact.sharpFar : 0);
    return (sharp & edgesOf[contact.touching]) != 0;
  }

  /// Settles a contact with collide(). False if there is none.
  bool search(MeshContact& contact) {
    ++scratch_.searches;
    Patch patch;
    contact.separation = collide(triangleAt(contact.corners), body_, margin_, contact.faceNormal, patch);
    if (patch.count == 0) return false;
    contact.normal = patch.normal;
    contact.touching = touchingCorners(contact);

    // A body that is well into a surface leaves on the side of its centre, however near a triangle's edge is.
    const bool backward = contact.underCenter && dot(contact.normal, contact.faceNormal) < 0;
    if (contact.separation < -shallow_ && (backward || !isSharp(contact))) {
      contact.normal = contact.faceNormal;
      contact.touching = wholeFace;
      if (contact.pointCount > 0) {
        contact.separation = deepestOf(contact).separation;
        return true;
      }
    }
    contact.firstPoint = scratch_.points.size();
    contact.pointCount = patch.count;
    if (!scratch_.points.reserveMore(patch.count)) return false;
    for (int i = 0; i < patch.count; ++i) scratch_.points.push(patch.points[i]);
    return true;
  }

  std::span<ContactPoint> pointsOf(const MeshContact& contact) const {
    return {scratch_.points.data() + contact.firstPoint, size_t(contact.pointCount)};
  }

  const ContactPoint& deepestOf(const MeshContact& contact) const {
    const ContactPoint* deepest = pointsOf(contact).data();
    for (const ContactPoint& point : pointsOf(contact)) {
      deepest = point.separation < deepest->separation ? &point : deepest;
    }
    return *deepest;
  }

  /// How far the chosen corners rise above a group's plane, less what an error in its normal could explain.
  static float riseOver(const ContactGroup& group, const MeshContact& contact, int corners) {
    constexpr float normalError = 1e-4F;
    float rise = -infinity;
    while (corners != 0) {
      const Vec3 way = contact.corners[popLane(corners)] - group.point;
      rise = max(rise, dot(way, group.normal) - normalError * maxComponent(abs(way)));
    }
    return rise;
  }

  bool isHidden(const MeshContact& contact) const {
    if (scratch_.groups.empty()) return false;
    const ContactPoint& deepest = deepestOf(contact);
    for (const ContactGroup& group : scratch_.groups) {
      // A plane hides nothing from a part of the body that is past it already.
      const float height = dot(deepest.position - group.point, group.normal);
      if (min(height, contact.separation) < group.separation - flushHeight) continue;
      const float rise = contact.touching != 0 ? riseOver(group, contact, contact.touching)
                                               : height - deepest.separation * dot(contact.normal, group.normal);
      if (rise <= flushHeight) return true;
    }
    return false;
  }

  ContactGroup* groupFacing(const Vec3& normal, float leastCosine) const {
    for (ContactGroup& group : scratch_.groups) {
      if (dot(group.normal, normal) >= leastCosine) return &group;
    }
    return nullptr;
  }

  /// Points on a curved side that shared a normal which was not their own would stop it rolling.
  float groupCosine() const { return curved_ ? cosSame : cosSmooth; }

  void admit(Id id) {
    MeshContact& contact = scratch_.contacts[id];
    ContactGroup* group = groupFacing(contact.normal, groupCosine());
    if (group == nullptr || contact.separation < group->separation - flushHeight) {
      if (group == nullptr && (isHidden(contact) || !scratch_.groups.push({{}, {}, 0, noId}))) return;
      if (group == nullptr) group = &scratch_.groups.back();
      const ContactPoint& deepest = deepestOf(contact);
      *group = {contact.normal, deepest.position - contact.normal * deepest.separation, deepest.separation,
                group->first};
    }
    contact.next = std::exchange(group->first, id);
  }

  /// Whether a contact that faces the same way already stands for a smooth triangle.
  bool isCovered(const MeshContact& contact) const {
    for (const ContactGroup& group : scratch_.groups) {
      const float cosine = dot(group.normal, contact.faceNormal);
      // What is not in the feature of a box, a ball or a capsule rises steeply from it.
      if (plain_ && contact.pointCount == 0 && cosine >= cosSimilar) return true;
      if (cosine < cosRelated) continue;
      const float mayRise = min(group.separation - contact.separation, riseOver(group, contact, wholeFace));
      if (mayRise <= negligibleDepth) return true;
    }
    return false;
  }

  /// For a triangle that the body meets at no sharp edge. It matters where the body is between the prisms of a rounded
  /// ridge, on the tip of a spike, or over a bump that its feature misses.
  void settleDoubt(Id id) {
    MeshContact& contact = scratch_.contacts[id];
    if (isCovered(contact) || (contact.touching == 0 && !search(contact))) return;
    const bool astray = abs(dot(contact.normal, contact.faceNormal)) < cosSmooth;
    if (astray && groupFacing(contact.faceNormal, cosRelated) != nullptr) {
      if (isHidden(contact)) return;
      turn(contact, contact.faceNormal);
    }
    admit(id);
  }

  /// A round body's points slide over its surface to stay under its core, or else they would stop it rolling.
  void turn(MeshContact& contact, const Vec3& normal) const {
    const Vec3 slide = (contact.normal - normal) * coreRadius(body_.shape);
    for (ContactPoint& point : pointsOf(contact)) point.position += slide;
    contact.normal = normal;
  }

  void appendPatch(const ContactGroup& group, Array<Patch>& patches) const {
    Array<ContactPoint>& points = scratch_.groupPoints;
    points.clear();
    if (!points.reserve(scratch_.points.size())) return;
    // The outermost point goes first and so wins a tie for deepest. One in the middle would waste a place.
    int outermost = 0;
    float farthest = 0;
    for (Id id = group.first; id != noId; id = scratch_.contacts[id].next) {
      turn(scratch_.contacts[id], group.normal);
      for (const ContactPoint& point : pointsOf(scratch_.contacts[id])) {
        const float distance = lengthSquared(point.position - center_);
        outermost = distance > farthest ? points.size() : outermost;
        farthest = max(farthest, distance);
        points.push(point);
      }
    }
    std::swap(points[0], points[outermost]);
    Patch patch;
    patch.normal = group.normal;
    reducePoints(points.span(), patch);
    patches.push(patch);
  }

  const PlacedMesh& mesh_;
  const Convex& body_;
  MeshScratch& scratch_;
  float margin_;
  float lowerBound_;
  Vec3 center_;
  float reach_;    ///< from the body's position
  float shallow_;  ///< an overlap that is too small to have passed through the body
  bool plain_;     ///< a box, a ball or a capsule
  bool curved_;    ///< its feature changes with every change of direction
  Feature feature_;
  /// The triangle's normal that the feature was found for; zero until there is one.
  Vec3 featureNormal_{};
};

}  // namespace

float collideMesh(const PlacedMesh& a, const Convex& b, float margin, MeshScratch& scratch, Array<Patch>& patches) {
  return MeshCollider(a, b, margin, scratch).run(patches);
}

}  // namespace engine
