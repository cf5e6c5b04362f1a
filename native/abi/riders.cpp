// The exports that find what rides on animated objects, and set the leads that it is drawn with. See render/riders.h.
#include "abi/riders.h"

#include "abi/abi.h"

namespace engine::abi {

/// The fields of a Ride. The host only passes them on, so lengths stay in metres.
struct RideRecord {
  double rider;
  double generation;
  double carrier;
  Vec3d normal;
  double grip;
  double spin;
  double landingHeight;
};

namespace {

/// A carrier that jumps by more than this many of its bounding radii has left its own outline twice over.
constexpr float teleportRadii = 4;

RiderSearch riderSearch;
Leads leads;

}  // namespace

const Leads& riderLeads() { return leads; }

InterpolatedPose drawnPose(Id bodyIndex) {
  InterpolatedPose pose = interpolatedPose(world().model(), bodyIndex, syncAlpha());
  if (Lead lead{pose.position}; leads.find(bodyIndex, lead)) {
    pose = {pose.position + Vec3d(lead.translation), lead.turn(pose.rotation)};
  }
  return pose;
}

/// Lists the riders of the carriers whose indices are in the bulk area, for ridersRead(). Returns how many there are.
ENGINE_QUERY(reads::bulk<double> | reads::contacts)
int ridersFind(int count) {
  world().flushChanges();
  riderSearch.clear();
  for (const double carrier : bulk<double>().first(count)) riderSearch.add(world(), Id(carrier));
  return riderSearch.rides().size();
}

ENGINE_QUERY(reads::list<RideRecord>)
int ridersRead(int first) {
  return fillBulk(riderSearch.rides(), first, [](const Ride& ride) {
    return RideRecord{double(ride.rider), double(ride.generation), double(ride.carrier), Vec3d(ride.normal), ride.grip,
                      ride.spin,          ride.landingHeight};
  });
}

/// Takes `thousandths` of its lead from each rider, and returns whether anything is left to fade. The amount is a
/// whole number because V8 may allocate to pass a fraction.
ENGINE_LOCAL(reads::nothing)
bool leadsFade(int thousandths) {
  leads.fade(world().model(), float(thousandths) / 1000);
  return !leads.isEmpty();
}

ENGINE_LOCAL(reads::nothing)
void leadsClear() { leads.clear(world().model()); }

ENGINE_LOCAL(reads::nothing)
void leadsDrop(Id bodyIndex) { leads.drop(bodyIndex); }

/// Takes the offset from the argument buffer's vector and quaternion.
ENGINE_LOCAL(reads::nothing)
void leadsSetOffset(BodyIndex bodyIndex) {
  leads.setOffset(world().model(), bodyIndex, Quat(argumentBuffer.quaternion), Vec3(toMetres(argumentBuffer.vector)));
}

/// Takes the pose at which the host draws a carrier from the argument buffer's point and quaternion.
ENGINE_QUERY(reads::vectors | reads::motion)
void leadsSetCarrier(BodyIndex bodyIndex) {
  const Model& model = world().model();
  const InterpolatedPose pose = interpolatedPose(model, bodyIndex, syncAlpha());
  const Vec3 translation(toMetres(argumentBuffer.point) - pose.position);
  // A carrier that is this far ahead has been put somewhere else, and takes nothing along.
  if (length(translation) > teleportRadii * model.bodies[bodyIndex].boundingRadius) return;
  leads.setCarrier(model, bodyIndex,
                   {pose.position, Quat(argumentBuffer.quaternion) * conjugate(pose.rotation), translation});
}

/// Takes the ride from the first record of the bulk area.
ENGINE_LOCAL(reads::nothing)
void leadsSetRider() {
  const RideRecord& ride = bulk<RideRecord>()[0];
  leads.setRider(world().model(), {Id(ride.rider), int32_t(ride.generation), Id(ride.carrier), Vec3(ride.normal),
                                   float(ride.grip), float(ride.spin), float(ride.landingHeight)});
}

}  // namespace engine::abi
