#include "particles/surface_search.h"

namespace engine::particles {
namespace {

/// Nearby faces cannot touch unless their directions differ by more than the angle of this cosine, which is 150°. Such
/// a fold leaves half an edge between the points that are one edge from the crease.
constexpr float foldCosine = -0.866F, foldSine = 0.5F;
/// A patch whose particles move against each other by this share of its size may fold and open again before the
/// horizon. Any bend of more than a right angle then counts as a fold.
constexpr float whipShare = 0.35F;
/// Nearby faces can touch only once the squared distance between their centres has shrunk by this share of its value at
/// rest. That value counts for at most `approachWidths` squared widths, since two slivers may be far apart lengthwise.
constexpr float approachShare = 0.36F, approachWidths = 16;
/// The least number of patches that is worth giving to a thread.
constexpr int patchGrain = 128;
/// The most pairs of patches, for each patch. It is over twenty layers, and bounds the time that cloth which is crushed
/// to a point can take.
constexpr int maxOverlaps = 64;

}  // namespace

bool SurfaceSearch::reserve() {
  return bounds_.extend(set_.patchCount, {}) && nodes_.resize(set_.nodeCount) &&
         faceSweeps_.reserve(int64_t(set_.patchCount) * (Patch::maxFaces / laneCount));
}

ENGINE_PARTICLE_KERNEL void SurfaceSearch::fitPatches(const Surface& surface, Range patches) {
  const Float4 *starts = &set_.starts[surface.firstParticle], *ends = &set_.ends[surface.firstParticle];
  const Float4 drift = set_.drift, distance = surface.distance() * (set_.surfaces.size() > 1 ? 1 : 0.5F);
  PatchBounds* next = &bounds_[surface.firstPatch + patches.begin];
  for (const Patch& patch : partOf(surface.patches, patches)) {
    PatchBounds& bounds = *next++;
    PackedAabb sweep, moves;
    for (const Id particle : patch.allParticles()) {
      const Float4 start = starts[particle], end = ends[particle] - drift;
      sweep.add({min(start, end), max(start, end)});
      moves.add({end - start, end - start});
    }
    const Float4 margin = splat<3>(sweep.upper) + distance;
    bounds.sweep = {sweep.lower - margin, sweep.upper + margin};
    bounds.firstSweep = noId;
    bounds.isWhipped =
        maxComponent(xyz(moves.upper - moves.lower)) > whipShare * maxComponent(xyz(sweep.upper - sweep.lower));
    bounds.wasFolded = std::exchange(bounds.isFolded, false);
    if (surface.restShape == nullptr) continue;

    Vec3x4 sum{};
    const int batchCount = patch.batchCount();
    for (int batch = 0; batch < batchCount; ++batch) {
      const Vec3x4 first = patch.gatherCorner(ends, batch, 0).xyz;
      const Vec3x4 side = patch.gatherCorner(ends, batch, 1).xyz - first;
      sum += bounds.directions[batch] =
          normalize(patch.isSegment(0) ? side : cross(side, patch.gatherCorner(ends, batch, 2).xyz - first));
    }
    const Vec3x4 axis = normalize(Vec3x4{sumAcross(sum.x), sumAcross(sum.y), sumAcross(sum.z)});
    Float4 cosine = 1;
    for (int batch = 0; batch < batchCount; ++batch) cosine = min(cosine, dot(axis, bounds.directions[batch]));
    bounds.axis = pack(lane(axis, 0));
    bounds.cosine = minAcross(cosine)[0];
    bounds.sine = sqrt(max(1 - square(bounds.cosine), 0.0F));
  }
}

ENGINE_INLINE bool SurfaceSearch::formFold(const PatchView& a, const PatchView& b) {
  // The widest angle between two directions is at most the angle between the axes plus both half angles.
  const PatchBounds &first = a.bounds, &second = b.bounds;
  const bool isWhipped = first.isWhipped || second.isWhipped;
  const float cosine = first.cosine * second.cosine - first.sine * second.sine;
  const float sine = first.sine * second.cosine + first.cosine * second.sine;
  if (!isWhipped && sine >= 0 && cosine > foldCosine && first.cosine > 0 &&
      dotRows(first.axis, second.axis) > foldCosine * cosine + foldSine * sine) {
    return false;
  }
  Float4 least = 1;
  for (Vec3x4 own : std::span(first.directions, size_t(a.patch.batchCount()))) {
    for (int turn = 0; turn < laneCount; ++turn) {
      for (const Vec3x4& other : std::span(second.directions, size_t(b.patch.batchCount())))
        least = min(least, dot(own, other));
      own = {shuffle<1, 2, 3, 0>(own.x), shuffle<1, 2, 3, 0>(own.y), shuffle<1, 2, 3, 0>(own.z)};
    }
  }
  return any(least < (isWhipped ? 0 : foldCosine));
}

ENGINE_PARTICLE_KERNEL void SurfaceSearch::findFolds(const Surface& surface) {
  for (Id index = 0; index < std::ssize(surface.patches); ++index) {
    const PatchView own = viewOf(surface, index);
    for (const Id neighbor : own.patch.neighbors) {
      // The neighbours are in ascending order, so each pair is tested once.
      if (neighbor == noId || neighbor > index) break;
      const PatchView other = viewOf(surface, neighbor);
      if (!(own.bounds.isFolded && other.bounds.isFolded) && formFold(own, other))
        own.bounds.isFolded = other.bounds.isFolded = true;
    }
  }
}

void SurfaceSearch::findRenewedFaces(const Surface& surface, bool isForAll) {
  bool* const isRenewed = &set_.isRenewed[surface.firstParticle];
  for (Id index = 0; !isForAll && index < std::ssize(surface.patches); ++index) {
    const PatchView view = viewOf(surface, index);
    if (!view.bounds.isFolded || view.bounds.wasFolded) continue;
    for (const Id particle : view.patch.allParticles()) isRenewed[particle] = true;
  }
  for (Id index = 0; index < std::ssize(surface.patches); ++index) {
    const auto [_, patch, bounds] = viewOf(surface, index);
    bounds.renewedFaces = isForAll ? -1 : 0;
    for (int face = 0; !isForAll && face < patch.faceCount; ++face) {
      for (const auto& corner : patch.corners) bounds.renewedFaces |= int(isRenewed[corner[face]]) << face;
    }
  }
}

// The tree keeps the shape that it was built with. A node comes before its children.
void SurfaceSearch::refitTree(const Surface& surface) {
  const std::span<const TreeNode> built = surface.context->column<TreeNode>(Column::patchTree);
  TreeNode* const nodes = &nodes_[surface.firstNode];
  for (size_t i = built.size(); i-- > 0;) {
    PackedAabb boxes[laneCount];
    for (int lane = 0; lane < laneCount; ++lane) {
      const int32_t child = nodes[i].children[lane] = built[i].children[lane];
      if (child != TreeNode::vacant)
        boxes[lane] = child < 0 ? bounds_[surface.firstPatch + ~child].sweep : nodes[child].bounds();
    }
    nodes[i].setSides(gather([&](int lane) { return boxes[lane].lower; }).xyz,
                      gather([&](int lane) { return boxes[lane].upper; }).xyz);
  }
}

void SurfaceSearch::refit(bool isForAll) {
  faceSweeps_.clear();
  for (const Surface& surface : set_.surfaces) {
    surface.context->jobs.forEachRange({0, int(surface.patches.size())}, patchGrain,
                                       [&](Range patches, int) { fitPatches(surface, patches); });
    if (surface.restShape != nullptr) findFolds(surface);
    findRenewedFaces(surface, isForAll);
    refitTree(surface);
  }
}

SurfaceSearch::PatchView SurfaceSearch::viewOf(const Surface& surface, Id patch) {
  return {surface, surface.patches[size_t(patch)], bounds_[surface.firstPatch + patch]};
}

const SurfaceSearch::Sweeps* SurfaceSearch::sweepsOf(const PatchView& view) {
  if (view.bounds.firstSweep != noId) return &faceSweeps_[view.bounds.firstSweep];
  view.bounds.firstSweep = faceSweeps_.size();
  const Float4* const rows[] = {&set_.starts[view.surface.firstParticle], &set_.ends[view.surface.firstParticle]};
  for (int batch = 0; batch < view.patch.batchCount(); ++batch) {
    Sweeps sweeps{};
    Float4 margin;
    for (const int time : {1, 0}) {
      const Rows a = view.patch.gatherCorner(rows[time], batch, 0), b = view.patch.gatherCorner(rows[time], batch, 1),
                 c = view.patch.gatherCorner(rows[time], batch, 2);
      if (time == 1) margin = max(a.w, max(b.w, c.w));
      sweeps.center[time] = (a.xyz + b.xyz + c.xyz) / 3;
      sweeps.lower[time] = min(a.xyz, min(b.xyz, c.xyz)) - uniform(margin);
      sweeps.upper[time] = max(a.xyz, max(b.xyz, c.xyz)) + uniform(margin);
    }
    if (const Float4* rest = view.surface.restShape; rest != nullptr) {
      const Vec3x4 a = view.patch.gatherCorner(rest, batch, 0).xyz, b = view.patch.gatherCorner(rest, batch, 1).xyz,
                   c = view.patch.gatherCorner(rest, batch, 2).xyz;
      const Float4 longest = max(lengthSquared(b - a), max(lengthSquared(c - b), lengthSquared(a - c)));
      sweeps.restCenter = (a + b + c) / 3;
      sweeps.widthSquared = view.patch.isSegment(0) ? longest : lengthSquared(cross(b - a, c - a)) / (longest + tiny);
    }
    faceSweeps_.push(sweeps);
  }
  return &faceSweeps_[view.bounds.firstSweep];
}

void SurfaceSearch::addFeatures(const PatchView& a, int faceA, const PatchView& b, int faceB) {
  Id cornersA[3], cornersB[3];
  for (int i = 0; i < 3; ++i) {
    cornersA[i] = a.surface.firstParticle + a.patch.corners[i][faceA];
    cornersB[i] = b.surface.firstParticle + b.patch.corners[i][faceB];
  }
  const auto add = [&](Array<FeaturePair>& pairs, const FeaturePair& pair) {
    if (pair.isRenewed(set_)) pairs.push(pair);
  };
  const auto addVertex = [&](Id vertex, const Id(&face)[3]) {
    if (vertex != face[0] && vertex != face[1] && vertex != face[2] && face[1] != face[2])
      add(vertexFaces, {{vertex, face[0], face[1], face[2]}});
  };
  for (int i = 0; i < 3; ++i) {
    if (a.patch.ownsVertex(faceA, i)) addVertex(cornersA[i], cornersB);
    if (b.patch.ownsVertex(faceB, i)) addVertex(cornersB[i], cornersA);
    if (!a.patch.ownsEdge(faceA, i)) continue;
    const Id p = cornersA[i], q = cornersA[nextCorner(i)];
    for (int j = 0; j < 3; ++j) {
      const Id r = cornersB[j], s = cornersB[nextCorner(j)];
      if (b.patch.ownsEdge(faceB, j) && p != r && p != s && q != r && q != s) add(edgeEdges, {{p, q, r, s}});
    }
  }
}

ENGINE_PARTICLE_KERNEL void SurfaceSearch::findFeaturePairs(const Surface& surfaceA, const Surface& surfaceB,
                                                            PatchPair patches) {
  const PatchView a = viewOf(surfaceA, patches.a), b = viewOf(surfaceB, patches.b);
  const bool areNeighbors = &surfaceA == &surfaceB && contains(a.patch.neighbors, patches.b);
  const Float4 distance = max(a.surface.distance(), b.surface.distance());
  const int batchCount = b.patch.batchCount();
  for (int face = 0; face < a.patch.faceCount; ++face) {
    const int batch = face / laneCount, lane = face % laneCount;
    // This has a bit for each face of b.
    int others = (1 << (&a.patch == &b.patch ? face : b.patch.faceCount)) - 1;
    if ((a.bounds.renewedFaces >> face & 1) == 0) others &= b.bounds.renewedFaces;
    if (others == 0) continue;

    const Sweeps& own = sweepsOf(a)[batch];
    const Sweeps* const theirs = sweepsOf(b);
    const Vec3x4 lower[] = {Vec3x4(laneAt(own.lower[0], lane)), Vec3x4(laneAt(own.lower[1], lane))};
    const Vec3x4 upper[] = {Vec3x4(laneAt(own.upper[0], lane)), Vec3x4(laneAt(own.upper[1], lane))};
    int near = 0;
    for (int i = 0; i < batchCount; ++i) {
      const Vec3x4 gaps = max(min(theirs[i].lower[0] - upper[0], theirs[i].lower[1] - upper[1]),
                              min(lower[0] - theirs[i].upper[0], lower[1] - theirs[i].upper[1]));
      int lanes = bits(maxComponent(gaps) < distance);
      if (lanes != 0 && areNeighbors) {
        const Float4 atRest = lengthSquared(theirs[i].restCenter - Vec3x4(laneAt(own.restCenter, lane)));
        const Vec3x4 offset = theirs[i].center[0] - Vec3x4(laneAt(own.center[0], lane));
        const Vec3x4 move = theirs[i].center[1] - Vec3x4(laneAt(own.center[1], lane)) - offset;
        const Float4 least =
            lengthSquared(offset - move * clamp(dot(offset, move) / (lengthSquared(move) + tiny), -1, 0));
        lanes &= bits(atRest - least > approachShare * min(atRest, approachWidths * laneAt(own.widthSquared, lane)));
      }
      near |= lanes << (laneCount * i);
    }
    for (others &= near; others != 0;) addFeatures(a, face, b, popLane(others));
  }
}

ENGINE_INLINE bool SurfaceSearch::mayTouch(const Surface& a, const Surface& b, PatchPair patches) {
  const PatchView first = viewOf(a, patches.a), second = viewOf(b, patches.b);
  if ((first.bounds.renewedFaces | second.bounds.renewedFaces) == 0) return false;
  if (&a != &b || (first.bounds.isFolded && second.bounds.isFolded)) return true;
  return !contains(first.patch.neighbors, patches.b) &&
         (!contains(first.patch.outskirts, patches.b) || formFold(first, second));
}

// Both trees are descended at once. Within one tree, a node meets itself, and each two of its children meet once.
void SurfaceSearch::descend(const Surface& a, int32_t childA, const Surface& b, int32_t childB) {
  const auto meet = [&](int32_t first, int32_t second) {
    if (first >= 0 || second >= 0) return descend(a, first, b, second);
    if (mayTouch(a, b, {~first, ~second})) patchPairs_.push({~first, ~second});
  };
  if (patchPairs_.size() > maxOverlaps * int64_t(a.patches.size() + b.patches.size())) return;
  if (childA < 0 || childB < 0) {
    const TreeNode& node = nodes_[childA < 0 ? b.firstNode + childB : a.firstNode + childA];
    const Aabb box = bounds_[childA < 0 ? a.firstPatch + ~childA : b.firstPatch + ~childB].sweep.unpack();
    for (int lanes = node.overlappingLanes(Vec3x4(box.lower), Vec3x4(box.upper)); lanes != 0;) {
      const int32_t child = node.children[popLane(lanes)];
      meet(childA < 0 ? childA : child, childA < 0 ? child : childB);
    }
    return;
  }
  const TreeNode &nodeA = nodes_[a.firstNode + childA], &nodeB = nodes_[b.firstNode + childB];
  int pairs = 0;
  for (int i = 0; i < laneCount; ++i) {
    const auto& sides = nodeA.sides;
    pairs |= nodeB.overlappingLanes({sides[0][i], sides[1][i], sides[2][i]}, {sides[3][i], sides[4][i], sides[5][i]})
             << (laneCount * i);
  }
  constexpr int lowerTriangle = 0b1111'0111'0011'0001;
  for (pairs &= &nodeA == &nodeB ? lowerTriangle : -1; pairs != 0;) {
    const int pair = popLane(pairs);
    meet(nodeA.children[pair / laneCount], nodeB.children[pair % laneCount]);
  }
}

std::span<const SurfaceSearch::PatchPair> SurfaceSearch::findPatchPairs(const Surface& a, const Surface& b) {
  patchPairs_.clear();
  descend(a, 0, b, 0);
  return patchPairs_.span();
}

}  // namespace engine::particles
