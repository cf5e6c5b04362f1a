// The kernels that pass over a cloth's particles and constraints. Those that involve bodies are in pins.cpp.
#include "particles/cloth.h"

namespace engine::particles {
namespace {

/// The least number of constraint batches that is worth giving to a thread.
constexpr int batchGrain = 512;
/// Particles that are close in the rest shape collide only below this share of their distance at rest.
constexpr float restDistanceShare = 0.8F;
/// All of a particle's overlaps are resolved at once, so each is resolved by only this share.
constexpr float selfCollisionRelaxation = 0.5F;

/// The XPBD distance constraint, for both stretching and bending (Macklin et al. 2019). With d = xB - xA, rest length
/// L, inverse masses w, compliance α and substep h:
///
///   C = |d| - L        s = C / (|d| (wA + wB + α / h²))        xA += wA s d        xB -= wB s d
///
/// This returns s, which is the Lagrange multiplier over -|d|, for four constraints.
class DistanceMultiplier {
 public:
  // The epsilon depends on the substep so that it is a variable. V8 keeps a variable in a register, but rebuilds a SIMD
  // constant in each iteration of a loop.
  explicit DistanceMultiplier(float substep) : perSubstepSquared_(1 / square(substep)), epsilon_(tiny * substep) {}

  ENGINE_INLINE Float4 operator()(const DistanceBatch& batch, Float4 length) const {
    const Float4 inverseMass = batch.inverseMassA + batch.inverseMassB + batch.compliance * perSubstepSquared_;
    return (length - batch.restLength) / (length * inverseMass + epsilon_);
  }

