// The order of a move, and the velocities that go into it. The character first travels with its ground or through the
// air, over the time of the step and among moving bodies. Then it walks among those bodies' final poses.
#include "character/mover.h"

namespace engine {
namespace {

/// The rate at which a grounded character loses a knock, in m/s².
constexpr float braking = 20;
/// A light body rolls from under the feet if its tipping moves them faster than this, in m/s.
constexpr float rollingSpeed = 0.1F;
/// The pushers and the scenery take at most this many turns at correcting a move.
constexpr int maxRounds = 8;
/// A body that spins by more than this many radians in a step is a wheel, whose turning pushes nothing aside.
constexpr float wheelAngle = 0.5F;
/// A character keeps to slopes of up to 84° as it walks down them, whatever its limit.
constexpr float leastSlopeCosine = 0.1F;
/// A character is crushed when it is pressed in by this share of its radius.
constexpr float crushShare = 0.1F;

/// Returns how far a character is likely to move in this step. Most of a long fall or ride is left out, since caching
/// that far in every direction would cost more than caching again along the way.
float likelyStride(const Character& character, float timestep) {
  const float lastStride = min(length(character.velocity) * timestep, character.settings.stepHeight);
  return max(length(character.walkVelocity) * timestep, lastStride) + speculativeDistance;
}

}  // namespace

Mover::Mover(const Model& model, CollisionCache& collisionCache, CharacterSet& characters, Id body)
    : model_(model),
      collisionCache_(collisionCache),
      characters_(characters),
      character_(characters[body]),
      capsule_(collisionCache.reset(body, likelyStride(character_, model.settings.timestep),
                                    character_.settings.stepHeight)),
      origin_(collisionCache.origin()),
      up_(capsule_.rotation.y),
      gravity_(length(model.gravityOf(model.bodies[body]))) {}

[[gnu::noinline]] Vec3 Mover::displacementOn(Id body) const {
  return displacementAt(model_, body,
                        origin_ + Vec3d(capsule_.position - up_ * (capsule_.shape.halfHeight + radius())));
}

Vec3 Mover::velocityOfGround() const {
  const float timestep = model_.settings.timestep;
  const GroundInfo& ground = character_.ground;
  const Vec3 velocity = displacementOn(ground.body) / timestep + ground.surfaceVelocity;
  if (!isLight(ground.body) || model_.joints.isJointed(ground.body)) return velocity;

  // A loose, light body has not the momentum to take the character wherever it goes, and least of all when it is the
  // character's own weight that sends it off. So it passes on no more than friction could, and nothing while it rolls.
  const Body& body = model_.bodies[ground.body];
  const Vec3& before = character_.groundVelocity;
  if (isDebris(body, model_.bodies[character_.body])) return before;
  const Twist& twist = model_.velocityOf(ground.body);
  const float lever = heightOf(capsule_.position + Vec3(origin_ - body.worldCenter())) + ground.height;
  if (length(projectOnPlane(xyz(twist.angular), up_)) * lever > rollingSpeed)
    return projectOnPlane(before, up_) + up_ * heightOf(xyz(twist.linear));
  return moveTowards(projectOnPlane(before, up_), projectOnPlane(velocity, up_), gravity_ * timestep) +
         up_ * heightOf(velocity);
}

void Mover::accelerateOnGround(const Vec3& slip) {
  const float timestep = model_.settings.timestep;
  const float traction = character_.lastTraction * timestep;
  const Vec3 knock = projectOnPlane(character_.knock, up_);
  character_.knock = moveTowards(knock, {}, min(braking * timestep, traction));

  // Were there no friction, the character would keep its velocity whatever the ground did, and slide downhill.
  const Vec3& normal = character_.ground.normal;
  const Vec3 coasting = projectOnPlane(character_.gait + slip + normal * (heightOf(normal) * gravity_ * timestep), up_);
  const Vec3 intended = character_.intendedGait(up_, gravity_ == 0, timestep);
  character_.gait = moveTowards(coasting, intended, max(traction - length(knock - character_.knock), 0.0F));
  horizontalVelocity_ = (knock + character_.knock) / 2 + character_.ground.surfaceVelocity;
}

void Mover::arrive() {
  depenetrate(true);
  GroundInfo& ground = character_.ground;
  ground = {};
  if (heightOf(character_.externalVelocity) <= 0) snapToGround(slop);
  character_.groundVelocity = {};
}

void Mover::dropThrough() {
  // Any solid floor that is level with the one-way collider pushes the capsule back up.
  const float depth = 2 * CollisionCache::oneWayDepth(capsule_);
  capsule_.position -= up_ * (depth / max(heightOf(character_.ground.normal), 0.5F));
}

[[gnu::noinline]] Vec3 Mover::slideAmong(const ObstacleFilter& filter, const Vec3& frame, const Vec3& start,
                                         const Vec3& move, MoveMode mode) {
  capsule_.position = start + frame;
  slide(move - frame, mode, filter, frame / model_.settings.timestep);
  return capsule_.position - start;
}

// Seen from a body that has moved by d, the capsule starts at its own place plus d and moves by its own move less d.
// That is a plain sweep against the body's final pose, so no wall is too fast to push. Each pusher corrects the move in
// turn, and the bodies that are still have the last word.
[[gnu::cold]] void Mover::travel(Vec3 move, MoveMode mode) {
  const float timestep = model_.settings.timestep;
  const Vec3 start = capsule_.position;
  const Id ground = character_.ground.body;
  const Vec3 carried = move;
  // Loose bodies are taken to ride along with the character. On the ground it then has nothing to do with them here.
  uint8_t stillRoles = role::still;
  if (mode == MoveMode::airborne && character_.groundVelocity == Vec3{}) {
    stillRoles |= role::loose;
  } else if (mode == MoveMode::airborne) {
    move = slideAmong({.roles = role::loose}, character_.groundVelocity * timestep, start, move, mode);
  }

  const std::span<const Id> pushers = collisionCache_.findPushers(ground);
  for (int round = 1;; ++round) {
    bool isCorrected = false;
    Id kinematic = noId;
    Vec3 demanded{}, push{};
    for (const Id body : pushers) {
      // A move that is still the ground's own cannot run into the ground.
      if (body == ground && move == carried) continue;
      capsule_.position = start;
      const Twist& twist = model_.velocityOf(body);
      const bool isWheel = length(xyz(twist.angular)) * timestep > wheelAngle;
      const Vec3 frame = body == ground ? displacementOn(body)
                         : isWheel      ? xyz(twist.linear) * timestep
                                        : displacementAt(model_, body, origin_ + Vec3d(start));
      const Vec3 corrected = slideAmong({.only = body}, frame, start, move, mode);
      if (length(corrected - move) <= restingDepth) continue;
      isCorrected = true;
      if (kinematic == noId && !model_.bodies[body].isDynamic()) {
        kinematic = body;
        demanded = corrected;
        push = normalize(corrected - move);
      }
      move = corrected;
    }
    const Vec3 wanted = move;
    move = slideAmong({.roles = stillRoles}, {}, start, move, mode);
    if (pushers.empty() || (!isCorrected && length(move - wanted) <= restingDepth)) return;
    if (round < maxRounds) continue;
    // A thin body may have passed right through, and left no overlap to tell of it.
    if (dot(demanded - move, push) > radius()) crusher_ = kinematic;
    return;
  }
}

void Mover::noteCrush(const Obstacle& overlap) {
  const bool isKinematic = overlap && model_.bodies[overlap.body].type == BodyType::kinematic;
  if (isKinematic && -overlap.distance > crushShare * radius()) crusher_ = overlap.body;
  const bool wasCrushed = character_.isCrushed;
  character_.isCrushed = crusher_ != noId || (wasCrushed && overlap);
  if (wasCrushed) crusher_ = noId;
}

[[gnu::cold]] void Mover::walk(float climb) {
  const float timestep = model_.settings.timestep;
  const CharacterSettings& settings = character_.settings;
  GroundInfo& ground = character_.ground;
  const int rank = giveWay();

  const Vec3 start = capsule_.position;
  const float stride = length(horizontalVelocity_) * timestep;
  const float slopeLength = stride / max(settings.slopeCosine, leastSlopeCosine);
  if (ground) stepBaseHeight_ = heightOf(start) + ground.height;
  greatestHeight_ = heightOf(start) + max(settings.stepHeight + grazeDepth, slopeLength);
  slide(horizontalVelocity_ * timestep, MoveMode::walking);
  askForRoom(rank, stride > 0 ? length(capsule_.position - start) / stride : 1);

  if (ground) {
    // Snap down by the height gained over steps, plus one step or the drop of the steepest walkable slope.
    snapToGround(max(heightOf(capsule_.position - start), 0.0F) + max(settings.stepHeight, slopeLength) + slop);
  } else if (climb <= 0) {
    const Vec3 here = capsule_.position;
    snapToGround(slop);
    if (!ground) return;
    const bool isCarried = !isDebris(model_.bodies[ground.body], model_.bodies[character_.body]);
    const Vec3 carry = isCarried ? displacementOn(ground.body) : character_.groundVelocity * timestep;
    if (heightOf(character_.externalVelocity * timestep - carry) > 0) {
      ground = {};
      capsule_.position = here;
    }
  }
}

bool Mover::hasHeadroom(float growth) {
  return !collisionCache_.sweep(capsule_, up_, growth, {.mass = lightMassFraction * mass()});
}

[[gnu::cold]] Vec3 Mover::run(bool teleported, const JointPull& pull) {
  const float timestep = model_.settings.timestep;
  GroundInfo& ground = character_.ground;
  Vec3& externalVelocity = character_.externalVelocity;
  Vec3& groundVelocity = character_.groundVelocity;
  Vec3& gait = character_.gait;
  const Vec3 freeMask = freeAxes(model_.bodies[character_.body].lockedPosition);
  wasBlockedByLightBody_ = std::exchange(character_.blockedByLightBody, false);
  character_.isHeld = bool(pull);

  if (const Vec3 wayOut = collisionCache_.exitFromHeightfield(capsule_); wayOut != Vec3{}) {
    capsule_.position += wayOut + normalize(wayOut) * radius();
    teleported = true;
  }
  if (teleported) arrive();
  const Vec3 lastGroundVelocity = groundVelocity;
  if (ground && !teleported) groundVelocity = velocityOfGround();
  if (ground || teleported) character_.lastTraction = character_.traction(up_ * -gravity_);

  const float jump = std::exchange(character_.jumpSpeed, 0.0F);
  const bool drops = std::exchange(character_.dropsThrough, false) && ground.isOneWay != 0;
  const bool climbs = gravity_ == 0 && heightOf(character_.walkVelocity * freeMask) > 0;
  const bool isHoisted = heightOf(pull.load) > 1 && !character_.justLanded &&
                         dot(pull.translation - groundVelocity * timestep, ground.normal) > grazeDepth;
  if (ground &&
      (jump > 0 || drops || climbs || isHoisted || heightOf(externalVelocity) > gravity_ * timestep + leastMove)) {
    externalVelocity += groundVelocity + up_ * (drops ? 0 : jump);
    if (drops) dropThrough();
    ground = {};
  }

  const bool wasGrounded = bool(ground);
  if (wasGrounded) {
    accelerateOnGround(lastGroundVelocity - groundVelocity);
  } else {
    gait = character_.intendedGait(up_, gravity_ == 0, timestep);
  }
  gait = gait * freeMask;
  const float climb = gravity_ == 0 ? heightOf(gait) : 0;
  horizontalVelocity_ = projectOnPlane(horizontalVelocity_ + gait, up_);

  Vec3 move = teleported ? Vec3{} : (groundVelocity - ground.surfaceVelocity) * timestep;
  if (wasGrounded && pull) {
    // The joints decide the motion along their pull, and leave the rest to the feet, which can take steps.
    const Vec3 level = projectOnPlane(pull.load, up_);
    const Vec3 along = length(level) > 1 ? normalize(level) : Vec3{};
    horizontalVelocity_ += along * dot((pull.translation - move) / timestep - horizontalVelocity_, along);
  } else if (pull) {
    // In the air, a character that joints hold moves as its proxy did.
    externalVelocity = character_.knock = character_.proxyVelocity - gait;
    character_.knock -= groundVelocity;
    move = pull.translation - horizontalVelocity_ * timestep;
  } else if (!wasGrounded) {
    const Vec3 fall = up_ * (-gravity_ * timestep);
    externalVelocity = (externalVelocity + fall) * freeMask;
    move = (externalVelocity - fall / 2 + up_ * climb) * timestep;
  }
  travel(move, wasGrounded ? MoveMode::pushed : MoveMode::airborne);
  noteCrush(depenetrate(false));
  walk(climb);

  if (ground && !wasGrounded) {
    character_.knock = projectOnPlane(character_.knock, up_);
    groundVelocity = projectOnPlane(externalVelocity - character_.knock, up_) + up_ * heightOf(groundVelocity);
  }
  // A character that is put on moving ground is taken to have been riding it.
  if (ground && teleported && !isDebris(model_.bodies[ground.body], model_.bodies[character_.body]))
    groundVelocity = displacementOn(ground.body) / timestep + ground.surfaceVelocity;
  if (ground || wasGrounded) externalVelocity = character_.knock + (ground ? Vec3{} : groundVelocity);
  return capsule_.position * freeMask;
}

}  // namespace engine
