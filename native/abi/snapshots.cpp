// A snapshot's bytes are kept by the host, whose collector can then see how large it is. This side tells where the
// sections of the state lie. Geometry is not copied: the snapshot holds a reference to each that the world was using.
#include "abi/abi.h"

namespace engine::abi {

/// The bulk area has one for each section of the state.
struct SectionRecord {
  double address;
  double byteCount;
};

namespace {

StateRegistry registry;
/// The geometry in use. It is first marked by geometry index, and then compacted into a list.
Array<Id> usedGeometry;

/// Calls `visit` for each reference that a body or a collider holds.
void forEachGeometryUse(void (*visit)(Id)) {
  const Model& model = world().model();
  for (Id id = 0; geometry().count() > 0 && id < model.bodies.idLimit(); ++id) {
    const Body& body = model.bodies[id];
    if (!body.inUse) continue;
    if (body.compound != noId) visit(body.compound);
    model.forEachCollider(body, [&](Id, const Collider& collider) {
      if (collider.geometry != noId) visit(collider.geometry);
      if (collider.extras != noId) visit(collider.extras);
    });
  }
}

bool listState() {
  const int failures = memory::failureCount();
  world().registerState(registry);
  registerBindings(registry);
  if (memory::failureCount() != failures) registry = {};
  return registry.sectionCount() > 0;
}

}  // namespace

/// Fills the bulk area with the sections as they are. Returns how many, or -1 without memory.
ENGINE_LOCAL(reads::nothing)
int snapshotLocate() {
  if (registry.sectionCount() == 0 && !listState()) return -1;
  for (int section = 0; section < registry.sectionCount(); ++section) {
    const std::span<std::byte> bytes = registry.bytesOf(section);
    bulk<SectionRecord>()[section] = {double(reinterpret_cast<uintptr_t>(bytes.data())), double(bytes.size())};
  }
  return registry.sectionCount();
}

/// Lists the geometry in use, once each, at snapshotGeometryAddress(). Returns how many, or -1 without memory.
ENGINE_LOCAL(reads::nothing)
int snapshotFindGeometry() {
  usedGeometry.clear();
  if (!usedGeometry.extend(geometry().idLimit(), noId)) return -1;
  forEachGeometryUse([](Id id) { usedGeometry[id] = id; });
  return int(std::remove(usedGeometry.begin(), usedGeometry.end(), noId) - usedGeometry.begin());
}

ENGINE_LOCAL(reads::nothing)
Id* snapshotGeometryAddress() { return usedGeometry.data(); }

/// Gives the sections the sizes that the bulk area has, and leaves their addresses there for the host to fill. Without
/// memory, it returns false and changes nothing.
ENGINE_LOCAL(reads::nothing)
bool snapshotBeginRestore() {
  const auto sizeOf = [](int section) { return int(bulk<SectionRecord>()[section].byteCount); };
  for (int section = 0; section < registry.sectionCount(); ++section) {
    if (!registry.reserve(section, sizeOf(section))) return false;
  }
  forEachGeometryUse([](Id id) { geometry().release(id); });
  for (int section = 0; section < registry.sectionCount(); ++section) registry.resize(section, sizeOf(section));
  return snapshotLocate() >= 0;
}

ENGINE_LOCAL(reads::nothing)
void snapshotEndRestore() {
  forEachGeometryUse([](Id id) { geometry().retain(id); });
}

}  // namespace engine::abi