 private:
  Float4 perSubstepSquared_, epsilon_;
};

}  // namespace

ENGINE_PARTICLE_KERNEL void sumNormals(std::span<const Id> triangles, const Float4* positions,
                                       std::span<Float4> normals) {
  std::memset(static_cast<void*>(normals.data()), 0, normals.size_bytes());
  for (size_t i = 0; i < triangles.size(); i += 3) {
    const Id* corners = &triangles[i];
    const Float4 u = positions[corners[1]] - positions[corners[0]];
    const Float4 v = positions[corners[2]] - positions[corners[0]];
    const Float4 normal = shuffle<1, 2, 0, 3>(u * shuffle<1, 2, 0, 3>(v) - shuffle<1, 2, 0, 3>(u) * v);
    for (int corner = 0; corner < 3; ++corner) normals[size_t(corners[corner])] += normal;
  }
}

// Computes damping and aerodynamic drag. With u = wind - v the velocity of the air past a particle, and un the part of
// u along the particle's normal, drag is quadratic in speed:
//
//   a = k(damping) (mean velocity - v) + k(skinDrag |u|) (u - un) + k((normalDrag + skinDrag) |u|) un
//
// k(r) = r / (1 + r dt) integrates a rate r by implicit Euler, so that no force can overshoot within the step.
ENGINE_PARTICLE_KERNEL void Cloth::computeAccelerations(Range particles) {
  const ClothSettings& cloth = context_.system->cloth;
  const auto implicit = [&](Float4 rate) { return rate / (1 + rate * context_.timestep); };
  const Float4 damping = implicit(cloth.damping);
  for (Id i = particles.begin; i < particles.end; ++i) {
    Float4 acceleration = (context_.meanVelocity - context_.velocities[i]) * damping;
    if (cloth.hasAir) {
      const Float4 wind = pack(cloth.wind) - context_.velocities[i];
      const Float4 speed = sqrt(sumAcross(wind * wind));
      const Float4 normal = accelerations_[i];
      const Float4 normalWind = normal * (sumAcross(normal * wind) / (sumAcross(normal * normal) + tiny));
      const Float4 skinRate = implicit(speed * cloth.skinDrag);
      acceleration +=
          (wind - normalWind) * skinRate + normalWind * implicit(speed * (cloth.normalDrag + cloth.skinDrag));
    }
    accelerations_[i] = acceleration;
  }
}

bool Cloth::prepare() {
  const std::span<const Pin> pins = context_.column<Pin>(Column::pins);
  if (attachments_.size() != int(pins.size()) || !accelerations_.resize(context_.count) ||
      !soaBlocks_.resize((context_.count + laneCount - 1) / laneCount)) {
    return false;
  }
  pullsBodies_ = false;
  for (int i = 0; i < attachments_.size(); ++i) {
    attachments_[i].proxy = &obstacles_.proxies[obstacles_.proxyOf(pins[size_t(i)].body)];
    pullsBodies_ |= attachments_[i].proxy->isMovable;
  }

  const ClothSettings& cloth = context_.system->cloth;
  // The accelerations hold the normals until computeAccelerations() replaces them.
  if (cloth.hasAir) sumNormals(context_.column<Id>(Column::triangles), context_.positions, accelerations_.span());
  context_.jobs.forEachRange({0, context_.count}, lightGrain,
                             [&](Range particles, int) { computeAccelerations(particles); });
  return cloth.selfDistance == 0 || grid_.prepare(context_);
}

// Solves batches of any four distance constraints. Only the lengths are computed across lanes. The corrections stay in
// rows, which saves transposing them back.
ENGINE_PARTICLE_KERNEL void Cloth::solveDistances(std::span<const DistanceBatch> constraints) const {
  Float4* const rows = context_.positions;
  const DistanceMultiplier multiplierOf(context_.substep);
  struct Work {
    Float4 deltas[laneCount];
    Float4 length, multiplier;
  };
  const auto measure = [&](const DistanceBatch& batch, Work& work) {
    work.length =
        sqrt(squaredLengths([&](int i) { return work.deltas[i] = rowAt(rows, batch.b[i]) - rowAt(rows, batch.a[i]); }));
  };
  const auto solve = [&](const DistanceBatch& batch, Work& work) {
    work.multiplier = multiplierOf(batch, work.length);
  };
  const auto correct = [&](const DistanceBatch& batch, const Work& work) {
    const auto move = [&](int i, Float4 shareA, Float4 shareB) {
      const Float4 delta = work.deltas[i];
      rowAt(rows, batch.a[i]) += delta * shareA;
      rowAt(rows, batch.b[i]) -= delta * shareB;
    };
    forEachLane(move, work.multiplier * batch.inverseMassA, work.multiplier * batch.inverseMassB);
  };
  inStages<Work>(constraints, measure, solve, correct);
}

// Solves batches that join one SoA block to another. A block takes three rows, and has the index of its first particle.
ENGINE_PARTICLE_KERNEL void Cloth::solveSoaDistances(std::span<const DistanceBatch> constraints) {
  const auto blockAt = [rows = &soaBlocks_[0].x](RowOffset first) -> Vec3x4& {
    return reinterpret_cast<Vec3x4&>(rowAt(rows, 3 * first));
  };
  const DistanceMultiplier multiplierOf(context_.substep);
  const auto measure = [&](const DistanceBatch& batch, Float4& work) {
    work = length(blockAt(batch.b[0]) - blockAt(batch.a[0]));
  };
  const auto solve = [&](const DistanceBatch& batch, Float4& work) { work = multiplierOf(batch, work); };
  const auto correct = [&](const DistanceBatch& batch, Float4 multiplier) {
    Vec3x4 &endA = blockAt(batch.a[0]), &endB = blockAt(batch.b[0]);
    const Vec3x4 a = endA, b = endB, delta = b - a;
    const Float4 shareA = multiplier * batch.inverseMassA, shareB = multiplier * batch.inverseMassB;
    endA = a + delta * shareA;
    endB = b - delta * shareB;
  };
  inStages<Float4>(constraints, measure, solve, correct);
}

ENGINE_PARTICLE_KERNEL void Cloth::transpose(Range blocks, bool back) {
  const int stride = soaBlocks_.size();
  Float4* first = context_.positions + blocks.begin;
  for (Vec3x4& block : partOf(soaBlocks_.span(), blocks)) {
    if (back) {
      scatter({block, 0}, [&](int i, Float4 row) { first[i * stride] = row; });
    } else {
      block = gather([&](int i) { return first[i * stride]; }).xyz;
    }
    ++first;
  }
}

// Long-range attachments (Kim, Chentanez and Müller 2012). A particle at x stays within the tether's length L of its
// pin at p. With d = x - p:
//
//   if |d| > L:  x -= d (|d| - L) / |d|
//
// The columns are padded to a multiple of four with particles whose tethers are infinitely long.
ENGINE_PARTICLE_KERNEL void Cloth::solveTethers(const Tether* tethers, Range particles) const {
  Float4* const positions = context_.positions;
  const Attachment* const attachments = attachments_.data();
  for (Id first = particles.begin; first < particles.end; first += laneCount) {
    const Tether* four = tethers + first;
    Float4 deltas[laneCount];
    const Float4 squared =
        squaredLengths([&](int i) { return deltas[i] = positions[first + i] - attachments[four[i].pin].point; });
    const Float4 limit = shuffle<1, 3, 5, 7>(loadRow(four[0]), loadRow(four[2]));
    const Mask4 isTaut = squared > limit * limit;
    if (!any(isTaut)) continue;
    const Float4 length = sqrt(squared);
    const Float4 excess = keep(isTaut, (length - limit) / length);
    forEachLane([&](int i, Float4 share) { positions[first + i] -= deltas[i] * share; }, excess);
  }
}

// Keeps the particles of one cloth apart, with a Jacobi pass over the pairs of neighbours. With d = xA - xB, and D the
// lesser of `distance` and a share of the pair's distance at rest:
//
//   if |d| < D:  xA += d (D / |d| - 1) wA / (wA + wB), and xB moves the other way by its own share
void Cloth::solveSelfCollisions(float distance) {
  if (context_.needsNeighborSearch(distance)) grid_.build(context_, 2 * distance);
  grid_.copy(context_, context_.column<Float4>(Column::restShape).data());
  const FixedPoint fixed(distance);
  context_.jobs.forEachRange(grid_.blocks(), 1, [&](Range blocks, int worker) {
    const Float4 *positions = grid_.positions(), *restShape = grid_.payloads();
    Int4* const corrections = grid_.accumulator().bufferOf(worker);
    grid_.forEachPair(blocks, [&](int a, int b) {
      const Float4 delta = positions[a] - positions[b];
      const float gapSquared = dotRows(delta, delta);
      if (gapSquared >= square(distance)) return;
      const Float4 restDelta = restShape[a] - restShape[b];
      const float minDistance = min(distance, restDistanceShare * sqrt(dotRows(restDelta, restDelta)));
      if (gapSquared >= square(minDistance)) return;
      const float inverseMassA = context_.attributes[grid_.particleAt(a)].inverseMass;
      const float inverseMassB = context_.attributes[grid_.particleAt(b)].inverseMass;
      const Float4 correction = delta * (minDistance / (sqrt(gapSquared) + slop * distance) - 1);
      corrections[a] += fixed(correction * (inverseMassA / (inverseMassA + inverseMassB + tiny)));
      corrections[b] -= fixed(correction * (inverseMassB / (inverseMassA + inverseMassB + tiny)));
    });
  });
  context_.jobs.forEachRange({0, context_.count}, lightGrain, [&](Range range, int) {
    for (int sortedIndex = range.begin; sortedIndex < range.end; ++sortedIndex) {
      context_.positions[grid_.particleAt(sortedIndex)] +=
          grid_.accumulator().take(sortedIndex) * (fixed.step() * selfCollisionRelaxation);
    }
  });
}

void Cloth::relax() {
  const Jobs& jobs = context_.jobs;
  moveWorldPins();

  const DistanceBatch* constraints = context_.column<DistanceBatch>(Column::distanceBatches).data();
  const ClothSettings& cloth = context_.system->cloth;
  int begin = 0, color = 0;
  bool isTransposed = false;
  for (const int end : context_.column<int>(Column::colorEnds)) {
    const auto transposeAt = [&](int boundary) {
      if (color != boundary || cloth.firstSoaColor == cloth.endSoaColor) return;
      jobs.forEachRange({0, soaBlocks_.size()}, lightGrain, [&](Range range, int) { transpose(range, isTransposed); });
      isTransposed = !isTransposed;
    };
    transposeAt(cloth.firstSoaColor);
    jobs.forEachRange({std::exchange(begin, end), end}, batchGrain, [&](Range range, int) {
      const std::span<const DistanceBatch> batches(constraints + range.begin, constraints + range.end);
      isTransposed ? solveSoaDistances(batches) : solveDistances(batches);
    });
    ++color;
    transposeAt(cloth.endSoaColor);
  }

  if (cloth.selfDistance > 0) solveSelfCollisions(cloth.selfDistance);

  solveBodyPins();
  const std::span<const Tether> tethers = context_.column<Tether>(Column::tethers);
  if (tethers.empty()) return;
  if (pullsBodies_) {
    solveTethersOnBodies(tethers.data());
  } else {
    jobs.forEachRange({0, context_.count}, lightGrain,
                      [&](Range particles, int) { solveTethers(tethers.data(), particles); });
  }
}

}  // namespace engine::particles
