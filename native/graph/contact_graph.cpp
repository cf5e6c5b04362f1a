#include "graph/contact_graph.h"

#include "graph/coloring.h"

namespace engine {

void ContactGraph::removeManifolds(Contact& contact, bool all) {
  for (Id* link = &contact.firstManifold; *link != noId;) {
    const Id manifoldIndex = *link;
    if (!all && model_.manifolds[manifoldIndex].pointCount > 0) {
      link = &model_.manifolds[manifoldIndex].next;
      continue;
    }
    removeConstraint(model_, manifoldIndex);
    contacts_.unlink(contact, *link);
    model_.manifolds.remove(manifoldIndex);
    if (contact.hasManifolds()) continue;
    for (const ContactEdge& edge : contact.edges) islands_.addSleepCandidate(edge.body);
  }
}

void ContactGraph::addManifolds(Id contactIndex, std::span<const Manifold> newManifolds) {
  const int count = int(newManifolds.size());
  if (!model_.manifolds.reserveMore(count) || !model_.awake.constraints.reserve(model_.manifolds.count() + count)) {
    contacts_.makeStale(contactIndex);
    return;
  }
  // Link in reverse, so that the list is in the order in which the next narrow phase update will find them.
  for (int i = count - 1; i >= 0; --i) {
    const Manifold& manifold = newManifolds[size_t(i)];
    if (manifold.pointCount > 0) contacts_.link(contacts_[contactIndex], model_.manifolds.add(manifold));
  }
}

void ContactGraph::wakeIfPushed(Id contact, Id body, Id pusher) {
  if (model_.isAwake(body) || !model_.bodies[body].isDynamic() || !model_.isAwake(pusher)) return;
  if ((model_.bodies[pusher].isDynamic() || model_.hasVelocity(pusher)) && !islands_.wake(body))
    contacts_.makeStale(contact);
}

void ContactGraph::apply(const ContactChange& change, std::span<const Manifold> newManifolds) {
  const ActiveContact& active = contacts_.active()[change.index];
  const Id a = active.bodyA, b = active.bodyB, contactIndex = active.contact;
  Contact& contact = contacts_[contactIndex];
  removeManifolds(contact, false);
  addManifolds(contactIndex, newManifolds);
  contacts_.setSensing(contact, change.sensing);

  if (contact.hasManifolds()) {
    wakeIfPushed(contactIndex, a, b);
    wakeIfPushed(contactIndex, b, a);
    contacts_.forEachManifold(contact, [&](Id manifold) {
      if (model_.manifolds[manifold].isConveyed && !model_.isAwake(model_.manifolds[manifold].bodyB))
        islands_.wakeIfConveyed(model_.manifolds[manifold]);
      addConstraint(model_, manifold);
    });
  } else {
    contacts_.endTouch(contact);
  }
  for (const Id body : {a, b}) {
    AwakeBodies& awake = model_.awake.bodies;
    if (contact.needsSweep && model_.isAwake(body) && model_.bodies[body].isDynamic())
      awake.records[awake.indexOf(body)].needsSweep = true;
  }
  if (change.isDisjoint || !(model_.isAwake(a) || model_.isAwake(b)))
    pendingRemovals_.push({contactIndex, change.isDisjoint});
}

void ContactGraph::prune() {
  for (const auto [contactIndex, isDisjoint] : pendingRemovals_) {
    const ActiveContact& active = contacts_.active()[contacts_[contactIndex].active];
    if (isDisjoint) {
      contacts_.remove(contactIndex);
    } else if (active.recycleDistance >= 0 && !model_.isAwake(active.bodyA) && !model_.isAwake(active.bodyB)) {
      contacts_.deactivate(contactIndex);
    }
  }
  pendingRemovals_.clear();
}

void ContactGraph::removeContact(Id contact) {
  removeManifolds(contacts_[contact], true);
  contacts_.remove(contact);
}

}  // namespace engine
