// Makes a system from a cloth's topology and its material.
#pragma once

#include "particles/definition.h"
#include "particles/store.h"
#include "tools/cloth/topology.h"

namespace engine::particles {

/// The material of a cloth or a rope, in SI units.
struct ClothDefinition {
  SystemDefinition system;
  /// The distance that the particles keep from colliders.
  double thickness = 0.02;
  /// The total mass. With zero, it follows from the area or the length.
  double mass = 0;
  /// The N/m of each edge of a cloth, or the newtons that double the length of a rope.
  double stretchStiffness = infinity;
  /// The N/m of each bending constraint. With zero there are none.
  double bendStiffness = 1;
  /// The share of its flutter that the cloth loses in a second.
  double damping = 1;
  bool selfCollision = false;
};

/// Adds a cloth or a rope whose extent is above zero, with the `pinned` vertices fixed where they are. Returns its
/// system index. If memory runs out, it returns noId and changes nothing.
Id addCloth(Store& store, const ClothTopology& topology, const ClothDefinition& definition, std::span<const Id> pinned);

/// Surrounds a cloth with air of this velocity, and wakes the cloth if that is a change.
void setWind(System& system, const Vec3& wind);

}  // namespace engine::particles
