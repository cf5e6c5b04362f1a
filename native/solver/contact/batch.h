// Four manifolds of one colour, one to a SIMD lane, as both solvers work on them.
//
// The points of a manifold share a normal n and lie in its plane, so all of them together can only push along n and
// tilt about the two tangents. Call those three directions the normal space. Let r hold the relative normal velocity at
// the centre and the relative angular velocity about each tangent. A point at the offset p from the centre has the
// Jacobian j = (1, a, b) in that space, where a and b are the components of p × n along the tangents:
//
//   its normal velocity is j · r,   and an impulse λ there changes r by λ K j,
//
// for one 3 × 3 matrix K. So the bodies are read once and written once for a manifold, and each point costs a dozen
// operations in between. This reduction is the engine's own; it gives what solving each point against the bodies would.
#pragma once

#include <atomic>

#include "solver/body_lanes.h"

namespace engine {

struct BatchSide : BodyLanes {
  /// The vector from the centre of mass to the manifold's centre.
  Vec3x4 anchor;
  /// The angular Jacobian of the normal at the manifold's centre: anchor × normal.
  Vec3x4 angularJacobian;
};

struct BatchPoint {
  /// The components a and b of the point's Jacobian j.
  Float4 tangentJacobian, bitangentJacobian;
  /// The change of velocity in the normal space for a unit impulse at this point: K j.
  Vec3x4 velocityPerImpulse;
  /// The effective mass along the normal, 1 / (j · K j), in kg.
  Float4 effectiveMass;
  Float4 impulse;
  Float4 separation;
  Float4 initialSeparation;
  /// The distance from the manifold's centre, which is the point's moment arm for twist friction.
  Float4 radius;

  /// Returns j · r, the component at this point of a velocity or displacement in the normal space.
  ENGINE_INLINE Float4 atPoint(const Vec3x4& r) const {
    return r.x + (tangentJacobian * r.y + bitangentJacobian * r.z);
  }
  /// Returns λ j, the impulse in the normal space that equals an impulse λ at this point.
  ENGINE_INLINE Vec3x4 atCenter(Float4 amount) const {
    return {amount, tangentJacobian * amount, bitangentJacobian * amount};
  }
};

/// Friction acts once for a manifold, in the friction space: along the tangent (x or U) and the bitangent (y or V) at
/// the manifold's centre, and about the normal (z).
struct BatchFriction {
  Float4 coefficient;
  /// The accumulated impulse in the friction space. XPBD keeps a slip here instead; see Manifold::frictionForce.
  Vec3x4 impulse;
  /// The 2 × 2 effective mass along the tangents, which gives the impulse that stops a slide at once.
  Float4 massUU, massUV, massVV;
  /// A scalar effective mass that overshoots in no direction, which keeps a sliding impulse opposite to the slide.
  Float4 slideMass;
  Float4 twistMass;
  /// The velocity along each tangent from a unit impulse about the normal.
  Float4 twistToU, twistToV;
};

/// A batch with fewer than four manifolds repeats its first. The spare lanes then write the same values as that lane.
struct ContactBatch {
  Id manifolds[laneCount];
  /// The greatest number of points in any lane.
  int pointCount;
  /// Whether both bodies are dynamic. If not, only B responds to impulses.
  bool isTwoBody;
  /// Whether A is awake in some lane. A one-body batch reads A only then, which is when A is a kinematic body.
  bool aMoves;
  /// Whether some lane has rolling resistance, and whether solveImpacts() needs to look at the batch.
  bool hasRollingFriction;
  bool mayHaveImpacts;
  /// Whether the batch takes part in the present solve of heavy_impact.h.
  bool isInHeavyImpact;
  /// Whether some lane is on a conveyor. Only then is `conveyedSlide` set.
  bool isConveyed;
  /// Whether the points are solved together with no sweep before. See solvePoints().
  bool skipsSweep;

  Vec3x4 normal, tangent, bitangent;
  /// The sum of the normal impulses over the step so far.
  Float4 stepImpulse;
  /// A pass that changes the normal impulse by more than this solves the points together. See block.h.
  Float4 blockThreshold;
  BatchFriction friction;
  BatchSide b;
  BatchPoint points[4];
  BatchSide a;
  /// The velocity of B's surface over A's while the bodies are still, in the friction space.
  Vec3x4 conveyedSlide;
};

/// The data that few batches need, kept apart so that the others do not load it into the cache.
struct BatchExtras {
  Float4 rollingResistance, rollingMass;
  Vec3x4 rollingImpulse;

