#include "solver/direct/loose_chains.h"

#include "solver/direct/choice.h"
#include "solver/joint/parts.h"

namespace engine {
namespace {

/// A chain may stretch by this share of its length at rest or in the air, and by the second while it moves against
/// something. The promise is 0.1% at rest and 1% in a jerk.
constexpr float restingStretch = 0.001F, movingStretch = 0.005F;
/// A blow may travel this share of a link in a substep. Along the chain, it opens the joints by about half as much.
constexpr float greatestBlow = 0.015F;
/// While a blow is faster than this, in m/s, the forces in a chain are those of an impact, and will not last.
constexpr float impactSpeed = 1;
/// The links may part by this share of the whole chain in a substep, since a slack chain can snap taut at any moment.
constexpr float greatestParting = 0.005F;
/// However long a chain is, no more than this many of its links share a jerk.
constexpr float mostSharingLinks = 20;
/// A contact bears a link's weight if its normal is within 45 degrees of the vertical.
constexpr float levelCosine = 0.7F;
/// A chain goes back to the iterative solve only under this share of the stretch, so that it does not flicker.
constexpr float hysteresis = 0.8F;

}  // namespace

bool LooseChains::findBlows(const Model& model) {
  const AwakeBodies& awake = model.awake.bodies;
  if (!links_.empty()) return true;
  if (!links_.extend(awake.indexLimit(), {})) return false;
  for (const Constraint& constraint : model.awake.constraints) {
    if (!model.joints.isJointed(constraint.bodyA) && !model.joints.isJointed(constraint.bodyB)) continue;
    const Manifold& manifold = model.manifolds[constraint.manifold];
    float speed = dot(manifold.normal, model.velocityAt(constraint.bodyA, manifold.anchorA) -
                                           model.velocityAt(constraint.bodyB, manifold.anchorB));
    // The joints may yet double that speed within the step.
    if (speed < 0 || 2 * speed * model.settings.timestep < manifold.leastSeparation()) speed = 0;
    // A far heavier body does not slow down for the link that it pushes.
    if (constraint.isUneven) speed = infinity;
    for (const Id body : {constraint.bodyA, constraint.bodyB}) {
      Link& link = links_[awake.indexOf(body)];
      link.blow = max(link.blow, speed);
      const Vec3 gravity = model.gravityOf(model.bodies[body]);
      const float lift = dot(manifold.normal, body == constraint.bodyA ? gravity : -gravity);
      link.isSupported |= lift > levelCosine * length(gravity);
    }
  }
  // A wheel bears on a link with the weight of its vehicle.
  for (const Coupling& coupling : model.awake.couplings) links_[awake.indexOf(coupling.body)].blow = infinity;
  return true;
}

bool LooseChains::assess(const Model& model, std::span<const Id> bodies) {
  const AwakeBodies& awake = model.awake.bodies;
  const float timestep = model.settings.timestep, substep = timestep / float(model.settings.substeps);
  const Float4 middleVelocity = model.velocityOf(bodies.back()).linear;
  float blow = -1, squaredSpread = 0, squaredSpin = 0, gravity = 0, hangingWeight = 0;
  // These are sums over the joints: their arms, their gaps after a substep, and f / m for their forces.
  float size = 0, opening = 0, load = 0;
  float widestOpening = 0;
  for (const Id index : bodies) {
    const int awakeIndex = awake.indexOf(index);
    const Twist& velocity = awake.velocities[awakeIndex];
    const Vec3& force = awake.records[awakeIndex].force;
    const float mass = model.bodies[index].mass;
    // A locked axis is a tie to the scenery.
    if ((model.bodies[index].lockedPosition | model.bodies[index].lockedRotation) != 0) return true;
    blow = max(blow, links_[awakeIndex].blow);
    if (awake.records[awakeIndex].torque != Vec3{}) return true;
    const float ownGravity = length(model.gravityOf(model.bodies[index]));
    gravity = max(gravity, ownGravity);
    hangingWeight += length(force) + (links_[awakeIndex].isSupported ? 0 : mass * ownGravity);
    squaredSpin = max(squaredSpin, lengthSquared(xyz(velocity.angular)));
    squaredSpread =
        max(squaredSpread, lengthSquared(xyz(velocity.linear - middleVelocity) + force * (timestep / mass)));
    model.joints.forEachOf(index, [&](Id jointIndex, Id other) {
      const Joint& joint = model.joints[jointIndex];
      if (other < index || joint.constraint == noId) return;
      Vec3d gap{};
      float inverseMass = 0;
      for (const JointEnd& end : joint.ends) {
        const Body& body = model.bodies[end.body];
        const Vec3 anchor = end.anchor * body.scale;
        const Vec3 arm = rotate(body.rotation, anchor - body.center);
        gap = body.worldCenter() + Vec3d(arm + model.velocityAt(end.body, arm) * substep) - gap;
        inverseMass += 1 / body.mass + lengthSquared(arm) / maxComponent(body.inertia);
        size += length(arm);
      }
      opening += length(Vec3(gap));
      widestOpening = max(widestOpening, length(Vec3(gap)));
      load += length(joint.force) * inverseMass;
    });
  }

  const bool touches = blow >= 0;
  const float link = size / float(bodies.size() - 1), parting = sqrt(squaredSpread) * substep;
  float stretch = touches ? min(restingStretch + parting / link, movingStretch) : restingStretch;
  if (awake.records[awake.indexOf(bodies[0])].assembly != 0) stretch *= hysteresis;
  const bool isLoaded = load * square(substep / (2 * pi * jointCyclesPerSubstep)) > stretch * size;
  if (isFinite(blow)) {
    for (const Id index : bodies)
      links_[awake.indexOf(index)].greatestLoad = isLoaded && blow < impactSpeed ? hangingWeight : 0;
  }
  // In the air nothing else takes the energy of a fast spin, so the loss would show.
  const bool isTooFast = touches ? (blow + gravity * timestep) * substep > greatestBlow * link
                                 : squaredSpin * square(substep) > square(greatestTurn);
  const float span = min(size, mostSharingLinks * link);
  return isLoaded || isTooFast || parting > greatestParting * span || opening > movingStretch * size ||
         widestOpening > movingStretch * span;
}

}  // namespace engine
