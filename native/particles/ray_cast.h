// Casts rays at the triangles of cloth and of soft bodies' cages. Each system that a ray is cast at gets a BVH, which
// is refitted for the first ray after a step, so a cloth costs nothing while no ray is cast. The trees are caches: no
// hit depends on their shape, and they are in no snapshot.
#pragma once

#include "base/memory.h"
#include "particles/store.h"
#include "query/queries.h"

namespace engine::particles {

/// Hits and the lists of excluded bodies name a system by this number, which is no body's index and is not noId.
constexpr Id queryIdOf(Id systemIndex) { return noId - 1 - systemIndex; }

class RayCaster {
 public:
  explicit RayCaster(Store& store) : store_(store) {}
  RayCaster(const RayCaster&) = delete;
  RayCaster& operator=(const RayCaster&) = delete;
  ~RayCaster() {
    for (const Tree& tree : trees_) memory::release(tree.nodes);
  }

  /// Replaces `nearest` with the first hit on any system, if that is nearer. If `hits` is given, it instead gains each
  /// system's first hit, and stays in order. `rounding` is how far the origin may have been moved by storing it.
  ///
  /// The build cuts the wasm at this call (see scripts/lib/split.mjs), so only a world with particles may make it.
  [[gnu::noinline]] void cast(const QueryFilter& filter, const Ray& ray, float rounding, Hit& nearest,
                              Array<Hit>* hits);

  /// Frees the tree of a system that is being removed.
  void forget(Id systemIndex);
  /// After a snapshot is restored, a revision may stand for other positions than it did.
  void expireAll() { ++restoreCount_; }

 private:
  /// The indices of up to four triangles. The last is repeated to fill the lanes.
  struct Leaf {
    Id triangles[laneCount];
  };

  /// The three arrays are one allocation, which begins with the nodes. A node comes before its children.
  struct Tree {
    TreeNode* nodes;
    Leaf* leaves;
    /// The vertex that stands for each particle in a hit.
    Id* vertices;
    int nodeCount, triangleCount, particleCount;
    /// The sum of the nodes' areas when the tree was built.
    float builtArea;
    /// These tell which positions the tree was last fitted to.
    uint32_t revision, restoreCount;
  };

  struct Surface;

  /// Returns the system's tree, fitted to its present positions, or null if memory runs out.
  const Tree* treeOf(Id systemIndex, const Surface& surface);
  static void findVertices(const Tree& tree, const Surface& surface, Store& store, Id systemIndex);
  static bool build(Tree& tree, const Surface& surface);
  /// Returns the sum of the nodes' areas.
  static float refit(const Tree& tree, const Surface& surface);
  static Hit castAt(const Tree& tree, const Surface& surface, const Ray& ray, float clearance);

  Store& store_;
  /// Indexed by system index.
  Array<Tree> trees_;
  uint32_t restoreCount_ = 0;
};

}  // namespace engine::particles
