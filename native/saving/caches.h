// The caches of a save: everything that World::registerState() lists, with which a loaded world goes on to the bit.
// Only the build that wrote them can read them. docs/save-format.md describes the rest of the file, which is the scene.
//
// Loading takes three steps. planIndices() makes a new world hand out the indices that the saved one had. The host then
// builds the scene by the usual calls, which check it. Last, readCaches() lays the saved state over that world, and
// checks it against what was built.
#pragma once

#include "world/world.h"

namespace engine {

/// What was wrong with the caches. After any fault the world must be thrown away.
enum class CacheFault : uint8_t {
  none,
  layout,
  bodies,
  motion,
  joints,
  contacts,
  islands,
  characters,
  vehicles,
  particles
};

/// Appends the caches of a world that has no deferred edits. `bodies` and `joints` list all of those, in the order in
/// which a loader will add them. Returns false if memory runs out.
[[nodiscard]] bool writeCaches(World& world, std::span<const Id> bodies, std::span<const Id> joints,
                               Array<uint32_t>& words);

/// These two report a lack of memory as a fault, which memory::failureCount() tells apart.
CacheFault planIndices(World& world, std::span<const uint32_t> words);
CacheFault readCaches(World& world, std::span<const uint32_t> words);

}  // namespace engine
