// A crowd is a great many dynamic bodies inside one another, such as instances whose matrices were never set. Their
// pairs would grow with the square of their number, and contacts cannot part them anyway: balls explode, and rods and
// plates jam. So all but a few are marked as crowded, and pass through other dynamic bodies of their size. Each slides
// along the ground on a heading of its own until it finds a free place, where it is stopped and released.
//
// Only real penetration counts as evidence, never the number of AABBs that overlap, so a pile of any density is left
// alone. Bodies are chosen by their positions and indices, so the result does not depend on the shape of the trees.
#pragma once

#include "broadphase/broadphase.h"
#include "contacts/contact_set.h"
#include "tree/static_tree.h"

namespace engine {

class Crowds {
 public:
  Crowds(Model& model, ContactSet& contacts, Broadphase& broadphase)
      : model_(model), contacts_(contacts), broadphase_(broadphase) {}

  /// Looks for crowds among the `suspects` from Broadphase::beginPairs(), releases the crowded bodies that have found
  /// room, and steers the rest.
  void update(std::span<const Id> suspects);

  void registerState(StateRegistry& state) { state.add(members_); }

 private:
  friend struct StateAccess;

  struct Member {
    Id body;
    int32_t generation;
    /// The result of assemblyOf(). It chooses the heading, so that jointed bodies do not pull against each other.
    Id assembly;
    /// How far the body would have slid by now with nothing in its way, in metres.
    float slideDistance;
    /// How often something has been in the body's way.
    int16_t turnCount;
    /// The body's velocity was set by steer(), and is not its own.
    bool isSteered;
  };

  /// A body in a grid that is kept as a sorted list.
  struct Candidate {
    /// The high half stands for the body's cell. The low half shuffles the bodies within a cell.
    uint64_t key;
    Id body;

    uint32_t cell() const { return uint32_t(key >> 32); }
  };

  void addCandidate(Id bodyIndex);
  /// Sorts the candidates, and calls `visit(std::span<Candidate>)` for those in each cell.
  template <class Visit>
  void forEachCell(Visit&& visit);
  bool areInside(Id a, Id b) const;
  bool hasOverlaps(std::span<const Candidate> cell, int count) const;
  Id assemblyOf(Id bodyIndex);
  void detect(std::span<const Id> suspects);
  bool hasSlidFarEnough(const Member& member) const;
  void addCandidatesWithRoom();
  void release();
  static Vec3 headingOf(const Member& member, const Vec3& up);
  float slideSpeedOf(const Body& body) const;
  void steer(Member& member, const Vec3& up);
  void stop(const Member& member, const Vec3& up);
  void dropUncrowded(const Vec3& up);

  Model& model_;
  ContactSet& contacts_;
  Broadphase& broadphase_;
  /// The bodies that have `isCrowded` set, and those that have lost it since the last update().
  Array<Member> members_;

  // The rest is scratch.
  Array<Candidate> candidates_;
  Array<Id> parts_;
  /// The uncrowded bodies around the crowds, with their AABBs and a tree over those.
  Array<Id> neighbours_;
  Array<Aabb> neighbourAabbs_;
  StaticTree neighbourTree_;
};

}  // namespace engine
