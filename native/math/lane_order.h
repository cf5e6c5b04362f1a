// Sorting and packing lanes with no branch: a few comparisons pick a shuffle from a table.
#pragma once

#include <array>

#include "math/simd.h"

namespace engine {

namespace lanes {

/// By the outcome of six comparisons. Bit i says that lane i is less than the next, going round; bits 4 and 5, that
/// lanes 0 and 1 are less than the next but one. Ties can make a circle, which any order will serve.
inline constexpr auto descendingOrders = [] {
  std::array<LaneOrder, 64> orders{};
  for (int outcome = 0; outcome < 64; ++outcome) {
    int losses[laneCount] = {};
    for (int bit = 0; bit < 6; ++bit) ++losses[((outcome >> bit & 1) != 0 ? bit : bit + 1 + bit / 4) % laneCount];
    int place = 0;
    for (int count = 0; count < laneCount; ++count) {
      for (int lane = 0; lane < laneCount; ++lane) {
        if (losses[lane] == count) orders[size_t(outcome)].take(place++, lane);
      }
    }
  }
  return orders;
}();

inline constexpr auto packingOrders = [] {
  std::array<LaneOrder, 16> orders{};
  for (int set = 0; set < 16; ++set) {
    for (int lane = 0, place = 0; lane < laneCount; ++lane) {
      if ((set >> lane & 1) != 0) orders[size_t(set)].take(place++, lane);
    }
  }
  return orders;
}();

}  // namespace lanes

/// The order that puts the greatest key first.
ENGINE_INLINE const LaneOrder& descendingOrder(Int4 keys) {
  const int outcome = bits(keys < shuffle<1, 2, 3, 0>(keys)) | (bits(keys < shuffle<2, 3, 2, 3>(keys)) << 4);
  return lanes::descendingOrders[size_t(outcome)];
}

/// The order that moves a set of lanes, from bits(), to the front.
ENGINE_INLINE const LaneOrder& packingOrder(int set) { return lanes::packingOrders[size_t(set)]; }

}  // namespace engine
