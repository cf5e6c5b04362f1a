// Stops a body that has hit another which cannot give way. That is hardest if the first is heavy and the second light.
//
// Solving one contact at a time, the light body carries the momentum to the ground in portions of its own size. That
// takes as many passes as the ratio of the masses, and meanwhile the heavy body sinks in and is thrown back. So after
// such a hit, all the contacts of the island are solved together as one inelastic impact, by the nonsmooth nonlinear
// conjugate gradient method (Silcowitz-Hansen, Niebe and Erleben, 2010), which needs about the root of that number.
// With Δλ the change that a Gauss-Seidel pass makes, and p a search direction that starts at zero, each iteration is
//
//   β = |Δλ|² / |Δλ of the last pass|²,   λ' = λ + β p,   p' = β p + Δλ,
//
// and p starts again from zero whenever β exceeds one.
//
// The same solve lands a body that meets several manifolds at once, as a table does on its legs. Taken one at a time,
// the first leg would bear the whole blow and set the table spinning. Only the manifolds of such bodies take part.
#pragma once

#include "solver/contact/impact.h"

namespace engine {

/// The impulses of a manifold: at each point, and in the friction space.
struct ManifoldImpulses {
  Float4 normal[4];
  Vec3x4 friction;
};

/// One for each batch.
struct HeavyImpactState {
  Impacts goal;
  Mask4 bounces;
  ManifoldImpulses impulses, change, direction;
  /// |Δλ|², as the sum of the squared speeds Δλ / m.
  float residual;
};

enum class ImpactStage : uint8_t {
  /// No point of any manifold may go faster than closes its gap in a substep.
  heavy,
  /// Square landings reach their goals. Those that bounce have no friction yet, since the two together could add
  /// energy.
  landing,
  /// Those that bounced get their friction.
  frictionOfBounce,
};

/// Chooses the batches that take part, sets their goals, and returns flags for the square landings of the next substep.
int beginHeavyImpact(const ContactPass& pass, HeavyImpactState* states, ImpactStage stage, Range range);

/// Makes one Gauss-Seidel pass.
void relaxHeavyImpact(const ContactPass& pass, HeavyImpactState* states, ImpactStage stage, Range range);

/// Moves the impulses along the search direction, and updates that direction.
void extrapolateHeavyImpact(const ContactPass& pass, HeavyImpactState* states, float beta, Range range);

/// Passes the sum of the impulses to recordImpact().
void finishHeavyImpact(const ContactPass& pass, const HeavyImpactState* states, Range range);

}  // namespace engine
