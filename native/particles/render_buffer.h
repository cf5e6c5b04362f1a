// Interpolates a system between its last two steps, and writes it in the form that a renderer's attributes take.
#pragma once

#include "math/aabb.h"
#include "particles/store.h"

namespace engine::particles {

/// The output format.
enum class RenderFormat : uint8_t {
  points,   ///< A position for each vertex.
  surface,  ///< The positions, followed by a normal for each vertex.
  matrices  ///< A translation matrix of sixteen floats for each vertex.
};

class RenderBuffer {
 public:
  /// Returns the floats, which are valid until the next call, or null if memory runs out. `transform` is the four
  /// columns of the matrix from the system's frame to the output's. `alpha` is 0 for the previous step and 1 for the
  /// last.
  const float* write(Store& store, Id systemIndex, RenderFormat format, float alpha, const Float4* transform);

  /// The AABB of the last output.
  Aabb bounds{};

 private:
  Array<Float4> points_;
  Array<Float4> normals_;
  Array<float> floats_;
};

}  // namespace engine::particles
