// The caches of a save: everything that World::registerState() lists, with which a loaded world goes on to the bit.
// Only the build that wrote them can read them. docs/save-format.md describes the rest of the file, which is the scene.
//
// Loading takes three steps. planIndices() makes a new world hand out the indices that the saved one had. The host then
// builds the scene by the usual calls, which check it. Last, a CacheReader lays the saved state over that world, and
// checks it against what was built.
#pragma once

#include "saving/checks.h"
#include "saving/packing.h"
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

/// `words` are the plans that begin the caches, which have `wordCount` words in all. Like CacheReader, this reports a
/// lack of memory as a fault, which memory::failureCount() tells apart.
CacheFault planIndices(World& world, std::span<const uint32_t> words, size_t wordCount);

class CacheReader {
 public:
  /// The world must have no deferred edits. `wordCount` is the length of the caches after their plans.
  CacheReader(World& world, size_t wordCount);

  /// See SectionReader::read().
  size_t read(std::span<const uint32_t> words) { return sections_.read(words); }
  /// Checks what has been read, given the arguments that planIndices() had.
  CacheFault check(std::span<const uint32_t> words, size_t wordCount);

 private:
  World& world_;
  saving::Checks checks_;
  Array<Aabb> fatAabbs_;
  StateRegistry state_;
  SectionReader sections_;
};

}  // namespace engine
