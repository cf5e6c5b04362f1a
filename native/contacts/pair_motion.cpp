#include "contacts/pair_motion.h"

#include "broadphase/forecast.h"

namespace engine {
namespace {

/// Returns a bound on how far an arc of this angle and radius strays from its chord.
float sagittaOf(float angle, float radius) { return radius * min(square(angle) / 8, 2.0F); }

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
  const float stray = min(b_.rotationalSweep + turnOfA * reach, 2 * reach) +
                      sagittaOf(turnOfA, length(b_.center - a_.center)) + turnOfA * length(translation()) / 2;
  const Aabb bounds = boundsOf(b.shape, b.rotation);

  // The probe is the shape less a skin of `depth`, so it passes over the triangles on which the shape only slides.
  const Convex probe = shrunk(b, depth);
  const float tolerance = depth / 8;
  float first = infinity;
  const auto sweep = [&](const Vec3* corners, int, float limit) {
    Vec3 normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    normal *= mulSign(1, dot(normal, b.position - corners[0]));
    const float closing = -dot(path, normal);
    if (closing < leastClosing || dot(support(probe, -normal) - corners[0], normal) > max(closing, 0.0F) + stray)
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
