#include "particles/surface_collisions.h"

#include <algorithm>

#include "base/memory.h"
#include "particles/contact.h"

namespace engine::particles {
namespace {

/// Features that are close in the rest shape keep only this share of their distance at rest.
constexpr float restDistanceShare = 0.4F;
/// A pair that is too close recovers this share of its distance in a substep. It is quick, since contacts with bodies
/// are solved later and press layers together again.
constexpr float recoveryShare = 0.25F;
/// A correction of more than this share of the distance between surfaces calls for another pass.
constexpr float largeCorrection = 0.25F;
/// A pair that is nearer than this share of the distance between surfaces is tight.
constexpr float tightShare = 0.6F;
/// The passes of a substep that solve the pairs, and the most in all. The later ones halt each pair that has lost
/// `haltingDepth` of its distance.
constexpr int solvingPasses = 4, maxPasses = 24;
constexpr float haltingDepth = 0.75F;
/// The most steps of conservative advancement.
constexpr int maxAdvances = 4;
/// About this many pairs of features are found before they are measured, so that they stay in the cache.
constexpr int pairsAtOnce = 512;
/// The most pairs for each patch in the set. Cloth that is piled many layers deep has a tenth as many.
constexpr int maxPairsPerPatch = 4096;

/// The particles of four pairs, and their last lanes.
struct Points {
  Vec3x4 at[4];
  Float4 last[4];

