// Continuous collision detection (CCD) for the impacts that no forecast foresaw.
//
// The narrow phase finds the impacts along each body's forecast, and the solver deals them. But a body that was struck
// or turned aside in this very step has gone somewhere else, and a body that is crushed goes where its contacts forbid.
// So the paths of such bodies are cast against everything, and their hits are dealt in order of time. A hit is an
// impact of just two bodies, which bends both paths. No rotation is undone, and a path is cut short only as a last
// resort, so a body keeps the rest of its step and cannot freeze.
#pragma once

#include <tuple>

#include "ccd/path_cast.h"
#include "ccd/sensor_sweep.h"
#include "contacts/contact_events.h"
#include "graph/islands.h"

namespace engine {

class Continuous {
 public:
  Continuous(Model& model, ContactSet& contacts, Broadphase& broadphase, Islands& islands, ContactEvents& events,
             const Jobs& jobs)
      : model_(model), contacts_(contacts), broadphase_(broadphase), islands_(islands), events_(events), jobs_(jobs) {}

  void sweepFastBodies();

 private:
  /// Two bodies whose paths met at `time`, when they were last cast. B is dynamic, and the smaller if both are.
  struct Meeting {
    float time;
    Id a, b;

    auto order() const { return std::tuple(time, a, b); }
  };

  uint8_t& flagsOf(Id body) const { return model_.awake.bodies.flags[model_.awake.bodies.indexOf(body)]; }
  float deviationOf(Id body) const;
  bool staysClear(Id a, Id b) const;
  bool isSafe(const Meeting& pair, const Contact* contact) const;
  bool isSpent(const Meeting& pair) const;
  PathHit cast(const Meeting& pair, Id contactIndex, int worker);
  bool mayHaveStrayed(Id body) const;
  void findMeeting(Id body, Id other, Id knownContact, int worker);
  void findMeetings(Id body, int worker);
  void findMeetingsOfContacts(Range range, int worker);

  void queueMeetings();
  void resolveMeetings();
  void carryVelocity(const Meeting& pair, float time);
  bool resolve(const Meeting& pair, const PathHit& hit);
  Manifold manifoldOf(const Meeting& pair, const PathHit& hit) const;
  bool deflect(Id body, float time, const Vec3& shift, bool mustBend);

  Model& model_;
  ContactSet& contacts_;
  Broadphase& broadphase_;
  Islands& islands_;
  ContactEvents& events_;
  const Jobs& jobs_;
  GhostCollisionFilter ghostFilter_{model_, contacts_, broadphase_};
  SensorSweep sensors_{model_, contacts_, broadphase_, jobs_};
  Paths paths_{model_};

  Array<Id> fast_;
  PathCastScratch scratch_[maxWorkers];
  PerThreadBuffer<Meeting> found_;
  /// A binary heap, with the earliest meeting on top.
  Array<Meeting> queue_;
};

}  // namespace engine
