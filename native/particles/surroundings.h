// Measures the fluid around a body: how high its surface stands, and how it moves. Both are weighted means over many
// particles, so they resolve far less than a spacing, and change smoothly as the body or the particles move.
#pragma once

#include "particles/grid.h"
#include "particles/obstacles.h"

namespace engine::particles {

class Surroundings {
 public:
  /// The fluid is measured up to this many spacings from a body.
  static constexpr float reach = 2.5F;

  /// The fluid around one body. Heights are along the y axis of axes().
  struct Pool {
    float surface = 0, bottom = 0;
    /// This is one in a pool, and falls to zero where the fluid is only a few drops or a thin stream.
    float wetness = 0;
    /// The mass of the particles that are level with the body.
    float mass = 0;
    Range samples{};
  };

  Surroundings(StepContext& context, Grid& grid) : context_(context), grid_(grid) {}

  /// Forgets all pools, and sorts the particles. The system must have gravity.
  void begin();
  /// Returns the frame whose y axis points up. The z axis is the normal of a fluid in a plane.
  const Mat3& axes() const { return axes_; }

  /// Measures the fluid around an AABB in that frame, but not what is behind `walls`, whose offsets are from the
  /// system's origin. With `isRing`, it also leaves out what is over, under or inside the AABB.
  Pool measure(const Aabb& bounds, bool isRing, std::span<const Plane> walls);

  /// Returns the mean velocity that a pool's particles have now.
  Vec3 flowOf(const Pool& pool) const;
  /// Shares a change of momentum among a pool's particles.
  void applyImpulse(const Pool& pool, const Vec3& impulse);

 private:
  struct Sample {
    Id particle;
    float height, weight;
  };

  /// Sets the pool's surface from the samples between two heights. Returns the area that the fluid there covers, in
  /// weighted columns of particles.
  float findSurface(Pool& pool, float lowest, float highest) const;
  std::span<const Sample> samplesOf(const Pool& pool) const {
    return samples_.span().subspan(size_t(pool.samples.begin), size_t(pool.samples.end - pool.samples.begin));
  }

  StepContext& context_;
  Grid& grid_;
  Mat3 axes_{};
  Array<Sample> samples_;
};

}  // namespace engine::particles
