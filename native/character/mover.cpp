#include "character/mover.h"

namespace engine {
namespace {

/// The most sweeps in one slide. Three planes stop any move, and the other sweeps are for curved walls and for stairs
/// that are climbed at speed.
constexpr int maxSweeps = 8;
/// A move shorter than this many metres is skipped.
constexpr float leastMove = 1e-6F;
/// A penetration no deeper than this is left alone, so that rounding does not make a character creep.
constexpr float restingDepth = grazeDepth / 4;
constexpr int maxDepenetrations = 4;
/// Free space is sought at this many distances, each 1.5 times the last, which reaches about sixty radii.
constexpr int freeSpaceRings = 11;

/// The top of a step is sought with this many rays, evenly spaced over one radius beyond the contact.
constexpr int stepTopProbes = 3;
/// A contact that is tilted by less than 15° may be a crack in the floor, and is never treated as a ledge.
constexpr float crackCosine = 0.966F;
/// This tolerance lets a character stand on a slope that is exactly at its limit.
constexpr float cosineRounding = 1e-4F;

/// The rate at which a grounded character loses external velocity, in m/s².
constexpr float braking = 20;

/// The planes that one slide has hit.
class ClipPlanes {
 public:
  void add(const Vec3& normal) { normals_[count_++] = normal; }

  /// Clips `v` against the last plane. If the result enters an earlier plane, `v` is projected onto the crease of the
  /// two, and if that enters a third the result is zero.
  Vec3 clip(const Vec3& v) const {
    if (count_ == 0) return v;
    const Vec3& last = normals_[count_ - 1];
    const Vec3 along = v - last * min(dot(v, last), 0.0F);
    const Vec3* other = firstCrossedBy(along);
    if (other == nullptr) return along;
    const Vec3 crease = normalize(cross(last, *other));
    const Vec3 inCrease = crease * dot(v, crease);
    return firstCrossedBy(inCrease) == nullptr ? inCrease : Vec3{};
  }

 private:
  const Vec3* firstCrossedBy(const Vec3& v) const {
    const float rounding = cosineRounding * length(v);
    for (int i = 0; i < count_ - 1; ++i) {
      if (dot(v, normals_[i]) < -rounding) return &normals_[i];
    }
    return nullptr;
  }

