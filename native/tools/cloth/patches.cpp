#include "tools/cloth/patches.h"

#include <algorithm>

#include "base/pair_map.h"
#include "particles/patch.h"
#include "particles/rows.h"
#include "tree/static_tree.h"

namespace engine::particles {
namespace {

/// Surfaces keep at most this share of a mean edge between them. With more, each vertex would be near many faces.
constexpr float edgeShare = 0.4F;
/// No more than this many of the faces round a particle are searched, which keeps the hub of a fan from taking
/// quadratic time.
constexpr int maxValence = 32;

using Face = std::array<Id, 3>;

/// Grows one patch after another. Each starts beside the earlier ones, and takes the adjacent face that is nearest to
/// its middle until it is full.
class PatchBuilder {
 public:
  explicit PatchBuilder(std::span<const Float4> positions) : positions_(positions) {}

  bool build(std::span<const Id> triangles) {
    if (!readFaces(triangles) || !linkCorners()) return false;
    for (Id unvisited = 0, nextSeed = 0; unvisited < faces_.size();) {
      const Id seed = nextSeed < seeds_.size() ? seeds_[nextSeed++] : unvisited++;
      if (patchOf_[seed] == noId && !grow(seed)) return false;
    }
    for (Id patch = 0; patch < patches.size(); ++patch) findNeighbors(patch);
    for (Patch& patch : patches) findOutskirts(patch);
    return true;
  }

  float meanEdge() const { return float(edgeLengths_ / edgeCount_); }

  Array<Patch> patches;

 private:
  bool readFaces(std::span<const Id> triangles) {
    const int count = triangles.empty() ? int(positions_.size()) - 1 : int(triangles.size() / 3);
    if (!faces_.resize(count)) return false;
    for (Id i = 0; i < count; ++i) {
      faces_[i] = {i, i + 1, i + 1};
      if (!triangles.empty()) std::copy_n(&triangles[3 * size_t(i)], 3, faces_[i].begin());
    }
    return patchOf_.extend(count, noId) && isReached_.extend(count, false) && seeds_.reserve(count);
  }

  bool linkCorners() {
    if (!firstCorners_.extend(int(positions_.size()), noId) || !nextCorners_.resize(3 * faces_.size()) ||
        !isOwned_.extend(int(positions_.size()), false)) {
      return false;
    }
    for (Id corner = 0; corner < nextCorners_.size(); ++corner) {
      nextCorners_[corner] = std::exchange(firstCorners_[faces_[corner / 3][size_t(corner % 3)]], corner);
    }
    return true;
  }

  template <class Visit>
  void forEachFaceAt(Id particle, Visit&& visit) const {
    Id corner = firstCorners_[particle];
    for (int i = 0; i < maxValence && corner != noId; ++i, corner = nextCorners_[corner]) visit(corner / 3);
  }

  Float4 centerOf(Id face) const {
    Float4 sum = 0;
    for (const Id particle : faces_[face]) sum += positions_[size_t(particle)];
    return sum / 3;
  }

  /// Adds to the frontier the free faces across the edge from `a` to `b`, and winds them to match.
  void reachAcross(Id a, Id b) {
    for (const Id end : {a, b}) {
      forEachFaceAt(end, [&](Id other) {
        Face& face = faces_[other];
        const auto at = size_t(std::ranges::find(face, a) - face.begin());
        if (patchOf_[other] != noId || at == 3 || std::ranges::count(face, b) == 0) return;
        if (std::ranges::count(frontier_, other) == 0) frontier_.push(other);
        if (std::exchange(isReached_[other], true)) return;
        seeds_.push(other);
        if (a != b && face[(at + 1) % 3] == b) std::swap(face[1], face[2]);
      });
    }
  }

  bool add(Patch& patch, Id index) {
    if (!ownedEdges_.reserveMore(3)) return false;
    const Face face = faces_[index];
    patchOf_[index] = patches.size();
    const int place = patch.faceCount++;
    for (int corner = 0; corner < 3; ++corner) {
      const Id a = face[size_t(corner)], b = face[size_t(nextCorner(corner))];
      std::fill(&patch.corners[corner][place], std::end(patch.corners[corner]),
                place == 0 ? a : patch.corners[corner][0]);
      patch.corners[corner][place] = a;
      if (std::ranges::count(patch.allParticles(), a) == 0) patch.particles[patch.particleCount++] = a;
      if (!std::exchange(isOwned_[a], true)) patch.features[place] |= Patch::vertexBit(corner);
      if (a != b && ownedEdges_.find(pairKey(a, b)) == noId) {
        ownedEdges_.insert(pairKey(a, b), index);
        patch.features[place] |= Patch::edgeBit(corner);
        edgeLengths_ += length(xyz(positions_[size_t(a)] - positions_[size_t(b)]));
        ++edgeCount_;
      }
      // The next segment of a rope lies across the edge of no length.
      reachAcross(a, b);
    }
    return true;
  }

