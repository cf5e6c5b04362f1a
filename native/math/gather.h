// Between four records and four lanes. Wasm has no gather, so each record gives one whole vector, and a transpose does
// the rest.
#pragma once

#include "math/quaternion.h"

namespace engine {

/// A vector and a number from each of four records.
struct Rows {
  Vec3x4 xyz;
  Float4 w;

  Quatx4 quaternion() const { return {xyz.x, xyz.y, xyz.z, w}; }
};

/// `get(lane)` returns that record's Float4.
template <class Get>
ENGINE_INLINE Rows gather(Get&& get) {
  Rows rows{{get(0), get(1), get(2)}, get(3)};
  transpose(rows.xyz.x, rows.xyz.y, rows.xyz.z, rows.w);
  return rows;
}

/// Calls `put(lane, Float4)` for each lane.
template <class Put>
ENGINE_INLINE void scatter(Rows rows, Put&& put) {
  transpose(rows.xyz.x, rows.xyz.y, rows.xyz.z, rows.w);
  put(0, rows.xyz.x);
  put(1, rows.xyz.y);
  put(2, rows.xyz.z);
  put(3, rows.w);
}

/// A lane of a value that is in memory anyway, in one load. Wasm has no way to pick a lane by a variable, and `[]`
/// copies all four to the stack first.
inline float laneAt(const Float4& a, int index) {
  float value;
  std::memcpy(&value, reinterpret_cast<const char*>(&a) + size_t(index) * sizeof value, sizeof value);
  return value;
}
inline Vec3 laneAt(const Vec3x4& a, int index) { return {laneAt(a.x, index), laneAt(a.y, index), laneAt(a.z, index)}; }

/// The four floats from `first` on: a quaternion, or a vector and the member after it.
template <class T>
Float4 loadRow(const T& first) {
  return Float4::load(reinterpret_cast<const float*>(&first));
}
template <class T>
void storeRow(T& first, Float4 row) {
  row.store(reinterpret_cast<float*>(&first));
}

}  // namespace engine
