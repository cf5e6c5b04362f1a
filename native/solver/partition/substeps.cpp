#include "solver/partition/substeps.h"

#include <bit>

#include "base/memory.h"
#include "base/sort.h"
#include "solver/contact/block.h"
#include "solver/direct/assemblies.h"
#include "solver/softness.h"
#include "solver/tops.h"

namespace engine {
namespace {

/// An island takes one of these numbers of substeps, so that few groups serve all islands.
constexpr int substepChoices[] = {2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024};

/// Stacks change slowly, so they are assessed once in this many steps. They are assessed at once if one awake body in
/// `arrivalShare` is new.
constexpr int assessmentInterval = 16;
constexpr int arrivalShare = 64;

/// A support's normal is within 25 degrees of gravity.
constexpr float levelCosine = 0.9F;
/// A point shares a manifold's load if it is within this share of the body's inner radius of the nearest point.
constexpr float supportGapShare = 0.2F;
/// A stack is assessed before its layers land, so they may have the speed of a fall of some steps.
constexpr float landingSteps = 4;

/// The shares of its height that a layer of a stack may lose. A flat layer, such as a coin, may lose more.
constexpr float sagShare = 0.008F;
constexpr float flatSagShare = 0.025F;
/// The share of its inner radius by which a body may sink under its own weight. Only a hair or a sheet comes near it.
constexpr float ownSagShare = 0.2F;
/// XPBD starts each substep from no impulses, so its sag is always uneven. A sliding sheet that tilts by more than this
/// share has its friction off centre, and swerves.
constexpr float xpbdOwnSagShare = 0.02F;
/// How far a heavy body may sink into light ones, in metres, and at most as a share of their inner radius.
constexpr float heavySag = 0.0012F;
constexpr float heavySagShare = 0.1F;

/// A stack sways visibly from this share of the load at which it buckles. Its island then counts as demanding, even if
/// the world's substeps are enough, so that the points of its manifolds are solved together.
constexpr float swayShare = 0.12F;

/// A heavy body that runs into a light one gets the substeps that would stop it in this many seconds, but no more than
/// would bear its weight on Earth. The solve of the impact itself does the rest.
constexpr float stoppingTime = 0.2F;
constexpr float greatestBraking = 10;

/// From this speed, in m/s, a square blow on a body of like mass makes the island demanding. The contacts behind that
/// body would otherwise take the blow as a sustained force, and throw both bodies back with a spin.
constexpr float leastSquareBlowSpeed = 1;
/// A blow is square if a body's centre is over the middle of the patch, to within this share of the patch's radius.
constexpr float centeredShare = 0.1F;

/// The number of substeps falls only once the lower number would be enough with this factor to spare.
constexpr float hysteresis = 1.2F;

/// Returns the least choice that is at least `demand`, or 0 if the world's own number is more than enough.
int substepsFor(float demand, const Settings& settings) {
  if (!(demand >= float(settings.substeps))) return 0;
  if (demand == float(settings.substeps)) return settings.substeps;
  for (const int choice : substepChoices) {
    if (float(choice) >= demand) return choice;
  }
  return std::span(substepChoices).back();
}

/// Returns what is granted of a demand for stiffer springs. XPBD's contacts are not springs, so its island counts as
/// demanding but gets no more substeps.
float forStiffness(float demand, const Settings& settings) {
  return settings.method == Method::softStep ? demand : min(demand, float(settings.substeps));
}

/// Returns the substeps at which (2π / h)² has the given value.
float substepsAt(float squaredRate, const Settings& settings) {
  return settings.timestep * sqrt(squaredRate) / (2 * pi);
}

/// Returns the world's own substeps if a body would need more at 60 Hz, and otherwise 0. A shorter timestep makes the
/// springs stiff enough, but the body's island still needs its impacts and its points solved together.
float leastIfDemanding(float demand, const Settings& settings) {
  return demand * timestepsPerFrame(settings) > float(settings.substeps) ? float(settings.substeps) : 0;
}

void setSubsteps(IslandSet& islands, int awakeIndex, int substeps) {
  if (std::exchange(islands.bodies.records[awakeIndex].substeps, uint16_t(substeps)) != substeps) {
    islands.bodies.topologyVersion = 0;
  }
  islands.hasExtraSubsteps |= substeps > 0;
}

/// Returns how far a body falls from rest in `landingSteps`.
float landingDistance(float gravity, const Settings& settings) {
  return gravity * square(landingSteps * settings.timestep) / 2;
}

/// Returns the vectors from a manifold's centre to its four points.
Vec3x4 offsetsOf(const Manifold& manifold) {
  return Vec3x4(cross(manifold.normal, manifold.tangent)) * manifold.tangentJacobians -
         Vec3x4(manifold.tangent) * manifold.bitangentJacobians;
}

/// Returns the stiffness of each point of a manifold, c² m, in units of (2π / h)². A point whose separation is above
/// `gap` has none.
Float4 stiffnessesOf(const Model& model, const Manifold& manifold, float gap) {
  const auto inverseMassOf = [&](Id bodyIndex, const Vec3& anchor) -> Float4 {
    const Body& body = model.bodies[bodyIndex];
    if (!body.isDynamic()) return 0;
    const Vec3x4 inWorld = cross(Vec3x4(anchor) + offsetsOf(manifold), Vec3x4(manifold.normal));
    const Vec3x4 jacobian = unrotate(Quatx4(body.rotation * body.inertiaRotation), inWorld);
    return 1 / body.mass + dot(jacobian, jacobian / Vec3x4(body.inertia));
  };
  const float cycles = model.bodies[manifold.bodyA].isDynamic() ? twoBodyCyclesPerSubstep : oneBodyCyclesPerSubstep;
  const Float4 inverse =
      inverseMassOf(manifold.bodyA, manifold.anchorA) + inverseMassOf(manifold.bodyB, manifold.anchorB);
  return keep((manifold.separations < gap) & (inverse > 0), square(cycles) / inverse);
}

/// Returns the substeps that keep the heavier body of a manifold from sinking into the lighter.
float demandOfHeavyBody(const Model& model, const Manifold& manifold, bool isNew) {
  const bool isAHeavier = model.bodies[manifold.bodyA].mass > model.bodies[manifold.bodyB].mass;
  const Id heavyIndex = isAHeavier ? manifold.bodyA : manifold.bodyB;
  const Body& heavy = model.bodies[heavyIndex];
  const Id lightIndex = isAHeavier ? manifold.bodyB : manifold.bodyA;
  const Body& light = model.bodies[lightIndex];
  const AwakeBodies& awake = model.awake.bodies;
  // A light body with nothing behind it gives way.
  if (std::has_single_bit(awake.records[awake.indexOf(lightIndex)].colors)) return 0;
  Vec3 weight = awake.records[awake.indexOf(heavyIndex)].force;
  if (isFinite(heavy.mass)) weight += model.unscaledGravityOf(heavy) * (heavy.gravityScale * heavy.mass);

  // A force beyond the heavy body's weight is the pressure of a pile, which bodies of like mass bear too. A manifold
  // with no force yet is about to take all that presses the heavy body towards it, and its momentum.
  float force = min(sumAcross(manifold.normalForces)[0], length(weight));
  const Vec3 towardsLight = isAHeavier ? manifold.normal : -manifold.normal;
  const float speed = dot(xyz(model.velocityOf(heavyIndex).linear), towardsLight);
  if (isNew || (force == 0 && speed * model.settings.timestep > manifold.leastSeparation() + slop)) {
    force = dot(weight, towardsLight);
    if (isFinite(heavy.mass)) force = max(force, heavy.mass * min(speed / stoppingTime, greatestBraking));
  }
  if (force <= 0) return 0;
  const float sag = min(heavySag, heavySagShare * light.innerRadius);
  const float gap = manifold.leastSeparation() + supportGapShare * light.innerRadius;
  const float demand = substepsAt(force / (sag * sumAcross(stiffnessesOf(model, manifold, gap))[0]), model.settings);
  return max(demand, leastIfDemanding(demand, model.settings));
}

/// Returns whether two bodies are about to hit face to face, while one of them is held by something else.
bool isSquareBlow(const Model& model, const Manifold& manifold) {
  const Vec3 velocity = xyz(model.velocityOf(manifold.bodyA).linear - model.velocityOf(manifold.bodyB).linear);
  if (dot(velocity, manifold.normal) < leastSquareBlowSpeed) return false;
  const AwakeBodies& awake = model.awake.bodies;
  const auto isHeld = [&](Id body) { return !std::has_single_bit(awake.records[awake.indexOf(body)].colors); };
  const float radius = length(manifold.offsetOf(0));
  const float unevenness = maxAcross(manifold.separations)[0] - manifold.leastSeparation();
  const float offset =
      min(length(cross(manifold.anchorA, manifold.normal)), length(cross(manifold.anchorB, manifold.normal)));
  return unevenness < flushAngle * radius && offset < centeredShare * radius &&
         (isHeld(manifold.bodyA) || isHeld(manifold.bodyB));
}

/// Returns the substeps that keep a body of an assembly from being pressed into another by the load on its joints.
float demandOfAssembly(const Model& model, const Manifold& manifold, float greatestLoad) {
  // A motor may push without bound, and would otherwise have every substep that there is.
  constexpr float mostSubsteps = 64;
  const float force = min(sumAcross(manifold.normalForces)[0], greatestLoad);
  if (manifold.leastSeparation() > -heavySag / 4 || force <= 0) return 0;
  const float stiffness = sumAcross(stiffnessesOf(model, manifold, 0))[0];
  return min(substepsAt(force / (heavySag * stiffness), model.settings), mostSubsteps);
}

/// Returns the substeps that keep a thin body from sinking out of sight under its own weight.
float demandOfThinBody(const Model& model, const Body& body) {
  const Settings& settings = model.settings;
  if (!body.isDynamic() || body.innerRadius <= 0) return 0;
  const float sag = (settings.method == Method::xpbd ? xpbdOwnSagShare : ownSagShare) * body.innerRadius;
  return substepsAt(length(model.gravityOf(body)) / (sag * square(oneBodyCyclesPerSubstep)), settings);
}

/// Returns the substeps that a body with contacts needs, whatever it touches.
float demandOfBody(const Model& model, Id body) {
  return max(demandOfThinBody(model, model.bodies[body]), demandOfTop(model, body));
}

}  // namespace

void SubstepPlanner::addCandidate(const Model& model, Id manifoldIndex) {
  const Manifold& manifold = model.manifolds[manifoldIndex];
  // Two bodies that touch are taken to have the same up.
  const Vec3 gravity = model.unscaledGravityOf(model.bodies[manifold.bodyB]);
  const Vec3 up = normalize(-gravity);
  const float cosine = dot(manifold.normal, up);
  if (abs(cosine) < levelCosine) return;
  const auto [upper, lower] =
      cosine > 0 ? std::pair(manifold.bodyB, manifold.bodyA) : std::pair(manifold.bodyA, manifold.bodyB);
  const Body& body = model.bodies[upper];
  if (!body.isDynamic() || !isFinite(body.mass) || model.joints.isJointed(upper)) return;
  // A body that is about to land counts already, unless the gap has room for another like it. One that moves faster
  // than it would after such a fall is no part of a stack.
  const float gap = max(manifold.leastSeparation(), 0.0F);
  if (gap > body.innerRadius) return;
  const float fall = max(body.innerRadius, landingDistance(length(gravity), model.settings));
  const Vec3 velocity = xyz(model.velocityOf(upper).linear - model.velocityOf(lower).linear);
  if (square(lengthSquared(velocity)) > lengthSquared(gravity) * square(fall)) return;

  const Body& base = model.bodies[lower];
  const float radius = base.isDynamic() ? min(body.innerRadius, base.innerRadius) : body.innerRadius;
  float& reach = layers_[model.awake.bodies.indexOf(upper)].reach;
  reach = min(reach, gap + (base.isDynamic() ? radius : supportGapShare * radius));
  candidates_.push({manifoldIndex, upper, lower, up});
}

void SubstepPlanner::addSupport(const Model& model, const Candidate& candidate) {
  const auto& [manifoldIndex, upper, lower, up] = candidate;
  const Manifold& manifold = model.manifolds[manifoldIndex];
  const Body& body = model.bodies[upper];
  const AwakeBodies& awake = model.awake.bodies;
  Layer& layer = layers_[awake.indexOf(upper)];
  const float gap = max(manifold.leastSeparation(), 0.0F);
  if (gap > layer.reach) return;
  const Float4 stiffnesses = stiffnessesOf(model, manifold, gap + supportGapShare * body.innerRadius);
  const auto sum = [&](Float4 values) { return sumAcross(stiffnesses * values)[0]; };
  const int lowerIndex = model.bodies[lower].isDynamic() ? awake.indexOf(lower) : 0;
  if (sum(1) == 0 || !supports_.push({lowerIndex, layer.firstSupport, sum(1)})) return;
  if (std::exchange(layer.firstSupport, supports_.size() - 1) == noId) {
    order_.push({float(dot(body.worldCenter() - model.bodies[awake.records[1].body].position, Vec3d(up))),
                 awake.indexOf(upper)});
  }

  const Vec3x4 points = Vec3x4(upper == manifold.bodyB ? manifold.anchorB : manifold.anchorA) + offsetsOf(manifold);
  const Float4 u = dot(points, Vec3x4(perpendicular(up)));
  const Float4 v = dot(points, Vec3x4(cross(up, perpendicular(up))));
  layer.leastRadius = min(layer.leastRadius, lowerIndex != 0 ? model.bodies[lower].innerRadius : infinity);
  layer.stiffness += sum(1);
  const Float4 forces = keep(stiffnesses > 0, manifold.normalForces);
  layer.force += sumAcross(forces)[0];
  layer.work += sumAcross(keep(stiffnesses > 0, square(forces) / stiffnesses))[0];
  layer.u += sum(u);
  layer.v += sum(v);
  layer.uu += sum(u * u);
  layer.uv += sum(u * v);
  layer.vv += sum(v * v);
  layer.rise += sum(dot(points, Vec3x4(up)));
}

void SubstepPlanner::passLoadDown(const Model& model, int awakeIndex) {
  const AwakeBodies& awake = model.awake.bodies;
  const Body& body = model.bodies[awake.records[awakeIndex].body];
  Layer& layer = layers_[awakeIndex];
  const float gravity = length(model.unscaledGravityOf(body));
  const Vec3 up = normalize(-model.unscaledGravityOf(body));

  // These are the centroid and the covariance of the support points, and the least eigenvalue of that covariance.
  const float u = layer.u / layer.stiffness, v = layer.v / layer.stiffness;
  const float uu = layer.uu / layer.stiffness - u * u;
  const float uv = layer.uv / layer.stiffness - u * v;
  const float vv = layer.vv / layer.stiffness - v * v;
  const float leastSpread = (uu + vv) / 2 - sqrt(square((uu - vv) / 2) + square(uv));
  // A body that stands on a narrow base, or with its centre outside the base's ellipse of inertia, is leaning on others
  // or about to fall. To count it would give every loose pile the substeps of a tower.
  const bool isBalanced = vv * u * u - 2 * uv * u * v + uu * v * v < uu * vv - uv * uv;
  if (leastSpread < square(min(body.innerRadius, layer.leastRadius) / 2) || !isBalanced) return;

  const float depth = -layer.rise / layer.stiffness;
  const float load = layer.load + body.mass;
  const float heaviestMass = max(layer.heaviestMass, body.mass);
  const bool isFlat = square(4 * depth) < leastSpread;
  const float buckling = layer.buckling + max(layer.loadMoment + load * depth, 0.0F) / (layer.stiffness * leastSpread);
  const float sag = layer.sag + load / layer.stiffness;
  const float allowedSag = layer.allowedSag + 2 * max(depth, body.innerRadius) * (isFlat ? flatSagShare : sagShare);
  const bool isUnderHeavy = heaviestMass > unevenMassRatio * body.mass;
  // A load that is off the middle rests on fewer points, so it sinks by Σ (f² / k) / Σ f.
  const float compliance = max(1 / layer.stiffness, layer.work / (square(layer.force) + tiny));
  const float sagUnderHeavy = layer.sagUnderHeavy + (isUnderHeavy ? min(load, heaviestMass) * compliance : 0);
  // One body by itself is no stack.
  if (layer.load > 0) {
    layer.demand =
        substepsAt(gravity * max(buckling, max(sag / allowedSag, sagUnderHeavy / (heavySag / 2))), model.settings);
    const float sway = substepsAt(gravity * buckling / swayShare, model.settings);
    layer.demand = max(layer.demand, leastIfDemanding(sway, model.settings));
  }

  for (int next = layer.firstSupport; next != noId; next = supports_[next].next) {
    const Support& support = supports_[next];
    if (support.lower == 0) continue;
    Layer& lower = layers_[support.lower];
    const float share = support.stiffness / layer.stiffness;
    const Vec3 between(body.worldCenter() - model.bodies[awake.records[support.lower].body].worldCenter());
    lower.load += share * load;
    lower.loadMoment += share * (layer.loadMoment + load * dot(between, up));
    lower.heaviestMass = max(lower.heaviestMass, heaviestMass);
    lower.buckling = max(lower.buckling, buckling);
    lower.sag = max(lower.sag, sag);
    lower.allowedSag = max(lower.allowedSag, allowedSag);
    lower.sagUnderHeavy = max(lower.sagUnderHeavy, sagUnderHeavy);
  }
}

bool SubstepPlanner::assessStacks(const Model& model, IslandSet& islands) {
  AwakeBodies& awake = islands.bodies;
  const int failures = memory::failureCount();
  layers_.clear();
  candidates_.clear();
  supports_.clear();
  order_.clear();
  if (!layers_.extend(awake.indexLimit(), {})) return false;

  for (Constraint& constraint : islands.constraints) {
    const bool isTwoBody = constraint.color < color::oneBodyOverflow;
    if (!isTwoBody && (awake.records[awake.indexOf(constraint.bodyB)].colors & color::twoBodyBits) == 0) continue;
    if (constraint.pointCount > 2) addCandidate(model, constraint.manifold);
    const bool isUneven = isTwoBody && areUneven(model.bodies[constraint.bodyA], model.bodies[constraint.bodyB]);
    if (std::exchange(constraint.isUneven, isUneven) != isUneven) awake.topologyVersion = 0;
    if (!constraint.isUneven) continue;
    float& demand = layers_[awake.indexOf(constraint.bodyB)].demand;
    demand = max(demand, demandOfHeavyBody(model, model.manifolds[constraint.manifold], constraint.isNew));
  }
  for (const Candidate& candidate : candidates_) addSupport(model, candidate);
  if (memory::failureCount() != failures) return false;

  sortBy(order_.span(), [](const Height& item) { return std::pair(-item.height, item.awakeIndex); });
  for (const Height& item : order_) {
    const float demand = layers_[item.awakeIndex].demand;
    passLoadDown(model, item.awakeIndex);
    layers_[item.awakeIndex].demand = max(layers_[item.awakeIndex].demand, demand);
  }

  // The number rises at once, but falls by at most one choice, since a knock hides a stack's supports for a moment.
  islands.hasExtraSubsteps = false;
  for (int awakeIndex = 1; awakeIndex < awake.indexLimit(); ++awakeIndex) {
    const AwakeBody& record = awake.records[awakeIndex];
    float demand = forStiffness(layers_[awakeIndex].demand, model.settings);
    if (record.colors != 0) demand = max(demand, demandOfBody(model, record.body));
    const auto present = float(record.substeps);
    const float kept = min(max(demand * hysteresis, present * 0.6F), present);
    setSubsteps(islands, awakeIndex, substepsFor(max(demand, kept), model.settings));
  }
  awake.arrivalCount = 0;
  islands.stepsSinceAssessment = 0;
  return true;
}

bool SubstepPlanner::update(const Model& model, IslandSet& islands, const Assemblies& assemblies) {
  const AwakeBodies& awake = islands.bodies;
  const bool hasArrivals = awake.arrivalCount > 1 && awake.arrivalCount >= awake.count() / arrivalShare;
  if ((hasArrivals || islands.stepsSinceAssessment + 1 >= assessmentInterval) && !assessStacks(model, islands))
    return false;
  ++islands.stepsSinceAssessment;

  for (Constraint& constraint : islands.constraints) {
    if (!constraint.isUneven && !constraint.isNew) continue;
    const bool isNew = std::exchange(constraint.isNew, false);
    const Manifold& manifold = model.manifolds[constraint.manifold];
    float demand = constraint.isUneven ? forStiffness(demandOfHeavyBody(model, manifold, isNew), model.settings) : 0;
    if (isNew) {
      for (const Id body : {constraint.bodyA, constraint.bodyB}) demand = max(demand, demandOfBody(model, body));
    }
    // A blow from the scenery counts if the body carries another, which the blow must reach at once.
    if (isNew && constraint.pointCount == 4 &&
        (awake.records[awake.indexOf(constraint.bodyB)].colors & color::twoBodyBits) != 0 &&
        isSquareBlow(model, manifold))
      demand = max(demand, float(model.settings.substeps));
    const int awakeIndex = awake.indexOf(constraint.bodyB);
    setSubsteps(islands, awakeIndex, max(substepsFor(demand, model.settings), int(awake.records[awakeIndex].substeps)));
  }
  for (int i = 0; !assemblies.list.empty() && i < islands.constraints.size(); ++i) {
    const Constraint& constraint = islands.constraints[i];
    const int awakeIndex = awake.indexOf(constraint.bodyB);
    // Like links that are caught inside each other push as hard as their springs are stiff, so more substeps would only
    // wind them up. See "a crowd of chains" in tests/physics/crowding.test.js.
    const int assemblyCount = int(awake.records[awakeIndex].assembly != 0) +
                              int(awake.records[awake.indexOf(constraint.bodyA)].assembly != 0);
    if (assemblyCount == 0 || (assemblyCount == 2 && !constraint.isUneven)) continue;
    const float load = assemblies.looseChains.greatestLoadOf(
        awake.records[awakeIndex].assembly != 0 ? awakeIndex : awake.indexOf(constraint.bodyA));
    const int substeps =
        substepsFor(demandOfAssembly(model, model.manifolds[constraint.manifold], load), model.settings);
    setSubsteps(islands, awakeIndex, max(substeps, int(awake.records[awakeIndex].substeps)));
  }
  return true;
}

}  // namespace engine
