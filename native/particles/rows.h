// A particle's vector is a row of four floats. These take four rows, or four pairs of them, at a time.
#pragma once

#include "base/jobs.h"
#include "math/gather.h"

namespace engine::particles {

/// In bytes, into an array of rows.
using RowOffset = int32_t;
constexpr int rowSize = sizeof(Float4);

template <class Row>
ENGINE_INLINE Row& rowAt(Row* rows, RowOffset offset) {
  static_assert(sizeof(Row) == rowSize);
  using Byte = std::conditional_t<std::is_const_v<Row>, const char, char>;
  return *reinterpret_cast<Row*>(reinterpret_cast<Byte*>(rows) + offset);
}

/// The dot product of two rows whose last lanes are zero.
inline float dotRows(Float4 a, Float4 b) { return sumAcross(a * b)[0]; }

/// The sums of the lanes of four values, as a row.
ENGINE_INLINE Float4 sumEach(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 ab = shuffle<0, 4, 1, 5>(a, b) + shuffle<2, 6, 3, 7>(a, b);
  const Float4 cd = shuffle<0, 4, 1, 5>(c, d) + shuffle<2, 6, 3, 7>(c, d);
  return shuffle<0, 1, 4, 5>(ab, cd) + shuffle<2, 3, 6, 7>(ab, cd);
}

/// Of four rows whose last lanes are zero. `get(lane)` returns each.
template <class Get>
ENGINE_INLINE Float4 squaredLengths(Get&& get) {
  return sumEach(square(get(0)), square(get(1)), square(get(2)), square(get(3)));
}

/// Calls `visit(lane, values...)` for each lane, with that lane of each value in all four.
template <class Visit, class... Values>
ENGINE_INLINE void forEachLane(Visit&& visit, Values... values) {
  visit(0, splat<0>(values)...);
  visit(1, splat<1>(values)...);
  visit(2, splat<2>(values)...);
  visit(3, splat<3>(values)...);
}

/// Calls each `stage(item, Work&)` for a batch of items before the next stage. In one loop, the processor would spend
/// most of its time waiting for a root and a division. In short ones it has many items under way.
template <class Work, class Item, class... Stages>
ENGINE_INLINE void inStages(std::span<const Item> items, Stages&&... stages) {
  // As many as stay in the nearest cache.
  constexpr size_t batchSize = 32;
  Work batch[batchSize];
  for (size_t first = 0; first < items.size(); first += batchSize) {
    const std::span<const Item> some = items.subspan(first, std::min(batchSize, items.size() - first));
    const auto run = [&](auto& stage) {
      Work* work = batch;
      for (const Item& item : some) stage(item, *work++);
    };
    (run(stages), ...);
  }
}

}  // namespace engine::particles
