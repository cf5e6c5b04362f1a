// The flat functions that TypeScript calls. Each wasm instance holds one world, so none of them names it.
//
// TypeScript has checked every argument. Lengths cross in the user's units and are metres from here inward.
// export.h says how a function is exported, and shared.h how a type is.
#pragma once

#include "abi/export.h"
#include "abi/records.h"
#include "base/memory.h"
#include "replication/replica.h"
#include "world/world.h"

namespace engine::abi {

struct Instance {
  World world;
  double unitsPerMetre = 1;
  /// Idle unless the world is the main thread's copy of one in a worker.
  Replica replica{world};
  /// The colliders that the next bodies will be made with. See colliderStage().
  Array<Collider> staged{};
  Array<BodyContact> foundContacts{};
};

/// worldCreate() makes the instance.
extern Instance* instance;
extern ArgumentRecord argumentBuffer;

inline World& world() { return instance->world; }
inline GeometryStore& geometry() { return world().model().geometry; }
inline double unitsPerMetre() { return instance->unitsPerMetre; }

/// These convert any quantity with one length in its unit: positions, speeds, forces and impulses.
inline double toMetres(double value) { return value / unitsPerMetre(); }
inline Vec3d toMetres(const Vec3d& value) { return value / uniform(unitsPerMetre()); }
template <class T>
T toUnits(const T& value) {
  return value * unitsPerMetre();
}

/// Returns the argument buffer's bulk area as a run of records.
template <class Record>
std::span<Record> bulk() {
  return {reinterpret_cast<Record*>(argumentBuffer.bulk), std::span(argumentBuffer.bulk).size_bytes() / sizeof(Record)};
}

/// Writes as many of `items`, from `first` on, as fit the bulk area, and returns how many that is.
template <class Item, class Describe>
int fillBulk(const Array<Item>& items, int first, Describe&& describe) {
  const auto records = bulk<decltype(describe(items[0]))>();
  const int count = min(items.size() - first, int(records.size()));
  for (int i = 0; i < count; ++i) records[i] = describe(items[first + i]);
  return count;
}

/// Lists the render bindings, which say which row of which mesh draws each body, as state for snapshots.
void registerBindings(StateRegistry& state);

/// These return the shape, without its hull, and the collider that a record describes, in metres.
Shape shapeFrom(const ColliderRecord& record);
Collider colliderFrom(const ColliderRecord& record);

}  // namespace engine::abi
