// The registry behind snapshots. Everything that a later step depends on lives in plain arrays and values, which their
// owners list here. Saving or restoring a world is then one loop of copies, and includes every cache. A save carries
// the same list, but may come from a stranger, so any index or count that is added to it needs a check in
// native/saving.
#pragma once

#include <cstddef>

#include "base/array.h"

namespace engine {

/// Reaches the private state of the classes that name it as a friend. See saving/state_access.h.
struct StateAccess;

/// Registered arrays and values must keep their addresses for as long as the registry is used.
class StateRegistry {
 public:
  /// Whether to list the trees and hash tables that only speed up searches. A save rebuilds them instead.
  bool includesLookups = true;

  template <class T>
  void add(Array<T>& array) {
    addSection(&array, nullptr, sizeof(T));
  }

  template <class T>
  void addValue(T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    addSection(nullptr, &value, sizeof(T));
  }

  [[nodiscard]] bool save(Array<std::byte>& bytes) const;
  /// Restores bytes that this registry saved. If memory runs out, it returns false and changes nothing.
  bool restore(const Array<std::byte>& bytes);

  // The functions below serve a host that stores the bytes itself. Each registered array or value is one section, and a
  // `byteCount` must be a size that the section once had.

  int sectionCount() const { return sections_.size(); }
  int elementSizeOf(int section) const { return sections_[section].elementSize; }
  std::span<std::byte> bytesOf(int section) const;
  [[nodiscard]] bool reserve(int section, int byteCount);
  /// Room must have been reserved.
  void resize(int section, int byteCount);

 private:
  struct Section {
    RawArray* array;
    void* value;
    int elementSize;
  };

  void addSection(RawArray* array, void* value, int elementSize);

  Array<Section> sections_;
};

}  // namespace engine
