#include "character/solver_proxy.h"

#include "character/squeeze.h"
#include "model/joint_pose.h"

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
/// Joints hold a character if they accelerate it by this much, in m/s², or are open by this many metres.
struct Threshold {
  float acceleration, gap;
};
constexpr Threshold tetherThreshold{0.5F, slop / 10};
/// A light load, such as a lantern, is swung about by every step. It holds only when it is caught on something.
constexpr Threshold lightLoadThreshold{5, 0.2F};
/// A load with more joints than this counts as a tether.
constexpr int maxLoadJoints = 32;
/// A heavier body that comes faster than this, in m/s, deals a blow. A slower one only presses.
constexpr float leastBlowSpeed = 0.5F;
/// Bodies that are within this many metres of each other pass a blow on.
constexpr float backingGap = 0.1F;

/// Turns the velocity changes and forces from the user into external velocity, and damps that. Zeroing the body's
/// velocity, as sleep does, stops the character altogether.
void takeImpulses(Character& character, const Vec3& velocity, const Vec3& fromForces, float damping) {
  if (velocity == Vec3{} && character.velocity != Vec3{}) {
    character.externalVelocity = character.knock = character.groundVelocity = {};
    character.proxyVelocity = character.velocity = character.gait = {};
  }
  const Vec3 change = velocity - std::exchange(character.velocity, velocity) + fromForces;
  if (change == Vec3{} && damping == 0) return;
  for (Vec3* part : {&character.externalVelocity, &character.knock}) {
    *part = moveTowards({}, (*part + change) / (1 + damping), maxLinearSpeed);
    if (!isFinite(lengthSquared(*part))) *part = {};
  }
}

struct Neighbours {
  /// The most that the proxy may weigh, or zero if it touches no dynamic body.
  float massLimit = 0;
  bool arePushed = false;
  bool areNear = false;
  /// The farthest that a blow from a heavier body would drive the character in this step, and which way.
  float blowDistance = 0;
  Vec3 blowDirection{};
};

/// Looks over the dynamic bodies that the character touches, and sets the friction of their manifolds.
Neighbours meetNeighbours(Model& model, const ContactSet& contacts, const Character& character, const Vec3& up,
                          bool stands) {
  const Body& body = model.bodies[character.body];
  const Id groundBody = character.ground.body;
  Neighbours neighbours;
  contacts.forEachOf(body, [&](Id contact, Id other) {
    const Body& otherBody = model.bodies[other];
    if (!otherBody.isDynamic()) return;
    neighbours.areNear = true;
    contacts.forEachManifold(contacts[contact], [&](Id manifoldIndex) {
      Manifold& manifold = model.manifolds[manifoldIndex];
      const bool debris = isDebris(otherBody, body);
      neighbours.massLimit = max(neighbours.massLimit, otherBody.mass * (debris ? debrisMassRatio : proxyMassRatio));
      // The proxy's own motion is undone, so it must not give way to a missile, which would then fly on through it.
      const Vec3 inwards = manifold.bodyA == other ? manifold.normal : -manifold.normal;
      const Vec3 velocity = xyz(model.velocityOf(other).linear);
      const float speed = dot(velocity - character.groundVelocity, inwards);
      if (min(speed, dot(velocity - character.velocity, inwards)) > missileSpeed) neighbours.massLimit = infinity;
      const float distance = speed * model.settings.timestep - max(manifold.leastSeparation(), 0.0F);
      if (otherBody.mass > body.mass && speed > leastBlowSpeed && distance > neighbours.blowDistance) {
        neighbours.blowDistance = distance;
        neighbours.blowDirection = inwards;
      }
      neighbours.arePushed |=
          !debris && (other != groundBody || abs(dot(manifold.normal, up)) < character.settings.slopeCosine);
      // Without friction, a standing character's weight would push a sloping body along for ever. With friction, a
      // walking character would drag that body.
      manifold.friction = stands && other == groundBody ? standingFriction : 0;
    });
  });
  return neighbours;
}

/// Returns how far the anchor of a joint's body B is outside its locks and rigid limits, along the world's axes.
Vec3 linearErrorOf(const Model& model, const Joint& joint) {
  const JointFrames frames(model, joint);
  const JointPoses poses = frames.poses();
  Vec3 error = laneAt(poses.offset, 0) * (uniform(1.0F) - freeAxes(joint.settings.locks));
  for (Id rowIndex = joint.firstRow; rowIndex != noId; rowIndex = model.joints.row(rowIndex).next) {
    const JointRow& row = model.joints.row(rowIndex);
    if (isAngular(row.coordinate) || !row.isRigid()) continue;
    const auto [value, jacobian] = coordinateOf(poses, row.coordinate, row.axis);
    error += laneAt(jacobian, 0) * (value[0] - clamp(value[0], row.low, row.high));
  }
  return rotate(frames.translationFrame, error);
}

