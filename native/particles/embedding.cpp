#include "particles/embedding.h"

#include "particles/rows.h"

namespace engine::particles {
namespace {

/// The columns of a deformation gradient, and the weight of the sum that it was made from.
struct Deformation {
  Float4 x, y, z, weight;
};

/// Gives each particle the mean deformation gradient of its tetrahedra, weighted by their volumes. With e the edges
/// from one corner, and a, b and c those edges at rest, 6 V F = e1 (b × c)ᵀ + e2 (c × a)ᵀ + e3 (a × b)ᵀ.
bool averageDeformations(Store& store, Id systemIndex, const Float4* points, Array<Deformation>& deformations) {
  const std::span<const RestParticle> rest = store.all<RestParticle>(systemIndex, Column::restParticles);
  Array<Float4> restRows;
  if (!deformations.extend(int(rest.size()), {}) || !restRows.reserve(int(rest.size()))) return false;
  for (const RestParticle& particle : rest) restRows.push(pack(Vec3(particle.position)));

  for (const TetrahedronBatch& batch : store.all<TetrahedronBatch>(systemIndex, Column::tetrahedronBatches)) {
    for (int lane = 0; lane < laneCount && laneAt(batch.perVolume, lane) > 0; ++lane) {
      const auto edge = [&](const Float4* rows, int corner) {
        return rowAt(rows, batch.corners[corner][lane]) - rowAt(rows, batch.corners[0][lane]);
      };
      const Float4 a = edge(restRows.data(), 1), b = edge(restRows.data(), 2), c = edge(restRows.data(), 3);
      const Float4 n1 = crossRows(b, c), n2 = crossRows(c, a), n3 = crossRows(a, b);
      const Float4 e1 = edge(points, 1), e2 = edge(points, 2), e3 = edge(points, 3);
      const Deformation own{e1 * splat<0>(n1) + e2 * splat<0>(n2) + e3 * splat<0>(n3),
                            e1 * splat<1>(n1) + e2 * splat<1>(n2) + e3 * splat<1>(n3),
                            e1 * splat<2>(n1) + e2 * splat<2>(n2) + e3 * splat<2>(n3), sumAcross(a * n1)};
      for (const auto& corner : batch.corners) {
        Deformation& sum = deformations[corner[lane] / rowSize];
        sum = {sum.x + own.x, sum.y + own.y, sum.z + own.z, sum.weight + own.weight};
      }
    }
  }
  for (Deformation& sum : deformations) sum = {sum.x / sum.weight, sum.y / sum.weight, sum.z / sum.weight, 1};
  return true;
}

}  // namespace

// With b the weights, a vertex is at Σ b x + F offset, where F = Σ b F. Its normal is the cofactor matrix of F times
// its normal at rest, so hard edges stay hard and seams stay smooth.
ENGINE_PARTICLE_KERNEL bool writeEmbedded(Store& store, Id systemIndex, const Float4* points, bool hasNormals,
                                          bool isMirrored, float* out, Aabb& bounds) {
  Array<Deformation> deformations;
  if (!averageDeformations(store, systemIndex, points, deformations)) return false;
  const std::span<const EmbeddedVertex> vertices = store.all<EmbeddedVertex>(systemIndex, Column::embedding);
  float* const normals = out + 3 * vertices.size();
  Float4 lower = infinity, upper = -infinity;
  for (size_t i = 0; i < vertices.size(); ++i) {
    const EmbeddedVertex& vertex = vertices[i];
    Float4 point = 0, x = 0, y = 0, z = 0;
    const auto blend = [&](int corner, Float4 weight) {
      const Deformation& deformation = deformations[vertex.particles[corner]];
      point += points[vertex.particles[corner]] * weight;
      x += deformation.x * weight;
      y += deformation.y * weight;
      z += deformation.z * weight;
    };
    forEachLane(blend, vertex.weights);
    point += x * vertex.offset.x + y * vertex.offset.y + z * vertex.offset.z;
    lower = min(lower, point);
    upper = max(upper, point);
    std::memcpy(out + 3 * i, &point, sizeof(Vec3));
    if (!hasNormals) continue;
    const Float4 normal =
        crossRows(y, z) * vertex.normal.x + crossRows(z, x) * vertex.normal.y + crossRows(x, y) * vertex.normal.z;
    (normal * ((isMirrored ? -1 : 1) / (sqrt(dotRows(normal, normal)) + tiny))).store(normals + 3 * i);
  }
  bounds = {xyz(lower), xyz(upper)};
  return true;
}

}  // namespace engine::particles
