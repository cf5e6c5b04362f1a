#include "tools/soft_body/builder.h"

#include <algorithm>

#include "particles/rows.h"
#include "tools/cloth/patches.h"
#include "tools/cloth/pinning.h"
#include "tools/soft_body/cage.h"

namespace engine::particles {
namespace {

constexpr double earthGravity = 9.81;
/// The default Young's modulus, over the pressure under a column of the material that is as tall as the body is long.
/// Bodies of every size then sag alike.
constexpr double defaultFirmness = 30;
constexpr double defaultPoissonRatio = 0.45;
/// With the default ratio, the modulus against a change of volume is at least this, in the same terms. However soft a
/// body is, its own weight then takes only a few per cent of its volume.
constexpr double minBulkFirmness = 25;
/// The substep is made short enough for a shear modulus of this share of that least modulus, which keeps most of it.
constexpr double bulkAsShear = 0.3;
/// A particle gets at least this share of the mean mass, since the lightest would otherwise set the substep.
constexpr float minMassShare = 0.25F;
/// A tetrahedron's stiffness number is the share of its shear that one solve removes. The substep keeps the mean below
/// the first of these, where the modulus is right to a few per cent. One that would pass the second is made softer.
constexpr double meanStiffnessNumber = 0.2, maxStiffnessNumber = 0.6;
/// The fewest substeps in a second, for the sake of contacts.
constexpr double minSubstepRate = 240;
/// In a substep, gravity must move a particle by this share of the body's length, or floats would round it away.
constexpr double minFall = 5e-7;
constexpr double maxSubsteps = 1024;
/// The mobility of a cube of six cells a side. A finer cage gets less viscosity, which would cost it many substeps.
constexpr double viscousMobility = 72;
/// The coefficient of rolling resistance, over the damping ratio.
constexpr double rollingShare = 0.4;
/// The collision margin, as a share of the cage's spacing.
constexpr double marginShare = 0.15;

class Builder {
 public:
  Builder(const Cage& cage, const SoftBodyDefinition& definition)
      : cage_(cage), definition_(definition), positions_(cage.positions.data()), count_(cage.positions.size()) {}

  /// Works out the masses, the moduli and the substeps.
  bool measure() {
    if (!volumes_.extend(count_, 0)) return false;
    for (const Tetrahedron& tetrahedron : cage_.tetrahedra) {
      const float volume = volumeOf(tetrahedron, positions_);
      cageVolume_ += volume;
      for (const Id particle : tetrahedron.corners) volumes_[particle] += volume / 4;
    }
    double lumped = 0;
    for (float& volume : volumes_) lumped += volume = max(volume, minMassShare * float(cageVolume_) / float(count_));
    for (float& volume : volumes_) volume *= float(cageVolume_ / lumped);

    const double size = cage_.scale, volume = max(double(cage_.volume), cageVolume_) * size * size * size;
    mass_ = definition_.mass > 0 ? definition_.mass : definition_.density * volume;
    const double speedSquared =
        definition_.elasticity > 0 ? definition_.elasticity * volume / mass_ : defaultFirmness * earthGravity * size;
    const double ratio = definition_.poissonRatio > 0 ? definition_.poissonRatio : defaultPoissonRatio;
    const double minBulk = definition_.poissonRatio > 0 ? 0 : minBulkFirmness * earthGravity / size;
    shear_ = speedSquared / (2 * (1 + ratio) * size * size);
    bulk_ = max(shear_ / (1 - 2 * ratio), minBulk);

    // Drag is set by the slowest bending of the body, and viscosity by a wave along a few cells.
    const double frequency = sqrt(speedSquared) / size, slenderness = min(6.0 * cage_.volume / cage_.area, 1.0);
    settings_.size = float(size);
    settings_.drag = float(3 * definition_.dampingRatio * frequency * slenderness);
    settings_.rollingResistance = float(rollingShare * definition_.dampingRatio);
    const double stiffest = max(shear_, bulkAsShear * minBulk);
    chooseSubsteps(stiffest, definition_.dampingRatio / frequency * sqrt(shear_ / stiffest));
    return true;
  }

  /// Sorts the tetrahedra into batches, colour by colour. Each colour takes all that it can of those that are left.
  bool color() {
    Array<Tetrahedron> left;
    Array<int> lastColors;
    if (!left.assign(cage_.tetrahedra.span()) || !lastColors.extend(count_, noId)) return false;
    while (!left.empty()) {
      if (!batches_.reserveMore(left.size() / laneCount + 1)) return false;
      int kept = 0, taken = 0;
      for (const Tetrahedron& tetrahedron : left) {
        if (std::ranges::any_of(tetrahedron.corners, [&](Id i) { return lastColors[i] == colorEnds_.size(); })) {
          left[kept++] = tetrahedron;
          continue;
        }
        for (const Id particle : tetrahedron.corners) lastColors[particle] = colorEnds_.size();
        if (taken % laneCount == 0) batches_.push(emptyBatch());
        writeLane(tetrahedron, batches_.back(), taken++ % laneCount);
      }
      left.truncate(kept);
      if (!colorEnds_.push(batches_.size())) return false;
    }
    return true;
  }

