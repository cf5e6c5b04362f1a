// The data that a cloth has when it follows the bones of a skinned mesh. See layout.h.
#pragma once

#include "math/vector.h"

namespace engine::particles {

/// A pose is a Bone for each bone. The first two are those at the start and the end of the last step, and the others
/// wait for a step each. More than one waits only in a worker, which gets a frame's poses all at once.
constexpr int maxPoses = 8;

struct SkinSettings {
  /// This is zero for a system that has no skin.
  int boneCount;
  /// The number of poses. Until the first one comes, the skin does nothing.
  int poseCount;
  /// The least `maxDistance` of any particle. The particles that have it are the anchors.
  float anchorDistance;
  /// The anchors have jumped if their velocity changes by more than this in a step.
  float jumpSpeed;
  /// How many steps in a row have had a jump.
  int jumpCount;
};

/// The columns of the matrix from a mesh's bind space to world space, in metres.
struct Bone {
  Vec3d x, y, z, translation;
};

/// A vertex of a skinned mesh, or the particle that it is welded into.
struct SkinnedVertex {
  Vec3 bindPosition;
  /// How far it may get from its skinned place, in metres. With zero, it is also pinned to the world.
  float maxDistance;
  /// The weights add up to one, and the indices of the bones are whole numbers.
  float weights[4], bones[4];
};

/// A particle in bind space, from where a renderer's own skinning takes it to its place.
struct UnskinnedParticle {
  /// The offsets from the bind position before and after the last step.
  Float4 previousOffset, offset;
  Float4 normal;
};

}  // namespace engine::particles
