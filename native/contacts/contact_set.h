// A contact is a pair of bodies whose AABBs overlap, whether or not they touch. It owns the pair's manifolds. It is
// also an edge in a linked list of each body, which makes the contacts a graph.
#pragma once

#include "base/pair_map.h"
#include "collide/distance.h"
#include "model/model.h"

namespace engine {

/// One end of a contact, in its body's list. Edge 2c + s is side s of contact c.
struct ContactEdge {
  Id body;
  Id previous, next;
};

struct Contact {
  ContactEdge edges[2];
  union {
    Id firstManifold = noId;
    /// This links the pool's free list while the record is unused.
    Id next;
  };
  /// The contact's index in the active list, or noId.
  int active = noId;
  /// This keeps ActiveContact::recycleDistance while the contact is not active.
  float recycleDistance = 0;
  /// The last normal and simplex, which warm start GJK. While `isEmbedded` is set, the normal is the way out.
  Vec3 axis{};
  SimplexCache simplexCache;
  /// The approach speed and accumulated impulse of a touch that has yet to be reported, and the share of the step at
  /// which it is expected.
  float approachSpeed = 0;
  float impulse = 0;
  float approachTime = 1;
  /// The heightfield collider that the other body is beside, or has got under through an opening. The body is not
  /// buried in that heightfield, and must not be pushed up to its surface.
  Id underTerrain = noId;
  /// A surface of the scenery runs through the dynamic body, which is leaving along `axis`.
  bool isEmbedded = false;
  /// Bit s is set while a sensor of side s overlaps a solid collider of the other side.
  uint8_t sensing = 0;
  /// The manifolds cannot be trusted to prevent tunnelling. The dynamic body is deep in scenery, or the pair is fast
  /// and one of its patches was corrected or dropped.
  bool needsSweep = false;
  bool touchReported = false;
  /// Collision is disabled for the pair. The contact then exists only to keep the broad phase from making another.
  bool isDisabled = false;
  /// This counts what has disabled the pair: the user adds one, and each joint adds two.
  int disableCount = 0;

  bool hasManifolds() const { return firstManifold != noId; }
};

/// The part of a contact that a step reads while its manifolds can be recycled.
struct ActiveContact {
  Id bodyA, bodyB;
  /// How much farther the bodies can move relative to each other before the narrow phase must collide them again.
  float recycleDistance;
  Id contact;
  /// A direction from A to B along which the bodies are apart, or zero. Only motion along it can close their gap.
  Vec3 separatingAxis{};
  /// The weight of the rotational sweeps. It is zero if the axis separates the bounding spheres, whose gap no rotation
  /// changes, and otherwise one.
  float rotationShare = 1;
};

/// A pair that is parting uses up its gap at this share of its speed, so that it is looked at again and removed once
/// its AABBs are disjoint. Less would keep many such pairs in the list, and more would collide them in vain.
constexpr float partingShare = 0.25F;

/// Returns how much of its recycle distance a pair uses up in a move. `sweep` is the sum of the rotational sweeps.
template <class T>
ENGINE_INLINE T recycleCostOf(const Vector3<T>& translation, T sweep, const Vector3<T>& separatingAxis,
                              T rotationShare) {
  const T distance = length(translation);
  const T closing = sweep * rotationShare - dot(translation, separatingAxis);
  return select(lengthSquared(separatingAxis) > T(0), max(closing, distance * T(partingShare)), distance + sweep);
}

/// A recycle distance that has run out, which forces the narrow phase to collide the pair.
constexpr float staleRecycleDistance = -1;

class ContactSet {
 public:
  explicit ContactSet(Model& model) : model_(model) {}

  Contact& operator[](Id contactIndex) { return contacts_[contactIndex]; }
  const Contact& operator[](Id contactIndex) const { return contacts_[contactIndex]; }
  const PairMap& pairs() const { return pairs_; }
  Id find(Id a, Id b) const { return pairs_.find(pairKey(a, b)); }
  /// Returns whether the user or a joint has disabled all collision and sensing between two bodies.
  bool isPairDisabled(Id a, Id b) const {
    const Id contact = find(a, b);
    return contact != noId && contacts_[contact].isDisabled;
  }
  int count() const { return contacts_.count(); }
  int touchingCount() const { return touchingCount_; }

  /// Returns the contacts that have an awake body or are stale. The array always has capacity for every contact.
  Array<ActiveContact>& active() { return active_; }
  const Array<ActiveContact>& active() const { return active_; }

  [[nodiscard]] bool reserveMore(int count);
  /// Adds a stale contact. The caller must have called reserveMore().
  Id add(Id a, Id b);
  /// Removes a contact that has no manifolds, and emits the end events for any touch or sensor overlap that it had.
  void remove(Id contactIndex);

  void activate(Id contactIndex);
  void deactivate(Id contactIndex);
  /// These make the narrow phase collide one contact again, or all of a body's contacts.
  void makeStale(Id contactIndex);
  void makeStale(const Body& body);

  /// Puts a manifold at the head of the contact's list.
  void link(Contact& contact, Id manifold);
  /// Removes the manifold that `link` refers to. `link` is the contact's `firstManifold` or another manifold's `next`.
  void unlink(Contact& contact, Id& link);

  /// These three emit an event for any change that they make. An end names the same colliders as its beginning.
  void setSensing(Contact& contact, uint8_t sensing);
  void beginTouch(Contact& contact, const ContactInfo& info);
  void endTouch(Contact& contact);
  /// Makes a touch end with the colliders of this manifold. Returns false if memory runs out.
  bool nameTouch(const Contact& contact, const Manifold& manifold);
  /// Ends the touch or the overlap that began with a collider which has just been removed, unless others carry it on.
  void forgetCollider(Contact& contact, Id collider);

  /// Calls `visit(Id contactIndex, Id otherBody)` for each of a body's contacts. The visitor may remove that contact.
  template <class Visit>
  void forEachOf(const Body& body, Visit&& visit) const {
    for (Id edge = body.firstEdge; edge != noId;) {
      const Contact& contact = contacts_[edge >> 1];
      const Id next = contact.edges[edge & 1].next;
      visit(edge >> 1, contact.edges[~edge & 1].body);
      edge = next;
    }
  }

  /// Calls `visit(Id manifoldIndex)` for each of a contact's manifolds.
  template <class Visit>
  void forEachManifold(const Contact& contact, Visit&& visit) const {
    for (Id manifoldIndex = contact.firstManifold; manifoldIndex != noId;
         manifoldIndex = model_.manifolds[manifoldIndex].next)
      visit(manifoldIndex);
  }

  void registerState(StateRegistry& state);

 private:
  friend struct StateAccess;

  /// The colliders with which a contact's events began. A touch has them in the order of the edges, and the overlap of
  /// each side has its sensor first.
  struct NamedColliders {
    Id touch[2];
    Id overlaps[2][2];
  };

  /// Returns null if memory runs out.
  NamedColliders* namesOf(const Contact& contact);
  ContactEdge& edgeAt(Id edge) { return contacts_[edge >> 1].edges[edge & 1]; }

  Model& model_;
  Pool<Contact> contacts_;
  Array<ActiveContact> active_;
  PairMap pairs_;
  /// Indexed by contact index, and only as long as the contacts that have had events need.
  Array<NamedColliders> names_;
  int touchingCount_ = 0;
};

}  // namespace engine
