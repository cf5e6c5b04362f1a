#pragma once

#include <bit>

#include "math/aabb.h"

namespace engine {

/// An AABB in 12 bytes. Along each axis it has the upper halves of two floats, the centre and the half size, which
/// leaves each with eight bits of precision. It is rounded outwards.
class CoarseAabb {
 public:
  /// The default holds all that a world can.
  constexpr CoarseAabb() = default;
  explicit CoarseAabb(const Aabb& aabb) {
    for (int axis = 0; axis < 3; ++axis) {
      const uint32_t center = std::bit_cast<uint32_t>(aabb.center()[axis]) & upperHalf;
      const float at = std::bit_cast<float>(center);
      const float halfSize = max(aabb.upper[axis] - at, at - aabb.lower[axis]);
      words_[axis] = center | ((std::bit_cast<uint32_t>(halfSize) >> 16) + 1);
    }
  }

  /// The fourth lanes of these two are zero.
  Float4 center() const { return std::bit_cast<Float4>(words() & upperHalf); }
  Float4 halfSize() const { return std::bit_cast<Float4>(words() << 16); }

  Aabb unpack() const { return Aabb::around(xyz(center()), xyz(halfSize())); }

 private:
  static constexpr uint32_t upperHalf = 0xFFFF0000;
  static constexpr uint32_t boundless = std::bit_cast<uint32_t>(1e10F) >> 16;

  lanes::Words words() const { return lanes::Words{words_[0], words_[1], words_[2], 0}; }

  uint32_t words_[3] = {boundless, boundless, boundless};
};

}  // namespace engine
