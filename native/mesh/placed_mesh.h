// A mesh placed in the working frame. Vertices are measured from an anchor before they are scaled and rotated. The
// anchor is the point of the mesh's own space that lies at the frame's origin. That subtraction is exact for nearby
// vertices, so a mesh whose origin is 100 km away is as precise as one close by.
#pragma once

#include "collide/cast.h"
#include "mesh/triangle_mesh.h"

namespace engine {

/// The most thickness, in metres, of the ground under a heightfield. The limit keeps its AABB precise.
constexpr float thickestGround = 1000;

class PlacedMesh {
 public:
  /// `position` is the mesh's origin in the working frame. The scale may be uneven or mirrored, but not zero.
  PlacedMesh(const TriangleMesh& mesh, const Quat& rotation, const Vec3& scale, const Vec3d& position);

  /// Calls `void visit(const Vec3* corners, int sourceIndex)` for each triangle that overlaps `bounds`, and for some
  /// whose AABBs alone do.
  template <class Visit>
  void forEachTriangle(const Aabb& bounds, Visit&& visit) const {
    forEachLeaf(bounds, [&](Id leaf) {
      const Trianglex4 triangles = trianglesOf(leaf);
      for (int lanes = mesh_.usedLanes(leaf) & overlappingLanes(triangles, bounds); lanes != 0;) {
        const int i = popLane(lanes);
        const Vec3 corners[] = {laneAt(triangles.a, i), laneAt(triangles.b, i), laneAt(triangles.c, i)};
        visit(corners, mesh_.sourceIndex(leaf, i));
      }
    });
  }

  /// Calls `float visit(const Vec3* corners, int sourceIndex, float maxDistance)` for each triangle that a moving box
  /// may meet, roughly nearest first. The visitor returns the new limit; a negative one ends the cast.
  template <class Visit>
  void castTriangles(const Vec3& origin, const Vec3& direction, float maxDistance, const Vec3& halfSize,
                     Visit&& visit) const {
    const Aabb box = toMesh(Aabb::around(origin, halfSize));
    const TreeRay ray(origin, direction, halfSize);
    mesh_.tree().cast(box.center(), inverse_ * direction, maxDistance, box.halfSize(), [&](Id item, float limit) {
      mesh_.forEachLeafOf(item, [&](Id leaf) {
        const Trianglex4 triangles = trianglesOf(leaf);
        for (int lanes = mesh_.usedLanes(leaf) & overlappingLanes(triangles, ray, limit); lanes != 0 && limit >= 0;) {
          const int i = popLane(lanes);
          const Vec3 corners[] = {laneAt(triangles.a, i), laneAt(triangles.b, i), laneAt(triangles.c, i)};
          limit = visit(corners, mesh_.sourceIndex(leaf, i), limit);
        }
      });
      return limit;
    });
  }

  /// Returns the first hit on either side of the mesh, with its normal facing the ray, and sets `sourceIndex` on a hit.
  /// The test is watertight: no ray slips between triangles that share an edge.
  CastHit castRay(const Vec3& origin, const Vec3& direction, float maxDistance, int& sourceIndex) const;

  /// A ray's hit on a triangle, with the triangle's plane in double.
  struct PlaneHit {
    float t = infinity;
    int sourceIndex = noId;
    /// The unit normal, in the working frame. It faces the ray.
    Vec3d normal{};
    /// A point p of the mesh's own space is dot(gradient, p - corner) above the plane, in the working frame's lengths.
    Vec3d corner{}, gradient{};
  };
  /// The same as castRay(), but passes over the triangles that the ray starts on. `originError` is how far along each
  /// axis the origin may be from where it was meant to be. If that is zero, no triangle is passed over. The search
  /// ends at any hit that is nearer than `nearEnough`.
  PlaneHit castRayFromSurface(const Vec3& origin, const Vec3& originError, const Vec3& direction, float maxDistance,
                              float nearEnough = 0) const;

  /// Calls `void visit(Id leaf)` for each leaf that may meet `bounds`.
  template <class Visit>
  void forEachLeaf(const Aabb& bounds, Visit&& visit) const {
    mesh_.tree().query(toMesh(bounds), [&](Id item) { mesh_.forEachLeafOf(item, visit); });
  }

  const TriangleMesh& source() const { return mesh_; }
  Trianglex4 trianglesOf(Id leaf) const;

  /// Returns a bit for each of a triangle's edges that is active on its front, or on its `back`. The sides follow the
  /// winding in the working frame, which a mirrored scale reverses.
  int activeEdges(Id leaf, int lane, bool back) const {
    const uint32_t flags = mesh_.flagsOf(leaf, lane);
    if (distorted_ && (flags & edgeFlags::gentle) != 0) return edgeFlags::allEdges;
    return int(flags >> (back != mirrored_ ? 3 : 0) & edgeFlags::allEdges);
  }

  /// Where a point is relative to the solid ground under a heightfield. A mesh has none, so every point is `above` it.
  struct TerrainSample {
    enum Region : uint8_t { above, buried, open };
    /// A point is `open` if it is over or under a hole, beyond the rim, or beneath the ground's thickness.
    Region region = above;
    /// For a buried point, these are the heightfield's up direction and the distance along it to the surface.
    Vec3 up{};
    float depth = 0;
  };
  TerrainSample sampleTerrain(const Vec3& point) const {
    return mesh_.grid().exists() ? sampleGrid(point) : TerrainSample{};
  }
  bool buries(const Vec3& point) const { return sampleTerrain(point).region == TerrainSample::buried; }

  /// Returns the AABB around all four triangles.
  static Aabb boundsOf(const Trianglex4& triangles);
  /// These return a lane mask of the triangles whose AABBs the box or the ray meets.
  static int overlappingLanes(const Trianglex4& triangles, const Aabb& bounds);
  static int overlappingLanes(const Trianglex4& triangles, const TreeRay& ray, float limit);

 private:
  /// Transforms an AABB into the mesh's own space, and widens it to allow for rounding.
  Aabb toMesh(const Aabb& bounds) const;
  TerrainSample sampleGrid(const Vec3& point) const;

  const TriangleMesh& mesh_;
  /// A vertex v lies at linear_ (v - anchor_) + offset_.
  Mat3 linear_, inverse_;
  Vec3 anchor_, offset_;
  bool mirrored_;
  /// The scale is so non-uniform that a gently bent edge may have become active.
  bool distorted_;
};

}  // namespace engine
