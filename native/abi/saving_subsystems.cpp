// The state of characters, vehicles, cloth and fluid, as a save's scene describes it. See saving.cpp.
#include "abi/abi.h"
#include "saving/state_access.h"

namespace engine::abi {

/// The fields are as in Character. `ground` is a body index, or -1.
struct SavedCharacterRecord {
  Vec3d walk;
  Vec3d gait;
  Vec3d groundVelocity;
  Vec3d externalVelocity;
  Vec3d knock;
  double jumpSpeed;
  /// Zero if the height has never been set.
  double currentHeight;
  double ground;
  Vec3d groundNormal;
  double groundFriction;
  double surface;
};

struct SavedWheelRecord {
  double compression;
  /// In rad/s.
  double spin;
  double angle;
};

/// Gear 0 is reverse, and the engine's speed is in rad/s.
struct SavedVehicleRecord {
  double gear;
  double engineSpeed;
  SavedWheelRecord wheels[maxWheels];
};

/// The records of particles are in SI units.
struct SavedSystemRecord {
  Vec3d origin;
  double isAsleep;
  double hasAir;
  Vec3d wind;
};

struct SavedPinRecord {
  double vertex;
  double body;
  Vec3d point;
};

namespace {

using particles::Column;

particles::Store& savedStore() { return world().particles().store(); }

/// Returns the particle of a vertex. A fluid's vertices are its particles.
Id particleOfVertex(Id systemIndex, Id vertex) {
  return savedStore().system(systemIndex)->isFluid ? vertex
                                                   : savedStore().at<Id>(systemIndex, Column::vertices)[vertex];
}

std::span<particles::Springs> springsOfSystem(Id systemIndex) {
  const particles::System& system = *savedStore().system(systemIndex);
  const int count = system.isFluid && system.fluid.springStiffness > 0 ? system.count : 0;
  return savedStore().all<particles::Springs>(systemIndex, Column::springs).first(size_t(count));
}

}  // namespace

// Characters and vehicles. Each record lies at the start of the bulk area.

ENGINE_LOCAL(reads::nothing)
void saveCharacter(BodyIndex bodyIndex) {
  const Character& from = StateAccess::characters(world())[bodyIndex];
  const GroundInfo ground = world().characters().groundOf(bodyIndex);
  // What the user has added to the body's velocity since the last step is an impulse.
  const Vec3 kick = xyz(world().model().velocityOf(bodyIndex).linear) - from.velocity;
  const Vec3 added = world().model().isAwake(bodyIndex) ? kick : Vec3{};
  bulk<SavedCharacterRecord>()[0] = {toUnits(Vec3d(from.walkVelocity)),
                                     toUnits(Vec3d(from.gait)),
                                     toUnits(Vec3d(from.groundVelocity)),
                                     toUnits(Vec3d(from.externalVelocity + added)),
                                     toUnits(Vec3d(from.knock + added)),
                                     toUnits(double(from.jumpSpeed)),
                                     toUnits(double(from.height)),
                                     double(ground.body),
                                     Vec3d(ground.normal),
                                     ground.friction,
                                     double(ground.surface)};
}

/// The body must have its saved velocity already.
ENGINE_LOCAL(reads::nothing)
void loadCharacter(BodyIndex bodyIndex) {
  const SavedCharacterRecord& record = bulk<SavedCharacterRecord>()[0];
  const Model& model = world().model();
  Character& character = StateAccess::characters(world())[bodyIndex];
  character.walkVelocity = Vec3(toMetres(record.walk));
  character.gait = Vec3(toMetres(record.gait));
  character.groundVelocity = Vec3(toMetres(record.groundVelocity));
  character.externalVelocity = Vec3(toMetres(record.externalVelocity));
  character.knock = Vec3(toMetres(record.knock));
  character.jumpSpeed = float(toMetres(record.jumpSpeed));
  character.position = model.bodies[bodyIndex].position;
  character.velocity = character.proxyVelocity = xyz(model.velocityOf(bodyIndex).linear);
  if (const auto ground = Id(record.ground); ground != noId) {
    character.ground = {.body = ground,
                        .generation = model.bodies[ground].generation,
                        .normal = Vec3(record.groundNormal),
                        .surface = int(record.surface),
                        .friction = float(record.groundFriction)};
  }
  if (record.currentHeight > 0) StateAccess::resize(world(), character, float(toMetres(record.currentHeight)));
}

/// Returns the chassis of the vehicle at this place in the order of creation, or noId after the last.
ENGINE_LOCAL(reads::nothing)
Id saveVehicle(int place) {
  if (size_t(place) >= world().vehicles().all().size()) return noId;
  const Vehicle& vehicle = world().vehicles().all()[size_t(place)];
  SavedVehicleRecord& record = bulk<SavedVehicleRecord>()[0];
  record.gear = vehicle.gear;
  record.engineSpeed = vehicle.engineSpeed;
  for (int wheel = 0; wheel < vehicle.wheelCount; ++wheel) {
    const WheelSet& set = world().vehicles().setOf(vehicle, wheel);
    const int i = wheel % laneCount;
    record.wheels[wheel] = {toUnits(double(laneAt(set.compression, i))),
                            laneAt(set.treadSpeed, i) / laneAt(set.radius, i), laneAt(set.angle, i)};
  }
  return vehicle.body;
}

/// Gives the newest vehicle its saved state.
ENGINE_LOCAL(reads::nothing)
void loadVehicle() {
  const SavedVehicleRecord& record = bulk<SavedVehicleRecord>()[0];
  Vehicle& vehicle = StateAccess::vehicles(world()).back();
  vehicle.gear = int(record.gear);
  vehicle.engineSpeed = float(record.engineSpeed);
  vehicle.startsRolling = false;
  for (int wheel = 0; wheel < vehicle.wheelCount; ++wheel) {
    WheelSet& set = StateAccess::wheelSets(world())[vehicle.sets.begin + wheel / laneCount];
    const int i = wheel % laneCount;
    set.compression.set(i, float(toMetres(record.wheels[wheel].compression)));
    set.firstCompression = set.compression;
    set.treadSpeed.set(i, float(record.wheels[wheel].spin) * laneAt(set.radius, i));
    set.angle.set(i, float(record.wheels[wheel].angle));
  }
}

// Cloth and fluid. Positions are from the origin in the SavedSystemRecord, which lies at the start of the bulk area.

ENGINE_LOCAL(reads::nothing)
int saveVertexCount(Id systemIndex) { return savedStore().system(systemIndex)->vertexCount; }

ENGINE_LOCAL(reads::nothing)
void saveSystem(Id systemIndex, Vec3* positions, Vec3* velocities) {
  const particles::System& system = *savedStore().system(systemIndex);
  bulk<SavedSystemRecord>()[0] = {system.origin, double(system.isAsleep), double(system.cloth.hasAir),
                                  Vec3d(system.cloth.wind)};
  for (Id vertex = 0; vertex < system.vertexCount; ++vertex) {
    const Id particle = particleOfVertex(systemIndex, vertex);
    positions[vertex] = xyz(savedStore().at<Float4>(systemIndex, Column::positions)[particle]);
    velocities[vertex] = xyz(savedStore().at<Float4>(systemIndex, Column::velocities)[particle]);
  }
}

/// The system must have its vertices and its pins already.
ENGINE_LOCAL(reads::nothing)
void loadSystem(Id systemIndex, const Vec3* positions, const Vec3* velocities) {
  const SavedSystemRecord& record = bulk<SavedSystemRecord>()[0];
  particles::Store& store = savedStore();
  particles::System& system = *store.system(systemIndex);
  system.origin = record.origin;
  system.cloth.hasAir = record.hasAir != 0;
  system.cloth.wind = Vec3(record.wind);
  system.fluid.bondedCount = system.isFluid ? system.count : 0;
  Aabb bounds = Aabb::empty();
  for (Id vertex = 0; vertex < system.vertexCount; ++vertex) {
    const Id particle = particleOfVertex(systemIndex, vertex);
    const Vec3 position = positions[vertex] * system.freeAxes;
    store.at<Float4>(systemIndex, Column::positions)[particle] = pack(position);
    store.at<Float4>(systemIndex, Column::previous)[particle] = pack(position);
    store.at<Float4>(systemIndex, Column::velocities)[particle] = pack(velocities[vertex] * system.freeAxes);
    store.at<Vec3>(systemIndex, Column::worldPositions)[vertex] = Vec3(toUnits(system.origin + Vec3d(position)));
    bounds = merge(bounds, {position, position});
  }
  if (record.isAsleep == 0 || system.count == 0) return;
  bounds = inflate(bounds, system.collision.radius + system.collision.range + speculativeDistance);
  system.lower = bounds.lower;
  system.upper = bounds.upper;
  system.isAsleep = true;
  system.restTime = infinity;
}

/// Lists the pins that still hold, oldest first, and returns how many there are. `pins` needs room for one a vertex.
ENGINE_LOCAL(reads::nothing)
int savePins(Id systemIndex, SavedPinRecord* pins) {
  particles::Store& store = savedStore();
  const std::span<const particles::Pin> all = store.all<particles::Pin>(systemIndex, Column::pins);
  for (size_t i = 0; i < all.size(); ++i) pins[i] = {noId, double(all[i].body), all[i].point};
  for (Id vertex = 0; vertex < store.system(systemIndex)->vertexCount; ++vertex) {
    const Id pin =
        store.at<particles::Attributes>(systemIndex, Column::attributes)[particleOfVertex(systemIndex, vertex)].pin;
    if (pin != noId) pins[pin].vertex = vertex;
  }
  int count = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    const bool hasBody = all[i].body == noId || world().model().bodies[all[i].body].hasGeneration(all[i].generation);
    if (hasBody && pins[i].vertex != noId) pins[count++] = pins[i];
  }
  return count;
}

