// Solves four wheels of a vehicle in each substep, one to a SIMD lane. A wheel is three rows between the chassis and
// the ground: its strut, and its tyre's friction along the axle and along the heading. The notation is solver.h's.
//
// The four lanes share the chassis, so they take a Jacobi step together, each with a part of the effective mass
// (Tonge, Benevolenski and Voroshilov, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation", 2012). A tyre's
// part is its share of the load. Left and right are thus treated alike, and the tyres reach their limits together.
//
// A tyre sticks until it is asked for a good part of its grip, and only then needs a slip angle. That is why a vehicle
// holds a line or a slope exactly, and needs no special case at low speed.
#pragma once

#include "solver/body_lanes.h"
#include "solver/substep_hook.h"
#include "vehicle/chassis.h"

namespace engine {

/// The inertia of the wheels and the drivetrain, as a mass at the treads, is this share of the chassis's mass.
constexpr float wheelMassShare = 0.04F;

/// What all the wheels of a vehicle have in common in a step.
struct VehicleStep {
  Vehicle* vehicle;
  /// The vehicle's axes in the world.
  Mat3 axes{};
  Suspension suspension{};
  /// The angle by which the chassis leans on its springs, to the left.
  float roll = 0;
  /// The slip angle of the wheels that trail the centre of mass.
  float tailSlip = 0;
};

/// Moves the side forces of the last step towards being in proportion to the loads, before they warm start this one.
void evenOutSideForces(const Vehicle& vehicle, std::span<WheelSet> sets);

class WheelSolver {
 public:
  // These are set before begin(), from the cast and the drivetrain.

  /// The normals as the cast found them, and the speed with which the last two casts show the struts to be compressing.
  Vec3x4 castNormal;
  Float4 castRate;
  /// See WheelCast::overstatementAfter(). The bump stop leaves this much more room.
  Float4 overstatement;
  /// The coefficient of friction between each tyre and its ground, which is zero without one.
  Float4 friction;
  /// The velocity of a conveyor's surface.
  Vec3x4 surfaceVelocity;
  /// Is 1 where the ground is loose: it has no joints, or lies on something. See leastGroundMass.
  Float4 isLoose;
  /// Forces at the tread, in newtons.
  Float4 drive, engineBraking;

  void begin(const SubstepPass& pass, const Model& model, const VehicleStep& step, WheelSet& wheels);
  void warmStart(const SubstepPass& pass);
  /// Takes one iteration, and after the last substep stores the results in the wheels.
  void solve(const SubstepPass& pass, const VehicleStep& step, WheelSet& wheels);

 private:
  struct Row {
    /// The Jacobian of the chassis, and the negated one of the ground, are (direction, angular).
    Vec3x4 direction, angular[2];
    /// M⁻¹ Jᵀ for each side.
    Twistx4 responses[2];
    /// These are K, and the speed of the surface along the row.
    Float4 inverseMass, surfaceSpeed;
    Float4 impulse;
  };

  void beginGround(const SubstepPass& pass, const Model& model, const Body& chassis, const WheelSet& wheels);
  void filterNormals(const VehicleStep& step, const Vec3x4& velocity, WheelSet& wheels) const;
  void beginRow(Row& row, const Vec3x4& direction, const Vec3x4& arm);
  /// Returns J times the bodies' velocities or displacements.
  Float4 along(const Row& row, const Twist* twists) const;
  void apply(const Row& row, Float4 impulse, Twist* velocities) const;
  void setImpulse(Row& row, Float4 impulse, Twist* velocities) const;

  void solveStruts(const SubstepPass& pass, const VehicleStep& step, WheelSet& wheels);
  void solveTyres(const SubstepPass& pass, const VehicleStep& step, WheelSet& wheels);

  /// The chassis, and the grounds. The second side is left out if no ground can move.
  BodyLanes sides_[2];
  int sideCount_;
  /// From each ground's centre of mass to the chassis's.
  Vec3x4 fromGround_;
  /// The rows along the strut, the axle and the heading.
  Row rows_[3];

  Mask4 isGrounded_;
  /// The mass that each wheel carries at rest.
  Float4 mass_;
  /// The force of the ground along its normal, for each unit of the strut's.
  Float4 loadPerStrut_;
  /// The angle by which the chassis has turned since the middle of the step, and its rate.
  Float4 yaw_, yawRate_;
};

}  // namespace engine
