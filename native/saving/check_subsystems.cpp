// Checks characters, vehicles, cloth and fluid.
#include "saving/checks.h"

namespace engine::saving {
namespace {

using particles::Column;

bool areBounded(std::initializer_list<Vec3> vectors) {
  return std::ranges::all_of(vectors, [](const Vec3& vector) { return isBounded(vector); });
}

/// Returns whether the columns lie end to end and fill the store's rows.
bool hasSoundExtents(particles::Store& store) {
  int64_t rowCount = 0;
  for (const auto& extent : StateAccess::extents(store)) {
    if (extent.firstRow != rowCount || extent.bytes < 0) return false;
    rowCount += rowsFor(size_t(extent.bytes));
  }
  return rowCount == StateAccess::rows(store).size() && StateAccess::extents(store).size() % int(Column::count) == 0;
}

}  // namespace

// The host gives each character its settings afterwards.
bool Checks::checkCharacters() {
  CharacterSet& characters = StateAccess::characters(world_);
  if (characters.records.size() != built_.characters.records.size()) return false;
  characters.indices.clear();
  for (int i = 0; i < characters.records.size(); ++i) {
    Character& character = characters.records[i];
    const Id body = character.body;
    if (!isBody(body) || !built_.characters.has(body) || characters.has(body) ||
        !characters.indices.extend(body + 1, noId)) {
      return false;
    }
    characters.indices[body] = i;
    normalizeFlags(character.dropsThrough, character.justLanded, character.wasStanding, character.blockedByLightBody,
                   character.isStuck, character.isCrushed, character.isHeld);
    const GroundInfo& ground = character.ground;
    const Vec3 lengths{character.wantedHeight, character.height, character.waterDepth};
    if (!isIndexOrNone(ground.body, bodyLimit()) || !(character.lastTraction >= 0) ||
        !areBounded({character.walkVelocity,
                     character.gait,
                     character.groundVelocity,
                     character.externalVelocity,
                     character.knock,
                     character.proxyVelocity,
                     character.velocity,
                     character.giveWay.direction,
                     ground.normal,
                     ground.surfaceVelocity,
                     lengths,
                     {character.jumpSpeed, ground.height, ground.friction}})) {
      return false;
    }
  }
  return true;
}

// The vehicles were built in their saved order, so their wheels are in the same sets.
bool Checks::checkVehicles() {
  Array<Vehicle>& vehicles = StateAccess::vehicles(world_);
  const Array<WheelSet>& sets = StateAccess::wheelSets(world_);
  if (vehicles.size() != built_.vehicles.size() || sets.size() != built_.wheelSetCount) return false;
  StateAccess::vehicleIndices(world_) = std::move(built_.vehicleIndices);
  for (int i = 0; i < vehicles.size(); ++i) {
    Vehicle& vehicle = vehicles[i];
    const Vehicle& built = built_.vehicles[i];
    // The scene has the axes as two directions, which gives them back only to within rounding.
    const Quat axes = std::exchange(vehicle.settings, built.settings).axes;
    vehicle.settings.axes = axes;
    std::ranges::copy(built.controls, vehicle.controls);
    normalizeFlags(vehicle.startsRolling);
    if (vehicle.body != built.body || vehicle.sets.begin != built.sets.begin || vehicle.sets.end != built.sets.end ||
        vehicle.wheelCount != built.wheelCount || !isIndex(vehicle.gear, built.settings.topGear + 1) || !isUnit(axes)) {
      return false;
    }
  }
  for (const WheelSet& set : sets) {
    for (const Float4 lengths : {set.position.x, set.position.y, set.position.z, set.radius, set.halfWidth}) {
      if (!isBounded(lengths)) return false;
    }
    for (const WheelGround& ground : set.grounds) {
      if (!isIndexOrNone(ground.body, bodyLimit())) return false;
    }
  }
  return true;
}

bool Checks::checkParticles(std::span<const Id> systems) {
  particles::Store& store = world_.particles().store();
  if (!hasSoundExtents(store)) return false;
  int64_t count = 0;
  for (Id index = 0; index < store.indexLimit(); ++index) {
    count += int(store.system(index) != nullptr);
    for (int column = 0; store.system(index) == nullptr && column < int(Column::count); ++column) {
      if (store.sizeOf(index, Column(column)) != 0) return false;
    }
  }
  return count == std::ssize(systems) && std::ranges::all_of(systems, [&](Id index) { return checkSystem(index); });
}

bool Checks::checkSystem(Id systemIndex) {
  particles::Store& store = world_.particles().store();
  const particles::System* built = built_.particles.system(systemIndex);
  if (built == nullptr || store.sizeOf(systemIndex, Column::system) != int(sizeof(particles::System))) return false;
  particles::System& system = *store.system(systemIndex);
  normalizeFlags(system.isFluid, system.canSleep, system.isAsleep, system.cloth.hasAir, system.cloth.usesTethers);
  system.unitsPerMetre = built->unitsPerMetre;
  system.freeAxes = built->freeAxes;
  system.collision = built->collision;
  if (system.isFluid != built->isFluid || system.count != built->count || system.vertexCount != built->vertexCount ||
      system.minSubsteps != built->minSubsteps || system.maxSubsteps != built->maxSubsteps ||
      !isWithin(system.substeps, built->minSubsteps, built->maxSubsteps) ||
      !isWithin(system.substepDemand, 0, built->maxSubsteps) || !isBounded(system.origin) ||
      !(system.isFluid ? checkFluid(systemIndex) : checkCloth(systemIndex))) {
    return false;
  }
  for (const Column column : {Column::positions, Column::velocities, Column::previous}) {
    // A fluid's spare rows may hold anything, and a cloth's are read.
    const std::span<Float4> rows = store.all<Float4>(systemIndex, column);
    for (const Float4 row : system.isFluid ? rows.first(size_t(system.count)) : rows) {
      if (!isBounded(row)) return false;
    }
  }
  return true;
}

bool Checks::checkCloth(Id systemIndex) {
  particles::Store& store = world_.particles().store();
  particles::Store& built = built_.particles;
  for (int i = 0; i < int(Column::count); ++i) {
    const auto column = Column(i);
    const bool followsPins = column == Column::pins || column == Column::tethers;
    if (!followsPins && store.sizeOf(systemIndex, column) != built.sizeOf(systemIndex, column)) return false;
  }
  for (const Column column :
       {Column::vertices, Column::triangles, Column::colorEnds, Column::restParticles, Column::restShape}) {
    std::ranges::copy(built.all<std::byte>(systemIndex, column), store.at<std::byte>(systemIndex, column));
  }
  const auto* builtBatch = built.at<particles::DistanceBatch>(systemIndex, Column::distanceBatches);
  for (auto& batch : store.all<particles::DistanceBatch>(systemIndex, Column::distanceBatches)) {
    const particles::DistanceBatch saved = std::exchange(batch, *builtBatch++);
    batch.inverseMassA = saved.inverseMassA;
    batch.inverseMassB = saved.inverseMassB;
    if (!isBounded(batch.inverseMassA) || !isBounded(batch.inverseMassB)) return false;
  }

  particles::System& system = *store.system(systemIndex);
  const particles::ClothSettings saved = std::exchange(system.cloth, built.system(systemIndex)->cloth);
  system.cloth.tracer = saved.tracer;
  system.cloth.tracerDrift = saved.tracerDrift;

  const std::span<particles::Pin> pins = store.all<particles::Pin>(systemIndex, Column::pins);
  const std::span<particles::Tether> tethers = store.all<particles::Tether>(systemIndex, Column::tethers);
  const int pinCount = int(pins.size());
  const int tetherBytes = store.sizeOf(systemIndex, Column::tethers);
  return isIndex(saved.tracer, system.count) &&
         (tetherBytes == 0 || tetherBytes == particles::paddedCount(system.count) * int(sizeof(particles::Tether))) &&
         std::ranges::all_of(pins,
                             [&](const particles::Pin& pin) {
                               return isIndex(pin.particle, system.count) && isIndexOrNone(pin.body, bodyLimit()) &&
                                      isBounded(pin.point);
                             }) &&
         std::ranges::all_of(tethers, [&](const auto& tether) { return isIndex(tether.pin, pinCount); }) &&
         std::ranges::all_of(store.all<particles::Attributes>(systemIndex, Column::attributes), [&](const auto& each) {
           return isIndexOrNone(each.pin, pinCount) && isWithin(each.inverseMass, 0, infinity);
         });
}

bool Checks::checkFluid(Id systemIndex) {
  particles::Store& store = world_.particles().store();
  particles::System& system = *store.system(systemIndex);
  const particles::System& built = *built_.particles.system(systemIndex);
  system.cloth = built.cloth;
  const int bondedCount = std::exchange(system.fluid, built.fluid).bondedCount;
  system.fluid.bondedCount = bondedCount;

  // The built fluid has room for just its particles, and the saved one may have more.
  for (int i = 0; i < int(Column::count); ++i) {
    const int least = built_.particles.sizeOf(systemIndex, Column(i));
    const int size = store.sizeOf(systemIndex, Column(i));
    if (size < least || (least == 0 && size > 0 && system.count > 0)) return false;
  }
  const auto count = size_t(system.count);
  for (const auto& each : store.all<particles::Attributes>(systemIndex, Column::attributes).first(count)) {
    if (each.pin != noId || each.inverseMass != system.fluid.inverseMass) return false;
  }
  const bool hasSprings = system.fluid.springStiffness > 0;
  for (const auto& springs :
       store.all<particles::Springs>(systemIndex, Column::springs).first(hasSprings ? count : 0)) {
    if (!isIndex(springs.count, particles::maxSprings + 1)) return false;
    for (int i = 0; i < springs.count; ++i) {
      if (!isIndex(springs.partners[i], system.count) || !isWithin(springs.restLengths[i], 0, greatestValue))
        return false;
    }
  }
  return isIndex(bondedCount, system.count + 1);
}

}  // namespace engine::saving
