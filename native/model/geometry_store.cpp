#include "model/geometry_store.h"

#include <new>

#include "base/memory.h"

namespace engine {

GeometryStore::~GeometryStore() {
  for (Id id = 0; id < entries_.idLimit(); ++id) {
    if (entries_[id].references > 0) entries_[id].destroy(entries_[id].object);
  }
}

template <class T>
Id GeometryStore::store(T& value) {
  void* block = entries_.reserveMore(1) ? memory::allocate(sizeof(T)) : nullptr;
  if (block == nullptr) return noId;
  const auto destroy = [](void* object) {
    static_cast<T*>(object)->~T();
    memory::release(object);
  };
  lastGeneration_ = nextGeneration(lastGeneration_);
  return entries_.add({new (block) T(std::move(value)), destroy, 1, lastGeneration_, noId});
}

Id GeometryStore::add(Hull&& hull) {
  centerHull(hull);
  return store(hull);
}

Id GeometryStore::add(TriangleMesh&& mesh) { return store(mesh); }
Id GeometryStore::add(Compound&& compound) { return store(compound); }
Id GeometryStore::add(ColliderExtras&& extras) { return store(extras); }

void GeometryStore::retain(Id id) {
  if (id != noId) ++entries_[id].references;
}

void GeometryStore::release(Id id) {
  if (id == noId || --entries_[id].references > 0) return;
  Entry& entry = entries_[id];
  entry.destroy(entry.object);
  entry.generation = 0;
  entries_.remove(id);
}

}  // namespace engine
