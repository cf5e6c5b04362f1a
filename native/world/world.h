// The world owns a simulation. It runs the stages of a step in order, and keeps their data consistent when the host
// (the program that calls the engine) changes something. World::runStage() is the place to start reading.
//
// Arguments are not validated: indices must be in use, and numbers finite and in range. A change that returns false or
// noId ran out of memory and had no effect. Setting a value to what it already is has no effect, and wakes no body.
#pragma once

#include <array>

#include "broadphase/broadphase.h"
#include "ccd/continuous.h"
#include "character/characters.h"
#include "contacts/contact_events.h"
#include "contacts/crowds.h"
#include "contacts/look_ahead.h"
#include "contacts/narrowphase.h"
#include "graph/contact_graph.h"
#include "graph/islands.h"
#include "particles/particles.h"
#include "query/explosion.h"
#include "solver/solver.h"
#include "vehicle/vehicles.h"
#include "water/buoyancy.h"

namespace engine {

/// Overrides of the mass properties that are otherwise computed from the colliders. Each applies if its flag is set.
struct MassDefinition {
  bool massGiven = false;
  bool centerGiven = false;
  bool inertiaGiven = false;
  float mass = 1;
  /// The centre of mass in the body's frame, before the body's scale is applied.
  Vec3 center{};
  Vec3 inertia{1, 1, 1};
  Quat inertiaRotation = Quat::identity();
};

/// The properties of a body that can change without affecting its shape, pose or contacts.
struct BodySettings {
  float linearDamping = 0;
  float angularDamping = 0;
  float gravityScale = 1;
  Axes lockedPosition = 0;
  Axes lockedRotation = 0;
  bool canSleep = true;
  bool bullet = false;

  bool operator==(const BodySettings&) const = default;
};

struct BodyDefinition {
  BodyType type = BodyType::dynamic;
  Vec3d position{};
  Quat rotation = Quat::identity();
  Vec3 scale{1, 1, 1};
  Vec3 velocity{};
  Vec3 angularVelocity{};
  MassDefinition mass;
  BodySettings settings;
  /// A body that is created asleep is at rest, and the velocities above are ignored.
  bool asleep = false;
  bool enabled = true;
  /// A body that was just created with the same colliders, scale and mass, or noId. Its mass properties are copied to
  /// save computing them again.
  Id prototype = noId;
};

/// A joint's two frames, in world space. Element 0 is on the base, whose index is noId for a joint to the world, and
/// element 1 is on the other body.
struct JointDefinition {
  Id bodies[2];
  Vec3d anchors[2];
  Quat rotations[2];
  Quat translationFrame;
};

class World {
 public:
  explicit World(const Settings& settings = {});

  /// Advances the simulation by Settings::timestep.
  void step();
  /// Runs one stage of a step. Running every stage in order is the same as step().
  void runStage(Stage stage);

  /// Applies all deferred changes, and must be called before the broad phase is queried. The cost is in proportion to
  /// those changes, and no later result depends on whether or when it was called.
  void flushChanges();
  /// Recomputes the mass, radii and AABB of each edited body. This is flushChanges() without the update of the trees.
  void applyEdits();

  // Reading the state.

  const Model& model() const { return model_; }
  Model& model() { return model_; }
  const Broadphase& broadphase() const { return broadphase_; }
  Broadphase& broadphase() { return broadphase_; }
  /// Returns the serial of the newest body.
  int64_t lastSerial() const { return lastSerial_; }
  /// Returns the body, after bringing its mass and radii up to date.
  const Body& body(Id bodyIndex);
  BodySettings settingsOf(Id bodyIndex) const;
  /// Replaces `contacts` with an entry for each manifold between this body and another. In each, A is this body.
  void contactsOf(Id bodyIndex, Array<BodyContact>& contacts);
  /// Returns the number of pairs of bodies that have at least one manifold.
  int contactCount() const { return contacts_.touchingCount(); }
  /// Counts the islands, awake and asleep, by visiting every body.
  int countIslands() { return islands_.count(); }
  /// Returns a hash of every body's exact pose, velocity and sleep state, and of the subsystems' state.
  uint64_t hash() const;

  // The world as a whole.

  void setGravity(const Vec3& gravity);
  /// From now on, a step disables each awake body whose centre of mass is outside this box.
  void setBounds(const Vec3d& lower, const Vec3d& upper) { bounds_ = {lower, upper, true}; }
  void setSubsteps(int substeps);
  void setSleepSettings(const SleepSettings& sleep);
  /// Selects the events to queue. `wanted` has the bitOf() of each EventType.
  void setWantedEvents(uint32_t wanted);

