#include "model/awake_bodies.h"

namespace engine {

bool AwakeBodies::reserve(int more, Id idLimit) {
  const int64_t slots = int64_t(count()) + 1 + more;
  if (!(records.reserve(slots) && velocities.reserve(slots) && travels.reserve(slots) && leads.reserve(slots) &&
        notices.reserve(slots))) {
    return false;
  }
  if (records.empty()) append(noId, Quat::identity());
  return slots_.extend(idLimit, 0);
}

void AwakeBodies::append(Id body, const Quat& rotation) {
  AwakeBody record{};
  record.previousRotation = rotation;
  record.body = body;
  records.push(record);
  velocities.push({0, 0});
  travels.push({});
  leads.push({0, 0});
  notices.push(0);
  stamp = 0;
  ++turnover;
}

void AwakeBodies::add(Id body, const Quat& rotation) {
  ENGINE_ASSERT(!contains(body) && records.size() < records.capacity());
  slots_[body] = records.size();
  append(body, rotation);
}

void AwakeBodies::remove(Id body) {
  const int slot = slots_[body];
  ENGINE_ASSERT(slot != 0);
  slots_[records.back().body] = slot;
  slots_[body] = 0;
  records.swapRemove(slot);
  velocities.swapRemove(slot);
  travels.swapRemove(slot);
  leads.swapRemove(slot);
  notices.swapRemove(slot);
  stamp = 0;
  ++turnover;
}

void AwakeBodies::registerState(StateRegistry& state) {
  state.add(records);
  state.add(velocities);
  state.add(travels);
  state.add(leads);
  state.add(notices);
  state.add(slots_);
  state.addValue(stamp);
}

}  // namespace engine
