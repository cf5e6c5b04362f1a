// The passes over particles and links. pins.cpp has what concerns bodies.
#include "particles/cloth.h"

namespace engine::particles {
namespace {

/// In fours.
constexpr int linkGrain = 512;
/// Of their distance at rest: particles that are near each other in the cloth itself may come this much nearer.
constexpr float puckerShare = 0.8F;
/// All of a particle's overlaps are undone at once, so each gets only this share.
constexpr float selfShare = 0.5F;

/// Finds the multiples of their spans that links pull with.
class LinkPull {
 public:
  // V8 makes a constant anew in each turn of a loop, and keeps a variable in a register.
  explicit LinkPull(float substep) : perSubstepSquared_(1 / square(substep)), least_(tiny * substep) {}

  ENGINE_INLINE Float4 operator()(const LinksLayout& four, Float4 length) const {
    const Float4 give = four.inverseMassA + four.inverseMassB + four.compliance * perSubstepSquared_;
    return (length - four.restLength) / (length * give + least_);
  }

 private:
  Float4 perSubstepSquared_, least_;
};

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
  if (holds_.size() != int(pins.size()) || !accelerations_.resize(swarm_.count) ||
      !quartets_.resize((swarm_.count + laneCount - 1) / laneCount)) {
    return false;
  }
  pullsBodies_ = false;
  for (int i = 0; i < holds_.size(); ++i) {
    holds_[i].proxy = &obstacles_.proxies[obstacles_.proxyOf(pins[size_t(i)].body)];
    pullsBodies_ |= holds_[i].proxy->isMovable;
  }

