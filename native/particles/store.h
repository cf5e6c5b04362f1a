// The columns of every system lie end to end in one array, so a snapshot needs to know nothing about them.
#pragma once

#include "base/state.h"
#include "particles/layout.h"

namespace engine::particles {

class Store {
 public:
  /// Every system is below this.
  Id slotLimit() const { return extents_.size() / int(Column::count); }
  /// Null for a free slot.
  SystemLayout* system(Id slot) {
    return sizeOf(slot, Column::system) > 0 ? at<SystemLayout>(slot, Column::system) : nullptr;
  }

  /// Aligned for a Float4, and good until any column is resized.
  void* addressOf(Id slot, Column column);
  /// In bytes.
  int sizeOf(Id slot, Column column) const;

  template <class T>
  T* at(Id slot, Column column) {
    return static_cast<T*>(addressOf(slot, column));
  }
  template <class T>
  std::span<T> all(Id slot, Column column) {
    return {at<T>(slot, column), size_t(sizeOf(slot, column)) / sizeof(T)};
  }

  /// What the column gains is zero. Without memory, it returns false and changes nothing. Shrinking cannot fail.
  [[nodiscard]] bool resize(Id slot, Column column, int bytes);

  void registerState(StateRegistry& state);

 private:
  struct Extent {
    int firstRow;
    int bytes;
  };

  static int indexOf(Id slot, Column column) { return slot * int(Column::count) + int(column); }

  Array<Extent> extents_;
  Array<Float4> rows_;
};

}  // namespace engine::particles