struct JointLoad {
  /// The joints' force on the body in the last solve, and the move that would close them.
  Vec3 force{}, correction{};
};

JointLoad jointLoadOn(const Model& model, Id body) {
  JointLoad load;
  model.joints.forEachOf(body, [&](Id jointIndex, Id) {
    const Joint& joint = model.joints[jointIndex];
    if (joint.constraint == noId) return;
    const float sign = joint.ends[1].body == body ? 1 : -1;
    load.force += joint.force * sign;
    load.correction -= linearErrorOf(model, joint) * sign;
  });
  return load;
}

/// Returns the mass that hangs from a body by its joints other than `from`. It is infinite if it is anchored.
float massHangingFrom(const Model& model, Id body, Id from, int& jointsLeft) {
  float mass = 0;
  model.joints.forEachOf(body, [&](Id joint, Id other) {
    if (joint == from) return;
    const bool isFree = --jointsLeft >= 0 && other != noId && model.bodies[other].isDynamic();
    mass += isFree ? model.bodies[other].mass + massHangingFrom(model, other, joint, jointsLeft) : infinity;
  });
  return mass;
}

void setMass(Model& model, Id body, float mass) {
  if (std::exchange(model.bodies[body].mass, mass) != mass && model.joints.isJointed(body))
    model.awake.assemblyVersion = 0;
}

/// Returns whether a body cannot be pushed along a direction, being scenery or resting against scenery that way,
/// perhaps through `depth` other bodies.
bool isBacked(const Model& model, const ContactSet& contacts, Id body, const Vec3& direction, int depth) {
  bool backed = !model.bodies[body].isDynamic();
  if (backed || depth < 0) return backed;
  contacts.forEachOf(model.bodies[body], [&](Id contact, Id other) {
    contacts.forEachManifold(contacts[contact], [&](Id manifoldIndex) {
      const Manifold& manifold = model.manifolds[manifoldIndex];
      const float cosine = dot(manifold.bodyA == body ? manifold.normal : -manifold.normal, direction);
      backed = backed || (cosine > pinningCosine && manifold.leastSeparation() < backingGap &&
                          isBacked(model, contacts, other, direction, depth - 1));
    });
  });
  return backed;
}

/// A character that is caught between a heavy body and scenery would be a spring, which throws that body back. So its
/// proxy becomes immovable, and closes the gap behind it in this step. See "a car" in tests/character/forces.test.js.
void braceIfPinned(Model& model, const ContactSet& contacts, CollisionCache& collisionCache, const Character& character,
                   const Neighbours& neighbours, Twist& twist) {
  const Vec3& direction = neighbours.blowDirection;
  const Convex capsule = collisionCache.reset(character.body, 0, 0);
  const Obstacle behind = collisionCache.sweep(capsule, direction, neighbours.blowDistance + slop, {});
  if (!behind || dot(behind.normal, direction) > -pinningCosine ||
      !isBacked(model, contacts, behind.body, direction, maxBodiesBetween - 1))
    return;
  const Vec3 backing =
      model.bodies[behind.body].isDynamic() ? character.groundVelocity : xyz(model.velocityOf(behind.body).linear);
  const float speed = behind.distance / model.settings.timestep + dot(backing, direction);
  twist.linear = pack(projectOnPlane(xyz(twist.linear), direction) + direction * speed);
  setMass(model, character.body, infinity);
}

/// Returns the velocity that the proxy strives for.
Vec3 wantedVelocity(const Model& model, const Character& character, const Vec3& up, bool stands) {
  const float timestep = model.settings.timestep;
  const Body& body = model.bodies[character.body];
  const GroundInfo& ground = character.ground;
  const Vec3 gravity = model.gravityOf(body);
  const Vec3 gait = character.intendedGait(up, gravity == Vec3{}, timestep);
  Vec3 wanted = moveTowards(character.gait, gait, character.traction(gravity) * timestep) + character.externalVelocity;
  if (!ground) return wanted;

  const Body& groundBody = model.bodies[ground.body];
  wanted -= up * (dot(wanted, ground.normal) / max(dot(up, ground.normal), 1e-6F));
  wanted += isLight(groundBody, body) ? character.groundVelocity
                                      : model.velocityAt(ground.body, Vec3(body.position - groundBody.worldCenter())) +
                                            ground.surfaceVelocity;
  // The ground receives a landing's impact in the step after the mover lands. On a dynamic body the proxy also keeps
  // its own velocity. If it took the ground's, it would feed the ground's jitter back with a greater mass behind it,
  // which is unstable.
  if (character.justLanded || groundBody.isDynamic()) {
    const Vec3 excess = character.proxyVelocity - wanted;
    wanted += stands && character.wasStanding ? excess : ground.normal * dot(excess, ground.normal);
  }
  // Joints must feel a leap in the step in which it is made.
  if (model.joints.isJointed(character.body))
    wanted += up * (character.jumpSpeed + max(dot(character.externalVelocity, up), 0.0F));
  return wanted;
}

}  // namespace

