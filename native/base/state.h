// All that a later step depends on lives in plain arrays and values, and each owner lists its own here.
// Saving or restoring a world is then one loop, and cannot forget a cache.
#pragma once

#include <cstddef>

#include "base/array.h"

namespace engine {

class StateRegistry {
 public:
  template <class T>
  void add(Array<T>& array) {
    entries_.push({&array, nullptr, sizeof(T)});
  }

  template <class T>
  void addValue(T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    entries_.push({nullptr, &value, sizeof(T)});
  }

  [[nodiscard]] bool save(Array<std::byte>& bytes) const;

  /// Takes bytes that this registry saved. Arrays never shrink, so the room is still there.
  void restore(const Array<std::byte>& bytes);

 private:
  struct Entry {
    RawArray* array;
    void* value;
    int elementSize;
  };

  Array<Entry> entries_;
};

}  // namespace engine
