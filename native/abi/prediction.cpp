// What a client needs to take over a character or a vehicle from a server's world: the state that its controller
// carries from one step to the next, apart from the body's pose and velocity. It crosses the bulk area as a list of
// numbers, in metres. Only the first number means something to the host: it is the body index of a character's ground,
// or noId.
#include "abi/abi.h"

namespace engine::abi {
namespace {

/// Copies values to the bulk area or from it, so that one list of fields serves both ways.
struct ControllerCopier {
  bool isWrite;
  int count = 0;

  template <class T>
  [[gnu::noinline]] void one(T& value) {
    double& number = argumentBuffer.bulk[count++];
    if (isWrite) {
      value = T(number);
    } else {
      number = double(value);
    }
  }

  /// Copies a value that is made of floats alone.
  template <class T>
  void floats(T& value) {
    constexpr size_t bytes = sizeof(T);
    run({reinterpret_cast<float*>(&value), bytes / sizeof(float)});
  }

  [[gnu::noinline]] void run(std::span<float> values) {
    for (float& value : values) one(value);
  }
};

void copyCharacter(ControllerCopier& copy, Character& character) {
  GroundInfo& ground = character.ground;
  for (Vec3* vector :
       {&character.walkVelocity, &character.gait, &character.groundVelocity, &character.externalVelocity,
        &character.knock, &character.proxyVelocity, &character.velocity, &ground.normal, &ground.surfaceVelocity})
    copy.floats(*vector);
  for (float* value : {&character.lastTraction, &ground.height, &ground.friction}) copy.one(*value);
  for (bool* flag : {&character.justLanded, &character.wasStanding, &character.blockedByLightBody}) copy.one(*flag);
}

void copyVehicle(ControllerCopier& copy, Vehicle& vehicle) {
  Vehicles& vehicles = world().vehicles();
  for (int control = 0; control < int(std::size(vehicle.controls)); ++control) {
    double value = vehicle.controls[control];
    copy.one(value);
    vehicles.setControl(vehicle.body, VehicleControl(control), value);
  }
  auto gear = float(vehicle.gear);
  copy.one(gear);
  vehicle.gear = int(clamp(gear, 0.0F, float(vehicle.settings.topGear)));
  copy.one(vehicle.engineSpeed);
  copy.one(vehicle.startsRolling);
  for (WheelSet& set : vehicles.setsOf(vehicle)) {
    for (Float4* value : {&set.compression, &set.treadSpeed, &set.closingSpeed}) copy.floats(*value);
    copy.floats(set.normal);
    copy.floats(set.forces);
  }
}

}  // namespace

/// Reads a body's controller state into the bulk area, or writes it from there, and returns how many numbers it has.
/// Write it after the body's pose and velocity. A worker world has no use for this call.
ENGINE_LOCAL(reads::nothing)
int predictionCopyController(BodyIndex bodyIndex, bool isWrite) {
  const Model& model = world().model();
  Characters& characters = world().characters();
  const bool isCharacter = characters.has(bodyIndex);
  ControllerCopier copy{isWrite};
  Id ground = isCharacter ? characters.groundOf(bodyIndex).body : noId;
  copy.one(ground);
  if (isCharacter) {
    Character& character = characters.of(bodyIndex);
    copyCharacter(copy, character);
    if (isWrite) {
      character.position = model.bodies[bodyIndex].position;
      character.ground.body = ground;
      if (ground != noId) character.ground.generation = model.bodies[ground].generation;
    }
  }
  if (world().vehicles().has(bodyIndex)) copyVehicle(copy, world().vehicles().of(bodyIndex));
  return copy.count;
}

/// Rolls and steers the wheels of a kinematic chassis for one step, as they must be if they do not slip. A body that
/// has none is left alone.
ENGINE_LOCAL(reads::nothing)
void predictionRollWheels(BodyIndex bodyIndex) {
  Vehicles& vehicles = world().vehicles();
  if (!vehicles.has(bodyIndex)) return;
  const Model& model = world().model();
  const Vehicle& vehicle = vehicles.of(bodyIndex);
  const Quat axes = model.bodies[bodyIndex].rotation * vehicle.settings.axes;
  const float speed = unrotate(axes, xyz(model.velocityOf(bodyIndex).linear)).z;
  const float yawRate = unrotate(axes, xyz(model.velocityOf(bodyIndex).angular)).y;
  // tan δ = wheelbase × yawRate / speed. Below a wheel's radius a second, the wheels straighten instead.
  vehicles.setControl(bodyIndex, VehicleControl::steering,
                      atan2(vehicle.wheelbase * yawRate * speed, square(speed) + square(vehicle.radius)));
  for (WheelSet& set : vehicles.setsOf(vehicle)) {
    set.treadSpeed = speed;
    set.angle += set.treadSpeed * model.settings.timestep / set.radius;
    set.angle -= roundToWhole(set.angle / (2 * pi)) * (2 * pi);
  }
}

}  // namespace engine::abi
