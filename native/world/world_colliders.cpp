// Changes to colliders, and waking the bodies that they affect. A body's derived properties are recomputed lazily, so
// building a compound one collider at a time takes linear time.
#include "broadphase/body_tolerances.h"
#include "contacts/proximity.h"
#include "model/body_shape.h"
#include "model/placement.h"
#include "world/world.h"

namespace engine {
namespace {

bool isSame(const GeometryStore& geometry, const Collider& a, const Collider& b) {
  const bool bothHaveExtras = a.extras != noId && b.extras != noId;
  if (!(bothHaveExtras ? geometry.extras(a.extras) == geometry.extras(b.extras) : a.extras == b.extras)) return false;
  return a.type == b.type && a.sensor == b.sensor && a.size == b.size && a.halfHeight == b.halfHeight &&
         a.geometry == b.geometry && a.offset == b.offset && a.rotation == b.rotation && a.density == b.density &&
         a.filter == b.filter && a.material == b.material;
}

}  // namespace

// This tests geometry and not contacts, because a body that was created asleep has no contacts.
void World::wakeAround(Id bodyIndex, const Collider& collider, float separation) {
  const Body& owner = model_.bodies[bodyIndex];
  for (Subsystem* subsystem : subsystems_) {
    if (!owner.enabled || collider.sensor || !subsystem->sleepsAlone()) continue;
    subsystem->wakeWithin(toWorld(place(model_, owner, collider, owner.position).bounds(), owner.position));
  }
  // Every body that an awake dynamic body touches is awake, or will be by the next step.
  if (!owner.enabled || (owner.isDynamic() && model_.isAwake(bodyIndex))) return;
  if (broadphase_.tree(TreeKind::sleeping).count() == 0) return;

  broadphase_.commit(TreeKind::sleeping);
  const Aabb bounds = inflate(place(model_, owner, collider, owner.position).bounds(), speculativeDistance);
  nearbyBodies_.clear();
  broadphase_.tree(TreeKind::sleeping).query(toWorld(bounds, owner.position), [&](Id other) {
    if (other != bodyIndex && !contacts_.isPairDisabled(bodyIndex, other)) nearbyBodies_.push(other);
  });
  sortValues(nearbyBodies_.span());
  // Test all the bodies before waking any, because waking one may wake the owner too.
  int count = 0;
  for (const Id other : nearbyBodies_) {
    const Body& sleeper = model_.bodies[other];
    if (isWithin(model_, owner, collider, sleeper, separation * toleranceScale(sleeper)))
      nearbyBodies_[count++] = other;
  }
  for (int i = 0; i < count; ++i) islands_.wake(nearbyBodies_[i]);
}

void World::wakeAround(Id bodyIndex, float separation) {
  model_.joints.forEachOf(bodyIndex, [&](Id joint, Id) { wakeJointBodies(joint); });
  model_.forEachCollider(model_.bodies[bodyIndex],
                         [&](Id, const Collider& collider) { wakeAround(bodyIndex, collider, separation); });
}

void World::markEdited(Id bodyIndex) {
  Body& record = model_.bodies[bodyIndex];
  if (record.isDynamic()) islands_.wake(bodyIndex);
  model_.geometry.release(std::exchange(record.compound, noId));
  if (record.edited) return;
  record.edited = true;
  contacts_.makeStale(record);
  if (!editedBodies_.push(bodyIndex)) applyEdits(bodyIndex);
}

void World::applyEdits(Id bodyIndex) {
  Body& record = model_.bodies[bodyIndex];
  if (!record.edited) return;
  record.edited = false;
  deriveFromColliders(model_, record);
  if (model_.joints.isJointed(bodyIndex)) model_.awake.assemblyVersion = 0;
  if (record.enabled) broadphase_.reset(bodyIndex);
}

const Body& World::body(Id bodyIndex) {
  applyEdits(bodyIndex);
  return model_.bodies[bodyIndex];
}

Id World::linkCollider(Body& body, const Collider& collider) {
  const Id colliderIndex = model_.colliders.add(collider);
  model_.geometry.retain(collider.geometry);
  model_.geometry.retain(collider.extras);
  model_.colliders[colliderIndex].next = noId;
  if (body.firstCollider == noId) {
    body.firstCollider = model_.colliders[colliderIndex].previous = colliderIndex;
  } else {
    const Id last = std::exchange(model_.colliders[body.firstCollider].previous, colliderIndex);
    model_.colliders[last].next = colliderIndex;
    model_.colliders[colliderIndex].previous = last;
  }
  return colliderIndex;
}

Id World::addCollider(Id body, const Collider& collider) {
  if (!model_.colliders.reserveMore(1)) return noId;
  const Id colliderIndex = linkCollider(model_.bodies[body], collider);
  markEdited(body);
  wakeAround(body, collider, -slop);
  return colliderIndex;
}

void World::removeCollider(Id body, Id collider) {
  Body& owner = model_.bodies[body];
  const Collider removed = model_.colliders[collider];
  wakeAround(body, removed, speculativeDistance);
  if (owner.isDynamic()) islands_.wake(body);
  contacts_.forEachOf(owner, [&](Id contact, Id) {
    contacts_.forEachManifold(contacts_[contact], [&](Id manifoldIndex) {
      Manifold& manifold = model_.manifolds[manifoldIndex];
      if (manifold.colliderA == collider || manifold.colliderB == collider) manifold.pointCount = 0;
    });
    graph_.removeManifolds(contacts_[contact], false);
  });

  (collider == owner.firstCollider ? owner.firstCollider : model_.colliders[removed.previous].next) = removed.next;
  const Id follower = removed.next != noId ? removed.next : owner.firstCollider;
  if (follower != noId) model_.colliders[follower].previous = removed.previous;
  model_.geometry.release(removed.geometry);
  model_.geometry.release(removed.extras);
  model_.colliders.remove(collider);
  markEdited(body);
  impactEvents_.forget(body, collider);
  contacts_.forEachOf(owner, [&](Id contact, Id) { contacts_.forgetCollider(contacts_[contact], collider); });
}

void World::setCollider(Id body, Id collider, const Collider& value) {
  const Collider old = model_.colliders[collider];
  if (isSame(model_.geometry, old, value)) return;
  wakeAround(body, old, speculativeDistance);
  Collider& record = model_.colliders[collider];
  record = value;
  record.previous = old.previous;
  record.next = old.next;
  model_.geometry.retain(value.geometry);
  model_.geometry.retain(value.extras);
  model_.geometry.release(old.geometry);
  model_.geometry.release(old.extras);
  markEdited(body);
  wakeAround(body, record, -slop);
}

void World::invalidateCells(Id body, const Collider& collider, const GridRange& cells) {
  const Body& owner = model_.bodies[body];
  if (!owner.enabled) return;
  const Placed placed = place(model_, owner, collider, owner.position);
  const Aabb local = placed.mesh->grid().boundsOf(cells);
  const Aabb around = toWorld(inflate(placed.boundsOfPart(local), 2 * speculativeDistance), owner.position);
  for (Subsystem* subsystem : subsystems_) subsystem->wakeWithin(around);
  nearbyBodies_.clear();
  for (const TreeKind kind : {TreeKind::staticBodies, TreeKind::kinematic, TreeKind::sleeping, TreeKind::awake}) {
    broadphase_.tree(kind).query(around, [&](Id other) {
      if (other != body) nearbyBodies_.push(other);
    });
  }
  sortValues(nearbyBodies_.span());

  const Mat3 toGrid = toMatrix(conjugate(placed.rotation));
  const Vec3 first = local.lower * placed.shape.size;
  const Vec3 last = local.upper * placed.shape.size;
  const Aabb column{min(first, last) - Vec3{0, farAway, 0}, max(first, last) + Vec3{0, farAway, 0}};
  for (const Id other : nearbyBodies_) {
    const Body& otherBody = model_.bodies[other];
    if (contacts_.isPairDisabled(body, other)) continue;
    if (const Id contact = contacts_.find(body, other); contact != noId) contacts_.makeStale(contact);
    if (!otherBody.isDynamic() || model_.isAwake(other)) continue;
    const Aabb near = toWorld(boundsOf(model_, otherBody), otherBody.position - owner.position - placed.position);
    if (overlap(inflate(transform(near, toGrid, {}), speculativeDistance), column) &&
        isWithin(model_, owner, collider, otherBody, speculativeDistance * toleranceScale(otherBody))) {
      islands_.wake(other);
    }
  }
}

bool World::setHeights(Id body, Id collider, const HeightPatch& patch) {
  GeometryStore& geometry = model_.geometry;
  Collider& record = model_.colliders[collider];
  const GridRange cells = geometry.mesh(record.geometry).grid().cellsChangedBy(patch);
  if (cells.isEmpty()) return true;
  if (geometry.isShared(record.geometry)) {
    TriangleMesh copy;
    const Id geometryIndex =
        copyHeightfield(geometry.mesh(record.geometry), copy) ? geometry.add(std::move(copy)) : noId;
    if (geometryIndex == noId) return false;
    geometry.release(std::exchange(record.geometry, geometryIndex));
  }

  flushChanges();
  invalidateCells(body, record, cells);
  TriangleMesh& mesh = geometry.editMesh(record.geometry);
  const Aabb before = mesh.bounds();
  mesh.setHeights(patch);
  broadphase_.commit();
  invalidateCells(body, record, cells);
  // markEdited() is not used here, because it would make stale the contacts on the rest of the heightfield.
  if (mesh.bounds().lower != before.lower || mesh.bounds().upper != before.upper) {
    model_.bodies[body].edited = true;
    applyEdits(body);
  }
  return true;
}

}  // namespace engine