  bool grow(Id seed) {
    Patch patch{};
    Float4 centers = 0;
    frontier_.clear();
    if (!frontier_.reserve(6 * maxValence * Patch::maxFaces)) return false;
    frontier_.push(seed);
    while (patch.faceCount < Patch::maxFaces && !frontier_.empty()) {
      const Float4 middle = centers / float(max(patch.faceCount, 1));
      const Id* nearest =
          std::ranges::min_element(frontier_, {}, [&](Id face) { return lengthSquared(xyz(centerOf(face) - middle)); });
      const Id face = *nearest;
      frontier_.swapRemove(int(nearest - frontier_.data()));
      centers += centerOf(face);
      if (!add(patch, face)) return false;
    }
    return patches.push(patch);
  }

  void findNeighbors(Id index) {
    Patch& patch = patches[index];
    std::ranges::fill(patch.neighbors, noId);
    patch.neighbors[0] = index;
    int count = 1;
    const auto note = [&](Id face) {
      if (count < Patch::maxNeighbors && !contains(patch.neighbors, patchOf_[face]))
        patch.neighbors[count++] = patchOf_[face];
    };
    for (const Id particle : patch.allParticles()) {
      forEachFaceAt(particle, [&](Id face) {
        if (patchOf_[face] == index) return;
        for (const Id corner : faces_[face]) forEachFaceAt(corner, note);
      });
    }
    sortValues(std::span(patch.neighbors, size_t(count)));
  }

  void findOutskirts(Patch& patch) const {
    std::ranges::fill(patch.outskirts, noId);
    int count = 0;
    for (const Id neighbor : patch.neighbors) {
      for (int i = 0; neighbor != noId && i < Patch::maxNeighbors && count < Patch::maxOutskirts; ++i) {
        const Id other = patches[neighbor].neighbors[i];
        if (!contains(patch.neighbors, other) && !contains(patch.outskirts, other)) patch.outskirts[count++] = other;
      }
    }
  }

  std::span<const Float4> positions_;
  Array<Face> faces_;
  /// A list of each particle's corners. The corners of face i are 3 i to 3 i + 2.
  Array<Id> firstCorners_, nextCorners_;
  /// These are indexed by face. A face is reached once it borders on a patch, and its winding is then fixed.
  Array<Id> patchOf_;
  Array<bool> isReached_;
  /// The faces in the order in which they were reached, and those that border on the growing patch.
  Array<Id> seeds_, frontier_;
  Array<bool> isOwned_;
  PairMap ownedEdges_;
  double edgeLengths_ = 0;
  int edgeCount_ = 0;
};

bool buildTree(std::span<const Patch> patches, std::span<const Float4> positions, StaticTree& tree) {
  Array<Aabb> bounds;
  if (!bounds.reserve(int64_t(patches.size()))) return false;
  for (const Patch& patch : patches) {
    PackedAabb box;
    for (const Id particle : patch.allParticles()) box.add({positions[size_t(particle)], positions[size_t(particle)]});
    bounds.push(box.unpack());
  }
  return tree.build(bounds.span());
}

}  // namespace

bool addSurface(Store& store, Id systemIndex, bool selfCollision) {
  const auto count = size_t(store.system(systemIndex)->count);
  const std::span<const Float4> positions(store.at<Float4>(systemIndex, Column::positions), count);
  PatchBuilder builder(positions);
  StaticTree tree;
  if (!builder.build(store.all<Id>(systemIndex, Column::triangles)) ||
      !buildTree(builder.patches.span(), positions, tree)) {
    return false;
  }
  const Store::ColumnSize sizes[] = {{Column::patches, int(builder.patches.span().size_bytes())},
                                     {Column::patchTree, int(tree.nodes().size_bytes())},
                                     {Column::restShape, selfCollision ? int(positions.size_bytes()) : 0}};
  if (!store.resize(systemIndex, sizes)) return false;

  std::ranges::copy(builder.patches, store.at<Patch>(systemIndex, Column::patches));
  std::ranges::copy(tree.nodes(), store.at<TreeNode>(systemIndex, Column::patchTree));
  std::copy_n(store.at<Float4>(systemIndex, Column::positions), selfCollision ? count : 0,
              store.at<Float4>(systemIndex, Column::restShape));
  System& system = *store.system(systemIndex);
  // A soft body's cage lies its radius inside its mesh, so two of them touch at twice that.
  system.cloth.surfaceDistance =
      min(system.collision.radius * (system.isSoftBody() ? 2.0F : 1.0F), edgeShare * builder.meanEdge());
  return true;
}

}  // namespace engine::particles
