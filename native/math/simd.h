// Four-wide SIMD types. This is the only file that uses intrinsics. Every operation is one that IEEE 754 defines
// exactly, with no fused multiply-add and no estimate, so wasm, x86 and Arm give the same bits.
#pragma once

#include <cstdint>
#include <cstring>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "base/assert.h"

namespace engine {

namespace lanes {
using Floats = float __attribute__((vector_size(16)));
using Doubles = double __attribute__((vector_size(16)));
using Ints = int32_t __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));
}  // namespace lanes

constexpr int laneCount = 4;

/// The result of comparing lanes: all ones or all zeros in each.
struct Mask4 {
  lanes::Ints raw;

  friend Mask4 operator&(Mask4 a, Mask4 b) { return {a.raw & b.raw}; }
  friend Mask4 operator|(Mask4 a, Mask4 b) { return {a.raw | b.raw}; }
  friend Mask4 operator!(Mask4 a) { return {~a.raw}; }
};

struct Float4 {
  lanes::Floats raw;

  Float4() = default;
  explicit Float4(lanes::Floats value) : raw(value) {}
  /// This constructor is implicit, so that a formula can mix SIMD values with scalars.
  Float4(float value) : raw{value, value, value, value} {}
  Float4(float x, float y, float z, float w) : raw{x, y, z, w} {}

  /// Neither load() nor store() needs an aligned address.
  static Float4 load(const float* from) {
    Float4 value;
    std::memcpy(&value.raw, from, sizeof value);
    return value;
  }
  void store(float* to) const { std::memcpy(to, &raw, sizeof raw); }

  float operator[](int lane) const { return raw[lane]; }
  void set(int lane, float value) { raw[lane] = value; }

  friend Float4 operator+(Float4 a, Float4 b) { return Float4(a.raw + b.raw); }
  friend Float4 operator-(Float4 a, Float4 b) { return Float4(a.raw - b.raw); }
  friend Float4 operator*(Float4 a, Float4 b) { return Float4(a.raw * b.raw); }
  friend Float4 operator/(Float4 a, Float4 b) { return Float4(a.raw / b.raw); }
  friend Float4 operator-(Float4 a) { return Float4(-a.raw); }
  Float4& operator+=(Float4 b) { return *this = *this + b; }
  Float4& operator-=(Float4 b) { return *this = *this - b; }
  Float4& operator*=(Float4 b) { return *this = *this * b; }

  friend Mask4 operator<(Float4 a, Float4 b) { return {a.raw < b.raw}; }
  friend Mask4 operator<=(Float4 a, Float4 b) { return {a.raw <= b.raw}; }
  friend Mask4 operator>(Float4 a, Float4 b) { return {a.raw > b.raw}; }
  friend Mask4 operator>=(Float4 a, Float4 b) { return {a.raw >= b.raw}; }
  friend Mask4 operator==(Float4 a, Float4 b) { return {a.raw == b.raw}; }
};

/// Returns a bit set in which bit i is set if lane i is true.
inline int bits(Mask4 mask) {
#if defined(__wasm_simd128__)
  return int(wasm_i32x4_bitmask(v128_t(mask.raw)));
#elif defined(__SSE2__)
  return _mm_movemask_ps(__m128(mask.raw));
#else
  return (mask.raw[0] & 1) | (mask.raw[1] & 2) | (mask.raw[2] & 4) | (mask.raw[3] & 8);
#endif
}
inline bool any(Mask4 mask) { return bits(mask) != 0; }
inline bool all(Mask4 mask) { return bits(mask) == 0b1111; }

/// Removes the lowest lane from a non-empty result of bits(), and returns that lane.
inline int popLane(int& set) {
  const int lane = __builtin_ctz(unsigned(set));
  set = int(unsigned(set) & (unsigned(set) - 1));
  return lane;
}

inline Float4 select(Mask4 mask, Float4 ifTrue, Float4 ifFalse) {
  return Float4(lanes::Floats((lanes::Ints(ifTrue.raw) & mask.raw) | (lanes::Ints(ifFalse.raw) & ~mask.raw)));
}

