#include "particles/collisions.h"

#include "math/gather.h"

namespace engine::particles {
namespace {

/// In m/s: the fastest that a particle is pushed out of something that it is already in.
constexpr float mostRecoverySpeed = 1;
/// Of the radius: bumps lower than this are smoothed over.
constexpr float bumpShare = 0.1F;
/// Of the radius: how far a particle may be wedged into a static corner.
constexpr float wedgeShare = 0.5F;
/// From the centre of a cube to its corner, in half sides.
constexpr float cornerDistance = 1.7321F;
/// A fluid in a plane ignores a surface whose normal has less than this in that plane, squared.
constexpr float leastSlant = 0.05F;

}  // namespace

bool Collisions::reserve(int count) { return outlooks_.resize(count) && planes_.resize(count); }

// It looks from where the particle was, which is known to be on the right side of every triangle.
void Collisions::lookAround(Id particle, int worker) {
  const SkinLayout& skin = swarm_.system->skin;
  const Float4 move = swarm_.positions[particle] - swarm_.starts[particle];
  const float reach =
      skin.radius + max(skin.range, cornerDistance * skin.margin) + sqrt(dotRows(move, move)) + obstacles_.travel();
  Plane* const planes = planes_[particle].nearest;
  const int count =
      swarm_.traits[particle].pin != noId
          ? 0
          : obstacles_.findPlanes(xyz(swarm_.starts[particle]), reach, bumpShare * skin.radius, worker, planes);
  const float lasts = min(skin.margin / (obstacles_.travel() + tiny), 1e4F);
  Outlook& outlook = outlooks_[particle];
  outlook = {xyz(swarm_.positions[particle]), uint16_t(swarm_.substepsDone + 1 + int(lasts)), 0, false};

  // Bodies go first, so that they cannot push a particle through the scenery.
  Plane found[maxPlanes];
  for (int i = 0; i < count; ++i) found[i] = planes[i];
  for (int i = 0; i < 2 * count; ++i) {
    const Plane& plane = found[i < count ? i : i - count];
    if ((plane.proxy != 0) != (i < count) || lengthSquared(plane.normal * swarm_.system->freeAxes) < leastSlant)
      continue;
    planes[outlook.planeCount++] = plane;
    outlook.seesBodies |= plane.proxy != 0;
  }
  swarm_.traits[particle].wallDensity = 0;
}

void Collisions::collide(Id particle) {
  const SkinLayout& skin = swarm_.system->skin;
  const float substep = swarm_.substep;
  const std::span<const Plane> planes(planes_[particle].nearest, outlooks_[particle].planeCount);
  TraitsLayout& traits = swarm_.traits[particle];
  const Float4 start = swarm_.starts[particle];
  Float4 position = swarm_.positions[particle];
  const float recoveryRate = recoveryShare / swarm_.timestep;
  const float perRange = 1 / (skin.range + tiny);
  float cover = 0;

  for (const Plane& plane : planes) {
    Proxy* const proxy = plane.proxy != 0 ? &obstacles_.proxies[plane.proxy] : nullptr;
    Float4 normal = loadRow(plane.normal) * Float4(1, 1, 1, 0);
    Float4 place = position;
    Float4 move = position - start;
    Vec3 arm;
    if (proxy != nullptr) {
      normal = pack(proxy->rotation * plane.normal);
      arm = xyz(position) - proxy->center;
      place = pack(arm - proxy->nudgeAt(arm));
      move -= pack(proxy->moveAt(arm));
    }
    const float gap = dotRows(normal, place) - plane.offset - skin.radius;
    if (gap >= skin.range) continue;

    const float rise = dotRows(normal, move);
    const float overlap = max(rise - gap, 0.0F);
    const float depth = min(overlap * recoveryRate, mostRecoverySpeed) * substep - overlap - gap;

    // A fluid feels a surface from afar, by a kernel like that of its own particles: it presses on it, and sticks to
    // it.
    const float nearness = 1 - max(gap, 0.0F) * perRange;
    const float share = plane.weight * nearness;
    const float pressure =
        traits.pressure * skin.wallPush * nearness - skin.stickiness * square(substep) * (1 - nearness);
    const float lift = max(depth, share * pressure);

    // The density is wanted where the particle will next be predicted. Any lag would feed its oscillations.
    const float nextNearness = 1 - min(max(gap + rise + 2 * lift, 0.0F) * perRange, 1.0F);
    cover += plane.weight * nextNearness * square(nextNearness);

    const Float4 slip = move - normal * rise;
    const float slipLength = sqrt(dotRows(slip, slip)) + tiny;
    const float drag = min(plane.friction * max(depth, 0.0F) / slipLength + share * skin.grip * substep, 1.0F);
    if (proxy == nullptr) {
      position += normal * lift - slip * drag;
    } else {
      position += pack(proxy->part(arm, xyz(normal), lift, traits.inverseMass));
      position += pack(proxy->part(arm, xyz(slip / slipLength), -drag * slipLength, traits.inverseMass));
    }
  }
  traits.wallDensity = cover * skin.wallDensity;

  // In a sharp corner, leaving one plane leads into another. Where the particle came from is safe.
  const Mask4 isFree = pack(swarm_.system->freeAxes) > 0;
  position = select(isFree, position, start);
  for (const Plane& plane : planes.first(planes.size() - 1)) {
    const float least = min(plane.offset + wedgeShare * skin.radius, dotRows(loadRow(plane.normal), start));
    if (plane.proxy == 0 && dotRows(loadRow(plane.normal), position) < least) position = start;
  }
  swarm_.positions[particle] = position;
}

[[gnu::noinline]] void Collisions::finish(Range particles, int worker) {
  const float margin = swarm_.system->skin.margin;
  const int now = swarm_.substepsDone;
  for (Id i = particles.begin; i < particles.end; ++i) {
    const Outlook& outlook = outlooks_[i];
    const Float4 from = keep(Float4(1, 1, 1, 0) > 0, loadRow(outlook.from));
    if (now == 0 || now >= outlook.expiry || any(abs(swarm_.positions[i] - from) > margin)) lookAround(i, worker);
    if (outlook.planeCount > 0 && !outlook.seesBodies) collide(i);
  }
}

void Collisions::finishSubstep() {
  if (obstacles_.empty()) return;
  swarm_.jobs.forEachRange({0, swarm_.count}, 2 * heavyGrain,
                           [&](Range particles, int worker) { finish(particles, worker); });
  if (obstacles_.proxies.size() == 1) return;
  // To and fro, so that no side of a body always has the first word.
  for (int n = 0; n < swarm_.count; ++n) {
    const Id i = swarm_.substepsDone % 2 == 0 ? n : swarm_.count - 1 - n;
    if (outlooks_[i].seesBodies) collide(i);
  }
}

}  // namespace engine::particles
