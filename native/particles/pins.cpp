// The parts of a cloth's step that involve pins and bodies. A particle that is pinned to the world has zero inverse
// mass, and is moved straight to its target. A particle that is pinned to a body is free while the distance constraints
// are solved, and then the particle and the body are drawn together.
#include "particles/cloth.h"
#include "particles/collisions.h"

namespace engine::particles {
namespace {

/// A body loses its speed by a factor of e in the time that the cloth's pushes take to add up to this many m/s.
constexpr float dampingSpeed = 3;
/// The rated load makes still cloth this many times more viscous again. A heavy body would otherwise rock for ever on
/// tethers. See "a hammock" in tests/particles/cloth.test.js.
constexpr float tautDamping = 3;
/// The force that resists a body's motion on still cloth, as a share of the force that bears it.
constexpr float dryFriction = 0.05F;
/// Cloth that is released at more than this multiple of its length comes back at `recoilSpeed`, in m/s.
constexpr float recoilStretch = 1.02F, recoilSpeed = 2;
/// The force that a body is expected to land with, as a multiple of its weight.
constexpr float impactFactor = 3;
/// A fast body is expected to stop within this share of the cloth's radius.
constexpr float stoppingShare = 0.25F;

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
  const float share = 1 / float(context_.substeps - context_.substepsDone);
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

// A pin that is dragged beyond the cloth's reach pulls with no limit to its force. Once it lets go, the tethers of the
// other pins would bring the cloth back in one substep, at hundreds of metres a second.
bool Cloth::isRecoiling() {
  bool& mayRecoil = context_.system->cloth.mayRecoil;
  const std::span<const Tether> tethers = context_.column<Tether>(Column::tethers);
  bool isOverstretched = false;
  for (Id i = 0; mayRecoil && !tethers.empty() && i < context_.count; ++i) {
    const auto [pin, tetherLength] = tethers[size_t(i)];
    const Float4 offset = context_.positions[i] - attachments_[pin].point;
    isOverstretched |=
        context_.attributes[i].pin == noId && dotRows(offset, offset) > square(recoilStretch * tetherLength);
  }
  return mayRecoil = isOverstretched && !pullsBodies_;
}

void Cloth::limitRecoil() const {
  const float limit = recoilSpeed * context_.substep;
  for (Id i = 0; i < context_.count; ++i) {
    const Float4 move = context_.positions[i] - context_.starts[i];
    const float distance = sqrt(dotRows(move, move));
    if (distance > limit && context_.attributes[i].pin == noId)
      context_.positions[i] = context_.starts[i] + move * (limit / distance);
  }
}

// Friction between real threads settles a body that bounces or rocks on cloth, but simulated cloth is far too light for
// its own damping to do so. It is viscous while the cloth moves. On still cloth it is dry as well, and stops a ball as
// rolling resistance does. The momentum that the body loses goes to the world, through a pin on something static or
// through what the cloth lies on, so loose cloth damps nothing.
void Cloth::dampBodies() {
  const float viscous = isAnchored_ ? 1 / dampingSpeed : 0;
  const float tautness = tautDamping * stillness() / sqrt(context_.system->cloth.ratedLoad);
  const float dry =
      (isAnchored_ || obstacles_.hasScenery()) && !context_.system->isSoftBody() ? dryFriction * stillness() : 0;
  for (Proxy& proxy : obstacles_.proxies) {
    if (!proxy.isMovable || !proxy.isTouched || proxy.hasPins) continue;
    const float push = length(proxy.linearCorrection);
    const float load = push / (maxComponent(proxy.inverseMass) * square(context_.substep) + tiny);
    const float rate = viscous * (1 + tautness * sqrt(load)) * push / context_.substep;
    const float move = length(proxy.translation + proxy.linearCorrection) +
                       length(proxy.rotationDelta + proxy.angularCorrection) * proxy.boundingRadius;
    proxy.slowDown(min(rate / (1 + rate) + dry * push / (move + tiny), 1.0F));
  }
}

// With one iteration, a constraint is no stiffer than its particles' mass over the square of the substep, so the
// substeps go with the square root of the load. Stiffening cloth that is already stretched would make a catapult of it.
// So the count anticipates the bodies that are falling nearby, and follows any other load only slowly.
float Cloth::substepsToBear(float load) const {
  const System& system = *context_.system;
  return attachments_.empty() ? 0 : float(system.minSubsteps) * sqrt(load / system.cloth.ratedLoad);
}

float Cloth::requiredSubsteps() const {
  const System& system = *context_.system;
  float impulses = 0;
  for (const Proxy& proxy : obstacles_.proxies) impulses += proxy.isMovable ? length(proxy.linearImpulse) : 0;
  return min(substepsToBear(impulses / (context_.substep * context_.timestep)),
             max(system.substepDemand, float(system.minSubsteps)) * (1 + context_.timestep));
}

float Cloth::substepsForImpacts(float otherWeight) const {
  float weights = otherWeight * square(context_.substep), energies = 0;
  for (const Proxy& proxy : obstacles_.proxies) {
    if (!proxy.isMovable) continue;
    const float mass = 1 / (maxComponent(proxy.inverseMass) + tiny);
    weights += mass * length(proxy.fallDelta);
    const Aabb path = stretch(Aabb::around(proxy.center, uniform(proxy.boundingRadius)),
                              proxy.translation * float(context_.substeps));
    if (overlap(path, context_.bounds))
      energies += mass * lengthSquared(proxy.translation - xyz(context_.meanVelocity) * context_.substep) / 2;
  }
  const float stoppingDistance = stoppingShare * length(context_.bounds.halfSize()) + tiny;
  return substepsToBear(max(impactFactor * weights, energies / stoppingDistance) / square(context_.substep));
}

}  // namespace engine::particles