  // Bodies.

  /// Makes room for `count` bodies of one type and sleep state, with `colliderCount` colliders in all. Adding them then
  /// cannot fail, and the arrays grow only once.
  [[nodiscard]] bool reserveBodies(int count, int colliderCount, BodyType type, bool asleep);
  /// Returns the new body's index. The colliders get their indices in order, and retain their geometry. Those of a
  /// dynamic body must all have volume.
  Id addBody(const BodyDefinition& definition, std::span<const Collider> colliders);
  void removeBody(Id bodyIndex);

  [[nodiscard]] bool setType(Id bodyIndex, BodyType type);
  [[nodiscard]] bool setEnabled(Id bodyIndex, bool enabled);
  /// Teleports the body.
  void setPose(Id bodyIndex, const Vec3d& position, const Quat& rotation);
  void setScale(Id bodyIndex, const Vec3& scale);
  void setMass(Id bodyIndex, const MassDefinition& mass);
  void setBodySettings(Id bodyIndex, const BodySettings& settings);
  /// Gives the body a gravity of its own, or the world's again if `gravity` is null.
  [[nodiscard]] bool setOwnGravity(Id bodyIndex, const Vec3* gravity);
  /// Sets whether two different bodies collide with and sense each other. The setting lasts until either is removed.
  [[nodiscard]] bool setPairEnabled(Id a, Id b, bool enabled);

  // Motion. A call is ignored if the type of the body does not allow it. Forces act at the centre of mass, and in the
  // next step only.

  void setVelocity(Id bodyIndex, const Vec3& linear, const Vec3& angular);
  /// Gives a kinematic body the velocity that takes it to this pose in the next step, after which it stops.
  void moveTo(Id bodyIndex, const Vec3d& position, const Quat& rotation);
  void applyForce(Id bodyIndex, const Vec3& force, const Vec3& torque);
  void applyImpulse(Id bodyIndex, const Vec3& linear, const Vec3& angular);
  /// Gives an impulse to each dynamic body that the explosion reaches.
  [[nodiscard]] bool explode(const Explosion& explosion);
  /// wake() and sleep() act on the body's whole island.
  void wake(Id bodyIndex);
  void sleep(Id bodyIndex);
  /// Puts an island to sleep, and leaves its vehicles' wheels as they are. A replica is sent their state.
  void sleepBodiesOnly(Id bodyIndex);

  // Colliders.

  Id addCollider(Id body, const Collider& collider);
  void removeCollider(Id body, Id collider);
  /// Replaces all of a collider's properties. It keeps its index and its position in the body's list.
  void setCollider(Id body, Id collider, const Collider& value);
  /// Edits a heightfield, after copying it if it is shared, and wakes the bodies on the cells that change.
  [[nodiscard]] bool setHeights(Id body, Id collider, const HeightPatch& patch);

  // Subsystems, each of which has its own interface for the host.

  Characters& characters() { return characters_; }
  Particles& particles() { return particles_; }
  Vehicles& vehicles() { return vehicles_; }
  std::span<Subsystem* const> subsystems() const { return subsystems_; }

  // Joints. Removing a body removes its joints.

  Id addJoint(const JointDefinition& definition, const JointSettings& settings, std::span<const JointRow> rows);
  [[nodiscard]] bool setJoint(Id jointIndex, const JointSettings& settings, std::span<const JointRow> rows);
  /// Moves the base's anchor to a point in the world.
  void setJointAnchor(Id jointIndex, const Vec3d& point);
  void setJointTarget(Id jointIndex, const Quat& target);
  /// Sets the target at which the joint's body has this rotation in the world. It turns the body's joint frame, so it
  /// is only for a joint with no angular locks or limits.
  void setJointTargetInWorld(Id jointIndex, const Quat& rotation);
  void removeJoint(Id jointIndex);

  // Support for snapshots, threads and tests.

  /// Registers all state for snapshots, except the geometry, which is immutable.
  void registerState(StateRegistry& state);
  /// Advances the serials as if `count` more bodies had been created and removed.
  void skipSerials(int64_t count) { lastSerial_ += count; }
  Jobs& jobs() { return jobs_; }
  /// Returns the number of contacts that a step visits.
  int activeContactCount() { return contacts_.active().size(); }
  /// Checks the invariants between bodies, trees, contacts and graph colours. It visits everything, so it is slow.
  bool isValid();

 private:
  friend struct StateAccess;

