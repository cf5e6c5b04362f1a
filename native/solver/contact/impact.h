// Impacts are solved apart from the sustained contact forces, at the start of the substep in which they happen.
//
// Each is a collision of just two bodies, and the pass is repeated while it still finds a bounce. So a blow travels
// along a row of balls, where solving all the contacts together would share it out. An impact's impulse is never warm
// started, since it does not recur. A body that lands squarely on several manifolds is dealt with before this pass,
// by heavy_impact.h.
#pragma once

#include "solver/contact/batch.h"

namespace engine {

/// The least approach that is an impact, in m/s. It is there only to pass over rounding errors.
constexpr float leastImpactSpeed = 1e-3F;

/// Decides whether a prepared batch may have an impact in this step, and if so fills in what solveImpacts() needs.
void prepareImpacts(const ContactPass& pass, ContactBatch& batch, BatchExtras& extras, Float4 restitution);

struct Impacts {
  /// The normal velocity with which each point must leave, or minus infinity if it does not hit.
  Float4 targets[4];
  /// How long after the start of the substep the first point bounces.
  Float4 delay;
};

/// Returns the lanes of a batch that would hit in the next substep, and fills in `out` if there are any. Unless the
/// caller will make up for the delay, which `isTimed` says, a point bounces from where it is. The lanes in
/// `joining` are filled in as well, since their points may hit together with those of another manifold.
Mask4 findImpacts(const ContactPass& pass, ContactBatch& batch, const BatchExtras& extras, bool isTimed, Impacts& out,
                  Mask4 joining = Mask4{});

/// Flags for what solveImpacts() has met.
namespace impactFlag {
constexpr int bounce = 1;
/// The two bodies are dynamic, and their group is a demanding one. See heavy_impact.h.
constexpr int heavy = 2;
/// A body lands squarely on several manifolds.
constexpr int landing = 4;
}  // namespace impactFlag

/// Solves the points that would hit in the next substep, and returns flags for those impacts. The impulses are also
/// applied to `unconstrained`, unless that is null, which keeps them out of the soft step's warm start.
int solveImpacts(const ContactPass& pass, Twist* unconstrained, Range range);

/// Solves an impact of two bodies by itself, outside any step, and returns its normal impulse. Element 0 is body A.
float solveImpact(const Manifold& manifold, const InverseMassProperties (&inverseMasses)[2], Twist (&velocities)[2]);

/// Adds the effect of impulses in the normal space and the friction space to `twists`, unless that is null.
void applyImpact(const ContactBatch& batch, Twist* twists, const Vec3x4& normalImpulse, const Vec3x4& frictionImpulse);

/// Records impulses that the velocities have had. A bounce acts only after `delay` seconds of the substep.
void recordImpact(const ContactPass& pass, ContactBatch& batch, Float4 delay, const Vec3x4& normal,
                  const Vec3x4& friction);

}  // namespace engine
