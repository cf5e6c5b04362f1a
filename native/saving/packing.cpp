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

/// Four words are packed or unpacked at once, which may write or read this far beyond a run.
constexpr size_t overrun = 4;

/// Returns, for each mask of four lanes, the swizzle that moves those lanes to the front, or back from there. The table
/// is not a constant, since that would lie in the module that all programs load.
Swizzles swizzlesFor(bool isPacking) {
  Swizzles swizzles{};
  for (int mask = 0; mask < 16; ++mask) {
    for (int lane = 0, packed = 0; lane < laneCount; ++lane) {
      if ((mask >> lane & 1) == 0) continue;
      swizzles[size_t(mask)].take(isPacking ? packed : lane, isPacking ? lane : packed);
      ++packed;
    }
  }
  return swizzles;
}

Int4 loadFour(const Word* words) { return Int4::load(reinterpret_cast<const int32_t*>(words)); }
void storeFour(Word* words, Int4 four) { four.store(reinterpret_cast<int32_t*>(words)); }

/// Packs one run, each of whose words is compared with the one `stride` before it. Returns the end of the output.
uint32_t* packRun(const Word* words, size_t length, size_t stride, const Swizzles& swizzles, uint32_t* out) {
  uint32_t& maskOut = *out++;
  const Word* earlier = words - stride;
  uint32_t mask = 0;
  size_t i = 0;
  for (; i + 4 <= length; i += 4) {
    const Int4 four = loadFour(words + i);
    const auto lanes = uint32_t(bits(Mask4{four.raw != loadFour(earlier + i).raw}));
    storeFour(out, shuffle(four, swizzles[lanes]));
    out += std::popcount(lanes);
    mask |= lanes << i;
  }
  for (; i < length; ++i) {
    const auto differs = uint32_t(words[i] != earlier[i]);
    *out = words[i];
    out += differs;
    mask |= differs << i;
  }
  maskOut = mask;
  return out;
}

/// Unpacks the run that begins `packed`, all of which must be there.
void unpackRun(std::span<const uint32_t> packed, Word* words, size_t length, size_t stride, const Swizzles& swizzles) {
  const uint32_t mask = packed[0];
  const Word* earlier = words - stride;
  // This is the last word that was taken, so the plain loop reads nothing beyond the run and needs no branch.
  const uint32_t* taken = packed.data();
  size_t i = 0;
  for (const bool isWide = stride >= 4 && packed.size() > runLength + overrun; isWide && i + 4 <= length; i += 4) {
    const uint32_t differing = mask >> i & 15;
    const Mask4 differs = Int4(0) < (Int4(lanes::Ints{1, 2, 4, 8}) & int32_t(differing));
    const Int4 spread = shuffle(loadFour(taken + 1), swizzles[differing]);
    storeFour(words + i, (spread & Int4(differs.raw)) | (loadFour(earlier + i) & Int4((!differs).raw)));
    taken += std::popcount(differing);
  }
  for (; i < length; ++i) {
    const uint32_t differs = mask >> i & 1;
    taken += differs;
    words[i] = (*taken & -differs) | (earlier[i] & (differs - 1));
  }
}

}  // namespace

bool packSections(const StateRegistry& state, Array<uint32_t>& words) {
  int64_t most = words.size() + int64_t(overrun);
  for (int section = 0; section < state.sectionCount(); ++section) {
    const size_t count = wordsFor(state.bytesOf(section).size());
    most += int64_t(count + count / runLength) + 4;
  }
  if (!words.reserve(most)) return false;

  const Swizzles swizzles = swizzlesFor(true);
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
    const size_t stride = wordsFor(plain), length = wordsFor(bytes.size());
    out += stride;
    for (size_t first = stride; first < length; first += runLength) {
      const Word* run = reinterpret_cast<const Word*>(bytes.data()) + first;
      out = packRun(run, std::min(runLength, length - first), stride, swizzles, out);
    }
  }
  return words.resize(int(out - words.data()));
}

SectionReader::SectionReader(StateRegistry& state, size_t wordCount)
    : state_(state), swizzles_(swizzlesFor(false)), wordsLeft_(wordCount) {}

size_t SectionReader::read(std::span<const uint32_t> words) {
  const size_t given = words.size();
  for (fillSection(words); filled_ == length_ && words.size() >= 2; fillSection(words)) {
    if (!beginSection(words[0], words[1], wordsLeft_ - (given - words.size()))) return 0;
    words = words.subspan(2);
  }
  wordsLeft_ -= given - words.size();
  return given - words.size();
}

bool SectionReader::beginSection(size_t elementSize, size_t byteCount, size_t wordsLeft) {
  if (section_ == state_.sectionCount() || elementSize != size_t(state_.elementSizeOf(section_))) return false;
  if (byteCount > INT32_MAX || byteCount % elementSize != 0 || wordsFor(byteCount) / runLength > wordsLeft ||
      !state_.reserve(section_, int(byteCount))) {
    return false;
  }
  state_.resize(section_, int(byteCount));
  bytes_ = state_.bytesOf(section_++);
  filled_ = 0;
  length_ = wordsFor(byteCount);
  plainLength_ = wordsFor(plainBytesOf(byteCount, elementSize));
  return bytes_.size() == byteCount;
}

void SectionReader::fillSection(std::span<const uint32_t>& words) {
  if (filled_ < plainLength_) {
    const size_t count = std::min(plainLength_ - filled_, words.size());
    const std::span<std::byte> rest = bytes_.subspan(filled_ * wordSize);
    std::memcpy(rest.data(), words.data(), std::min(count * wordSize, rest.size()));
    filled_ += count;
    words = words.subspan(count);
  }
  while (filled_ < length_ && !words.empty()) {
    const size_t count = std::min(runLength, length_ - filled_), packedCount = 1 + size_t(std::popcount(words[0]));
    if (packedCount > words.size()) return;
    unpackRun(words, reinterpret_cast<Word*>(bytes_.data()) + filled_, count, plainLength_, swizzles_);
    filled_ += count;
    words = words.subspan(packedCount);
  }
}

}  // namespace engine
