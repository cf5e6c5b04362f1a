// Finds the contact planes around a particle, from the closest points of the shapes near it.
#include "collide/core.h"
#include "particles/obstacles.h"

namespace engine::particles {
namespace {

/// A particle within this many metres of a surface is on it, and the offset between them has no usable direction.
constexpr float onSurface = 1e-6F;

float heightOver(const Vec3& normal, const Vec3& base, const Vec3& point) { return dot(normal, point - base); }

}  // namespace

void Obstacles::closestOnConvex(const Convex& convex, const Vec3& point, float maxDistance, Candidate& candidate) {
  const Shape& shape = convex.shape;
  const bool isBox = shape.type == ShapeType::box;
  if (shape.type == ShapeType::plane) {
    candidate.normal = planeNormal(convex);
    candidate.distance = heightOver(candidate.normal, convex.position, point);
  } else if (isBox || isRound(shape)) {
    // A sphere or a capsule is treated as a box of no width, with a radius.
    const Float4 local = pack(mulTransposed(convex.rotation, point - convex.position));
    const Float4 gaps = abs(local) - (isBox ? pack(shape.size, infinity) : Float4(0, shape.halfHeight, 0, infinity));
    Float4 direction = max(gaps, 0);
    float distance = sqrt(dotRows(direction, direction));
    if (distance > onSurface) {
      direction = direction / distance;
    } else {
      distance = maxAcross(gaps)[0];
      const int axis = largestAxis(xyz(gaps));
      direction = keep(Float4(0, 1, 2, 3) == float(axis), 1);
    }
    candidate.normal = convex.rotation * xyz(mulSign(direction, local));
    candidate.distance = distance - coreRadius(shape);
  } else {
    const Separation gap = separation(convex, {{ShapeType::sphere, {}, 0, {}}, Mat3::identity(), point}, maxDistance);
    candidate.normal = gap.normal;
    candidate.distance = gap.distance;
  }
}

void Obstacles::closestOnTriangle(const Vec3* corners, const Vec3& point, float maxDistance, Candidate& candidate) {
  const Vec3 face = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
  const float height = heightOver(face, corners[0], point);
  candidate.distance = abs(height);
  if (candidate.distance > maxDistance) return;
  candidate.face = candidate.normal = face * mulSign(1, height);
  std::memcpy(candidate.corners, corners, sizeof candidate.corners);

  // Each lane tests one edge.
  const Vec3x4 from = engine::gather([&](int i) { return pack(corners[i % 3]); }).xyz;
  const Vec3x4 edge =
      Vec3x4{shuffle<1, 2, 0, 1>(from.x), shuffle<1, 2, 0, 1>(from.y), shuffle<1, 2, 0, 1>(from.z)} - from;
  const Vec3x4 offset = Vec3x4(point) - from;
  if (all(dot(cross(edge, offset), Vec3x4(face)) > 0)) return;
  const Vec3x4 offsets = offset - edge * clamp(dot(offset, edge) / (lengthSquared(edge) + tiny), 0, 1);
  const Float4 distances = length(offsets);
  const Float4 least = minAcross(distances);
  candidate.distance = least[0];
  int nearest = bits(distances == least) | 0b1000;
  if (candidate.distance > onSurface) candidate.normal = laneAt(offsets, popLane(nearest)) / candidate.distance;
}

void Obstacles::addCandidates(const Obstacle& obstacle, const Vec3& point, float maxDistance,
                              Array<Candidate>& candidates) const {
  Candidate candidate;
  candidate.obstacle = &obstacle;
  candidate.face = {};
  const auto keepIfNear = [&] {
    if (!(candidate.distance <= maxDistance)) return;
    candidate.point = point - candidate.normal * candidate.distance;
    candidates.push(candidate);
  };
  if (obstacle.mesh == noId) {
    closestOnConvex(obstacle.convex, point, maxDistance, candidate);
    keepIfNear();
    return;
  }
  const PlacedMesh& mesh = meshes_[obstacle.mesh];
  const PlacedMesh::TerrainSample terrain = mesh.sampleTerrain(point);
  if (terrain.region == PlacedMesh::TerrainSample::buried) {
    candidate.normal = terrain.up;
    candidate.distance = -terrain.depth;
    keepIfNear();
    return;
  }
  mesh.forEachTriangle(Aabb::around(point, uniform(maxDistance)), [&](const Vec3* corners, int) {
    closestOnTriangle(corners, point, maxDistance, candidate);
    keepIfNear();
  });
}

// Prevents ghost collisions. The plane through an edge that is flush with a nearer surface would be a bump in that
// surface. So a candidate that lies wholly behind the nearer surface is hidden, and a triangle that rises from the
// surface takes the normal of its face.
bool Obstacles::isHidden(Candidate& candidate, const Candidate& nearer, float tolerance) {
  const auto isBehind = [&](const Vec3& point) { return heightOver(nearer.normal, nearer.point, point) < tolerance; };
  const Obstacle& obstacle = *candidate.obstacle;
  if (obstacle.proxy != nearer.obstacle->proxy || nearer.distance < 0 || !isBehind(candidate.point)) return false;
  if (candidate.face == Vec3{}) {
    return obstacle.mesh == noId && obstacle.convex.shape.type != ShapeType::plane &&
           isBehind(support(obstacle.convex, nearer.normal));
  }
  if (std::all_of(candidate.corners, candidate.corners + 3, isBehind)) return true;
  if (dot(candidate.face, candidate.normal) * candidate.distance > nearer.distance - tolerance) {
    candidate.normal = candidate.face;
  }
  return false;
}

ENGINE_PARTICLE_KERNEL int Obstacles::findPlanes(const Vec3& point, float maxDistance, float tolerance, int worker,
                                                 Plane* planes) {
  Array<Candidate>& candidates = scratch_[worker].candidates;
  candidates.clear();
  tree_.query(Aabb::around(point, uniform(maxDistance)), [&](Id index) {
    const Obstacle& obstacle = obstacles_[index];
    Vec3 local = point;
    if (obstacle.proxy != 0) {
      const Proxy& proxy = proxies[obstacle.proxy];
      const Vec3 anchor = point - proxy.center + proxy.translation;
      local = proxy.startCenter + mulTransposed(proxy.rotation, anchor + cross(proxy.rotationDelta, anchor));
    }
    addCandidates(obstacle, local, maxDistance, candidates);
  });

  int count = 0;
  for (; count < maxPlanes && !candidates.empty(); ++count) {
    int best = 0;
    for (int i = 1; i < candidates.size(); ++i) best = candidates[i].distance < candidates[best].distance ? i : best;
    const Candidate nearest = candidates[best];
    candidates.swapRemove(best);
    for (int i = candidates.size() - 1; i >= 0; --i) {
      if (isHidden(candidates[i], nearest, tolerance)) candidates.swapRemove(i);
    }

    const Obstacle& obstacle = *nearest.obstacle;
    float similarity = 0;
    for (int i = 0; i < count; ++i) similarity = max(similarity, dot(planes[i].normal, nearest.normal));
    const float offset = heightOver(nearest.normal, proxies[obstacle.proxy].startCenter, nearest.point);
    planes[count] = {nearest.normal, offset, obstacle.proxy, obstacle.friction, 1 - similarity};
  }
  return count;
}

}  // namespace engine::particles
