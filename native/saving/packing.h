// Packs the sections of a StateRegistry, knowing nothing of them but the size of an element. Most words of a record are
// the same as in the record before it, so each run of 32 words is a mask of those that differ, followed by them.
//
// A section is its element size, its size in bytes, and then its runs. A word can thus stand for at most 32, which
// bounds the memory that a stranger's bytes can ask for.
#pragma once

#include <array>
#include <cstdint>

#include "base/state.h"
#include "math/simd.h"

namespace engine {

/// A swizzle of 16 bytes for each mask of four words.
using Swizzles = std::array<LaneOrder, 16>;

/// Appends every section. Returns false if memory runs out.
[[nodiscard]] bool packSections(const StateRegistry& state, Array<uint32_t>& words);

/// Fills the sections of a registry from words that arrive in pieces. Each page that a new world touches costs a page
/// fault, so it pays to pass the words through a small buffer rather than copy them whole into its memory.
class SectionReader {
 public:
  /// `wordCount` is the length of all the pieces together.
  SectionReader(StateRegistry& state, size_t wordCount);

  /// Takes as many whole runs as it can, and returns how many words it took. The rest must begin the next piece. It
  /// takes none if the words are not this registry's, or if memory runs out.
  size_t read(std::span<const uint32_t> words);
  /// Returns whether the words were exactly the registry's sections.
  bool isDone() const { return section_ == state_.sectionCount() && filled_ == length_ && wordsLeft_ == 0; }

 private:
  bool beginSection(size_t elementSize, size_t byteCount, size_t wordsLeft);
  void fillSection(std::span<const uint32_t>& words);

  StateRegistry& state_;
  Swizzles swizzles_;
  size_t wordsLeft_;
  /// The number of sections that have been begun.
  int section_ = 0;
  std::span<std::byte> bytes_;
  /// These count the present section's words: all, those that are stored as they are, and those that have been filled.
  size_t length_ = 0, plainLength_ = 0, filled_ = 0;
};

}  // namespace engine
