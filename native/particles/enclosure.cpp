#include "particles/enclosure.h"

namespace engine::particles {
namespace {

/// A vessel is told from a solid at this many points along each side of the box.
constexpr int probesPerSide = 4;
/// A ray is followed through at most this many triangles, and goes on this many metres past each.
constexpr int maxCrossings = 16;
constexpr float pastCrossing = 1e-4F;

/// Returns the most surfaces that a ray has left at any point, less those that it has entered.
int surfacesLeft(const Placed& placed, Vec3 origin, const Vec3& direction) {
  const PlacedMesh mesh = placed.asMesh();
  const Vec3& scale = placed.shape.size;
  const float handedness = scale.x * scale.y * scale.z;
  int left = 0, most = 0;
  for (int i = 0, triangle = noId; i < maxCrossings; ++i) {
    const CastHit hit = mesh.castRay(origin, direction, farAway, triangle);
    if (!hit) break;
    origin += direction * hit.t;
    // A hit's normal always faces the ray, so the winding is read from the triangle.
    const float margin = pastCrossing * (1 + maxComponent(abs(origin)));
    mesh.forEachTriangle(Aabb::around(origin, uniform(margin)), [&](const Vec3* corners, int index) {
      if (index != triangle) return;
      left += dot(cross(corners[1] - corners[0], corners[2] - corners[0]), direction) * handedness > 0 ? 1 : -1;
    });
    most = max(most, left);
    origin += direction * margin;
  }
  return most;
}

}  // namespace

Enclosures::Enclosures(const QueryScope& scope, const Vec3d& origin, const Aabb& box, float tolerance) {
  const Model& model = scope.model;
  const Vec3& gravity = model.settings.gravity;
  axes_ = planeAt({}, gravity == Vec3{} ? Vec3{0, 1, 0} : -normalize(gravity)).rotation;
  for (int kind = 0; kind <= int(TreeKind::awake); ++kind) {
    scope.broadphase.tree(TreeKind(kind)).query(toWorld(box, origin), [&](Id bodyIndex) {
      model.forEachCollider(model.bodies[bodyIndex], [&](Id, const Collider& collider) {
        if (collider.type != ShapeType::mesh || collider.sensor || (collider.filter.groups & scope.filter.layers) == 0)
          return;
        const Placed placed = place(model, model.bodies[bodyIndex], collider, origin);
        Shell shell{placed, placed.bounds(), 0};
        if (placed.mesh->grid().exists() || !overlap(shell.bounds, box)) return;
        shell.freeDepth = int(clearance(shell.bounds, box) > -tolerance && isVessel(shell, box));
        shells_.push(shell);
      });
    });
  }
}

int Enclosures::depthIn(const Shell& shell, const Vec3& point) const {
  if (!overlap(shell.bounds, {point, point})) return 0;
  int depth = maxCrossings;
  for (const Vec3& direction : {axes_.y, axes_.x, -axes_.x, axes_.z, -axes_.z}) {
    if (depth > 0) depth = min(depth, surfacesLeft(shell.placed, point, direction));
  }
  return depth;
}

// The corners of a box stick out of a round flask, so most of it is enough. But if the mesh would hold up all that is
// outside it, as the ground holds a lake, then that is the part to fill.
bool Enclosures::isVessel(const Shell& shell, const Aabb& box) const {
  constexpr int n = probesPerSide, probeCount = n * n * n;
  int inside = 0, held = 0, triangle = noId;
  for (int i = 0; i < probeCount; ++i) {
    const Vec3 cell(Vector3<int>{i % n, i / n % n, i / (n * n)});
    const Vec3 point = box.lower + (box.upper - box.lower) * (cell + uniform(0.5F)) / float(n);
    if (depthIn(shell, point) > 0) {
      ++inside;
    } else if (shell.placed.asMesh().castRay(point, -axes_.y, farAway, triangle)) {
      ++held;
    }
  }
  return inside == probeCount || (2 * inside >= probeCount && inside + held < probeCount);
}

bool Enclosures::isInSolid(const Vec3& point) const {
  return std::any_of(shells_.begin(), shells_.end(),
                     [&](const Shell& shell) { return depthIn(shell, point) > shell.freeDepth; });
}

}  // namespace engine::particles
