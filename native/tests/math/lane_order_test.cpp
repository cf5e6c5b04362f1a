#include "math/lane_order.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

namespace engine {
namespace {

using Lanes = std::array<int32_t, laneCount>;

Lanes shuffled(Lanes values, const LaneOrder& order) {
  shuffle(Int4::load(values.data()), order).store(values.data());
  return values;
}

TEST(LaneOrder, SortsEveryArrangementOfKeysWithOrWithoutTies) {
  for (int digits = 0; digits < 256; ++digits) {
    Lanes keys{};
    for (int lane = 0; lane < laneCount; ++lane) keys[size_t(lane)] = (digits >> 2 * lane & 3) - 2;
    Lanes expected = keys;
    std::sort(expected.begin(), expected.end(), std::greater());
    const LaneOrder& order = descendingOrder(Int4::load(keys.data()));
    EXPECT_EQ(shuffled(keys, order), expected);
    const Lanes numbers{0, 1, 2, 3};
    EXPECT_TRUE(std::ranges::is_permutation(shuffled(numbers, order), numbers));
  }
}

TEST(LaneOrder, PacksEverySetOfLanesInOrder) {
  for (int set = 0; set < 16; ++set) {
    const Lanes packed = shuffled({0, 1, 2, 3}, packingOrder(set));
    size_t place = 0;
    for (int left = set; left != 0;) EXPECT_EQ(packed[place++], popLane(left));
  }
}

}  // namespace
}  // namespace engine
