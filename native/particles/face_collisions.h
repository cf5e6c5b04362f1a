// Keeps bodies from coming through a surface between its particles.
//
// The particles' own contacts (collisions.h) are enough against anything flat. This finds what sticks up between them,
// such as a spike, a rail or a small ball. Each edge and each triangle that a shape comes near gets a contact at its
// closest point. An edge that is closest at one end leaves that to the particle, and a triangle that is closest on its
// rim leaves that to the edge.
#pragma once

#include "particles/collisions.h"
#include "particles/patch.h"

namespace engine::particles {

class FaceCollisions {
 public:
  FaceCollisions(StepContext& context, Obstacles& obstacles, Collisions& collisions)
      : context_(context), obstacles_(obstacles), collisions_(collisions) {}

  /// Prepares a step, once the obstacles have been gathered. Returns false if memory runs out.
  [[nodiscard]] bool prepare();
  /// Begins a substep, once the proxies have advanced.
  void beginSubstep();
  /// Corrects the predicted positions, after the particles' own contacts.
  void solve();

 private:
  /// An edge or a triangle of the surface, and an obstacle or one triangle of a mesh. The vectors are in the frame in
  /// which the obstacle was gathered.
  struct Contact {
    const Obstacle* obstacle;
    Vec3 meshCorners[3]{};
    /// An edge has its second particle twice.
    Id particles[3]{};
    /// The positions for which the closest points were last found.
    Vec3 measuredAt[3]{};
    /// A plane that has all of the obstacle behind it. The normal is zero until it is known.
    Vec3 normal{};
    float offset = 0;
    /// The barycentric coordinates of the closest point, or zeros if that point is another contact's.
    Vec3 weights{};
    /// The sum of the corrections along the normal in this substep, which limits friction.
    float pushed = 0;

    bool isEdge() const { return particles[1] == particles[2]; }
  };

  /// Tells how long a patch's contacts stay valid.
  struct PatchCache {
    Range contacts;
    /// The value of `obstacleTravel_` and the positions of the particles when the contacts were found.
    float obstacleTravel;
    Float4 positions[Patch::maxParticles];
  };

  // These are in face_search.cpp.

  bool hasExpired(const Patch& patch, const PatchCache& cache) const;
  void updateContacts();
  void findContacts(const Patch& patch);
  void findOnConvex(const Patch& patch, const Obstacle& obstacle);
  void findOnMesh(const Patch& patch, const Obstacle& obstacle);
  void addContacts(const Patch& patch, int face, Contact contact);
  /// Returns the distance that edges and triangles keep from an obstacle, and the one within which they get contacts.
  float distanceFrom(const Obstacle& obstacle) const;
  float reachFor(const Obstacle& obstacle) const;

  void measure(Contact& contact, const Vec3 (&from)[3], const Vec3 (&to)[3]) const;
  /// Returns the depth that it corrected.
  float solveNormal(Contact& contact);
  void solveFriction(Contact& contact);
  /// Returns a contact's closest point, given a row for each particle.
  static Vec3 pointOf(const Contact& contact, const Float4* rows);
  /// Moves the closest point and the obstacle apart along a unit direction.
  void separate(const Contact& contact, const Vec3& direction, float distance);
  /// Returns the inverse mass with which one of a contact's particles yields to its obstacle.
  float inverseMassOf(const Contact& contact, Id particle) const;

  StepContext& context_;
  Obstacles& obstacles_;
  Collisions& collisions_;
  Array<PatchCache> caches_;
  Array<Contact> contacts_, oldContacts_;
  /// No point of an obstacle has gone farther than this in the step so far.
  float obstacleTravel_ = 0;
  /// Whether the caches are from this step.
  bool hasCaches_ = false;
};

}  // namespace engine::particles
