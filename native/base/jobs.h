// A stage is a function over a range of items. A range writes only to its own items and to its worker's scratch, and
// whatever crosses ranges is put in order afterwards, so no result depends on who ran which range, or when.
#pragma once

#include <algorithm>

#include "base/array.h"
#include "base/sort.h"

namespace engine {

constexpr int maxWorkers = 8;

struct Range {
  int begin, end;
};

class Jobs {
 public:
  /// Calls `work(range, worker)` until `all` is covered. Each range starts a whole number of grains into it.
  template <class Work>
  void forEachRange(Range all, int grain, Work&& work) const {
    if (all.begin >= all.end) return;
    const int step = scrambled_ ? grain : all.end - all.begin;
    for (int i = (all.end - all.begin - 1) / step; i >= 0; --i) {
      const int begin = all.begin + i * step;
      work(Range{begin, std::min(begin + step, all.end)}, i % maxWorkers);
    }
  }

  /// For tests: runs ranges a grain at a time, last first, as if on several workers.
  void scramble() { scrambled_ = true; }

 private:
  bool scrambled_ = false;
};

/// Where the ranges of a stage leave what must be done serially.
template <class T>
class Outbox {
 public:
  bool push(int worker, const T& item) { return lists_[worker].push(item); }

  /// Takes everything out, in the order of `key(item)`, which must tell items apart. Valid until the next push.
  template <class Key>
  std::span<T> collect(Key&& key) {
    Array<T>& merged = lists_[0];
    for (Array<T>& list : std::span(lists_).subspan(1)) {
      for (const T& item : list) merged.push(item);
      list.clear();
    }
    const std::span<T> items = merged.span();
    merged.clear();
    sortBy(items, key);
    return items;
  }

 private:
  Array<T> lists_[maxWorkers];
};

}  // namespace engine
