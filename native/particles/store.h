// The columns of every system lie end to end in one array, so a snapshot needs to know nothing about them.
#pragma once

#include "base/state.h"
#include "particles/layout.h"

namespace engine::particles {

class Store {
 public:
  /// Every system's index is below this.
  Id indexLimit() const { return extents_.size() / int(Column::count); }
  /// Returns null for an index that is not in use.
  System* system(Id systemIndex) {
    return sizeOf(systemIndex, Column::system) > 0 ? at<System>(systemIndex, Column::system) : nullptr;
  }

  /// Returns an address that is aligned for a Float4, and valid until any column is resized.
  void* addressOf(Id systemIndex, Column column);
  /// Returns a column's size in bytes.
  int sizeOf(Id systemIndex, Column column) const;

  template <class T>
  T* at(Id systemIndex, Column column) {
    return static_cast<T*>(addressOf(systemIndex, column));
  }
  template <class T>
  std::span<T> all(Id systemIndex, Column column) {
    return {at<T>(systemIndex, column), size_t(sizeOf(systemIndex, column)) / sizeof(T)};
  }

  /// Resizes a column, and fills any new bytes with zeros. If memory runs out, it returns false and changes nothing.
  /// Shrinking cannot fail.
  [[nodiscard]] bool resize(Id systemIndex, Column column, int bytes);

  struct ColumnSize {
    Column column;
    int bytes;
  };
  /// Resizes several columns. If memory runs out, it returns false and resizes none of them.
  [[nodiscard]] bool resize(Id systemIndex, std::span<const ColumnSize> sizes);

  /// Adds a system at the lowest free index, with its other columns zeroed. Returns the index, or noId if memory runs
  /// out.
  Id add(const System& settings, std::span<const ColumnSize> sizes = {});
  void remove(Id systemIndex);

  void registerState(StateRegistry& state);

 private:
  friend struct engine::StateAccess;

  struct Extent {
    int firstRow;
    int bytes;
  };

  static int indexOf(Id systemIndex, Column column) { return systemIndex * int(Column::count) + int(column); }

  Array<Extent> extents_;
  Array<Float4> rows_;
};

}  // namespace engine::particles
