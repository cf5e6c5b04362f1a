// State refers to state by index, never by pointer, so that it can be copied and moved as plain bytes.
#pragma once

#include <cstdint>

namespace engine {

using Id = int32_t;
constexpr Id noId = -1;

/// What tells a record from those that had its id before. It goes round, and passes over 0, which marks a free record.
template <class Integer>
constexpr Integer nextGeneration(Integer last) {
  return uint32_t(last) == UINT32_MAX ? 1 : Integer(uint32_t(last) + 1);
}

/// One key for an unordered pair of ids. Keys sort by the larger id, then by the smaller.
constexpr uint64_t pairKey(Id a, Id b) {
  return a < b ? uint64_t(b) << 32 | uint32_t(a) : uint64_t(a) << 32 | uint32_t(b);
}
constexpr Id smallerOf(uint64_t key) { return Id(uint32_t(key)); }
constexpr Id largerOf(uint64_t key) { return Id(key >> 32); }

}  // namespace engine
