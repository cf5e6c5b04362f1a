// An object pool whose records keep their indices. Freed indices are reused first, so the pool's length is the largest
// number of records that it has held at once.
#pragma once

#include <algorithm>

#include "base/array.h"
#include "base/id.h"
#include "base/state.h"

namespace engine {

/// The free list runs through the member `next` of the free records, so removal allocates nothing.
template <class T>
class Pool {
 public:
  T& operator[](Id id) { return records_[id]; }
  const T& operator[](Id id) const { return records_[id]; }

  int count() const { return count_; }
  /// Every index in use is below this limit.
  Id idLimit() const { return records_.size(); }
  /// Returns what idLimit() will be after `count` more records are added.
  Id idLimitAfter(int count) const { return std::max(records_.size(), count_ + count); }
  /// Returns the index that the next add() will use.
  Id nextId() const { return firstFree_ != noId ? firstFree_ : records_.size(); }

  [[nodiscard]] bool reserveMore(int count) { return records_.reserve(int64_t(count_) + count); }

  /// Adds a record and returns its index. Room must have been reserved.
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
  friend struct StateAccess;

  Array<T> records_;
  Id firstFree_ = noId;
  int count_ = 0;
};

}  // namespace engine
