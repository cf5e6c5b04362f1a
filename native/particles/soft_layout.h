// The data that a soft body has beyond a cloth's. See layout.h.
#pragma once

#include "base/id.h"
#include "math/matrix.h"

namespace engine::particles {

struct SoftBodySettings {
  /// The longest side of the body at rest. It is zero for every other kind of system.
  float size;
  /// The viscosity over the elasticity, in seconds.
  float viscousTime;
  /// The share of its velocity, relative to the body's rigid motion, that a particle loses in a second.
  float drag;
  /// The force that resists rolling, over the force that supports the body.
  float rollingResistance;
  /// The velocity of the centre of mass as the last step began.
  Vec3 lastVelocity;
};

/// Four tetrahedra. No particle is in two of one colour. An unused lane has zero for every number. V is the volume at
/// rest, and the other symbols are those of Tetrahedra::solve().
struct TetrahedronBatch {
  /// The offsets of the corners' positions, in bytes.
  int32_t corners[4][laneCount];
  Float4 inverseMasses[4];
  /// The matrix that takes the three edges from corner 0 to the gradient g at their ends.
  Symmetric3<Float4> coupling;
  /// 1 / 6V, V μ and V (λ + μ).
  Float4 perVolume, shear, bulk;
  /// Σ w |∇J|² at rest, with no pins.
  Float4 restMobility;
};

/// A vertex of the mesh, as a weighted mean of particles.
struct EmbeddedVertex {
  Float4 weights;
  Id particles[4];
  /// At rest, the offset from that mean to a vertex that is outside the cage, and the vertex's normal.
  Vec3 offset, normal;
};

}  // namespace engine::particles
