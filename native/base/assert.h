#pragma once

#include <cassert>

/// States an invariant of the engine. Users' input is checked at the boundary, never with this.
#define ENGINE_ASSERT(condition) assert(condition)

/// For the small steps of a kernel, whose lanes would otherwise pass through memory.
#define ENGINE_INLINE [[gnu::always_inline]] inline
