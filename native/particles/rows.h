// A particle's vector is stored as a row of four floats. These helpers work on four rows, or four pairs of rows, at a
// time.
#pragma once

#include "base/jobs.h"
#include "math/gather.h"

/// Marks a hot loop over particles, which stays out of line for speed: it then has the registers to itself, and V8
/// optimises it apart from the rest of the step.
#define ENGINE_PARTICLE_KERNEL [[gnu::noinline]]

namespace engine::particles {

/// An offset into an array of rows, in bytes.
using RowOffset = int32_t;
constexpr int rowSize = sizeof(Float4);

template <class Row>
ENGINE_INLINE Row& rowAt(Row* rows, RowOffset offset) {
  static_assert(sizeof(Row) == rowSize);
  using Byte = std::conditional_t<std::is_const_v<Row>, const char, char>;
  return *reinterpret_cast<Row*>(reinterpret_cast<Byte*>(rows) + offset);
}

/// Returns the dot product of two rows whose last lanes are zero.
inline float dotRows(Float4 a, Float4 b) { return sumAcross(a * b)[0]; }

/// Returns a row that holds the sum of the lanes of each argument.
ENGINE_INLINE Float4 sumEach(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 ab = shuffle<0, 4, 1, 5>(a, b) + shuffle<2, 6, 3, 7>(a, b);
  const Float4 cd = shuffle<0, 4, 1, 5>(c, d) + shuffle<2, 6, 3, 7>(c, d);
  return shuffle<0, 1, 4, 5>(ab, cd) + shuffle<2, 3, 6, 7>(ab, cd);
}

/// Returns the squared lengths of four rows whose last lanes are zero. `get(lane)` returns each row.
template <class Get>
ENGINE_INLINE Float4 squaredLengths(Get&& get) {
  return sumEach(square(get(0)), square(get(1)), square(get(2)), square(get(3)));
}

/// Calls `visit(lane, values...)` for each lane, with that lane of each value broadcast to all four.
template <class Visit, class... Values>
ENGINE_INLINE void forEachLane(Visit&& visit, Values... values) {
  visit(0, splat<0>(values)...);
  visit(1, splat<1>(values)...);
  visit(2, splat<2>(values)...);
  visit(3, splat<3>(values)...);
}

/// Runs each `stage(item, Work&)` over a chunk of items before the next stage. In a single loop, the processor would
/// spend most of its time waiting for a square root and a division. In short loops it has many items in flight.
template <class Work, class Item, class... Stages>
ENGINE_INLINE void inStages(std::span<const Item> items, Stages&&... stages) {
  // The work of this many items stays in the L1 cache.
  constexpr size_t chunkSize = 32;
  Work works[chunkSize];
  for (size_t first = 0; first < items.size(); first += chunkSize) {
    const std::span<const Item> chunk = items.subspan(first, std::min(chunkSize, items.size() - first));
    const auto run = [&](auto& stage) {
      Work* work = works;
      for (const Item& item : chunk) stage(item, *work++);
    };
    (run(stages), ...);
  }
}

}  // namespace engine::particles
