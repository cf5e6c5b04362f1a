// Every byte of the engine comes from here. There are no exceptions, so a refused request returns null and is
// counted. Code that changes state reserves first and commits after; the boundary turns the count into an error.
#pragma once

#include <cstddef>
#include <cstdint>

namespace engine::memory {

/// Aligned to a cache line, or null.
void* allocate(uint64_t bytes);
void release(void* block);

/// How many requests have been refused so far. Compare two readings to learn whether the work between was whole.
int refusals();

/// For tests: grants `count` more requests and refuses the rest. A negative count grants all.
void refuseAfter(int count);

}  // namespace engine::memory
