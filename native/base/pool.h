// Records with stable ids. A freed id is reused first, so a pool is as long as its busiest moment and no longer.
#pragma once

#include <algorithm>

#include "base/array.h"
#include "base/id.h"
#include "base/state.h"

namespace engine {

/// A free record holds the id of the next free one in its member `next`, so freeing needs no memory.
template <class T>
class Pool {
 public:
  T& operator[](Id id) { return records_[id]; }
  const T& operator[](Id id) const { return records_[id]; }

  int count() const { return count_; }
  /// Every id in use is below this.
  Id idLimit() const { return records_.size(); }
  /// What idLimit() will be after `count` more records are added.
  Id idLimitAfter(int count) const { return std::max(records_.size(), count_ + count); }
  /// The id that add() will return.
  Id nextId() const { return firstFree_ != noId ? firstFree_ : records_.size(); }

  [[nodiscard]] bool reserveMore(int count) { return records_.reserve(int64_t(count_) + count); }

  /// Needs room reserved.
  Id add(const T& record) {
    const Id id = nextId();
    if (id == records_.size()) {
      ENGINE_ASSERT(id < records_.capacity());
      records_.push(record);
    } else {
      firstFree_ = records_[id].next;
      records_[id] = record;
    }
    ++count_;
    return id;
  }

  void remove(Id id) {
    records_[id].next = firstFree_;
    firstFree_ = id;
    --count_;
  }

  void registerState(StateRegistry& state) {
    state.add(records_);
    state.addValue(firstFree_);
    state.addValue(count_);
  }

 private:
  Array<T> records_;
  Id firstFree_ = noId;
  int count_ = 0;
};

}  // namespace engine
