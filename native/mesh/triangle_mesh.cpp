#include "mesh/triangle_mesh.h"

#include <bit>

#include "mesh/edges.h"

namespace engine {
namespace {

/// A tag has room for this many source indices. The builder's scratch for so many would not fit in memory anyway.
constexpr size_t maxTriangles = size_t(1) << (32 - edgeFlags::bitCount);

/// Finds the first entry with the same three-word key as a given entry. It is a hash table with open addressing, which
/// is at most half full.
class Deduplicator {
 public:
  using Key = Vector3<uint32_t>;

  [[nodiscard]] bool reset(int entryCount) {
    const int bitCount = int(std::bit_width(uint32_t(entryCount))) + 1;
    shift_ = 64 - bitCount;
    table_.clear();
    return table_.extend(1 << bitCount, noId);
  }

  template <class KeyOf>
  Id find(Id entry, KeyOf keyOf) {
    const Key key = keyOf(entry);
    // Multiplying by 2^64 over the golden ratio carries every bit up into the top ones (Knuth).
    constexpr uint64_t golden = 0x9E3779B97F4A7C15;
    const uint64_t mixed = (uint64_t(key.x) << 32 | key.y) * golden;
    for (int at = int(((mixed ^ mixed >> 32) + key.z) * golden >> shift_);; at = (at + 1) & (table_.size() - 1)) {
      if (table_[at] == noId) return table_[at] = entry;
      if (keyOf(table_[at]) == key) return table_[at];
    }
  }

 private:
  Array<Id> table_;
  int shift_ = 0;
};

/// The caller's triangles, with each vertex index mapped to the first vertex at the same position.
struct WeldedSource {
  std::span<const Vec3> positions;
  std::span<const uint32_t> indices;
  Array<Id> welded;

  Id corner(Id triangle, int which) const { return welded[int(indices[size_t(triangle) * 3 + size_t(which)])]; }
  const Vec3& position(Id triangle, int which) const { return positions[size_t(corner(triangle, which))]; }
};

bool weld(WeldedSource& source) {
  const int count = int(source.positions.size());
  Deduplicator firsts;
  if (!source.welded.resize(count) || !firsts.reset(count)) return false;
  // Adding zero turns -0 into 0.
  const auto bitsOf = [&](Id i) { return std::bit_cast<Deduplicator::Key>(source.positions[size_t(i)] + Vec3{}); };
  for (Id i = 0; i < count; ++i) source.welded[i] = firsts.find(i, bitsOf);
  return true;
}

/// Lists a tree item for each triangle that has area and is not a repeat. The item's id is the triangle's source index.
bool listTriangles(const WeldedSource& source, Array<TreeItem>& items) {
  const int count = int(source.indices.size() / 3);
  Deduplicator firsts;
  if (!items.reserve(count) || !firsts.reset(count)) return false;
  const auto sortedCorners = [&](Id triangle) {
    const Deduplicator::Key corners{uint32_t(source.corner(triangle, 0)), uint32_t(source.corner(triangle, 1)),
                                    uint32_t(source.corner(triangle, 2))};
    return Deduplicator::Key{minComponent(corners), maxComponent(corners), corners.x + corners.y + corners.z};
  };
  for (Id triangle = 0; triangle < count; ++triangle) {
    const Vec3& a = source.position(triangle, 0);
    const Vec3& b = source.position(triangle, 1);
    const Vec3& c = source.position(triangle, 2);
    const Vec3d normal = cross(Vec3d(b) - Vec3d(a), Vec3d(c) - Vec3d(a));
    if (lengthSquared(normal) == 0 || firsts.find(triangle, sortedCorners) != triangle) continue;
    items.push(treeItem(triangle, {min(a, min(b, c)), max(a, max(b, c))}));
  }
  return true;
}

/// Makes a leaf of each planned run of items, and sets the id of the run's first item to the leaf's index.
bool packLeaves(const WeldedSource& source, std::span<TreeItem> items, Array<MeshLeaf>& leaves, Array<Vec3>& vertices) {
  int leafCount = 0;
  for (const TreeItem& item : items) leafCount += int(item.leafSize > 0);
  Array<Id> renamed;
  if (!leaves.resize(leafCount) || !renamed.extend(source.welded.size(), noId)) return false;

  int vertexCount = 0;
  TreeItem* run = items.data();
  for (Id index = 0; index < leafCount; ++index) {
    for (int lane = 0; lane < laneCount; ++lane) {
      const Id triangle = run[min(lane, run->leafSize - 1)].id;
      leaves[index].tags[lane] = uint32_t(triangle) << edgeFlags::bitCount;
      for (int corner = 0; corner < 3; ++corner) {
        Id& name = renamed[source.corner(triangle, corner)];
        const bool isNew = name == noId;
        name = isNew ? vertexCount : name;
        vertexCount += int(isNew);
        leaves[index].corners[corner][lane] = uint32_t(name);
      }
    }
    run->id = index;
    run += run->leafSize;
  }

  if (!vertices.resize(vertexCount + 1)) return false;
  vertices.back() = {};
  for (Id i = 0; i < renamed.size(); ++i) {
    if (renamed[i] != noId) vertices[renamed[i]] = source.positions[size_t(i)];
  }
  return true;
}

}  // namespace

size_t TriangleMesh::byteCount() const {
  return tree_.nodes().size_bytes() + leaves_.span().size_bytes() + vertices_.span().size_bytes() + grid_.byteCount() +
         surfaceIndices.span().size_bytes();
}

bool buildMesh(std::span<const Vec3> positions, std::span<const uint32_t> indices, TriangleMesh& mesh) {
  TriangleMesh built;
  {
    WeldedSource source{positions, indices, {}};
    Array<TreeItem> items;
    if (indices.size() / 3 > maxTriangles || !weld(source) || !listTriangles(source, items)) return false;
    built.triangleCount_ = items.size();
    const int nodeCount = planTree(items.span(), laneCount, 0);
    if (!packLeaves(source, items.span(), built.leaves_, built.vertices_)) return false;
    if (!built.tree_.build(items.span(), nodeCount)) return false;
  }
  if (!flagActiveEdges(built.vertices_.span(), built.leaves_.span())) return false;
  mesh = std::move(built);
  return true;
}

bool buildHeightfield(const GridLayout& layout, const float* heights, const uint8_t* holes, TriangleMesh& mesh) {
  if (!mesh.grid_.reset(layout, mesh.tree_)) return false;
  mesh.setHeights({{0, layout.columns, 0, layout.rows}, heights, holes});
  mesh.triangleCount_ = mesh.grid_.triangleCount();
  return true;
}

bool copyHeightfield(const TriangleMesh& from, TriangleMesh& mesh) {
  mesh.triangleCount_ = from.triangleCount_;
  return mesh.grid_.copy(from.grid_) && mesh.tree_.editNodes().assign(from.tree_.nodes()) &&
         mesh.surfaceIndices.assign(from.surfaceIndices.span());
}

}  // namespace engine
