#include "particles/replication.h"

#include <cstring>

#include "particles/emitter.h"

namespace engine::particles {
namespace {

struct Header {
  Id systemIndex;
  int generation;
  System system;
};

constexpr Column columns[] = {Column::positions, Column::velocities, Column::previous, Column::worldPositions};

size_t bytesOf(const System& system, Column column) {
  return column == Column::worldPositions ? system.vertexCount * sizeof(Vec3) : system.count * sizeof(Float4);
}

}  // namespace

bool Replication::isDue(Store& store, Id systemIndex, bool awake) {
  const System* system = store.system(systemIndex);
  if (system == nullptr || awake == system->isAsleep) return false;
  const int64_t revision = awake ? -1 : int64_t(system->revision);
  return std::exchange(recordOf(systemIndex).restingRevision, revision) != revision || awake;
}

void Replication::write(Store& store, Id systemIndex, ByteWriter& bytes) {
  const Header header{systemIndex, recordOf(systemIndex).generation, *store.system(systemIndex)};
  bytes.write(header);
  for (const Column column : columns) bytes.write(store.addressOf(systemIndex, column), bytesOf(header.system, column));
}

void Replication::apply(Store& store, ByteReader& bytes) {
  const auto [systemIndex, generation, from] = bytes.read<Header>();
  const bool fits =
      generation == recordOf(systemIndex).generation &&
      (!from.isFluid || reserveParticles(store, systemIndex, from.count - store.system(systemIndex)->count));
  for (const Column column : columns) {
    const std::span<const std::byte> values = bytes.read(bytesOf(from, column));
    if (fits && !values.empty()) std::memcpy(store.addressOf(systemIndex, column), values.data(), values.size());
  }
  if (!fits) return;

  System& system = *store.system(systemIndex);
  system.origin = from.origin;
  system.count = from.count;
  system.vertexCount = from.vertexCount;
  system.isAsleep = from.isAsleep;
  system.revision = from.revision;
  ++recordOf(systemIndex).appliedCount;
}

}  // namespace engine::particles