/// Lists each spring of a fluid once, unless `pairs` is null. Returns how many there are.
ENGINE_LOCAL(reads::nothing)
int saveSprings(Id systemIndex, Id* pairs, float* restLengths) {
  int count = 0;
  Id particle = 0;
  for (const particles::Springs& springs : springsOfSystem(systemIndex)) {
    for (int i = 0; i < springs.count; ++i) {
      if (springs.partners[i] < particle) continue;
      ++count;
      if (pairs == nullptr) continue;
      *pairs++ = particle;
      *pairs++ = springs.partners[i];
      *restLengths++ = springs.restLengths[i];
    }
    ++particle;
  }
  return count;
}

/// Adds springs between a fluid's particles, and leaves out those for which either end has no room.
ENGINE_LOCAL(reads::nothing)
void loadSprings(Id systemIndex, const Id* pairs, const float* restLengths, int count) {
  const std::span<particles::Springs> all = springsOfSystem(systemIndex);
  for (int i = 0; i < count && !all.empty(); ++i, pairs += 2) {
    if (pairs[0] == pairs[1] || max(all[size_t(pairs[0])].count, all[size_t(pairs[1])].count) == particles::maxSprings)
      continue;
    for (int side = 0; side < 2; ++side) {
      particles::Springs& springs = all[size_t(pairs[side])];
      springs.partners[springs.count] = pairs[1 - side];
      springs.restLengths[springs.count++] = restLengths[i];
    }
  }
}

}  // namespace engine::abi
