// The right of way in a crowd.
//
// Characters block each other and never push, so those who make for one door would jam it with an arch, as grain does a
// hopper. Every arch ends on scenery. So a character that is wedged between scenery and another, who is stuck as well,
// asks that one to step back. If there is no room behind, the request is passed on. No one is moved who stands still or
// comes head on, and no two ever overlap.
#include "character/mover.h"

namespace engine {
namespace {

/// A request to give way reaches this many ranks of a crowd.
constexpr int firstRank = 16;
/// Two characters meet head on if their walks are more than 135° apart.
constexpr float headOnCosine = -0.7F;
/// No one is asked to step forwards, since those behind would then pack the front ever tighter.
constexpr float forwardCosine = 0.2F;
/// A character that has given way lets the other go first for this many seconds, or the two would take turns for ever.
constexpr float deference = 0.5F;
/// It also waits for this many seconds, so as not to fill the gap that it has just made.
constexpr float pause = 0.1F;
/// A character is stuck if it makes less than this share of its way, and hindered if it loses as much.
constexpr float stuckShare = 0.25F;

}  // namespace

void Mover::meetWall(const Obstacle& wall) {
  const Vec3 normal = normalize(projectOnPlane(wall.normal, up_));
  const Body& body = model_.bodies[wall.body];
  // The character may go on closing on a dynamic body at the speed that takes all of its push.
  const float push = body.isDynamic() ? character_.settings.pushForce / mass() * model_.settings.timestep : 0;
  const Vec3 velocity = model_.velocityAt(wall.body, wall.point + Vec3(origin_ - body.worldCenter()));
  const float least = min(dot(velocity - character_.groundVelocity, normal) - push, 0.0F);
  for (Vec3* part : {&character_.gait, &character_.knock}) *part += normal * max(least - dot(*part, normal), 0.0F);

  if (!characters_.has(wall.body)) {
    isBlockedByScenery_ = true;
  } else if (blockerCount_ < maxBlockers) {
    blockers_[blockerCount_++] = {wall.body, normal};
  }
}

int Mover::giveWay() {
  const GiveWay request = std::exchange(character_.giveWay, {});
  if (request.rank > 0 || character_.deferenceTime > deference - pause) {
    const Vec3 velocity = normalize(request.direction) * length(character_.walkVelocity);
    horizontalVelocity_ += projectOnPlane(velocity - character_.gait, up_);
  }
  return request.rank;
}

void Mover::askForRoom(int rank, float headway) {
  float& deferenceTime = character_.deferenceTime;
  deferenceTime = rank > 0 && headway > stuckShare ? deference : max(deferenceTime - model_.settings.timestep, 0.0F);
  character_.isStuck = rank > 0 || deferenceTime > 0 || headway < stuckShare;
  if (headway > 1 - stuckShare || (rank == 0 && (!isBlockedByScenery_ || deferenceTime > 0))) return;
  const int passedOn = rank > 0 ? rank - 1 : firstRank;
  for (const auto& [body, normal] : std::span(blockers_, size_t(blockerCount_))) {
    Character& other = characters_[body];
    if (other.walkVelocity == Vec3{} || passedOn < other.giveWay.rank) continue;
    if (dot(normal, normalize(other.walkVelocity)) < -forwardCosine) continue;
    const bool isHeadOn = dot(normalize(character_.walkVelocity), normalize(other.walkVelocity)) < headOnCosine;
    if (rank == 0 && (isHeadOn || !other.isStuck)) continue;
    other.giveWay = {(passedOn == other.giveWay.rank ? other.giveWay.direction : Vec3{}) - normal, passedOn};
  }
}

}  // namespace engine