  Id add(Store& store, std::span<const EmbeddedVertex> embedding) const {
    System system = definition_.system.toSystem(substeps_, substeps_);
    system.origin = cage_.origin;
    system.count = system.vertexCount = count_;
    system.collision.radius = float(cage_.inset * cage_.scale);
    system.collision.margin = float(marginShare * cage_.spacing * cage_.scale);
    system.cloth.ratedLoad = infinity;
    system.softBody = settings_;

    const int rowBytes = paddedCount(count_) * rowSize;
    const Store::ColumnSize sizes[] = {{Column::positions, rowBytes},
                                       {Column::velocities, rowBytes},
                                       {Column::previous, rowBytes},
                                       {Column::attributes, count_ * int(sizeof(Attributes))},
                                       {Column::worldPositions, count_ * int(sizeof(Vec3))},
                                       {Column::vertices, count_ * int(sizeof(Id))},
                                       {Column::restParticles, count_ * int(sizeof(RestParticle))}};
    const Id systemIndex = store.add(system, sizes);
    if (systemIndex == noId) return noId;
    for (Id i = 0; i < count_; ++i) {
      const Vec3d position = Vec3d(positions_[i]) * cage_.scale;
      store.at<RestParticle>(systemIndex, Column::restParticles)[i] = {position, cageVolume_ / (mass_ * volumes_[i])};
      store.at<Float4>(systemIndex, Column::positions)[i] = pack(Vec3(position));
      store.at<Float4>(systemIndex, Column::previous)[i] = pack(Vec3(position));
      store.at<Vec3>(systemIndex, Column::worldPositions)[i] =
          Vec3((cage_.origin + position) * definition_.system.unitsPerMetre);
      store.at<Id>(systemIndex, Column::vertices)[i] = i;
    }
    const auto fill = [&](Column column, std::span<const std::byte> bytes) {
      if (!store.resize(systemIndex, column, int(bytes.size()))) return false;
      std::memcpy(store.addressOf(systemIndex, column), bytes.data(), bytes.size());
      return true;
    };
    // Setting the pins, of which there are none yet, writes the inverse masses.
    if (fill(Column::triangles, std::as_bytes(cage_.triangles.span())) &&
        fill(Column::tetrahedronBatches, std::as_bytes(batches_.span())) &&
        fill(Column::tetrahedronColorEnds, std::as_bytes(colorEnds_.span())) &&
        fill(Column::embedding, std::as_bytes(embedding)) && addSurface(store, systemIndex, false) &&
        setPins(store, systemIndex, {})) {
      return systemIndex;
    }
    store.remove(systemIndex);
    return noId;
  }

 private:
  /// Returns V Σ |∇N|² / v over the corners, with N a corner's shape function and v its particle's volume. Times the
  /// shear modulus over the density, this bounds the square of the tetrahedron's own frequency.
  double mobilityOf(const Tetrahedron& tetrahedron) const {
    double sum = 0;
    for (int i = 0; i < 4; ++i)
      sum += lengthSquared(volumeGradient(tetrahedron, i, positions_)) / volumes_[tetrahedron.corners[i]];
    return sum / (36 * volumeOf(tetrahedron, positions_));
  }

  // The stiffness number is shear × mobility × h (h + τ), for a substep h and a viscous time τ. Where the substep
  // cannot be short enough for both, viscosity gives way to stiffness.
  void chooseSubsteps(double shear, double wholeViscousTime) {
    double mobility = 0;
    for (const Tetrahedron& each : cage_.tetrahedra)
      mobility += mobilityOf(each) * volumeOf(each, positions_) / cageVolume_;
    const double viscousTime = wholeViscousTime * min(sqrt(viscousMobility / mobility), 1.0);
    const double budget = meanStiffnessNumber / (shear * mobility), timestep = definition_.system.timestep;
    const double accurate = sqrt(square(viscousTime / 2) + budget) - viscousTime / 2;
    const double wanted = max(min(accurate, 1 / minSubstepRate), sqrt(minFall * cage_.scale / earthGravity));
    substeps_ = definition_.system.substeps > 0 ? definition_.system.substeps
                                                : int(clamp(__builtin_ceil(timestep / wanted - 1e-3), 1, maxSubsteps));
    const double substep = timestep / substeps_;
    settings_.viscousTime = float(clamp(budget / substep - substep, 0, viscousTime));
    maxShearMobility_ = maxStiffnessNumber / (substep * (substep + settings_.viscousTime));
  }

  /// Every lane joins the spare particle after the last one to itself.
  TetrahedronBatch emptyBatch() const {
    TetrahedronBatch batch{};
    for (auto& corner : batch.corners) std::ranges::fill(corner, count_ * rowSize);
    return batch;
  }

