#include "contacts/contact_set.h"

#include "contacts/proximity.h"

namespace engine {

bool ContactSet::reserveMore(int count) {
  return contacts_.reserveMore(count) && active_.reserve(contacts_.count() + count) && pairs_.reserveMore(count);
}

Id ContactSet::add(Id a, Id b) {
  // Collision is computed in a frame about the second body, so that body should be the smaller.
  if (model_.bodies[a].boundingRadius < model_.bodies[b].boundingRadius) std::swap(a, b);
  const Id contactIndex = contacts_.add({});
  for (int side = 0; side < 2; ++side) {
    const Id body = side == 0 ? a : b;
    Id& first = model_.bodies[body].firstEdge;
    contacts_[contactIndex].edges[side] = {body, noId, first};
    if (first != noId) edgeAt(first).previous = 2 * contactIndex + side;
    first = 2 * contactIndex + side;
  }
  pairs_.insert(pairKey(a, b), contactIndex);
  makeStale(contactIndex);
  return contactIndex;
}

void ContactSet::remove(Id contactIndex) {
  Contact& contact = contacts_[contactIndex];
  ENGINE_ASSERT(!contact.hasManifolds());
  endTouch(contact);
  setSensing(contact, 0);
  deactivate(contactIndex);
  for (const ContactEdge& edge : contact.edges) {
    (edge.previous != noId ? edgeAt(edge.previous).next : model_.bodies[edge.body].firstEdge) = edge.next;
    if (edge.next != noId) edgeAt(edge.next).previous = edge.previous;
  }
  pairs_.remove(pairKey(contact.edges[0].body, contact.edges[1].body));
  contacts_.remove(contactIndex);
}

void ContactSet::activate(Id contactIndex) {
  Contact& contact = contacts_[contactIndex];
  if (contact.active != noId || contact.isDisabled) return;
  contact.active = active_.size();
  active_.push({contact.edges[0].body, contact.edges[1].body, contact.recycleDistance, contactIndex});
}

void ContactSet::deactivate(Id contactIndex) {
  Contact& contact = contacts_[contactIndex];
  const int index = contact.active;
  if (index == noId) return;
  contact.recycleDistance = active_[index].recycleDistance;
  contacts_[active_.back().contact].active = index;
  contact.active = noId;
  active_.swapRemove(index);
}

void ContactSet::makeStale(Id contactIndex) {
  activate(contactIndex);
  if (contacts_[contactIndex].active != noId)
    active_[contacts_[contactIndex].active].recycleDistance = staleRecycleDistance;
}

void ContactSet::makeStale(const Body& body) {
  forEachOf(body, [&](Id contact, Id) { makeStale(contact); });
}

void ContactSet::link(Contact& contact, Id manifold) {
  if (!contact.hasManifolds()) ++touchingCount_;
  model_.manifolds[manifold].next = std::exchange(contact.firstManifold, manifold);
}

void ContactSet::unlink(Contact& contact, Id& link) {
  link = model_.manifolds[link].next;
  if (!contact.hasManifolds()) --touchingCount_;
}

ContactSet::NamedColliders* ContactSet::namesOf(const Contact& contact) {
  const Id contactIndex = Id(&contact - &contacts_[0]);
  return names_.extend(contactIndex + 1, {}) ? &names_[contactIndex] : nullptr;
}

void ContactSet::setSensing(Contact& contact, uint8_t sensing) {
  for (int side = 0; side < 2; ++side) {
    NamedColliders* names = ((contact.sensing ^ sensing) >> side & 1) != 0 ? namesOf(contact) : nullptr;
    if (names == nullptr) continue;
    const Id sensor = contact.edges[side].body, visitor = contact.edges[1 - side].body;
    const bool enters = (sensing >> side & 1) != 0;
    Id* colliders = names->overlaps[side];
    if (enters) findSensed(model_, model_.bodies[sensor], model_.bodies[visitor], colliders);
    model_.events.emit(enters ? EventType::sensorEnter : EventType::sensorExit, sensor, visitor,
                       ContactInfo::ofColliders(colliders[0], colliders[1]));
    contact.sensing ^= uint8_t(1 << side);
  }
}

void ContactSet::beginTouch(Contact& contact, const ContactInfo& info) {
  NamedColliders* names = namesOf(contact);
  if (names == nullptr) return;
  names->touch[0] = info.colliderA;
  names->touch[1] = info.colliderB;
  contact.touchReported = true;
  contact.impulse = 0;
  model_.events.emit(EventType::contactBegin, contact.edges[0].body, contact.edges[1].body, info);
}

void ContactSet::endTouch(Contact& contact) {
  contact.impulse = 0;
  if (!std::exchange(contact.touchReported, false)) return;
  const Id* colliders = namesOf(contact)->touch;
  model_.events.emit(EventType::contactEnd, contact.edges[0].body, contact.edges[1].body,
                     ContactInfo::ofColliders(colliders[0], colliders[1]));
}

bool ContactSet::nameTouch(const Contact& contact, const Manifold& manifold) {
  NamedColliders* names = namesOf(contact);
  if (names == nullptr) return false;
  const int sideA = int(manifold.bodyA != contact.edges[0].body);
  names->touch[sideA] = manifold.colliderA;
  names->touch[1 - sideA] = manifold.colliderB;
  return true;
}

void ContactSet::forgetCollider(Contact& contact, Id collider) {
  if (!contact.touchReported && contact.sensing == 0) return;
  NamedColliders& names = *namesOf(contact);
  const auto isNamed = [&](const Id* colliders) { return colliders[0] == collider || colliders[1] == collider; };
  if (isNamed(names.touch) && !(contact.hasManifolds() && nameTouch(contact, model_.manifolds[contact.firstManifold])))
    endTouch(contact);
  for (int side = 0; side < 2; ++side) {
    if ((contact.sensing >> side & 1) == 0 || !isNamed(names.overlaps[side])) continue;
    Id others[2];
    if (findSensed(model_, model_.bodies[contact.edges[side].body], model_.bodies[contact.edges[1 - side].body],
                   others)) {
      std::copy_n(others, 2, names.overlaps[side]);
    } else {
      setSensing(contact, contact.sensing ^ uint8_t(1 << side));
    }
  }
}

void ContactSet::registerState(StateRegistry& state) {
  contacts_.registerState(state);
  state.add(active_);
  state.add(names_);
  if (state.includesLookups) pairs_.registerState(state);
  state.addValue(touchingCount_);
}

}  // namespace engine
