// The job system: a parallel-for over a thread pool, with work stealing.
//
// A job is a function over a range of items. Each range writes only to its own items and to its worker's scratch
// memory, and output that crosses ranges is sorted afterwards. So no result depends on which thread ran a range, or
// when.
//
// The host creates the threads. The thread that calls the engine is worker 0, and the others run runWorker(). A job is
// split evenly among the workers' queues, the same way each time so that a worker's items stay in its cache. A worker
// whose queue is empty steals from the others. Worker 0 therefore waits only for ranges that are already running, and
// it waits by spinning, because a browser's main thread may not block.
#pragma once

#include <algorithm>
#include <atomic>

#include "base/array.h"
#include "base/memory.h"
#include "base/sort.h"

namespace engine {

constexpr int maxWorkers = 8;

struct Range {
  int begin, end;
};

template <class T>
std::span<T> partOf(std::span<T> all, Range range) {
  return {all.data() + range.begin, all.data() + range.end};
}

class Jobs {
 public:
  /// Calls `work(range, worker)` on ranges that together cover `all`, and returns when all have finished. `grain` is
  /// the fewest items that are worth handing to another thread, and each range starts a whole number of grains into
  /// `all`. `work` must not start a job of its own.
  template <class Work>
  void forEachRange(Range all, int grain, const Work& work) const {
    const auto call = [](const void* state, Range range, int worker) {
      (*static_cast<const Work*>(state))(range, worker);
    };
    if (all.begin < all.end) run(all, grain, call, &work);
  }

  /// Sets the size of the thread pool, including worker 0. Jobs finish even if the other threads call runWorker() late,
  /// or never.
  void setWorkerCount(int count) { workerCount_ = count; }
  /// Returns an upper bound on the `worker` argument that a job receives.
  int workerCount() const { return simulatesWorkers_ ? maxWorkers : workerCount_; }
  /// Runs jobs on the calling thread until its generation of workers is ended by shutDown() or recallWorkers(). The
  /// thread sleeps after a short time without work.
  void runWorker(int worker, int generation = 0);
  void shutDown();
  /// Waits until no thread can take a job, so that the host can prepare the threads for new code. Returns the
  /// generation with which they must call runWorker() again.
  int recallWorkers();
  /// Records that a worker thread has crashed. Worker 0 then traps too, rather than wait for ever.
  void reportCrash() { hasCrashed_ = true; }

  /// While this is set, worker 0 runs every job alone.
  void setSingleThreaded(bool singleThreaded) { singleThreaded_ = singleThreaded; }

  /// Makes jobs run on the calling thread a grain at a time, in reverse order and under varying worker numbers. Tests
  /// use it to show that results do not depend on scheduling.
  void simulateWorkers() { simulatesWorkers_ = true; }
  /// These counters are for tests: the jobs that were offered to other workers, and the grains that one has finished.
  uint32_t parallelJobCount() const { return parallelJobCount_; }
  uint32_t finishedBy(int worker) const { return queues_[worker].finished; }

 private:
  using Call = void (*)(const void* state, Range range, int worker);

  struct Job {
    Range all;
    int grain;
    Call call;
    const void* state;

    void run(Range grains, int worker) const;
  };

  /// One worker's queue, which holds all the data that the worker shares with the others. It fits in one cache line,
  /// because a step has hundreds of jobs of a few microseconds each, and every line that moves between cores costs a
  /// tenth of a microsecond.
  struct alignas(memory::cacheLine) WorkQueue {
    /// The range of grains that no worker has taken yet, packed into one word. The owner takes from the front, and
    /// other workers steal from the back.
    std::atomic<uint64_t> grains;
    /// The number of grains that the owner has finished, over all queues and all jobs.
    std::atomic<uint32_t> finished;
    /// A worker may read this only while it holds a range, since the job cannot end or be replaced until that range is
    /// finished.
    Job job;

    Range take(bool fromFront);
  };

  void run(Range all, int grain, Call call, const void* state) const;
  /// Runs the worker's own queue, and then steals from the others until all are empty.
  void runAndSteal(int worker) const;
  bool isFinished() const;
  void wakeWorkers() const;

  mutable WorkQueue queues_[maxWorkers]{};
  /// The word on which idle workers sleep. It is odd while any worker is asleep or about to sleep.
  alignas(memory::cacheLine) mutable std::atomic<uint32_t> wakeSignal_ = 0;
  std::atomic<int> generation_ = 0;
  /// The number of threads that are inside runWorker().
  std::atomic<int> runningCount_ = 0;
  std::atomic<bool> hasCrashed_ = false;
  int workerCount_ = 1;

  alignas(memory::cacheLine) mutable uint32_t parallelJobCount_ = 0;
  /// The number of grains in all jobs so far. It may wrap round, as may WorkQueue::finished.
  mutable uint32_t postedGrains_ = 0;
  bool singleThreaded_ = false;
  bool simulatesWorkers_ = false;
};

/// Collects the output of a parallel job without locks, for serial processing afterwards.
template <class T>
class PerThreadBuffer {
 public:
  bool push(int worker, const T& item) { return lists_[worker].push(item); }

  /// Empties the buffer and returns its items sorted by `key(item)`. Items with equal keys must be identical,
  /// so that the order is deterministic. The result is valid until the next push.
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
  struct alignas(memory::cacheLine) List : Array<T> {};

  List lists_[maxWorkers];
};

}  // namespace engine
