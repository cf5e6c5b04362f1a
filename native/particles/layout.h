// The data of a cloth, a rope or a fluid. Each is a system: a set of columns of plain values in the Store.
//
// Lengths are in metres. Positions are floats, measured from the system's origin, which follows the particles.
#pragma once

#include "base/id.h"
#include "math/vector.h"

namespace engine::particles {

enum class Column : uint8_t {
  system,           ///< One System. It is empty while the index is free.
  positions,        ///< A Float4 for each particle, whose last lane is zero.
  velocities,       ///< A Float4 for each particle, whose last lane is zero.
  previous,         ///< The positions before the last step.
  attributes,       ///< An Attributes for each particle.
  worldPositions,   ///< A Vec3 for each vertex, in world space and in the user's units.
  vertices,         ///< The particle of each vertex. It is empty in a fluid, whose vertices are its particles.
  triangles,        ///< Three particles for each triangle. It is empty in a rope.
  distanceBatches,  ///< Every DistanceBatch, colour by colour.
  colorEnds,        ///< The index in the batches at which each colour ends.
  restParticles,    ///< A RestParticle for each particle of a cloth.
  restShape,        ///< The rest positions as a Float4 each, in a cloth that collides with itself.
  pins,             ///< Every Pin, oldest first.
  tethers,          ///< A Tether for each particle, in a cloth that has pins and does not stretch.
  springs,          ///< A Springs for each particle of an elastic fluid.
  count
};

/// How particles collide with shapes.
struct CollisionSettings {
  uint64_t groups;
  uint64_t collidesWith;
  /// The distance that a particle's centre keeps from a surface.
  float radius;
  /// A particle may move this far before its contact planes are found again.
  float margin;
  float friction;

  // The rest are zero for cloth.

  /// A surface acts on particles up to this far beyond the radius.
  float range;
  /// The density that a surface adds to a particle that touches it, in place of the neighbours that it displaces.
  float wallDensity;
  /// A surface displaces a particle that touches it by the particle's pressure times this.
  float wallPressureScale;
  /// The share of its sliding speed that a particle on a surface loses in a second.
  float slipDamping;
  /// The attraction of a surface, as an acceleration.
  float stickiness;
};

struct ClothSettings {
  /// Whether there is air, which has the velocity `wind`.
  bool hasAir;
  /// Whether pins give the particles tethers, as they do in cloth that does not stretch.
  bool usesTethers;
  Vec3 wind;
  /// Air that passes at a speed v gives an acceleration of drag v². The first drag acts along the normal, and the
  /// second, which is skin friction, acts in every direction.
  float normalDrag;
  float skinDrag;
  /// The share of its velocity relative to the mean that a particle loses in a second.
  float damping;
  /// The distance that self-collision keeps between particles, or zero without self-collision.
  float selfDistance;
  /// The force on bodies, in newtons, that the cloth can bear with its minimum of substeps.
  float ratedLoad;
  /// The range of colours whose batches join SoA blocks. See DistanceBatch.
  int firstSoaColor;
  int endSoaColor;
  /// The particle that was fastest when the cloth began to rest, and its displacement since then.
  Id tracer;
  Vec3 tracerDrift;
};

/// A density is a sum of kernels, and a pressure is the distance that it moves a particle in a substep.
struct FluidSettings {
  int capacity;
  /// The inverse mass of one particle.
  float inverseMass;
  /// Particles closer than this interact.
  float kernelRadius;
  float restDensity;
  /// The pressure of a unit of excess density. It is the most that is stable, so more substeps make a stiffer fluid.
  float stiffness;
  float maxPressure;
  /// The mean pressure at which the fluid is as compressed as it may be.
  float targetPressure;
  /// A depth d under a gravity g needs this many substeps times the square root of g d.
  float substepsForDepth;
  /// The pressure of a unit of near density and the greatest tension, both as accelerations.
  float nearStiffness;
  float cohesion;
  /// The share of their relative speed that two particles lose in a second, and for each metre that they approach.
  float viscosity;
  float quadraticViscosity;
  /// The acceleration that a spring gives for each metre of error.
  float springStiffness;
  /// The rate at which a rest length yields, per second, and the strain at which it begins to.
  float plasticity;
  float yieldRatio;
  /// Springs form between particles closer than this.
  float bondRadius;
  /// The particles from this index on are new, and have yet to form springs.
  int bondedCount;
};

struct System {
  Vec3d origin;
  /// The number of particles. The columns may have room for more: see paddedCount().
  int count;
  int vertexCount;
  bool isFluid;
  bool canSleep;
  bool isAsleep;
  float unitsPerMetre;
  /// One for each axis that particles move along, and zero for an axis that is locked.
  Vec3 freeAxes;

  /// The number of substeps follows the load, between the two limits.
  int substeps;
  int minSubsteps;
  int maxSubsteps;
  /// The most substeps that recent steps required. It decays over time.
  float substepDemand;

  /// The seconds for which the system has been at rest.
  float restTime;
  /// The number of steps for which the system has been awake.
  uint32_t revision;
  /// The AABB of everything that the system could touch in the last step.
  Vec3 lower;
  Vec3 upper;

  CollisionSettings collision;
  ClothSettings cloth;
  FluidSettings fluid;

  void wake() {
    restTime = 0;
    isAsleep = false;
  }
};

/// Returns the number of rows in the columns of a cloth. The kernels take particles in fours, and the unused lanes of a
/// DistanceBatch need one spare particle.
constexpr int paddedCount(int particleCount) { return (particleCount / laneCount + 1) * laneCount; }

struct Attributes {
  /// This is zero for a particle that is pinned to the world.
  float inverseMass;
  /// The index of the particle's pin, or noId.
  Id pin;
  /// The density that the surfaces near the particle add.
  float wallDensity;
  /// The particle's pressure, or zero if it is under tension.
  float pressure;
};

/// A particle of a cloth as it was built. Masses and tethers are derived from these whenever the pins change.
struct RestParticle {
  Vec3d position;
  /// The inverse mass of the particle when it is not pinned to the world.
  double inverseMass;
};

/// Four distance constraints. No particle is in two constraints of one colour. An unused lane has a rest length and
/// inverse masses of zero.
///
/// When the list of particles is cut into four equal parts, an SoA block is the four particles at the same place in
/// each part. Most cloth is a grid, whose parts have the same connections. So four constraints can often join one block
/// to another lane for lane, and are then solved with no shuffles.
struct DistanceBatch {
  /// The offsets of the two particles' positions, in bytes.
  int32_t a[laneCount];
  int32_t b[laneCount];
  Float4 inverseMassA;
  Float4 inverseMassB;
  Float4 restLength;
  /// The inverse of the stiffness, in metres per newton.
  Float4 compliance;
};

struct Pin {
  /// The target in the body's frame, or in world space if `body` is noId.
  Vec3d point;
  Id particle;
  Id body;
  /// The generation of the body. The pin is released once that body is gone.
  int32_t generation;
};

/// A long-range attachment: the particle can be no farther from a pin than the cloth between them is long.
struct Tether {
  Id pin;
  float length;
};

constexpr int maxSprings = 32;

/// The springs of one particle. Both ends of a spring store it, and update it alike.
struct Springs {
  int count;
  Id partners[maxSprings];
  float restLengths[maxSprings];
};

inline void dropSpring(Springs& springs, int index) {
  springs.partners[index] = springs.partners[--springs.count];
  springs.restLengths[index] = springs.restLengths[springs.count];
}

}  // namespace engine::particles
