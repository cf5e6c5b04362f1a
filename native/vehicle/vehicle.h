// The state of a vehicle, apart from its chassis, which is an ordinary dynamic body. A wheel is no body: it is a
// cylinder that is cast along its strut in each step, with one number for its spin.
//
// A vehicle's own axes are x to the left, y up and z forward. Springs, brakes and the default engine are given for each
// kilogram of the chassis, so they stay right when its mass changes.
#pragma once

#include "base/id.h"
#include "base/jobs.h"
#include "math/aabb.h"
#include "math/gather.h"

namespace engine {

constexpr int maxWheels = 64;
constexpr int maxGears = 16;
constexpr int maxTorquePoints = 16;

/// A setting that is negative follows from the chassis and the wheels.
struct VehicleSettings {
  /// The rotation from the vehicle's axes to the chassis's frame.
  Quat axes;

  /// The frequency at which the chassis bounces on its springs.
  float hertz;
  float dampingRatio;
  /// How far a wheel can rise from its rest position before it meets the bump stop, in metres.
  float travel;
  /// The stiffness that the anti-roll bars add against roll, as a share of the springs' own.
  float antiRoll;

  /// The engine's torque in N·m, and the speed at which it is cut off in rad/s.
  float torque, maxEngineSpeed;
  /// Shares of `torque`, at evenly spaced speeds from zero to `maxEngineSpeed`.
  float torqueCurve[maxTorquePoints];
  int torquePointCount;
  /// The turns of the engine for one of the wheels. Gear 0 is reverse.
  float gears[maxGears + 1];
  int topGear;
  /// From 0 for open differentials to 1 for locked ones.
  float differentialLock;
  /// The torque of the brake on each wheel, in N·m.
  float brakeTorque;

  /// Whether there are anti-lock brakes, traction control and stability control.
  bool assists;
  /// Whether the tyres act at the ground even where their grip is enough to overturn the vehicle.
  bool canRollOver;
};

enum class VehicleControl : uint8_t { throttle, brake, handbrake, steering };

struct WheelDefinition {
  /// The centre at rest, from the chassis's origin along the vehicle's axes.
  Vec3 position;
  float radius, width, friction;
  bool steered, driven;
};

/// What a wheel stands on.
struct WheelGround {
  Id body = noId;
  int32_t generation = 0;
  int surface = noId;
};

/// Four wheels of one vehicle, one to a SIMD lane. Spare lanes repeat the last wheel, and never find any ground.
struct WheelSet {
  /// The directions in which a wheel pushes: along its strut, its axle and its heading.
  enum Row : uint8_t { strut, sideways, forwards };

  // These are as in WheelDefinition, with 0 and 1 for false and true.
  Vec3x4 position;
  Float4 radius, halfWidth, friction, steered, driven;
  /// The share of the chassis's weight that the wheel carries at rest. It is zero in a spare lane.
  Float4 share;

  /// The sine and cosine of the angle by which the wheel is steered.
  SinCos<Float4> steering;
  /// How far the wheel is above its rest position, in metres, as the last step began and as it ended. Neither is
  /// limited to the strut's travel.
  Float4 firstCompression, compression;
  /// The speed of the tread about the axle in m/s, and the angle through which the wheel has rolled.
  Float4 treadSpeed, angle;

  WheelGround grounds[laneCount];
  /// The contact point is from the chassis's origin, along the world's axes.
  Vec3x4 point, normal;
  /// The speed with which the wheel was running into the surface that the cast found. See WheelSolver::filterNormals().
  Float4 closingSpeed;
  /// The force of each Row, in newtons. They warm start the next step.
  Float4 forces[3];
  /// The velocity with which the tread slides over the ground, in m/s.
  Float4 sideSlip, forwardSlip;
};

struct Vehicle {
  Id body;
  /// Counts the vehicles made so far, which tells this one from earlier ones on the same chassis.
  uint32_t serial;
  /// The vehicle's range of the list of all sets of wheels.
  Range sets;
  int wheelCount;
  VehicleSettings settings;
  /// Indexed by VehicleControl. They are doubles so that they read back as they were set.
  double controls[4]{};

  /// The centre of mass, along the vehicle's axes, for which fitToChassis() last worked out the values below.
  Vec3 center{};
  /// The mean radius of the wheels, and how far the weight compresses the default springs, in metres.
  float radius = 0, sag = 0;
  /// The mean squares of the wheels' distances to the side of the centre of mass and ahead of it, weighted by `share`.
  float rollSpread = 0, pitchSpread = 0;
  /// The greatest height of the centre of mass at which an acceleration of 1 g would leave some load on every wheel.
  float rollMargin = 0, pitchMargin = 0;
  /// The point about which the vehicle turns when its tyres do not slip lies abreast of `pivot`. The farthest steered
  /// wheel is `wheelbase` ahead of that or behind it.
  Vec3 pivot{};
  float wheelbase = 0;

  int gear = 1;
  /// In rad/s.
  float engineSpeed = 0;
  /// The AABB in which the wheels last looked for the ground, in world space.
  Aabb reach = {uniform(-infinity), uniform(infinity)};
  /// Whether the next step sets the wheels rolling at the chassis's speed, since the user has just chosen that.
  bool startsRolling = true;

  float control(VehicleControl which) const { return float(controls[int(which)]); }
};

}  // namespace engine
