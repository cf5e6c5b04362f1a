#include "tools/cloth/pinning.h"

#include <algorithm>

#include "particles/rows.h"
#include "tools/cloth/geodesics.h"

namespace engine::particles {
namespace {

/// A working copy of a cloth's pins, which changes nothing until it is committed.
class PinEdit {
 public:
  PinEdit(Store& store, Id systemIndex) : store_(store), systemIndex_(systemIndex) {}

  /// Copies the pins, and makes room for `more`.
  bool begin(int more) {
    const std::span<const Pin> pins = column<Pin>(Column::pins);
    const int particleCount = store_.system(systemIndex_)->count;
    if (!pins_.reserve(int(pins.size()) + min(more, particleCount)) || !pinOf_.extend(particleCount, noId))
      return false;
    for (const Pin& pin : pins) {
      // A pin that was released with its body is still in the column, but its particle does not refer to it.
      if (column<Attributes>(Column::attributes)[size_t(pin.particle)].pin != noId) set(pin);
    }
    return true;
  }

  Id particleOf(Id vertex) const { return column<Id>(Column::vertices)[size_t(vertex)]; }

  void set(const Pin& pin) {
    Id& index = pinOf_[pin.particle];
    if (index == noId) {
      index = pins_.size();
      pins_.push(pin);
    }
    pins_[index] = pin;
  }

  void release(Id particle) { pinOf_[particle] = noId; }

  bool commit() {
    dropReleased();
    const bool hasTethers = store_.system(systemIndex_)->cloth.usesTethers && !pins_.empty();
    Geodesics geodesics(column<RestParticle>(Column::restParticles), column<Id>(Column::triangles));
    const Store::ColumnSize sizes[] = {
        {Column::pins, pins_.size() * int(sizeof(Pin))},
        {Column::tethers, hasTethers ? paddedCount(pinOf_.size()) * int(sizeof(Tether)) : 0}};
    if ((hasTethers && !geodesics.measure(pins_.span(), tetherBody())) || !store_.resize(systemIndex_, sizes))
      return false;

    std::copy(pins_.begin(), pins_.end(), store_.at<Pin>(systemIndex_, Column::pins));
    writeInverseMasses();
    writeTethers(geodesics);
    store_.system(systemIndex_)->wake();
    return true;
  }

 private:
  template <class T>
  std::span<T> column(Column which) const {
    return store_.all<T>(systemIndex_, which);
  }

  void dropReleased() {
    int kept = 0;
    for (const Pin& pin : pins_) {
      if (pinOf_[pin.particle] == noId) continue;
      pinOf_[pin.particle] = kept;
      pins_[kept++] = pin;
    }
    pins_.truncate(kept);
  }

  /// Tethers start at the pins of only one body, so that the pins of any other body are tethered too. That body is the
  /// world if the world has any pins, and otherwise the body that was pinned first.
  Id tetherBody() const {
    return std::any_of(pins_.begin(), pins_.end(), [](const Pin& pin) { return pin.body == noId; }) ? noId
                                                                                                    : pins_[0].body;
  }

  void writeInverseMasses() const {
    const RestParticle* rest = column<RestParticle>(Column::restParticles).data();
    Attributes* attributes = column<Attributes>(Column::attributes).data();
    for (Id i = 0; i < pinOf_.size(); ++i) {
      const bool isFixed = pinOf_[i] != noId && pins_[pinOf_[i]].body == noId;
      attributes[i] = {isFixed ? 0 : float(rest[i].inverseMass), pinOf_[i], 0, 0};
    }
    for (DistanceBatch& batch : column<DistanceBatch>(Column::distanceBatches)) {
      for (int lane = 0; lane < laneCount; ++lane) {
        if (batch.restLength[lane] == 0) continue;
        batch.inverseMassA.set(lane, attributes[batch.a[lane] / rowSize].inverseMass);
        batch.inverseMassB.set(lane, attributes[batch.b[lane] / rowSize].inverseMass);
      }
    }
  }

  /// The tether of a source, of a particle that no source reaches, and of the padding is infinitely long.
  void writeTethers(const Geodesics& geodesics) const {
    Id particle = 0;
    for (Tether& tether : column<Tether>(Column::tethers)) {
      tether = {0, infinity};
      if (particle < pinOf_.size()) {
        tether.pin = max(geodesics.nearestPin(particle), 0);
        if (geodesics.distance(particle) > 0) tether.length = float(geodesics.distance(particle));
      }
      ++particle;
    }
  }

  Store& store_;
  Id systemIndex_;
  Array<Pin> pins_;
  /// The index in `pins_` of each particle's pin, or noId.
  Array<Id> pinOf_;
};

}  // namespace

bool pinVertices(Store& store, Id systemIndex, std::span<const Id> vertices, const Vec3d* points, Id body,
                 int32_t generation) {
  PinEdit edit(store, systemIndex);
  if (!edit.begin(int(vertices.size()))) return false;
  for (const Id vertex : vertices) edit.set({*points++, edit.particleOf(vertex), body, generation});
  return edit.commit();
}

bool setPins(Store& store, Id systemIndex, std::span<const Pin> pins) {
  PinEdit edit(store, systemIndex);
  if (!edit.begin(int(pins.size()))) return false;
  for (const Pin& pin : pins) edit.set({pin.point, edit.particleOf(pin.particle), pin.body, pin.generation});
  return edit.commit();
}

bool unpinVertices(Store& store, Id systemIndex, std::span<const Id> vertices) {
  PinEdit edit(store, systemIndex);
  if (!edit.begin(0)) return false;
  for (const Id vertex : vertices) edit.release(edit.particleOf(vertex));
  return edit.commit();
}

bool movePin(Store& store, Id systemIndex, Id vertex, const Vec3d& point) {
  const Id particle = store.at<Id>(systemIndex, Column::vertices)[vertex];
  const Id index = store.at<Attributes>(systemIndex, Column::attributes)[particle].pin;
  if (index == noId) return false;
  Pin& pin = store.at<Pin>(systemIndex, Column::pins)[index];
  if (pin.body != noId) return false;
  if (std::exchange(pin.point, point) != point) store.system(systemIndex)->wake();
  return true;
}

}  // namespace engine::particles
