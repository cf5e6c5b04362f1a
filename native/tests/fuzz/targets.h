// Each target reads any bytes as input that TypeScript would let through, builds a shape of it, and uses that in a
// world. It aborts if anything is amiss.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace engine::fuzz {

struct Target {
  std::string_view name;
  void (*run)(std::span<const uint8_t> bytes);
};

std::span<const Target> targets();

}  // namespace engine::fuzz
