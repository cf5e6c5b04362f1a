// The passes of the soft step over batches of contacts. Each takes a run of batches that are all pairs of dynamic
// bodies, or all against scenery.
#pragma once

#include "solver/contact_batch.h"
#include "solver/integrator.h"

namespace engine {

/// A contact as a damped spring, in the form that an implicit step gives it (Catto, "Solver2D", 2024).
struct Softness {
  float biasRate;
  float massScale;
  float impulseScale;

  Softness(float hertz, float dampingRatio, float substep) {
    const float omega = 2 * pi * hertz;
    const float damping = 2 * dampingRatio + substep * omega;
    biasRate = omega / damping;
    impulseScale = 1 / (1 + substep * omega * damping);
    massScale = 1 - impulseScale;
  }
};

struct ContactPass {
  ContactBatch* batches;
  BatchExtras* extras;
  Twist* velocities;
  const Integrator& integrator;
  float substep;
};

/// Fills batches whose `manifolds` and `pointCount` are set, and adds the effect of their stored impulses to
/// `warmStarts`.
template <bool Pair>
void prepareContacts(const ContactPass& pass, const Model& model, const AwakeBodies& awake, Twist* warmStarts,
                     Range range);

/// Pushes along the normals, softly, and out of any overlap.
template <bool Pair>
void pushContacts(const ContactPass& pass, Range range);

/// After the bodies have moved: measures the separations, takes away the speed that pushing out gave, and rubs.
template <bool Pair>
void relaxContacts(const ContactPass& pass, Range range);

/// After the last substep.
template <bool Pair>
void bounceContacts(const ContactPass& pass, float timestep, Range range);

/// Writes separations and impulses back to the manifolds.
void storeContacts(const ContactPass& pass, Pool<Manifold>& manifolds, Range range);

}  // namespace engine
