#include "base/array.h"

#include <algorithm>
#include <cstring>

#include "base/memory.h"

namespace engine {

RawArray::~RawArray() { memory::release(data_); }

bool RawArray::grow(int64_t count, int elementSize) {
  constexpr int64_t smallestCapacity = 4;
  constexpr int64_t spareDivisor = 16;
  const int64_t capacity = std::max({count + count / spareDivisor, int64_t(capacity_) * 3 / 2, smallestCapacity});
  void* block = memory::allocate(uint64_t(capacity) * uint64_t(elementSize));
  if (block == nullptr) return false;
  if (size_ > 0) std::memcpy(block, data_, size_t(size_) * size_t(elementSize));
  memory::release(data_);
  data_ = block;
  capacity_ = int(capacity);
  return true;
}

}  // namespace engine
