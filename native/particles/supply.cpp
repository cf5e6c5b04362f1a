#include "particles/supply.h"

namespace engine::particles {
namespace {

/// Of the reach. Two particles in exactly one place could never tell which way to part.
constexpr float jitterShare = 2e-4F;

/// For each particle, in the order of the columns from `positions` on.
constexpr int plainWidths[] = {sizeof(Float4), sizeof(Float4), sizeof(Float4), sizeof(TraitsLayout), sizeof(Vec3)};

/// Calls `visit(Column, width)` for each column that has something for every particle.
template <class Visit>
void forEachColumn(bool hasSprings, Visit&& visit) {
  constexpr int plainCount = std::size(plainWidths);
  for (int i = 0; i < plainCount + int(hasSprings); ++i) {
    const bool isPlain = i < plainCount;
    visit(isPlain ? Column(int(Column::positions) + i) : Column::springs,
          isPlain ? plainWidths[i] : int(sizeof(SpringsLayout)));
  }
}

}  // namespace

bool reserveParticles(Store& store, Id slot, int more) {
  const SystemLayout system = *store.system(slot);
  const int needed = min(system.count + more, system.fluid.capacity);
  const int room = clamp(2 * system.count, needed, system.fluid.capacity);
  bool whole = true;
  forEachColumn(system.fluid.springStiffness > 0, [&](Column column, int width) {
    if (store.sizeOf(slot, column) < needed * width) whole &= store.resize(slot, column, room * width);
  });
  return whole;
}

void addParticle(Store& store, Id slot, const Vec3d& position, const Vec3& velocity) {
  SystemLayout& system = *store.system(slot);
  const Id id = system.count;
  if (id == 0) system.origin = position;
  system.vertexCount = ++system.count;
  system.restTime = 0;
  system.isAsleep = 0;

  const Float4 free = pack(system.freeAxes);
  const Float4 local = pack(Vec3(position - system.origin)) * free;
  const Float4 turns = float(id % 4096) * Float4(0.8191725F, 0.6710436F, 0.5497005F, 0);
  const Float4 jitter = (turns - roundToWhole(turns)) * free * (jitterShare * system.fluid.reach);
  store.at<Float4>(slot, Column::positions)[id] = local + jitter;
  store.at<Float4>(slot, Column::previous)[id] = local;
  store.at<Float4>(slot, Column::velocities)[id] = pack(velocity) * free;
  store.at<TraitsLayout>(slot, Column::traits)[id] = {system.fluid.inverseMass, noId, 0, 0};
  store.at<Vec3>(slot, Column::published)[id] = xyz((pack(Vec3(system.origin)) + local) * system.unitsPerMetre);
  if (system.fluid.springStiffness > 0) store.at<SpringsLayout>(slot, Column::springs)[id].count = 0;
}

int drainParticles(Store& store, Id slot, const Vec3d& lower, const Vec3d& upper, bool inside) {
  SystemLayout& system = *store.system(slot);
  const bool hasSprings = system.fluid.springStiffness > 0;
  Array<Id> newIds;
  if (!newIds.resize(system.count)) return -1;
  const Float4 from = pack(Vec3(lower - system.origin)), to = pack(Vec3(upper - system.origin));
  const Float4* positions = store.at<Float4>(slot, Column::positions);
  int kept = 0, bonded = 0;
  for (Id i = 0; i < system.count; ++i) {
    newIds[i] = all((positions[i] >= from) & (positions[i] <= to)) == inside ? noId : kept++;
    if (i < system.fluid.bondedCount) bonded = kept;
  }
  if (kept == system.count) return 0;

  forEachColumn(hasSprings, [&](Column column, int width) {
    char* const bytes = store.at<char>(slot, column);
    for (Id i = 0; i < system.count; ++i) {
      if (newIds[i] != noId && newIds[i] != i)
        std::memcpy(bytes + ptrdiff_t(newIds[i]) * width, bytes + ptrdiff_t(i) * width, size_t(width));
    }
  });
  for (Id i = 0; hasSprings && i < kept; ++i) {
    SpringsLayout& springs = store.at<SpringsLayout>(slot, Column::springs)[i];
    for (int spring = springs.count - 1; spring >= 0; --spring) {
      springs.partners[spring] = newIds[springs.partners[spring]];
      if (springs.partners[spring] == noId) dropSpring(springs, spring);
    }
  }
  system.fluid.bondedCount = bonded;
  system.restTime = 0;
  system.isAsleep = 0;
  system.vertexCount = kept;
  return std::exchange(system.count, kept) - kept;
}

}  // namespace engine::particles