/// Returns `value` where the mask is true and zero elsewhere, in one instruction.
inline Float4 keep(Mask4 mask, Float4 value) { return Float4(lanes::Floats(lanes::Ints(value.raw) & mask.raw)); }

/// Returns `b < a ? b : a`, so a NaN in `b` is ignored. This takes one instruction on x86, where wasm's IEEE minimum
/// takes eight.
inline Float4 min(Float4 a, Float4 b) {
#if defined(__wasm_simd128__)
  return Float4(lanes::Floats(wasm_f32x4_pmin(v128_t(a.raw), v128_t(b.raw))));
#else
  return Float4(b.raw < a.raw ? b.raw : a.raw);
#endif
}

/// Returns `a < b ? b : a`, so a NaN in `b` is ignored.
inline Float4 max(Float4 a, Float4 b) {
#if defined(__wasm_simd128__)
  return Float4(lanes::Floats(wasm_f32x4_pmax(v128_t(a.raw), v128_t(b.raw))));
#else
  return Float4(a.raw < b.raw ? b.raw : a.raw);
#endif
}

#if defined(__wasm_simd128__)
// V8 compiles a choice between two scalar floats to a branch, which is often mispredicted. In a SIMD lane the choice is
// one instruction.
inline float lesser(float a, float b) { return min(Float4(a), Float4(b))[0]; }
inline float greater(float a, float b) { return max(Float4(a), Float4(b))[0]; }
inline double lesser(double a, double b) {
  return wasm_f64x2_extract_lane(wasm_f64x2_pmin(wasm_f64x2_splat(a), wasm_f64x2_splat(b)), 0);
}
inline double greater(double a, double b) {
  return wasm_f64x2_extract_lane(wasm_f64x2_pmax(wasm_f64x2_splat(a), wasm_f64x2_splat(b)), 0);
}
#endif

inline Float4 abs(Float4 a) {
#if defined(__wasm_simd128__)
  return Float4(lanes::Floats(wasm_f32x4_abs(v128_t(a.raw))));
#else
  return Float4(lanes::Floats(lanes::Ints(a.raw) & INT32_MAX));
#endif
}

/// Returns `value` with its sign flipped wherever `sign` is negative.
inline Float4 mulSign(Float4 value, Float4 sign) {
  return Float4(lanes::Floats(lanes::Ints(value.raw) ^ (lanes::Ints(sign.raw) & INT32_MIN)));
}

inline Float4 sqrt(Float4 a) {
#if defined(__wasm_simd128__)
  return Float4(lanes::Floats(wasm_f32x4_sqrt(v128_t(a.raw))));
#elif defined(__SSE2__)
  return Float4(lanes::Floats(_mm_sqrt_ps(__m128(a.raw))));
#else
  return {__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]), __builtin_sqrtf(a[3])};
#endif
}

/// Returns a - b for two vectors of three doubles, rounding to float only after the subtraction. The last lane is zero.
inline Float4 difference(const double* a, const double* b) {
#if defined(__wasm_simd128__)
  const v128_t xy = wasm_f64x2_sub(wasm_v128_load(a), wasm_v128_load(b));
  const v128_t z = wasm_f64x2_sub(wasm_v128_load64_zero(a + 2), wasm_v128_load64_zero(b + 2));
  return Float4(
      lanes::Floats(wasm_i32x4_shuffle(wasm_f32x4_demote_f64x2_zero(xy), wasm_f32x4_demote_f64x2_zero(z), 0, 1, 4, 5)));
#else
  return {float(a[0] - b[0]), float(a[1] - b[1]), float(a[2] - b[2]), 0};
#endif
}

/// Lanes 0 to 3 come from `a`, and 4 to 7 from `b`.
template <int X, int Y, int Z, int W>
Float4 shuffle(Float4 a, Float4 b) {
  return Float4(__builtin_shufflevector(a.raw, b.raw, X, Y, Z, W));
}
template <int X, int Y, int Z, int W>
Float4 shuffle(Float4 a) {
  return shuffle<X, Y, Z, W>(a, a);
}
template <int Lane>
Float4 splat(Float4 a) {
  return shuffle<Lane, Lane, Lane, Lane>(a);
}

