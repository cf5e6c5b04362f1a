#include "query/search.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace engine {
namespace {

/// This is the error of rotating by a float quaternion, as a share of the distance from the body's origin.
constexpr float rotationError = 4 * epsilon;

/// Returns the key that orders hits. Distances are not negative, so their bit patterns sort as their values do.
std::pair<uint64_t, Id> sortKeyOf(const Hit& hit) {
  return {uint64_t(std::bit_cast<uint32_t>(hit.distance)) << 32 | uint32_t(hit.body), hit.collider};
}

}  // namespace

Hit Search::closest() {
  traverse();
  return closest_;
}

bool Search::findsAny() {
  takesAny_ = true;
  traverse();
  return bool(closest_);
}

void Search::listHits(Array<Hit>& hits, int most) {
  hits.clear();
  hits_ = &hits;
  mostHits_ = most;
  traverse();
  keepNearestHits();
}

/// Sorts the list. If it is full, this cuts it down and ends the search at its last hit.
[[gnu::noinline]] void Search::keepNearestHits() {
  sortBy(hits_->span(), sortKeyOf);
  if (hits_->size() < mostHits_) return;
  hits_->truncate(mostHits_);
  limit_ = hits_->back().distance;
}

void Search::listBodies(Array<Id>& bodies) {
  bodies.clear();
  bodies_ = &bodies;
  traverse();
  sortValues(bodies.span());
}

void Search::traverse() {
  // The trees allow for the rounding of the centre to float, but it must be finite as a float.
  const Vec3 center(path_.origin + Vec3d(bounds_.center()));
  if (!isFinite(lengthSquared(center))) return;
  const Vec3 halfSize = bounds_.halfSize() + uniform(touchingDepth);
  std::span<const DynamicTree> trees = scope_.broadphase.trees();
  if (scope_.filter.sceneryOnly) trees = trees.first(size_t(TreeKind::sleeping));
  if (path_.direction == Vec3{}) {
    // A query that does not move needs no ordering, so the plain overlap traversal is quicker.
    const Aabb box = Aabb::around(center, halfSize + (abs(center) + halfSize) * (2 * epsilon));
    for (const DynamicTree& tree : trees) {
      if (tree.count() > 0) tree.query(box, [this](Id body) { visitBody(body); });
    }
    return;
  }
  TreeCast cast(center, path_.direction, halfSize);
  for (const DynamicTree& tree : trees) {
    tree.cast(cast, withEpsilon(limit_), [this](Id body, float) {
      visitBody(body);
      return withEpsilon(limit_);
    });
  }
}

// This and visitCollider() are kept out of line for speed, which leaves the registers to the traversal's loop.
[[gnu::noinline]] void Search::visitBody(Id bodyIndex) {
  const std::span<const Id> excluded = scope_.filter.excluded;
  if (!excluded.empty() && std::binary_search(excluded.begin(), excluded.end(), bodyIndex)) return;
  const Model& model = scope_.model;
  const Body& body = model.bodies[bodyIndex];
  if (body.compound == noId) {
    model.forEachCollider(body, [&](Id collider, const Collider&) { visitCollider(bodyIndex, collider); });
    return;
  }

  const Compound& compound = model.geometry.compound(body.compound);
  const Quaternion<double> rotation(body.rotation);
  const Vec3 center(unrotate(rotation, path_.origin + Vec3d(bounds_.center()) - body.position));
  const Vec3 direction(unrotate(rotation, Vec3d(path_.direction)));
  const Vec3 turned = abs(toMatrix(conjugate(body.rotation))) * bounds_.halfSize();
  const Vec3 halfSize = turned + uniform(touchingDepth + rotationError * maxComponent(abs(center) + turned));
  compound.tree.cast(center, direction, withEpsilon(limit_), halfSize, [&](Id index, float) {
    visitCollider(bodyIndex, compound.colliders[index]);
    return withEpsilon(limit_);
  });
}

[[gnu::noinline]] void Search::visitCollider(Id bodyIndex, Id colliderIndex) {
  const Model& model = scope_.model;
  const Collider& collider = model.colliders[colliderIndex];
  if ((collider.filter.groups & scope_.filter.layers) == 0 || (collider.sensor && !scope_.filter.includeSensors))
    return;
  // A body's colliders are visited one after another, so only the last entry can be a repeat.
  if (bodies_ != nullptr && !bodies_->empty() && bodies_->back() == bodyIndex) return;

  Hit hit = measure(place(model, model.bodies[bodyIndex], collider, path_.origin), withEpsilon(limit_));
  if (!(hit.distance <= min(limit_, largestFloat))) return;
  hit.point += path_.origin;
  hit.distance = abs(hit.distance);  // This turns -0 into 0, and a penetration into its depth.
  hit.body = bodyIndex;
  hit.collider = colliderIndex;
  if (bodies_ != nullptr) {
    bodies_->push(bodyIndex);
  } else if (hits_ != nullptr) {
    hits_->push(hit);
    // The list grows to twice its length between sorts, so a hit costs a logarithmic time.
    if (hits_->size() / 2 >= mostHits_) keepNearestHits();
  } else if (sortKeyOf(hit) < sortKeyOf(closest_)) {
    closest_ = hit;
    limit_ = takesAny_ ? -1 : hit.distance;
  }
}

}  // namespace engine
