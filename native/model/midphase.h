// The mid phase finds which colliders of two bodies may meet, where either body is a compound.
//
// Each collider has an AABB in its body's frame, and so an oriented box in the world. Two such boxes are tested along
// the axes of both bodies, which are the first six of the separating axis test. The rotation between the bodies is
// shared by all their colliders, so a pair of colliders costs about twenty SIMD operations.
#pragma once

#include "math/gather.h"
#include "model/model.h"

namespace engine {

class Midphase {
 public:
  Midphase(const Model& model, const Body& a, const Body& b);

  /// Chooses a collider of B, which moves against A from one displacement to another, and strays from that path by at
  /// most `margin`. The displacements are from where it is, along the world's axes.
  void sweep(const Collider& ofB, const Vec3& from, const Vec3& to, float margin);

  /// Calls `visit(colliderIndex, collider)` for each collider of A that the sweep may touch.
  template <class Visit>
  void forEachInSweep(Visit&& visit) {
    const auto visitIfNear = [&](Id index) {
      if (isInSweep(model_.colliders[index])) visit(index, model_.colliders[index]);
    };
    if (a_.compound == noId) return model_.forEachCollider(a_, [&](Id index, const Collider&) { visitIfNear(index); });
    const Compound& compound = model_.geometry.compound(a_.compound);
    compound.tree.query(sweptAabb(), [&](Id item) { visitIfNear(compound.colliders[item]); });
  }

  /// For the visitor: returns the axis, from A to B, along which the boxes of the two colliders overlap least.
  Vec3 likelyNormal() const;

  /// Returns a lower bound on the gap, as its sweep began, of any pair of colliders that has been left out.
  float leastGap() const { return leastGap_; }

 private:
  /// A 3 × 3 matrix whose columns are SIMD vectors.
  struct Columns {
    Float4 x, y, z;

    ENGINE_INLINE Float4 operator*(Float4 v) const { return x * splat<0>(v) + y * splat<1>(v) + z * splat<2>(v); }
  };

  static Columns columnsOf(const Quat& rotation);

  /// The swept box in the frame of one of the bodies.
  struct SweptBox {
    Float4 halfSize, halfMove;
  };

  bool isInSweep(const Collider& ofA);
  /// Returns the AABB of the sweep in A's frame, for a search of A's tree.
  Aabb sweptAabb();

  const Model& model_;
  const Body& a_;
  /// The rotations between the frames, and the absolute values of their entries.
  Columns fromWorld_, toA_, toB_, spanInA_, spanInB_;
  /// B's origin in A's frame.
  Float4 offset_;
  /// The centre of the chosen collider's box, in A's frame.
  Float4 center_;
  SweptBox inA_, inB_;
  /// For the latest collider of A: its box's centre as seen from B's, and their gaps along the axes of each body.
  Float4 deltaInA_, gapsInA_, gapsInB_;
  float margin_ = 0;
  float leastGap_ = infinity;
};

}  // namespace engine