[[gnu::cold]] SolverProxy SolverProxy::begin(Model& model, const ContactSet& contacts, CollisionCache& collisionCache,
                                             Character& character) {
  const float timestep = model.settings.timestep;
  const Body& body = model.bodies[character.body];
  const int awakeIndex = model.awake.bodies.indexOf(character.body);
  AwakeBody& record = model.awake.bodies.records[awakeIndex];
  Twist& twist = model.awake.bodies.velocities[awakeIndex];
  SolverProxy proxy{character.body, body.position, body.mass, record.restTime};
  takeImpulses(character, xyz(twist.linear), record.force * (timestep / body.mass), body.linearDamping * timestep);

  const Vec3 up = rotate(body.rotation, {0, 1, 0});
  const bool stands = character.ground && character.walkVelocity == Vec3{} && character.gait == Vec3{};
  const Neighbours neighbours = meetNeighbours(model, contacts, character, up, stands);
  const Vec3 wanted = wantedVelocity(model, character, up, stands);
  character.wasStanding = stands;
  proxy.hasCompany = neighbours.areNear;
  if (neighbours.massLimit > 0 && !character.isHeld)
    setMass(model, character.body, min(body.mass, neighbours.massLimit));

  // The proxy makes up what it lacks of that velocity with a limited force. It also leans against the pull of its
  // joints, or any pull at all would make it creep.
  const bool strains = character.isHeld && character.ground;
  const Vec3 shortfall =
      neighbours.arePushed || strains ? projectOnPlane(wanted - character.proxyVelocity, up) : Vec3{};
  Vec3 acceleration = shortfall / timestep;
  if (strains) acceleration -= projectOnPlane(jointLoadOn(model, character.body).force, up) / body.mass;
  // However weak it is, it must pull hard enough to go on feeling its joints.
  const float strength = max(character.settings.pushForce / proxy.mass, strains ? 2 * tetherThreshold.acceleration : 0);
  const float limit = min(strength, character.traction(model.gravityOf(body)));
  twist.linear = pack((wanted - shortfall) * freeAxes(body.lockedPosition));
  if (neighbours.blowDistance > 0) braceIfPinned(model, contacts, collisionCache, character, neighbours, twist);
  record.force =
      acceleration != Vec3{} && isFinite(body.mass) ? moveTowards({}, acceleration, limit) * body.mass : Vec3{};
  return proxy;
}

[[gnu::cold]] void SolverProxy::end(Model& model, Character& character) {
  Body& record = model.bodies[body];
  if (model.joints.isJointed(body)) {
    int jointsLeft = maxLoadJoints;
    const bool isLightLoad = massHangingFrom(model, body, noId, jointsLeft) <= lightMassFraction * mass;
    const Threshold threshold = isLightLoad ? lightLoadThreshold : tetherThreshold;
    const auto [force, correction] = jointLoadOn(model, body);
    pull.load = force / (threshold.acceleration * (isLightLoad ? mass : record.mass));
    // The solver closes an open joint, as when a winch takes in a rope, with no net force. The weight that a joint
    // bears must not hide that.
    if (lengthSquared(projectOnPlane(pull.load, rotate(record.rotation, {0, 1, 0}))) <= 1)
      pull.load += correction / threshold.gap;
    pull.translation = Vec3(record.position - position);
  }
  record.position = position;
  setMass(model, body, mass);

  AwakeBodies& awake = model.awake.bodies;
  const int awakeIndex = awake.indexOf(body);
  if (awakeIndex == 0) return;
  character.proxyVelocity = xyz(std::exchange(awake.velocities[awakeIndex].linear, pack(character.velocity)));
  awake.records[awakeIndex].force = {};
  awake.deltas[awakeIndex] = {};
}

}  // namespace engine
