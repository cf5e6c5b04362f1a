// Draws bodies on the kinematic body that carries them, when the host draws that carrier itself.
//
// The host draws an animated object where it is now, whereas bodies are drawn up to a step in the past. A crate on a
// rising lift would thus appear sunk into it. So each rider is drawn with its carrier's lead: the rigid motion from the
// carrier's interpolated pose to the pose that the host draws. A rider that slips takes only the part of the
// lead that it moves with, and a body in flight only what keeps it out of the drawn carrier. None of this affects the
// simulation.
#pragma once

#include "world/world.h"

namespace engine {

struct Ride {
  Id rider;
  int32_t generation;
  Id carrier;
  /// The direction in which the carrier pushes the body, or zero for one that is jointed to it.
  Vec3 normal{};
  /// The fractions that the body shares of the carrier's velocity across `normal`, and of its angular velocity.
  float grip = 1;
  float spin = 1;
  /// For a body in flight, this is how far along `normal` its origin will be from the carrier's when it lands.
  float landingHeight = -farAway;

  bool isInFlight() const { return landingHeight > -farAway; }
};

/// Finds the dynamic bodies that some kinematic ones carry. A body is carried if it is jointed to a carrier or a rider,
/// or if those bear most of its load. So a pile on the ground is not carried by a paddle that stirs it.
class RiderSearch {
 public:
  /// Starts a search.
  void clear();
  /// Adds a carrier's riders to rides(), and the bodies in flight that it is about to meet. If memory runs out, some
  /// may be missing.
  void add(World& world, Id carrier);
  const Array<Ride>& rides() const { return rides_; }

 private:
  /// Returns the sum of the impulses of a body's contacts, and leaves those contacts in `supports_`.
  Vec3 loadOf(World& world, Id body);
  bool isBorneByFound(const Vec3& load) const;
  void addIfLanding(World& world, Id body, Id carrier);

  Array<Ride> rides_;
  /// The carriers and riders that have been found, as a list and as a flag for each body index.
  Array<Id> found_;
  Array<bool> isFound_;
  Array<BodyContact> neighbours_;
  Array<BodyContact> supports_;
  Array<Id> nearby_;
};

/// A rigid motion: a rotation about `pivot`, and then a translation.
struct Lead {
  Vec3d pivot{};
  Quat rotation = Quat::identity();
  Vec3 translation{};

  /// Returns an orientation after the motion.
  Quat turn(const Quat& orientation) const;
};

/// The leads with which bodies are drawn. A frame calls fade(), and then sets each moving carrier and its riders anew.
class Leads {
 public:
  bool isEmpty() const { return entries_.size() == 0; }

  /// Forgets the carriers, and takes `amount` from each rider's share of its lead, which starts at 1. A body that has
  /// left its carrier therefore does not jump. Every rider is marked to be drawn again.
  void fade(Model& model, float amount);

  /// Takes every lead away at once. A body that was dropped goes on waiting.
  void clear(Model& model);

  /// Takes a teleported body's lead away at once. Its contacts are out of date until it has been stepped, so it cannot
  /// ride again until fade() has been given a total of 1.
  void drop(Id body);

  /// These two do nothing if memory runs out.
  void setCarrier(const Model& model, Id carrier, const Lead& lead);
  void setRider(Model& model, const Ride& ride);

  /// Draws a body with a lead of the host's choosing, which does not fade and takes the place of any ride. The identity
  /// ends it, at the next fade().
  void setOffset(Model& model, Id body, const Quat& rotation, const Vec3& translation);

  /// Returns whether a body is drawn with a lead, and if so completes `lead`. The caller sets its pivot to the body's
  /// interpolated position.
  bool find(Id body, Lead& lead) const;

 private:
  /// A carrier has its lead, and a share of 0. A rider has its carrier, and its share of that lead. A body with an
  /// offset is its own carrier.
  struct Entry {
    Ride ride;
    float share;
    Lead lead;
    /// How much fading must pass before the body can ride again, after a teleport or a flight.
    float wait = 0;
  };

  const Entry* entryOf(Id body) const;
  void set(const Model& model, const Entry& entry);

  Array<Entry> entries_;
  /// Maps a body index to an index in `entries_`, or to noId.
  Array<int> entryIndices_;
};

}  // namespace engine
