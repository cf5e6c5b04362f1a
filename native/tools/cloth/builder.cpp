#include "tools/cloth/builder.h"

#include <algorithm>

#include "particles/rows.h"
#include "tools/cloth/batching.h"
#include "tools/cloth/pinning.h"

namespace engine::particles {
namespace {

/// The default densities: of cloth in kg/m², and of rope in kg/m.
constexpr double clothDensity = 0.3, ropeDensity = 0.1;
/// The least default mass, in kg. It is the least mass that a user may give.
constexpr double minMass = 1e-9;
/// The default number of substeps in a second, and the factor by which a load may raise it.
constexpr double substepRate = 480;
constexpr int maxSubstepFactor = 8;
/// A step that is this share of a substep longer than a whole number of them takes no further one.
constexpr double substepRounding = 1e-3;
/// The rated load in newtons for each kg of cloth. About five times its own weight stretches cloth by a few per cent.
constexpr double ratedLoadPerKg = 50;
/// Half the density of air times a drag coefficient, in kg/m³: that of a plate, and that of the skin friction along a
/// plate that flaps.
constexpr double plateDrag = 0.7, skinFrictionDrag = 0.04;
/// The least collision margin, in metres. With less, contact planes would have to be found too often.
constexpr double minMargin = 0.005;
/// The rest length of a bend that doubles back exactly, because a length of zero marks an unused lane.
constexpr double minRestLength = 1e-12;
/// This keeps the compliance of the softest bends finite in a float.
constexpr double maxBendCompliance = 1e12;

System systemOf(const ClothTopology& topology, const ClothDefinition& definition, double mass) {
  const int minSubsteps = max(int(__builtin_ceil(substepRate * definition.system.timestep - substepRounding)), 1);
  System system = definition.system.toSystem(minSubsteps, maxSubstepFactor * minSubsteps);
  system.origin = topology.origin;
  system.count = topology.particleCount();
  system.vertexCount = topology.vertices.size();
  system.collision.radius = float(definition.thickness);
  system.collision.margin = float(max(definition.thickness / 2, minMargin));

  ClothSettings& cloth = system.cloth;
  cloth.usesTethers = definition.stretchStiffness == double(infinity);
  // A rope has no normal, so its drag acts in every direction.
  cloth.normalDrag = topology.isRope ? 0 : float(plateDrag * topology.extent / mass);
  cloth.skinDrag =
      float((topology.isRope ? plateDrag * definition.thickness : skinFrictionDrag) * topology.extent / mass);
  cloth.damping = float(definition.damping);
  cloth.selfDistance = definition.selfCollision ? float(topology.spacing()) : 0;
  cloth.ratedLoad = float(ratedLoadPerKg * mass);
  return system;
}

/// Writes everything but the inverse masses, which depend on the pins.
void writeConstraints(const ClothTopology& topology, const ClothDefinition& definition, const ClothBatches& plan,
                      DistanceBatch* out) {
  for (int i = 0; i < plan.batches.size(); ++i) {
    for (int lane = 0; lane < laneCount; ++lane) {
      const auto [a, b] = plan.batches[i].pairs[lane];
      // An unused lane needs some compliance, so that its multiplier is finite.
      double restLength = 0, compliance = 1;
      if ((plan.batches[i].usedLanes >> lane & 1) != 0) {
        restLength = max(topology.distance(a, b), minRestLength);
        compliance = i < plan.firstStretchBatch ? min(1 / definition.bendStiffness, maxBendCompliance)
                                                : (topology.isRope ? restLength : 1) / definition.stretchStiffness;
      }
      out[i].a[lane] = a * rowSize;
      out[i].b[lane] = b * rowSize;
      out[i].restLength.set(lane, float(restLength));
      out[i].compliance.set(lane, float(compliance));
    }
  }
}

void writeParticles(Store& store, Id systemIndex, const ClothTopology& topology, const ClothDefinition& definition,
                    double mass) {
  RestParticle* rest = store.at<RestParticle>(systemIndex, Column::restParticles);
  Float4* positions = store.at<Float4>(systemIndex, Column::positions);
  for (Id i = 0; i < topology.particleCount(); ++i) {
    rest[i] = {topology.positions[i], 1 / (mass * topology.massShares[i])};
    positions[i] = pack(Vec3(topology.positions[i]));
  }
  for (const Column copy : {Column::previous, Column::restShape}) {
    const std::span<Float4> rows = store.all<Float4>(systemIndex, copy);
    std::copy_n(positions, rows.size(), rows.data());
  }
  Vec3* worldPosition = store.at<Vec3>(systemIndex, Column::worldPositions);
  for (const Id particle : topology.vertices) {
    *worldPosition++ = Vec3((topology.origin + topology.positions[particle]) * definition.system.unitsPerMetre);
  }
}

bool pinInPlace(Store& store, Id systemIndex, const ClothTopology& topology, std::span<const Id> vertices) {
  Array<Vec3d> points;
  if (!points.reserve(int(vertices.size()))) return false;
  for (const Id vertex : vertices) points.push(topology.origin + topology.positions[topology.vertices[vertex]]);
  return pinVertices(store, systemIndex, vertices, points.data(), noId, 0);
}

template <class T>
int bytesOf(int count) {
  return count * int(sizeof(T));
}

}  // namespace

Id addCloth(Store& store, const ClothTopology& topology, const ClothDefinition& definition,
            std::span<const Id> pinned) {
  const int count = topology.particleCount();
  const std::span<const ParticlePair> bends = topology.bends.span();
  ClothBatches plan;
  if (!plan.build(definition.bendStiffness > 0 ? bends : bends.first(0), topology.edges.span(), count)) return noId;

  const double density = topology.isRope ? ropeDensity : clothDensity;
  const double mass = definition.mass > 0 ? definition.mass : max(topology.extent * density, minMass);
  System system = systemOf(topology, definition, mass);
  system.cloth.firstSoaColor = plan.firstSoaColor;
  system.cloth.endSoaColor = plan.endSoaColor;

  const int rowBytes = bytesOf<Float4>(paddedCount(count));
  const Store::ColumnSize sizes[] = {{Column::positions, rowBytes},
                                     {Column::velocities, rowBytes},
                                     {Column::previous, rowBytes},
                                     {Column::attributes, bytesOf<Attributes>(count)},
                                     {Column::worldPositions, bytesOf<Vec3>(system.vertexCount)},
                                     {Column::vertices, bytesOf<Id>(system.vertexCount)},
                                     {Column::triangles, bytesOf<Id>(topology.triangles.size())},
                                     {Column::distanceBatches, bytesOf<DistanceBatch>(plan.batches.size())},
                                     {Column::colorEnds, bytesOf<int>(plan.colorEnds.size())},
                                     {Column::restParticles, bytesOf<RestParticle>(count)},
                                     {Column::restShape, definition.selfCollision ? rowBytes : 0}};
  const Id systemIndex = store.add(system, sizes);
  if (systemIndex == noId) return noId;

  const auto copyTo = [&](Column column, const Array<int>& values) {
    std::copy(values.begin(), values.end(), store.at<int>(systemIndex, column));
  };
  copyTo(Column::vertices, topology.vertices);
  copyTo(Column::triangles, topology.triangles);
  copyTo(Column::colorEnds, plan.colorEnds);
  writeParticles(store, systemIndex, topology, definition, mass);
  writeConstraints(topology, definition, plan, store.at<DistanceBatch>(systemIndex, Column::distanceBatches));
  if (pinInPlace(store, systemIndex, topology, pinned)) return systemIndex;
  store.remove(systemIndex);
  return noId;
}

void setWind(System& system, const Vec3& wind) {
  if (system.cloth.hasAir && system.cloth.wind == wind) return;
  system.cloth.hasAir = true;
  system.cloth.wind = wind;
  system.wake();
}

}  // namespace engine::particles
