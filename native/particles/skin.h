// Keeps each particle of a cloth within a distance of the place that linear blend skinning gives it. A particle whose
// distance is zero is a pin to the world whose target follows that place, so tethers start from it.
#pragma once

#include "particles/step_context.h"

namespace engine::particles {

/// Gives a new cloth a skin, from a SkinnedVertex for each of its vertices. `indices` lists those that triangles use.
/// Returns false if memory runs out.
[[nodiscard]] bool addSkin(Store& store, Id systemIndex, const SkinnedVertex* vertices, std::span<const Id> indices,
                           int boneCount);

/// Gives a skin the pose that it has at the end of the first step that has none yet.
void queuePose(Store& store, Id systemIndex, const Bone* pose);

/// Every call does nothing to a system that has no skin.
class Skin {
 public:
  explicit Skin(StepContext& context) : context_(context) {}

  /// Takes the next pose, which wakes the cloth and moves its pins' targets.
  void advance();
  /// Prepares a step, once its origin is settled. Returns false if memory runs out.
  [[nodiscard]] bool prepare();
  /// Brings the particles within their distances of their places at the end of this substep.
  void relax() const;
  /// Takes the particles back to bind space.
  void endStep();

 private:
  /// The columns of a matrix. The translation is measured from a point that the caller chooses.
  struct Transform {
    Float4 x, y, z, translation;
  };
  /// The skinned place as the step begins, with the greatest distance in its last lane, and the move in the step.
  struct Path {
    Float4 start, move;
  };

  bool isPosed() const { return context_.system->skin.poseCount > 0; }
  std::span<Bone> pose(int index) const;
  /// Returns the blend of a particle's bones, whose translation is the particle's skinned place from `origin`.
  Transform blend(int poseIndex, Id particle, const Vec3d& origin) const;
  void followJump(bool isFirst);

  StepContext& context_;
  Array<Path> paths_;
  Array<Float4> normals_;
};

}  // namespace engine::particles
