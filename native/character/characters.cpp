#include "character/characters.h"

#include "character/squeeze.h"
#include "model/body_shape.h"
#include "model/placement.h"
#include "query/immersion.h"

namespace engine {
namespace {

/// A tilt whose sine is below this is treated as rounding error.
constexpr float leastTilt = 1e-6F;
/// Up turns by less than 25° in a step when a character walks round a planet, and by more when gravity is switched.
constexpr float gradualTurnCosine = 0.9F;
/// A gait below this speed, in m/s, is rounding error, and does not keep a character awake.
constexpr float leastGait = 1e-3F;

/// The state of a character that is sent to a replica, in addition to its body's.
struct CharacterUpdate {
  Id body;
  int32_t generation;
  Vec3d position;
  GroundInfo ground;
  float height, waterDepth;
};

}  // namespace

Quat Characters::upright(const Body& body) const {
  const Mat3 axes = toMatrix(body.rotation);
  const Vec3 up = normalize(-model_.gravityOf(body));
  if (up == Vec3{} || lengthSquared(up - axes.y) < square(leastTilt)) return body.rotation;
  // Compose half a turn about the body's y axis with half a turn about the bisector of that axis and `up`. If the body
  // is upside down, any horizontal axis is a bisector.
  const Vec3 halfway = lengthSquared(up + axes.y) < leastTilt ? axes.x : normalize(up + axes.y);
  return normalize(Quat{halfway.x, halfway.y, halfway.z, 0} * body.rotation * Quat{0, -1, 0, 0});
}

bool Characters::add(Id body) {
  auto& [records, indices] = characters_;
  if (!indices.extend(body + 1, noId) || !proxies_.reserve(records.size() + 1) || !records.push({.body = body}))
    return false;
  indices[body] = records.size() - 1;
  Body& record = model_.bodies[body];
  record.rotation = upright(record);
  if (const int awakeIndex = model_.awake.bodies.indexOf(body)) {
    model_.awake.bodies.records[awakeIndex].previousRotation = record.rotation;
    broadphase_.reset(body);
  }
  return true;
}

void Characters::beforeBodyRemoved(Id body) {
  if (!has(body)) return;
  auto& [records, indices] = characters_;
  const int characterIndex = indices[body];
  indices[records.back().body] = characterIndex;
  indices[body] = noId;
  records.swapRemove(characterIndex);
}

void Characters::setSettings(Id body, const CharacterSettings& settings) {
  if (std::exchange(characters_[body].settings, settings) != settings) islands_.wake(body);
}

void Characters::setWalk(Id body, const Vec3& velocity) {
  characters_[body].walkVelocity = velocity;
  if (velocity != Vec3{}) islands_.wake(body);
}

void Characters::jump(Id body, float speed) {
  if (speed > 0 && islands_.wake(body)) characters_[body].jumpSpeed = speed;
}

void Characters::setHeight(Id body, float height) {
  Character& character = characters_[body];
  if (character.height == 0) character.height = heightOf(body);
  character.wantedHeight = height;
  // A step cannot rebuild a tree of colliders, so that is built now for the greater of the two heights.
  if (model_.bodies[body].compound != noId) {
    const float present = character.height;
    resize(character, max(height, present));
    deriveFromColliders(model_, model_.bodies[body]);
    resize(character, present);
  }
  if (height != character.height) islands_.wake(body);
}

void Characters::dropThrough(Id body) {
  if (islands_.wake(body)) characters_[body].dropsThrough = true;
}

Collider* Characters::capsuleOf(Id body) const {
  const Id first = model_.bodies[body].firstCollider;
  return first != noId && model_.colliders[first].type <= ShapeType::ellipsoid ? &model_.colliders[first] : nullptr;
}

float Characters::heightOf(Id body) const {
  const Collider* capsule = capsuleOf(body);
  return capsule != nullptr ? 2 * (capsule->size.y + capsule->halfHeight) : 0;
}

[[gnu::noinline]] void Characters::resize(Character& character, float height) {
  character.height = height;
  Collider* capsule = capsuleOf(character.body);
  if (height == 0 || capsule == nullptr) return;
  const float halfHeight = max(height / 2 - capsule->size.y, 0.0F);
  if (halfHeight == capsule->halfHeight) return;
  capsule->offset.y += halfHeight - std::exchange(capsule->halfHeight, halfHeight);
  if (capsule->type == ShapeType::sphere) capsule->type = ShapeType::capsule;
  // A tree of colliders is not rebuilt, since a step must take no index that a replica would not know of.
  Body& body = model_.bodies[character.body];
  if (body.compound == noId && !body.edited) deriveFromColliders(model_, body);
}

[[gnu::noinline]] GroundInfo Characters::groundOf(Id body) {
  const Character& character = characters_[body];
  if (!character.ground || character.position != model_.bodies[body].position) return {};
  const Body& groundBody = model_.bodies[character.ground.body];
  return groundBody.inUse && groundBody.enabled && groundBody.generation == character.ground.generation
             ? character.ground
             : GroundInfo{};
}

void Characters::beginSolverProxies() {
  proxies_.clear();
  if (characters_.records.empty()) return;
  const AwakeBodies& awake = model_.awake.bodies;
  for (int awakeIndex = 1; awakeIndex < awake.indexLimit(); ++awakeIndex) {
    const Id body = awake.records[awakeIndex].body;
    if (!has(body)) continue;
    Character& character = characters_[body];
    // A character whose body is not dynamic, or whose first collider is not round, behaves as an ordinary body.
    const bool isActive = model_.bodies[body].isDynamic() && capsuleOf(body) != nullptr;
    character.ground = isActive ? groundOf(body) : GroundInfo{};
    if (isActive) proxies_.push(SolverProxy::begin(model_, contacts_, collisionCache_, character));
  }
}

void Characters::endSolverProxies() {
  for (SolverProxy& proxy : proxies_) {
    proxy.end(model_, characters_[proxy.body]);
    // The characters that move before this one must find it where it is.
    if (proxy.hasCompany && model_.isAwake(proxy.body)) broadphase_.enlargeAabb(proxy.body);
  }
}

void Characters::turnUpright(const Character& character) {
  Body& body = model_.bodies[character.body];
  const Quat rotation = upright(body);
  if (rotation == body.rotation) return;
  // A gradual turn is about the centre of the round foot, which so stays on the ground. A sudden one is about the
  // centre of the body, which keeps the head out of the old floor.
  const bool isGradual = dot(rotate(rotation, {0, 1, 0}), rotate(body.rotation, {0, 1, 0})) > gradualTurnCosine;
  const Vec3 pivot = isGradual && character.ground ? Vec3{0, body.innerRadius, 0} : body.center;
  body.position += Vec3d(rotate(body.rotation, pivot) - rotate(rotation, pivot));
  body.rotation = rotation;
}

[[gnu::cold]] void Characters::move(const SolverProxy& proxy) {
  const Settings& settings = model_.settings;
  AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(proxy.body);
  Character& character = characters_[proxy.body];
  Body& body = model_.bodies[proxy.body];
  body.position = proxy.position;
  const bool teleported = character.position != body.position;
  const bool wasGrounded = bool(character.ground);
  turnUpright(character);
  // This also restores the height after the host has rewritten the collider.
  resize(character, min(character.height, character.wantedHeight));

  Mover mover(model_, collisionCache_, characters_, proxy.body);
  Vec3 translation = mover.run(teleported, proxy.pull);
  const float growth = (character.wantedHeight - character.height) * abs(body.scale.y);
  const bool grows = growth > 0 && mover.hasHeadroom(growth);
  if (!collisionCache_.isComplete()) {
    translation = {};
  } else if (grows) {
    resize(character, character.wantedHeight);
  }
  if (mover.crusher() != noId) model_.events.emit(EventType::crush, proxy.body, mover.crusher());

  character.justLanded = character.ground && !wasGrounded;
  body.position += Vec3d(translation);
  character.position = body.position;
  character.velocity = translation * min(1 / settings.timestep, maxLinearSpeed / (length(translation) + tiny));
  awake.velocities[awakeIndex].linear = pack(character.velocity);
  awake.deltas[awakeIndex].translation = translation;
  if (proxy.hasCompany) broadphase_.enlargeAabb(proxy.body);
  // The contacts hold the separations from the proxy's motion, which has been undone.
  contacts_.makeStale(body);
  character.waterDepth = immersionAt(model_, contacts_, broadphase_, proxy.body, body.position).depth;

  // Nothing would wake a character when a ceiling is taken away, so one that waits to stand up stays awake.
  const bool isWeightless = model_.gravityOf(body) == Vec3{};
  const bool isDriven = character.walkVelocity != Vec3{} || length(character.gait) > leastGait ||
                        character.ground.surfaceVelocity != Vec3{} || character.height != character.wantedHeight;
  const bool rests = !isDriven && (character.ground || character.isHeld || isWeightless) &&
                     length(character.velocity) <= settings.sleep.linearSpeed;
  const float restTime = rests ? proxy.restTime + settings.timestep : 0;
  awake.records[awakeIndex].restTime = restTime;
  const bool cameToRest = restTime > settings.sleep.seconds && proxy.restTime <= settings.sleep.seconds;
  awake.flags[awakeIndex] = bodyFlag::mayLeaveAabb | (cameToRest ? bodyFlag::cameToRest : 0);
}

void Characters::moveAll() {
  if (proxies_.empty()) return;
  // The characters move one at a time. Each waits for its turn where its ground will take it, or those in a fast
  // carriage would run into each other.
  for (const SolverProxy& proxy : proxies_) {
    const Character& character = characters_[proxy.body];
    if (!proxy.hasCompany || !model_.isAwake(proxy.body)) continue;
    absorbRebound(model_, contacts_, characters_, proxy.body);
    if (character.position != proxy.position) continue;
    const Vec3 ride = character.ground && !isLight(model_.bodies[character.ground.body], model_.bodies[proxy.body])
                          ? displacementAt(model_, character.ground.body, proxy.position)
                          : character.groundVelocity * model_.settings.timestep;
    if (ride == Vec3{}) continue;
    model_.bodies[proxy.body].position += Vec3d(ride);
    broadphase_.enlargeAabb(proxy.body);
  }
  for (const SolverProxy& proxy : proxies_) {
    if (model_.isAwake(proxy.body)) move(proxy);
  }
  broadphase_.updateAabbs();
}

void Characters::runStage(Stage stage) {
  if (stage == Stage::prepare) {
    beginSolverProxies();
  } else if (stage == Stage::characters) {
    endSolverProxies();
    moveAll();
  }
}

void Characters::writeUpdate(UpdateScope scope, ByteWriter& update) {
  if (characters_.records.empty()) return;
  const auto write = [&](Id body) {
    if (!has(body)) return;
    const Character& character = characters_[body];
    update.write(CharacterUpdate{body, model_.bodies[body].generation, character.position, character.ground,
                                 character.height, character.waterDepth});
  };
  if (scope == UpdateScope::awake) {
    const AwakeBodies& awake = model_.awake.bodies;
    for (int awakeIndex = 1; awakeIndex < awake.indexLimit(); ++awakeIndex) write(awake.records[awakeIndex].body);
  } else {
    for (const Id body : model_.dirtyTransforms) {
      if (!model_.isAwake(body)) write(body);
    }
  }
}

void Characters::applyUpdate(ByteReader& update) {
  while (!update.isAtEnd()) {
    const auto received = update.read<CharacterUpdate>();
    if (!model_.bodies[received.body].hasGeneration(received.generation)) continue;
    Character& character = characters_[received.body];
    character.position = received.position;
    character.ground = received.ground;
    character.waterDepth = received.waterDepth;
    resize(character, received.height);
  }
}

void Characters::registerState(StateRegistry& state) {
  state.add(characters_.records);
  state.add(characters_.indices);
}

}  // namespace engine