/// Four integers, used for indices, sort keys and sums that must not depend on their order. Overflow wraps round.
struct Int4 {
  lanes::Ints raw;

  Int4() = default;
  explicit Int4(lanes::Ints value) : raw(value) {}
  Int4(int32_t value) : raw{value, value, value, value} {}

  static Int4 load(const int32_t* from) {
    Int4 value;
    std::memcpy(&value.raw, from, sizeof value);
    return value;
  }
  void store(int32_t* to) const { std::memcpy(to, &raw, sizeof raw); }

  friend Int4 operator+(Int4 a, Int4 b) { return Int4(lanes::Ints(lanes::Words(a.raw) + lanes::Words(b.raw))); }
  friend Int4 operator-(Int4 a, Int4 b) { return Int4(lanes::Ints(lanes::Words(a.raw) - lanes::Words(b.raw))); }
  friend Int4 operator&(Int4 a, Int4 b) { return Int4(a.raw & b.raw); }
  friend Int4 operator|(Int4 a, Int4 b) { return Int4(a.raw | b.raw); }
  Int4& operator+=(Int4 b) { return *this = *this + b; }
  Int4& operator-=(Int4 b) { return *this = *this - b; }

  friend Mask4 operator<(Int4 a, Int4 b) { return {a.raw < b.raw}; }
};

inline Int4 bitsOf(Float4 a) { return Int4(lanes::Ints(a.raw)); }
inline Float4 toFloats(Int4 a) { return Float4(__builtin_convertvector(a.raw, lanes::Floats)); }

template <int X, int Y, int Z, int W>
Int4 shuffle(Int4 a) {
  return Int4(__builtin_shufflevector(a.raw, a.raw, X, Y, Z, W));
}

/// A shuffle that is chosen at run time. Each entry is the source of one byte of the result.
struct alignas(16) LaneOrder {
  uint8_t bytes[16];

  constexpr void take(int lane, int from) {
    for (int byte = 0; byte < 4; ++byte) bytes[4 * lane + byte] = uint8_t(4 * from + byte);
  }
};

inline Int4 shuffle(Int4 a, const LaneOrder& order) {
#if defined(__wasm_simd128__)
  return Int4(wasm_i8x16_swizzle(a.raw, wasm_v128_load(order.bytes)));
#else
  const auto lane = [&](int index) { return a.raw[order.bytes[4 * index] / 4]; };
  return Int4(lanes::Ints{lane(0), lane(1), lane(2), lane(3)});
#endif
}

/// These horizontal reductions return the minimum, the maximum or the sum of the lanes, in every lane.
inline Float4 minAcross(Float4 a) {
  a = min(a, shuffle<2, 3, 0, 1>(a));
  return min(a, shuffle<1, 0, 3, 2>(a));
}
inline Float4 maxAcross(Float4 a) {
  a = max(a, shuffle<2, 3, 0, 1>(a));
  return max(a, shuffle<1, 0, 3, 2>(a));
}
inline Float4 sumAcross(Float4 a) {
  a += shuffle<2, 3, 0, 1>(a);
  return a + shuffle<1, 0, 3, 2>(a);
}

/// Transposes a 4x4 matrix, which converts between AoS and SoA. V8 maps each of these shuffles to one instruction.
ENGINE_INLINE void transpose(Float4& a, Float4& b, Float4& c, Float4& d) {
  const Float4 lowAB = shuffle<0, 4, 1, 5>(a, b);
  const Float4 lowCD = shuffle<0, 4, 1, 5>(c, d);
  const Float4 highAB = shuffle<2, 6, 3, 7>(a, b);
  const Float4 highCD = shuffle<2, 6, 3, 7>(c, d);
  a = shuffle<0, 1, 4, 5>(lowAB, lowCD);
  b = shuffle<2, 3, 6, 7>(lowAB, lowCD);
  c = shuffle<0, 1, 4, 5>(highAB, highCD);
  d = shuffle<2, 3, 6, 7>(highAB, highCD);
}

}  // namespace engine