  void writeLane(const Tetrahedron& tetrahedron, TetrahedronBatch& batch, int lane) const {
    const double volume = volumeOf(tetrahedron, positions_), mobility = mobilityOf(tetrahedron);
    const double shear = min(shear_, maxShearMobility_ / mobility);
    Vec3d gradients[4];
    for (int i = 0; i < 4; ++i) {
      batch.corners[i][lane] = tetrahedron.corners[i] * rowSize;
      gradients[i] = Vec3d(volumeGradient(tetrahedron, i, positions_)) / (6 * volume);
    }
    const double mass = mass_ * volume / cageVolume_;
    const auto set = [&](Float4& field, double value) { field.set(lane, float(value)); };
    const auto couple = [&](Float4& field, int a, int b) {
      set(field, mass * shear * dot(gradients[a], gradients[b]));
    };
    couple(batch.coupling.xx, 1, 1);
    couple(batch.coupling.yy, 2, 2);
    couple(batch.coupling.zz, 3, 3);
    couple(batch.coupling.xy, 1, 2);
    couple(batch.coupling.xz, 1, 3);
    couple(batch.coupling.yz, 2, 3);
    const double area = square(cage_.scale);
    set(batch.perVolume, 1 / (6 * volume * area * cage_.scale));
    set(batch.shear, mass * shear * area);
    set(batch.bulk, mass * bulk_ * area);
    set(batch.restMobility, mobility / (mass * area));
  }

  const Cage& cage_;
  const SoftBodyDefinition& definition_;
  const Vec3* positions_;
  int count_;
  /// The part of the cage's volume that each particle stands for.
  Array<float> volumes_;
  double cageVolume_ = 0, mass_ = 0;
  /// The moduli μ and λ + μ over the density, in the cage's units.
  double shear_ = 0, bulk_ = 0, maxShearMobility_ = 0;
  SoftBodySettings settings_{};
  int substeps_ = 0;
  Array<TetrahedronBatch> batches_;
  Array<int> colorEnds_;
};

/// Ties each vertex to the tetrahedron that holds it, or else to the closest point of the cage's boundary.
bool embed(const Cage& cage, std::span<const Vec3d> points, const Vec3* normals, Array<EmbeddedVertex>& embedding) {
  const Vec3* positions = cage.positions.data();
  Array<Aabb> bounds;
  if (!bounds.extend(cage.tetrahedra.size(), Aabb::empty()) || !embedding.reserve(int(points.size()))) return false;
  for (int i = 0; i < bounds.size(); ++i) {
    for (const Id corner : cage.tetrahedra[i].corners)
      bounds[i] = merge(bounds[i], {positions[corner], positions[corner]});
  }
  StaticTree tree;
  TriangleSoup boundary(cage.positions.span(), cage.triangles.span());
  if (!tree.build(bounds.span()) || !boundary.build()) return false;

  for (const Vec3d& worldPoint : points) {
    // Only a vertex that no triangle uses can be far from the cage.
    const Vec3 point(min(max((worldPoint - cage.origin) / cage.scale, uniform(-1.0)), uniform(1.0)));
    EmbeddedVertex vertex{.weights = 0, .particles = {}, .offset = {}, .normal = *normals++};
    bool isInside = false;
    tree.query({point, point}, [&](Id index) {
      const Tetrahedron& tetrahedron = cage.tetrahedra[index];
      for (int i = 0; i < 4; ++i) {
        vertex.particles[i] = tetrahedron.corners[i];
        const Vec3& onFace = positions[tetrahedron.corners[(i + 1) % 4]];
        vertex.weights.set(i, dot(volumeGradient(tetrahedron, i, positions), point - onFace));
      }
      isInside = all(vertex.weights >= 0);
      return !isInside;
    });
    if (!isInside) {
      const TriangleSoup::Closest closest = boundary.closestTo(point);
      for (int i = 0; i < 4; ++i) vertex.particles[i] = closest.corners[i % 3];
      vertex.weights = pack(closest.weights);
      vertex.offset = (point - closest.point) * float(cage.scale);
    }
    vertex.weights = vertex.weights / sumAcross(vertex.weights);
    embedding.push(vertex);
  }
  return true;
}

}  // namespace

Id addSoftBody(Store& store, std::span<const Vec3d> points, const Vec3* normals, std::span<const Id> indices,
               const SoftBodyDefinition& definition) {
  Cage cage;
  Array<EmbeddedVertex> embedding;
  if (!cage.build(points, indices, definition.resolution) || cage.tetrahedra.empty() ||
      !embed(cage, points, normals, embedding)) {
    return noId;
  }
  Builder builder(cage, definition);
  return builder.measure() && builder.color() ? builder.add(store, embedding.span()) : noId;
}

}  // namespace engine::particles
