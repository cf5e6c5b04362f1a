// The sweeps of a move: sliding, steps, landing and depenetration.
#include "character/mover.h"

#include "model/surface.h"

namespace engine {
namespace {

/// The most sweeps in one slide. Three planes stop any move, and the other sweeps are for curved walls and for stairs
/// that are climbed at speed.
constexpr int maxSweeps = 8;
constexpr int maxDepenetrations = 4;
/// Free space is sought at this many distances, each 1.5 times the last, which reaches about sixty radii.
constexpr int freeSpaceRings = 11;

/// The top of a step is sought with this many rays, evenly spaced over one radius beyond the contact.
constexpr int stepTopProbes = 3;
/// A contact that is tilted by less than 15° may be a crack in the floor, and is never treated as a ledge.
constexpr float crackCosine = 0.966F;
/// This tolerance lets a character stand on a slope that is exactly at its limit.
constexpr float cosineRounding = 1e-4F;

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

bool Mover::isWalkable(const Vec3& normal) const {
  return heightOf(normal) >= character_.settings.slopeCosine - cosineRounding;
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
    if (!stepTop) return {contact.body, 0, contact.point, up_, contact.collider, contact.triangle};
    if (isWalkable(stepTop.normal)) return stepTop;
  }
  return {};
}

bool Mover::stepUp(const Obstacle& obstacle) {
  if (isLight(obstacle.body) && obstacle.body != character_.ground.body) {
    // A light body is pushed first, and is climbed only if it does not move.
    character_.blockedByLightBody = true;
    const Vec3 velocity = model_.velocityAt(obstacle.body, {}) - character_.groundVelocity;
    if (!wasBlockedByLightBody_ || length(velocity) > model_.settings.sleep.linearSpeed) return false;
  }
  const Obstacle stepTop = findStepTop(obstacle);
  if (!stepTop) return false;
  const float top = max(heightOf(stepTop.point), heightOf(obstacle.point));
  const float feet = heightOf(capsule_.position) - capsule_.shape.halfHeight - radius();
  const float wanted = min(top - feet + grazeDepth, greatestHeight_ - heightOf(capsule_.position));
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

bool Mover::land(const Obstacle& contact, const Obstacle& support, const Vec3& downhill) {
  Vec3 normal = normalize(downhill + up_);
  const bool steep = !isWalkable(normal);
  if (steep) {
    const Obstacle stepTop = findStepTop(contact);
    if (!stepTop) return false;
    normal = stepTop.normal;
  }
  if (isFinite(stepBaseHeight_) && isLeavingLedge(contact, steep)) return false;
  const Obstacle& underfoot = steep ? contact : support;
  const Body& body = model_.bodies[underfoot.body];
  const Collider& collider = model_.colliders[underfoot.collider];
  character_.ground = {underfoot.body,
                       body.generation,
                       normal,
                       heightOf(underfoot.point - capsule_.position),
                       surfaceIndexOf(model_, collider, underfoot.triangle),
                       materialAt(model_, collider, underfoot.triangle).friction,
                       projectOnPlane(surfaceVelocityOf(model_, body, collider), normal),
                       int(collider.isOneWay)};
  return true;
}

[[gnu::cold]] void Mover::slide(Vec3 move, MoveMode mode, const ObstacleFilter& filter, const Vec3& frameVelocity) {
  ClipPlanes planes;
  Obstacle support;
  float shareLeft = 1;
  // A walk is horizontal, and is tilted to follow the floor with this normal. The planes that clip it are vertical.
  Vec3 floor = up_;
  for (int sweep = 0; sweep < maxSweeps; ++sweep) {
    Vec3 displacement = planes.clip(move);
    if (mode == MoveMode::walking) {
      displacement -= up_ * (dot(displacement, floor) / heightOf(floor));
      displacement -= up_ * max(heightOf(capsule_.position + displacement) - greatestHeight_, 0.0F);
    }
    const float distance = length(displacement);
    if (distance < leastMove) return;
    const Obstacle hit = collisionCache_.sweep(capsule_, displacement / distance, distance, filter);
    const float fraction = clamp(hit.distance / distance, 0, 1);
    capsule_.position += displacement * fraction;
    if (!hit) return;
    move *= 1 - fraction;
    shareLeft *= 1 - fraction;

    if (mode != MoveMode::walking) {
      planes.add(hit.normal);
    } else if (isWalkable(hit.normal)) {
      floor = hit.normal;
      if (isFinite(stepBaseHeight_)) stepBaseHeight_ = max(stepBaseHeight_, heightOf(hit.point));
    } else if (stepUp(hit)) {
      floor = up_;
    } else {
      planes.add(normalize(hit.normal - floor * (heightOf(hit.normal) / heightOf(floor))));
      meetWall(hit);
    }
    if (mode < MoveMode::airborne) continue;

    if (!support || heightOf(hit.normal) >= heightOf(support.normal)) support = hit;
    if (heightOf(move) < 0 && land(hit, support, planes.clip(-up_))) {
      // A knock and a conveyor move the character for the rest of the step.
      if (mode == MoveMode::airborne)
        horizontalVelocity_ += projectOnPlane(character_.knock + character_.ground.surfaceVelocity, up_) * shareLeft;
      return;
    }
    if (mode == MoveMode::airborne) {
      character_.externalVelocity = frameVelocity + planes.clip(character_.externalVelocity - frameVelocity);
      character_.knock = planes.clip(projectOnPlane(character_.knock, up_));
      if (!isLight(hit.body)) character_.groundVelocity = frameVelocity;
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

[[gnu::cold]] void Mover::teleportToFreeSpace() {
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

Obstacle Mover::depenetrate(bool teleported) {
  // The solver moves a light body out of the way, unless the character has been pressing it against something.
  const bool standsOnLightBody = character_.ground && isLight(character_.ground.body);
  const ObstacleFilter yielding{
      .mass = teleported || standsOnLightBody || wasBlockedByLightBody_ ? 0 : lightMassFraction * mass()};
  for (int iteration = 0;; ++iteration) {
    const Obstacle overlap = collisionCache_.deepestOverlap(capsule_, yielding);
    const float depth = -overlap.distance;
    if (depth <= restingDepth) return {};
    const BodyType type = model_.bodies[overlap.body].type;
    // A crusher that is more than halfway through goes on by itself. The shortest way out would be onto its back.
    if ((character_.isCrushed || crusher_ != noId) && !teleported && type == BodyType::kinematic &&
        dot(displacementOn(overlap.body) - capsule_.position, overlap.normal) < -leastMove)
      return overlap;
    if (iteration == maxDepenetrations) {
      if (depth > radius() / 2 && (type == BodyType::staticBody || (teleported && type == BodyType::kinematic)))
        teleportToFreeSpace();
      return overlap;
    }
    // Leave a walkable slope straight upwards, so as not to slip down it. The sweep ignores dynamic bodies that are no
    // heavier than the character, which must give way in turn.
    const Vec3 direction = isWalkable(overlap.normal) ? up_ / heightOf(overlap.normal) : overlap.normal;
    slide(direction * depth, MoveMode::pushed, {.mass = mass()});
  }
}

}  // namespace engine
