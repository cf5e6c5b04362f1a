#include "solver/direct/footings.h"

#include "solver/contact/impact.h"

namespace engine {
namespace {

/// This many sweeps let a table that lands flat leave flat.
constexpr int iterations = 32;
/// A footing is pressed if it bears this many times its body's weight.
constexpr float pressedRatio = 4;
/// A body that is fixed to the scenery has no response at all. So each is given this share of a free body's.
constexpr double leastResponse = 1e-5;

/// One direction in which a footing pushes.
struct Direction {
  Vec6 jacobian;
  double mass, target, impulse, initialImpulse;
};

/// A footing's points, and then the three directions of its friction space.
struct Directions {
  Direction points[4], friction[3];
  Vec6 velocity;
  int pointCount;
};

/// Returns a footing's displacement or velocity relative to the scenery, about the body's centre of mass.
Vec6 relativeMotion(const Footing& footing, const Twist* twists) {
  const ContactBatch& batch = *footing.batch;
  const Twist &a = twists[batch.a.solverIndices[footing.lane]], &b = twists[batch.b.solverIndices[footing.lane]];
  Vec3 linear = xyz(b.linear - a.linear);
  if (batch.aMoves)
    linear -= cross(xyz(a.angular), laneAt(batch.a.anchor, footing.lane) - laneAt(batch.b.anchor, footing.lane));
  return Vec6::of(Vec3d(linear), Vec3d(xyz(b.angular - a.angular)));
}

Vec6 jacobianOf(const Footing& footing, const BatchPoint& point) {
  const ContactBatch& batch = *footing.batch;
  const Vec3x4 angular =
      batch.b.angularJacobian + batch.tangent * point.tangentJacobian + batch.bitangent * point.bitangentJacobian;
  return Vec6::of(Vec3d(laneAt(batch.normal, footing.lane)), Vec3d(laneAt(angular, footing.lane)));
}

struct PointState {
  double separation, velocity;
};

PointState stateOf(const ContactPass& pass, const Footing& footing, const BatchPoint& point) {
  const Vec6 jacobian = jacobianOf(footing, point);
  return {laneAt(point.initialSeparation, footing.lane) +
              dot(jacobian, relativeMotion(footing, pass.integrator.displacements.data())),
          dot(jacobian, relativeMotion(footing, pass.velocities))};
}

bool hits(const ContactPass& pass, const Footing& footing, Impacts& impacts) {
  return (bits(findImpacts(pass, *footing.batch, *footing.extras, false, impacts)) >> footing.lane & 1) != 0;
}

/// Lists a footing's directions, and returns whether it bounces.
bool listDirections(const ContactPass& pass, const Footing& footing, bool isImpact, Directions& out) {
  const ContactBatch& batch = *footing.batch;
  const int lane = footing.lane;
  const auto set = [&](Direction& direction, const Vec6& jacobian, double target, const Float4& sustained) {
    const double impulse = isImpact ? 0 : laneAt(sustained, lane);
    direction = {jacobian, 0, target, impulse, impulse};
  };
  Impacts impacts;
  const bool isHit = isImpact && hits(pass, footing, impacts);
  bool bounces = false;
  out.velocity = relativeMotion(footing, pass.velocities);
  out.pointCount = batch.pointCount;
  for (int i = 0; i < batch.pointCount; ++i) {
    const PointState state = stateOf(pass, footing, batch.points[i]);
    const double bounce = isHit ? laneAt(impacts.targets[i], lane) : 0;
    set(out.points[i], jacobianOf(footing, batch.points[i]),
        bounce > 0 ? bounce : -max(state.separation, 0.0) / pass.substep, batch.points[i].impulse);
    bounces |= bounce > 0;
  }
  const Vec3d anchor(laneAt(batch.b.anchor, lane));
  for (int i = 0; i < 3; ++i) {
    const Vec3d axis(laneAt(i == 0 ? batch.tangent : i == 1 ? batch.bitangent : batch.normal, lane));
    set(out.friction[i], i < 2 ? Vec6::of(axis, cross(anchor, axis)) : Vec6::of({}, axis),
        batch.isConveyed ? -laneAt(batch.conveyedSlide[i], lane) : 0, batch.friction.impulse[i]);
  }
  return bounces;
}

Vec6 operator*(const Block& transposed, const Vec6& v) {
  Vec6 product{};
  for (int i = 0; i < 6; ++i) product.addScaled(transposed.rows[i], v[i]);
  return product;
}

double unclampedOf(const Direction& direction, const Vec6& velocity) {
  return direction.impulse + direction.mass * (direction.target - dot(direction.jacobian, velocity));
}

/// Returns the new friction impulses, within the limit of solveFriction() in contact/parts.h.
Vec3d frictionOf(const Footing& footing, const Directions& directions) {
  double normal = 0, moment = 0;
  for (int i = 0; i < directions.pointCount; ++i) {
    normal += directions.points[i].impulse;
    moment += directions.points[i].impulse * laneAt(footing.batch->points[i].radius, footing.lane);
  }
  const double coefficient = laneAt(footing.batch->friction.coefficient, footing.lane);
  Vec3d impulse;
  for (int i = 0; i < 3; ++i) impulse[i] = unclampedOf(directions.friction[i], directions.velocity);
  impulse.z = clamp(impulse.z, -coefficient * moment, coefficient * moment);
  const double size = length(Vec3d{impulse.x, impulse.y, impulse.z * normal / (moment + tiny)});
  return impulse * min(1.0, coefficient * normal / (size + tiny));
}

/// Returns the change in a footing's impulses, about the body's centre of mass.
Vec6 addedImpulseOf(const Directions& directions) {
  Vec6 impulse{};
  const auto add = [&](const Direction& each) { impulse.addScaled(each.jacobian, each.impulse - each.initialImpulse); };
  for (int i = 0; i < directions.pointCount; ++i) add(directions.points[i]);
  for (const Direction& direction : directions.friction) add(direction);
  return impulse;
}

}  // namespace

void Footings::dropNearest() {
  int nearest = 0;
  float least = infinity;
  for (int i = 1; i < count_; ++i) {
    for (int j = 0; j < i; ++j) {
      const float squared = lengthSquared(footings_[i].position - footings_[j].position);
      if (squared < std::exchange(least, min(least, squared))) nearest = i;
    }
  }
  footings_[nearest] = footings_[--count_];
}

void Footings::add(const ContactPass& pass, const Footing& footing) {
  for (int i = 0; i < footing.batch->pointCount; ++i) {
    const PointState state = stateOf(pass, footing, footing.batch->points[i]);
    if (state.separation + min(state.velocity, 0.0) * pass.timestep > slop) continue;
    if (count_ <= capacity) footings_[count_++] = footing;
    if (count_ > capacity && isRigid_) dropNearest();
    return;
  }
}

bool Footings::haveImpact(const ContactPass& pass) const {
  Impacts impacts;
  return std::ranges::any_of(all(), [&](const Footing& footing) { return hits(pass, footing, impacts); });
}

bool Footings::arePressed(const ContactPass& pass) const {
  for (const Footing& footing : all()) {
    const ContactBatch& batch = *footing.batch;
    float impulse = 0;
    for (int i = 0; i < batch.pointCount; ++i) impulse += laneAt(batch.points[i].impulse, footing.lane);
    const Vec3 fall = xyz(pass.integrator.externalDeltas[batch.b.solverIndices[footing.lane]].linear);
    if (impulse * maxComponent(laneAt(batch.b.inverseMass, footing.lane)) > pressedRatio * length(fall)) return true;
  }
  return false;
}

void Footings::solve(const ContactPass& pass, const BlockMatrix& matrix, Vec6* scratch, bool isImpact) {
  // Row k of responses[from][to] is the velocity of one footing's body for a unit impulse k on another's.
  Block responses[capacity][capacity];
  Directions directions[capacity];
  bool bounces = false;
  for (int from = 0; from < count_; ++from) {
    const Footing& footing = footings_[from];
    for (int k = 0; k < 6; ++k) {
      std::fill_n(scratch, matrix.pattern.size, Vec6{});
      scratch[footing.node][k] = 1;
      matrix.solve(scratch);
      for (int to = 0; to < count_; ++to) responses[from][to].rows[k] = scratch[footings_[to].node];
    }
    Directions& own = directions[from];
    bounces |= listDirections(pass, footing, isImpact, own);
    const auto setMass = [&](Direction& direction, const Float4& freeMass) {
      const double response = dot(direction.jacobian, responses[from][from] * direction.jacobian);
      const double free = laneAt(freeMass, footing.lane);
      direction.mass = free / (free * response + leastResponse);
    };
    const ContactBatch& batch = *footing.batch;
    for (int i = 0; i < own.pointCount; ++i) setMass(own.points[i], batch.points[i].effectiveMass);
    for (int i = 0; i < 3; ++i) setMass(own.friction[i], i < 2 ? batch.friction.slideMass : batch.friction.twistMass);
    // One mass for both tangents keeps friction opposite to the slip. It is halved because the three act at once.
    own.friction[0].mass = own.friction[1].mass = min(own.friction[0].mass, own.friction[1].mass) / 2;
    own.friction[2].mass /= 2;
  }

  const auto setImpulse = [&](int from, Direction& direction, double impulse) {
    Vec6 change{};
    change.addScaled(direction.jacobian, impulse - std::exchange(direction.impulse, impulse));
    for (int to = 0; to < count_; ++to) directions[to].velocity.addScaled(responses[from][to] * change, 1);
  };
  // Friction follows a bounce, as it does for a single body. Solved together, the two could add energy.
  for (int iteration = 0; iteration < (bounces ? 2 : 1) * iterations; ++iteration) {
    for (int from = 0; from < count_; ++from) {
      Directions& own = directions[from];
      for (int i = 0; i < own.pointCount && iteration < iterations; ++i)
        setImpulse(from, own.points[i], max(unclampedOf(own.points[i], own.velocity), 0.0));
      if (bounces && iteration < iterations) continue;
      const Vec3d friction = frictionOf(footings_[from], own);
      for (int i = 0; i < 3; ++i) setImpulse(from, own.friction[i], friction[i]);
    }
  }
  for (int i = 0; i < count_; ++i) footings_[i].impulse = addedImpulseOf(directions[i]);
}

void Footings::apply(const ContactPass& pass, Twist* unconstrained) const {
  for (const auto& [batch, extras, lane, node, position, impulse] : all()) {
    const Vec3 linear(impulse.linear());
    // A short batch repeats its first manifold.
    for (int i = 0; i < laneCount; ++i) {
      if (batch->manifolds[i] == batch->manifolds[lane])
        batch->stepImpulse.set(i, laneAt(batch->stepImpulse, i) + dot(linear, laneAt(batch->normal, lane)));
    }
    const Vec3x4 angular = batch->b.inverseInertia * Vec3x4(Vec3(impulse.angular()));
    for (Twist* twists : {pass.velocities, unconstrained}) {
      if (twists == nullptr) continue;
      Twist& twist = twists[batch->b.solverIndices[lane]];
      twist.linear += pack(laneAt(batch->b.inverseMass, lane) * linear);
      twist.angular += pack(laneAt(angular, lane));
    }
  }
}

}  // namespace engine
