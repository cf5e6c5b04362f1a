// Events are records in a queue that the host reads between steps. Types that have no listener are never queued.
#pragma once

#include "base/array.h"
#include "base/id.h"
#include "math/vector.h"

namespace engine {

enum class EventType : uint32_t {
  contactBegin,
  contactEnd,
  impact,
  sensorEnter,
  sensorExit,
  sleep,
  wake,
  bodyFault,
  jointBreak,
  outOfBounds,
  /// Body A is a character, which body B presses against something that does not give way.
  crush,
  /// Body A is in a crowd that has just formed. This is queued whether it is wanted or not, for the host to warn of.
  crowd
};

constexpr uint32_t bitOf(EventType type) { return 1U << uint32_t(type); }

/// Where and how hard two bodies touch.
struct ContactInfo {
  Vec3d point;
  Vec3 normal;    ///< points from A to B
  float speed;    ///< the speed of approach along the normal, before the contact was solved
  float impulse;  ///< the normal impulse, in N·s
  Id colliderA, colliderB;
  int triangle;  ///< the triangle's index if either collider is a mesh, or noId

  static ContactInfo ofColliders(Id a, Id b) { return {{}, {}, 0, 0, a, b, noId}; }
};

struct Event {
  EventType type;
  /// In a sensor event, A is the sensor. In an event of one body, B is noId. In jointBreak, A is a joint index.
  Id bodyA, bodyB;
  /// contactBegin and impact fill this in. The other events of two bodies give only the colliders.
  ContactInfo contact;
};

struct EventQueue {
  /// The events in the order in which they happened. The host empties the queue. An event may name a removed body, so
  /// the host must read the queue after a removal and before the body index is reused.
  Array<Event> events;
  uint32_t wanted = bitOf(EventType::bodyFault);
  /// The speed of approach, in m/s, above which a blow is an impact.
  float impactThreshold = 1;

  bool wants(EventType type) const { return (wanted & bitOf(type)) != 0; }
  bool wantsContacts() const { return wants(EventType::contactBegin) || wants(EventType::contactEnd); }
  bool wantsSensors() const { return wants(EventType::sensorEnter) || wants(EventType::sensorExit); }

  void emit(EventType type, Id bodyA, Id bodyB = noId, const ContactInfo& contact = {}) {
    if (wants(type)) events.push({type, bodyA, bodyB, contact});
  }
};

}  // namespace engine
