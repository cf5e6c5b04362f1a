// Checks bodies, their colliders and their motion.
#include "saving/checks.h"

namespace engine::saving {
namespace {

/// The last of the choices in solver/partition/substeps.cpp.
constexpr int mostSubsteps = 1024;

/// A position crosses to the user's units and back, which may round it.
constexpr double positionRounding = 1e-12;

/// No step leaves a body faster than this, in m/s or rad/s, or moves it farther. A sweep along far more would overflow.
constexpr float greatestMotion = 1e7F;

bool isBounded(const Twist& twist) { return all(abs(twist.linear) + abs(twist.angular) <= greatestMotion); }
bool isBounded(const StepDelta& delta) {
  return all(abs(pack(delta.translation)) <= greatestMotion) && abs(delta.rotationalSweep) <= greatestValue;
}

/// Gives a character's capsule all that the scene says of it, which is all but its height.
void keepDescription(Collider& collider, const Collider& built) {
  collider.sensor = built.sensor;
  collider.isConveyor = built.isConveyor;
  collider.isOneWay = built.isOneWay;
  collider.isWater = built.isWater;
  collider.hasSurfaces = built.hasSurfaces;
  collider.size = built.size;
  collider.geometry = built.geometry;
  collider.rotation = built.rotation;
  collider.density = built.density;
  collider.filter = built.filter;
  collider.material = built.material;
  collider.extras = built.extras;
  collider.previous = built.previous;
  collider.next = built.next;
}

}  // namespace

Checks::Checks(World& world)
    : world_(world),
      model_(world.model()),
      built_{model_.settings,
             world.lastSerial(),
             model_.events.wanted,
             std::move(model_.bodies),
             std::move(model_.colliders),
             std::move(model_.joints),
             std::move(StateAccess::contacts(world)),
             std::move(StateAccess::characters(world)),
             std::move(StateAccess::vehicles(world)),
             std::move(StateAccess::vehicleIndices(world)),
             StateAccess::wheelSets(world).size(),
             std::move(world.particles().store())} {}

bool Checks::checkBodies() {
  model_.settings = built_.settings;
  StateAccess::lastSerial(world_) = built_.lastSerial;
  // What was queued for the host of the saved world means nothing to this one.
  model_.events.wanted = built_.wantedEvents;
  model_.events.events.clear();
  model_.dirtyTransforms.clear();
  StateAccess::editedBodies(world_).clear();
  model_.sensorBodyCount = model_.waterBodyCount = model_.conveyorBodyCount = 0;

  IndexSet live;
  if (bodyLimit() != built_.bodies.idLimit() || !live.fillFrom(model_.bodies)) return false;
  for (Id bodyIndex = 0; bodyIndex < bodyLimit(); ++bodyIndex) {
    Body& body = model_.bodies[bodyIndex];
    if (body.inUse != live.has(bodyIndex) || body.inUse != built_.bodies[bodyIndex].inUse) return false;
    body.edited = body.isTransformDirty = false;
    if (!body.inUse || !body.enabled) body.inMoveBuffer = body.isCrowded = false;
    if (body.inUse && !checkBody(bodyIndex)) return false;
  }
  return checkColliders();
}

bool Checks::checkBody(Id bodyIndex) {
  Body& body = model_.bodies[bodyIndex];
  const Body& built = built_.bodies[bodyIndex];
  body.compound = built.compound;
  body.hasSensor = built.hasSensor;
  body.hasWater = built.hasWater;
  body.hasConveyor = built.hasConveyor;
  body.linearDamping = built.linearDamping;
  body.angularDamping = built.angularDamping;
  body.gravityScale = built.gravityScale;
  body.lockedPosition = built.lockedPosition;
  body.lockedRotation = built.lockedRotation;
  model_.countBody(body, 1);

  const bool isAsBuilt = body.serial() == built.serial() && body.type == built.type && body.enabled == built.enabled &&
                         body.firstCollider == built.firstCollider && body.scale == built.scale &&
                         body.hasOwnGravity == built.hasOwnGravity &&
                         length(body.position - built.position) <= positionRounding * length(built.position);
  const Float4 radii{body.boundingRadius, body.rotationRadius, body.innerRadius, 0};
  const bool hasGravity = !body.hasOwnGravity || (bodyIndex < model_.ownGravities.size() &&
                                                  saving::isBounded(model_.ownGravities[bodyIndex].acceleration));
  return isAsBuilt && hasGravity && isUnit(body.rotation) && isUnit(body.inertiaRotation) &&
         saving::isBounded(body.center) && saving::isBounded(radii) && all(radii >= 0) &&
         all(pack(body.inertia, body.mass) > 0);
}

// Steps change no collider but a character's capsule, so the others are used as they were built.
bool Checks::checkColliders() {
  IndexSet live;
  if (model_.colliders.idLimit() != built_.colliders.idLimit() || !live.fillFrom(model_.colliders) ||
      !owners_.extend(model_.colliders.idLimit(), noId)) {
    return false;
  }
  for (Id bodyIndex = 0; bodyIndex < bodyLimit(); ++bodyIndex) {
    const Body& body = model_.bodies[bodyIndex];
    for (Id index = body.inUse ? body.firstCollider : noId; index != noId; index = built_.colliders[index].next) {
      if (!live.has(index)) return false;
      owners_[index] = bodyIndex;
      Collider& collider = model_.colliders[index];
      const Collider saved = std::exchange(collider, built_.colliders[index]);
      if (index != body.firstCollider || !built_.characters.has(bodyIndex) || collider.type > ShapeType::ellipsoid)
        continue;
      if (saved.type > ShapeType::ellipsoid || !isWithin(saved.halfHeight, 0, greatestValue) ||
          !saving::isBounded(saved.offset)) {
        return false;
      }
      const Collider built = std::exchange(collider, saved);
      keepDescription(collider, built);
    }
  }
  return true;
}

bool Checks::checkMotion() {
  AwakeBodies& awake = model_.awake.bodies;
  const Array<int>& indices = StateAccess::awakeIndices(awake);
  const int limit = awake.indexLimit();
  for (const int size : {awake.velocities.size(), awake.deltas.size(), awake.forecasts.size(), awake.sleepDrifts.size(),
                         awake.flags.size()}) {
    if (size != limit) return false;
  }
  if (indices.size() < bodyLimit() || !isWithin(awake.arrivalCount, 0, INT32_MAX)) return false;
  for (Id bodyIndex = 0; bodyIndex < indices.size(); ++bodyIndex) {
    const int awakeIndex = indices[bodyIndex];
    if (awakeIndex != 0 && !(isIndex(awakeIndex, limit) && awake.records[awakeIndex].body == bodyIndex)) return false;
  }
  if (limit == 0) return bodyLimit() == 0;

  // Index 0 stands for the bodies that never move.
  awake.records[0].body = noId;
  awake.velocities[0] = {0, 0};
  awake.deltas[0] = awake.forecasts[0] = {};
  for (int i = 0; i < limit; ++i) {
    AwakeBody& record = awake.records[i];
    normalizeFlags(record.needsSweep);
    if (i > 0 && !(isBody(record.body) && indices[record.body] == i && isUnit(record.previousRotation))) return false;
    if (!isBounded(awake.velocities[i]) || !isBounded(awake.deltas[i]) || !isBounded(awake.forecasts[i]) ||
        !isWithin(record.lookAhead, 0, greatestValue) || !isWithin(record.addedMassRatio, 0, infinity) ||
        !all(abs(pack(record.force)) + abs(pack(record.torque)) <= infinity) || record.substeps > mostSubsteps) {
      return false;
    }
  }
  return true;
}

// No result depends on the shape of a tree, so only the fat AABBs are saved.
bool Checks::rebuildTrees(std::span<const Aabb> fatAabbs) {
  if (int(fatAabbs.size()) != bodyLimit()) return false;
  const std::span<DynamicTree> trees = StateAccess::trees(world_);
  for (DynamicTree& tree : trees) tree = {};
  for (Id bodyIndex = 0; bodyIndex < bodyLimit(); ++bodyIndex) {
    const Body& body = model_.bodies[bodyIndex];
    if (!body.inUse || !body.enabled) continue;
    const Aabb& bounds = fatAabbs[size_t(bodyIndex)];
    DynamicTree& tree = trees[size_t(treeFor(body.type, model_.isAwake(bodyIndex)))];
    if (!saving::isBounded(bounds.lower) || !saving::isBounded(bounds.upper) || !tree.reserve(1, bodyLimit()))
      return false;
    tree.insert(bodyIndex, bounds);
  }
  return true;
}

bool Checks::checkIslands() {
  IslandSet& islands = model_.awake;
  // The caches that these versions vouch for were not saved. This number is one that no cache ever has.
  islands.assemblyVersion = islands.bodies.topologyVersion = UINT64_MAX;
  normalizeFlags(islands.hasExtraSubsteps, StateAccess::bounds(world_).exists);

  const auto isBodyIndex = [&](Id index) { return isIndex(index, bodyLimit()); };
  return std::ranges::all_of(StateAccess::moveBuffer(world_), isBodyIndex) &&
         std::ranges::all_of(StateAccess::sleepCandidates(world_), isBodyIndex) &&
         std::ranges::all_of(StateAccess::crowd(world_),
                             [&](const auto& member) {
                               return isBodyIndex(member.body) && isWithin(member.slideDistance, 0, greatestValue);
                             }) &&
         std::ranges::all_of(islands.couplings,
                             [&](const Coupling& coupling) { return isBody(coupling.body) && isBody(coupling.other); });
}

}  // namespace engine::saving
