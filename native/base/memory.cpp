#include "base/memory.h"

#include <cstdlib>

namespace engine::memory {
namespace {

constexpr uint64_t cacheLine = 64;
/// Sizes and indices are 32-bit, and the wasm heap ends at 2 GB.
constexpr uint64_t largestBlock = (uint64_t(1) << 31) - 2 * cacheLine;

int refused = 0;
int grantsLeft = -1;

}  // namespace

void* allocate(uint64_t bytes) {
  void* block = nullptr;
  if (bytes <= largestBlock && grantsLeft != 0) {
    block = std::aligned_alloc(cacheLine, size_t((bytes + cacheLine - 1) & ~(cacheLine - 1)));
  }
  if (grantsLeft > 0) --grantsLeft;
  if (block == nullptr) ++refused;
  return block;
}

void release(void* block) { std::free(block); }

int refusals() { return refused; }

void refuseAfter(int count) { grantsLeft = count; }

}  // namespace engine::memory
