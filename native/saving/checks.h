// Checks the state that a save's caches have laid over a world. Nothing in it is trusted.
//
// What the scene describes, such as a collider or a joint's rows, is taken from the world that was built from the
// scene. Every index must name a live record, every list must end, and every count must be one that the engine could
// have made. Numbers that reach an AABB or a loop's bound must be in range. Forces are left alone, since a step already
// stops a body whose motion is not finite.
//
// tests/saving/fuzz.test.js tries to get past these checks, and fails when the size of a registered struct changes.
#pragma once

#include <cstring>

#include "base/memory.h"
#include "saving/state_access.h"

namespace engine::saving {

/// No length or speed in a cache is greater, in SI units. It is far beyond the engine's limits, and its square is
/// finite.
constexpr float greatestValue = 1e14F;

/// These are all false for a NaN.
inline bool isWithin(double value, double low, double high) { return value >= low && value <= high; }
inline bool isBounded(Float4 value) { return all(abs(value) <= greatestValue); }
inline bool isBounded(const Vec3& value) { return isBounded(pack(value)); }
inline bool isBounded(const Vec3d& value) { return isBounded(Vec3(value)); }
inline bool isUnit(const Quat& rotation) { return abs(dot(rotation, rotation) - 1) < 1e-3F; }

inline bool isIndex(Id index, int limit) { return uint32_t(index) < uint32_t(limit); }
inline bool isIndexOrNone(Id index, int limit) { return index == noId || isIndex(index, limit); }

/// Makes each flag 0 or 1, as the compiler takes it to be.
template <class... Flags>
void normalizeFlags(Flags&... flags) {
  ((flags = *reinterpret_cast<volatile uint8_t*>(&flags) != 0), ...);
}

inline int rowsFor(size_t bytes) { return int((bytes + sizeof(Float4) - 1) / sizeof(Float4)); }

class IndexSet {
 public:
  /// Makes this the set of all indices below `limit`.
  [[nodiscard]] bool fill(int limit) { return members_.extend(limit, 1); }

  /// Makes this the set of a pool's live records. Returns false if the pool's free list or its count is wrong.
  template <class T>
  [[nodiscard]] bool fillFrom(Pool<T>& pool) {
    if (!fill(pool.idLimit())) return false;
    int count = pool.idLimit();
    for (Id id = StateAccess::firstFree(pool); id != noId; id = pool[id].next, --count) {
      if (!take(id)) return false;
    }
    return count == pool.count();
  }

  bool has(Id index) const { return isIndex(index, members_.size()) && members_[index] != 0; }
  /// Removes an index, and returns whether it was in the set. A list whose records are all taken has no cycle.
  bool take(Id index) { return has(index) && std::exchange(members_[index], 0) != 0; }

 private:
  Array<uint8_t> members_;
};

/// Walks a body's list of contacts or joints. `edgeAt(edge)` returns null for an edge that does not exist. Returns the
/// list's length, or -1 unless every edge is the body's and links back to the one before it, which rules out a cycle.
template <class EdgeAt>
int lengthOfEdgeList(Id body, Id firstEdge, EdgeAt&& edgeAt) {
  int length = 0;
  for (Id edge = firstEdge, previous = noId; edge != noId; ++length) {
    const auto* record = edgeAt(edge);
    if (record == nullptr || record->body != body || record->previous != previous) return -1;
    previous = std::exchange(edge, record->next);
  }
  return length;
}

class Checks {
 public:
  /// Takes what was built out of the world, whose state must then be read from the caches.
  explicit Checks(World& world);

  // In check_bodies.cpp.
  bool checkBodies();
  bool checkMotion();
  bool rebuildTrees(std::span<const Aabb> fatAabbs);
  bool checkIslands();

  // In check_constraints.cpp.
  bool checkJoints();
  bool checkContacts();

  // In check_subsystems.cpp.
  bool checkCharacters();
  bool checkVehicles();
  bool checkParticles(std::span<const Id> systems);

 private:
  bool isBody(Id index) const { return isIndex(index, bodyLimit()) && model_.bodies[index].inUse; }
  bool isColliderOf(Id collider, Id body) const {
    return isIndex(collider, owners_.size()) && owners_[collider] == body;
  }
  Id bodyLimit() const { return model_.bodies.idLimit(); }

  bool checkBody(Id bodyIndex);
  bool checkColliders();
  bool checkJoint(Id jointIndex, IndexSet& rows);
  bool checkJointConstraints(const IndexSet& joints);
  bool checkContact(Id contactIndex, IndexSet& manifolds);
  bool checkManifold(Id manifoldIndex, const Contact& contact);
  bool checkDisabledPairs(int count);
  void dropUnknownNames(Id contactIndex);
  bool checkSystem(Id systemIndex);
  bool checkCloth(Id systemIndex);
  bool checkFluid(Id systemIndex);

  World& world_;
  Model& model_;
  /// The body of each collider, or noId.
  Array<Id> owners_;

  struct {
    Settings settings;
    int64_t lastSerial;
    uint32_t wantedEvents;
    Pool<Body> bodies;
    Pool<Collider> colliders;
    JointSet joints;
    /// A world that has not stepped has contacts only for its disabled pairs.
    Pool<Contact> contacts;
    CharacterSet characters;
    Array<Vehicle> vehicles;
    Array<int> vehicleIndices;
    int wheelSetCount;
    particles::Store particles;
  } built_;
};

}  // namespace engine::saving
