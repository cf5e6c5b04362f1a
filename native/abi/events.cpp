#include "abi/abi.h"

namespace engine::abi {
namespace {

Array<Event>& queue() { return world().model().events.events; }

EventRecord eventRecordOf(const Event& event) {
  const ContactInfo& info = event.contact;
  return {double(event.type),          double(event.bodyA),          double(event.bodyB), double(info.colliderA),
          double(info.colliderB),      double(info.triangle),        toUnits(info.point), Vec3d(info.normal),
          toUnits(double(info.speed)), toUnits(double(info.impulse))};
}

}  // namespace

ENGINE_COMMAND(reads::nothing)
void eventsWant(uint32_t wanted) { world().setWantedEvents(wanted); }
ENGINE_COMMAND(reads::nothing)
void eventsSetImpactThreshold(double speed) { world().model().events.impactThreshold = float(toMetres(speed)); }
ENGINE_QUERY(reads::nothing)
int eventsCount() { return queue().size(); }
ENGINE_QUERY(reads::list<EventRecord>)
int eventsRead(int first) { return fillBulk(queue(), first, eventRecordOf); }
ENGINE_LOCAL(reads::nothing)
void eventsClear() { queue().clear(); }

/// Lists a body's contacts for contactsRead(). Returns how many there are, or -1 without memory.
ENGINE_QUERY(reads::contacts)
int contactsFind(BodyIndex bodyIndex) {
  const int failures = memory::failureCount();
  world().contactsOf(bodyIndex, instance->foundContacts);
  return memory::failureCount() == failures ? instance->foundContacts.size() : -1;
}

ENGINE_QUERY(reads::list<EventRecord>)
int contactsRead(int first) {
  return fillBulk(instance->foundContacts, first, [](const BodyContact& contact) {
    return eventRecordOf({EventType::contactBegin, noId, contact.other, contact.info});
  });
}

}  // namespace engine::abi