  Vec3 normals_[maxSweeps];
  int count_ = 0;
};

}  // namespace

Mover::Mover(const Model& model, CollisionCache& collisionCache, Character& character, const Convex& capsule,
             const Vec3d& origin)
    : model_(model),
      collisionCache_(collisionCache),
      character_(character),
      capsule_(capsule),
      origin_(origin),
      up_(capsule.rotation.y),
      gravity_(length(model.gravityOf(model.bodies[character.body]))) {}

bool Mover::isWalkable(const Vec3& normal) const {
  return heightOf(normal) >= character_.settings.slopeCosine - cosineRounding;
}

Vec3 Mover::displacementOnGround(Id groundBody) const {
  const AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(groundBody);
  const Body& body = model_.bodies[groundBody];
  if (awakeIndex == 0 || isDebris(body, model_.bodies[character_.body])) return {};
  const Vec3& translation = awake.deltas[awakeIndex].translation;
  const Vec3 feet = capsule_.position - up_ * (capsule_.shape.halfHeight + radius());
  const Vec3 offset = feet + Vec3(origin_ - body.worldCenter()) + translation;
  return translation +
         (rotate(normalize(body.rotation * conjugate(awake.records[awakeIndex].previousRotation)), offset) - offset);
}

Obstacle Mover::findStepTop(const Obstacle& contact) {
  const float height = heightOf(contact.point);
  const float maxRise = character_.settings.stepHeight + slop;
  const float headroom = min(stepBaseHeight_, height) + maxRise - height;
  const Vec3 inwards = -normalize(projectOnPlane(contact.normal, up_));
  if (headroom < 0) return {};

  const Vec3 above = contact.point + up_ * headroom - inwards * slop;
  for (int probe = 1; probe <= stepTopProbes; ++probe) {
    const float depth = radius() * float(probe) / stepTopProbes;
    if (collisionCache_.castRay(above, inwards, depth)) break;
    Obstacle stepTop = collisionCache_.castRay(above + inwards * depth, -up_, headroom + slop);
    // A thin rail has no surface behind its edge, so the contact itself is the top.
    if (!stepTop) return {contact.body, 0, contact.point, up_};
    if (isWalkable(stepTop.normal)) return stepTop;
  }
  return {};
}

bool Mover::stepUp(const Obstacle& obstacle) {
  if (isLight(obstacle.body) && obstacle.body != character_.ground.body) {
    // A light body is pushed first, and is climbed only if it does not move.
    character_.blockedByLightBody = true;
    if (!wasBlockedByLightBody_ || length(model_.velocityAt(obstacle.body, {})) > model_.settings.sleep.linearSpeed)
      return false;
  }
  const Obstacle stepTop = findStepTop(obstacle);
  if (!stepTop) return false;
  const float top = max(heightOf(stepTop.point), heightOf(obstacle.point));
  const float feet = heightOf(capsule_.position) - capsule_.shape.halfHeight - radius();
  const float wanted = top - feet + grazeDepth;
  if (wanted < 2 * grazeDepth) return false;
  const float lift = min(wanted, collisionCache_.sweep(capsule_, up_, wanted, {}).distance);
  if (lift < grazeDepth) return false;
  capsule_.position += up_ * lift;
  return true;
}

bool Mover::isLeavingLedge(const Obstacle& contact, bool steep) {
  const float cosine = heightOf(contact.normal);
  if (cosine > crackCosine || dot(horizontalVelocity_, contact.normal) <= 0) return false;
  // At low speed, gravity keeps the capsule on the edge as it rolls over: v² < g r cos θ.
  if (!steep && lengthSquared(horizontalVelocity_) < gravity_ * radius() * cosine) return false;
  const float aside = radius() / stepTopProbes;
  const float depth = character_.settings.stepHeight + slop + aside / max(cosine, character_.settings.slopeCosine);
  return !collisionCache_.castRay(contact.point + contact.normal * aside, -up_, depth);
}

bool Mover::land(const Obstacle& contact, const Vec3& downhill) {
  Vec3 normal = normalize(downhill + up_);
  const bool steep = !isWalkable(normal);
  if (steep) {
    const Obstacle stepTop = findStepTop(contact);
    if (!stepTop) return false;
    normal = stepTop.normal;
  }
  if (isFinite(stepBaseHeight_) && isLeavingLedge(contact, steep)) return false;
  const float height = heightOf(contact.point - capsule_.position);
  character_.ground = {contact.body, model_.bodies[contact.body].generation, normal, height};
  return true;
}

void Mover::slide(Vec3 move, MoveMode mode, Exclusion exclusion) {
  ClipPlanes planes;
  // A walk is horizontal, and is tilted to follow the floor with this normal. The planes that clip it are vertical.
  Vec3 floor = up_;
  for (int sweep = 0; sweep < maxSweeps; ++sweep) {
    Vec3 displacement = planes.clip(move);
    if (mode == MoveMode::walking) displacement -= up_ * (dot(displacement, floor) / heightOf(floor));
    const float distance = length(displacement);
    if (distance < leastMove) return;
    const Obstacle hit = collisionCache_.sweep(capsule_, displacement / distance, distance, exclusion);
    const float fraction = clamp(hit.distance / distance, 0, 1);
    capsule_.position += displacement * fraction;
    if (!hit) return;
    move *= 1 - fraction;

    if (mode != MoveMode::walking) {
      planes.add(hit.normal);
    } else if (isWalkable(hit.normal)) {
      floor = hit.normal;
      if (isFinite(stepBaseHeight_)) stepBaseHeight_ = max(stepBaseHeight_, heightOf(hit.point));
    } else if (stepUp(hit)) {
      floor = up_;
    } else {
      planes.add(normalize(hit.normal - floor * (heightOf(hit.normal) / heightOf(floor))));
    }

    if (mode >= MoveMode::airborne && heightOf(move) < 0 && land(hit, planes.clip(-up_))) return;
    if (mode == MoveMode::airborne) {
      const Vec3 obstacleVelocity =
          isLight(hit.body) ? Vec3{} : displacementOnGround(hit.body) / model_.settings.timestep;
      character_.externalVelocity = obstacleVelocity + planes.clip(character_.externalVelocity - obstacleVelocity);
    }
  }
}

void Mover::snapToGround(float depth) {
  const Vec3 start = capsule_.position;
  character_.ground = {};
  slide(up_ * -depth, MoveMode::snapping);
  // Do not snap to ground that takes a slide forwards or far sideways to reach. The character falls to it instead.
  const float stride = length(horizontalVelocity_) * model_.settings.timestep + slop;
  const Vec3 aside = projectOnPlane(capsule_.position - start, up_);
  if (length(aside) > stride || dot(aside, normalize(horizontalVelocity_)) > slop) character_.ground = {};
  if (!character_.ground) capsule_.position = start;
}

void Mover::teleportToFreeSpace() {
  const Vec3 start = capsule_.position;
  const Mat3& axes = capsule_.rotation;
  const Vec3 directions[] = {up_, axes.x, -axes.x, axes.z, -axes.z};
  float distance = radius();
  for (int ring = 0; ring < freeSpaceRings; ++ring, distance *= 1.5F) {
    for (const Vec3& direction : directions) {
      capsule_.position = start + direction * distance;
      if (collisionCache_.deepestOverlap(capsule_, {}).distance > -slop) return;
    }
  }
  capsule_.position = start;
}

void Mover::depenetrate(bool teleported) {
  // The solver moves a light body out of the way, unless the character has been pressing it against something.
  const bool standsOnLightBody = character_.ground && isLight(character_.ground.body);
  const Exclusion yielding{
      .mass = teleported || standsOnLightBody || wasBlockedByLightBody_ ? 0 : lightMassFraction * mass()};
  for (int iteration = 0;; ++iteration) {
    const Obstacle overlap = collisionCache_.deepestOverlap(capsule_, yielding);
    const float depth = -overlap.distance;
    if (depth <= restingDepth) return;
    if (iteration == maxDepenetrations) {
      const BodyType type = model_.bodies[overlap.body].type;
      if (depth > radius() / 2 && (type == BodyType::staticBody || (teleported && type == BodyType::kinematic)))
        teleportToFreeSpace();
      return;
    }
    // Leave a walkable slope straight upwards, so as not to slip down it. The sweep ignores dynamic bodies that are no
    // heavier than the character, which must give way in turn.
    const Vec3 direction = isWalkable(overlap.normal) ? up_ / heightOf(overlap.normal) : overlap.normal;
    slide(direction * depth, MoveMode::pushed, {.mass = mass()});
  }
}

Vec3 Mover::run(bool teleported) {
  const float timestep = model_.settings.timestep;
  GroundInfo& ground = character_.ground;
  Vec3& externalVelocity = character_.externalVelocity;
  const Vec3 freeMask = freeAxes(model_.bodies[character_.body].lockedPosition);
  const Vec3 walk = character_.walkVelocity * freeMask;
  horizontalVelocity_ = projectOnPlane(walk, up_);
  wasBlockedByLightBody_ = std::exchange(character_.blockedByLightBody, false);
  // Without gravity, the walk may also have a vertical part.
  const float climb = gravity_ == 0 ? heightOf(walk) : 0;

  if (const Vec3 wayOut = collisionCache_.exitFromHeightfield(capsule_); wayOut != Vec3{}) {
    capsule_.position += wayOut + normalize(wayOut) * radius();
    teleported = true;
  }
  if (teleported) {
    depenetrate(true);
    ground = {};
    if (heightOf(externalVelocity) <= 0) snapToGround(slop);
  }
  const float jump = std::exchange(character_.jumpSpeed, 0.0F);
  const Vec3 carry = ground && !teleported ? displacementOnGround(ground.body) : Vec3{};
  if (ground && (jump > 0 || climb > 0 || heightOf(externalVelocity) > gravity_ * timestep + leastMove)) {
    externalVelocity += carry / timestep + up_ * jump;
    ground = {};
  }

  const bool wasGrounded = bool(ground);
  if (wasGrounded) {
    slide(carry, MoveMode::pushed, {ground.body, mass()});
    externalVelocity = projectOnPlane(externalVelocity, up_);
    const float speed = length(externalVelocity);
    horizontalVelocity_ += externalVelocity / 2;
    externalVelocity *= max(speed - braking * timestep, 0.0F) / (speed + tiny);
    horizontalVelocity_ += externalVelocity / 2;
  } else {
    const Vec3 fall = up_ * (-gravity_ * timestep);
    externalVelocity = (externalVelocity + fall) * freeMask;
    slide((externalVelocity - fall / 2 + up_ * climb) * timestep, MoveMode::airborne);
  }
  depenetrate(false);

  const float start = heightOf(capsule_.position);
  if (ground) stepBaseHeight_ = start + ground.height;
  slide(horizontalVelocity_ * timestep, MoveMode::walking);

  if (ground) {
    // Snap down by the height gained over steps, plus one step or the drop of the steepest walkable slope.
    const float lifted = max(heightOf(capsule_.position) - start, 0.0F);
    const float stride = length(horizontalVelocity_) * timestep / character_.settings.slopeCosine;
    snapToGround(lifted + max(character_.settings.stepHeight, stride) + slop);
    if (wasGrounded && !ground) externalVelocity += carry / timestep;
  } else if (climb <= 0) {
    const Vec3 here = capsule_.position;
    snapToGround(slop);
    if (ground && heightOf(externalVelocity * timestep - displacementOnGround(ground.body)) > 0) {
      ground = {};
      capsule_.position = here;
    }
  }
  if (ground && !wasGrounded) externalVelocity = {};
  return capsule_.position * freeMask;
}

}  // namespace engine
