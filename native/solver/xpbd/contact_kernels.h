// XPBD's passes over batches of contacts. xpbd_step.cpp explains why they work on velocities, and gives the source.
// solver.h defines the notation.
#pragma once

#include "solver/contact/batch.h"

namespace engine {

/// Projects the predicted poses out of penetration, starting from no impulse. The cap on the correction is this
/// engine's own: it is the impulse λₚ that the point carried in the last substep, plus what gives the push-out speed
/// vₘₐₓ, which is in proportion to the penetration up to a limit.
///
///   λ = max(0, min(-m C / h, λₚ + m vₘₐₓ) - m v).
///
/// Friction then undoes the slip s that has built up while the contact should have stuck, by solveFriction() on the
/// velocity v + s / h. Its limit leaves out the impulse that only corrects a penetration, which grows as 1 / h and
/// would stop a sliding body dead. So the load that it counts is at most Σ (λₚ + max(0, -m v)).
void projectContacts(const ContactPass& pass, Range range);

/// Runs the velocity pass, after the positions are integrated. It adds the substep's tangential and twisting
/// displacement Δ to the slip,
///
///   s' = s + Δ,   shortened where the contact slides to a few times μ N h / m,
///
/// removes the velocity that correcting the penetration added (relaxPoints), and solves friction again within the limit
/// of the normal impulse that is left. `first` is true in the first substep of a step.
void solveContactVelocities(const ContactPass& pass, bool first, Range range);

/// Removes the normal velocity that is left after the last substep. A loaded point ends each substep a few microns up
/// and on its way down, at a speed that would keep a parked car awake. Only the velocity at the end of a step is seen,
/// so this engine removes it there. Each of n iterations applies, at every loaded point of a contact that sticks,
///
///   Δλ = max(-m v, -λ / n),
///
/// so that together they never take back more than the point's impulse.
void finalRelaxContacts(const ContactPass& pass, Range range);

}  // namespace engine
