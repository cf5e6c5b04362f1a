// The kernels that pass over a cloth's particles and constraints. Those that involve bodies are in pins.cpp.
#include "particles/cloth.h"

namespace engine::particles {
namespace {

/// The least number of constraint batches that is worth giving to a thread.
constexpr int batchGrain = 512;

/// Friction between threads acts once in this many substeps, on cloth whose mean speed is below `frictionSpeed` in m/s.
/// It takes up to `frictionShare` of the difference in velocity across each constraint.
constexpr int frictionInterval = 8;
constexpr float frictionSpeed = 0.15F, frictionShare = 0.25F;
/// In cloth with fewer particles, neighbours are so far apart that the whole share would slow its swing.
constexpr float fineParticleCount = 256;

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
    const Float4 normal = crossRows(u, v);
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
  if (attachments_.size() != int(pins.size()) || !accelerations_.resize(context_.count) || !tetrahedra_.prepare() ||
      !soaBlocks_.resize((context_.count + laneCount - 1) / laneCount)) {
    return false;
  }
  pullsBodies_ = isAnchored_ = false;
  for (int i = 0; i < attachments_.size(); ++i) {
    attachments_[i].proxy = &obstacles_.proxies[obstacles_.proxyOf(pins[size_t(i)].body)];
    pullsBodies_ |= attachments_[i].proxy->isMovable;
    isAnchored_ |= attachments_[i].proxy->body == noId && context_.attributes[pins[size_t(i)].particle].pin != noId;
  }

  isRecoiling_ = isRecoiling();

  const ClothSettings& cloth = context_.system->cloth;
  // The accelerations hold the normals until computeAccelerations() replaces them.
  if (cloth.hasAir) sumNormals(context_.column<Id>(Column::triangles), context_.positions, accelerations_.span());
  context_.jobs.forEachRange({0, context_.count}, lightGrain,
                             [&](Range particles, int) { computeAccelerations(particles); });
  return true;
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

// Cloth that is taut enough to need more substeps flutters faster.
float Cloth::stillness() const {
  const float speed = frictionSpeed * sqrt(float(context_.substeps) / float(context_.system->minSubsteps));
  return clamp(2 - 2 * context_.meanSpeed / speed, 0, 1);
}

// One pass over the constraints is not quite a conservative force, and it feeds a flutter of single particles in the
// wrinkles of taut cloth. Real cloth loses such motion to dry friction between its threads, which is felt only when the
// motion is small. This evens out the velocities of neighbours, so it keeps momentum and leaves equilibrium where it
// is.
void Cloth::applyThreadFriction() {
  const float share = frictionShare * stillness() * min(float(context_.count) / fineParticleCount, 1.0F);
  if (share <= 0 || context_.column<Id>(Column::triangles).empty()) return;
  Float4 *const positions = context_.positions, *const starts = context_.starts.data();
  for (const DistanceBatch& batch : context_.column<DistanceBatch>(Column::distanceBatches)) {
    const Float4 scale = share / (batch.inverseMassA + batch.inverseMassB + tiny);
    const auto rub = [&](int i, Float4 shareA, Float4 shareB) {
      if (batch.restLength[i] == 0) return;
      Float4 &a = rowAt(positions, batch.a[i]), &b = rowAt(positions, batch.b[i]);
      const Float4 slip = (b - rowAt(starts, batch.b[i])) - (a - rowAt(starts, batch.a[i]));
      a += slip * shareA;
      b -= slip * shareB;
    };
    forEachLane(rub, scale * batch.inverseMassA, scale * batch.inverseMassB);
  }
}

void Cloth::relax() {
  const Jobs& jobs = context_.jobs;
  moveWorldPins();
  if (context_.substepsDone % frictionInterval == 0) applyThreadFriction();
  tetrahedra_.relax();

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

  solveBodyPins();
  const std::span<const Tether> tethers = context_.column<Tether>(Column::tethers);
  if (tethers.empty()) return;
  if (pullsBodies_) {
    solveTethersOnBodies(tethers.data());
  } else {
    jobs.forEachRange({0, context_.count}, lightGrain,
                      [&](Range particles, int) { solveTethers(tethers.data(), particles); });
  }
  if (isRecoiling_) limitRecoil();
}

}  // namespace engine::particles
