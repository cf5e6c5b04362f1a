#include "particles/reports.h"

#include <cstring>

#include "particles/supply.h"

namespace engine::particles {
namespace {

struct Heading {
  Id slot;
  int generation;
  SystemLayout system;
};

constexpr Column columns[] = {Column::positions, Column::velocities, Column::previous, Column::published};

size_t bytesOf(const SystemLayout& system, Column column) {
  return column == Column::published ? system.vertexCount * sizeof(Vec3) : system.count * sizeof(Float4);
}

void append(Array<std::byte>& bytes, const void* data, size_t size) {
  const int at = bytes.size();
  if (size > 0 && bytes.resize(at + int(size))) std::memcpy(bytes.data() + at, data, size);
}

}  // namespace

bool Reports::isDue(Store& store, Id slot, bool awake) {
  const SystemLayout* system = store.system(slot);
  if (system == nullptr || awake != (system->isAsleep == 0)) return false;
  const int64_t revision = awake ? -1 : int64_t(system->revision);
  return std::exchange(noteOf(slot).restingRevision, revision) != revision || awake;
}

void Reports::write(Store& store, Id slot, Array<std::byte>& bytes) {
  const Heading heading{slot, noteOf(slot).generation, *store.system(slot)};
  append(bytes, &heading, sizeof heading);
  for (const Column column : columns) append(bytes, store.addressOf(slot, column), bytesOf(heading.system, column));
}

void Reports::adopt(Store& store, std::span<const std::byte>& bytes) {
  Heading heading;
  std::memcpy(&heading, bytes.data(), sizeof heading);
  bytes = bytes.subspan(sizeof heading);
  const auto& [slot, generation, from] = heading;
  const bool fits = generation == noteOf(slot).generation &&
                    (from.isFluid == 0 || reserveParticles(store, slot, from.count - store.system(slot)->count));
  for (const Column column : columns) {
    const size_t size = bytesOf(from, column);
    if (fits && size > 0) std::memcpy(store.addressOf(slot, column), bytes.data(), size);
    bytes = bytes.subspan(size);
  }
  if (!fits) return;

  SystemLayout& system = *store.system(slot);
  system.origin = from.origin;
  system.count = from.count;
  system.vertexCount = from.vertexCount;
  system.isAsleep = from.isAsleep;
  system.revision = from.revision;
  ++noteOf(slot).adoptionCount;
}

}  // namespace engine::particles
