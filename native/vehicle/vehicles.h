// The vehicles. Each awake one takes part in a step twice. Before the solver, its wheels are cast at the ground
// (wheel_cast.h) and its engine runs (drivetrain.h). Then its wheels are solved in every substep, with the contacts and
// joints of its chassis and of whatever it stands on (wheel_solver.h).
//
// A wheel on a body that can move couples the chassis to that body's island, so the two sleep and wake together.
#pragma once

#include "graph/islands.h"
#include "model/subsystem.h"
#include "solver/solver.h"
#include "vehicle/wheel_solver.h"

namespace engine {

/// A vehicle is identified by the body index of its chassis, and is removed with that body. While the chassis is
/// disabled or not dynamic, the vehicle does nothing.
class Vehicles final : public Subsystem, SubstepHook {
 public:
  Vehicles(Model& model, const ContactSet& contacts, Broadphase& broadphase, Islands& islands, Solver& solver,
           const Jobs& jobs)
      : model_(model), contacts_(contacts), broadphase_(broadphase), islands_(islands), solver_(solver), jobs_(jobs) {}

  /// Gives wheels to a body that has none, and whose mass is up to date. Returns false if memory runs out.
  [[nodiscard]] bool add(Id body, const VehicleSettings& settings, std::span<const WheelDefinition> wheels);
  void remove(Id body);
  bool has(Id body) const { return body < vehicleIndices_.size() && vehicleIndices_[body] != noId; }

  /// Wakes the vehicle if the value is new.
  void setControl(Id body, VehicleControl control, double value);
  /// Has the wheels take up a velocity that the user has given to a body, which need not have any.
  void afterVelocitySet(Id body) {
    if (has(body)) vehicles_[vehicleIndices_[body]].startsRolling = true;
  }
  /// Stops the wheels of a body that has been put to sleep or disabled in mid-motion, and which need not have any.
  void stop(Id body);

  const Vehicle& of(Id body) const { return vehicles_[vehicleIndices_[body]]; }
  Vehicle& of(Id body) { return vehicles_[vehicleIndices_[body]]; }
  std::span<WheelSet> setsOf(const Vehicle& vehicle) { return partOf(sets_.span(), vehicle.sets); }
  std::span<const Vehicle> all() const { return vehicles_.span(); }
  const WheelSet& setOf(const Vehicle& vehicle, int wheel) const {
    return sets_[vehicle.sets.begin + wheel / laneCount];
  }
  /// Returns what a wheel presses on. There is nothing once that body or the chassis is removed or disabled.
  WheelGround groundOf(const Vehicle& vehicle, int wheel) const;

  struct WheelPose {
    /// How far the wheel is above its rest position, within the travel of its strut.
    float compression;
    /// The centre, and the rotation that steers and rolls the wheel. Both are along the chassis's own axes.
    Vec3 position;
    Quat rotation;
  };
  /// Returns a wheel's pose at the fraction `alpha` of the last step.
  WheelPose poseOf(const Vehicle& vehicle, int wheel, float alpha) const;

  void runStage(Stage stage) override;
  void registerState(StateRegistry& state) override;
  void addToHash(Hasher& hasher) const override;
  void writeUpdate(UpdateScope scope, ByteWriter& update) override;
  void applyUpdate(ByteReader& update) override;
  void beforeBodyRemoved(Id body) override;
  bool sleepsAlone() const override { return !vehicles_.empty(); }
  void wakeWithin(const Aabb& region) override;

 private:
  friend struct StateAccess;

  Suspension suspensionOf(const Vehicle& vehicle) const;
  bool isSimulated(const Vehicle& vehicle) const;

  // The parts of a step are in vehicles_step.cpp.

  void beginStep();
  /// Wakes the sleeping vehicles whose wheels a moving kinematic body has reached. It need not touch their chassis.
  void wakeLifted();
  /// Finds the ground under all of a vehicle's wheels.
  void findGround(VehicleStep& step);
  /// Gets one vehicle ready for the solver. It changes nothing outside that vehicle, so threads can share the work.
  void prepare(VehicleStep& step);
  void castWheels(const VehicleStep& step, WheelSet& wheels, WheelSolver& solver) const;
  /// Returns whether a body lies on something, rather than hanging from its joints as a plank of a bridge does.
  bool isPropped(Id body, const Vec3& up) const;
  /// Wakes the bodies that a vehicle stands on, and the vehicle itself unless it is at rest.
  void keepAwake(const Vehicle& vehicle);
  void updateCouplings();
  void runPass(const SubstepPass& pass, bool isWarmStart);
  void warmStart(const SubstepPass& pass) override { runPass(pass, true); }
  void solve(const SubstepPass& pass) override { runPass(pass, false); }

  Model& model_;
  const ContactSet& contacts_;
  Broadphase& broadphase_;
  Islands& islands_;
  Solver& solver_;
  const Jobs& jobs_;

  /// The vehicles and their wheels are both in the order of creation.
  Array<Vehicle> vehicles_;
  Array<WheelSet> sets_;
  /// Maps a body index to an index in `vehicles_`, or to noId. It is only as long as the vehicles' indices need.
  Array<int> vehicleIndices_;
  uint32_t lastSerial_ = 0;
  /// No wheel so far reaches farther than this from its chassis's centre of mass, in metres.
  float greatestReach_ = 0;

  /// Scratch for a step: the awake vehicles, a solver for each entry of `sets_`, and the couplings that they need.
  Array<VehicleStep> steps_;
  Array<WheelSolver> solvers_;
  Array<uint64_t> couplingKeys_;
  /// Scratch for wakeLifted().
  Array<Id> sleepers_;
};

}  // namespace engine
