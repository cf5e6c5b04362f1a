// Finds the edges and triangles that an obstacle may come through. A patch is looked at afresh once it or the obstacles
// have moved by a share of its thickness, so the thickness is what gives the time to notice.
#include "collide/nearest_surface.h"
#include "particles/face_collisions.h"

namespace engine::particles {
namespace {

// These are shares of the thickness.

/// A patch's contacts stand for this much motion.
constexpr float marginShare = 0.4F;
/// Cloth lies on scenery at its whole thickness, so only what comes nearer than `scenerySight` gets a contact. That
/// keeps a little less, so that it is found again in the next step and does not flicker.
constexpr float scenerySight = 0.9F, sceneryDistance = 0.8F;

/// The corners of a batch of faces, in an obstacle's frame.
struct Corners {
  Vec3x4 at[3];
  /// The unit normals, which are zero for segments.
  Vec3x4 normal;

  /// Returns the range of the corners' heights over a plane.
  std::pair<Float4, Float4> heightsOver(const Vec3x4& up, const Vec3x4& base) const {
    const Float4 a = dot(up, at[0] - base), b = dot(up, at[1] - base), c = dot(up, at[2] - base);
    return {min(a, min(b, c)), max(a, max(b, c))};
  }
};

Corners cornersOf(const Vec3x4& a, const Vec3x4& b, const Vec3x4& c) {
  return {{a, b, c}, normalize(cross(b - a, c - a))};
}

/// A patch at the start and at the end of the substep, in an obstacle's frame.
struct PatchPaths {
  Corners batches[Patch::maxFaces / laneCount][2];
  Aabb bounds[Patch::maxFaces / laneCount];

  PatchPaths(const StepContext& context, const Patch& patch, const Proxy& proxy) {
    for (int batch = 0; batch < patch.batchCount(); ++batch) {
      Vec3x4 from[3], to[3];
      for (int i = 0; i < 3; ++i) {
        from[i] = proxy.startToLocal(patch.gatherCorner(context.starts.data(), batch, i).xyz);
        to[i] = proxy.toLocal(patch.gatherCorner(context.positions, batch, i).xyz);
      }
      batches[batch][0] = cornersOf(from[0], from[1], from[2]);
      batches[batch][1] = cornersOf(to[0], to[1], to[2]);
      bounds[batch] =
          merge(PlacedMesh::boundsOf({from[0], from[1], from[2]}), PlacedMesh::boundsOf({to[0], to[1], to[2]}));
    }
  }
};

/// Returns a lower bound on the distance from each of four moving faces to a triangle.
Float4 gapsTo(const Corners (&faces)[2], const Corners& triangle) {
  // The axes are the triangle's normal, the face's normal at each time, and the three of the frame.
  Float4 above = infinity, below = infinity, front = infinity, back = infinity;
  Vec3x4 beyond = uniform(Float4(infinity)), before = beyond;
  const Vec3x4 lower = min(triangle.at[0], min(triangle.at[1], triangle.at[2]));
  const Vec3x4 upper = max(triangle.at[0], max(triangle.at[1], triangle.at[2]));
  for (const Corners& face : faces) {
    const auto [lowest, highest] = face.heightsOver(triangle.normal, triangle.at[0]);
    above = min(above, lowest);
    below = min(below, -highest);
    const auto [nearest, farthest] = triangle.heightsOver(face.normal, face.at[0]);
    front = min(front, nearest);
    back = min(back, -farthest);
    for (const Vec3x4& corner : face.at) {
      beyond = min(beyond, corner - upper);
      before = min(before, lower - corner);
    }
  }
  return max(max(max(above, below), max(front, back)), maxComponent(max(beyond, before)));
}

}  // namespace

// A body that the cloth can move must feel a smooth surface, so it keeps the same distance from the particles and from
// what is between them.
float FaceCollisions::distanceFrom(const Obstacle& obstacle) const {
  return context_.system->collision.radius * (obstacles_.proxies[obstacle.proxy].isMovable ? 1 : sceneryDistance);
}

float FaceCollisions::reachFor(const Obstacle& obstacle) const {
  return context_.system->collision.radius *
         (obstacles_.proxies[obstacle.proxy].isMovable ? 1 + marginShare : scenerySight);
}

void FaceCollisions::addContacts(const Patch& patch, int face, Contact contact) {
  const auto add = [&](int first, int second, int third) {
    contact.particles[0] = patch.corners[first][face];
    contact.particles[1] = patch.corners[second][face];
    contact.particles[2] = patch.corners[third][face];
    contacts_.push(contact);
  };
  contact.measuredAt[0] = uniform(infinity);
  if (!patch.isSegment(face)) add(0, 1, 2);
  for (int corner = 0; corner < 3; ++corner) {
    if (patch.ownsEdge(face, corner)) add(corner, nextCorner(corner), nextCorner(corner));
  }
}

void FaceCollisions::findOnConvex(const Patch& patch, const Obstacle& obstacle) {
  const Proxy& proxy = obstacles_.proxies[obstacle.proxy];
  const float reach = reachFor(obstacle), margin = marginShare * context_.system->collision.radius;
  Contact contact{.obstacle = &obstacle};
  // Particles are clear of the obstacle if its plane nearest to them separates them, or if they are all over one face.
  const auto isClear = [&](std::span<const Id> particles) {
    Vec3 points[2 * Patch::maxParticles], center{};
    const std::span<Vec3> path(points, 2 * particles.size());
    for (size_t i = 0; i < particles.size(); ++i) {
      center += points[2 * i] = proxy.startToLocal(xyz(context_.starts[particles[i]]));
      points[2 * i + 1] = proxy.toLocal(xyz(context_.positions[particles[i]]));
    }
    center = center / float(particles.size());
    const auto [normal, height, inset] = nearestSurface(obstacle.convex, center);
    float lowest = 0, widest = 0;
    for (const Vec3& point : path) {
      lowest = min(lowest, dot(normal, point - center));
      widest = max(widest, lengthSquared(point - center));
    }
    contact.normal = normal;
    contact.offset = dot(normal, center) - height;
    return height + lowest >= reach || (height > 0 && inset > sqrt(widest) + margin);
  };
  if (isClear(patch.allParticles())) return;
  for (int face = 0; face < patch.faceCount; ++face) {
    const Id corners[] = {patch.corners[0][face], patch.corners[1][face], patch.corners[2][face]};
    if (!isClear(corners)) addContacts(patch, face, contact);
  }
}

ENGINE_PARTICLE_KERNEL void FaceCollisions::findOnMesh(const Patch& patch, const Obstacle& obstacle) {
  const PatchPaths paths(context_, patch, obstacles_.proxies[obstacle.proxy]);
  const float reach = reachFor(obstacle);
  const int batchCount = patch.batchCount();
  Aabb bounds = Aabb::empty();
  for (int batch = 0; batch < batchCount; ++batch) bounds = merge(bounds, paths.bounds[batch]);
  obstacles_.meshOf(obstacle).forEachTriangle(inflate(bounds, reach), [&](const Vec3* corners, int) {
    const Aabb near =
        inflate({min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2]))}, reach);
    const Corners triangle = cornersOf(Vec3x4(corners[0]), Vec3x4(corners[1]), Vec3x4(corners[2]));
    int faces = 0;
    for (int batch = 0; batch < batchCount; ++batch) {
      if (overlap(near, paths.bounds[batch]))
        faces |= bits(gapsTo(paths.batches[batch], triangle) < reach) << (laneCount * batch);
    }
    for (faces &= (1 << patch.faceCount) - 1; faces != 0;) {
      addContacts(patch, popLane(faces), {.obstacle = &obstacle, .meshCorners = {corners[0], corners[1], corners[2]}});
    }
  });
}

