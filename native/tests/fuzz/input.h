// Bytes, read as geometry. Most ways of reading them put points on a coarse lattice, since it is the repeated,
// collinear and coplanar points that are hard, and random floats are never any of those.
#pragma once

#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "math/quaternion.h"

namespace engine::fuzz {

/// The largest coordinate that TypeScript lets into a shape.
constexpr float largestCoordinate = 1e12F;

class Input {
 public:
  explicit Input(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  bool isSpent() const { return bytes_.empty(); }

  /// Zero once the bytes are spent.
  int byte() {
    if (bytes_.empty()) return 0;
    const int value = bytes_.front();
    bytes_ = bytes_.subspan(1);
    return value;
  }

  uint32_t word() {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 8) value |= uint32_t(byte()) << shift;
    return value;
  }

  /// From 2⁻³² to 2³¹.
  float magnitude() { return std::ldexp(1.0F, int8_t(byte()) / 4); }

  /// Three components from -1 to 1.
  Vec3 vector() { return Vec3{float(int8_t(byte())), float(int8_t(byte())), float(int8_t(byte()))} / 128; }

  std::vector<Vec3> points(int most) {
    const int style = byte();
    const float size = magnitude();
    const Vec3 stretch = (style & 4) != 0 ? Vec3{magnitude(), magnitude(), magnitude()} : uniform(1.0F);
    const Vec3 direction = (style & 8) != 0 ? vector() : Vec3{};
    const Vec3 offset = direction * magnitude();
    const Vec3 axis = (style & 16) != 0 ? vector() : Vec3{};
    const Quat turn = normalize(Quat{axis.x, axis.y, axis.z, 1});

    std::vector<Vec3> points;
    while (int(points.size()) < most && !isSpent()) {
      const Vec3 point = rotate(turn, pointIn(style & 3) * stretch) * size + offset;
      points.push_back({allowed(point.x), allowed(point.y), allowed(point.z)});
    }
    return points;
  }

 private:
  static float allowed(float coordinate) { return abs(coordinate) <= largestCoordinate ? coordinate : 0; }

  Vec3 pointIn(int style) {
    if (style == 0) return vector();
    if (style == 1) return {std::bit_cast<float>(word()), std::bit_cast<float>(word()), std::bit_cast<float>(word())};
    const int bits = byte();
    const Vec3 corner{float(bits & 3), float(bits >> 2 & 3), float(bits >> 4 & 3)};
    return style == 2 ? corner : corner + vector() * std::ldexp(1.0F, -10 - 4 * (bits >> 6));
  }

  std::span<const uint8_t> bytes_;
};

}  // namespace engine::fuzz
