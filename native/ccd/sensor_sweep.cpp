#include "ccd/sensor_sweep.h"

#include <tuple>

#include "collide/cast.h"
#include "contacts/proximity.h"
#include "model/placement.h"

namespace engine {
namespace {

/// A shape is shrunk by twice this share of its inner radius, so that sliding along a sensor is not entering it.
constexpr float toleranceShare = 0.02F;

/// A path is taken to have one corner if that explains its end to within this share of the change in velocity.
constexpr float cornerFit = 0.1F;

/// A body's motion over part of the last step, in the working frame.
struct Leg {
  /// The body as it was when the leg began.
  Body start;
  Vec3 center, translation, rotation;

  /// `from` and `to` are displacements since the step began, and `begin` and `end` their times as shares of it.
  Leg(const Model& model, Id body, const Vec3d& origin, float begin, float end, const Vec3& from, const Vec3& to)
      : start(model.bodies[body]), translation(to - from), rotation{} {
    const AwakeBodies& awake = model.awake.bodies;
    if (const int awakeIndex = awake.indexOf(body)) {
      const Vec3d first = start.worldCenter() + Vec3d(from - awake.deltas[awakeIndex].translation);
      const Quat before = awake.records[awakeIndex].previousRotation;
      if (before != start.rotation) rotation = toRotationVector(start.rotation * conjugate(before)) * (end - begin);
      start.rotation = nlerp(before, start.rotation, begin);
      start.position = first - Vec3d(start.centerOffset());
    }
    center = Vec3(start.worldCenter() - origin);
  }

  Sweep sweepOf(const Convex& convex) const { return {convex, center, translation, rotation}; }
};

/// Returns the time at which a body left its forecast for its final velocity, or 1 if it made no such single turn. A
/// ball that bounces back out of a sensor has a straight line between its two poses that misses the sensor.
float cornerTimeOf(const Model& model, int awakeIndex) {
  const AwakeBodies& awake = model.awake.bodies;
  const Vec3 leaving = xyz(awake.velocities[awakeIndex].linear) * model.settings.timestep;
  const Vec3 change = awake.forecasts[awakeIndex].translation - leaving;
  const Vec3 excess = awake.deltas[awakeIndex].translation - leaving;
  const float time = dot(excess, change) / (lengthSquared(change) + tiny);
  const bool isSharp = length(change) > model.bodies[awake.records[awakeIndex].body].innerRadius;
  return isSharp && time > 0 && time < 1 && length(excess - change * time) < cornerFit * length(change) ? time : 1;
}

/// Returns an AABB around everything that a collider of `own` passes through, as `other` sees it.
Aabb sweptBounds(const Leg& own, const Leg& other) {
  const float stray =
      length(other.rotation) * (length(own.center - other.center) + length(own.translation - other.translation));
  return stretch(Aabb::around(own.center, uniform(own.start.boundingRadius + stray)),
                 own.translation - other.translation);
}

bool touches(const Placed& target, const Leg& other, const Convex& shape, const Leg& own) {
  if (target.buries(centerOf(shape))) return true;
  const float tolerance = min(toleranceShare * innerBall(shape.shape).radius, slop / 5);
  const Sweep moving = own.sweepOf(shrunk(shape, 2 * tolerance));
  const auto meets = [&](const Convex& part) { return bool(timeOfImpact(other.sweepOf(part), moving, tolerance)); };
  const Aabb bounds = sweptBounds(own, other);
  if (!target.isMesh()) return meets(target.asConvexNear({own.center, 2 * length(bounds.halfSize())}));

  bool hasMet = false;
  const Vec3 path = own.translation - other.translation;
  target.asMesh().castTriangles(own.center, path, 1, bounds.halfSize() - abs(path) / 2.0F,
                                [&](const Vec3* corners, int, float limit) {
                                  hasMet = hasMet || meets(triangleAt(corners));
                                  return hasMet ? -1 : limit;
                                });
  return hasMet;
}

}  // namespace

void SensorSweep::sweepBody(Id bodyIndex, int worker) {
  const AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(bodyIndex);
  const Body& body = model_.bodies[bodyIndex];
  const Vec3d& origin = body.position;
  const auto sweepLeg = [&](float begin, float end, const Vec3& from, const Vec3& to) {
    const Leg own(model_, bodyIndex, origin, begin, end, from, to);
    const auto sweepPair = [&](Id otherIndex) {
      if (otherIndex == bodyIndex || !(body.hasSensor || model_.bodies[otherIndex].hasSensor)) return;
      if (contacts_.isPairDisabled(bodyIndex, otherIndex)) return;
      const Vec3& move = awake.deltas[awake.indexOf(otherIndex)].translation;
      const Leg other(model_, otherIndex, origin, begin, end, move * begin, move * end);
      const auto around = [&] { return sweptBounds(own, other); };
      model_.forEachCollider(body, [&](Id ownIndex, const Collider& collider) {
        if (!collider.hasVolume()) return;
        const Convex shape = place(model_, own.start, collider, origin).asConvex();
        forEachColliderNear(model_, other.start, origin, around, [&](Id theirIndex, const Collider& theirs) {
          if (interactionOf(collider, theirs) == Interaction::sensor &&
              touches(place(model_, other.start, theirs, origin), other, shape, own))
            visits_.push(worker, collider.sensor ? Visit{bodyIndex, otherIndex, ownIndex, theirIndex}
                                                 : Visit{otherIndex, bodyIndex, theirIndex, ownIndex});
        });
      });
    };
    const Aabb swept =
        toWorld(stretch(Aabb::around(own.center, uniform(body.boundingRadius)), own.translation), origin);
    broadphase_.queryAround(body, swept, sweepPair);
  };

  const Vec3& end = awake.deltas[awakeIndex].translation;
  const float time = cornerTimeOf(model_, awakeIndex);
  const Vec3 corner = time < 1 ? awake.forecasts[awakeIndex].translation * time : end;
  sweepLeg(0, time, {}, corner);
  if (time < 1) sweepLeg(time, 1, corner, end);
}

void SensorSweep::report(std::span<const Id> fastBodies) {
  if (model_.sensorBodyCount == 0 || !model_.events.wantsSensors()) return;
  jobs_.forEachRange({0, int(fastBodies.size())}, 16, [&](Range range, int worker) {
    for (const Id body : partOf(fastBodies, range)) sweepBody(body, worker);
  });

  const Visit* last = nullptr;
  const auto order = [](const Visit& item) {
    return std::tuple(item.sensor, item.visitor, item.sensorCollider, item.visitorCollider);
  };
  for (const Visit& visit : visits_.collect(order)) {
    if (last != nullptr && last->sensor == visit.sensor && last->visitor == visit.visitor) continue;
    last = &visit;
    if (const Id contactIndex = contacts_.find(visit.sensor, visit.visitor); contactIndex != noId) {
      const Contact& contact = contacts_[contactIndex];
      if ((contact.sensing >> int(contact.edges[1].body == visit.sensor) & 1) != 0) continue;
    }
    Id overlapping[2];
    if (findSensed(model_, model_.bodies[visit.sensor], model_.bodies[visit.visitor], overlapping)) continue;
    const ContactInfo colliders = ContactInfo::ofColliders(visit.sensorCollider, visit.visitorCollider);
    model_.events.emit(EventType::sensorEnter, visit.sensor, visit.visitor, colliders);
    model_.events.emit(EventType::sensorExit, visit.sensor, visit.visitor, colliders);
  }
}

}  // namespace engine
