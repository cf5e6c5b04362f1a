#include "particles/drawing.h"

#include "particles/cloth.h"

namespace engine::particles {

const float* Drawing::draw(Store& store, Id slot, Picture picture, float alpha, const Float4* frame) {
  const SystemLayout& system = *store.system(slot);
  const int count = system.vertexCount;
  const int width = picture == Picture::matrices ? 16 : picture == Picture::surface ? 6 : 3;
  // A row is stored whole, so the last reaches one number past the end.
  if (!points_.resize(system.count) || !numbers_.resize(width * count + 1)) return nullptr;

  const Float4* positions = store.at<Float4>(slot, Column::positions);
  const Float4* previous = store.at<Float4>(slot, Column::previous);
  const Float4 lag = system.isAsleep != 0 ? 0 : 1 - alpha;
  Float4 lower = infinity, upper = -infinity;
  for (Id i = 0; i < system.count; ++i) {
    const Float4 at = positions[i] + (previous[i] - positions[i]) * lag;
    const Float4 point = points_[i] =
        frame[0] * splat<0>(at) + frame[1] * splat<1>(at) + frame[2] * splat<2>(at) + frame[3];
    lower = min(lower, point);
    upper = max(upper, point);
  }
  bounds = {xyz(lower), xyz(upper)};

  const Id* particles = system.isFluid != 0 ? nullptr : store.at<Id>(slot, Column::vertices);
  float* next = numbers_.data();
  for (int i = 0; i < count; ++i) {
    const Float4 point = points_[particles != nullptr ? particles[i] : i];
    if (picture == Picture::matrices) {
      for (const Float4 row :
           {Float4(1, 0, 0, 0), Float4(0, 1, 0, 0), Float4(0, 0, 1, 0), point + Float4(0, 0, 0, 1)}) {
        row.store(std::exchange(next, next + laneCount));
      }
    } else {
      point.store(std::exchange(next, next + 3));
    }
  }
  if (picture != Picture::surface) return numbers_.data();

  if (!normals_.resize(system.count)) return nullptr;
  sumNormals(store.all<Id>(slot, Column::triangles), points_.data(), normals_.span());
  for (int i = 0; i < count; ++i) {
    const Float4 normal = normals_[particles[i]];
    (normal / (sqrt(sumAcross(normal * normal)) + tiny)).store(std::exchange(next, next + 3));
  }
  return numbers_.data();
}

}  // namespace engine::particles
