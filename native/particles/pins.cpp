// The parts of a cloth's step that involve pins and bodies. A particle that is pinned to the world has zero inverse
// mass, and is moved straight to its target. A particle that is pinned to a body is free while the distance constraints
// are solved, and then the particle and the body are drawn together.
#include "particles/cloth.h"
#include "particles/collisions.h"

namespace engine::particles {
namespace {

/// A body loses its speed by a factor of e in the time that the cloth's pushes take to add up to this many m/s.
constexpr float dampingSpeed = 3;
/// The force that a body is expected to land with, as a multiple of its weight.
constexpr float impactFactor = 3;

}  // namespace

float Cloth::updatePinTargets() {
  const std::span<Pin> pins = context_.column<Pin>(Column::pins);
  attachments_.clear();
  if (!attachments_.resize(int(pins.size()))) return 0;
  float farthest = 0;
  Attachment* attachment = attachments_.data();
  for (Pin& pin : pins) {
    Vec3d point = pin.point;
    const Body* body = pin.body != noId ? &model_.bodies[pin.body] : nullptr;
    if (body != nullptr && !body->hasGeneration(pin.generation)) {
      context_.attributes[pin.particle].pin = pin.body = noId;
      for (Tether& tether : context_.column<Tether>(Column::tethers)) {
        if (tether.pin == attachment - attachments_.data()) tether.length = infinity;
      }
      context_.system->restTime = 0;
    } else if (body != nullptr) {
      point = body->position + Vec3d(rotate(body->rotation, Vec3(point)));
    }
    const Float4 position = attachment->point = context_.positions[pin.particle];
    attachment->target = Vec3(point - context_.system->origin);
    const Float4 error = pack(attachment++->target) - position;
    if (context_.attributes[pin.particle].pin != noId) farthest = max(farthest, dotRows(error, error));
  }
  return sqrt(farthest);
}

// Each substep covers an equal part of the way to the target.
void Cloth::moveWorldPins() {
  const float share = 1 / float(context_.system->substeps - context_.substepsDone);
  Attachment* attachment = attachments_.data();
  for (const Pin& pin : context_.column<Pin>(Column::pins)) {
    if (context_.attributes[pin.particle].inverseMass == 0) {
      const Float4 start = context_.starts[pin.particle];
      context_.positions[pin.particle] = attachment->point = start + (pack(attachment->target) - start) * share;
    }
    ++attachment;
  }
}

// A pin on a body is a distance constraint of zero length. The error that was there before the substep is removed
// gradually, by `recoveryShare` in a step.
void Cloth::solveBodyPins() {
  Attachment* next = attachments_.data();
  for (const Pin& pin : context_.column<Pin>(Column::pins)) {
    Attachment& attachment = *next++;
    attachment.anchor = {};
    if (pin.body == noId) continue;
    Proxy& proxy = *attachment.proxy;
    Float4& position = context_.positions[pin.particle];
    const Vec3& anchor = attachment.anchor = proxy.rotation * (attachment.target - proxy.startCenter);
    Float4 target = pack(proxy.center + anchor + proxy.correctionAt(anchor));
    if (proxy.isMovable) {
      const Float4 lag = context_.starts[pin.particle] + pack(proxy.displacementAt(anchor)) - target;
      const Float4 error = target + lag * (1 - recoveryShare * context_.substep / context_.timestep) - position;
      const float distance = sqrt(dotRows(error, error)) + tiny;
      target = position + pack(proxy.separate(anchor, xyz(error / distance), distance,
                                              context_.attributes[pin.particle].inverseMass));
    }
    proxy.isTouched = proxy.hasPins = true;
    position = target;
    attachment.point = target - pack(proxy.correctionAt(anchor));
  }
}

// Solves the tethers of solveTethers() when pins can move bodies. They are solved one at a time, like contacts with
// bodies. A tether that ends at a second pin acts directly on that pin's body, so a light rope can hold a heavy weight.
void Cloth::solveTethersOnBodies(const Tether* tethers) {
  const auto positionOf = [](const Attachment& attachment) {
    return attachment.point + pack(attachment.proxy->correctionAt(attachment.anchor));
  };
  for (Id i = 0; i < context_.count; ++i) {
    const Attributes& attributes = context_.attributes[i];
    const Attachment& source = attachments_[tethers[i].pin];
    const Attachment* const end = attributes.pin != noId ? &attachments_[attributes.pin] : nullptr;
    const Float4 delta = positionOf(source) - (end != nullptr ? positionOf(*end) : context_.positions[i]);
    const float distance = sqrt(dotRows(delta, delta));
    if (distance <= tethers[i].length || (end != nullptr && !end->proxy->isMovable)) continue;

    const Vec3 direction = xyz(delta / distance);
    const float inverseMass =
        end != nullptr ? end->proxy->inverseMassAt(end->anchor, direction) + tiny : attributes.inverseMass;
    const Vec3 move = source.proxy->separate(source.anchor, direction, distance - tethers[i].length, inverseMass);
    if (end != nullptr) {
      end->proxy->applyImpulse(end->anchor, move / inverseMass);
    } else {
      context_.positions[i] += pack(move);
    }
  }
  const Attachment* attachment = attachments_.data();
  for (const Pin& pin : context_.column<Pin>(Column::pins)) {
    if (pin.body != noId) context_.positions[pin.particle] = positionOf(*attachment);
    ++attachment;
  }
}

// Friction between real threads settles a body that bounces or rocks on cloth, but simulated cloth is far too light for
// its own damping to do so. The momentum that the body loses goes to the world through the pins, so cloth with no pin
// on anything static damps nothing.
void Cloth::dampBodies(AwakeBodies& awake) const {
  if (std::all_of(attachments_.begin(), attachments_.end(),
                  [](const Attachment& attachment) { return attachment.proxy->body != noId; }))
    return;
  for (const Proxy& proxy : obstacles_.proxies) {
    if (!proxy.isMovable || proxy.hasPins) continue;
    const float speedChange = length(proxy.linearImpulse * proxy.inverseMass) / context_.substep;
    const float share = speedChange / ((speedChange + dampingSpeed) * context_.substep);
    Twist& velocity = awake.velocities[awake.indexOf(proxy.body)];
    velocity.linear -= pack(proxy.translation + proxy.linearCorrection) * share;
    velocity.angular -= pack(proxy.rotationDelta + proxy.angularCorrection) * share;
  }
}

// With one iteration, a constraint is no stiffer than its particles' mass over the square of the substep, so the
// substeps go with the square root of the load. Stiffening cloth that is already stretched would make a catapult of it.
// So the count anticipates the bodies that are falling nearby, and follows any other load only slowly.
float Cloth::requiredSubsteps() const {
  if (attachments_.empty()) return 0;
  const System& system = *context_.system;
  float impulses = 0, weights = 0;
  for (const Proxy& proxy : obstacles_.proxies) {
    if (!proxy.isMovable) continue;
    impulses += length(proxy.linearImpulse);
    weights += length(proxy.fallDelta) / (maxComponent(proxy.inverseMass) + tiny);
  }
  const auto minSubsteps = float(system.minSubsteps);
  const float perLoad = minSubsteps * minSubsteps / (system.cloth.ratedLoad * context_.substep);
  const float forLoad = min(sqrt(perLoad * impulses / context_.timestep),
                            max(system.substepDemand, minSubsteps) * (1 + context_.timestep));
  return max(forLoad, sqrt(perLoad * impactFactor * weights / context_.substep));
}

}  // namespace engine::particles
