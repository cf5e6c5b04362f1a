// Reference-counted storage for hulls, meshes, compound trees and colliders' extras. A geometry is immutable while it
// is shared, and is freed with its last reference.
#pragma once

#include "base/pool.h"
#include "geometry/hull.h"
#include "mesh/triangle_mesh.h"
#include "model/collider_extras.h"

namespace engine {

/// A tree over a body's colliders, in the body's frame with its scale applied.
struct Compound {
  StaticTree tree;
  Array<Id> colliders;
};

class GeometryStore {
 public:
  GeometryStore() = default;
  GeometryStore(const GeometryStore&) = delete;
  GeometryStore& operator=(const GeometryStore&) = delete;
  ~GeometryStore();

  /// Each returns the new geometry's index, or noId if memory has run out. The caller holds the first reference.
  Id add(Hull&& hull);
  Id add(TriangleMesh&& mesh);
  Id add(Compound&& compound);
  Id add(ColliderExtras&& extras);

  /// Both functions ignore noId.
  void retain(Id id);
  void release(Id id);

  const Hull& hull(Id id) const { return get<Hull>(id); }
  const TriangleMesh& mesh(Id id) const { return get<TriangleMesh>(id); }
  const Compound& compound(Id id) const { return get<Compound>(id); }
  const ColliderExtras& extras(Id id) const { return get<ColliderExtras>(id); }

  bool isShared(Id id) const { return entries_[id].references > 1; }
  /// Returns a mesh for editing, which must not be shared. The mesh gets a new generation, so caches see it as new.
  TriangleMesh& editMesh(Id id) {
    entries_[id].generation = lastGeneration_ = nextGeneration(lastGeneration_);
    return *static_cast<TriangleMesh*>(entries_[id].object);
  }

  /// Returns a number that differs for every geometry and is zero for a free index. A cache compares it to learn
  /// whether a stored index is still valid.
  uint32_t generation(Id id) const { return entries_[id].generation; }
  int count() const { return entries_.count(); }
  Id idLimit() const { return entries_.idLimit(); }

 private:
  struct Entry {
    void* object;
    void (*destroy)(void*);
    int references;
    uint32_t generation;
    Id next;
  };

  template <class T>
  Id store(T& value);

  template <class T>
  const T& get(Id id) const {
    return *static_cast<const T*>(entries_[id].object);
  }

  Pool<Entry> entries_;
  uint32_t lastGeneration_ = 0;
};

}  // namespace engine
