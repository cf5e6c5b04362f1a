#include "mesh/candidates.h"

#include <bit>

#include "collide/core.h"
#include "collide/nearest_surface.h"
#include "mesh/classify.h"
#include "mesh/edges.h"

namespace engine {
namespace {

/// A leaf is fine if the diagonal of its AABB is under this share of the body's bounding radius, so that the body may
/// cover hundreds of triangles.
constexpr float fineShare = 0.2F;

/// Four triangles, tested against the body's bounding sphere.
struct NearLeaf {
  NearLeaf(Id leaf, const Prismx4& prisms, const Vec3& position, float boundingRadius, float margin)
      : leaf(leaf), prisms(prisms) {
    Float4 outside = 0;
    for (int edge = 0; edge < 3; ++edge) {
      const Float4 inset = prisms.insetOf(Vec3x4(position), edge);
      outside = max(outside, -inset);
      edgesInReach[edge] = bits(inset <= boundingRadius + margin);
    }
    bound = sqrt(square(prisms.heightOf(Vec3x4(position))) + square(outside)) - boundingRadius;
  }

  Id leaf;
  const Prismx4& prisms;
  /// A lower bound on each triangle's separation.
  Float4 bound;
  /// For each edge, a mask of the lanes in which the sphere comes near it.
  int edgesInReach[3];
};

class CandidateSearch {
 public:
  CandidateSearch(const PlacedMesh& mesh, const MeshBody& body, MeshContacts& contacts)
      : mesh_(mesh), body_(body), contacts_(contacts), leftOut_(body.margin) {}

  float run() {
    contacts_.peaks.clear();
    const Aabb bounds = boundsAround(body_.convex, body_.margin);
    mesh_.forEachLeaf(bounds, [&](Id leaf) { examine(leaf, bounds); });
    if (peakContact_ != noId) attachPeaks();
    return leftOut_;
  }

 private:
  void examine(Id leaf, const Aabb& bounds) {
    const Trianglex4 triangles = mesh_.trianglesOf(leaf);
    int lanes = mesh_.source().usedLanes(leaf) & PlacedMesh::overlappingLanes(triangles, bounds);
    if (lanes == 0 || examineFine(leaf, triangles, lanes)) return;
    const Prismx4 prisms(triangles, body_.center);
    const NearLeaf near(leaf, prisms, body_.convex.position, body_.boundingRadius, body_.margin);
    lanes &= prisms.solid & bits(near.bound <= body_.margin);
    while (lanes != 0) {
      int served = chooseFeature(prisms, lanes);
      lanes &= ~served;
      const FaceClip clip(prisms, served, feature_, body_.margin);
      for (served &= bits(clip.lowest <= body_.margin); served != 0;) record(near, clip, popLane(served));
    }
  }

  /// Handles a leaf that is fine and rough, and returns whether it did. Such triangles face all ways, so their own
  /// planes bound nothing, and each would need GJK. The body's surface is as good as a plane to them.
  /// Test: "a wide body on dense rough ground", in rough.test.js.
  bool examineFine(Id leaf, const Trianglex4& triangles, int lanes) {
    const float widest = square(fineShare * body_.boundingRadius);
    if (any(lengthSquared(triangles.b - triangles.a) > widest)) return false;
    const Aabb bounds = PlacedMesh::boundsOf(triangles);
    const float radius = length(bounds.halfSize());
    return square(2 * radius) <= widest && isRough(leaf, lanes) &&
           meetSurface(leaf, triangles, lanes, bounds.center(), radius);
  }

  bool isRough(Id leaf, int lanes) const {
    while (lanes != 0) {
      if ((mesh_.source().flagsOf(leaf, popLane(lanes)) & edgeFlags::both * edgeFlags::allEdges) != 0) return true;
    }
    return false;
  }

