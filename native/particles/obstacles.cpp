// Gathers the obstacles, once a step. The queries for each particle are in planes.cpp.
#include "particles/obstacles.h"

#include <new>

namespace engine::particles {

std::span<const Id> Obstacles::bodiesIn(const Aabb& region, TreeKind first, TreeKind last) {
  bodies_.clear();
  for (int kind = int(first); kind <= int(last); ++kind) {
    broadphase_.tree(TreeKind(kind)).query(region, [&](Id bodyIndex) { bodies_.push(bodyIndex); });
  }
  sortValues(bodies_.span());
  return bodies_.span();
}

void Obstacles::add(const StepContext& context, const Aabb& region, const Proxy& proxy, const Collider& collider) {
  const CollisionSettings& collision = context.system->collision;
  const Collider particle{.filter = {collision.groups, collision.collidesWith}, .material = {}};
  if (interactionOf(collider, particle) != Interaction::solid) return;
  const Body& body = model_.bodies[proxy.body];
  const Placed placed = place(model_, body, collider, context.system->origin);
  // A body that particles can push may move in any direction.
  const Aabb bounds = inflate(placed.bounds(), proxy.travel * float(context.system->substeps) +
                                                   (proxy.isMovable ? speculativeDistance + collision.radius : 0));
  if (!overlap(bounds, region) || !bounds_.reserveMore(1) || !meshes_.reserveMore(1)) return;

  const Obstacle obstacle{placed.asConvex(), placed.isMesh() ? meshes_.size() : noId,
                          body.type == BodyType::staticBody ? 0 : proxies.size(),
                          sqrt(collision.friction * collider.material.friction)};
  if (!obstacles_.push(obstacle)) return;
  bounds_.push(bounds);
  if (placed.isMesh() && meshes_.resize(obstacle.mesh + 1)) new (&meshes_.back()) PlacedMesh(placed.asMesh());
  travel_ = max(travel_, proxy.travel);
}

void Obstacles::gather(const StepContext& context, const Aabb& region) {
  const Vec3d& origin = context.system->origin;
  bodiesIn(toWorld(region, origin), TreeKind::staticBodies, TreeKind::awake);
  const int nearbyCount = bodies_.size();
  for (const Pin& pin : context.column<Pin>(Column::pins)) {
    if (pin.body != noId && (bodies_.size() == nearbyCount || bodies_.back() != pin.body)) bodies_.push(pin.body);
  }
  sortValues(bodies_.span());

  proxies.clear();
  obstacles_.clear();
  meshes_.clear();
  bounds_.clear();
  travel_ = 0;
  if (!proxies.reserve(bodies_.size() + 1)) return;
  proxies.push({});
  Id last = noId;
  for (const Id bodyIndex : bodies_) {
    if (bodyIndex == std::exchange(last, bodyIndex)) continue;
    const Body& body = model_.bodies[bodyIndex];
    const Proxy proxy = Proxy::of(model_, bodyIndex, origin, context.substep);
    if (body.enabled) {
      model_.forEachCollider(body, [&](Id, const Collider& collider) { add(context, region, proxy, collider); });
    }
    if (body.type != BodyType::staticBody) proxies.push(proxy);
  }
  if (!empty() && !tree_.build(bounds_.span())) obstacles_.clear();
}

int Obstacles::proxyOf(Id body) const {
  const Proxy* found =
      std::partition_point(proxies.begin(), proxies.end(), [&](const Proxy& proxy) { return proxy.body < body; });
  return found != proxies.end() && found->body == body ? int(found - proxies.begin()) : 0;
}

}  // namespace engine::particles
