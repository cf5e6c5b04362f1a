#include "vehicle/wheel_solver.h"

#include "vehicle/wheel_cast.h"

namespace engine {
namespace {

using enum WheelSet::Row;

/// A loose body under a wheel counts as at least this share of the mass on that wheel. Its contact with the floor is
/// only as stiff as it is heavy, so a lorry would otherwise press a tin can through the road. A body that hangs
/// from joints keeps its true mass, so that they bear the whole load.
constexpr float leastGroundMass = 1 / 30.0F;

/// The ground is believed to rise or fall under a wheel by this much faster than has been seen, in m/s, less the
/// error of the last normal. The ridges of a rumble strip would otherwise alias into a swell that rocks the vehicle.
constexpr float trustedRate = 0.7F;
/// The speed with which a bump stop pushes a wheel out of the ground, in m/s.
constexpr float pushOutSpeed = 0.5F;
/// A bump stop is rigid, so it takes this many iterations where a spring takes one.
constexpr int bumpStopIterations = 8;
/// Unless a vehicle may roll over, its tyres' full grip takes at most this share of the load off a wheel.
constexpr float greatestLoadTransfer = 0.55F;

/// A tyre sticks up to this share of its grip, and has all of it at the peak slip angle. Tyres that trail the centre of
/// mass peak sooner, which makes a vehicle understeer and so keeps it stable at any speed.
constexpr float stickingShare = 0.4F;
constexpr float leadingPeakSlip = 0.11F;
constexpr float trailingPeakSlip = 0.06F;
/// This speed, in m/s, is added to a tyre's side slip, so that a slow one has its full grip without slipping.
constexpr float creepSpeed = 0.1F;
/// A tyre loses side grip as it slips along its heading by more than this speed plus this share of its own.
constexpr float freeSlipSpeed = 0.3F;
constexpr float freeSlipRatio = 0.03F;
/// The assists let a trailing tyre slip along its heading by this share of what a leading one may.
constexpr float trailingSlipShare = 0.35F;
/// Once the tail slips by more than its peak, stability control takes this much of the leading tyres' side grip for
/// each radian, and leaves at least the given share.
constexpr float stabilityGain = 6;
constexpr float leastLeadingGrip = 0.3F;
/// The share by which the side forces are evened out in each step.
constexpr float sideRelaxation = 0.25F;

/// The default brake and the handbrake can hold these multiples of a tyre's grip.
constexpr float brakeStrength = 1.25F;
constexpr float handbrakeStrength = 3;
/// Below this speed, in m/s, the handbrake holds every wheel. The rear ones alone cannot park on a steep slope.
constexpr float parkingSpeed = 3;
constexpr float rollingResistance = 0.012F;
/// A wheel in the air is braked as if it had this share of its load at rest.
constexpr float leastBrakingLoad = 0.2F;

}  // namespace

// Friction alone does not say how the tyres share a side force, and they may come to push against each other. The
// forces of least energy that have the same sum F and the same moment M about the centre of the loads N are
//
//   f = N (F / Σ N + z M / Σ N z²).
void evenOutSideForces(const Vehicle& vehicle, std::span<WheelSet> sets) {
  Float4 load = tiny, middle = 0, force = 0, moment = 0, spread = tiny;
  for (const WheelSet& wheels : sets) {
    load += wheels.forces[strut];
    middle += wheels.forces[strut] * wheels.position.z;
    force += wheels.forces[sideways];
  }
  load = sumAcross(load);
  middle = sumAcross(middle) / load;
  for (const WheelSet& wheels : sets) {
    const Float4 z = wheels.position.z - middle;
    moment += wheels.forces[sideways] * z;
    spread += wheels.forces[strut] * (square(z) + square(slop * vehicle.radius));
  }
  const Float4 mean = sumAcross(force) / load, slope = sumAcross(moment) / sumAcross(spread);
  for (WheelSet& wheels : sets) {
    const Float4 even = wheels.forces[strut] * (mean + slope * (wheels.position.z - middle));
    wheels.forces[sideways] += (even - wheels.forces[sideways]) * sideRelaxation;
  }
}

Float4 WheelSolver::along(const Row& row, const Twist* twists) const {
  const Twist& chassis = twists[sides_[0].solverIndices[0]];
  const auto spread = [](Float4 v) { return Vec3x4{splat<0>(v), splat<1>(v), splat<2>(v)}; };
  const Float4 own = dot(row.direction, spread(chassis.linear)) + dot(row.angular[0], spread(chassis.angular));
  if (sideCount_ == 1) return own;
  const Twistx4 ground = sides_[1].read(twists);
  return own - dot(row.direction, ground.linear) - dot(row.angular[1], ground.angular);
}

void WheelSolver::apply(const Row& row, Float4 impulse, Twist* velocities) const {
  for (int side = 0; side < sideCount_; ++side, impulse = -impulse) {
    Float4 linear[laneCount], angular[laneCount];
    scatter({row.responses[side].linear * impulse, 0}, [&](int i, Float4 change) { linear[i] = change; });
    scatter({row.responses[side].angular * impulse, 0}, [&](int i, Float4 change) { angular[i] = change; });
    if (side == 0) {
      Twist& chassis = velocities[sides_[0].solverIndices[0]];
      chassis.linear += (linear[0] + linear[1]) + (linear[2] + linear[3]);
      chassis.angular += (angular[0] + angular[1]) + (angular[2] + angular[3]);
      continue;
    }
    for (int i = 0; i < laneCount; ++i) {
      const int solverIndex = sides_[1].solverIndices[i];
      if (solverIndex == 0) continue;
      velocities[solverIndex].linear += linear[i];
      velocities[solverIndex].angular += angular[i];
    }
  }
}

void WheelSolver::setImpulse(Row& row, Float4 impulse, Twist* velocities) const {
  apply(row, impulse - std::exchange(row.impulse, impulse), velocities);
}

void WheelSolver::beginGround(const SubstepPass& pass, const Model& model, const Body& chassis,
                              const WheelSet& wheels) {
  BodyLanes& ground = sides_[1];
  Float4 offsets[laneCount] = {}, scale = 1;
  sideCount_ = 1;
  for (int i = 0; i < laneCount; ++i) {
    const Id bodyIndex = wheels.grounds[i].body;
    ground.solverIndices[i] = bodyIndex == noId ? 0 : pass.integrator.solverIndexOf(model.awake.bodies, bodyIndex);
    if (ground.solverIndices[i] == 0) continue;
    const Body& body = model.bodies[bodyIndex];
    sideCount_ = 2;
    offsets[i] = pack(Vec3(chassis.worldCenter() - body.worldCenter()));
    if (laneAt(isLoose, i) != 0) scale.set(i, min(1.0F, body.mass / (leastGroundMass * laneAt(mass_, i))));
  }
  if (sideCount_ == 1) return;
  fromGround_ = gather([&](int i) { return offsets[i]; }).xyz;
  ground.load(pass.integrator.inverseMasses.data());
  ground.inverseMass *= scale;
  ground.inverseInertia = ground.inverseInertia * scale;
}

// A row takes the ground to be a plane for the whole step. But a fast wheel is past a kerb's edge in a small part of a
// step, and the plane of that contact would be a ramp that launches the vehicle. So a slope is believed only as far as
// both the last normal and the last two compressions bear it out, and otherwise the normal stays near the last one. The
// wheel still rises by the kerb's true height. See "a kerb" in tests/vehicles/ground.test.js.
void WheelSolver::filterNormals(const VehicleStep& step, const Vec3x4& velocity, WheelSet& wheels) const {
  const Vec3x4 up(step.axes.y);
  const Vec3x4 last = select(dot(wheels.normal, up) > leastGroundCosine, wheels.normal, up);
  const Float4 closing = -dot(velocity, castNormal);
  const Float4 closingOnLast = -dot(velocity, last);
  const Float4 foretold = std::exchange(wheels.closingSpeed, closing);
  const Float4 seen = min(mulSign(foretold, closing), mulSign(castRate, closing));
  const Float4 excess = abs(closing) - max(seen, 0) - max(trustedRate - abs(foretold - castRate), 0);
  const Float4 doubt = clamp(excess / max(mulSign(closing - closingOnLast, closing), tiny), 0, 1);
  wheels.normal = select(isGrounded_, normalize(castNormal + (last - castNormal) * doubt), up);
}

void WheelSolver::beginRow(Row& row, const Vec3x4& direction, const Vec3x4& arm) {
  row.direction = direction;
  row.surfaceSpeed = dot(direction, surfaceVelocity);
  row.inverseMass = tiny;
  for (int side = 0; side < sideCount_; ++side) {
    row.angular[side] = cross(side == 0 ? arm : arm + fromGround_, direction);
    Twistx4& response = row.responses[side];
    response = {sides_[side].inverseMass * direction, sides_[side].inverseInertia * row.angular[side]};
    row.inverseMass += dot(direction, response.linear) + dot(row.angular[side], response.angular);
  }
}

void WheelSolver::begin(const SubstepPass& pass, const Model& model, const VehicleStep& step, WheelSet& wheels) {
  const Vehicle& vehicle = *step.vehicle;
  const Body& chassis = model.bodies[vehicle.body];
  const Twist* velocities = pass.integrator.velocities.data();
  for (int& index : sides_[0].solverIndices) index = pass.integrator.solverIndexOf(model.awake.bodies, vehicle.body);
  sides_[0].load(pass.integrator.inverseMasses.data());
  mass_ = max(wheels.share * chassis.mass, tiny);
  isGrounded_ = lengthSquared(castNormal) > 0;
  beginGround(pass, model, chassis, wheels);

  const Vec3x4 arm = wheels.point - Vec3x4(step.axes * vehicle.center);
  Vec3x4 velocity{}, spin{};
  for (int side = sideCount_ - 1; side >= 0; --side) {
    const Twistx4 twist = sides_[side].read(velocities);
    velocity = twist.linear + cross(twist.angular, side == 0 ? arm : arm + fromGround_) - velocity;
    spin = twist.angular - spin;
  }
  filterNormals(step, velocity, wheels);
  const Vec3x4& normal = wheels.normal;
  const Vec3x4 up(step.axes.y);
  loadPerStrut_ = 1 / dot(normal, up);
  beginRow(rows_[strut], normal * loadPerStrut_, arm);

  // The tyres' rows are fixed as they will be in the middle of the step, so that their lag does no work on average.
  yawRate_ = dot(spin, normal);
  yaw_ = yawRate_ * ((pass.substep - model.settings.timestep) / 2);
  const Vec3x4 axle = Vec3x4(step.axes.x) * wheels.steering.cos - Vec3x4(step.axes.z) * wheels.steering.sin;
  const Vec3x4 ahead = normalize(cross(axle, normal));
  const Vec3x4 heading = normalize(ahead + cross(normal, ahead) * (yawRate_ * (model.settings.timestep / 2)));

  // Raising the point at which a tyre acts is what a high roll centre does, or anti-dive geometry.
  const auto raised = [&](float margin) {
    if (vehicle.settings.canRollOver) return arm;
    return arm + up * max(-dot(arm, up) - greatestLoadTransfer * margin / (friction + tiny), 0);
  };
  beginRow(rows_[sideways], cross(normal, heading), raised(vehicle.rollMargin));
  beginRow(rows_[forwards], heading, raised(vehicle.pitchMargin));

  for (int row = 0; row < 3; ++row) rows_[row].impulse = keep(isGrounded_, wheels.forces[row] * pass.substep);
}

void WheelSolver::warmStart(const SubstepPass& pass) {
  for (const Row& row : rows_) apply(row, row.impulse, pass.integrator.velocities.data());
}

// The spring and the damper are implicit in the rate of compression, w = -v, which is the same as a soft constraint:
//
//   λ' = h m (g + ω² x) + D w',   D = h m (2 ζ ω + h ω²),   w' = w - K (λ' - λ).
//
// The bump stop is a speculative contact at the end of the travel. The strut takes whichever impulse is greater.
void WheelSolver::solveStruts(const SubstepPass& pass, const VehicleStep& step, WheelSet& wheels) {
  const float h = pass.substep;
  const Suspension& springs = step.suspension;
  const Vehicle& vehicle = *step.vehicle;
  Twist* velocities = pass.integrator.velocities.data();
  Row& row = rows_[strut];
  const Float4 x = wheels.firstCompression - along(row, pass.integrator.displacements.data());
  const Float4 bar = (wheels.position.x - vehicle.center.x) * (vehicle.settings.antiRoll * step.roll);
  const Float4 spring = h * mass_ * (springs.gravity + springs.stiffness * (min(x, springs.travel) + bar));
  const Float4 damper = h * mass_ * (springs.damping + h * springs.stiffness);
  const Float4 allowedRate = max((springs.travel + overstatement - x) / h, -pushOutSpeed);
  const Float4 splitInverseMass = row.inverseMass * max(sumAcross(keep(isGrounded_, 1)), 1);

  bool hasBottomed = false;
  for (int iteration = 0; iteration < (hasBottomed ? bumpStopIterations : 1); ++iteration) {
    const Float4 rate = -along(row, velocities);
    wheels.compression = select(isGrounded_, x + h * rate, -springs.droop);
    const Float4 sprung = row.impulse + (spring + damper * rate - row.impulse) / (1 + damper * splitInverseMass);
    const Float4 soft = keep(wheels.compression > -springs.droop, max(sprung, 0));
    const Float4 stopped = row.impulse + (rate - allowedRate) / splitInverseMass;
    hasBottomed = any(isGrounded_ & (stopped > soft));
    setImpulse(row, keep(isGrounded_, max(soft, stopped)), velocities);
  }
}

// The impulses stay within the circle of friction, μ N. The side force comes first, but is limited to its part of the
// direction in which the tread slides, so a wheel that spins or locks loses its hold to the side.
//
// Along the heading the tyre joins the chassis, at the speed v, to a wheel of mass m at the tread speed u. The brake is
// a second friction, with the impulse b. Both are solved at once from
//
//   v + K (λ' - λ) = u + (drive + b - λ') / m,
//
// where b is as near as the brake allows to what would make both sides zero.
void WheelSolver::solveTyres(const SubstepPass& pass, const VehicleStep& step, WheelSet& wheels) {
  const float h = pass.substep;
  const Vehicle& vehicle = *step.vehicle;
  const VehicleSettings& settings = vehicle.settings;
  const float handbrake = vehicle.control(VehicleControl::handbrake);
  Twist* velocities = pass.integrator.velocities.data();
  Row& side = rows_[sideways];
  Row& forward = rows_[forwards];
  const Float4 load = rows_[strut].impulse * loadPerStrut_;
  const Float4 grip = friction * load;
  const Float4 totalGrip = sumAcross(grip);
  const Float4 split = grip / (totalGrip + tiny);
  const Float4 ahead = wheels.position.z - vehicle.center.z;

  const Float4 across = along(side, velocities) - side.surfaceSpeed;
  const Float4 rolling = along(forward, velocities) - forward.surfaceSpeed;
  const Float4 sideSlip = across - yaw_ * rolling;
  const Float4 speed = abs(rolling);
  const Mask4 leads = ahead * rolling > 0;
  const Float4 peakSlip = select(leads, leadingPeakSlip, trailingPeakSlip) * speed;
  const Float4 toPeak = 1 - min((abs(sideSlip) + creepSpeed) / (peakSlip + tiny), 1);
  const Float4 freeSlip = abs(sideSlip) + freeSlipSpeed + freeSlipRatio * speed;
  Float4 sideGrip = grip * (1 - (1 - stickingShare) * square(toPeak)) * freeSlip /
                    sqrt(square(freeSlip) + square(rolling - wheels.treadSpeed));
  if (settings.assists && handbrake == 0) {
    const float left = clamp(1 - stabilityGain * (abs(step.tailSlip) - trailingPeakSlip), leastLeadingGrip, 1);
    sideGrip *= select(leads & (sideSlip * step.tailSlip > 0), left, 1);
  }
  setImpulse(side, clamp(side.impulse - sideSlip * split / side.inverseMass, -sideGrip, sideGrip), velocities);

  const Float4 fullGrip = max(friction, 1) * max(load, h * mass_ * (leastBrakingLoad * step.suspension.gravity));
  const Float4 fullBrake =
      settings.brakeTorque < 0 ? brakeStrength * fullGrip : h * settings.brakeTorque / wheels.radius;
  const Mask4 isParked = ((ahead <= 0) | (speed < parkingSpeed)) & (Float4(handbrake) > 0);
  const Float4 brake = vehicle.control(VehicleControl::brake) * fullBrake + h * engineBraking +
                       keep(isParked, handbrake * handbrakeStrength * fullGrip) +
                       rollingResistance * fullGrip / max(friction, 1);

  const Float4 v = along(forward, velocities) - forward.surfaceSpeed + yaw_ * across;
  const Float4 wheelMass = wheelMassShare * mass_;
  const Float4 chassisMass = split / forward.inverseMass;
  const Float4 momentum = wheelMass * wheels.treadSpeed + h * drive;
  const Float4 toLock = forward.impulse - v * chassisMass;
  const Float4 braked = momentum + clamp(toLock - momentum, -brake, brake);
  const Float4 limit = sqrt(max(square(grip) - square(side.impulse), 0));
  const Float4 impulse = clamp(toLock + (braked - toLock) * (chassisMass / (chassisMass + wheelMass)), -limit, limit);
  setImpulse(forward, impulse, velocities);

  Float4 tread = (momentum - impulse + clamp(impulse - momentum, -brake, brake)) / wheelMass;
  if (settings.assists && totalGrip[0] > 0) {
    // The assists take back whatever part of the engine's or the brake's work would make the tread slip too fast.
    const Float4 unaided = wheels.treadSpeed - impulse / wheelMass;
    const Float4 window = freeSlip * select(leads, 1, trailingSlipShare);
    tread = select(isParked, tread, clamp(tread, min(unaided, v - window), max(unaided, v + window)));
  }
  wheels.treadSpeed = keep(wheels.share > 0, tread);
  wheels.angle += tread * h / wheels.radius;
  wheels.sideSlip = keep(load > 0, sideSlip);
  wheels.forwardSlip = keep(load > 0, v - tread);
  yaw_ += yawRate_ * h;
}

void WheelSolver::solve(const SubstepPass& pass, const VehicleStep& step, WheelSet& wheels) {
  solveStruts(pass, step, wheels);
  solveTyres(pass, step, wheels);
  if (!pass.isLast) return;
  for (int row = 0; row < 3; ++row) wheels.forces[row] = rows_[row].impulse / pass.substep;
  wheels.angle -= roundToWhole(wheels.angle / (2 * pi)) * (2 * pi);
}

}  // namespace engine
