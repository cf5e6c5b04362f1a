#include "base/jobs.h"

namespace engine {
namespace {

/// How many times an idle worker polls its queue before it sleeps, which takes a few tenths of a millisecond. That
/// outlasts the serial parts of most steps, and is a small part of a frame.
constexpr int spinsBeforeSleep = 1 << 18;

/// Packs a range into one word, so that it can be updated atomically. An empty range packs to zero.
uint64_t packRange(int begin, int end) { return begin < end ? uint64_t(end) << 32 | uint32_t(begin) : 0; }

#ifdef __wasm__
// The wasm standard library is built without threads, so it lacks atomic wait and notify.
void sleepWhile(std::atomic<uint32_t>& word, uint32_t value) {
  __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&word), int(value), -1);
}
void wakeAll(std::atomic<uint32_t>& word) {
  __builtin_wasm_memory_atomic_notify(reinterpret_cast<int*>(&word), maxWorkers);
}
#else
void sleepWhile(std::atomic<uint32_t>& word, uint32_t value) { word.wait(value); }
void wakeAll(std::atomic<uint32_t>& word) { word.notify_all(); }
#endif

}  // namespace

void Jobs::Job::run(Range grains, int worker) const {
  call(state, {all.begin + grains.begin * grain, std::min(all.begin + grains.end * grain, all.end)}, worker);
}

// Taking half of what is left needs few atomic operations, and still makes the last ranges small enough for all workers
// to finish together.
Range Jobs::WorkQueue::take(bool fromFront) {
  for (uint64_t left = grains;;) {
    const int begin = int(uint32_t(left));
    const int end = int(left >> 32);
    if (begin == end) return {};
    const int count = std::max((end - begin) / 2, 1);
    if (grains.compare_exchange_weak(left, fromFront ? packRange(begin + count, end) : packRange(begin, end - count))) {
      return fromFront ? Range{begin, begin + count} : Range{end - count, end};
    }
  }
}

void Jobs::runAndSteal(int worker) const {
  for (int i = 0; i < workerCount_; ++i) {
    WorkQueue& queue = queues_[worker + i < workerCount_ ? worker + i : worker + i - workerCount_];
    int count = 0;
    for (Range grains = queue.take(i == 0); grains.begin < grains.end; grains = queue.take(i == 0)) {
      memory::syncMemorySize();
      queue.job.run(grains, worker);
      count += grains.end - grains.begin;
    }
    if (count > 0) queues_[worker].finished += uint32_t(count);
  }
}

bool Jobs::isFinished() const {
  uint32_t finished = 0;
  for (int worker = 0; worker < workerCount_; ++worker) finished += queues_[worker].finished;
  return finished == postedGrains_;
}

void Jobs::run(Range all, int grain, Call call, const void* state) const {
  if (!simulatesWorkers_ && (workerCount_ == 1 || singleThreaded_ || all.end - all.begin <= grain))
    return call(state, all, 0);
  const int count = (all.end - all.begin - 1) / grain + 1;
  const Job job{all, grain, call, state};
  if (simulatesWorkers_) {
    for (int i = count - 1; i >= 0; --i) job.run({i, i + 1}, i % maxWorkers);
    return;
  }

  ++parallelJobCount_;
  postedGrains_ += uint32_t(count);
  // Worker 0 starts first, so it gets any grain that is left over.
  const auto startOf = [&](int worker) { return (count * worker + workerCount_ - 1) / workerCount_; };
  for (int worker = workerCount_ - 1; worker >= 0; --worker) {
    queues_[worker].job = job;
    queues_[worker].grains = packRange(startOf(worker), startOf(worker + 1));
  }
  wakeWorkers();
  runAndSteal(0);
  while (!isFinished()) {
    if (hasCrashed_) __builtin_trap();
  }
  memory::syncMemorySize();
}

void Jobs::wakeWorkers() const {
  if (wakeSignal_ % 2 == 0) return;
  ++wakeSignal_;
  wakeAll(wakeSignal_);
}

void Jobs::runWorker(int worker, int generation) {
  const auto isCurrent = [&] { return generation_ == generation; };
  const auto hasWork = [&] { return queues_[worker].grains != 0; };
  // The thread is counted before it reads the generation, so recallWorkers() cannot miss one that arrives late.
  ++runningCount_;
  for (int idle = 0; isCurrent(); ++idle) {
    if (hasWork()) {
      runAndSteal(worker);
      idle = 0;
    } else if (idle == spinsBeforeSleep) {
      // A job that is posted after the signal turns odd wakes this worker. A job posted earlier is caught by the check
      // below.
      const uint32_t signal = wakeSignal_.fetch_or(1) | 1;
      if (isCurrent() && !hasWork()) sleepWhile(wakeSignal_, signal);
      idle = 0;
    }
  }
  --runningCount_;
}

void Jobs::shutDown() {
  ++generation_;
  wakeWorkers();
}

int Jobs::recallWorkers() {
  shutDown();
  while (runningCount_ > 0) {
    if (hasCrashed_) __builtin_trap();
  }
  return generation_;
}

}  // namespace engine