  ENGINE_INLINE Points(const Float4* rows, const FeaturePair* pairs, Id firstParticle = 0) {
    for (int i = 0; i < 4; ++i) {
      const Rows gathered = gather([&](int lane) { return rows[pairs[lane].particles[i] - firstParticle]; });
      at[i] = gathered.xyz;
      last[i] = gathered.w;
    }
  }
};

/// Returns the least value of the first feature's particles, less the greatest of the second's.
template <class Value>
ENGINE_INLINE Float4 gapOf(PairKind kind, Value&& valueOf) {
  const Float4 first = valueOf(0), second = valueOf(1), others = max(valueOf(2), valueOf(3));
  return kind == PairKind::vertexFace ? first - max(second, others) : min(first, second) - others;
}

}  // namespace

void SurfaceCollisions::clear() {
  set_.clear();
  batches_.clear();
  leastDistance_ = infinity;
}

bool SurfaceCollisions::add(StepContext& context) {
  leastDistance_ = min(leastDistance_, context.system->cloth.surfaceDistance);
  return set_.add(context);
}

bool SurfaceCollisions::prepare(std::span<const MemberPair> pairs, bool hasObstacles) {
  isDisturbed_ = hasObstacles || !pairs.empty();
  surfacePairs_ = pairs;
  // Halting must not stop cloth in mid-air, nor carry it into a body.
  haltedMove_ = 0;
  if (!hasObstacles && !set_.surfaces.empty())
    haltedMove_ = set_.surfaces[0].context->meanVelocity * set_.surfaces[0].context->substep;
  return search_.reserve();
}

void SurfaceCollisions::add(PairKind kind, const FeaturePair& pair, float distance, float friction) {
  OpenBatch& open = open_[int(kind) - 1];
  if (open.count == laneCount) {
    if (!batches_.push({{pair, pair, pair, pair}, 0, 0, kind})) return;
    open = {batches_.size() - 1, 0};
  }
  PairBatch& batch = batches_[open.index];
  batch.pairs[open.count] = pair;
  batch.distance.set(open.count, distance);
  batch.friction.set(open.count++, friction);
}

// A plane that separates a pair at both ends of a straight move separates it throughout.
ENGINE_PARTICLE_KERNEL void SurfaceCollisions::keepNear(PairKind kind, Array<FeaturePair>& pairs, const Surface& a,
                                                        const Surface& b) {
  const float friction = sqrt(a.context->system->collision.friction * b.context->system->collision.friction);
  const int count = pairs.size();
  if (count == 0 || !pairs.extend(count + laneCount - 1, FeaturePair(pairs[0]))) return pairs.clear();
  for (int first = 0; first < count; first += laneCount) {
    const FeaturePair* const four = &pairs[first];
    const Points starts(set_.starts.data(), four), ends(set_.ends.data(), four);
    const Proximity now = proximityOf(kind, starts.at);
    const Float4 allowance = gapOf(kind, [&](int i) { return i < int(kind) ? -ends.last[i] : ends.last[i]; });
    const Float4 least = min(now.distance, gapOf(kind, [&](int i) { return dot(now.normal, ends.at[i]); })) + allowance;
    Float4 distance = max(a.distance(), b.distance());
    if (&a == &b && any(least < distance)) {
      const Points rest(a.restShape, four, a.firstParticle);
      distance = min(distance, restDistanceShare * proximityOf(kind, rest.at).distance);
    }
    for (int near = bits((least < distance) & (distance > 0)) & ((1 << min(count - first, laneCount)) - 1);
         near != 0;) {
      const int lane = popLane(near);
      add(kind, four[lane], laneAt(distance, lane), friction);
    }
  }
  pairs.clear();
}

void SurfaceCollisions::findPairs(const Surface& a, const Surface& b) {
  const int64_t maxBatches = int64_t(set_.patchCount) * (maxPairsPerPatch / laneCount);
  const auto keepFound = [&] {
    keepNear(PairKind::vertexFace, search_.vertexFaces, a, b);
    keepNear(PairKind::edgeEdge, search_.edgeEdges, a, b);
  };
  for (const SurfaceSearch::PatchPair patches : search_.findPatchPairs(a, b)) {
    if (batches_.size() >= maxBatches) break;
    search_.findFeaturePairs(a, b, patches);
    if (search_.edgeEdges.size() + search_.vertexFaces.size() > pairsAtOnce) keepFound();
  }
  keepFound();
}

bool SurfaceCollisions::findPairs(bool isForAll) {
  const int failures = memory::failureCount();
  if (isForAll) batches_.clear();
  set_.forecast(isForAll);
  search_.refit(isForAll);
  std::swap(batches_, oldBatches_);
  batches_.clear();
  open_[0].count = open_[1].count = laneCount;
  for (const PairBatch& batch : oldBatches_) {
    for (int lane = 0; lane < laneCount && laneAt(batch.distance, lane) > 0; ++lane) {
      if (!batch.pairs[lane].isRenewed(set_))
        add(batch.kind, batch.pairs[lane], laneAt(batch.distance, lane), laneAt(batch.friction, lane));
    }
  }
  for (const Surface& surface : set_.surfaces) {
    if (surface.restShape != nullptr) findPairs(surface, surface);
  }
  for (const auto [a, b] : surfacePairs_) findPairs(set_.surfaces[a], set_.surfaces[b]);
  if (memory::failureCount() == failures) return true;
  set_.haltAll();
  return false;
}

void SurfaceCollisions::halt(const FeaturePair& pair, int pass) {
  for (const Id particle : pair.particles) {
    Float4& position = set_.positions[particle];
    const Float4 halted = shuffle<0, 1, 2, 7>(set_.starts[particle] + haltedMove_, position);
    if (position[3] == 0 || all(position == halted)) continue;
    position = halted;
    set_.duePasses[particle] = uint8_t(pass + 1);
    hasMoved_ = true;
  }
}

// The closest points are found four pairs at a time, and the pairs that touch are then solved one by one, since they
// share particles. A pair that moves far is first advanced to where it comes close, so that a feature which passes
// beside another is not stopped by the plane that was between them at the start.
ENGINE_PARTICLE_KERNEL void SurfaceCollisions::solve(const PairBatch& batch, int pass) {
  Float4* const positions = set_.positions.data();
  const Float4* const starts = set_.starts.data();
  const PairKind kind = batch.kind;
  const Points from(starts, batch.pairs), to(positions, batch.pairs);
  Proximity closest = proximityOf(kind, from.at);
  const Float4 startDistance = closest.distance;
  const Float4 target = min(batch.distance, startDistance + recoveryShare * (batch.distance - startDistance));
  const auto mayTouch = [&] { return gapOf(kind, [&](int i) { return dot(closest.normal, to.at[i]); }) < target; };
  // Any move may close a tight pair, so it is looked at again in the next pass.
  for (int tight = bits((startDistance < tightShare * leastDistance_) & (target > 0)); tight != 0;)
    set_.duePasses[batch.pairs[popLane(tight)].particles[0]] = uint8_t(pass + 1);
  // Features that cross have no side to be kept on.
  Mask4 touches = mayTouch() & (startDistance > onSurface);
  if (!any(touches)) return;

  Vec3x4 moves[4];
  for (int i = 0; i < 4; ++i) moves[i] = to.at[i] - from.at[i];
  const Float4 travel = max(lengthSquared(moves[0] - moves[2]), lengthSquared(moves[1] - moves[3]));
  Mask4 advances = touches & (travel > square(shortMove * batch.distance));
  Float4 time = 0;
  for (int advance = 0; advance < maxAdvances && any(advances); ++advance) {
    const Float4 closing = max(-gapOf(kind, [&](int i) { return dot(closest.normal, moves[i]); }), tiny);
    time = min(time + keep(advances, (closest.distance - min(target, closest.distance) / 2) / closing), 1);
    Vec3x4 points[4];
    for (int i = 0; i < 4; ++i) points[i] = from.at[i] + moves[i] * time;
    closest = proximityOf(kind, points);
    touches = touches & mayTouch();
    advances = advances & touches & (time < 1) & (closest.distance > target);
  }

  Vec3x4 offset{};
  for (int i = 0; i < 4; ++i) offset += to.at[i] * closest.weights[i];
  for (int lanes = bits(touches & (dot(closest.normal, offset) < target)); lanes != 0;) {
    const int lane = popLane(lanes);
    const Id* const particles = batch.pairs[lane].particles;
    ContactPoint<4> point;
    Float4 end = 0, start = 0;
    for (int i = 0; i < 4; ++i) {
      const float weight = laneAt(closest.weights[i], lane);
      point.set(i, weight, positions[particles[i]][3]);
      end += positions[particles[i]] * weight;
      start += starts[particles[i]] * weight;
    }
    const Vec3 normal = laneAt(closest.normal, lane);
    const float depth = laneAt(target, lane) - dot(normal, xyz(end));
    if (depth <= 0 || point.inverseMass() == 0) continue;
    if (pass >= solvingPasses) {
      if (depth > haltingDepth * laneAt(target, lane)) halt(batch.pairs[lane], pass);
      continue;
    }
    const Vec3 correction = normal * depth + frictionOf(xyz(end - start), normal, laneAt(batch.friction, lane) * depth);
    const Float4 impulse = pack(correction / point.inverseMass());
    for (int i = 0; i < 4; ++i) positions[particles[i]] += impulse * point.responses[i];
    for (int i = 0; i < 4 && depth > largeCorrection * leastDistance_; ++i)
      set_.duePasses[particles[i]] = uint8_t(pass + 1);
    hasMoved_ = true;
  }
}

bool SurfaceCollisions::solve(int pass) {
  if (set_.surfaces.empty() || pass == maxPasses) return false;
  const bool hasExpired = set_.hasExpired();
  if (hasExpired && !findPairs(true)) return false;
  // Smooth cloth that is left alone does not fold up before the horizon.
  if (batches_.empty() && (hasExpired || !isDisturbed_)) return false;

  if (set_.load(pass, largeCorrection * leastDistance_) && !findPairs(false)) return false;
  hasMoved_ = false;
  const auto isDue = [&](const FeaturePair& pair) {
    return std::ranges::any_of(pair.particles, [&](Id particle) { return set_.duePasses[particle] >= pass; });
  };
  for (const PairBatch& batch : batches_) {
    if (std::ranges::any_of(batch.pairs, isDue)) solve(batch, pass);
  }
  if (hasMoved_) set_.store();
  return hasMoved_;
}

}  // namespace engine::particles
