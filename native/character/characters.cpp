#include "character/characters.h"

#include "model/placement.h"

namespace engine {
namespace {

/// A solver proxy has at most this many times the mass of the heaviest body that it touches, since more would press a
/// light body into the floor. Debris has a lower ratio, because it would shoot out from underfoot at the character's
/// speed times the square root of the ratio.
constexpr float proxyMassRatio = 20;
constexpr float debrisMassRatio = 2;
/// A body that comes at a character faster than this, in m/s, meets its whole mass.
constexpr float missileSpeed = 3;
/// The friction coefficient of a character that stands still. It holds on slopes of up to 63°.
constexpr float standingFriction = 2;
/// A tilt whose sine is below this is treated as rounding error.
constexpr float leastTilt = 1e-6F;

/// The state of a character that is sent to a replica, in addition to its body's.
struct CharacterUpdate {
  Id body;
  int32_t generation;
  Vec3d position;
  GroundInfo ground;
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
  if (!characterIndices_.extend(body + 1, noId) || !savedStates_.reserve(characters_.size() + 1) ||
      !characters_.push({.body = body}))
    return false;
  characterIndices_[body] = characters_.size() - 1;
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
  const int characterIndex = characterIndices_[body];
  characterIndices_[characters_.back().body] = characterIndex;
  characterIndices_[body] = noId;
  characters_.swapRemove(characterIndex);
}

void Characters::setSettings(Id body, const CharacterSettings& settings) {
  if (std::exchange(of(body).settings, settings) != settings) islands_.wake(body);
}

void Characters::setWalk(Id body, const Vec3& velocity) {
  of(body).walkVelocity = velocity;
  if (velocity != Vec3{}) islands_.wake(body);
}

void Characters::jump(Id body, float speed) {
  if (speed > 0 && islands_.wake(body)) of(body).jumpSpeed = speed;
}

GroundInfo Characters::groundOf(Id body) {
  const Character& character = of(body);
  if (!character.ground || character.position != model_.bodies[body].position) return {};
  const Body& groundBody = model_.bodies[character.ground.body];
  return groundBody.inUse && groundBody.enabled && groundBody.generation == character.ground.generation
             ? character.ground
             : GroundInfo{};
}

void Characters::beginSolverProxy(Character& character, int awakeIndex) {
  const float timestep = model_.settings.timestep;
  Body& body = model_.bodies[character.body];
  AwakeBody& record = model_.awake.bodies.records[awakeIndex];
  Twist& twist = model_.awake.bodies.velocities[awakeIndex];
  savedStates_.push({character.body, body.position, body.mass, record.restTime});

  // Velocity changes and forces from the user become external velocity. Zeroing the body's velocity, as sleep does,
  // stops the character altogether.
  const Vec3 velocity = xyz(twist.linear);
  if (velocity == Vec3{} && character.velocity != Vec3{})
    character.externalVelocity = character.proxyVelocity = character.velocity = {};
  character.externalVelocity += velocity - character.velocity + record.force * (timestep / body.mass);
  character.externalVelocity *= min(1.0F, maxLinearSpeed / (length(character.externalVelocity) + tiny));
  if (!isFinite(lengthSquared(character.externalVelocity))) character.externalVelocity = {};
  character.velocity = velocity;

  character.ground = groundOf(character.body);
  const GroundInfo ground = character.ground;
  const bool stands = ground && character.walkVelocity == Vec3{};
  const Vec3 up = rotate(body.rotation, {0, 1, 0});
  float massLimit = 0;
  bool pushes = false;
  contacts_.forEachOf(body, [&](Id contact, Id other) {
    const Body& otherBody = model_.bodies[other];
    if (!otherBody.isDynamic()) return;
    contacts_.forEachManifold(contacts_[contact], [&](Id manifoldIndex) {
      Manifold& manifold = model_.manifolds[manifoldIndex];
      const bool debris = isDebris(otherBody, body);
      massLimit = max(massLimit, otherBody.mass * (debris ? debrisMassRatio : proxyMassRatio));
      // The proxy's own motion is undone, so it must not give way to a missile, which would then fly on through it.
      const float towards = manifold.bodyA == other ? 1 : -1;
      if (towards * dot(xyz(model_.velocityOf(other).linear) - velocity, manifold.normal) > missileSpeed &&
          towards * dot(xyz(model_.velocityOf(other).linear), manifold.normal) > missileSpeed)
        massLimit = infinity;
      pushes |= !debris && (other != ground.body || abs(dot(manifold.normal, up)) < character.settings.slopeCosine);
      // Without friction, a standing character's weight would push a sloping body along for ever. With friction, a
      // walking character would drag that body.
      manifold.friction = stands && other == ground.body ? standingFriction : 0;
    });
  });
  const float mass = body.mass;
  if (massLimit > 0) body.mass = min(mass, massLimit);
  if (body.mass != mass && model_.joints.isJointed(character.body)) model_.awake.assemblyVersion = 0;

  Vec3 wanted = projectOnPlane(character.walkVelocity, up) + character.externalVelocity;
  if (ground) {
    const Body& groundBody = model_.bodies[ground.body];
    wanted -= up * (dot(wanted, ground.normal) / max(dot(up, ground.normal), leastTilt));
    wanted += model_.velocityAt(ground.body, Vec3(body.position - groundBody.worldCenter()));
    // The ground receives a landing's impact in the step after the mover lands. On a dynamic body the proxy also keeps
    // its own velocity. If it took the ground's, it would feed the ground's jitter back with a greater mass behind it,
    // which is unstable.
    if (character.justLanded || groundBody.isDynamic()) {
      const Vec3 excess = character.proxyVelocity - wanted;
      wanted += stands && character.wasStanding ? excess : ground.normal * dot(excess, ground.normal);
    }
  }
  character.wasStanding = stands;

  const Vec3 shortfall = pushes ? projectOnPlane(wanted - character.proxyVelocity, up) : Vec3{};
  const float rate = min(1 / timestep, character.settings.pushForce / (mass * length(shortfall) + tiny));
  twist.linear = pack((wanted - shortfall) * freeAxes(body.lockedPosition));
  record.force = isFinite(body.mass) ? shortfall * (rate * body.mass) : Vec3{};
}

void Characters::beginSolverProxies() {
  savedStates_.clear();
  if (characters_.empty()) return;
  const AwakeBodies& awake = model_.awake.bodies;
  for (int awakeIndex = 1; awakeIndex < awake.indexLimit(); ++awakeIndex) {
    const Id bodyIndex = awake.records[awakeIndex].body;
    if (bodyIndex >= characterIndices_.size() || characterIndices_[bodyIndex] == noId) continue;
    // A character whose body is not dynamic, or whose first collider is not round, behaves as an ordinary body.
    const Body& body = model_.bodies[bodyIndex];
    if (body.isDynamic() && body.firstCollider != noId &&
        model_.colliders[body.firstCollider].type <= ShapeType::ellipsoid) {
      beginSolverProxy(of(bodyIndex), awakeIndex);
    } else {
      of(bodyIndex).ground = {};
    }
  }
}

void Characters::keepInFatAabb(Id body) {
  const Body& record = model_.bodies[body];
  const Aabb bounds = toWorld(boundsOf(model_, record), record.position);
  if (clearance(broadphase_.boundsOf(body), bounds) < 0) broadphase_.enlargeAabb(body, bounds);
}

void Characters::endSolverProxies() {
  AwakeBodies& awake = model_.awake.bodies;
  for (const SavedState& saved : savedStates_) {
    model_.bodies[saved.body].position = saved.position;
    if (std::exchange(model_.bodies[saved.body].mass, saved.mass) != saved.mass && model_.joints.isJointed(saved.body))
      model_.awake.assemblyVersion = 0;
    const int awakeIndex = awake.indexOf(saved.body);
    if (awakeIndex == 0) continue;
    Character& character = of(saved.body);
    character.proxyVelocity = xyz(std::exchange(awake.velocities[awakeIndex].linear, pack(character.velocity)));
    awake.records[awakeIndex].force = {};
    awake.deltas[awakeIndex] = {};
    keepInFatAabb(saved.body);
  }
}

void Characters::move(const SavedState& saved) {
  const Settings& settings = model_.settings;
  AwakeBodies& awake = model_.awake.bodies;
  const int awakeIndex = awake.indexOf(saved.body);
  Character& character = of(saved.body);
  Body& body = model_.bodies[saved.body];
  const bool teleported = character.position != body.position;
  const bool wasGrounded = bool(character.ground);

  // The character rotates about its centre, which keeps its head out of the old floor when gravity changes.
  if (const Quat rotation = upright(body); rotation != body.rotation) {
    const Vec3d center = body.worldCenter();
    body.rotation = rotation;
    body.position = center - Vec3d(body.centerOffset());
  }

  // A non-uniform scale, as for a crouch, turns the collider into an ellipsoid. The mover uses the enclosing capsule.
  const Collider& collider = model_.colliders[body.firstCollider];
  const Placed placedCollider = place(model_, body, collider, body.position);
  const float halfHeight = placedCollider.shape.size.y + placedCollider.shape.halfHeight;
  const float radius = min(max(placedCollider.shape.size.x, placedCollider.shape.size.z), halfHeight);
  const Convex capsule{{ShapeType::capsule, uniform(radius), halfHeight - radius, {}}, toMatrix(body.rotation), {}};
  const Vec3d origin = body.position + placedCollider.position;
  const float margin =
      character.settings.stepHeight + length(character.walkVelocity) * settings.timestep + speculativeDistance;
  collisionCache_.reset(saved.body, collider, origin, margin);
  Vec3 translation = Mover(model_, collisionCache_, character, capsule, origin).run(teleported);
  if (!collisionCache_.isComplete()) translation = {};

  character.justLanded = character.ground && !wasGrounded;
  body.position += Vec3d(translation);
  character.position = body.position;
  character.velocity = translation * min(1 / settings.timestep, maxLinearSpeed / (length(translation) + tiny));
  awake.velocities[awakeIndex].linear = pack(character.velocity);
  awake.deltas[awakeIndex].translation = translation;
  keepInFatAabb(saved.body);
  // The contacts hold the separations from the proxy's motion, which has been undone.
  contacts_.makeStale(body);

  const bool isWeightless = model_.gravityOf(body) == Vec3{};
  const bool rests = character.walkVelocity == Vec3{} && (character.ground || isWeightless) &&
                     length(character.velocity) <= settings.sleep.linearSpeed;
  const float restTime = rests ? saved.restTime + settings.timestep : 0;
  awake.records[awakeIndex].restTime = restTime;
  const bool cameToRest = restTime > settings.sleep.seconds && saved.restTime <= settings.sleep.seconds;
  awake.flags[awakeIndex] = bodyFlag::mayLeaveAabb | (cameToRest ? bodyFlag::cameToRest : 0);
}

void Characters::moveAll() {
  if (savedStates_.empty()) return;
  for (const SavedState& saved : savedStates_) {
    if (model_.isAwake(saved.body)) move(saved);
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
  if (characters_.empty()) return;
  const auto write = [&](Id body) {
    if (!has(body)) return;
    update.write(CharacterUpdate{body, model_.bodies[body].generation, of(body).position, of(body).ground});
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
    const auto [body, generation, position, ground] = update.read<CharacterUpdate>();
    if (!model_.bodies[body].hasGeneration(generation)) continue;
    of(body).position = position;
    of(body).ground = ground;
  }
}

void Characters::registerState(StateRegistry& state) {
  state.add(characters_);
  state.add(characterIndices_);
}

}  // namespace engine
