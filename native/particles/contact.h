// What the contacts of faces and edges have in common, whether they are with a body or with another surface.
#pragma once

#include "math/vector.h"

namespace engine::particles {

/// A point within this many metres of a surface is on it, and the offset between them has no usable direction.
constexpr float onSurface = 1e-6F;
/// Closest points stay good for a move of this share of the distance that a contact keeps.
constexpr float shortMove = 0.125F;

/// A point Σ wᵢ xᵢ between particles. With inverse masses mᵢ, an impulse J there moves particle i by wᵢ mᵢ J, and the
/// point by Σ wᵢ² mᵢ J.
template <int Count>
struct ContactPoint {
  /// The wᵢ mᵢ of each particle.
  float responses[Count];

  void set(int i, float weight, float particleInverseMass) {
    responses[i] = weight * particleInverseMass;
    inverseMass_ += weight * responses[i];
    greatestResponse_ = max(greatestResponse_, abs(responses[i]));
  }

  /// A point beside a pin would be a lever that flings the free particles. So none moves more than a few times as far
  /// as the point was to move.
  float inverseMass() const { return max(inverseMass_, greatestResponse_ / maxLeverage); }

 private:
  static constexpr float maxLeverage = 3;

  float inverseMass_ = 0, greatestResponse_ = 0;
};

/// Coulomb friction at the level of positions. Returns the correction that undoes the part of `move` along the surface,
/// but by no more than `limit`, which is the friction times the correction along the normal.
inline Vec3 frictionOf(const Vec3& move, const Vec3& normal, float limit) {
  const Vec3 slip = projectOnPlane(move, normal);
  return slip * -min(limit / (length(slip) + tiny), 1.0F);
}

}  // namespace engine::particles
