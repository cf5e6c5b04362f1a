// The passes over particles and links. pins.cpp has what concerns bodies.
#include "particles/cloth.h"

namespace engine::particles {
namespace {

/// In fours.
constexpr int linkGrain = 512;
/// In fours: as many as keep their scratch in the nearest cache.
constexpr int linkBlock = 32;
/// Of their distance at rest: particles that are near each other in the cloth itself may come this much nearer.
constexpr float puckerShare = 0.8F;
/// All of a particle's overlaps are undone at once, so each gets only this share.
constexpr float selfShare = 0.5F;

/// Calls `visit(lane, value)` with each lane's number in all lanes.
template <class Visit>
ENGINE_INLINE void forEachLane(Float4 values, Visit&& visit) {
  visit(0, splat<0>(values));
  visit(1, splat<1>(values));
  visit(2, splat<2>(values));
  visit(3, splat<3>(values));
}

}  // namespace

[[gnu::noinline]] void sumNormals(std::span<const Id> triangles, const Float4* positions, std::span<Float4> normals) {
  std::memset(static_cast<void*>(normals.data()), 0, normals.size_bytes());
  for (size_t i = 0; i < triangles.size(); i += 3) {
    const Id* corners = &triangles[i];
    const Float4 u = positions[corners[1]] - positions[corners[0]];
    const Float4 v = positions[corners[2]] - positions[corners[0]];
    const Float4 normal = shuffle<1, 2, 0, 3>(u * shuffle<1, 2, 0, 3>(v) - shuffle<1, 2, 0, 3>(u) * v);
    for (int corner = 0; corner < 3; ++corner) normals[size_t(corners[corner])] += normal;
  }
}

// Each force is taken as it will be at the end of the step, so that none can overshoot.
[[gnu::noinline]] void Cloth::blow(Range particles) {
  const ClothLayout& cloth = swarm_.system->cloth;
  const auto implicit = [&](Float4 rate) { return rate / (1 + rate * swarm_.timestep); };
  const Float4 damping = implicit(cloth.damping);
  for (Id i = particles.begin; i < particles.end; ++i) {
    Float4 acceleration = (swarm_.meanVelocity - swarm_.velocities[i]) * damping;
    if (cloth.skinDrag > 0) {
      const Float4 wind = pack(cloth.wind) - swarm_.velocities[i];
      const Float4 speed = sqrt(sumAcross(wind * wind));
      const Float4 normal = accelerations_[i];
      const Float4 across = normal * (sumAcross(normal * wind) / (sumAcross(normal * normal) + tiny));
      const Float4 skinRate = implicit(speed * cloth.skinDrag);
      acceleration += (wind - across) * skinRate + across * implicit(speed * (cloth.faceDrag + cloth.skinDrag));
    }
    accelerations_[i] = acceleration;
  }
}

bool Cloth::prepare() {
  const std::span<const PinLayout> pins = swarm_.column<PinLayout>(Column::pins);
  if (holds_.size() != int(pins.size()) || !accelerations_.resize(swarm_.count)) return false;
  pullsBodies_ = false;
  for (int i = 0; i < holds_.size(); ++i) {
    holds_[i].proxy = &obstacles_.proxies[obstacles_.proxyOf(pins[size_t(i)].body)];
    pullsBodies_ |= holds_[i].proxy->isMovable;
  }

  const ClothLayout& cloth = swarm_.system->cloth;
  if (cloth.skinDrag > 0) sumNormals(swarm_.column<Id>(Column::triangles), swarm_.positions, accelerations_.span());
  swarm_.jobs.forEachRange({0, swarm_.count}, lightGrain, [&](Range particles, int) { blow(particles); });
  return cloth.selfDistance == 0 || grid_.reserve(swarm_.count);
}

// Only the lengths are worked out across lanes. The corrections stay in rows, which saves transposing them back.
// In one loop, the processor would spend most of its time waiting for the root and the division, so there are three.
[[gnu::noinline]] void Cloth::solveLinks(const LinksLayout* links, Range range) const {
  char* const rows = reinterpret_cast<char*>(swarm_.positions);
  const auto rowAt = [&](uint32_t offset) -> Float4& { return *reinterpret_cast<Float4*>(rows + offset); };
  const Float4 perSubstepSquared = 1 / square(swarm_.substep);
  // V8 makes a constant anew in each turn of a loop, and keeps a variable in a register.
  const Float4 least = tiny * swarm_.substep;
  struct Work {
    Float4 spans[laneCount];
    Float4 squared;
    float sharesA[laneCount], sharesB[laneCount];
  };
  Work block[linkBlock];

  for (int first = range.begin; first < range.end; first += linkBlock) {
    const auto forEachFour = [&](auto&& visit) {
      const LinksLayout* four = links + first;
      for (Work& work : std::span(block, size_t(min(linkBlock, range.end - first)))) visit(*four++, work);
    };
    forEachFour([&](const LinksLayout& four, Work& work) {
      work.squared = squaredLengths([&](int i) { return work.spans[i] = rowAt(four.b[i]) - rowAt(four.a[i]); });
    });
    forEachFour([&](const LinksLayout& four, Work& work) {
      const Float4 length = sqrt(work.squared);
      const Float4 give = four.inverseMassA + four.inverseMassB + four.compliance * perSubstepSquared;
      const Float4 pull = (length - four.restLength) / (length * give + least);
      (pull * four.inverseMassA).store(work.sharesA);
      (pull * four.inverseMassB).store(work.sharesB);
    });
    forEachFour([&](const LinksLayout& four, const Work& work) {
      for (int i = 0; i < laneCount; ++i) {
        const Float4 span = work.spans[i];
        rowAt(four.a[i]) += span * work.sharesA[i];
        rowAt(four.b[i]) -= span * work.sharesB[i];
      }
    });
  }
}

// The columns are filled up to a multiple of four with particles whose tethers are endless.
[[gnu::noinline]] void Cloth::pullTethers(const TetherLayout* tethers, Range particles) const {
  Float4* const positions = swarm_.positions;
  const Hold* const holds = holds_.data();
  for (Id first = particles.begin; first < particles.end; first += laneCount) {
    const TetherLayout* four = tethers + first;
    Float4 spans[laneCount];
    const Float4 squared =
        squaredLengths([&](int i) { return spans[i] = positions[first + i] - holds[four[i].pin].point; });
    const Float4 limit = shuffle<1, 3, 5, 7>(loadRow(four[0]), loadRow(four[2]));
    const Mask4 isTaut = squared > limit * limit;
    if (!any(isTaut)) continue;
    const Float4 length = sqrt(squared);
    const Float4 excess = keep(isTaut, (length - limit) / length);
    forEachLane(excess, [&](int i, Float4 share) { positions[first + i] -= spans[i] * share; });
  }
}

[[gnu::noinline]] void Cloth::keepApart(Range ranks) {
  const Twin* twins = grid_.twins();
  const float distance = swarm_.system->cloth.selfDistance;
  for (int rank = ranks.begin; rank < ranks.end; ++rank) {
    const Twin& own = twins[rank];
    Float4 push = 0;
    for (const uint32_t offset : grid_.neighboursOf(rank)) {
      const Twin& other = twinAt(twins, offset);
      const Float4 span = own.position - other.position;
      const float gapSquared = dotRows(span, span);
      if (gapSquared >= square(distance)) continue;
      const Float4 restSpan = own.other - other.other;
      const float least = min(distance, puckerShare * sqrt(dotRows(restSpan, restSpan)));
      if (gapSquared >= square(least)) continue;
      const float ownGive = swarm_.traits[grid_.particleAt(rank)].inverseMass;
      const float give = ownGive + swarm_.traits[grid_.particleAt(int(&other - twins))].inverseMass;
      push += span * ((least / (sqrt(gapSquared) + slop * distance) - 1) * ownGive / (give + tiny));
    }
    swarm_.positions[grid_.particleAt(rank)] += push * selfShare;
  }
}

void Cloth::relax() {
  const Jobs& jobs = swarm_.jobs;
  placePins();

  const LinksLayout* links = swarm_.column<LinksLayout>(Column::links).data();
  int begin = 0;
  for (const int end : swarm_.column<int>(Column::colorEnds)) {
    jobs.forEachRange({std::exchange(begin, end), end}, linkGrain, [&](Range range, int) { solveLinks(links, range); });
  }

  if (const float distance = swarm_.system->cloth.selfDistance; distance > 0) {
    if (swarm_.needsNeighbours(distance)) grid_.build(swarm_, 2 * distance);
    grid_.copy(swarm_, swarm_.column<Float4>(Column::restShape).data());
    jobs.forEachRange({0, swarm_.count}, heavyGrain, [&](Range ranks, int) { keepApart(ranks); });
  }

  holdPins();
  const std::span<const TetherLayout> tethers = swarm_.column<TetherLayout>(Column::tethers);
  if (tethers.empty()) return;
  if (pullsBodies_) {
    pullTethersOnBodies(tethers.data());
  } else {
    jobs.forEachRange({0, swarm_.count}, lightGrain,
                      [&](Range particles, int) { pullTethers(tethers.data(), particles); });
  }
}

}  // namespace engine::particles
