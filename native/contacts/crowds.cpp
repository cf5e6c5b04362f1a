#include "contacts/crowds.h"

#include "base/hash.h"
#include "contacts/proximity.h"

namespace engine {
namespace {

/// Two bodies are inside one another if they penetrate by this share of the lesser inner radius.
constexpr float overlapShare = 0.25F;

/// A cell holds a crowd if its bodies are each inside this many others, on average. It is more than the twelve
/// neighbours that equal spheres can touch, so even a badly squashed pile is no crowd.
constexpr int crowdOverlaps = 16;

/// The grid is shifted by this share of a cell, so that a crowd at round coordinates is not split among eight cells.
constexpr double gridShift = 0.382;

/// A crowded body slides at the speed √(a r), where r is its bounding radius and a is this, in m/s². That is 3 m/s for
/// a metre cube. The speed is at least what gravity adds in `leastSlideSteps`, so that friction does not stop a small
/// body within a step.
constexpr float slideAcceleration = 10;
constexpr float leastSlideSteps = 4;

/// A body that has kept less than this share of its sliding speed over a step has run into something.
constexpr float blockedShare = 0.25F;

/// A body whose velocity is within this share of its sliding speed of what it was given has met only friction and
/// slopes.
constexpr float courseTolerance = 0.5F;

/// A body that has turned this often is walled in, and hops at each further turn to look for room above the others.
/// Each hop is faster by half the sliding speed until `mostTurns`, when it reaches over a hundred times the body's
/// radius.
constexpr int turnsBeforeHopping = 3;
constexpr int mostTurns = 40;

/// A disc of this many times r √n has room for n bodies of bounding radius r, four times over.
constexpr float spreadShare = 2;

/// Multiples of this, as shares of 2³², are spread evenly however many are taken. It is odd, so no two are the same.
constexpr uint32_t goldenRatio = 0x9E3779B9;

}  // namespace

// Each size of body has a grid of its own, whose cells are a power of two wide, and one to two times the body's
// diameter. So has each set of layers, or bodies that cannot collide would hide a crowd among them.
void Crowds::addCandidate(Id bodyIndex) {
  const Body& body = model_.bodies[bodyIndex];
  constexpr uint32_t exponentBits = 0x7F800000;
  const float width = std::bit_cast<float>(std::bit_cast<uint32_t>(4 * body.boundingRadius + tiny) & exponentBits);
  const Vec3d center = body.worldCenter();
  Hasher cell;
  cell.add(width);
  if (body.firstCollider != noId) cell.addBits(model_.colliders[body.firstCollider].filter.groups);
  for (int axis = 0; axis < 3; ++axis) cell.add(__builtin_floor(center[axis] / double(width) + gridShift));
  const uint32_t shuffled = uint32_t(bodyIndex) * goldenRatio;
  candidates_.push({(cell.value() ^ cell.value() >> 32) << 32 | shuffled, bodyIndex});
}

template <class Visit>
void Crowds::forEachCell(Visit&& visit) {
  sortBy(candidates_.span(), [](const Candidate& candidate) { return candidate.key; });
  for (int first = 0, end = 0; first < candidates_.size(); first = end) {
    while (end < candidates_.size() && candidates_[end].cell() == candidates_[first].cell()) ++end;
    visit(candidates_.span().subspan(size_t(first), size_t(end - first)));
  }
}

bool Crowds::areInside(Id a, Id b) const {
  const Body& first = model_.bodies[a];
  const Body& second = model_.bodies[b];
  return !contacts_.isPairDisabled(a, b) &&
         areWithin(model_, first, second, -overlapShare * min(first.innerRadius, second.innerRadius));
}

/// Returns whether at least `count` of a cell's bodies are inside the next one. Their order is random, so that number
/// estimates how many others each body is inside, for one test a body.
bool Crowds::hasOverlaps(std::span<const Candidate> cell, int count) const {
  for (size_t i = 1; count > 0 && i + size_t(count) <= cell.size(); ++i)
    count -= int(areInside(cell[i - 1].body, cell[i].body));
  return count == 0;
}

/// Returns the lowest index among the dynamic bodies that joints connect to this one, itself included.
Id Crowds::assemblyOf(Id bodyIndex) {
  if (!model_.joints.isJointed(bodyIndex)) return bodyIndex;
  const auto reach = [&](Id, Id other) {
    if (other != noId && model_.bodies[other].isDynamic() && !model_.bodies[other].visited)
      model_.bodies[other].visited = parts_.push(other);
  };
  parts_.clear();
  reach(noId, bodyIndex);
  for (int i = 0; i < parts_.size(); ++i) model_.joints.forEachOf(parts_[i], reach);
  Id lowest = bodyIndex;
  for (const Id part : parts_) {
    model_.bodies[part].visited = false;
    lowest = min(lowest, part);
  }
  return lowest;
}

void Crowds::detect(std::span<const Id> suspects) {
  candidates_.clear();
  for (const Id bodyIndex : suspects) addCandidate(bodyIndex);
  if (members_.empty()) {
    Id member = noId;
    forEachCell([&](std::span<Candidate> cell) {
      if (member == noId && hasOverlaps(cell, crowdOverlaps)) member = cell[0].body;
    });
    if (member == noId) return;
    model_.events.events.push({EventType::crowd, member, noId, {}});
  }
  // Once there is a crowd, one overlap is enough, which takes in its fringe and the bodies that join it later. A body
  // that is marked wrongly has room, and is released before it loses a contact.
  forEachCell([&](std::span<Candidate> cell) {
    if (!hasOverlaps(cell, 1)) return;
    for (const Candidate& candidate : cell) {
      Body& body = model_.bodies[candidate.body];
      body.isCrowded = members_.push({candidate.body, body.generation, assemblyOf(candidate.body), 0, 0, false});
      contacts_.makeStale(body);
    }
  });
}

// A jointed body may never slide clear, since it drags along the rest of its assembly and whatever that has caught on.
bool Crowds::hasSlidFarEnough(const Member& member) const {
  const float crowdRadius = spreadShare * model_.bodies[member.body].boundingRadius * sqrt(float(members_.size()));
  return model_.joints.isJointed(member.body) && member.slideDistance > crowdRadius;
}

/// Makes a candidate of each crowded body that is inside no uncrowded one. The broad phase's trees cannot tell that
/// without visiting the whole crowd for each body, so the uncrowded bodies get a tree of their own.
void Crowds::addCandidatesWithRoom() {
  const auto isActive = [&](Id body) { return model_.isAwake(body) || model_.bodies[body].inMoveBuffer; };
  Aabb region = Aabb::empty();
  for (const Member& member : members_) {
    if (isActive(member.body)) region = merge(region, broadphase_.boundsOf(member.body));
  }
  neighbours_.clear();
  neighbourAabbs_.clear();
  broadphase_.findUncrowded(region, neighbours_);
  if (!neighbourAabbs_.reserve(neighbours_.size())) return;
  for (const Id neighbour : neighbours_) neighbourAabbs_.push(broadphase_.boundsOf(neighbour));
  if (!neighbourTree_.build(neighbourAabbs_.span())) return;

  for (const Member& member : members_) {
    if (!isActive(member.body)) continue;
    bool hasRoom = true;
    const auto findRoom = [&](Id index) {
      const Id other = neighbours_[index];
      hasRoom = !passThrough(model_.bodies[member.body], model_.bodies[other]) || !areInside(member.body, other);
      return hasRoom;
    };
    if (!hasSlidFarEnough(member)) neighbourTree_.query(broadphase_.boundsOf(member.body), findRoom);
    if (hasRoom) addCandidate(member.body);
  }
}

void Crowds::release() {
  candidates_.clear();
  addCandidatesWithRoom();
  // Many bodies may have found the same place. Those that are released gather at the front of the cell.
  forEachCell([&](std::span<Candidate> cell) {
    size_t count = 0;
    for (const Candidate candidate : cell) {
      size_t rival = 0;
      while (rival < count && !areInside(candidate.body, cell[rival].body)) ++rival;
      if (rival < count) continue;
      cell[count++] = candidate;
      model_.bodies[candidate.body].isCrowded = false;
      contacts_.makeStale(model_.bodies[candidate.body]);
      broadphase_.defer(candidate.body);
    }
  });
}

Vec3 Crowds::headingOf(const Member& member, const Vec3& up) {
  const float turns = float(uint32_t(member.assembly + member.turnCount) * goldenRatio) * 0x1p-32F;
  return rotate(fromRotationVector(up * (2 * pi * turns)), perpendicular(up));
}

float Crowds::slideSpeedOf(const Body& body) const {
  const float gainPerStep = length(model_.unscaledGravityOf(body)) * model_.settings.timestep;
  return max(sqrt(slideAcceleration * body.boundingRadius), leastSlideSteps * gainPerStep);
}

void Crowds::steer(Member& member, const Vec3& up) {
  const Body& body = model_.bodies[member.body];
  if (!model_.isAwake(member.body) || !isFinite(body.mass)) return;
  Twist& velocity = model_.awake.bodies.velocities[model_.awake.bodies.indexOf(member.body)];
  float rise = dot(xyz(velocity.linear), up);
  const Vec3 slide = xyz(velocity.linear) - up * rise;
  const float speed = slideSpeedOf(body);
  // A body that is thrown keeps its velocity, so debris from one spot parts by itself.
  const bool wasSteered = member.isSteered;
  member.isSteered = length(slide) <= (wasSteered ? (1 + courseTolerance) * speed : speed);
  if (!member.isSteered) return;
  member.slideDistance += speed * model_.settings.timestep;

  const bool isBlocked = wasSteered && dot(slide, headingOf(member, up)) < blockedShare * speed;
  if (isBlocked && !model_.joints.isJointed(member.body)) {
    member.turnCount = int16_t(member.turnCount < mostTurns ? member.turnCount + 1 : mostTurns / 2);
    if (member.turnCount > turnsBeforeHopping)
      rise = max(rise, speed * float(member.turnCount - turnsBeforeHopping) / 2);
  }
  velocity = {pack((headingOf(member, up) * speed + up * rise) * freeAxes(body.lockedPosition)), 0};
}

/// Takes back the velocity that steer() gave, unless something else has changed it since.
void Crowds::stop(const Member& member, const Vec3& up) {
  if (!member.isSteered || !model_.isAwake(member.body)) return;
  const Body& body = model_.bodies[member.body];
  Twist& velocity = model_.awake.bodies.velocities[model_.awake.bodies.indexOf(member.body)];
  const float rise = dot(xyz(velocity.linear), up);
  const Vec3 given = headingOf(member, up) * slideSpeedOf(body) * freeAxes(body.lockedPosition);
  const bool hops = member.turnCount > turnsBeforeHopping;
  if (hops || length(xyz(velocity.linear) - up * rise - given) <= courseTolerance * slideSpeedOf(body))
    velocity = {pack(up * (hops ? min(rise, 0.0F) : rise)), 0};
}

void Crowds::dropUncrowded(const Vec3& up) {
  int count = 0;
  for (const Member& member : members_) {
    if (model_.bodies[member.body].isCrowded) {
      members_[count++] = member;
    } else if (model_.bodies[member.body].hasGeneration(member.generation)) {
      stop(member, up);
    }
  }
  members_.truncate(count);
}

void Crowds::update(std::span<const Id> suspects) {
  const Vec3 gravity = model_.settings.gravity;
  const Vec3 up = gravity == Vec3{} ? Vec3{0, 1, 0} : -normalize(gravity);
  // A body stops being crowded when it is moved, changed or removed.
  dropUncrowded(up);
  detect(suspects);
  if (members_.empty()) return;
  release();
  dropUncrowded(up);
  for (Member& member : members_) steer(member, up);
}

}  // namespace engine
