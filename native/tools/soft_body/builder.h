// Makes a system from a soft body's mesh and its material. The system's vertices are the particles of the cage, so it
// is pinned, saved and replicated as a cloth is. The mesh's own vertices are embedded in it.
#pragma once

#include "particles/definition.h"
#include "particles/store.h"

namespace engine::particles {

/// The material of a soft body, in SI units.
struct SoftBodyDefinition {
  SystemDefinition system;
  /// The total mass. With zero, it follows from the density.
  double mass = 0;
  double density = 1000;
  /// Young's modulus. With zero, it follows from the size and the density.
  double elasticity = 0;
  /// With zero, it is 0.45, or more for a body that is too soft to keep its volume with that.
  double poissonRatio = 0;
  /// The damping ratio of the slowest wobble.
  double dampingRatio = 0.1;
  /// See Cage::build().
  int resolution = 0;
};

/// Adds a soft body, from a point and a normal in world space for each vertex and three vertices for each triangle.
/// Returns its system index. If the mesh is flat or memory runs out, it returns noId and changes nothing.
Id addSoftBody(Store& store, std::span<const Vec3d> points, const Vec3* normals, std::span<const Id> indices,
               const SoftBodyDefinition& definition);

}  // namespace engine::particles
