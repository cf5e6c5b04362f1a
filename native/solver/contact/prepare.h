// Turns manifolds into batches at the start of a step, for either solver.
#pragma once

#include "solver/contact/batch.h"

namespace engine {

using Manifolds = const Manifold* [laneCount];

struct PreparedBatch {
  /// The impulse in the normal space that the stored forces make over a substep.
  Vec3x4 netImpulse;
  Float4 restitution, rollingResistance;
};

/// Computes the Jacobians and effective masses of one batch, whose point count, sides and solver indices are set.
PreparedBatch prepareBatch(ContactBatch& batch, const Manifolds& manifolds, const InverseMassProperties* inverseMasses,
                           float substep);

/// Prepares batches whose `manifolds` and `pointCount` are set, and adds the
/// effect of their stored forces to `warmStarts` (Catto, "Iterative Dynamics with Temporal Coherence", 2005).
/// Returns whether any of them may have an impact in this step.
bool prepareContacts(const ContactPass& pass, const Model& model, const AwakeBodies& awake, Twist* warmStarts,
                     bool twoBody, Range range);

}  // namespace engine
