#include "particles/face_collisions.h"

#include <algorithm>

#include "collide/round_distance.h"
#include "particles/contact.h"

namespace engine::particles {
namespace {

/// The closest points are found again after a move of this share of the distance that a contact keeps.
constexpr float remeasureShare = 0.02F;
/// A barycentric coordinate below this puts a point on the rim of its triangle, or at the end of its edge.
constexpr float leastWeight = 1e-3F;
/// The most steps of conservative advancement.
constexpr int maxAdvances = 8;
/// The most passes over the contacts in a substep.
constexpr int maxPasses = 8;
/// Within this share of its distance, a contact recovers `quickRecovery` of the excess in each substep. That stops a
/// heavy body from creeping through by the errors that its contacts leave for each other.
constexpr float coreShare = 0.5F, quickRecovery = 0.25F;

Convex segmentAt(const Vec3& a, const Vec3& b) {
  const Vec3 axis = a == b ? Vec3{0, 1, 0} : normalize(b - a), across = perpendicular(axis);
  return {{ShapeType::capsule, {}, length(b - a) / 2, {}}, {across, axis, cross(across, axis)}, (a + b) * 0.5F};
}

/// Returns the barycentric coordinates of a point of a triangle or an edge, or zeros if it is not inside.
Vec3 weightsOf(const Vec3& point, const Vec3 (&corners)[3], bool isEdge) {
  const Vec3 u = corners[1] - corners[0], v = corners[2] - corners[0], offset = point - corners[0];
  if (isEdge) {
    const float s = dot(offset, u) / (lengthSquared(u) + tiny);
    return min(s, 1 - s) > leastWeight ? Vec3{1 - s, s, 0} : Vec3{};
  }
  const Vec3 normal = cross(u, v);
  const Vec3 scaled = normal / (lengthSquared(normal) + square(tiny));
  const float s = dot(cross(offset, v), scaled), t = dot(cross(u, offset), scaled);
  return min(min(s, t), 1 - s - t) > leastWeight ? Vec3{1 - s - t, s, t} : Vec3{};
}

}  // namespace

bool FaceCollisions::prepare() {
  obstacleTravel_ = 0;
  hasCaches_ = false;
  return caches_.resize(obstacles_.empty() ? 0 : int(context_.column<Patch>(Column::patches).size()));
}

// The closest points at the start of the substep are on the right side. A feature that moves far is advanced from there
// to where it comes close, so that a ball which passes beside the cloth is not stopped by the plane between them.
void FaceCollisions::measure(Contact& contact, const Vec3 (&from)[3], const Vec3 (&to)[3]) const {
  const bool isMesh = contact.obstacle->mesh != noId;
  const Convex shape = isMesh ? triangleAt(contact.meshCorners) : contact.obstacle->convex;
  const float distance = distanceFrom(*contact.obstacle);
  float travel = 0;
  for (int i = 0; i < 3; ++i) travel = max(travel, lengthSquared((contact.measuredAt[i] = to[i]) - from[i]));

  float time = 0;
  for (int advance = 0; advance <= maxAdvances; ++advance) {
    Vec3 corners[3];
    for (int i = 0; i < 3; ++i) corners[i] = from[i] + (to[i] - from[i]) * time;
    const Convex feature = contact.isEdge() ? segmentAt(corners[0], corners[1]) : triangleAt(corners);
    const Separation gap = separationOfRound(feature, shape);
    contact.normal = -gap.normal;
    contact.offset = dot(contact.normal, gap.pointB);
    contact.weights = weightsOf(gap.pointA, corners, contact.isEdge());
    // Cloth that was made with something running through it has no side to be kept on.
    if (gap.distance < onSurface && gap.distance < (isMesh ? onSurface : -innerBall(shape.shape).radius))
      contact.weights = {};

    float closing = 0;
    for (int i = 0; i < 3; ++i) closing = max(closing, dot(gap.normal, to[i] - from[i]));
    const bool isClose = gap.distance < distance && (advance > 0 || gap.distance < distance / 2);
    if (time == 1 || isClose || travel < square(shortMove * distance)) return;
    time = min(time + (gap.distance - distance / 4) / (closing + tiny), 1.0F);
  }
}

Vec3 FaceCollisions::pointOf(const Contact& contact, const Float4* rows) {
  const auto [a, b, c] = contact.particles;
  return xyz(rows[a] * contact.weights.x + rows[b] * contact.weights.y + rows[c] * contact.weights.z);
}

float FaceCollisions::inverseMassOf(const Contact& contact, Id particle) const {
  const Proxy& proxy = obstacles_.proxies[contact.obstacle->proxy];
  return proxy.isMovable && collisions_.isBacked(particle, proxy.rotation * contact.normal)
             ? 0
             : context_.contactInverseMass(particle);
}

// The move is shared between the particles by their weights, and with the body by inverse mass.
void FaceCollisions::separate(const Contact& contact, const Vec3& direction, float distance) {
  Proxy& proxy = obstacles_.proxies[contact.obstacle->proxy];
  ContactPoint<3> point;
  for (int i = 0; i < 3; ++i) point.set(i, contact.weights[i], inverseMassOf(contact, contact.particles[i]));
  if (point.inverseMass() == 0 && !proxy.isMovable) return;
  const Vec3 anchor = pointOf(contact, context_.positions) - proxy.center;
  const Vec3 impulse = proxy.impulseToSeparate(anchor, direction, distance, point.inverseMass());
  proxy.applyImpulse(anchor, -impulse);
  for (int i = 0; i < 3; ++i) {
    if (point.responses[i] == 0) continue;
    context_.positions[contact.particles[i]] += pack(impulse * point.responses[i]);
    collisions_.keepOutOfScenery(contact.particles[i]);
  }
}

// The closest point keeps its distance from the plane. If it began the substep nearer, it recovers only gradually.
float FaceCollisions::solveNormal(Contact& contact) {
  Proxy& proxy = obstacles_.proxies[contact.obstacle->proxy];
  float distance = distanceFrom(*contact.obstacle);
  const auto heightOf = [&](const Vec3& point) { return dot(contact.normal, point) - contact.offset; };
  Vec3 from[3], to[3];
  float lowest = infinity, moved = 0;
  for (int i = 0; i < 3; ++i) {
    to[i] = proxy.toLocal(xyz(context_.positions[contact.particles[i]]));
    lowest = min(lowest, heightOf(to[i]));
    moved = max(moved, lengthSquared(to[i] - contact.measuredAt[i]));
  }
  const bool isStale = moved > square(remeasureShare * distance);
  if (!isStale && (lowest >= distance || contact.weights == Vec3{})) return 0;
  for (int i = 0; i < 3; ++i) {
    from[i] = proxy.startToLocal(xyz(context_.starts[contact.particles[i]]));
    lowest = min(lowest, heightOf(from[i]));
  }
  if (lowest >= distance) return 0;
  if (isStale) measure(contact, from, to);
  if (contact.weights == Vec3{}) return 0;

  // Cloth may be pinned to the very thing that it touches, as a flag is to its pole.
  for (int i = 0; i < 3 && (!proxy.isMovable || proxy.hasPins); ++i) {
    if (context_.contactInverseMass(contact.particles[i]) == 0) distance = min(distance, heightOf(to[i]));
  }
  const float startHeight = heightOf(proxy.startToLocal(pointOf(contact, context_.starts.data())));
  const float slowRecovery = recoveryOf(max(distance - startHeight, 0.0F), context_);
  const float recovery = inverseMassOf(contact, contact.particles[0]) == 0
                             ? backedRecovery * slowRecovery
                             : slowRecovery + quickRecovery * max(coreShare * distance - max(startHeight, 0.0F), 0.0F);
  const float target = min(distance, startHeight + recovery);
  const float depth = target - heightOf(proxy.toLocal(pointOf(contact, context_.positions)));
  const auto isOpen = [&](Id particle) {
    return collisions_.letsThrough(proxy, particle, proxy.rotation * contact.normal, startHeight);
  };
  if (depth <= 0 || std::ranges::any_of(contact.particles, isOpen)) return 0;
  separate(contact, proxy.rotation * contact.normal, depth);
  contact.pushed += depth;
  return depth;
}

void FaceCollisions::solveFriction(Contact& contact) {
  const Proxy& proxy = obstacles_.proxies[contact.obstacle->proxy];
  const Vec3 end = pointOf(contact, context_.positions);
  const Vec3 move = end - pointOf(contact, context_.starts.data()) - proxy.displacementAt(end - proxy.center);
  const Vec3 friction =
      frictionOf(move, proxy.rotation * contact.normal, contact.obstacle->friction * std::exchange(contact.pushed, 0));
  separate(contact, normalize(friction), length(friction));
}

void FaceCollisions::beginSubstep() {
  float farthest = 0;
  for (const Proxy& proxy : obstacles_.proxies) farthest = max(farthest, proxy.currentTravel());
  obstacleTravel_ += farthest;
}

// A hard blow turns a light body aside, or the cloth round a heavy one, towards contacts that were solved before it.
void FaceCollisions::solve() {
  for (int pass = 0; pass < maxPasses && !caches_.empty(); ++pass) {
    updateContacts();
    float deepest = 0;
    for (Contact& contact : contacts_) deepest = max(deepest, solveNormal(contact));
    // Friction comes after all of the normals, since what one contact has yet to correct would look like slip to
    // another.
    for (Contact& contact : contacts_) {
      if (contact.pushed > 0) solveFriction(contact);
    }
    if (deepest < coreShare * context_.system->collision.radius) return;
    obstacleTravel_ += deepest;
  }
}

}  // namespace engine::particles
