#include "contacts/pair_motion.h"

#include "broadphase/forecast.h"
#include "collide/core.h"
#include "math/gather.h"

namespace engine {
namespace {

/// Returns a bound on how far an arc of this angle and radius strays from its chord.
float sagittaOf(float angle, float radius) { return radius * min(square(angle) / 8, 2.0F); }

/// Returns how far a shape's oriented bounding box is beyond each of four planes, whose normals have unit length.
/// `core` is that box without the shape's radius, so a sphere or a capsule is measured exactly.
Float4 gapsBeyond(const Convex& convex, const Aabb& core, const Vec3x4& normals, Float4 offsets) {
  const Mat3& axes = convex.rotation;
  const Vec3x4 local{dot(normals, Vec3x4(axes.x)), dot(normals, Vec3x4(axes.y)), dot(normals, Vec3x4(axes.z))};
  const Vec3x4 lowest = min(local * Vec3x4(core.lower), local * Vec3x4(core.upper));
  return dot(normals, Vec3x4(convex.position)) - offsets + (lowest.x + lowest.y + lowest.z) - coreRadius(convex.shape);
}

}  // namespace

PairMotion::Side PairMotion::sideOf(const Model& model, Id bodyIndex, const Vec3d& origin) {
  const StepDelta& forecast = model.awake.bodies.forecasts[model.awake.bodies.indexOf(bodyIndex)];
  const Vec3 rotation = forecastRotation(model, bodyIndex);
  return {Vec3(model.bodies[bodyIndex].worldCenter() - origin), forecast.translation, rotation,
          rotation == Vec3{} ? Vec3{} : xyz(model.velocityOf(bodyIndex).angular * model.settings.timestep),
          forecast.rotationalSweep};
}

PairMotion::PairMotion(const Model& model, Id bodyA, Id bodyB)
    : a_(sideOf(model, bodyA, model.bodies[bodyB].position)), b_(sideOf(model, bodyB, model.bodies[bodyB].position)) {}

float PairMotion::closingAt(const Vec3& anchorA, const Vec3& anchorB, const Vec3& normal) const {
  return dot(cross(a_.spin, anchorA) - cross(b_.spin, anchorB) - translation(), normal);
}

float PairMotion::timeToClose(const ContactPatch& patch, float depth) const {
  float time = infinity;
  for (const auto& [position, separation] : std::span(patch.points, size_t(patch.count))) {
    const float closing = closingAt(position - a_.center, position - b_.center, patch.normal);
    if (closing > 0) time = min(time, (separation + depth) / closing);
  }
  return time;
}

float PairMotion::timeOfImpact(const Convex& a, const Convex& b, float tolerance, const Vec3& guess) const {
  return engine::timeOfImpact(a_.sweepOf(a), b_.sweepOf(b), tolerance, guess).t;
}

float PairMotion::timeOfImpact(const PlacedMesh& a, const Convex& b, float depth, float leastClosing) const {
  // Seen from A, the shape stays within `stray` of a straight path.
  const Vec3 path = centerSeenFromA(1) - b_.center;
  const float turnOfA = length(a_.rotation);
  const float reach = length(b.position - b_.center) + outerRadius(b.shape);
  const float bend = sagittaOf(turnOfA, length(b_.center - a_.center)) + turnOfA * length(translation()) / 2;
  const float stray = min(b_.rotationalSweep + turnOfA * reach, 2 * reach) + bend;
  // Each of its points stays within `sag` of the line between the two ends of its own path.
  const float sag = sagittaOf(turnOfA + length(b_.rotation), reach) + bend;
  const Aabb bounds = boundsOf(b.shape, b.rotation);

  // The probe is the shape less a skin of `depth`, so it passes over the triangles on which the shape only slides.
  const Convex probe = shrunk(b, depth);
  const Convex endOfProbe = seenFromA(probe, 1);
  const Aabb core = inflate(boundsOf(probe.shape, Mat3::identity()), -coreRadius(probe.shape));
  const float tolerance = depth / 8;
  float first = infinity;
  const auto sweep = [&](const Vec3* corners, int, float limit) {
    const Vec3 front = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    const Vec3 normal = front * mulSign(1, dot(front, b.position - corners[0]));
    const float closing = -dot(path, normal);
    if (closing < leastClosing) return limit;
    // Most triangles are passed by: the probe stays over the face, or beside an edge.
    const Vec3x4 from = gather([&](int i) { return pack(corners[i % 3]); }).xyz;
    const Vec3x4 edges =
        Vec3x4{shuffle<1, 2, 0, 3>(from.x), shuffle<1, 2, 0, 3>(from.y), shuffle<1, 2, 0, 3>(from.z)} - from;
    const Vec3x4 normals = select(Float4(0, 1, 2, 3) < 3, normalize(cross(edges, Vec3x4(front))), Vec3x4(normal));
    const Float4 offsets = dot(normals, from) + dot(abs(normals), abs(from)) * (4 * epsilon);
    const Float4 gaps = min(gapsBeyond(probe, core, normals, offsets), gapsBeyond(endOfProbe, core, normals, offsets));
    if (any(gaps > sag + tolerance) || dot(support(probe, -normal) - corners[0], normal) > max(closing, 0.0F) + stray)
      return limit;
    const float deep = timeOfImpact(triangleAt(corners), probe, tolerance, normal);
    if (deep == 0 || deep > limit) return limit;
    const float touch = timeOfImpact(triangleAt(corners), b, tolerance, normal);
    first = min(first, touch > 0 ? min(touch, deep) : deep);
    return deep;
  };
  a.castTriangles(b.position + bounds.center(), path, 1, bounds.halfSize() + uniform(stray), sweep);
  return first;
}

Vec3 PairMotion::centerSeenFromA(float t) const {
  if (a_.rotation == Vec3{}) return b_.center + translation() * t;
  return a_.center + unrotate(turnBy(a_.rotation * t), b_.center - a_.center + translation() * t);
}

Convex PairMotion::seenFromA(const Convex& b, float t) const {
  const Mat3 turn = toMatrix(conjugate(turnBy(a_.rotation * t)) * turnBy(b_.rotation * t));
  return {b.shape, turn * b.rotation, centerSeenFromA(t) + turn * (b.position - b_.center)};
}

Quat PairMotion::turnOfB(float t) const { return turnBy(b_.rotation * t); }

PairMotion::Centers PairMotion::turnWithA(ContactPatch& patch, float t) const {
  if (a_.rotation != Vec3{}) {
    const Quat turn = turnBy(a_.rotation * t);
    patch.normal = rotate(turn, patch.normal);
    for (ContactPoint& point : std::span(patch.points, size_t(patch.count)))
      point.position = a_.center + rotate(turn, point.position - a_.center);
  }
  return {a_.center, b_.center + translation() * t};
}

}  // namespace engine
