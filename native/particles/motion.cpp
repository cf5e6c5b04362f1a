// The passes over all of a system's particles that cloth and fluid share.
#include "particles/particles.h"

namespace engine {

using namespace particles;

namespace {

/// A system's origin is moved once it is this many metres from every particle along some axis.
constexpr float maxOriginDistance = 2;

}  // namespace

ENGINE_PARTICLE_KERNEL void Particles::beginStep(float pinTravel) {
  System& system = *context_.system;
  Float4 lower = infinity, upper = -infinity, slowest = infinity, fastest = -infinity, momentum = 0, mass = 0;
  for (Id i = 0; i < system.count; ++i) {
    const Float4 position = context_.positions[i];
    const Float4 velocity = context_.velocities[i] = clamp(context_.velocities[i], -maxLinearSpeed, maxLinearSpeed);
    const Float4 next = position + velocity * context_.timestep;
    lower = min(lower, min(position, next));
    upper = max(upper, max(position, next));
    slowest = min(slowest, velocity);
    fastest = max(fastest, velocity);
    const float ownMass = 1 / (context_.attributes[i].inverseMass + tiny);
    momentum += velocity * ownMass;
    mass += ownMass;
  }
  context_.meanVelocity = momentum / mass;
  context_.speedSpread = sqrt(dotRows(fastest - slowest, fastest - slowest));

  const Float4 shift = keep(max(lower, -upper) > maxOriginDistance, (lower + upper) * 0.5F);
  Float4* const previous = store_.at<Float4>(context_.systemIndex, Column::previous);
  for (Id i = 0; i < system.count; ++i) previous[i] = context_.positions[i] -= shift;
  if (any(abs(shift) > 0)) {
    system.origin += Vec3d(xyz(shift));
    cloth_.updatePinTargets();
  }
  context_.bounds = {xyz(lower - shift), xyz(upper - shift)};
  const float margin = system.collision.radius + system.collision.range + speculativeDistance + pinTravel;
  system.lower = xyz(lower - shift - margin);
  system.upper = xyz(upper - shift + margin);
}

// Predicts the positions by semi-implicit Euler: v += a h, and then x += v h.
//
// Between substeps a velocity is implied by the move from `starts`, which saves a pass to store it. Only a fluid stores
// it, for viscosity.
ENGINE_PARTICLE_KERNEL void Particles::predict(Range range) {
  Float4 *positions = context_.positions, *velocities = context_.velocities, *starts = context_.starts.data();
  const Float4* accelerations = context_.system->isFluid ? nullptr : cloth_.accelerations();
  const Float4 substep = context_.substep;
  const Float4 rate = 1 / context_.substep;
  const Float4 gravity = pack(context_.gravity);
  const bool isFirst = context_.substepsDone == 0;
  for (Id i = range.begin; i < range.end; ++i) {
    const Float4 start = positions[i];
    Float4 velocity = isFirst ? velocities[i] : (start - starts[i]) * rate;
    if (accelerations != nullptr) {
      velocity += (gravity + accelerations[i]) * substep;
    } else {
      velocities[i] = velocity += gravity * substep;
    }
    starts[i] = start;
    positions[i] = start + velocity * substep;
  }
}

ENGINE_PARTICLE_KERNEL void Particles::writeWorldPositions(Range vertices) {
  const System& system = *context_.system;
  const Id* particles = system.isFluid ? nullptr : store_.at<Id>(context_.systemIndex, Column::vertices);
  Vec3* worldPositions = store_.at<Vec3>(context_.systemIndex, Column::worldPositions);
  const Float4 origin = pack(Vec3(system.origin));
  for (int i = vertices.begin; i < vertices.end; ++i) {
    worldPositions[i] =
        xyz((origin + context_.positions[particles != nullptr ? particles[i] : i]) * system.unitsPerMetre);
  }
}

ENGINE_PARTICLE_KERNEL Particles::StepMotion Particles::storeVelocities() {
  const Float4 *positions = context_.positions, *starts = context_.starts.data();
  const Float4* previous = store_.at<Float4>(context_.systemIndex, Column::previous);
  Float4* const velocities = context_.velocities;
  const Float4 rate = 1 / context_.substep;
  Float4 farthest = 0, sum = 0;
  Id fastest = 0;
  for (Id i = 0, count = context_.count; i < count; ++i) {
    velocities[i] = (positions[i] - starts[i]) * rate;
    const Float4 move = abs(positions[i] - previous[i]);
    sum += move;
    if (all(move <= farthest)) continue;
    farthest = maxAcross(move);
    fastest = i;
  }
  return {farthest[0], maxAcross(sum)[0] / float(context_.count), fastest};
}

}  // namespace engine
