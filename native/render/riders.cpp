#include "render/riders.h"

#include "model/placement.h"
#include "query/queries.h"

namespace engine {
namespace {

/// A carrier is drawn at most this many steps ahead of its body, which it is in a worker world.
constexpr float maxLeadSteps = 4;

/// A body that has landed counts as in flight for this much fading, which takes a step and a half at 60 Hz. Its
/// interpolated pose is still in the air meanwhile, so the whole lead would make it hop. See the test "a crate that
/// lands on a rising lift".
constexpr float landingWait = 0.1F;

/// Returns how much of `whole` there is in `part`, from 0 to 1.
float fractionOf(const Vec3& whole, const Vec3& part) {
  return clamp(dot(part, whole) / (dot(whole, whole) + tiny), 0.0F, 1.0F);
}

/// Returns the velocity that the carrier has at a body's centre of mass.
Vec3 velocityUnder(const Model& model, Id carrier, Id body) {
  return model.velocityAt(carrier, Vec3(model.bodies[body].worldCenter() - model.bodies[carrier].worldCenter()));
}

/// Returns the ride of a body that rests on a carrier or on its riders. A character never slips, however it walks.
Ride restingRide(World& world, Id body, Id carrier, const Vec3& load) {
  const Model& model = world.model();
  const Vec3 normal = normalize(load);
  const Vec3 velocity = velocityUnder(model, carrier, body);
  const Twist& own = model.velocityOf(body);
  const float grip =
      world.characters().has(body) ? 1 : fractionOf(velocity - normal * dot(normal, velocity), xyz(own.linear));
  return {body,    model.bodies[body].generation,
          carrier, normal,
          grip,    fractionOf(xyz(model.velocityOf(carrier).angular), xyz(own.angular))};
}

bool isAlive(const Model& model, const Ride& ride) {
  return ride.rider < model.bodies.idLimit() && model.bodies[ride.rider].hasGeneration(ride.generation);
}

/// An awake body is drawn in every frame as it is.
void redraw(Model& model, Id body) {
  if (!model.isAwake(body)) model.markTransformDirty(body);
}

}  // namespace

void RiderSearch::clear() {
  for (const Id body : found_.span()) isFound_[body] = false;
  found_.clear();
  rides_.clear();
}

void RiderSearch::add(World& world, Id carrier) {
  const Model& model = world.model();
  int next = found_.size();
  if (!isFound_.extend(model.bodies.idLimit(), false) || !found_.push(carrier)) return;
  isFound_[carrier] = true;

  const auto mayRide = [&](Id body) { return body != noId && !isFound_[body] && model.bodies[body].isDynamic(); };
  const auto board = [&](const Ride& ride) {
    if (rides_.push(ride) && found_.push(ride.rider)) isFound_[ride.rider] = true;
  };
  Aabb bounds = Aabb::empty();
  for (; next < found_.size(); ++next) {
    const Id body = found_[next];
    if (model.bodies[body].enabled) bounds = merge(bounds, world.broadphase().boundsOf(body));
    model.joints.forEachOf(body, [&](Id, Id other) {
      if (mayRide(other)) board({other, model.bodies[other].generation, carrier});
    });
    world.contactsOf(body, neighbours_);
    for (const BodyContact& contact : neighbours_.span()) {
      if (!mayRide(contact.other)) continue;
      const Vec3 load = loadOf(world, contact.other);
      if (isBorneByFound(load)) board(restingRide(world, contact.other, carrier, load));
    }
  }

  const AwakeBodies& awake = model.awake.bodies;
  const StepDelta& step = awake.deltas[awake.indexOf(carrier)];
  const float reach = maxLeadSteps * (length(step.translation) + step.rotationalSweep);
  nearby_.clear();
  world.broadphase().findUncrowded(inflate(bounds, reach), nearby_);
  for (const Id body : nearby_.span()) {
    if (mayRide(body) && loadOf(world, body) == Vec3{}) addIfLanding(world, body, carrier);
  }
}

Vec3 RiderSearch::loadOf(World& world, Id body) {
  world.contactsOf(body, supports_);
  Vec3 load{};
  for (const BodyContact& contact : supports_.span()) load += contact.info.normal * contact.info.impulse;
  return load;
}

// At rest a body's load lies along gravity. A contact bears the part of its own impulse that lies along the load, so
// neither a wall nor what lies on top of the body counts.
bool RiderSearch::isBorneByFound(const Vec3& load) const {
  float balance = 0;
  for (const BodyContact& contact : supports_.span()) {
    const float borne = max(dot(contact.info.normal, load) * contact.info.impulse, 0.0F);
    balance += isFound_[contact.other] ? borne : -borne;
  }
  return balance > 0;
}

// Casting the body against the carrier's velocity finds what the carrier would meet by moving ahead.
void RiderSearch::addIfLanding(World& world, Id bodyIndex, Id carrier) {
  const Model& model = world.model();
  const Body& body = model.bodies[bodyIndex];
  const Vec3 velocity = velocityUnder(model, carrier, bodyIndex);
  const float speed = length(velocity);
  if (speed == 0) return;
  Ray path{{}, velocity * (-1 / speed), maxLeadSteps * speed * model.settings.timestep};
  model.forEachCollider(body, [&](Id, const Collider& collider) {
    if (collider.sensor) return;
    const Placed placed = place(model, body, collider, {});
    path.origin = placed.position;
    const Hit hit = castShape({model, world.broadphase(), {collider.filter.collidesWith, false, {&bodyIndex, 1}}},
                              {placed.shape, placed.rotation}, path);
    if (!hit || !isFound_[hit.body]) return;
    // Only a nearer hit can follow, and its ride replaces this one.
    path.maxDistance = hit.distance;
    const Vec3 landing = Vec3(body.position - model.bodies[carrier].position) + path.direction * hit.distance;
    rides_.push({bodyIndex, body.generation, carrier, hit.normal, 0, 0, dot(hit.normal, landing)});
  });
}

Quat Lead::turn(const Quat& orientation) const { return rotation * orientation; }

void Leads::fade(Model& model, float amount) {
  int kept = 0;
  for (Entry entry : entries_.span()) {
    const Id body = entry.ride.rider;
    entryIndices_[body] = noId;
    if (!isAlive(model, entry.ride)) continue;
    redraw(model, body);
    entry.share = max(entry.share - amount, 0.0F);
    entry.wait -= amount;
    if (entry.share <= 0 && entry.wait <= 0) continue;
    entryIndices_[body] = kept;
    entries_[kept++] = entry;
  }
  entries_.truncate(kept);
}

void Leads::clear(Model& model) {
  for (Entry& entry : entries_.span()) {
    if (entry.wait > 0 && !entry.ride.isInFlight()) entry.wait += 1;
  }
  fade(model, 1);
}

void Leads::drop(Id body) {
  const Entry* const entry = entryOf(body);
  if (entry && entry->ride.carrier != noId)
    entries_[entryIndices_[body]] = {{body, entry->ride.generation, entry->ride.carrier}, 0, {}, 1};
}

void Leads::setCarrier(const Model& model, Id carrier, const Lead& lead) {
  set(model, {{carrier, model.bodies[carrier].generation, noId}, 0, lead});
}

void Leads::setRider(Model& model, const Ride& ride) {
  if (!isAlive(model, ride) || !model.bodies[ride.rider].isDynamic()) return;
  const Entry* const last = entryOf(ride.rider);
  if (last && last->wait > 0 && !(ride.isInFlight() && last->ride.isInFlight())) return;
  Entry entry{ride, 1, {}};
  if (ride.isInFlight()) {
    entry.wait = landingWait;
    entry.share = 0;
    // What is left of an earlier ride goes on fading.
    if (last) {
      entry.share = last->share;
      entry.ride.grip = last->ride.grip;
      entry.ride.spin = last->ride.spin;
    }
  }
  set(model, entry);
  redraw(model, ride.rider);
}

void Leads::setOffset(Model& model, Id body, const Quat& rotation, const Vec3& translation) {
  const float wait = translation == Vec3{} && rotation == Quat::identity() ? 0 : infinity;
  set(model, {{body, model.bodies[body].generation, body}, 0, {{}, rotation, translation}, wait});
  redraw(model, body);
}

// The carrier's lead moves the body's position by s. Across the normal n, the body takes share × grip of s. Along it,
// the body takes its share of s·n, or as much of s·n as keeps it at its landing height over the drawn carrier.
bool Leads::find(Id body, Lead& lead) const {
  const Entry* const rider = entryOf(body);
  const Entry* const carrier = rider ? entryOf(rider->ride.carrier) : nullptr;
  if (!carrier) return false;
  if (carrier == rider) {
    lead = rider->lead;
    return true;
  }
  const Ride& ride = rider->ride;
  const Vec3 arm(lead.pivot - carrier->lead.pivot);
  const Vec3 shift = rotate(carrier->lead.rotation, arm) - arm + carrier->lead.translation;
  const float along = dot(ride.normal, shift);
  const float height = dot(ride.normal, arm) - ride.landingHeight;
  const float lift = max(along * rider->share, along - max(height, 0.0F));
  const float grip = rider->share * ride.grip;
  lead.translation = shift * grip + ride.normal * (lift - along * grip);
  lead.rotation = nlerp(Quat::identity(), carrier->lead.rotation, rider->share * ride.spin);
  return true;
}

const Leads::Entry* Leads::entryOf(Id body) const {
  const bool isListed = body != noId && body < entryIndices_.size() && entryIndices_[body] != noId;
  return isListed ? &entries_[entryIndices_[body]] : nullptr;
}

void Leads::set(const Model& model, const Entry& entry) {
  if (!entryIndices_.extend(model.bodies.idLimit(), noId)) return;
  int& index = entryIndices_[entry.ride.rider];
  if (index != noId) {
    entries_[index] = entry;
  } else if (entries_.push(entry)) {
    index = entries_.size() - 1;
  }
}

}  // namespace engine