  Float4 restitution;
  /// The normal velocity that gravity and applied forces add in a substep.
  Float4 externalDelta;
  /// The lanes whose impacts are solved apart from the sustained forces.
  Mask4 takesImpacts;
  /// The speed of approach above which a point has an impact.
  Float4 impactThreshold;

  /// XPBD's state in the friction space. `sticks` is one where static friction holds and zero where it gives way.
  /// `travel` is how far B has moved over A since the step began.
  Float4 sticks;
  Vec3x4 travel;
  /// The friction that XPBD's projection has applied in this substep.
  Vec3x4 frictionImpulse;
};

/// The first manifold on which a body is expected to land in this step. See heavy_impact.h.
struct Landing {
  Vec3 normal;
  /// The time from the start of the step, or infinity if the body does not land.
  float time;
  /// The solverIndex of the body beneath, which is 0 for all static ones.
  int base;
  /// Whether the body lands on another manifold of that base at the same time, and with the same normal.
  bool isSquare;
};

/// The arrays that a kernel works on. Each call takes a range of batches that are all two-body or all one-body.
struct ContactPass {
  ContactBatch* batches;
  BatchExtras* extras;
  Twist* velocities;
  /// Indexed by solverIndex.
  Landing* landings;
  std::atomic<bool>* hasSquareLandings;
  Integrator& integrator;
  float substep;
  float timestep;
  /// The share of the usual speed at which penetration is corrected.
  float pushOutShare;
  /// Whether the positions have been integrated for the last time in this step.
  bool isLastSubstep;
  /// Whether the group holds tall stacks or heavy loads, for which every manifold's points are solved together.
  bool isDemanding;
};

/// How many of a batch's two sides are dynamic. Only the busiest kernels are worth compiling for each case.
enum class Sides : uint8_t { one, two, asBatchSays };
constexpr Sides sidesOf(bool twoBody) { return twoBody ? Sides::two : Sides::one; }

/// A local copy of the velocities, or the displacements, of a batch's bodies. Its readers multiply them by a Jacobian
/// J, and its apply functions add M⁻¹ Jᵀ λ.
template <Sides Dynamic = Sides::asBatchSays>
struct BatchMotion {
  const ContactBatch& batch;
  Twistx4 a, b;

  ENGINE_INLINE BatchMotion(const ContactBatch& of, const Twist* twists) : batch(of), a{}, b(of.b.read(twists)) {
    if (hasA()) a = batch.a.read(twists);
  }

  bool isTwoBody() const { return Dynamic == Sides::asBatchSays ? batch.isTwoBody : Dynamic == Sides::two; }
  bool hasA() const { return isTwoBody() || batch.aMoves; }

  ENGINE_INLINE Vec3x4 relativeAngular() const { return hasA() ? b.angular - a.angular : b.angular; }

  /// Returns the velocity of B relative to A at the manifold's centre: (vB + ωB × rB) - (vA + ωA × rA).
  ENGINE_INLINE Vec3x4 relativeLinear() const {
    const Vec3x4 atB = b.linear + cross(b.angular, batch.b.anchor);
    return hasA() ? atB - (a.linear + cross(a.angular, batch.a.anchor)) : atB;
  }

  /// Returns the relative velocity along the normal at the centre, and about the two tangents.
  ENGINE_INLINE Vec3x4 inNormalSpace() const {
    const Float4 ofB = dot(batch.b.angularJacobian, b.angular);
    const Float4 along = hasA()
                             ? dot(batch.normal, b.linear - a.linear) + (ofB - dot(batch.a.angularJacobian, a.angular))
                             : dot(batch.normal, b.linear) + ofB;
    const Vec3x4 angular = relativeAngular();
    return {along, dot(batch.tangent, angular), dot(batch.bitangent, angular)};
  }

