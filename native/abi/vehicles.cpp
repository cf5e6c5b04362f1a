// A vehicle goes by the body index of its chassis.
#include "abi/abi.h"

namespace engine::abi {

/// The position is from the chassis's origin, along the chassis's axes.
struct WheelRecord {
  Vec3d position;
  double radius;
  double width;
  double friction;
  double steered;
  double driven;
};

/// This record lies at the start of the argument buffer's bulk area. Its fields are as in VehicleSettings.
struct VehicleRecord {
  Quatd axes;
  double hertz;
  double dampingRatio;
  double travel;
  double antiRoll;
  double torque;
  double maxEngineSpeed;
  double torqueCurve[maxTorquePoints];
  double torquePointCount;
  double gears[maxGears + 1];
  double topGear;
  double differentialLock;
  double brakeTorque;
  double assists;
  double canRollOver;
  double wheelCount;
  WheelRecord wheels[maxWheels];
};

/// The two queries below leave these records at the start of the bulk area.
struct VehicleStateRecord {
  /// Indexed by VehicleControl.
  double controls[4];
  double speed;
  double gear;
  double engineSpeed;
};

struct WheelStateRecord {
  double ground;
  double surface;
  double compression;
  double steering;
  double spin;
  double load;
  double slip;
  double sideSlip;
  double forwardSlip;
  Vec3d point;
  Vec3d normal;
};

/// Returns the radius of a sphere that holds a body, and leaves its centre in the argument buffer's point.
ENGINE_QUERY(reads::motion | reads::derivedData)
double vehicleChassisBounds(BodyIndex bodyIndex) {
  const Body& chassis = world().body(bodyIndex);
  argumentBuffer.point = toUnits(chassis.worldCenter());
  return toUnits(double(chassis.boundingRadius));
}

ENGINE_COMMAND(reads::one<VehicleRecord> | reads::motion | reads::derivedData)
bool vehicleAdd(BodyIndex bodyIndex) {
  const VehicleRecord& from = bulk<VehicleRecord>()[0];
  VehicleSettings settings{Quat(from.axes),
                           float(from.hertz),
                           float(from.dampingRatio),
                           float(toMetres(from.travel)),
                           float(from.antiRoll),
                           float(toMetres(toMetres(from.torque))),
                           float(from.maxEngineSpeed),
                           {},
                           int(from.torquePointCount),
                           {},
                           int(from.topGear),
                           float(from.differentialLock),
                           float(toMetres(toMetres(from.brakeTorque))),
                           from.assists != 0,
                           from.canRollOver != 0};
  std::copy_n(from.torqueCurve, settings.torquePointCount, settings.torqueCurve);
  std::copy_n(from.gears, settings.topGear + 1, settings.gears);
  WheelDefinition wheels[maxWheels];
  const auto count = size_t(from.wheelCount);
  for (size_t i = 0; i < count; ++i) {
    const WheelRecord& wheel = from.wheels[i];
    wheels[i] = {unrotate(settings.axes, Vec3(toMetres(wheel.position))),
                 float(toMetres(wheel.radius)),
                 float(toMetres(wheel.width)),
                 float(wheel.friction),
                 wheel.steered != 0,
                 wheel.driven != 0};
  }
  world().applyEdits();
  return world().vehicles().add(bodyIndex, settings, {wheels, count});
}

ENGINE_COMMAND(reads::motion)
void vehicleRemove(BodyIndex bodyIndex) { world().vehicles().remove(bodyIndex); }

ENGINE_COMMAND(reads::motion)
void vehicleSetControl(BodyIndex bodyIndex, VehicleControl control, double value) {
  world().vehicles().setControl(bodyIndex, control, value);
}

ENGINE_QUERY(reads::motion)
void vehicleRead(BodyIndex bodyIndex) {
  const Model& model = world().model();
  const Vehicle& vehicle = world().vehicles().of(bodyIndex);
  const Quat axes = model.bodies[bodyIndex].rotation * vehicle.settings.axes;
  VehicleStateRecord& state = bulk<VehicleStateRecord>()[0];
  std::ranges::copy(vehicle.controls, state.controls);
  state.speed = toUnits(double(unrotate(axes, xyz(model.velocityOf(bodyIndex).linear)).z));
  state.gear = vehicle.gear > 0 ? vehicle.gear : -1;
  state.engineSpeed = vehicle.engineSpeed;
}

ENGINE_QUERY(reads::motion)
void vehicleReadWheel(BodyIndex bodyIndex, int wheel) {
  const Vehicles& vehicles = world().vehicles();
  const Vehicle& vehicle = vehicles.of(bodyIndex);
  const Body& chassis = world().model().bodies[bodyIndex];
  const WheelSet& set = vehicles.setOf(vehicle, wheel);
  const int i = wheel % laneCount;
  const WheelGround ground = vehicles.groundOf(vehicle, wheel);
  const Vehicles::WheelPose pose = vehicles.poseOf(vehicle, wheel, 1);
  const Vec3 normal = ground.body != noId ? laneAt(set.normal, i) : Vec3{};
  const Vec3 up = rotate(chassis.rotation * vehicle.settings.axes, {0, 1, 0});
  const Vec3 point =
      rotate(chassis.rotation, pose.position) - (ground.body != noId ? normal : up) * laneAt(set.radius, i);
  const double scale = ground.body != noId ? unitsPerMetre() : 0;
  bulk<WheelStateRecord>()[0] = {double(ground.body),
                                 double(ground.surface),
                                 toUnits(double(pose.compression)),
                                 atan2(laneAt(set.steering.sin, i), laneAt(set.steering.cos, i)),
                                 laneAt(set.treadSpeed, i) / laneAt(set.radius, i),
                                 laneAt(set.forces[WheelSet::strut], i) / max(dot(normal, up), tiny) * scale,
                                 laneAt(sqrt(square(set.sideSlip) + square(set.forwardSlip)), i) * scale,
                                 laneAt(set.sideSlip, i) * scale,
                                 laneAt(set.forwardSlip, i) * scale,
                                 toUnits(chassis.position + Vec3d(point)),
                                 Vec3d(normal)};
}

/// Returns the next chassis that is awake or has a dirty transform. After the last it returns noId, and starts again.
ENGINE_LOCAL(reads::nothing)
Id vehicleNextMoved() {
  static int next = 0;
  const Model& model = world().model();
  const int awakeCount = model.awake.bodies.count();
  while (next < awakeCount + model.dirtyTransforms.size()) {
    const int i = next++;
    const Id body = i < awakeCount ? model.awake.bodies.records[i + 1].body : model.dirtyTransforms[i - awakeCount];
    if (world().vehicles().has(body)) return body;
  }
  next = 0;
  return noId;
}

/// Leaves a wheel's pose at the fraction `alpha` of the last step, along the chassis's axes, in the argument buffer's
/// point and quaternion.
ENGINE_QUERY(reads::nothing)
void vehicleWheelPose(BodyIndex bodyIndex, int wheel, float alpha) {
  const Vehicles::WheelPose pose = world().vehicles().poseOf(world().vehicles().of(bodyIndex), wheel, alpha);
  argumentBuffer.point = toUnits(Vec3d(pose.position));
  argumentBuffer.quaternion = Quatd(pose.rotation);
}

}  // namespace engine::abi
