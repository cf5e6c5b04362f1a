// The plain passes over all of a system's particles.
#include "particles/particles.h"

namespace engine {

using namespace particles;

namespace {

/// The origin is moved once it is this many metres from every particle.
constexpr float farthestOrigin = 2;

}  // namespace

[[gnu::noinline]] void Particles::survey(float pinTravel) {
  SystemLayout& system = *swarm_.system;
  Float4 lower = infinity, upper = -infinity, slowest = infinity, fastest = -infinity, momentum = 0, mass = 0;
  for (Id i = 0; i < system.count; ++i) {
    const Float4 position = swarm_.positions[i];
    const Float4 velocity = swarm_.velocities[i] = clamp(swarm_.velocities[i], -maxLinearSpeed, maxLinearSpeed);
    const Float4 next = position + velocity * swarm_.timestep;
    lower = min(lower, min(position, next));
    upper = max(upper, max(position, next));
    slowest = min(slowest, velocity);
    fastest = max(fastest, velocity);
    const float ownMass = 1 / (swarm_.traits[i].inverseMass + tiny);
    momentum += velocity * ownMass;
    mass += ownMass;
  }
  swarm_.meanVelocity = momentum / mass;
  swarm_.speedSpread = sqrt(dotRows(fastest - slowest, fastest - slowest));

  const Float4 shift = keep(max(lower, -upper) > farthestOrigin, (lower + upper) * 0.5F);
  Float4* const previous = store_.at<Float4>(swarm_.slot, Column::previous);
  for (Id i = 0; i < system.count; ++i) previous[i] = swarm_.positions[i] -= shift;
  if (any(abs(shift) > 0)) {
    system.origin += Vec3d(xyz(shift));
    cloth_.locatePins();
  }
  swarm_.bounds = {xyz(lower - shift), xyz(upper - shift)};
  const float reach = system.skin.radius + system.skin.range + speculativeDistance + pinTravel;
  system.lower = xyz(lower - shift - reach);
  system.upper = xyz(upper - shift + reach);
}

// Between substeps a velocity is only the way from `starts`, which saves a pass to store it. Viscosity needs it stored.
[[gnu::noinline]] void Particles::predict(Range range) {
  Float4 *positions = swarm_.positions, *velocities = swarm_.velocities, *starts = swarm_.starts.data();
  const Float4* accelerations = swarm_.system->isFluid != 0 ? nullptr : cloth_.accelerations();
  const Float4 substep = swarm_.substep;
  const Float4 rate = 1 / swarm_.substep;
  const Float4 gravity = pack(swarm_.gravity);
  const bool isFirst = swarm_.substepsDone == 0;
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

[[gnu::noinline]] void Particles::publish(Range vertices) {
  const SystemLayout& system = *swarm_.system;
  const Id* particles = system.isFluid != 0 ? nullptr : store_.at<Id>(swarm_.slot, Column::vertices);
  Vec3* published = store_.at<Vec3>(swarm_.slot, Column::published);
  const Float4 origin = pack(Vec3(system.origin));
  for (int i = vertices.begin; i < vertices.end; ++i) {
    published[i] = xyz((origin + swarm_.positions[particles != nullptr ? particles[i] : i]) * system.unitsPerMetre);
  }
}

[[gnu::noinline]] Particles::Moves Particles::conclude() {
  const Float4 *positions = swarm_.positions, *starts = swarm_.starts.data();
  const Float4* previous = store_.at<Float4>(swarm_.slot, Column::previous);
  Float4* const velocities = swarm_.velocities;
  const Float4 rate = 1 / swarm_.substep;
  Float4 farthest = 0, sum = 0;
  Id fastest = 0;
  for (Id i = 0, count = swarm_.count; i < count; ++i) {
    velocities[i] = (positions[i] - starts[i]) * rate;
    const Float4 move = abs(positions[i] - previous[i]);
    sum += move;
    if (all(move <= farthest)) continue;
    farthest = maxAcross(move);
    fastest = i;
  }
  return {farthest[0], maxAcross(sum)[0] / float(swarm_.count), fastest};
}

}  // namespace engine
