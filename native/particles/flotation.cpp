#include "particles/flotation.h"

#include "collide/core.h"
#include "water/submerged.h"

namespace engine::particles {
namespace {

/// These are in spacings. Particles pass through a body that is narrower than the first in two directions, and cannot
/// flow in a gap that is narrower than the second. The third is the most by which they misplace a surface.
constexpr float smallWidth = 1.9F, narrowGap = 1.5F, skin = 0.3F;
/// The weight of a body packs the particles under it, so that even two layers of them jam.
constexpr float narrowGapBelow = 2.5F;
/// Packed particles can bear a load without flowing, of up to about this share of their pressure.
constexpr float jamShare = 0.1F;
/// A body is given at least the inertia of a layer of fluid of this many spacings on its wetted area. The proxy of a
/// lighter one would stray far from it, since the proxy does not feel the correction, and would keep the fluid
/// trembling.
constexpr float entrainedLayer = 1;
/// The errors of a count of particles mostly cancel, and leave this share of the skin.
constexpr float countShare = 0.25F;

/// Returns the factor on the drag of water that adds Stokes's drag, 6 π μ r, to a ball of radius r.
float dragFactor(float kinematicViscosity, float radius) {
  return 1 + 4.5F * kinematicViscosity / square(radius) * sqrt(2 * radius) / FloatingBody::linearDragFactor;
}

}  // namespace

bool Flotation::select(const Proxy& proxy) {
  const Body& body = model_.bodies[proxy.body];
  if (!body.isDynamic() || !body.enabled || !isFinite(body.mass)) return false;
  const Collider particle = context_.system->collision.asCollider();
  const Mat3 rotation = toMatrix(body.rotation);
  Aabb bounds = Aabb::empty();
  bool isSolid = true;
  parts_.clear();
  model_.forEachCollider(body, [&](Id, const Collider& collider) {
    if (interactionOf(collider, particle) != Interaction::solid) return;
    isSolid &= collider.hasVolume();
    if (!isSolid) return;
    const Convex convex = place(model_, body, collider, context_.system->origin).asConvex();
    parts_.push({&collider, convex});
    const Vec3 position = mulTransposed(rotation, convex.position - proxy.startCenter);
    bounds = merge(bounds, boundsAround({convex.shape, mulTransposed(rotation, convex.rotation), position}, 0));
  });
  if (!isSolid || parts_.empty()) return false;
  box_ = {{ShapeType::box, bounds.halfSize(), 0, {}}, rotation, proxy.startCenter + rotation * bounds.center()};
  return true;
}

bool Flotation::isSmall() const {
  // In a plane, the side that is most nearly across it does not count, and one long side is enough to stop the fluid.
  const Vec3 across = abs(mulTransposed(box_.rotation, uniform(1.0F) - context_.system->freeAxes));
  const int ignored = largestAxis(across == Vec3{} ? box_.shape.size : across);
  return 2 * max(box_.shape.size[(ignored + 1) % 3], box_.shape.size[(ignored + 2) % 3]) < smallWidth * spacing();
}

std::span<Plane> Flotation::findWalls(Proxy& proxy, const Vec3& point, float maxDistance, Plane* planes) {
  const bool wasPermeable = std::exchange(proxy.isPermeable, true);
  const std::span walls(planes, size_t(obstacles_.findPlanes(point, maxDistance, skin * spacing(), 0, planes)));
  proxy.isPermeable = wasPermeable;
  for (Plane& wall : walls) wall.offset += dot(wall.normal, obstacles_.proxies[wall.proxy].startCenter);
  return walls;
}

void Flotation::addGaps(Floater& floater, std::span<const Plane> walls) const {
  for (const Plane& wall : walls) {
    float width = infinity;
    for (const Part& part : parts_)
      width = min(width, dot(wall.normal, support(part.convex, -wall.normal)) - wall.offset);
    Vec3 normal = wall.normal * context_.system->freeAxes;
    for (int i = 0; i < floater.gapCount; ++i) normal = projectOnPlane(normal, floater.gaps[i].normal);
    // A plane that cuts deep into the body belongs to an edge beside it.
    const bool isBelow = dot(wall.normal, surroundings_.axes().y) > 0.5F;
    if (width < (isBelow ? narrowGapBelow : narrowGap) * spacing() && width > -spacing() &&
        lengthSquared(normal) > 0.5F) {
      floater.gaps[floater.gapCount++] = {normalize(normal), wall.proxy};
    }
  }
}

void Flotation::survey(int proxyIndex) {
  Proxy& proxy = obstacles_.proxies[proxyIndex];
  const System& system = *context_.system;
  const Mat3& axes = surroundings_.axes();
  Aabb bounds = Aabb::empty();
  for (const auto& [collider, convex] : parts_) {
    const Convex upright{convex.shape, mulTransposed(axes, convex.rotation), mulTransposed(axes, convex.position)};
    bounds = merge(bounds, boundsAround(upright, 0));
  }
  const float range = Surroundings::reach * spacing();
  if (!overlap(transform(inflate(bounds, range), axes, {}), context_.bounds)) return;

  Floater floater{
      .proxy = proxyIndex, .pool = {}, .startFlow = {}, .slabShare = 1, .entrained = 0, .gapCount = 0, .gaps = {}};
  if (minComponent(system.freeAxes) == 0) {
    const float thickness = 1 / (system.fluid.inverseMass * system.fluid.density * square(spacing()));
    const float plane = dot(axes.z, xyz(context_.positions[0]));
    if (max(bounds.lower.z - plane, plane - bounds.upper.z) > max(thickness, spacing()) / 2) return;
    floater.slabShare = min(thickness / (bounds.upper.z - bounds.lower.z), 1.0F);
  }

  Plane planes[maxPlanes];
  const std::span<Plane> walls = findWalls(proxy, box_.position, length(box_.shape.size) + range, planes);
  floater.pool = surroundings_.measure(bounds, !proxy.isPermeable, walls);
  // The topmost particles may reach a body that is just above the surface.
  const bool isClear = floater.pool.surface < bounds.lower.y - spacing() / 2;
  if (floater.pool.wetness < (proxy.isPermeable ? tiny : 1) || isClear) return;
  floater.startFlow = surroundings_.flowOf(floater.pool);

  if (!proxy.isPermeable) {
    // The floor under a tall body may not be among the planes that are nearest to its middle.
    const Vec3 foot = box_.position - axes.y * max(dot(axes.y, box_.position) - bounds.lower.y - spacing() / 2, 0.0F);
    Plane floors[maxPlanes];
    addGaps(floater, findWalls(proxy, foot, 2 * spacing(), floors));
    addGaps(floater, walls);
  }
  if (!proxy.isPermeable && parts_.size() == 1) {
    const float layer = system.fluid.density * floater.slabShare * wettedArea(floater) * entrainedLayer * spacing();
    floater.entrained = max(layer / model_.bodies[proxy.body].mass - 1, 0.0F);
  }
  if (!floaters_.push(floater)) return;

  const float share = 1 / (1 + floater.entrained);
  proxy.inverseMass = proxy.inverseMass * share;
  proxy.inverseInertia = proxy.inverseInertia * share;
  proxy.fallDelta = proxy.fallDelta * share;
  if (floater.gapCount == 0) return;

  // The body will not yield to the particles across its gaps, so neither may its proxy.
  Vec3 free = uniform(1.0F);
  for (int i = 0; i < floater.gapCount; ++i) free -= floater.gaps[i].normal * floater.gaps[i].normal;
  proxy.inverseMass = proxy.inverseMass * max(free, Vec3{});
  proxy.fallDelta = proxy.fallDelta * free;
  proxy.hasGaps = true;
  if (!model_.joints.isJointed(proxy.body)) proxy.inverseInertia = {};
}

void Flotation::beginStep() {
  floaters_.clear();
  // Jelly is a solid, which carries what lies on it.
  if (context_.gravity == Vec3{} || context_.system->fluid.springStiffness > 0) return;
  bool hasBodies = false;
  for (Proxy& proxy : obstacles_.proxies.span().subspan(1)) {
    if (!select(proxy)) continue;
    proxy.isPermeable = isSmall();
    hasBodies = true;
  }
  if (!hasBodies) return;
  surroundings_.begin();
  hulls_.clear();
  for (int i = 1; i < obstacles_.proxies.size(); ++i) {
    if (select(obstacles_.proxies[i])) survey(i);
  }
}

float Flotation::wettedArea(const Floater& floater) const {
  const Vec3& size = box_.shape.size;
  const Vec3& up = surroundings_.axes().y;
  const float depth = floater.pool.surface - dot(up, support(box_, -up));
  const float height = 2 * dot(abs(mulTransposed(box_.rotation, up)), size);
  return 8 * (size.x * size.y + size.y * size.z + size.z * size.x) * clamp(0.5F + depth / max(height, spacing()), 0, 1);
}

// Whatever part of the body's box is under the surface and holds no particles is displaced. That count is coarse, so it
// is trusted only as far as it differs from the solid parts by more than the skin.
float Flotation::hollowMass(const Floater& floater, float solidMass) {
  const FluidSettings& fluid = context_.system->fluid;
  const Vec3 up = mulTransposed(box_.rotation, surroundings_.axes().y);
  const float top = dot(abs(up), box_.shape.size);
  const float level = clamp(floater.pool.surface - dot(surroundings_.axes().y, box_.position), -top, top);
  const float density = fluid.density * floater.slabShare;
  float mass = density * submergedPart(box_.shape, up, level, hulls_).volume - solidMass;
  grid_.forEachIn(boundsAround(box_, 0), [&](Id, const Vec3& position) {
    const Vec3 local = mulTransposed(box_.rotation, position - box_.position);
    if (maxComponent(abs(local) - box_.shape.size) < 0) mass -= 1 / fluid.inverseMass;
  });
  const float doubt = density * wettedArea(floater) * skin * spacing() * countShare;
  return mass - clamp(mass, -doubt, doubt);
}

// A body that displaces a mass μ of fluid whose acceleration is a feels the pressure force μ (a - g). So waves carry
// it, and fluid that is falling does not lift it.
Flotation::Lift Flotation::liftOf(const Floater& floater, bool rests) {
  const Proxy& proxy = obstacles_.proxies[floater.proxy];
  const Body& body = model_.bodies[proxy.body];
  const FluidSettings& fluid = context_.system->fluid;
  const Surroundings::Pool& pool = floater.pool;
  const Mat3& axes = surroundings_.axes();
  // Particles creep for a long time after a pool has come to rest, which would keep what floats in it from sleeping.
  const Vec3 flow = rests ? Vec3{} : surroundings_.flowOf(pool);
  const Vec3 acceleration = rests ? Vec3{} : (flow - floater.startFlow) / context_.timestep;
  const float drag =
      proxy.isPermeable ? dragFactor(fluid.kinematicViscosity, body.boundingRadius) : sqrt(1 + floater.entrained);
  const WaterVolume water(context_.system->origin + Vec3d(axes.y * pool.surface), axes,
                          pool.surface - pool.bottom + spacing(),
                          {fluid.density * pool.wetness * floater.slabShare, drag, flow});

  FloatingBody floating(model_, proxy.body);
  for (const Part& part : parts_) {
    floating.beginPart(*part.collider);
    floating.immerse(water, hulls_);
  }
  AwakeBody record{};
  floating.applyTo(record);
  const float displaced = floating.displacedMass();
  const float hollow = parts_.size() > 1 && !proxy.isPermeable ? hollowMass(floater, displaced) : 0;
  const Vec3 gravity = model_.gravityOf(body);
  const float depth = max(pool.surface - dot(axes.y, box_.position), 0.0F);
  const float doubt = water.water.density * wettedArea(floater) * (skin * spacing() + jamShare * depth);
  // Only the particles can tell well what a boat displaces.
  const float tolerance = max(doubt - abs(hollow) / countShare, 0.0F) * length(context_.gravity);
  return {record.force + acceleration * (displaced + floater.entrained * body.mass) - gravity * hollow, record.torque,
          (acceleration - gravity) * displaced, record.addedMassRatio + floater.entrained, tolerance};
}

Vec3 Flotation::correct(const Floater& floater, const Lift& lift) {
  Proxy& proxy = obstacles_.proxies[floater.proxy];
  const Body& body = model_.bodies[proxy.body];
  const float timestep = context_.timestep, toImpulse = context_.substep * timestep;
  const Vec3 weight = model_.gravityOf(body) * body.mass;
  // The solver divides all forces by this. They are compared here as they will be after that.
  const float inertia = 1 + lift.addedMassRatio;
  const Vec3 wanted = (lift.force + weight) / inertia - weight;
  const Vec3 contact = proxy.linearImpulse / toImpulse;
  const float share = 1 / (1 + floater.entrained);
  Vec3 force = (contact + weight) * share - weight, reaction{};

  if (proxy.isPermeable) {
    force = wanted;
    // The particles nearby take no more of the drag than would bring them to the body's speed.
    const Vec3 drag = (lift.force - lift.pressureForce) / inertia;
    const Vec3 nearby = drag * (floater.pool.mass / (floater.pool.mass + body.mass));
    surroundings_.applyImpulse(floater.pool, -nearby * timestep);
    reaction = nearby - force;
  } else {
    Vec3 error = force - wanted;
    reaction = contact - force;
    for (const Gap& gap : std::span(floater.gaps, size_t(floater.gapCount))) {
      const Vec3 film = gap.normal * dot(wanted - contact, gap.normal);
      force += gap.normal * dot(wanted - force, gap.normal);
      error = projectOnPlane(error, gap.normal);
      reaction = projectOnPlane(reaction, gap.normal);
      // The fluid in the gap presses on the other side too, such as the bottom of a bucket that the body is in.
      Proxy& other = obstacles_.proxies[gap.proxy];
      if (!other.hasGaps) other.applyImpulse(proxy.startCenter - other.startCenter, -film * toImpulse);
    }
    error = error * min(share * lift.tolerance / (length(error) + tiny), 1.0F);
    force -= error;
    reaction += error;
  }

  const bool turnsFreely = !proxy.isPermeable && (!proxy.hasGaps || model_.joints.isJointed(proxy.body));
  proxy.angularImpulse = turnsFreely ? proxy.angularImpulse * (share * inertia) : lift.torque * toImpulse;
  proxy.linearImpulse = ((force + weight) * inertia - weight) * toImpulse;
  return reaction * timestep;
}

void Flotation::endStep(AwakeBodies& awake, Islands& islands, bool rests) {
  Vec3 impulse{};
  for (const Floater& floater : floaters_) {
    Proxy& proxy = obstacles_.proxies[floater.proxy];
    if (!select(proxy)) continue;
    const Lift lift = liftOf(floater, rests);
    impulse += correct(floater, lift);
    // A body that wakes needs its buoyancy in the same step, or it would start by falling.
    if (!rests) islands.wake(proxy.body);
    proxy.isTouched = true;
    proxy.isMovable = awake.contains(proxy.body);
    if (proxy.isMovable) awake.records[awake.indexOf(proxy.body)].addedMassRatio += lift.addedMassRatio;
  }
  if (impulse == Vec3{}) return;
  const System& system = *context_.system;
  const Float4 change = pack(impulse * system.freeAxes * (system.fluid.inverseMass / float(system.count)));
  for (Id i = 0; i < system.count; ++i) context_.velocities[i] += change;
}

}  // namespace engine::particles