  /// Returns the relative velocity along the two tangents at the centre, and about the normal.
  ENGINE_INLINE Vec3x4 inFrictionSpace() const {
    const Vec3x4 slide = relativeLinear();
    return {dot(slide, batch.tangent), dot(slide, batch.bitangent), dot(batch.normal, relativeAngular())};
  }

  /// Returns the velocity that friction opposes, which is that of the bodies and of any conveyor's surface.
  ENGINE_INLINE Vec3x4 slide() const {
    const Vec3x4 ofBodies = inFrictionSpace();
    return batch.isConveyed ? ofBodies + batch.conveyedSlide : ofBodies;
  }

  ENGINE_INLINE void applyFriction(const Vec3x4& impulse) {
    apply(batch.tangent * impulse.x + batch.bitangent * impulse.y, batch.normal * impulse.z);
  }

  ENGINE_INLINE void applyNormal(const Vec3x4& netImpulse) {
    const Vec3x4 tilt = batch.tangent * netImpulse.y + batch.bitangent * netImpulse.z;
    applyLinear(batch.normal * netImpulse.x);
    b.angular += batch.b.inverseInertia * (batch.b.angularJacobian * netImpulse.x + tilt);
    if (isTwoBody()) a.angular -= batch.a.inverseInertia * (batch.a.angularJacobian * netImpulse.x + tilt);
  }

  /// Applies an impulse P at the centre and an angular impulse L to B, and their opposites to A:
  ///
  ///   vB' = vB + P / mB,   ωB' = ωB + IB⁻¹ (rB × P + L).
  ENGINE_INLINE void apply(const Vec3x4& linear, const Vec3x4& angular) {
    applyLinear(linear);
    b.angular += batch.b.inverseInertia * (cross(batch.b.anchor, linear) + angular);
    if (isTwoBody()) a.angular -= batch.a.inverseInertia * (cross(batch.a.anchor, linear) + angular);
  }

  /// Each finish function does what its apply function and write() would. Finishing one side before reading the other's
  /// masses keeps the values in registers.
  ENGINE_INLINE void finishNormal(const Vec3x4& netImpulse, Twist* twists) {
    const Vec3x4 linear = batch.normal * netImpulse.x;
    const Vec3x4 tilt = batch.tangent * netImpulse.y + batch.bitangent * netImpulse.z;
    finishSide<1>(batch.b, b, linear, batch.b.angularJacobian * netImpulse.x + tilt, twists);
    if (isTwoBody()) finishSide<-1>(batch.a, a, linear, batch.a.angularJacobian * netImpulse.x + tilt, twists);
  }

  ENGINE_INLINE void finishFriction(const Vec3x4& impulse, Twist* twists) {
    finish(batch.tangent * impulse.x + batch.bitangent * impulse.y, batch.normal * impulse.z, twists);
  }

  ENGINE_INLINE void finish(const Vec3x4& linear, const Vec3x4& angular, Twist* twists) {
    finishSide<1>(batch.b, b, linear, cross(batch.b.anchor, linear) + angular, twists);
    if (isTwoBody()) finishSide<-1>(batch.a, a, linear, cross(batch.a.anchor, linear) + angular, twists);
  }

  template <int Sign>
  ENGINE_INLINE static void finishSide(const BatchSide& side, const Twistx4& twist, const Vec3x4& linear,
                                       const Vec3x4& angular, Twist* twists) {
    const auto sum = [](const Vec3x4& value, const Vec3x4& change) {
      return Sign > 0 ? value + change : value - change;
    };
    side.write(twists, &Twist::angular, sum(twist.angular, side.inverseInertia * angular));
    side.write(twists, &Twist::linear, sum(twist.linear, side.inverseMass * linear));
  }

  ENGINE_INLINE void applyLinear(const Vec3x4& impulse) {
    b.linear += batch.b.inverseMass * impulse;
    if (isTwoBody()) a.linear -= batch.a.inverseMass * impulse;
  }

  ENGINE_INLINE void applyAngular(const Vec3x4& impulse) {
    b.angular += batch.b.inverseInertia * impulse;
    if (isTwoBody()) a.angular -= batch.a.inverseInertia * impulse;
  }

  ENGINE_INLINE void write(Twist* twists) const {
    batch.b.write(twists, b);
    if (isTwoBody()) batch.a.write(twists, a);
  }
};

}  // namespace engine
