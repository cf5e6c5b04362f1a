// A mesh's cache, out and in. Each function takes the mesh's source as geometryAddMesh() does.
#include "abi/abi.h"
#include "mesh/mesh_cache.h"

namespace engine::abi {

ENGINE_EXPORT int geometryCacheLength(Id id, int count) {
  return MeshCache::wordCount(world().model().geometry.mesh(id), count);
}

ENGINE_EXPORT void geometryWriteCache(const Vec3* positions, int count, const uint32_t* indices, int indexCount, Id id,
                                      uint32_t* words) {
  const MeshSource source{{positions, size_t(count)}, {indices, size_t(indexCount)}};
  MeshCache::write(world().model().geometry.mesh(id), source, words);
}

/// As geometryAddMesh(). It also returns noId for words that do not fit the source.
ENGINE_EXPORT Id geometryAddCachedMesh(const Vec3* positions, int count, const uint32_t* indices, int indexCount,
                                       const uint32_t* words, int wordCount) {
  const MeshSource source{{positions, size_t(count)}, {indices, size_t(indexCount)}};
  TriangleMesh mesh;
  if (!MeshCache::read(source, {words, size_t(wordCount)}, mesh)) return noId;
  return world().model().geometry.add(std::move(mesh));
}

}  // namespace engine::abi