void FaceCollisions::findContacts(const Patch& patch) {
  PackedAabb bounds;
  for (const Id particle : patch.allParticles()) {
    const Float4 start = context_.starts[particle], end = context_.positions[particle];
    bounds.add({min(start, end), max(start, end)});
  }
  const float reach = (1 + marginShare) * context_.system->collision.radius;
  obstacles_.forEachNear(inflate(bounds.unpack(), reach), [&](const Obstacle& obstacle) {
    if (obstacle.mesh != noId) {
      findOnMesh(patch, obstacle);
    } else if (obstacle.convex.shape.type != ShapeType::plane) {
      findOnConvex(patch, obstacle);
    }
  });
}

bool FaceCollisions::hasExpired(const Patch& patch, const PatchCache& cache) const {
  const float margin = marginShare * context_.system->collision.radius - (obstacleTravel_ - cache.obstacleTravel);
  Float4 moves = 0;
  for (int i = 0; i < patch.particleCount; ++i) {
    moves = max(moves, abs(context_.positions[patch.particles[i]] - cache.positions[i]));
  }
  return margin < 0 || dotRows(moves, moves) > square(margin);
}

ENGINE_PARTICLE_KERNEL void FaceCollisions::updateContacts() {
  const bool isFirst = !std::exchange(hasCaches_, true);
  std::swap(contacts_, oldContacts_);
  contacts_.clear();
  PatchCache* next = caches_.data();
  for (const Patch& patch : context_.column<Patch>(Column::patches)) {
    PatchCache& cache = *next++;
    const int first = contacts_.size();
    if (isFirst || hasExpired(patch, cache)) {
      findContacts(patch);
      cache.obstacleTravel = obstacleTravel_;
      for (int i = 0; i < patch.particleCount; ++i) cache.positions[i] = context_.positions[patch.particles[i]];
    } else {
      for (const Contact& contact : partOf(oldContacts_.span(), cache.contacts)) contacts_.push(contact);
    }
    cache.contacts = {first, contacts_.size()};
  }
}

}  // namespace engine::particles
