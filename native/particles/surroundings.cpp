#include "particles/surroundings.h"

namespace engine::particles {
namespace {

/// The surface is found from the particles within this many spacings of it.
constexpr float surfaceLayer = 2;
/// The fluid is a pool if it covers this share of the ground around a body. The corner of a tank has a quarter.
constexpr float poolCoverage = 0.15F;

}  // namespace

void Surroundings::begin() {
  const Vec3 up = -normalize(context_.gravity);
  const Vec3 locked = uniform(1.0F) - context_.system->freeAxes;
  const Vec3 across = locked == Vec3{} ? perpendicular(up) : locked;
  axes_ = {cross(up, across), up, across};
  samples_.clear();
  grid_.sort(context_, context_.system->fluid.kernelRadius);
}

// A column of fluid has its centroid halfway up, however wide it is. So walls that take away a part of the
// neighbourhood do not bias the result, as they would bias a count of particles. Each particle is a slab of one
// spacing:
//
//   surface = base + 2 Σ w ∫ (y - base) dy / Σ w ∫ dy
float Surroundings::findSurface(Pool& pool, float lowest, float highest) const {
  const float radius = context_.system->collision.radius;
  const float base = max(lowest, pool.bottom);
  float volume = 0, moment = 0, top = 0;
  for (const Sample& sample : samplesOf(pool)) {
    const float from = max(sample.height - radius, base) - base, to = min(sample.height + radius, highest) - base;
    if (to <= from) continue;
    volume += sample.weight * (to - from);
    moment += sample.weight * (to - from) * (to + from);
    top = max(top, to);
  }
  // Over a sloping floor the centroid is higher than halfway.
  const float depth = min(moment / (volume + tiny), top);
  pool.surface = base + depth;
  return volume / (depth + tiny);
}

Surroundings::Pool Surroundings::measure(const Aabb& bounds, bool isRing, std::span<const Plane> walls) {
  const System& system = *context_.system;
  const float spacing = 2 * system.collision.radius, range = reach * spacing;
  const bool isPlanar = minComponent(system.freeAxes) == 0;
  const Vec3 center = bounds.center(), halfSize = bounds.halfSize(), level{1, 0, isPlanar ? 0.0F : 1.0F};

  Pool pool{.bottom = infinity, .samples = {samples_.size(), 0}};
  grid_.forEachIn(transform(inflate(bounds, range), axes_, {}), [&](Id particle, const Vec3& position) {
    const Vec3 local = mulTransposed(axes_, position);
    const Vec3 gaps = max(abs(local - center) - halfSize, Vec3{});
    const float distance = length(gaps * level);
    const float weight = min(1 - distance / range, isRing ? distance / spacing : 1);
    if (weight <= 0 || gaps.y >= range) return;
    for (const Plane& wall : walls) {
      if (dot(wall.normal, position) < wall.offset) return;
    }
    samples_.push({particle, local.y, weight});
    pool.bottom = min(pool.bottom, local.y - spacing / 2);
  });
  pool.samples.end = samples_.size();
  if (samplesOf(pool).empty()) return {};

  // The first estimate is from the whole height of the body, and the second from the top layers alone.
  const float layer = surfaceLayer * spacing, lowest = bounds.lower.y - layer, highest = bounds.upper.y + layer;
  const float columns = findSurface(pool, lowest, highest);
  findSurface(pool, max(pool.surface - layer, lowest), min(pool.surface + layer, highest));
  const float rim = isPlanar ? 2 : 4 * (halfSize.x + halfSize.z) / spacing + pi * reach;
  pool.wetness = min(columns / (poolCoverage * rim * reach / 2), 1.0F);

  // From here on, the weights favour the particles that are level with the body, and sum to one.
  const std::span<Sample> samples = samples_.span().subspan(size_t(pool.samples.begin));
  float total = tiny;
  for (Sample& sample : samples) {
    total += sample.weight *= 1 - max(abs(sample.height - center.y) - halfSize.y, 0.0F) / range;
  }
  for (Sample& sample : samples) sample.weight /= total;
  pool.mass = total / system.fluid.inverseMass;
  return pool;
}

Vec3 Surroundings::flowOf(const Pool& pool) const {
  Float4 flow = 0;
  for (const Sample& sample : samplesOf(pool)) flow += context_.velocities[sample.particle] * sample.weight;
  return xyz(flow);
}

void Surroundings::applyImpulse(const Pool& pool, const Vec3& impulse) {
  const Float4 change = pack(impulse * context_.system->freeAxes * context_.system->fluid.inverseMass);
  for (const Sample& sample : samplesOf(pool)) context_.velocities[sample.particle] += change * sample.weight;
}

}  // namespace engine::particles
