// The two ends of a world in a worker: see world/world_replica.cpp. Both are instances of one module, so a report
// crosses as plain bytes.
#include "abi/abi.h"

namespace engine::abi {
namespace {

Array<std::byte> report;

/// As the joint's bodies see them. It lies at the start of the exchange's page.
struct JointEnds {
  Vec3d anchors[2];
  Quatd rotations[2];
  Quatd rails;
};

}  // namespace

/// Makes this the world that steps.
ENGINE_EXPORT void replicaLead() { world().model().settings.hasReplica = true; }

/// Work that is put off takes ids for geometry, so both worlds must do it at the same point among their changes.
ENGINE_EXPORT void replicaApplyEdits() { world().applyEdits(); }

/// Returns the report's length, or -1 without memory.
ENGINE_EXPORT int replicaReport(Report kind) {
  const int refusals = memory::refusals();
  report.clear();
  if (kind == Report::rested) world().reportRested(report);
  if (kind == Report::roll) world().reportRoll(report);
  if (kind == Report::awake) world().reportAwake(report);
  if (kind == Report::motions) world().reportMotions(report);
  return memory::refusals() == refusals ? report.size() : -1;
}

ENGINE_EXPORT bool replicaResize(int bytes) { return report.resize(bytes); }
ENGINE_EXPORT std::byte* replicaAddress() { return report.data(); }

/// False without memory.
ENGINE_EXPORT bool replicaAdopt(Report kind) {
  if (kind == Report::roll) return world().adoptAwake(report.span());
  world().adoptBodies(report.span());
  return true;
}

ENGINE_EXPORT bool replicaKeepRoll() { return world().keepRoll(); }

ENGINE_EXPORT int replicaMotionCount() { return world().motions().roll.size(); }
ENGINE_EXPORT int replicaGetMotionWords() { return sizeof(Motion) / sizeof(int32_t); }

/// Where the host is to copy the motions, once it has adopted their roll.
ENGINE_EXPORT Motion* replicaMotionsAddress() { return world().motions().byPlace.data(); }

/// The body's place among the motions, or -1. From now on it is drawn from the model.
ENGINE_EXPORT int replicaTakePlace(Id body) {
  Motions& motions = world().motions();
  const int place = motions.places().of(body);
  if (place < 0) return place;
  motions.placesByBody[body] = -1;
  motions.taken.push(place);
  return place;
}

ENGINE_EXPORT void replicaRenewSystem(Id slot) { world().systemReports().renew(slot); }
ENGINE_EXPORT int replicaAdoptionCount(Id slot) { return world().systemReports().adoptionCount(slot); }

// A joint is given in the world as the replica shows it. The bodies have moved on in the other, which takes it as the
// replica's bodies see it.

ENGINE_EXPORT void replicaGetJointEnds(Id id) {
  const Joint& joint = world().model().joints[id];
  const auto& [base, body] = joint.ends;
  page<JointEnds>()[0] = {{base.body == noId ? joint.worldAnchor : Vec3d(base.anchor), Vec3d(body.anchor)},
                          {Quatd(base.rotation), Quatd(body.rotation)},
                          Quatd(joint.rails)};
}

ENGINE_EXPORT void replicaSetJointEnds(Id id) {
  Joint& joint = world().model().joints[id];
  const JointEnds& ends = page<JointEnds>()[0];
  for (int side = 0; side < 2; ++side) {
    if (joint.ends[side].body != noId) joint.ends[side].anchor = Vec3(ends.anchors[side]);
    joint.ends[side].rotation = Quat(ends.rotations[side]);
  }
  joint.rails = Quat(ends.rails);
}

}  // namespace engine::abi
