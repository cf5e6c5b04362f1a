// Hulls, meshes and compound trees: immutable while shared, and freed with their last user.
#pragma once

#include "base/pool.h"
#include "geometry/hull.h"
#include "mesh/triangle_mesh.h"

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

  /// The caller holds the first reference. noId when memory has run out.
  Id add(Hull&& hull);
  Id add(TriangleMesh&& mesh);
  Id add(Compound&& compound);

  /// Both pass over noId.
  void retain(Id id);
  void release(Id id);

  const Hull& hull(Id id) const { return get<Hull>(id); }
  const TriangleMesh& mesh(Id id) const { return get<TriangleMesh>(id); }
  const Compound& compound(Id id) const { return get<Compound>(id); }

  bool isShared(Id id) const { return entries_[id].references > 1; }
  /// For a mesh that is not shared. To whoever remembers its id, it is then another geometry.
  TriangleMesh& editMesh(Id id) {
    entries_[id].generation = lastGeneration_ = nextGeneration(lastGeneration_);
    return *static_cast<TriangleMesh*>(entries_[id].object);
  }

  /// Never the same for two geometries, and zero for a free id: tells whether a remembered id still holds.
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
  Id adopt(T& value);

  template <class T>
  const T& get(Id id) const {
    return *static_cast<const T*>(entries_[id].object);
  }

  Pool<Entry> entries_;
  uint32_t lastGeneration_ = 0;
};

}  // namespace engine
