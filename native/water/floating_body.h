// Sums what water does to one body in a step. water/buoyancy.h explains how that is integrated.
//
// A part that displaces a mass μ of water is lifted by -μ g at its centre of buoyancy. Its drag is -c v, for its
// velocity v through the water, where the water's `drag` multiplies all of
//
//   c = μ |v / L| / 2        form drag, ρ A |v| / 2 for a part whose sides have the lengths L,
//     + μ β sqrt(g / size)   a linear drag that brings it to rest in a time that suits its size,
//     + 2 ζ sqrt(K m)        the waves that it makes as it heaves and rolls, with K = ρ g A for a waterplane A.
#pragma once

#include "model/water_volume.h"
#include "water/hull_triangles.h"

namespace engine {

class FloatingBody {
 public:
  FloatingBody(const Model& model, Id bodyIndex);

  /// Begins one of the body's colliders, for which immerse() is then called with each water nearby.
  void beginPart(const Collider& collider);
  void immerse(const WaterVolume& water, HullTriangles& hulls);

  /// Adds the force, the torque and the added mass to the body's record.
  void applyTo(AwakeBody& record) const;

 private:
  const Model& model_;
  const Body& body_;
  const Vec3d center_;
  const Vec3 velocity_, spin_, gravity_;
  /// The principal axes of inertia.
  const Mat3 axes_;
  /// Buoyancy is taken this many seconds ahead, since a force that is held for a step would lag and feed a bobbing.
  const float lead_;

  /// The present part as it will be turned by then, about the centre of mass, and half of its extent along its axes.
  Convex part_{};
  Vec3 halfSize_{};
  /// How much of the part is below the highest surface so far, and how much of that has been counted.
  float volumeBelow_ = 0, volumeCounted_ = 0;

  /// The displaced mass, and the torque of its buoyancy.
  float displaced_ = 0;
  Vec3 torque_{};
  Vec3 dragForce_{};
  /// The normal of the last water's surface, and the body's speed along it through that water.
  Vec3 up_{};
  float heaveSpeed_ = 0;
  /// The sums of c for linear drag, for form drag, and for the form drag of the body's spin.
  float linearDrag_ = 0, formDrag_ = 0, spinDrag_ = 0;
  /// The sum of K times the square of the water's `drag`.
  float waveStiffness_ = 0;
  /// An estimate of ω² for the quickest way in which the body can bob.
  float squaredFrequency_ = 0;
  bool isInCurrent_ = false, isBobbing_ = false;
};

}  // namespace engine
