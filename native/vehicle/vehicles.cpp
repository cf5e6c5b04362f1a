// Adding, removing, reading and replicating vehicles.
#include "vehicle/vehicles.h"

namespace engine {
namespace {

/// What steps change in a vehicle, apart from its wheels. In an update its sets of wheels follow it.
struct VehicleUpdate {
  Id body;
  uint32_t serial;
  int setCount, gear;
  float engineSpeed;
};

}  // namespace

bool Vehicles::add(Id body, const VehicleSettings& settings, std::span<const WheelDefinition> wheels) {
  const int count = int(wheels.size());
  const Range sets{sets_.size(), sets_.size() + (count + laneCount - 1) / laneCount};
  if (!vehicleIndices_.extend(body + 1, noId) || !vehicles_.reserveMore(1) || !steps_.reserve(vehicles_.size() + 1) ||
      !solvers_.reserve(sets.end) || !sets_.extend(sets.end, {})) {
    return false;
  }
  const Body& chassis = model_.bodies[body];
  for (int wheel = 0; wheel < (sets.end - sets.begin) * laneCount; ++wheel) {
    const WheelDefinition& from = wheels[size_t(min(wheel, count - 1))];
    WheelSet& set = sets_[sets.begin + wheel / laneCount];
    const int i = wheel % laneCount;
    for (int axis = 0; axis < 3; ++axis) set.position[axis].set(i, from.position[axis]);
    set.radius.set(i, from.radius);
    set.halfWidth.set(i, from.width / 2);
    set.friction.set(i, from.friction);
    set.steered.set(i, float(from.steered));
    set.driven.set(i, float(from.driven));
    const Vec3 arm = from.position - unrotate(settings.axes, chassis.center);
    greatestReach_ = max(greatestReach_, length(arm) + 2 * from.radius + from.width);
  }
  vehicleIndices_[body] = vehicles_.size();
  vehicles_.push({.body = body, .serial = ++lastSerial_, .sets = sets, .wheelCount = count, .settings = settings});
  Vehicle& vehicle = vehicles_.back();
  fitToChassis(vehicle, setsOf(vehicle), unrotate(settings.axes, chassis.center));
  steer(vehicle, setsOf(vehicle));
  for (WheelSet& set : setsOf(vehicle))
    set.forces[WheelSet::strut] = set.share * (chassis.mass * suspensionOf(vehicle).gravity);
  islands_.wake(body);
  return true;
}

void Vehicles::remove(Id body) {
  islands_.wake(body);
  const int index = std::exchange(vehicleIndices_[body], noId);
  const Range sets = vehicles_[index].sets;
  const int setCount = sets.end - sets.begin;
  std::copy(sets_.begin() + sets.end, sets_.end(), sets_.begin() + sets.begin);
  sets_.truncate(sets_.size() - setCount);
  for (int i = index; i + 1 < vehicles_.size(); ++i) {
    Vehicle& moved = vehicles_[i] = vehicles_[i + 1];
    moved.sets = {moved.sets.begin - setCount, moved.sets.end - setCount};
    vehicleIndices_[moved.body] = i;
  }
  vehicles_.pop();
}

void Vehicles::beforeBodyRemoved(Id body) {
  if (has(body)) remove(body);
  Array<Coupling>& couplings = model_.awake.couplings;
  int kept = 0;
  for (const Coupling coupling : couplings) {
    if (coupling.body != body && coupling.other != body) couplings[kept++] = coupling;
  }
  couplings.truncate(kept);
}

void Vehicles::setControl(Id body, VehicleControl control, double value) {
  Vehicle& vehicle = vehicles_[vehicleIndices_[body]];
  if (std::exchange(vehicle.controls[int(control)], value) == value) return;
  if (control == VehicleControl::steering) steer(vehicle, setsOf(vehicle));
  if (model_.bodies[body].isDynamic()) islands_.wake(body);
}

void Vehicles::stop(Id body) {
  if (!has(body)) return;
  Vehicle& vehicle = vehicles_[vehicleIndices_[body]];
  vehicle.startsRolling = true;
  for (WheelSet& set : setsOf(vehicle)) {
    set.treadSpeed = set.sideSlip = set.forwardSlip = set.closingSpeed = 0;
    set.forces[WheelSet::sideways] = set.forces[WheelSet::forwards] = 0;
    // The wheels keep their poses and loads, unless a fault has spoilt them.
    for (Float4* value : {&set.angle, &set.compression, &set.forces[WheelSet::strut]})
      *value = keep(abs(*value) < infinity, *value);
    set.firstCompression = set.compression;
  }
}

void Vehicles::wakeWithin(const Aabb& region) {
  for (const Vehicle& vehicle : vehicles_) {
    if (!model_.isAwake(vehicle.body) && overlap(vehicle.reach, region)) islands_.wake(vehicle.body);
  }
}

Suspension Vehicles::suspensionOf(const Vehicle& vehicle) const {
  return {vehicle, length(model_.gravityOf(model_.bodies[vehicle.body]))};
}

bool Vehicles::isSimulated(const Vehicle& vehicle) const {
  const Body& chassis = model_.bodies[vehicle.body];
  return chassis.enabled && chassis.isDynamic() && isFinite(chassis.mass);
}

WheelGround Vehicles::groundOf(const Vehicle& vehicle, int wheel) const {
  const WheelSet& set = setOf(vehicle, wheel);
  const WheelGround& ground = set.grounds[wheel % laneCount];
  if (ground.body == noId || !isSimulated(vehicle)) return {};
  const Body& body = model_.bodies[ground.body];
  const bool touches = laneAt(set.compression, wheel % laneCount) > -suspensionOf(vehicle).droop;
  return touches && body.hasGeneration(ground.generation) && body.enabled ? ground : WheelGround{};
}

Vehicles::WheelPose Vehicles::poseOf(const Vehicle& vehicle, int wheel, float alpha) const {
  const WheelSet& set = setOf(vehicle, wheel);
  const int i = wheel % laneCount;
  const Suspension springs = suspensionOf(vehicle);
  const float before = isSimulated(vehicle) && model_.isAwake(vehicle.body) ? 1 - alpha : 0;
  const Float4 compression = set.compression + (set.firstCompression - set.compression) * before;
  const Float4 angle = set.angle - set.treadSpeed / set.radius * (before * model_.settings.timestep);
  const float rise = clamp(laneAt(compression, i), -springs.droop, springs.travel);
  const SinCos<float> half = sinCos(laneAt(angle, i) / 2);
  const Quat steered = normalize(Quat{0, laneAt(set.steering.sin, i), 0, 1 + laneAt(set.steering.cos, i) + tiny});
  const Quat& axes = vehicle.settings.axes;
  return {rise, rotate(axes, laneAt(set.position, i) + Vec3{0, rise, 0}),
          axes * steered * Quat{half.sin, 0, 0, half.cos} * conjugate(axes)};
}

void Vehicles::registerState(StateRegistry& state) {
  state.add(vehicles_);
  state.add(sets_);
  state.add(vehicleIndices_);
  state.addValue(lastSerial_);
  state.addValue(greatestReach_);
}

void Vehicles::addToHash(Hasher& hasher) const {
  for (const WheelSet& set : sets_) {
    for (int i = 0; i < laneCount; ++i) hasher.add(laneAt(set.treadSpeed, i));
  }
}

void Vehicles::writeUpdate(UpdateScope scope, ByteWriter& update) {
  if (vehicles_.empty()) return;
  const bool wantsAwake = scope == UpdateScope::awake;
  const int count = wantsAwake ? model_.awake.bodies.count() : model_.dirtyTransforms.size();
  for (int i = 0; i < count; ++i) {
    const Id body = wantsAwake ? model_.awake.bodies.records[i + 1].body : model_.dirtyTransforms[i];
    if (!has(body) || model_.isAwake(body) != wantsAwake) continue;
    const Vehicle& vehicle = of(body);
    const std::span<WheelSet> sets = setsOf(vehicle);
    update.write(VehicleUpdate{vehicle.body, vehicle.serial, int(sets.size()), vehicle.gear, vehicle.engineSpeed});
    update.write(sets.data(), sets.size_bytes());
  }
}

void Vehicles::applyUpdate(ByteReader& update) {
  while (!update.isAtEnd()) {
    const auto [body, serial, setCount, gear, engineSpeed] = update.read<VehicleUpdate>();
    const std::span<const std::byte> bytes = update.read(size_t(setCount) * sizeof(WheelSet));
    if (!has(body) || of(body).serial != serial) continue;
    Vehicle& vehicle = vehicles_[vehicleIndices_[body]];
    vehicle.gear = gear;
    vehicle.engineSpeed = engineSpeed;
    std::memcpy(setsOf(vehicle).data(), bytes.data(), bytes.size());
    // The replica may have been steered since.
    steer(vehicle, setsOf(vehicle));
  }
}

}  // namespace engine