  const ClothLayout& cloth = swarm_.system->cloth;
  if (cloth.skinDrag > 0) sumNormals(swarm_.column<Id>(Column::triangles), swarm_.positions, accelerations_.span());
  swarm_.jobs.forEachRange({0, swarm_.count}, lightGrain, [&](Range particles, int) { blow(particles); });
  return cloth.selfDistance == 0 || grid_.prepare(swarm_);
}

// Only the lengths are worked out across lanes. The corrections stay in rows, which saves transposing them back.
[[gnu::noinline]] void Cloth::solveLinks(std::span<const LinksLayout> links) const {
  Float4* const rows = swarm_.positions;
  const LinkPull pullOf(swarm_.substep);
  struct Work {
    Float4 spans[laneCount];
    Float4 length, pull;
  };
  const auto measure = [&](const LinksLayout& four, Work& work) {
    work.length =
        sqrt(squaredLengths([&](int i) { return work.spans[i] = rowAt(rows, four.b[i]) - rowAt(rows, four.a[i]); }));
  };
  const auto weigh = [&](const LinksLayout& four, Work& work) { work.pull = pullOf(four, work.length); };
  const auto correct = [&](const LinksLayout& four, const Work& work) {
    const auto move = [&](int i, Float4 shareA, Float4 shareB) {
      const Float4 span = work.spans[i];
      rowAt(rows, four.a[i]) += span * shareA;
      rowAt(rows, four.b[i]) -= span * shareB;
    };
    forEachLane(move, work.pull * four.inverseMassA, work.pull * four.inverseMassB);
  };
  inStages<Work>(links, measure, weigh, correct);
}

// A quartet is three rows, and is named by its first particle.
[[gnu::noinline]] void Cloth::solveQuartetLinks(std::span<const LinksLayout> links) {
  const auto quartetAt = [rows = &quartets_[0].x](RowOffset first) -> Vec3x4& {
    return reinterpret_cast<Vec3x4&>(rowAt(rows, 3 * first));
  };
  const LinkPull pullOf(swarm_.substep);
  const auto measure = [&](const LinksLayout& four, Float4& work) {
    work = length(quartetAt(four.b[0]) - quartetAt(four.a[0]));
  };
  const auto weigh = [&](const LinksLayout& four, Float4& work) { work = pullOf(four, work); };
  const auto correct = [&](const LinksLayout& four, Float4 pull) {
    Vec3x4 &endA = quartetAt(four.a[0]), &endB = quartetAt(four.b[0]);
    const Vec3x4 a = endA, b = endB, span = b - a;
    const Float4 shareA = pull * four.inverseMassA, shareB = pull * four.inverseMassB;
    endA = a + span * shareA;
    endB = b - span * shareB;
  };
  inStages<Float4>(links, measure, weigh, correct);
}

[[gnu::noinline]] void Cloth::transposeQuartets(Range quartets, bool back) {
  const int apart = quartets_.size();
  Float4* first = swarm_.positions + quartets.begin;
  for (Vec3x4& quartet : partOf(quartets_.span(), quartets)) {
    if (back) {
      scatter({quartet, 0}, [&](int i, Float4 row) { first[i * apart] = row; });
    } else {
      quartet = gather([&](int i) { return first[i * apart]; }).xyz;
    }
    ++first;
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
    forEachLane([&](int i, Float4 share) { positions[first + i] -= spans[i] * share; }, excess);
  }
}

[[gnu::cold]] void Cloth::keepApart(float distance) {
  if (swarm_.needsNeighbours(distance)) grid_.build(swarm_, 2 * distance);
  grid_.copy(swarm_, swarm_.column<Float4>(Column::restShape).data());
  const FixedPoint fixed(distance);
  swarm_.jobs.forEachRange(grid_.blocks(), 1, [&](Range blocks, int worker) {
    const Float4 *positions = grid_.positions(), *restShape = grid_.others();
    Int4* const pushes = grid_.tally().sheetOf(worker);
    grid_.forEachPair(blocks, [&](int a, int b) {
      const Float4 span = positions[a] - positions[b];
      const float gapSquared = dotRows(span, span);
      if (gapSquared >= square(distance)) return;
      const Float4 restSpan = restShape[a] - restShape[b];
      const float least = min(distance, puckerShare * sqrt(dotRows(restSpan, restSpan)));
      if (gapSquared >= square(least)) return;
      const float giveA = swarm_.traits[grid_.particleAt(a)].inverseMass;
      const float giveB = swarm_.traits[grid_.particleAt(b)].inverseMass;
      const Float4 push = span * (least / (sqrt(gapSquared) + slop * distance) - 1);
      pushes[a] += fixed(push * (giveA / (giveA + giveB + tiny)));
      pushes[b] -= fixed(push * (giveB / (giveA + giveB + tiny)));
    });
  });
  swarm_.jobs.forEachRange({0, swarm_.count}, lightGrain, [&](Range ranks, int) {
    for (int rank = ranks.begin; rank < ranks.end; ++rank) {
      swarm_.positions[grid_.particleAt(rank)] += grid_.tally().take(rank) * (fixed.step() * selfShare);
    }
  });
}

void Cloth::relax() {
  const Jobs& jobs = swarm_.jobs;
  placePins();

  const LinksLayout* links = swarm_.column<LinksLayout>(Column::links).data();
  const ClothLayout& cloth = swarm_.system->cloth;
  int begin = 0, color = 0;
  bool inQuartets = false;
  for (const int end : swarm_.column<int>(Column::colorEnds)) {
    const auto transposeAt = [&](int boundary) {
      if (color != boundary || cloth.firstQuartetColor == cloth.endQuartetColor) return;
      jobs.forEachRange({0, quartets_.size()}, lightGrain,
                        [&](Range range, int) { transposeQuartets(range, inQuartets); });
      inQuartets = !inQuartets;
    };
    transposeAt(cloth.firstQuartetColor);
    jobs.forEachRange({std::exchange(begin, end), end}, linkGrain, [&](Range range, int) {
      const std::span<const LinksLayout> some(links + range.begin, links + range.end);
      inQuartets ? solveQuartetLinks(some) : solveLinks(some);
    });
    ++color;
    transposeAt(cloth.endQuartetColor);
  }

  if (cloth.selfDistance > 0) keepApart(cloth.selfDistance);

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
