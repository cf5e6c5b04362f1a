// A cloth or a fluid is a system: a few columns of plain numbers. The host builds them and sends them whole, which
// keeps welding, colouring and the like out of the wasm. scripts/generate-layouts.mjs tells it where each member lies.
//
// Lengths are in metres. Points are floats, measured from the system's origin, which follows it about.
#pragma once

#include <cstddef>

#include "base/id.h"
#include "math/vector.h"

namespace engine::particles {

enum class Column : uint8_t {
  system,      ///< one SystemLayout; empty while the slot is free
  positions,   ///< a Float4 for each particle, whose last lane is zero
  velocities,  ///< likewise
  previous,    ///< the positions before the last step
  traits,      ///< a TraitsLayout for each particle
  published,   ///< a Vec3 for each vertex, in the world and in the user's units
  vertices,    ///< the particle of each vertex; empty in a fluid, where they are the same
  triangles,   ///< three particles each
  links,       ///< LinksLayout, colour by colour
  colorEnds,   ///< where each colour ends in the links
  pins,        ///< PinLayout
  tethers,     ///< a TetherLayout for each particle, or none
  restShape,   ///< a Float4 for each particle of a cloth that collides with itself
  springs,     ///< a SpringsLayout for each particle of an elastic fluid
  count
};

/// How particles meet shapes.
struct SkinLayout {
  int32_t groups[2];
  int32_t collidesWith[2];
  /// How far a particle's centre stays from a surface.
  float radius;
  /// How far a particle can move before it looks around again.
  float margin;
  float friction;

  // The rest are zero for cloth.

  /// How far beyond the radius a surface is felt.
  float range;
  /// What a surface adds to the density of a particle that touches it, in place of the neighbours that it displaces.
  float wallDensity;
  /// How hard it pushes that particle, over its pressure.
  float wallPush;
  /// The share of its slip that a particle on a surface loses in a second.
  float grip;
  /// The pull of a surface, as an acceleration.
  float stickiness;
};

struct ClothLayout {
  Vec3 wind;
  /// A wind of speed v gives an acceleration of drag v²: along the normal, and in any direction.
  float faceDrag;
  float skinDrag;
  /// Per second, of motion about the mean.
  float damping;
  /// How far apart it keeps its own particles, or zero.
  float selfDistance;
  /// The force on bodies that it can bear with its least substeps.
  float bearableLoad;
  /// The run of colours whose links join quartets. See LinksLayout.
  int32_t firstQuartetColor;
  int32_t endQuartetColor;
  /// The particle that was fastest when the cloth began to rest, and how far it has got since.
  int32_t tracer;
  Vec3 tracerLead;
};

/// Densities are sums of kernels, and a pressure is the distance that it moves a particle in a substep.
struct FluidLayout {
  int32_t capacity;
  /// Of one particle.
  float inverseMass;
  /// Particles nearer than this interact.
  float reach;
  float restDensity;
  /// Pressure over density: the most that is stable, so more substeps make the fluid stiffer.
  float stiffness;
  float mostPressure;
  /// The mean pressure at which it is as compressed as it may be.
  float bearablePressure;
  /// How many substeps hold up a depth of d under a gravity of g: this times the root of g d.
  float substepsForDepth;
  /// As accelerations: the pressure of a unit of near density, and the greatest tension.
  float nearStiffness;
  float cohesion;
  /// The share of their relative speed that two particles lose, per second and per metre of approach.
  float viscosity;
  float quadraticViscosity;
  /// Per second squared.
  float springStiffness;
  /// Per second, and as a share of the rest length.
  float plasticity;
  float yieldRatio;
  /// Springs form between particles nearer than this.
  float bondReach;
  /// The particles from here on are new, and have yet to form springs.
  int32_t bondedCount;
};

struct SystemLayout {
  Vec3d origin;
  /// The columns may have room for more. In a cloth they have at least one more, which idle lanes use.
  int32_t count;
  int32_t vertexCount;
  int32_t isFluid;
  float unitsPerMetre;
  /// One for each axis that particles move along, and zero for the other.
  Vec3 freeAxes;

  /// The substeps follow the load, between these limits.
  int32_t substeps;
  int32_t leastSubsteps;
  int32_t mostSubsteps;
  /// The most substeps that were wanted of late.
  float demand;

  int32_t canSleep;
  int32_t isAsleep;
  float restTime;
  /// Counts the steps that it has been awake for.
  uint32_t revision;
  /// Around all that it could touch in the last step.
  Vec3 lower;
  Vec3 upper;

  SkinLayout skin;
  ClothLayout cloth;
  FluidLayout fluid;
};

struct TraitsLayout {
  /// Zero for a particle that is pinned to the world.
  float inverseMass;
  /// Its place in the pins, or noId.
  Id pin;
  /// What the surfaces near it add to its density.
  float wallDensity;
  /// Never negative.
  float pressure;
};

/// Four distance constraints. No particle is in two of one colour. An idle lane has no length and no inverse masses.
///
/// Cut the list of particles into four equal parts, and a quartet is those at one place in each. Most cloth is a grid,
/// whose parts are linked alike, so four links can join one quartet to another lane for lane, with no shuffle at all.
struct LinksLayout {
  /// Of their positions, in bytes.
  int32_t a[4];
  int32_t b[4];
  Float4 inverseMassA;
  Float4 inverseMassB;
  Float4 restLength;
  /// In metres per newton.
  Float4 compliance;
};

struct PinLayout {
  /// In the body's frame, or in the world without one.
  Vec3d point;
  Id particle;
  Id body;
  /// The body's. The pin lets go once that is gone.
  int32_t generation;
  int32_t padding;
};

/// A long-range attachment: the particle can be no farther from a pin than the cloth between them is long.
struct TetherLayout {
  Id pin;
  float length;
};

constexpr int maxSprings = 32;

/// Both ends of a spring hold it, and treat it alike.
struct SpringsLayout {
  int32_t count;
  Id partners[32];
  float restLengths[32];
};

inline void dropSpring(SpringsLayout& springs, int index) {
  springs.partners[index] = springs.partners[--springs.count];
  springs.restLengths[index] = springs.restLengths[springs.count];
}

// The host takes there to be no padding.
static_assert(sizeof(SystemLayout) == offsetof(SystemLayout, fluid) + sizeof(FluidLayout));
static_assert(sizeof(SpringsLayout::partners) == maxSprings * sizeof(Id));

}  // namespace engine::particles
