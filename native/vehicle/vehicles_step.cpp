// The vehicles' part in a step.
#include "contacts/manifold_update.h"
#include "model/surface.h"
#include "vehicle/drivetrain.h"
#include "vehicle/vehicles.h"
#include "vehicle/wheel_cast.h"

namespace engine {
namespace {

/// The fewest vehicles that are worth handing to another thread.
constexpr int vehicleGrain = 16;

/// A cast begins this share of the wheel's radius above the bump stop, to find ground that has risen within a step.
constexpr float overtravel = 1 / 3.0F;

/// The slip angle of a vehicle that is slower than this, in m/s, counts for less.
constexpr float leastSlipSpeed = 2;

}  // namespace

bool Vehicles::isPropped(Id body, const Vec3& up) const {
  bool found = false;
  contacts_.forEachOf(model_.bodies[body], [&](Id contact, Id) {
    contacts_.forEachManifold(contacts_[contact], [&](Id index) {
      const Manifold& manifold = model_.manifolds[index];
      found |= dot(manifold.normal, manifold.bodyB == body ? up : -up) > leastGroundCosine;
    });
  });
  return found;
}

void Vehicles::castWheels(const VehicleStep& step, WheelSet& wheels, WheelSolver& solver) const {
  Vehicle& vehicle = *step.vehicle;
  const Body& chassis = model_.bodies[vehicle.body];
  const Suspension& springs = step.suspension;
  const Mat3& axes = step.axes;
  const float timestep = model_.settings.timestep;
  const int count = min(laneCount, vehicle.wheelCount - int(&wheels - &sets_[vehicle.sets.begin]) * laneCount);

  // The wheels collide with what the chassis's first collider would, even if that is a sensor.
  Collider tyre;
  if (chassis.firstCollider != noId) tyre.filter = model_.colliders[chassis.firstCollider].filter;

  WheelCast casts[laneCount];
  Vec3 velocities[laneCount];
  for (int i = 0; i < count; ++i) {
    const Vec3 position = laneAt(wheels.position, i);
    const float sin = laneAt(wheels.steering.sin, i), cos = laneAt(wheels.steering.cos, i);
    const float radius = laneAt(wheels.radius, i);
    velocities[i] = model_.velocityAt(vehicle.body, axes * (position - vehicle.center));
    const float fall = -dot(velocities[i], axes.y) * timestep;
    if (vehicle.startsRolling) wheels.treadSpeed.set(i, dot(velocities[i], axes.z));
    casts[i] = {.origin = chassis.position + Vec3d(axes * position),
                .axes = {axes.x * cos - axes.z * sin, axes.y, axes.z * cos + axes.x * sin},
                .radius = radius,
                .halfWidth = laneAt(wheels.halfWidth, i),
                .travel = springs.travel,
                .top = springs.travel + overtravel * radius,
                .bottom = -springs.droop - max(fall, 0.0F) - speculativeDistance};
  }

  // A wheel that finds nothing may be buried, and looks again from as high as the centre of mass. The first cast begins
  // lower, so that a wheel which brushes a barrier keeps to the road. The second passes over dynamic bodies, since
  // what it found of them might be the vehicle's own cargo.
  for (int searching = (1 << count) - 1, attempt = 0; searching != 0 && attempt < 2; ++attempt) {
    Aabb bounds = Aabb::empty();
    for (int lanes = searching; lanes != 0;) {
      WheelCast& cast = casts[popLane(lanes)];
      cast.begin();
      bounds = merge(bounds, toWorld(cast.swept, cast.origin));
    }
    vehicle.reach = merge(vehicle.reach, bounds);
    const auto castAtBody = [&](Id bodyIndex) {
      if (bodyIndex == vehicle.body || passThrough(chassis, model_.bodies[bodyIndex])) return;
      if (attempt > 0 && model_.bodies[bodyIndex].isDynamic()) return;
      if (contacts_.isPairDisabled(vehicle.body, bodyIndex)) return;
      forEachColliderNear(
          model_, model_.bodies[bodyIndex], {}, [&] { return bounds; },
          [&](Id colliderIndex, const Collider& collider) {
            if (interactionOf(collider, tyre) != Interaction::solid) return;
            for (int lanes = searching; lanes != 0;) casts[popLane(lanes)].castAt(model_, bodyIndex, colliderIndex);
          });
    };
    broadphase_.queryAround(chassis, bounds, castAtBody);
    for (int i = 0; i < count; ++i) {
      const float top = vehicle.center.y - laneAt(wheels.position.y, i) + casts[i].radius;
      if (casts[i].hit.body != noId || top <= casts[i].top) searching &= ~(1 << i);
      casts[i].top = top;
    }
  }

  Float4 points[laneCount] = {}, normals[laneCount] = {}, surfaceVelocities[laneCount] = {};
  solver.overstatement = solver.isLoose = 0;
  for (int i = 0; i < count; ++i) {
    const WheelCast& cast = casts[i];
    const WheelHit& hit = cast.hit;
    const bool wasGrounded = std::exchange(wheels.grounds[i], {}).body != noId;
    points[i] = pack({}, -springs.droop);
    if (hit.body == noId) continue;
    const Body& body = model_.bodies[hit.body];
    const Collider& collider = model_.colliders[hit.collider];
    wheels.grounds[i] = {hit.body, body.generation, surfaceIndexOf(model_, collider, hit.triangle)};
    tyre.material.friction = laneAt(wheels.friction, i);
    // The forces act in the middle of the tread. At the true point, they would jump from rim to rim on level ground.
    const Vec3 spoke = normalize(hit.normal - cast.axes.x * dot(hit.normal, cast.axes.x)) * cast.radius;
    const float rate = wasGrounded ? (hit.compression - laneAt(wheels.firstCompression, i)) / timestep : 0;
    points[i] = pack(Vec3(cast.origin - chassis.position) + axes.y * hit.compression - spoke, hit.compression);
    normals[i] = pack(hit.normal, combinedFriction(tyre.material, materialAt(model_, collider, hit.triangle)));
    surfaceVelocities[i] = pack(surfaceVelocityOf(model_, body, collider), rate);
    const Vec3 velocity = velocities[i] - model_.velocityAt(hit.body, Vec3(cast.origin - body.worldCenter()));
    if (vehicle.startsRolling) wheels.treadSpeed.set(i, dot(velocity - xyz(surfaceVelocities[i]), cast.axes.z));
    solver.isLoose.set(i,
                       float(!model_.joints.isJointed(hit.body) || (body.isDynamic() && isPropped(hit.body, axes.y))));
    solver.overstatement.set(i, cast.overstatementAfter(model_, velocity * timestep));
  }
  const auto unpack = [](const Float4* rows, Vec3x4& vectors, Float4& scalars) {
    const Rows lanes = gather([&](int i) { return rows[i]; });
    vectors = lanes.xyz;
    scalars = lanes.w;
  };
  unpack(points, wheels.point, wheels.firstCompression);
  unpack(normals, solver.castNormal, solver.friction);
  unpack(surfaceVelocities, solver.surfaceVelocity, solver.castRate);
}

void Vehicles::findGround(VehicleStep& step) {
  Vehicle& vehicle = *step.vehicle;
  const Body& chassis = model_.bodies[vehicle.body];
  const std::span<WheelSet> sets = setsOf(vehicle);
  if (const Vec3 center = unrotate(vehicle.settings.axes, chassis.center); center != vehicle.center)
    fitToChassis(vehicle, sets, center);
  step.axes = toMatrix(chassis.rotation * vehicle.settings.axes);
  step.suspension = suspensionOf(vehicle);
  vehicle.reach = Aabb::empty();
  for (int set = vehicle.sets.begin; set < vehicle.sets.end; ++set) castWheels(step, sets_[set], solvers_[set]);
}

void Vehicles::prepare(VehicleStep& step) {
  findGround(step);
  Vehicle& vehicle = *step.vehicle;
  const std::span<WheelSet> sets = setsOf(vehicle);
  Float4 roll = 0, tailSlip = 0, tailSpeed = tiny;
  for (const WheelSet& wheels : sets) {
    const Vec3x4 arm = wheels.position - Vec3x4(vehicle.center);
    roll += wheels.share * arm.x * clamp(wheels.firstCompression, -step.suspension.droop, step.suspension.travel);
    const Float4 speed = wheels.treadSpeed + wheels.forwardSlip;
    const Float4 trailingLoad = keep(arm.z * speed <= 0, wheels.forces[WheelSet::strut]);
    tailSlip += trailingLoad * wheels.sideSlip;
    tailSpeed += trailingLoad * (abs(speed) + leastSlipSpeed);
  }
  vehicle.startsRolling = false;
  step.roll = sumAcross(roll)[0] / vehicle.rollSpread;
  step.tailSlip = sumAcross(tailSlip)[0] / sumAcross(tailSpeed)[0];
  evenOutSideForces(vehicle, sets);
  runDrivetrain(step, sets, &solvers_[vehicle.sets.begin], model_.bodies[vehicle.body].mass, model_.settings.timestep);
}

void Vehicles::keepAwake(const Vehicle& vehicle) {
  bool isBusy = vehicle.control(VehicleControl::throttle) != 0;
  for (int set = vehicle.sets.begin; set < vehicle.sets.end; ++set) {
    const WheelSet& wheels = sets_[set];
    isBusy |= any(abs(wheels.treadSpeed) > model_.settings.sleep.linearSpeed);
    // However slow a conveyor is, what it carries must not fall asleep.
    isBusy |= any(lengthSquared(solvers_[set].surfaceVelocity) > 0);
    for (const WheelGround& ground : wheels.grounds) {
      if (ground.body != noId && model_.bodies[ground.body].isDynamic() && !model_.isAwake(ground.body))
        islands_.wake(ground.body);
    }
  }
  if (isBusy) islands_.wake(vehicle.body);
}

void Vehicles::updateCouplings() {
  couplingKeys_.clear();
  const auto add = [&](Id body, Id other) { couplingKeys_.push(uint64_t(body) << 32 | uint32_t(other)); };
  Array<Coupling>& couplings = model_.awake.couplings;
  // The couplings of sleeping vehicles stay as they are.
  const auto isStepped = [&](Id body) { return model_.isAwake(body) && model_.bodies[body].isDynamic(); };
  for (const auto [body, other] : couplings) {
    if (!isStepped(body) && !isStepped(other)) add(body, other);
  }
  for (const VehicleStep& step : steps_) {
    const Vehicle& vehicle = *step.vehicle;
    for (const WheelSet& wheels : setsOf(vehicle)) {
      for (const auto [body, generation, surface] : wheels.grounds) {
        if (body == noId || model_.bodies[body].type == BodyType::staticBody) continue;
        add(vehicle.body, body);
        add(body, vehicle.body);
      }
    }
  }
  sortValues(couplingKeys_.span());

  const auto couplingOf = [](uint64_t key) { return Coupling{Id(key >> 32), Id(key)}; };
  if (std::ranges::equal(couplings, couplingKeys_, {}, {}, couplingOf)) return;
  // A body that has been driven off may have stayed awake only for the vehicle's sake.
  for (const Coupling& old : couplings) islands_.addSleepCandidate(old.body);
  couplings.clear();
  for (const uint64_t key : couplingKeys_) couplings.push(couplingOf(key));
  model_.awake.bodies.topologyVersion = 0;
}

void Vehicles::wakeLifted() {
  const AwakeBodies& awake = model_.awake.bodies;
  if (broadphase_.tree(TreeKind::kinematic).count() == 0) return;
  sleepers_.clear();
  for (int awakeIndex = 1; awakeIndex < awake.indexLimit(); ++awakeIndex) {
    const Id mover = awake.records[awakeIndex].body;
    if (model_.bodies[mover].isDynamic() || !model_.hasVelocity(mover)) continue;
    const Aabb bounds = broadphase_.boundsOf(mover);
    broadphase_.tree(TreeKind::sleeping).query(inflate(bounds, greatestReach_), [&](Id body) {
      if (has(body) && isSimulated(of(body)) && overlap(of(body).reach, bounds)) sleepers_.push(body);
    });
  }
  sortValues(sleepers_.span());
  // The wheels are cast, so that a body which only passes near them wakes nothing.
  int count = 0;
  for (const Id body : sleepers_) {
    VehicleStep step{&vehicles_[vehicleIndices_[body]]};
    findGround(step);
    bool isLifted = false;
    for (const WheelSet& wheels : setsOf(*step.vehicle)) {
      for (const WheelGround& ground : wheels.grounds)
        isLifted |= ground.body != noId && model_.hasVelocity(ground.body);
    }
    if (isLifted) sleepers_[count++] = body;
  }
  for (int i = 0; i < count; ++i) islands_.wake(sleepers_[i]);
  broadphase_.commit();
}

void Vehicles::beginStep() {
  const int failures = memory::failureCount();
  broadphase_.commit();
  wakeLifted();
  // A vehicle may wake another, by driving on to it or on to its island. That one then takes this step too.
  const AwakeBodies& awake = model_.awake.bodies;
  for (int done = 0, awakeIndex = 1; awakeIndex < awake.indexLimit(); done = steps_.size()) {
    for (; awakeIndex < awake.indexLimit(); ++awakeIndex) {
      const Id body = awake.records[awakeIndex].body;
      if (has(body) && isSimulated(of(body))) steps_.push({&vehicles_[vehicleIndices_[body]]});
    }
    jobs_.forEachRange({done, steps_.size()}, vehicleGrain, [this](Range range, int) {
      for (VehicleStep& step : partOf(steps_.span(), range)) prepare(step);
    });
    for (const VehicleStep& step : partOf(steps_.span(), {done, steps_.size()})) keepAwake(*step.vehicle);
    broadphase_.commit();
  }
  updateCouplings();
  // Without all of its couplings, a wheel might push a body that another thread is solving.
  if (memory::failureCount() != failures) steps_.clear();
}

void Vehicles::runStage(Stage stage) {
  if (stage != Stage::prepare) return;
  steps_.clear();
  const bool hasWork = !vehicles_.empty() || !model_.awake.couplings.empty();
  if (hasWork && model_.awake.bodies.count() > 0 && solvers_.resize(sets_.size())) beginStep();
  solver_.setHook(steps_.empty() ? nullptr : this);
}

void Vehicles::runPass(const SubstepPass& pass, bool isWarmStart) {
  for (const VehicleStep& step : steps_) {
    const Vehicle& vehicle = *step.vehicle;
    if (pass.groups.islandBatchOf(model_.awake.bodies.indexOf(vehicle.body)) != pass.group) continue;
    for (int set = vehicle.sets.begin; set < vehicle.sets.end; ++set) {
      if (isWarmStart && pass.isFirst) solvers_[set].begin(pass, model_, step, sets_[set]);
      isWarmStart ? solvers_[set].warmStart(pass) : solvers_[set].solve(pass, step, sets_[set]);
    }
  }
}

}  // namespace engine
