// Gives bodies the buoyancy that particles are too coarse to give. Particles push a body rightly only where it is much
// larger than they are, and where they have room to get at it. In three cases they do not, and the body takes the force
// that water/floating_body.h finds for the level and the flow of the fluid around it.
//
// - A small body would be caged by the particles as by gravel. They pass through it, and all of its force is found so.
// - A gap of about a spacing, as under a crate on the floor, holds either no particles or one rigid layer of them. Real
//   fluid would fill it at the pressure of that depth. Across such a gap, the force of the particles is replaced.
// - The cavity that a body makes among particles differs from its shape by a thin skin, and particles under pressure
//   jam a little. The force of the particles is corrected by as much as these can explain.
//
// The fluid takes the reaction. Drag goes to the particles nearby. Pressure goes to all of them, as it would spread
// through a pool, because a steady force in one place would stir the pool for ever.
#pragma once

#include "graph/islands.h"
#include "particles/surroundings.h"
#include "water/floating_body.h"

namespace engine::particles {

class Flotation {
 public:
  Flotation(const Model& model, StepContext& context, Obstacles& obstacles, Grid& grid)
      : model_(model), context_(context), obstacles_(obstacles), grid_(grid), surroundings_(context, grid) {}

  /// Finds the bodies that are in the fluid, and adapts their proxies. It must run before the substeps.
  void beginStep();
  /// Corrects the impulses of those proxies and the velocities of the particles. `rests` tells whether the fluid does.
  void endStep(AwakeBodies& awake, Islands& islands, bool rests);

 private:
  /// A gap beside a body that is too narrow for particles to flow in.
  struct Gap {
    /// The normals of a body's gaps are perpendicular to each other.
    Vec3 normal;
    /// The proxy of what is on the other side.
    int proxy;
  };

  struct Floater {
    int proxy;
    Surroundings::Pool pool;
    Vec3 startFlow;
    /// The share of the body's thickness that the slab of a fluid in a plane takes up, or else one.
    float slabShare;
    /// The mass of the fluid that moves with the body, as a multiple of its own.
    float entrained;
    int gapCount;
    Gap gaps[3];
  };

  /// What the fluid around a body would do to it if it were continuous.
  struct Lift {
    Vec3 force, torque;
    /// The part of the force that is due to pressure, and not to drag.
    Vec3 pressureForce;
    /// See water/buoyancy.h.
    float addedMassRatio;
    /// The force of the particles may differ from `force` by this much for no better reason than that they are coarse.
    float tolerance;
  };

  /// Makes a body the present one, and lists its parts. Returns false if it has none, or one that has no volume.
  bool select(const Proxy& proxy);
  bool isSmall() const;
  void survey(int proxyIndex);
  /// Writes the planes of the other solids near a point, with offsets from the system's origin, and returns them.
  std::span<Plane> findWalls(Proxy& proxy, const Vec3& point, float maxDistance, Plane* planes);
  void addGaps(Floater& floater, std::span<const Plane> walls) const;

  Lift liftOf(const Floater& floater, bool rests);
  /// Returns the mass of fluid that a hollow in the body keeps out, less the mass that it holds above the surface.
  float hollowMass(const Floater& floater, float solidMass);
  /// Returns the area of the body's box that is under the surface.
  float wettedArea(const Floater& floater) const;
  /// Returns the impulse that the fluid as a whole must take.
  Vec3 correct(const Floater& floater, const Lift& lift);

  float spacing() const { return 2 * context_.system->collision.radius; }

  const Model& model_;
  StepContext& context_;
  Obstacles& obstacles_;
  Grid& grid_;
  Surroundings surroundings_;
  Array<Floater> floaters_;
  HullTriangles hulls_;

  struct Part {
    const Collider* collider;
    Convex convex;
  };
  /// The present body's colliders that the fluid meets, and a box around them that has the body's axes.
  Array<Part> parts_;
  Convex box_{};
};

}  // namespace engine::particles