  [[gnu::noinline]] bool meetSurface(Id leaf, const Trianglex4& triangles, int lanes, const Vec3& center,
                                     float radius) {
    const NearestSurface surface = nearestSurface(body_.convex, center);
    const Vec3x4 normal(surface.normal);
    const float offset = dot(surface.normal, center) - surface.height;
    const Vec3x4 gaps{dot(normal, triangles.a) - offset, dot(normal, triangles.b) - offset,
                      dot(normal, triangles.c) - offset};
    const Float4 bound = minComponent(gaps);
    lanes &= bits(bound <= body_.margin);
    if (lanes == 0) return true;
    int top = std::countr_zero(unsigned(lanes));
    for (int left = lanes; left != 0;) {
      const int i = popLane(left);
      top = laneAt(bound, i) < laneAt(bound, top) ? i : top;
    }
    const float least = laneAt(bound, top);

    // Under a flat face, the highest vertex is the leaf's contact, unless it is so deep that it may have passed
    // through.
    const bool isUnderFace = surface.inset > radius + abs(least) && least > -body_.innerRadius / 2;
    if (isUnderFace && (peakContact_ == noId || contacts_.list[peakContact_].normal == -surface.normal)) {
      const Vec3x4& corner = laneAt(gaps.x, top) == least   ? triangles.a
                             : laneAt(gaps.y, top) == least ? triangles.b
                                                            : triangles.c;
      contacts_.peaks.push({laneAt(corner, top) - surface.normal * least, least});
      if (peakContact_ == noId) {
        if (!append()) return true;
        peakContact_ = contacts_.list.size() - 1;
      } else if (least >= contacts_.list[peakContact_].separation) {
        return true;
      }
      MeshContact& contact = contacts_.list[peakContact_];
      describeFine(contact, leaf, triangles, top, least);
      contact.normal = -surface.normal;
      contact.separation = contact.loneSeparation = least;
      contact.touching = uint8_t(&corner == &triangles.a ? 1 : &corner == &triangles.b ? 2 : 4);
      contact.clipResult = ClipResult::complete;
      return true;
    }
    if (least < -body_.shallow) return false;
    while (lanes != 0 && append()) {
      const int i = popLane(lanes);
      describeFine(contacts_.list.back(), leaf, triangles, i, laneAt(bound, i));
    }
    return true;
  }

  /// Makes room for one more contact. If that fails, nothing is known of the separation.
  bool append() {
    if (contacts_.list.resize(contacts_.list.size() + 1)) return true;
    leftOut_ = min(leftOut_, 0.0F);
    return false;
  }

  void describeFine(MeshContact& contact, Id leaf, const Trianglex4& triangles, int i, float bound) const {
    contact = {};
    Vec3* corners = contact.corners;
    corners[0] = laneAt(triangles.a, i);
    corners[1] = laneAt(triangles.b, i);
    corners[2] = laneAt(triangles.c, i);
    const Vec3d front = cross(Vec3d(corners[1] - corners[0]), Vec3d(corners[2] - corners[0]));
    const bool back = dot(Vec3(front), body_.center - corners[0]) < 0;
    const double area = length(front);
    contact.normal = contact.faceNormal = area > 0 ? Vec3(front / (back ? -area : area)) : Vec3{0, 1, 0};
    contact.location = locationAt(leaf, i);
    contact.bound = bound;
    contact.separation = infinity;
    contact.activeEdgesNear = uint8_t(mesh_.activeEdges(leaf, i, back));
    contact.activeEdgesFar = uint8_t(mesh_.activeEdges(leaf, i, !back));
    contact.clipResult = ClipResult::fine;
    contact.kind = ContactKind::edge;
  }

  /// Gives the contact of the highest peak the points of all the peaks, with the highest first.
  void attachPeaks() {
    MeshContact& contact = contacts_.list[peakContact_];
    Array<ContactPoint>& points = contacts_.points;
    contact.firstPoint = points.size();
    for (const ContactPoint& peak : contacts_.peaks) {
      if (points.push(peak) && peak.separation == contact.separation)
        std::swap(points.back(), points[contact.firstPoint]);
    }
    contact.pointCount = points.size() - contact.firstPoint;
    if (contact.pointCount == 0) contact.clipResult = ClipResult::fine;
  }

