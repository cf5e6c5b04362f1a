// The private state that loading a save must check or rebuild. Each owner names this struct as a friend, so that the
// checks can stay together in this folder and out of the module that every program loads.
#pragma once

#include "world/world.h"

namespace engine {

struct StateAccess {
  template <class T>
  static Array<T>& records(Pool<T>& pool) {
    return pool.records_;
  }
  template <class T>
  static Id& firstFree(Pool<T>& pool) {
    return pool.firstFree_;
  }

  static Pool<Joint>& joints(JointSet& set) { return set.joints_; }
  static Pool<JointRow>& rows(JointSet& set) { return set.rows_; }
  static auto& nodes(JointSet& set) { return set.nodes_; }
  static Array<int>& awakeIndices(AwakeBodies& awake) { return awake.awakeIndices_; }

  static ContactSet& contactSet(World& world) { return world.contacts_; }
  static ContactGraph& graph(World& world) { return world.graph_; }
  static Pool<Contact>& contacts(World& world) { return world.contacts_.contacts_; }
  static PairMap& pairs(World& world) { return world.contacts_.pairs_; }
  static auto& namedColliders(World& world) { return world.contacts_.names_; }
  static auto& blows(World& world) { return world.impactEvents_.blows_; }
  static auto& crowd(World& world) { return world.crowds_.members_; }
  static Array<Id>& sleepCandidates(World& world) { return world.islands_.sleepCandidates_; }
  static Array<Id>& editedBodies(World& world) { return world.editedBodies_; }
  static auto& bounds(World& world) { return world.bounds_; }
  static int64_t& lastSerial(World& world) { return world.lastSerial_; }

  static std::span<DynamicTree> trees(World& world) { return world.broadphase_.trees_; }
  static Array<Id>& moveBuffer(World& world) { return world.broadphase_.moveBuffer_; }

  static CharacterSet& characters(World& world) { return world.characters_.characters_; }
  static void resize(World& world, Character& character, float height) { world.characters_.resize(character, height); }
  static Array<Vehicle>& vehicles(World& world) { return world.vehicles_.vehicles_; }
  static Array<WheelSet>& wheelSets(World& world) { return world.vehicles_.sets_; }
  static Array<int>& vehicleIndices(World& world) { return world.vehicles_.vehicleIndices_; }
  static auto& extents(particles::Store& store) { return store.extents_; }
  static Array<Float4>& rows(particles::Store& store) { return store.rows_; }
};

}  // namespace engine
