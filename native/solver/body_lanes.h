// One side of a batch of four constraints: the four bodies, one to a SIMD lane, with their inverse masses and inertias.
#pragma once

#include "math/gather.h"
#include "solver/integrator.h"

namespace engine {

struct Twistx4 {
  Vec3x4 linear, angular;
};

/// Returns the effective mass m = 1 / (J M⁻¹ Jᵀ) of a constraint with Jacobian J, or zero where nothing can move.
inline Float4 effectiveMassFrom(Float4 inverseEffectiveMass) {
  return keep(inverseEffectiveMass > tiny * tiny, 1 / inverseEffectiveMass);
}

struct BodyLanes {
  int solverIndices[laneCount];
  Vec3x4 inverseMass;
  Symmetric3<Float4> inverseInertia;

  /// Gathers the inverse masses and inertias. `solverIndices` must be set first.
  ENGINE_INLINE void load(const InverseMassProperties* inverseMasses) {
    const Vec3x4 diagonal = gather([&](int i) { return inverseMasses[solverIndices[i]].inverseInertiaDiagonal; }).xyz;
    const Vec3x4 off = gather([&](int i) { return inverseMasses[solverIndices[i]].inverseInertiaOffDiagonal; }).xyz;
    inverseMass = gather([&](int i) { return inverseMasses[solverIndices[i]].inverseMass; }).xyz;
    inverseInertia = {diagonal.x, diagonal.y, diagonal.z, off.x, off.y, off.z};
  }

  ENGINE_INLINE Twistx4 read(const Twist* twists) const {
    return {gather([&](int i) { return twists[solverIndices[i]].linear; }).xyz,
            gather([&](int i) { return twists[solverIndices[i]].angular; }).xyz};
  }

  /// The fourth float of each vector gets whatever is cheapest to store.
  ENGINE_INLINE void write(Twist* twists, Float4 Twist::*part, const Vec3x4& vector) const {
    scatter({vector, vector.z}, [&](int i, Float4 row) { twists[solverIndices[i]].*part = row; });
  }

  ENGINE_INLINE void write(Twist* twists, const Twistx4& value) const {
    write(twists, &Twist::linear, value.linear);
    write(twists, &Twist::angular, value.angular);
  }
};

}  // namespace engine
