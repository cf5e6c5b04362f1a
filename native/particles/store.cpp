#include "particles/store.h"

namespace engine::particles {
namespace {

constexpr int rowBytes = sizeof(Float4);

int rowsFor(int bytes) { return int((uint32_t(bytes) + rowBytes - 1) / rowBytes); }

}  // namespace

[[gnu::noinline]] void* Store::addressOf(Id slot, Column column) {
  return rows_.data() + extents_[indexOf(slot, column)].firstRow;
}

[[gnu::noinline]] int Store::sizeOf(Id slot, Column column) const {
  return slot < slotLimit() ? extents_[indexOf(slot, column)].bytes : 0;
}

bool Store::resize(Id slot, Column column, int bytes) {
  const int oldBytes = sizeOf(slot, column);
  const int gain = rowsFor(bytes) - rowsFor(oldBytes);
  const int oldRows = rows_.size();
  if (!extents_.extend(indexOf(slot, Column::count), {oldRows, 0}) || !rows_.resize(oldRows + gain)) return false;

  const int index = indexOf(slot, column);
  Float4* const first = at<Float4>(slot, column);
  const int rowsAfter = oldRows - extents_[index].firstRow - rowsFor(oldBytes);
  if (rowsAfter > 0) std::memmove(first + rowsFor(bytes), first + rowsFor(oldBytes), size_t(rowsAfter) * rowBytes);
  if (bytes > oldBytes)
    std::memset(reinterpret_cast<char*>(first) + oldBytes, 0, size_t(rowsFor(bytes) * rowBytes - oldBytes));
  extents_[index].bytes = bytes;
  for (int later = index + 1; later < extents_.size(); ++later) extents_[later].firstRow += gain;

  while (slotLimit() > 0 && extents_[indexOf(slotLimit() - 1, Column::system)].firstRow == rows_.size()) {
    extents_.truncate(indexOf(slotLimit() - 1, Column::system));
  }
  return true;
}

void Store::registerState(StateRegistry& state) {
  state.add(extents_);
  state.add(rows_);
}

}  // namespace engine::particles
