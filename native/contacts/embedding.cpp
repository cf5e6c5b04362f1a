#include "contacts/embedding.h"

#include <algorithm>

#include "base/sort.h"
#include "collide/distance.h"
#include "geometry/mass.h"

namespace engine {
namespace {

/// The way from one part to the next is bent at a point this share of the way from where they touch to the second. The
/// surface often lies exactly where they touch, since that is where it pins them.
constexpr float bendShare = 0.1F;

struct Crossing : CastHit {
  Id collider = noId;
  int triangle = noId;
};

/// The colliders of a static or kinematic body, as one part of the compound meets them.
struct Scenery {
  const Model& model;
  const Body& body;
  const Vec3d& origin;
  const Collider& part;

  template <class Visit>
  void forEachNear(const Vec3& from, const Vec3& to, Visit&& visit) const {
    const auto around = [&] { return Aabb{min(from, to), max(from, to)}; };
    forEachColliderNear(model, body, origin, around, [&](Id index, const Collider& collider) {
      if (interactionOf(collider, part) == Interaction::solid && !collider.isOneWay)
        visit(index, place(model, body, collider, origin));
    });
  }

  /// Returns the point, or if it is inside a solid, the nearest place just outside. That is the side it belongs to.
  Vec3 outside(Vec3 point) const {
    forEachNear(point, point, [&](Id, const Placed& placed) {
      if (placed.isMesh()) {
        const PlacedMesh::TerrainSample terrain = placed.asMesh().sampleTerrain(point);
        point += terrain.up * (terrain.depth + leastHalfThickness);
      } else if (const Separation gap = separation(placed.asConvexNear({point, 0}), ballAt(point, 0));
                 gap.distance < 0) {
        point += gap.normal * (leastHalfThickness - gap.distance);
      }
    });
    return point;
  }

  /// Returns the first surface on the way from one point to another.
  Crossing firstCrossing(const Vec3& from, const Vec3& to) const {
    Crossing first;
    const float distance = length(to - from);
    if (distance == 0) return first;
    const Vec3 direction = (to - from) / distance;
    forEachNear(from, to, [&](Id index, const Placed& placed) {
      int triangle = noId;
      const CastHit hit = placed.isMesh() ? placed.asMesh().castRay(from, direction, distance, triangle)
                                          : castRay(placed.asConvex(), from, direction, distance);
      if (hit.t < first.t) first = {hit, index, triangle};
    });
    return first;
  }

  Crossing firstCrossing(const Vec3& from, const Vec3& joint, const Vec3& to) const {
    const Vec3 bend = outside(joint + (to - joint) * bendShare);
    const Crossing first = firstCrossing(from, bend);
    return first ? first : firstCrossing(bend, to);
  }
};

}  // namespace

int Embedding::partOf(Id collider) const {
  return int(std::ranges::lower_bound(parts_, collider, {}, &Part::collider) - parts_.begin());
}

int Embedding::regionOf(int part) {
  while (parts_[part].parent != part) part = parts_[part].parent = parts_[parts_[part].parent].parent;
  return part;
}

void Embedding::findRegions(const Model& model, const Body& scenery, const Body& compound) {
  const Vec3d& origin = compound.position;
  for (int i = 0; i < parts_.size(); ++i) {
    const Collider& collider = model.colliders[parts_[i].collider];
    const Scenery surfaces{model, scenery, origin, collider};
    const Placed placed = place(model, compound, collider, origin);
    const Aabb bounds = inflate(placed.bounds(), speculativeDistance);
    forEachColliderNear(
        model, compound, origin, [&] { return bounds; },
        [&](Id index, const Collider& neighbour) {
          if (index >= parts_[i].collider || neighbour.sensor) return;
          const Placed other = place(model, compound, neighbour, origin);
          if (!overlap(bounds, other.bounds())) return;
          const int j = partOf(index);
          const Vec3 from = parts_[i].center, to = parts_[j].center;
          if (surfaces.firstCrossing(from, to)) {
            const Separation gap = separation(placed.asConvex(), other.asConvex(), speculativeDistance);
            if (gap.distance > speculativeDistance * toleranceScale(compound.boundingRadius / 4)) return;
            const Vec3 joint = (gap.pointA + gap.pointB) * 0.5F;
            if (surfaces.firstCrossing(from, joint, to)) {
              cuts_.push({{i, j}, joint});
              return;
            }
          }
          const int a = regionOf(i), b = regionOf(j);
          if (a == b) return;
          // The root stays with the heavier, so that it is a large part.
          const auto [root, child] = parts_[a].mass >= parts_[b].mass ? std::pair(a, b) : std::pair(b, a);
          parts_[child].parent = root;
          parts_[root].mass += std::exchange(parts_[child].mass, 0.0F);
        });
  }
}

bool Embedding::find(const Model& model, const Body& scenery, const Body& compound, Exit& exit) {
  const Vec3d& origin = compound.position;
  parts_.clear();
  cuts_.clear();
  bool hasRoom = true;
  model.forEachCollider(compound, [&](Id index, const Collider& collider) {
    if (collider.sensor) return;
    const Placed placed = place(model, compound, collider, origin);
    const Vec3 center = Scenery{model, scenery, origin, collider}.outside(centerOf(placed.asConvex()));
    const double mass = solidOf(placed.shape).volume * (collider.density > 0 ? collider.density : 1);
    hasRoom &= parts_.push({index, center, 0, float(mass)});
  });
  if (!hasRoom) return false;
  sortBy(parts_.span(), [](const Part& part) { return part.collider; });
  for (int i = 0; i < parts_.size(); ++i) parts_[i].parent = i;
  findRegions(model, scenery, compound);

  mainRegion_ = int(std::ranges::max_element(parts_, {}, &Part::mass) - parts_.begin());
  exit.depth = 0;
  for (const Cut& cut : cuts_) {
    const bool isFirstMain = regionOf(cut.parts[0]) == mainRegion_;
    if (isFirstMain == (regionOf(cut.parts[1]) == mainRegion_)) continue;
    const Part& main = parts_[cut.parts[int(!isFirstMain)]];
    const Part& stray = parts_[cut.parts[int(isFirstMain)]];
    const Collider& collider = model.colliders[stray.collider];
    const Crossing crossing =
        Scenery{model, scenery, origin, collider}.firstCrossing(main.center, cut.joint, stray.center);
    if (!crossing) continue;
    const Vec3 deepest = support(place(model, compound, collider, origin).asConvex(), -crossing.normal);
    const float depth = dot(crossing.point - deepest, crossing.normal);
    if (depth > exit.depth) exit = {crossing.normal, depth, crossing.collider, stray.collider, crossing.triangle};
  }
  return exit.depth > 0;
}

}  // namespace engine
