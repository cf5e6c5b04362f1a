#include "solver/joint/block.h"

#include "solver/joint/parts.h"

namespace engine {
namespace {

/// A spring that closes more than this share of its error in a substep is too quick for the soft step.
constexpr float stiffSpringShare = 0.15F;
/// Whatever its damping, a spring with this h² k / m is thirty times as stiff as a lock.
constexpr float lockLikeStiffness = 100;

/// Returns a vector over the three axes from `first`, with zero for those that are free.
ENGINE_INLINE Vec3x4 lockedPart(const JointBlock& block, int first, const Vec3x4& v) {
  return v - v * block.freedom.half(first);
}

/// Adds the block's matrix times a vector over the three axes from `first`. Its parts are passed in registers.
[[gnu::noinline]] void addProduct(SpatialVector& sum, const JointBlock& block, int first, Float4 x, Float4 y,
                                  Float4 z) {
  sum.addToHalf(0, block.multiply(0, first, {x, y, z}));
  sum.addToHalf(3, block.multiply(3, first, {x, y, z}));
}

/// Calls `visit(first, rows)` for each run of rows that act on the same three axes.
template <class Visit>
ENGINE_INLINE void forEachRun(std::span<RowLanes> rows, Visit&& visit) {
  for (auto begin = rows.begin(), end = begin; begin != rows.end(); begin = end) {
    while (end != rows.end() && end->first() == begin->first()) ++end;
    visit(begin->first(), std::span(begin, end));
  }
}

/// Takes away all of the locks' impulse but their reaction to the rows, ρ = -K_LL⁻¹ K_LF λ_F, and moves the joint's
/// impulse to the present anchors. The notation is that of eliminateAxis(). Returns the matrix times λ_F.
///
/// Soft locks do not yield to that reaction, which is this engine's own rule. If they did, a body with a distant anchor
/// would rotate about its own centre, the row would respond with the inertia about the anchor, and each response would
/// be larger than the last.
ENGINE_INLINE SpatialVector releaseLocks(const JointPass& pass, JointMotion& motion, JointBlock& block) {
  SpatialVector effect{}, total{};
  forEachRun(pass.rowsOf(block), [&](int first, std::span<RowLanes> rows) {
    Vec3x4 impulse{};
    for (const RowLanes& row : rows) impulse += row.jacobian * row.impulse;
    total.addToHalf(first, impulse);
    addProduct(effect, block, first, impulse.x, impulse.y, impulse.z);
  });
  const Vec3x4 linear = lockedPart(block, 0, effect.half(0)), angular = lockedPart(block, 3, effect.half(3));
  block.lockImpulses.setHalf(0, linear);
  block.lockImpulses.setHalf(3, angular);
  motion.setTotalImpulse(block.toWorld(total.half(0) + linear), block.axes * (total.half(3) + angular));
  return effect;
}

/// Solves all the locked axes L at once:
///
///   Δλ_L = -massScale K_LL⁻¹ (v_L + b),   which changes the free axes by Δv_F = K_FL Δλ_L.
///
/// After releaseLocks() that is the update of Softness. On return `velocities` holds the velocities of the free axes,
/// and for each locked axis an impulse that is still to be applied.
ENGINE_INLINE void solveLocks(const JointBlock& block, SpatialVector& velocities, Softness softness) {
  const SpatialVector before = velocities;
  for (const int first : {0, 3}) velocities.setHalf(first, before.half(first) * block.freedom.half(first));
  for (int first = 0; first < jointAxisCount; first += 3) {
    if ((block.locks >> first & linearLocks) == 0) continue;
    const Vec3x4 stop = (before.half(first) + pointBiasOf(block.errors.half(first), softness)) * -softness.massScale;
    const auto [x, y, z] = lockedPart(block, first, stop);
    addProduct(velocities, block, first, x, y, z);
  }
}

/// Returns whether the row is a rigid limit that carries no impulse, and that this substep will not reach.
bool isIdle(const RowLanes& row, Float4 velocity, float substep) {
  if (!row.isRigid || !row.hasFreeRange) return false;
  const Float4 next = row.value + velocity * substep;
  return all((row.impulse == 0) & (min(row.value, next) > row.low) & (max(row.value, next) < row.high));
}

/// Combines the two ends of a row's range, given the impulse `toward(error, reached)` that each asks for. An end can
/// only push into the range, λ = max(0, λ_low) + min(0, λ_high), but a range of no width is an equality.
template <class Toward>
ENGINE_INLINE Float4 combineEnds(const RowLanes& row, Float4 value, Toward&& toward) {
  if (!row.hasFreeRange) return toward(value - row.low, Float4(0) == 0);
  return max(0, toward(value - row.low, value <= row.low)) + min(0, toward(value - row.high, value >= row.high));
}

/// Returns the accumulated impulse of a rigid row, such as a limit. An end that has been reached takes the update of
/// Softness. One that has not is speculative, like a contact, and lets the coordinate just arrive within the substep:
///
///   λ' = ρ + massScale (λ - ρ - m (v + min(1, |J|²) b))   if reached,
///   λ' = λ - m (v + C / h)                                otherwise.
///
/// As in releaseLocks(), ρ is the part of λ that only opposes the joint's other rows. So a limit does not yield to a
/// drive of its own joint.
Float4 rigidImpulse(const RowLanes& row, Float4 velocity, Float4 reaction, Softness softness, float substep) {
  // Where the locks leave a row only a short Jacobian, the full bias would take the bodies to any speed.
  const Float4 biasScale = min(1, lengthSquared(row.jacobian));
  return combineEnds(row, row.value, [&](Float4 error, Mask4 reached) {
    const Float4 closing = select(reached, biasOf(error, softness) * biasScale, error * (1 / substep));
    return reaction +
           select(reached, softness.massScale, 1) * (row.impulse - reaction - row.effectiveMass * (velocity + closing));
  });
}

/// Returns a row's stiffness or damping per unit of effective mass, times the substep.
Float4 perSubstep(const RowLanes& row, Float4 coefficient, float substep) {
  return min(coefficient * select(row.perMass, substep, substep * row.inverseEffectiveMass), rigidThreshold);
}

/// Returns the accumulated impulse of a spring, a motor or joint friction; the last two are dampers with a force limit.
/// For a target speed s, and with k and c from perSubstep(), implicit Euler (Catto, "Soft Constraints", GDC 2011) asks
/// for
///
///   λ' = -m (k (C + h v') + c (v' - s)),   where v' = v + (λ' - λ) / m,   so
///   λ' = ((c + h k) (λ - m v) + m c s - m k C) / (1 + c + h k).
///
/// XPBD's projection has λ = 0, and c = 0 for a spring. That gives λ' = -m k (C + h v) / (1 + h k), which is the update
/// for a compliance of 1 / stiffness in Macklin, Müller and Chentanez, "XPBD", 2016.
///
/// One soft step iteration cannot keep a spring stable that is stiffer and quicker than a lock, so that becomes a rigid
/// row. Without this, "a net too large to solve directly stays calm" fails.
Float4 springImpulse(const RowLanes& row, Float4 velocity, Softness softness, float substep, JointPhase phase) {
  const Float4 k = perSubstep(row, row.stiffness, substep);
  Float4 c = perSubstep(row, row.damping, substep);
  if (phase == JointPhase::project) c = keep(k == 0, c);
  const Float4 share = 1 / (1 + c + k * substep);
  const Float4 withoutError = (c + k * substep) * share * (row.impulse - row.effectiveMass * velocity) +
                              row.effectiveMass * (c * share * row.speed);

  // A spring's impulse belongs to the substep as a whole, so the relax pass uses the same error as the biased pass.
  const Float4 impulse =
      combineEnds(row, phase == JointPhase::relax ? row.lastValue : row.value, [&](Float4 error, Mask4 reached) {
        return keep(reached, withoutError - row.effectiveMass * (k * share * error));
      });
  const Mask4 isRigid =
      (k * substep > 1) & ((k * substep * share > stiffSpringShare) | (k * substep > lockLikeStiffness));
  if (phase == JointPhase::project || !any(isRigid)) return impulse;
  return select(isRigid, rigidImpulse(row, velocity - c * share * row.speed, 0, softness, substep), impulse);
}

/// Returns the accumulated impulse of a spring after XPBD has damped it. Damping waits for the velocity pass, because
/// the row's velocity is not the true one until the other constraints have acted. With λₚ the projection's unclamped
/// impulse, an implicit damper asks for
///
///   λ' = λₚ - m c (v' - s),   so   λ' = (λₚ + c (λ - m (v - s))) / (1 + c).
///
/// Damping may not reverse the impulse of a soft limit.
Float4 dampedImpulse(const RowLanes& row, Float4 velocity, float substep) {
  const Float4 c = keep(row.stiffness > 0, perSubstep(row, row.damping, substep));
  const Float4 damped =
      (row.unclampedImpulse + c * (row.impulse - row.effectiveMass * (velocity - row.speed))) / (1 + c);
  return row.hasFreeRange ? keep(damped * row.impulse > 0, damped) : damped;
}

/// Solves a run of rows in turn by projected Gauss-Seidel, with each impulse clamped to |λ| ≤ h maxForce. Three rows
/// that form a vector are clamped by its length. `velocities` are those of the rows' three axes, and `undriven` is what
/// they would be with no impulse from any row of the joint. Returns the change in the impulse along those axes.
ENGINE_INLINE Vec3x4 solveRows(std::span<RowLanes> rows, const JointBlock& block, Vec3x4 velocities,
                               const Float4* undriven, Softness softness, float substep, JointPhase phase) {
  Vec3x4 change{};
  const auto setImpulse = [&](RowLanes& row, Float4 impulse) {
    const Float4 added = impulse - std::exchange(row.impulse, impulse);
    velocities += row.effectPerImpulse * added;
    change += row.jacobian * added;
  };

  for (RowLanes& row : rows) {
    const Float4 velocity = dot(row.jacobian, velocities);
    if (phase == JointPhase::damp ? row.isRigid : isIdle(row, velocity, substep)) continue;
    if (!row.hasEffectiveMass) updateEffectiveMass(row, block);
    Float4 reaction = 0;
    if (row.isRigid && phase == JointPhase::biased) {
      const Vec3x4 withOwn = Vec3x4{undriven[0], undriven[1], undriven[2]} + row.effectPerImpulse * row.impulse;
      reaction = row.effectiveMass * (dot(row.jacobian, withOwn) - velocity);
    }
    row.unclampedImpulse = row.isRigid                 ? rigidImpulse(row, velocity, reaction, softness, substep)
                           : phase == JointPhase::damp ? dampedImpulse(row, velocity, substep)
                                                       : springImpulse(row, velocity, softness, substep, phase);
    setImpulse(row,
               row.endsVector ? row.unclampedImpulse : clamp(row.unclampedImpulse, -row.maxImpulse, row.maxImpulse));
    if (!row.endsVector) continue;
    const std::span<RowLanes> vector(&row - 2, 3);
    const Float4 squaredSize = lengthSquared(Vec3x4{vector[0].impulse, vector[1].impulse, vector[2].impulse});
    if (all(squaredSize <= square(row.maxImpulse))) continue;
    const Float4 scale = min(1, row.maxImpulse / (sqrt(squaredSize) + tiny));
    for (RowLanes& part : vector) setImpulse(part, part.impulse * scale);
  }
  return change;
}

/// Starts XPBD's projection from zero impulses. The errors were measured at the predicted poses, so the errors that the
/// kernels expect are C = C_predicted - h v.
void startFromPrediction(const JointPass& pass, JointBlock& block, const SpatialVector& velocities) {
  block.errors.addScaled(velocities, -pass.substep);
  block.lockImpulses = {};
  for (RowLanes& row : pass.rowsOf(block)) {
    row.value -= dot(row.jacobian, velocities.half(row.first())) * pass.substep;
    row.impulse = 0;
  }
}

}  // namespace

[[gnu::noinline]] void updateEffectiveMass(RowLanes& row, const JointBlock& block) {
  row.effectPerImpulse = block.multiply(row.first(), row.first(), row.jacobian);
  row.inverseEffectiveMass = max(dot(row.jacobian, row.effectPerImpulse), block.minInverseMasses[row.first() / 3]);
  row.effectiveMass = effectiveMassFrom(row.inverseEffectiveMass);
  row.hasEffectiveMass = true;
}

SpatialVector totalImpulse(const JointPass& pass, const JointBlock& block) {
  SpatialVector total = block.lockImpulses;
  for (const RowLanes& row : pass.rowsOf(block)) {
    total.addToHalf(row.first(), row.jacobian * row.impulse);
  }
  return total;
}

void solveBlock(const JointPass& pass, JointBatch& batch, Softness softness, JointPhase phase) {
  JointBlock& block = pass.blocks[batch.block];
  JointMotion motion(batch, pass.velocities);
  SpatialVector undriven;
  if (phase == JointPhase::biased) undriven = releaseLocks(pass, motion, block);
  SpatialVector velocities;
  velocities.setHalf(0, block.fromWorld(motion.relativeLinear()));
  velocities.setHalf(3, mulTransposed(block.axes, motion.b.angular - motion.a.angular));
  if (phase == JointPhase::project) startFromPrediction(pass, block, velocities);
  // XPBD's damping leaves the locks as they are.
  solveLocks(block, velocities, phase == JointPhase::damp ? Softness{0, 0} : softness);
  if (phase == JointPhase::biased) {
    for (const int first : {0, 3}) undriven.setHalf(first, velocities.half(first) - undriven.half(first));
  }
  SpatialVector change{};
  forEachRun(pass.rowsOf(block), [&](int first, std::span<RowLanes> rows) {
    const Vec3x4 added =
        solveRows(rows, block, velocities.half(first), &undriven[first], softness, pass.substep, phase);
    change.addToHalf(first, added);
    addProduct(velocities, block, first, added.x, added.y, added.z);
  });
  const Vec3x4 linear = lockedPart(block, 0, velocities.half(0)), angular = lockedPart(block, 3, velocities.half(3));
  block.lockImpulses.addToHalf(0, linear);
  block.lockImpulses.addToHalf(3, angular);
  motion.add(block.toWorld(change.half(0) + linear), block.axes * (change.half(3) + angular));
  motion.write(pass.velocities);
}

}  // namespace engine
