// Summing up a world's state, and checking it.
#include <bit>

#include "model/placement.h"
#include "world/world.h"

namespace engine {

uint64_t World::hash() const {
  // FNV-1a over whole words, with a shift so that high bits reach low ones.
  uint64_t hash = 0xCBF29CE484222325;
  const auto mix = [&](double value) {
    hash = (hash ^ std::bit_cast<uint64_t>(value + 0.0)) * 0x100000001B3;
    hash ^= hash >> 32;
  };
  for (Id id = 0; id < model_.bodies.idLimit(); ++id) {
    const Body& record = model_.bodies[id];
    if (!record.inUse) continue;
    const Twist& velocity = model_.velocityOf(id);
    for (int axis = 0; axis < 3; ++axis) {
      mix(record.position[axis]);
      mix(record.rotation.vector()[axis]);
      mix(velocity.linear[axis]);
      mix(velocity.angular[axis]);
    }
    mix(record.rotation.w);
    mix(double(model_.isAwake(id)));
  }
  return particles_.hash(hash);
}

bool World::isValid() {
  settle();
  const AwakeBodies& awake = model_.awake.bodies;
  bool valid = true;
  const auto require = [&](bool condition) { valid = valid && condition; };

  int inTrees = 0;
  for (const DynamicTree& tree : broadphase_.trees()) {
    require(tree.isValid());
    inTrees += tree.count();
  }

  int awakeCount = 0, edges = 0, activeEdges = 0, touchingEdges = 0, manifolds = 0, constraints = 0, colliders = 0;
  for (Id id = 0; id < model_.bodies.idLimit(); ++id) {
    const Body& record = model_.bodies[id];
    require(!record.visited && !record.restless);
    if (!record.inUse || !record.enabled) require(!awake.contains(id));
    if (!record.inUse) continue;
    require(isFinite(float(length(record.position))) && abs(dot(record.rotation, record.rotation) - 1) < 1e-4F);
    model_.forEachCollider(record, [&](Id, const Collider&) { ++colliders; });
    if (record.enabled) {
      --inTrees;
      require(broadphase_.tree(treeFor(record.type, awake.contains(id))).contains(id));
    }
    if (awake.contains(id)) {
      ++awakeCount;
      require(awake.records[awake.slotOf(id)].body == id && record.type != BodyType::fixed);
    }

    uint32_t colors = 0;
    const auto takeColor = [&](int color) {
      if (color::isOverflow(color)) return;
      require((colors >> color & 1) == 0);
      colors |= 1U << color;
    };
    contacts_.forEachOf(record, [&](Id contactId, Id other) {
      const Contact& contact = contacts_[contactId];
      ++edges;
      activeEdges += int(contact.active != noId);
      touchingEdges += int(contact.hasManifolds());
      require(contacts_.find(id, other) == contactId);
      require(contact.active != noId ? contacts_.active()[contact.active].contact == contactId
                                     : contact.ignored || !awake.contains(id));
      contacts_.forEachManifold(contact, [&](Id manifoldId) {
        const Manifold& manifold = model_.manifolds[manifoldId];
        const bool pair = model_.bodies[manifold.bodyA].isDynamic();
        manifolds += int(manifold.bodyB == id);
        require(model_.bodies[manifold.bodyB].isDynamic());
        require((manifold.constraint != noId) ==
                (awake.contains(manifold.bodyB) && (!pair || awake.contains(manifold.bodyA))));
        if (manifold.constraint == noId || !record.isDynamic()) return;
        const Constraint& constraint = model_.awake.constraints[manifold.constraint];
        constraints += int(manifold.bodyB == id);
        require(constraint.manifold == manifoldId && pair == (constraint.color < color::sceneryOverflow));
        takeColor(constraint.color);
      });
    });
    model_.joints.forEachOf(id, [&](Id jointId, Id other) {
      const Joint& joint = model_.joints[jointId];
      const bool linked = other == noId || model_.bodies[other].enabled;
      if (record.isDynamic()) require((joint.constraint != noId) == (awake.contains(id) && linked));
      if (joint.constraint == noId || !record.isDynamic()) return;
      require(model_.awake.joints[joint.constraint].joint == jointId);
      takeColor(model_.awake.joints[joint.constraint].color);
    });
    require(colors == awake.records[awake.slotOf(id)].colors);
  }
  return valid && inTrees == 0 && awakeCount == awake.count() && colliders == model_.colliders.count() &&
         edges == 2 * contacts_.count() && activeEdges == 2 * contacts_.active().size() &&
         touchingEdges == 2 * contacts_.touchingCount() && manifolds == model_.manifolds.count() &&
         constraints == model_.awake.constraints.size();
}

}  // namespace engine
