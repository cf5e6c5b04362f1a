// Packs the sections of a StateRegistry, knowing nothing of them but the size of an element. Most words of a record are
// the same as in the record before it, so each run of 32 words is a mask of those that differ, followed by them.
//
// A section is its element size, its size in bytes, and then its runs. A word can thus stand for at most 32, which
// bounds the memory that a stranger's bytes can ask for.
#pragma once

#include <cstdint>

#include "base/state.h"

namespace engine {

/// Appends every section. Returns false if memory runs out.
[[nodiscard]] bool packSections(const StateRegistry& state, Array<uint32_t>& words);

/// Fills every section. Returns false unless memory suffices and `words` is exactly the sections of this registry.
[[nodiscard]] bool unpackSections(std::span<const uint32_t> words, StateRegistry& state);

}  // namespace engine
