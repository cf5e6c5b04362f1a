#include "particles/emitter.h"

namespace engine::particles {
namespace {

/// A new particle is offset by up to this share of the kernel radius, because two particles in exactly one place would
/// have no direction to separate in.
constexpr float jitterShare = 2e-4F;

/// The bytes that a particle takes in each column, from `positions` on.
constexpr int plainWidths[] = {sizeof(Float4), sizeof(Float4), sizeof(Float4), sizeof(Attributes), sizeof(Vec3)};

/// Calls `visit(Column, width)` for each column that has an element for every particle.
template <class Visit>
void forEachColumn(bool hasSprings, Visit&& visit) {
  constexpr int plainCount = std::size(plainWidths);
  for (int i = 0; i < plainCount + int(hasSprings); ++i) {
    const bool isPlain = i < plainCount;
    visit(isPlain ? Column(int(Column::positions) + i) : Column::springs,
          isPlain ? plainWidths[i] : int(sizeof(Springs)));
  }
}

}  // namespace

bool reserveParticles(Store& store, Id systemIndex, int more) {
  const System system = *store.system(systemIndex);
  const int needed = min(system.count + more, system.fluid.capacity);
  const int room = clamp(2 * system.count, needed, system.fluid.capacity);
  bool succeeded = true;
  forEachColumn(system.fluid.springStiffness > 0, [&](Column column, int width) {
    if (store.sizeOf(systemIndex, column) < needed * width)
      succeeded &= store.resize(systemIndex, column, room * width);
  });
  return succeeded;
}

void addParticle(Store& store, Id systemIndex, const Vec3d& position, const Vec3& velocity) {
  System& system = *store.system(systemIndex);
  const Id particle = system.count;
  if (particle == 0) system.origin = position;
  system.vertexCount = ++system.count;
  system.wake();

  const Float4 free = pack(system.freeAxes);
  const Float4 local = pack(Vec3(position - system.origin)) * free;
  const Float4 phases = float(particle % 4096) * Float4(0.8191725F, 0.6710436F, 0.5497005F, 0);
  const Float4 jitter = (phases - roundToWhole(phases)) * free * (jitterShare * system.fluid.kernelRadius);
  store.at<Float4>(systemIndex, Column::positions)[particle] = local + jitter;
  store.at<Float4>(systemIndex, Column::previous)[particle] = local;
  store.at<Float4>(systemIndex, Column::velocities)[particle] = pack(velocity) * free;
  store.at<Attributes>(systemIndex, Column::attributes)[particle] = {system.fluid.inverseMass, noId, 0, 0};
  store.at<Vec3>(systemIndex, Column::worldPositions)[particle] =
      xyz((pack(Vec3(system.origin)) + local) * system.unitsPerMetre);
  if (system.fluid.springStiffness > 0) store.at<Springs>(systemIndex, Column::springs)[particle].count = 0;
}

int drainParticles(Store& store, Id systemIndex, const Vec3d& lower, const Vec3d& upper, bool inside) {
  System& system = *store.system(systemIndex);
  const bool hasSprings = system.fluid.springStiffness > 0;
  Array<Id> newIds;
  if (!newIds.resize(system.count)) return -1;
  const Float4 from = pack(Vec3(lower - system.origin)), to = pack(Vec3(upper - system.origin));
  const Float4* positions = store.at<Float4>(systemIndex, Column::positions);
  int kept = 0, bonded = 0;
  for (Id i = 0; i < system.count; ++i) {
    newIds[i] = all((positions[i] >= from) & (positions[i] <= to)) == inside ? noId : kept++;
    if (i < system.fluid.bondedCount) bonded = kept;
  }
  if (kept == system.count) return 0;

  forEachColumn(hasSprings, [&](Column column, int width) {
    char* const bytes = store.at<char>(systemIndex, column);
    for (Id i = 0; i < system.count; ++i) {
      if (newIds[i] != noId && newIds[i] != i)
        std::memcpy(bytes + ptrdiff_t(newIds[i]) * width, bytes + ptrdiff_t(i) * width, size_t(width));
    }
  });
  for (Id i = 0; hasSprings && i < kept; ++i) {
    Springs& springs = store.at<Springs>(systemIndex, Column::springs)[i];
    for (int spring = springs.count - 1; spring >= 0; --spring) {
      springs.partners[spring] = newIds[springs.partners[spring]];
      if (springs.partners[spring] == noId) dropSpring(springs, spring);
    }
  }
  system.fluid.bondedCount = bonded;
  system.wake();
  system.vertexCount = kept;
  return std::exchange(system.count, kept) - kept;
}

}  // namespace engine::particles
