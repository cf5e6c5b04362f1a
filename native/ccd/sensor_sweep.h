// Reports the overlaps with sensors that began and ended within one step. The narrow phase reports those that exist at
// either end of it.
#pragma once

#include "broadphase/broadphase.h"
#include "contacts/contact_set.h"

namespace engine {

class SensorSweep {
 public:
  SensorSweep(Model& model, const ContactSet& contacts, const Broadphase& broadphase, const Jobs& jobs)
      : model_(model), contacts_(contacts), broadphase_(broadphase), jobs_(jobs) {}

  /// Sweeps these bodies along the paths that they took in the last step, if anything listens for sensors.
  void report(std::span<const Id> fastBodies);

 private:
  struct Visit {
    Id sensor, visitor;
    Id sensorCollider, visitorCollider;
  };

  void sweepBody(Id bodyIndex, int worker);

  Model& model_;
  const ContactSet& contacts_;
  const Broadphase& broadphase_;
  const Jobs& jobs_;
  PerThreadBuffer<Visit> visits_;
};

}  // namespace engine