  /// Creates a contact for each new pair from the broad phase. The bodies from `firstAwakeIndex` on are new to the
  /// step.
  void findContacts(int firstAwakeIndex);
  /// Runs the narrow phase.
  void collide();
  /// Disables and reports each body whose motion became NaN or infinite.
  void disableNonFiniteBodies();
  /// Disables and reports each body that has left the bounds.
  void disableStrayBodies();

  [[nodiscard]] bool reserveForSimulation(BodyType type);
  /// Enables a body, which adds it to the broad phase and resumes its joints. Room must have been reserved.
  void addToSimulation(Id bodyIndex, bool awake);
  /// Disables a body, which removes its contacts, suspends its joints and wakes its neighbours.
  void removeFromSimulation(Id bodyIndex);
  /// Marks a body dirty after a change to its colliders, scale or mass. applyEdits() does the deferred work.
  void markEdited(Id bodyIndex);
  void applyEdits(Id bodyIndex);
  /// Appends a collider to the body's list and returns its index. Room must have been reserved.
  Id linkCollider(Body& body, const Collider& collider);
  /// Wakes the body and returns its velocity for writing, or null if the body cannot be woken.
  Twist* velocityToChange(Id bodyIndex);
  /// Applies the body's locked axes and the speed limits to `velocity`.
  void clampVelocity(Id bodyIndex, Twist& velocity) const;
  /// Marks as stale the contacts on some cells of a heightfield, and wakes the sleeping bodies that touch those cells.
  void invalidateCells(Id body, const Collider& collider, const GridRange& cells);
  /// Wakes the sleeping bodies that are jointed to this body or nearer to it than `separation`, which is scaled
  /// down for a small sleeper. The second form considers one collider, and no joints.
  void wakeAround(Id bodyIndex, float separation);
  void wakeAround(Id bodyIndex, const Collider& collider, float separation);

  /// Adds `change` to the pair's Contact::disableCount. Unless the pair is disabled already, room for a contact must
  /// have been reserved.
  void addPairDisables(Id a, Id b, int change);
  /// Moves one of the joint's anchors to a point in world space. Returns whether the anchor changed.
  bool placeAnchor(Joint& joint, int side, const Vec3d& point) const;
  void wakeJointBodies(Id joint);
  /// These take a joint out of the solver and put it back, before and after a change in whether one of its bodies is
  /// dynamic or enabled.
  void suspendJoint(Id jointIndex);
  void resumeJoint(Id jointIndex);
  /// Removes the joint's locks and rows, so that it constrains nothing but keeps its index.
  void disableJoint(Id jointIndex);
  /// Breaks the joints that the solver found overloaded, and keeps awake the bodies that motors are driving.
  void processJointResults();

  Model model_;
  Jobs jobs_;
  Broadphase broadphase_{model_, jobs_};
  ContactSet contacts_{model_};
  LookAhead lookAhead_{model_, contacts_, broadphase_, jobs_};
  Crowds crowds_{model_, contacts_, broadphase_};
  Narrowphase narrowphase_{model_, contacts_, broadphase_, jobs_};
  ImpactEvents impactEvents_{model_, contacts_};
  ContactEvents contactEvents_{model_, contacts_, impactEvents_};
  Islands islands_{model_, contacts_, broadphase_};
  ContactGraph graph_{model_, contacts_, islands_};
  Solver solver_{jobs_, model_, model_.awake};
  Continuous continuous_{model_, contacts_, broadphase_, islands_, contactEvents_, jobs_};

  Characters characters_{model_, contacts_, broadphase_, islands_};
  Particles particles_{model_, broadphase_, islands_, jobs_};
  Vehicles vehicles_{model_, contacts_, broadphase_, islands_, solver_, jobs_};
  /// Within a stage, the subsystems run in this order.
  const std::array<Subsystem*, 3> subsystems_{&vehicles_, &characters_, &particles_};
  Buoyancy buoyancy_{model_, contacts_, islands_, characters_, jobs_};

  /// The dirty list of bodies that have `edited` set. A body index may appear twice, or belong to a removed body.
  Array<Id> editedBodies_;
  int64_t lastSerial_ = 0;
  struct {
    Vec3d lower, upper;
    bool exists;
  } bounds_{};
  /// Set when no body is awake or the solver ran out of memory. The remaining stages of the step are then skipped.
  bool skipRestOfStep_ = false;
  /// Scratch for the results of tree queries.
  Array<Id> nearbyBodies_;
};

}  // namespace engine
