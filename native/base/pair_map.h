// From a pair of ids to an id. Open addressing with linear probing, and removal by shifting back, so that there are no
// tombstones to slow a table that churns for hours.
#pragma once

#include "base/id.h"
#include "base/state.h"

namespace engine {

class PairMap {
 public:
  /// noId if the key is absent.
  Id find(uint64_t key) const { return entries_.empty() ? noId : entries_[slotOf(key)].value; }

  [[nodiscard]] bool reserveMore(int count);
  /// Needs room reserved, and the key absent.
  void insert(uint64_t key, Id value);
  void remove(uint64_t key);

  void registerState(StateRegistry& state);

 private:
  struct Entry {
    Id smaller, larger;
    Id value;  ///< noId in an empty slot

    uint64_t key() const { return uint64_t(larger) << 32 | uint32_t(smaller); }
  };

  /// Fibonacci hashing: the multiplier is 2^64 over the golden ratio.
  int homeOf(uint64_t key) const { return int((key * 0x9E3779B97F4A7C15) >> 33) & (entries_.size() - 1); }
  int after(int slot) const { return (slot + 1) & (entries_.size() - 1); }

  /// Where the key is, or would go.
  int slotOf(uint64_t key) const {
    int slot = homeOf(key);
    while (entries_[slot].value != noId && entries_[slot].key() != key) slot = after(slot);
    return slot;
  }

  /// A power of two long, and at most half full.
  Array<Entry> entries_;
  int count_ = 0;
};

}  // namespace engine
