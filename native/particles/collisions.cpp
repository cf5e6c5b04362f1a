#include "particles/collisions.h"

#include "math/gather.h"

namespace engine::particles {
namespace {

/// The greatest speed, in m/s, at which a particle is pushed out of a collider that it already penetrates.
constexpr float maxRecoverySpeed = 1;
/// Bumps lower than this share of a particle's radius are smoothed over, which prevents ghost collisions.
constexpr float bumpShare = 0.1F;
/// A particle may be wedged into a static corner by this share of its radius.
constexpr float wedgeShare = 0.5F;
/// The square root of three, rounded up: the distance from the centre of a cube to a corner, in half sides.
constexpr float cornerDistance = 1.7321F;
/// A fluid in a plane ignores a surface if the squared length of the surface's normal within that plane is below this.
constexpr float minInPlaneNormal = 0.05F;

}  // namespace

bool Collisions::reserve(int count) { return caches_.resize(count) && planes_.resize(count); }

// The search starts from the particle's position before the substep, which is known to be on the right side of every
// triangle.
void Collisions::refreshPlanes(Id particle, int worker) {
  const CollisionSettings& collision = context_.system->collision;
  const Float4 move = context_.positions[particle] - context_.starts[particle];
  const float maxDistance = collision.radius + max(collision.range, cornerDistance * collision.margin) +
                            sqrt(dotRows(move, move)) + obstacles_.travel();
  Plane* const planes = planes_[particle].nearest;
  const int count = context_.attributes[particle].pin != noId
                        ? 0
                        : obstacles_.findPlanes(xyz(context_.starts[particle]), maxDistance,
                                                bumpShare * collision.radius, worker, planes);
  const float lifetime = min(collision.margin / (obstacles_.travel() + tiny), 1e4F);
  PlaneCache& cache = caches_[particle];
  cache = {xyz(context_.positions[particle]), uint16_t(context_.substepsDone + 1 + int(lifetime)), 0, false};

  // The planes of moving bodies come first, so that those bodies cannot push a particle through a static one.
  Plane found[maxPlanes];
  for (int i = 0; i < count; ++i) found[i] = planes[i];
  for (int i = 0; i < 2 * count; ++i) {
    const Plane& plane = found[i < count ? i : i - count];
    if ((plane.proxy != 0) != (i < count) || lengthSquared(plane.normal * context_.system->freeAxes) < minInPlaneNormal)
      continue;
    planes[cache.planeCount++] = plane;
    cache.hasProxyPlanes |= plane.proxy != 0;
  }
  context_.attributes[particle].wallDensity = 0;
}

// Projects a particle out of each of its planes, with Coulomb friction at the level of positions. With n the normal, p
// the penetration, t the tangential part of this substep's move relative to the surface, and μ the friction:
//
//   x += n max(p, wall pressure) - t min(μ max(p, 0) / |t| + slip damping, 1)
//
// Wall pressure and slip damping are zero for cloth. Against a proxy, both corrections are shared by inverse mass.
void Collisions::collide(Id particle) {
  const CollisionSettings& collision = context_.system->collision;
  const float substep = context_.substep;
  const std::span<const Plane> planes(planes_[particle].nearest, caches_[particle].planeCount);
  Attributes& attributes = context_.attributes[particle];
  const Float4 start = context_.starts[particle];
  Float4 position = context_.positions[particle];
  const float recoveryRate = recoveryShare / context_.timestep;
  const float perRange = 1 / (collision.range + tiny);
  float wallKernelSum = 0;

  for (const Plane& plane : planes) {
    Proxy* const proxy = plane.proxy != 0 ? &obstacles_.proxies[plane.proxy] : nullptr;
    Float4 normal = loadRow(plane.normal) * Float4(1, 1, 1, 0);
    Float4 localPosition = position;
    Float4 move = position - start;
    Vec3 anchor;
    if (proxy != nullptr) {
      normal = pack(proxy->rotation * plane.normal);
      anchor = xyz(position) - proxy->center;
      localPosition = pack(anchor - proxy->correctionAt(anchor));
      move -= pack(proxy->displacementAt(anchor));
    }
    const float separation = dotRows(normal, localPosition) - plane.offset - collision.radius;
    if (separation >= collision.range) continue;

    const float normalMove = dotRows(normal, move);
    const float oldPenetration = max(normalMove - separation, 0.0F);
    const float penetration =
        min(oldPenetration * recoveryRate, maxRecoverySpeed) * substep - oldPenetration - separation;

    // A fluid interacts with a surface from a distance, through a kernel like that between its particles. It presses on
    // the surface, and sticks to it by the stickiness of Clavet et al. (2005).
    const float kernel = 1 - max(separation, 0.0F) * perRange;
    const float share = plane.weight * kernel;
    const float pressure = attributes.pressure * collision.wallPressureScale * kernel -
                           collision.stickiness * square(substep) * (1 - kernel);
    const float normalCorrection = max(penetration, share * pressure);

    // The wall's density is evaluated at the particle's next predicted position, because any lag would feed
    // oscillations.
    const float nextKernel = 1 - min(max(separation + normalMove + 2 * normalCorrection, 0.0F) * perRange, 1.0F);
    wallKernelSum += plane.weight * nextKernel * square(nextKernel);

    const Float4 slip = move - normal * normalMove;
    const float slipLength = sqrt(dotRows(slip, slip)) + tiny;
    const float drag =
        min(plane.friction * max(penetration, 0.0F) / slipLength + share * collision.slipDamping * substep, 1.0F);
    if (proxy == nullptr) {
      position += normal * normalCorrection - slip * drag;
    } else {
      position += pack(proxy->separate(anchor, xyz(normal), normalCorrection, attributes.inverseMass));
      position += pack(proxy->separate(anchor, xyz(slip / slipLength), -drag * slipLength, attributes.inverseMass));
    }
  }
  attributes.wallDensity = wallKernelSum * collision.wallDensity;

  // In a sharp corner, leaving one plane leads into another. The particle then returns to its start, which is safe.
  const Mask4 isFree = pack(context_.system->freeAxes) > 0;
  position = select(isFree, position, start);
  for (const Plane& plane : planes.first(planes.size() - 1)) {
    const float minHeight = min(plane.offset + wedgeShare * collision.radius, dotRows(loadRow(plane.normal), start));
    if (plane.proxy == 0 && dotRows(loadRow(plane.normal), position) < minHeight) position = start;
  }
  context_.positions[particle] = position;
}

ENGINE_PARTICLE_KERNEL void Collisions::collideRange(Range particles, int worker) {
  const float margin = context_.system->collision.margin;
  const int now = context_.substepsDone;
  for (Id i = particles.begin; i < particles.end; ++i) {
    const PlaneCache& cache = caches_[i];
    const Float4 from = keep(Float4(1, 1, 1, 0) > 0, loadRow(cache.position));
    if (now == 0 || now >= cache.expiry || any(abs(context_.positions[i] - from) > margin)) refreshPlanes(i, worker);
    if (cache.planeCount > 0 && !cache.hasProxyPlanes) collide(i);
  }
}

void Collisions::finishSubstep() {
  if (obstacles_.empty()) return;
  context_.jobs.forEachRange({0, context_.count}, 2 * heavyGrain,
                             [&](Range particles, int worker) { collideRange(particles, worker); });
  if (obstacles_.proxies.size() == 1) return;
  // The order alternates between substeps, so that no side of a body is always solved first.
  for (int n = 0; n < context_.count; ++n) {
    const Id i = context_.substepsDone % 2 == 0 ? n : context_.count - 1 - n;
    if (caches_[i].hasProxyPlanes) collide(i);
  }
}

}  // namespace engine::particles
