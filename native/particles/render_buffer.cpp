#include "particles/render_buffer.h"

#include "particles/cloth.h"

namespace engine::particles {

const float* RenderBuffer::write(Store& store, Id systemIndex, RenderFormat format, float alpha,
                                 const Float4* transform) {
  const System& system = *store.system(systemIndex);
  const int count = system.vertexCount;
  const int width = format == RenderFormat::matrices ? 16 : format == RenderFormat::surface ? 6 : 3;
  // Each vector is stored as four floats, so the last one writes one float past the end.
  if (!points_.resize(system.count) || !floats_.resize(width * count + 1)) return nullptr;

  const Float4* positions = store.at<Float4>(systemIndex, Column::positions);
  const Float4* previous = store.at<Float4>(systemIndex, Column::previous);
  const Float4 lag = system.isAsleep ? 0 : 1 - alpha;
  Float4 lower = infinity, upper = -infinity;
  for (Id i = 0; i < system.count; ++i) {
    const Float4 at = positions[i] + (previous[i] - positions[i]) * lag;
    const Float4 point = points_[i] =
        transform[0] * splat<0>(at) + transform[1] * splat<1>(at) + transform[2] * splat<2>(at) + transform[3];
    lower = min(lower, point);
    upper = max(upper, point);
  }
  bounds = {xyz(lower), xyz(upper)};

  const Id* particles = system.isFluid ? nullptr : store.at<Id>(systemIndex, Column::vertices);
  float* next = floats_.data();
  for (int i = 0; i < count; ++i) {
    const Float4 point = points_[particles != nullptr ? particles[i] : i];
    if (format == RenderFormat::matrices) {
      for (const Float4 row :
           {Float4(1, 0, 0, 0), Float4(0, 1, 0, 0), Float4(0, 0, 1, 0), point + Float4(0, 0, 0, 1)}) {
        row.store(std::exchange(next, next + laneCount));
      }
    } else {
      point.store(std::exchange(next, next + 3));
    }
  }
  if (format != RenderFormat::surface) return floats_.data();

  if (!normals_.resize(system.count)) return nullptr;
  sumNormals(store.all<Id>(systemIndex, Column::triangles), points_.data(), normals_.span());
  for (int i = 0; i < count; ++i) {
    const Float4 normal = normals_[particles[i]];
    (normal / (sqrt(sumAcross(normal * normal)) + tiny)).store(std::exchange(next, next + 3));
  }
  return floats_.data();
}

}  // namespace engine::particles
