#include "saving/packing.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace engine {
namespace {

constexpr size_t wordSize = sizeof(uint32_t);
constexpr size_t runLength = 32;

/// The words of a section are those of any type.
using Word [[gnu::may_alias]] = uint32_t;

size_t wordsFor(size_t bytes) { return (bytes + wordSize - 1) / wordSize; }

/// Returns how many of a section's first bytes are stored as they are. Those of the first element have nothing to be
/// compared with, and elements that are not whole words are not packed at all.
size_t plainBytesOf(size_t byteCount, size_t elementSize) {
  return elementSize % wordSize == 0 ? std::min(byteCount, elementSize) : byteCount;
}

/// Packs the words from `stride` on, and returns the end of the output. It may write one word beyond that.
uint32_t* packRuns(const Word* words, size_t count, size_t stride, uint32_t* out) {
  for (size_t first = stride; first < count; first += runLength) {
    uint32_t& mask = *out++;
    uint32_t differing = 0;
    for (size_t i = 0, length = std::min(runLength, count - first); i < length; ++i) {
      const uint32_t word = words[first + i];
      const auto differs = uint32_t(word != words[first + i - stride]);
      *out = word;
      out += differs;
      differing |= differs << i;
    }
    mask = differing;
  }
  return out;
}

bool unpackRuns(std::span<const uint32_t>& packed, Word* words, size_t count, size_t stride) {
  for (size_t first = stride; first < count; first += runLength) {
    if (packed.empty() || size_t(std::popcount(packed[0])) >= packed.size()) return false;
    const uint32_t mask = packed[0];
    // This is the last word that was taken, so the loop reads nothing beyond the run and needs no branch.
    const uint32_t* taken = packed.data();
    for (size_t i = 0, length = std::min(runLength, count - first); i < length; ++i) {
      const uint32_t differs = mask >> i & 1;
      taken += differs;
      words[first + i] = (*taken & -differs) | (words[first + i - stride] & (differs - 1));
    }
    packed = packed.subspan(size_t(taken + 1 - packed.data()));
  }
  return true;
}

}  // namespace

bool packSections(const StateRegistry& state, Array<uint32_t>& words) {
  int64_t most = words.size();
  for (int section = 0; section < state.sectionCount(); ++section) {
    const size_t count = wordsFor(state.bytesOf(section).size());
    most += int64_t(count + count / runLength) + 4;
  }
  if (!words.reserve(most)) return false;

  uint32_t* out = words.end();
  for (int section = 0; section < state.sectionCount(); ++section) {
    const std::span<const std::byte> bytes = state.bytesOf(section);
    const auto elementSize = size_t(state.elementSizeOf(section));
    const size_t plain = plainBytesOf(bytes.size(), elementSize);
    *out++ = uint32_t(elementSize);
    *out++ = uint32_t(bytes.size());
    if (plain == 0) continue;
    out[wordsFor(plain) - 1] = 0;
    std::memcpy(out, bytes.data(), plain);
    out = packRuns(reinterpret_cast<const Word*>(bytes.data()), wordsFor(bytes.size()), wordsFor(plain),
                   out + wordsFor(plain));
  }
  return words.resize(int(out - words.data()));
}

bool unpackSections(std::span<const uint32_t> words, StateRegistry& state) {
  for (int section = 0; section < state.sectionCount(); ++section) {
    const auto elementSize = size_t(state.elementSizeOf(section));
    if (words.size() < 2 || words[0] != elementSize) return false;
    const size_t byteCount = words[1];
    words = words.subspan(2);
    if (byteCount > INT32_MAX || byteCount % elementSize != 0 || wordsFor(byteCount) / runLength > words.size())
      return false;
    const size_t plain = plainBytesOf(byteCount, elementSize);
    if (wordsFor(plain) > words.size() || !state.reserve(section, int(byteCount))) return false;
    state.resize(section, int(byteCount));
    const std::span<std::byte> bytes = state.bytesOf(section);
    if (bytes.size() != byteCount) return false;
    if (plain == 0) continue;
    std::memcpy(bytes.data(), words.data(), plain);
    words = words.subspan(wordsFor(plain));
    if (!unpackRuns(words, reinterpret_cast<Word*>(bytes.data()), wordsFor(byteCount), wordsFor(plain))) return false;
  }
  return words.empty();
}

}  // namespace engine
