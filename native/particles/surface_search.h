// Finds the features of a set of surfaces whose swept AABBs meet before the horizon of their forecasts.
//
// A patch always overlaps its neighbours, but a surface can touch itself only where it has turned far enough to face
// itself (Volino and Magnenat-Thalmann, "Efficient Self-Collision Detection on Smoothly Discretized Surface
// Animations", 1994). So neighbours are passed over unless both are in folds, and smooth cloth costs little more than
// finding those normals.
#pragma once

#include "particles/proximity.h"
#include "particles/surface_set.h"
#include "tree/node.h"

namespace engine::particles {

/// A vertex and a triangle, or two edges, by the numbers of their particles in the SurfaceSet.
struct FeaturePair {
  Id particles[4];

  bool isRenewed(const SurfaceSet& set) const {
    const bool* const flags = set.isRenewed.data();
    return (int(flags[particles[0]]) | int(flags[particles[1]]) | int(flags[particles[2]]) |
            int(flags[particles[3]])) != 0;
  }
};

class SurfaceSearch {
 public:
  explicit SurfaceSearch(SurfaceSet& set) : set_(set) {}

  /// Returns false if memory runs out.
  [[nodiscard]] bool reserve();
  /// Fits the bounds to the set's forecasts. Unless all of them are new, the particles of a patch that has just
  /// come into a fold count as renewed.
  void refit(bool isForAll);

  struct PatchPair {
    Id a, b;
  };
  /// Returns the patches that may touch between two surfaces, or within one that is given twice.
  std::span<const PatchPair> findPatchPairs(const Surface& a, const Surface& b);
  /// Adds to the two lists the pairs of those patches' features that have a renewed particle.
  void findFeaturePairs(const Surface& a, const Surface& b, PatchPair patches);

  Array<FeaturePair> vertexFaces, edgeEdges;

 private:
  /// The AABBs of four faces at the start and at the end of their forecasts, each widened by its allowance and by the
  /// distance between surfaces. Faces that one axis separates at both times are apart throughout.
  struct Sweeps {
    Vec3x4 lower[2], upper[2];
    /// For a surface that collides with itself, the centre at both times and at rest, and the square of the least
    /// width.
    Vec3x4 center[2], restCenter;
    Float4 widthSquared;
  };

  struct PatchBounds {
    /// The AABB of the whole sweep, less the drift of the set.
    PackedAabb sweep;
    /// A cone round the faces' directions: its unit axis, and the cosine and the sine of its half angle.
    Float4 axis;
    float cosine, sine;
    /// Whether a face of the patch is turned right against a face of a neighbour.
    bool isFolded, wasFolded;
    /// Whether the patch changes so fast that its directions at the end tell nothing of the way there.
    bool isWhipped;
    /// A bit for each face that has a renewed particle.
    int renewedFaces;
    /// The index of the patch's first batch in `faceSweeps_`, or noId while no search has needed them.
    Id firstSweep;
    /// The unit normal of each triangle, or the tangent of each segment, at the end of the forecast.
    Vec3x4 directions[Patch::maxFaces / laneCount];
  };

  /// A patch with all that a search needs of it.
  struct PatchView {
    const Surface& surface;
    const Patch& patch;
    PatchBounds& bounds;
  };

  void fitPatches(const Surface& surface, Range patches);
  void findFolds(const Surface& surface);
  static bool formFold(const PatchView& a, const PatchView& b);
  void findRenewedFaces(const Surface& surface, bool isForAll);
  void refitTree(const Surface& surface);
  PatchView viewOf(const Surface& surface, Id patch);
  const Sweeps* sweepsOf(const PatchView& view);
  /// Takes a child of a node in each tree, which is a node or a patch.
  void descend(const Surface& a, int32_t childA, const Surface& b, int32_t childB);
  bool mayTouch(const Surface& a, const Surface& b, PatchPair patches);
  void addFeatures(const PatchView& a, int faceA, const PatchView& b, int faceB);

  SurfaceSet& set_;
  Array<PatchBounds> bounds_;
  Array<TreeNode> nodes_;
  Array<Sweeps> faceSweeps_;
  Array<PatchPair> patchPairs_;
};

}  // namespace engine::particles