  /// Chooses the body's supporting feature, and returns the lanes that it serves. Neighbouring triangles mostly need
  /// the same feature, so the current one is kept while it serves any lane.
  int chooseFeature(const Prismx4& prisms, int lanes) {
    if (const int served = featureNormal_ == Vec3{} ? 0 : lanesServed(prisms, lanes); served != 0) return served;
    const int first = popLane(lanes);
    featureNormal_ = laneAt(prisms.normal, first);
    feature_ = supportingFeature(body_.convex, -featureNormal_);
    return 1 << first | lanesServed(prisms, lanes);
  }

  /// Returns the lanes for which the current feature has the body's deepest point and faces about the right way.
  int lanesServed(const Prismx4& prisms, int lanes) const {
    if (isRound(body_.convex.shape)) return lanes;
    constexpr float sameDirection = 2e-5F;
    const Float4 miss = lengthSquared(prisms.normal - Vec3x4(featureNormal_));
    lanes &= bits(miss <= square(body_.curved ? sameDirection : 2 * sinSmooth));
    if (body_.convex.shape.type != ShapeType::hull) return lanes;
    // A hull's deepest corner may leave the feature within a few degrees.
    // Test: AFinelyFacetedHullFindsItsDeepestCornerOnEachFace.
    const Hull& hull = *body_.convex.shape.hull;
    for (int unsure = lanes & bits(miss > square(sameDirection)); unsure != 0;) {
      const int i = popLane(unsure);
      const Vec3 normal = laneAt(prisms.normal, i);
      const Vec3 down = mulTransposed(body_.convex.rotation, -normal) * body_.convex.shape.size;
      const float deepest = dot(body_.convex.position, normal) - dot(hull.corners[farthestCorner(hull, down)], down);
      float lowest = infinity;
      for (const Vec3& corner : feature_.polygon.span()) lowest = min(lowest, dot(corner, normal));
      lanes &= ~(int(lowest > deepest + depthTie) << i);
    }
    return lanes;
  }

  void record(const NearLeaf& near, const FaceClip& clip, int i) {
    const float lowest = laneAt(clip.lowest, i);
    const float clipped = laneAt(clip.lowestClipped, i);
    const Id contactIndex = contacts_.list.size();
    if (!contacts_.list.resize(contactIndex + 1)) {
      leftOut_ = min(leftOut_, lowest);
      return;
    }
    const auto bit = [i](int lanes) { return lanes >> i & 1; };
    const bool back = bit(near.prisms.backs) != 0;
    const int inReach = bit(near.edgesInReach[0]) | bit(near.edgesInReach[1]) << 1 | bit(near.edgesInReach[2]) << 2;
    MeshContact& contact = contacts_.list[contactIndex];
    contact.corners[0] = laneAt(near.prisms.triangles.a, i);
    contact.corners[1] = laneAt(near.prisms.triangles.b, i);
    contact.corners[2] = laneAt(near.prisms.triangles.c, i);
    contact.normal = contact.faceNormal = laneAt(near.prisms.normal, i);
    contact.location = locationAt(near.leaf, i);
    contact.bound = max(lowest, laneAt(near.bound, i));
    contact.separation = clipped;
    contact.firstPoint = contacts_.points.size();
    contact.pointCount = clipped <= body_.margin ? clip.appendPoints(i, contacts_.points) : 0;
    contact.activeEdgesNear = uint8_t(mesh_.activeEdges(near.leaf, i, back) & inReach);
    contact.activeEdgesFar = uint8_t(mesh_.activeEdges(near.leaf, i, !back) & inReach);
    classifyClipped(body_, clip, i, contact);
  }

  const PlacedMesh& mesh_;
  const MeshBody& body_;
  MeshContacts& contacts_;
  float leftOut_;
  /// The contact that stands for all the fine leaves under one face of the body.
  Id peakContact_ = noId;
  Feature feature_;
  /// The triangle normal that the feature was found for. It is zero until there is a feature.
  Vec3 featureNormal_{};
};

}  // namespace

float findCandidates(const PlacedMesh& mesh, const MeshBody& body, MeshContacts& contacts) {
  return CandidateSearch(mesh, body, contacts).run();
}

}  // namespace engine
