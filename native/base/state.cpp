#include "base/state.h"

#include <cstring>

namespace engine {

bool StateRegistry::save(Array<std::byte>& bytes) const {
  bytes.clear();
  const auto write = [&](const void* from, int size) {
    if (!bytes.resize(bytes.size() + size)) return false;
    if (size > 0) std::memcpy(bytes.end() - size, from, size_t(size));
    return true;
  };
  for (const Entry& entry : entries_) {
    const RawArray* array = entry.array;
    const bool written =
        array != nullptr ? write(&array->size_, sizeof(int)) && write(array->data_, array->size_ * entry.elementSize)
                         : write(entry.value, entry.elementSize);
    if (!written) return false;
  }
  return true;
}

void StateRegistry::restore(const Array<std::byte>& bytes) {
  const std::byte* cursor = bytes.data();
  const auto read = [&](void* to, int size) {
    if (size > 0) std::memcpy(to, cursor, size_t(size));
    cursor += size;
  };
  for (const Entry& entry : entries_) {
    if (RawArray* array = entry.array) {
      read(&array->size_, sizeof(int));
      ENGINE_ASSERT(array->size_ <= array->capacity_);
      read(array->data_, array->size_ * entry.elementSize);
    } else {
      read(entry.value, entry.elementSize);
    }
  }
}

}  // namespace engine
