// A pair of neighbours is visited once, by any worker, and adds to the sums of both. Each worker has a sheet of its
// own, and the sums are integers, so they come out the same however the pairs were shared.
#pragma once

#include "base/jobs.h"
#include "math/simd.h"

namespace engine::particles {

/// Rounds the terms of a sum to about 22 bits, which leaves room for 500 of the largest.
class FixedPoint {
 public:
  explicit FixedPoint(Float4 largest) : bias_(6 * Float4(lanes::Floats((bitsOf(largest) & exponentBits).raw))) {}

  /// In a sum with the bias, the last bits of a float count in equal steps.
  Int4 operator()(Float4 term) const { return bitsOf(term + bias_) - bitsOf(bias_); }
  Float4 step() const { return bias_ / float(3 << 22); }

 private:
  static constexpr int32_t exponentBits = 0x7F800000;

  Float4 bias_;
};

class Tally {
 public:
  /// Makes `count` sums of zero.
  [[nodiscard]] bool reset(int count, const Jobs& jobs) {
    count_ = count;
    if (!sheets_.resize(count * jobs.workerCount())) return false;
    std::memset(static_cast<void*>(sheets_.data()), 0, sheets_.span().size_bytes());
    return true;
  }

  Int4* sheetOf(int worker) { return &sheets_[worker * count_]; }

  /// In steps of the FixedPoint. The sum is left at zero.
  Float4 take(int index) {
    Int4 sum = std::exchange(sheets_[index], 0);
    while ((index += count_) < sheets_.size()) sum += std::exchange(sheets_[index], 0);
    return toFloats(sum);
  }

 private:
  Array<Int4> sheets_;
  int count_ = 0;
};

}  // namespace engine::particles
