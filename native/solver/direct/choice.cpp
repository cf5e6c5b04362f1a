#include "solver/direct/choice.h"

#include "model/joint_pose.h"
#include "solver/joint/prepare.h"

namespace engine {
namespace {

/// A figure has this many bodies, and at most this many for each limb's end.
constexpr int fewestFigureBodies = 5, mostFigureBodies = 32;
constexpr int mostBodiesPerLimb = 4;
/// In a figure or a star, no body is more than this many times as heavy as another. A trunk weighs twenty forearms.
constexpr float greatestMassRatio = 50;
/// No joint of a figure bears more than this many times the mass of its lighter body. A neck bears about eight.
constexpr float greatestFigureLoad = 16;
/// The hub of a star is at least this many times as heavy as each of the others, which thus hardly feel each other.
constexpr float leastHubRatio = 3;
/// No link of a loose chain is more than this many times as heavy as another.
constexpr float greatestLinkRatio = 3;
/// A muscle may hold out this acceleration of the whole figure, in m/s², at the radius of its largest body.
constexpr float greatestMuscleLoad = 200;
/// A spring is stiff if it turns through more than this many radians of its cycle in a substep: 19 Hz by default.
constexpr float greatestSpringPhase = 0.5F;
/// An anchor is at the centre of mass, or else far from it, beyond these multiples of the radius of gyration.
constexpr float centralArm = 0.05F, longestArm = 30;
/// An error of this share of a joint's arm, closed in a few substeps, would turn its body about as fast.
constexpr float greatestOpening = 0.1F;

/// A chain takes one product of blocks for each body, a ladder three, and a net of 10 × 10 about twenty. Any assembly
/// may take this many for each body, and an allowance on top.
constexpr int productsPerBody = 12, ordinaryAllowance = 500;
/// The iterative solve would stretch an assembly with welds, stiff springs or a load of this many times the mean mass.
/// This allowance covers a net of about 20 × 20.
constexpr float stretchingLoad = 20;
constexpr int stretchingAllowance = 50'000;
/// This load would tear it apart, and its allowance covers about 40 × 40.
constexpr float tearingLoad = 100;
constexpr int tearingAllowance = 500'000;
/// No square net of more bodies fits those two allowances, and none is put in order only to find that out.
constexpr int mostStretchedBodies = 500, mostTornBodies = 2000;

float substepOf(const Settings& settings) { return settings.timestep / float(settings.substeps); }

bool isDynamic(const Model& model, const JointEnd& end) {
  return end.body != noId && model.bodies[end.body].isDynamic();
}

/// Returns whether a joint has a lock or a limit, with which it can hold any load.
bool isTie(const Model& model, const Joint& joint) {
  Id index = joint.firstRow;
  while (index != noId && !model.joints.row(index).isRigid()) index = model.joints.row(index).next;
  return joint.settings.locks != 0 || index != noId;
}

bool isEccentric(const Body& body, float squaredArm) {
  return squaredArm * body.mass > square(centralArm) * maxComponent(body.inertia);
}

/// What the choice needs to know of an assembly. An inner joint is one between two of its bodies.
struct Summary {
  float mass = 0, inverseMassSum = 0, lightest = infinity, heaviest = 0, largestRadius = 0;
  int leafCount = 0, innerJointCount = 0, limitedJointCount = 0;
  bool hasWeld = false, hasStiffSpring = false, mayBeStrained = false;
  /// Whether a lock or a limit ties it to the scenery.
  bool isHung = false;
  /// These start true, and any joint may rule them out.
  bool mayBeFigure = true, mayBeStar = true, mayBeLoose = true;
};

/// Bounds on the response of a joint's bodies to a force at the anchor, and to a torque.
struct InverseMasses {
  float linear = 0, angular = 0;
};

InverseMasses assessEnds(const Model& model, const Joint& joint, Summary& summary) {
  InverseMasses inverse;
  bool holdsLeaf = false, isAlone = true;
  for (const JointEnd& end : joint.ends) {
    if (!isDynamic(model, end)) continue;
    const Body& body = model.bodies[end.body];
    const float squaredArm =
        joint.settings.holdsPose && &end == &joint.ends[1] ? 0 : lengthSquared(end.anchor * body.scale - body.center);
    const float squaredRadius = maxComponent(body.inertia) / body.mass;
    inverse.linear += 1 / body.mass + squaredArm / maxComponent(body.inertia);
    inverse.angular += 1 / minComponent(body.inertia);
    const bool isNear = squaredArm < square(longestArm) * squaredRadius;
    summary.mayBeStar &= isNear;
    summary.mayBeLoose &= isNear && isFinite(squaredRadius);
    if (end.previous != noId || end.next != noId) {
      isAlone = false;
      continue;
    }
    ++summary.leafCount;
    holdsLeaf |= leastHubRatio * body.mass <= summary.heaviest;
    summary.mayBeStrained |= isEccentric(body, squaredArm) && joint.settings.locks != 0;
  }
  summary.mayBeStar &= holdsLeaf || isAlone;
  return inverse;
}

/// Returns whether a row is a drive that a ragdoll might have.
bool isMuscle(const Joint& joint, const JointRow& row, bool isStiff, const Summary& summary, float substep) {
  if (row.coordinate != JointCoordinate::orientation) return false;
  const float inertia = summary.mass * square(summary.largestRadius);
  if (row.perMass ? isStiff : row.stiffness * square(substep) > square(greatestSpringPhase) * inertia) return false;
  // Only the last row of a vector has its force limit, which matters only if a limit follows.
  const bool isLast = row.endsVector || (joint.settings.locks & ~linearLocks) != 0;
  return !isLast || row.next == noId || row.maxForce <= greatestMuscleLoad * summary.mass * summary.largestRadius;
}

void assessJoint(const Model& model, const Joint& joint, Summary& summary) {
  const InverseMasses inverse = assessEnds(model, joint, summary);
  const Locks locks = joint.settings.locks;
  const bool isInner = isDynamic(model, joint.ends[0]) && isDynamic(model, joint.ends[1]);
  const float substep = substepOf(model.settings);
  bool isDriven = false, isLimited = false;
  for (Id index = joint.firstRow; index != noId; index = model.joints.row(index).next) {
    const JointRow& row = model.joints.row(index);
    const bool isFriction = row.stiffness == 0 && row.speed == 0;
    // A rigid row that is followed by another on its coordinate is a servo, not a limit.
    if (row.isRigid() &&
        (row.hasFreeRange() || row.next == noId || model.joints.row(row.next).coordinate != row.coordinate)) {
      isLimited = true;
    } else if (!isFriction) {
      float perMass = isAngular(row.coordinate) ? inverse.angular : inverse.linear;
      if (row.perMass)
        perMass =
            isAngular(row.coordinate) || joint.settings.isWheel ? 1 : max(perMass * sprungMassOf(joint, model), 1.0F);
      const bool isStiff = row.stiffness * perMass * square(substep) > square(greatestSpringPhase);
      isDriven = true;
      // Only the direct solve keeps such a drive from gaining energy; see followRotationVector().
      if (row.endsVector && isAngular(row.coordinate) && row.perMass && square(row.damping) < row.stiffness)
        summary.mayBeStar = false;
      summary.hasStiffSpring |= isStiff;
      // A ragdoll's root may be pulled along by a spring to the world.
      summary.mayBeFigure &= isMuscle(joint, row, isStiff, summary, substep) ||
                             (!isInner && locks == 0 && row.stiffness * square(substep) < summary.mass);
    }
  }
  summary.innerJointCount += int(isInner);
  summary.limitedJointCount += int(isInner && isLimited);
  summary.hasWeld |= isInner && locks == allLocks;
  summary.isHung |= !isInner && (locks != 0 || isLimited);
  summary.mayBeFigure &= !isInner || (locks & linearLocks) == linearLocks;
  summary.mayBeLoose &= isInner && locks == linearLocks && joint.firstRow == noId;
  // A rope snaps taut and spins its body in one substep.
  if (locks == 0 && (isInner || isLimited)) summary.mayBeStar = false;
  summary.mayBeStrained |= joint.settings.isWheel && isLimited;
  if (joint.settings.isWheel) return;
  if (isDriven && isLimited) summary.mayBeStar = false;
  if (summary.heaviest > greatestMassRatio * summary.lightest) summary.mayBeStar = summary.mayBeFigure = false;
}

/// Returns the mass of a tree beyond one end of a joint, which is infinite if the scenery holds that part.
float massBeyond(const Model& model, Id jointIndex, int side) {
  const Joint& joint = model.joints[jointIndex];
  if (!isDynamic(model, joint.ends[side])) return isTie(model, joint) ? infinity : 0;
  const Id body = joint.ends[side].body;
  float mass = model.bodies[body].mass;
  model.joints.forEachOf(body, [&](Id next, Id) {
    if (next != jointIndex && model.joints[next].constraint != noId)
      mass += massBeyond(model, next, model.joints[next].ends[0].body == body ? 1 : 0);
  });
  return mass;
}

/// Returns whether no joint of a tree has to bear far more than its own bodies.
bool isLightlyLoaded(const Model& model, std::span<const Id> joints) {
  for (const Id index : joints) {
    const float load = min(massBeyond(model, index, 0), massBeyond(model, index, 1));
    for (const JointEnd& end : model.joints[index].ends) {
      if (isDynamic(model, end) && load > greatestFigureLoad * model.bodies[end.body].mass) return false;
    }
  }
  return true;
}

/// Branching chains that hang from the scenery differ from a figure in that their joints have no limits.
bool isFigure(const Summary& summary, int count) {
  return summary.mayBeFigure && count >= fewestFigureBodies && count <= mostFigureBodies && summary.leafCount > 2 &&
         count <= mostBodiesPerLimb * summary.leafCount && (!summary.isHung || 2 * summary.limitedJointCount >= count);
}

}  // namespace

Choice chooseSolve(const Model& model, std::span<const Id> bodies, std::span<const Id> joints) {
  Summary summary;
  for (const Id index : bodies) {
    const Body& body = model.bodies[index];
    summary.mass += body.mass;
    summary.inverseMassSum += 1 / body.mass;
    summary.lightest = min(summary.lightest, body.mass);
    summary.heaviest = max(summary.heaviest, body.mass);
    summary.largestRadius = max(summary.largestRadius, body.boundingRadius);
  }
  for (const Id index : joints) assessJoint(model, model.joints[index], summary);

  const int count = int(bodies.size());
  if (!summary.hasWeld && summary.innerJointCount == count - 1) {
    if (summary.mayBeStar && !summary.hasStiffSpring)
      return {summary.mayBeStrained ? DirectSolve::whileStrained : DirectSolve::never, count, count};
    if (isFigure(summary, count) && isLightlyLoaded(model, joints)) return {DirectSolve::never, 0, 0};
    if (summary.mayBeLoose && summary.heaviest <= greatestLinkRatio * summary.lightest)
      return {DirectSolve::whileChainIsStrained, count, count};
  }
  // The harmonic mean stays near the mass of the light bodies, however many heavy ones there are.
  const float load = summary.heaviest * summary.inverseMassSum / float(count);
  int allowance = ordinaryAllowance;
  if (summary.hasWeld || summary.hasStiffSpring || load > stretchingLoad) allowance = stretchingAllowance;
  if (load > tearingLoad && count <= mostTornBodies) allowance = tearingAllowance;
  const int stretchedAllowance = count <= mostStretchedBodies ? max(allowance, stretchingAllowance) : allowance;
  return {DirectSolve::always, productsPerBody * count + allowance, productsPerBody * count + stretchedAllowance};
}

bool isStrained(const Model& model, const Joint& joint) {
  const JointFrames frames(model, joint);
  const float timestep = model.settings.timestep;
  Vec3 velocities[2] = {};
  float squaredArm = 0;
  for (int side = 0; side < 2; ++side) {
    const Id index = joint.ends[side].body;
    if (index == noId) continue;
    const Body& body = model.bodies[index];
    const Vec3 arm(frames.anchors[side] - body.worldCenter());
    const Vec3 spin = xyz(model.velocityOf(index).angular);
    velocities[side] = xyz(model.velocityOf(index).linear) + cross(spin, arm);
    if (!body.isDynamic() || !isEccentric(body, lengthSquared(arm))) continue;
    if (lengthSquared(spin) > square(greatestTurn / substepOf(model.settings))) return true;
    squaredArm = max(squaredArm, lengthSquared(arm));
  }
  const Vec3 offset(frames.anchors[1] - frames.anchors[0]);
  // A teleport or a blow has opened the joint, or is about to.
  if ((joint.settings.locks & linearLocks) == linearLocks) {
    return squaredArm > 0 &&
           lengthSquared(offset + (velocities[1] - velocities[0]) * timestep) > square(greatestOpening) * squaredArm;
  }
  // A wheel at the end of its travel is caught between the ground and a far heavier chassis. The ground may stop it at
  // any moment, so the speeds of the two count in full.
  for (Id index = joint.firstRow; joint.settings.isWheel && index != noId; index = model.joints.row(index).next) {
    const JointRow& row = model.joints.row(index);
    if (row.coordinate != JointCoordinate::slide || !row.isRigid()) continue;
    const Vec3 axis = rotate(frames.translationFrame, Mat3::identity()[row.axis]);
    const float reach = (abs(dot(velocities[0], axis)) + abs(dot(velocities[1], axis))) * timestep + slop;
    if (min(dot(offset, axis) - row.low, row.high - dot(offset, axis)) < reach) return true;
  }
  return false;
}

bool leavesChoice(const JointSet& set, const Joint& joint, std::span<const JointRow> rows) {
  Id index = joint.firstRow;
  for (const JointRow& row : rows) {
    if (index == noId) return false;
    const JointRow& old = set.row(std::exchange(index, set.row(index).next));
    if (row.stiffness != old.stiffness || row.damping != old.damping || row.perMass != old.perMass ||
        (row.speed == 0) != (old.speed == 0) ||
        (row.maxForce != old.maxForce && row.coordinate == JointCoordinate::orientation)) {
      return false;
    }
  }
  return true;
}

}  // namespace engine
