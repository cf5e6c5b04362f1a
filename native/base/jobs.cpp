#include "base/jobs.h"

namespace engine {
namespace {

/// How often a worker looks for a job before it sleeps: a few tenths of a millisecond. That outlasts the serial parts
/// of most steps, and is a small part of a frame.
constexpr int patience = 1 << 17;

uint64_t packed(int begin, int end) { return uint64_t(end) << 32 | uint32_t(begin); }

#ifdef __wasm__
// The standard library is built without threads, so it has neither of these.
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

// Half at a time: few exchanges, and yet the last ranges are small enough for all to finish together.
Range Jobs::Share::take(bool fromFront) {
  for (uint64_t left = grains;;) {
    const int begin = int(uint32_t(left));
    const int end = int(left >> 32);
    if (begin == end) return {};
    const int count = std::max((end - begin) / 2, 1);
    if (grains.compare_exchange_weak(left, fromFront ? packed(begin + count, end) : packed(begin, end - count))) {
      return fromFront ? Range{begin, begin + count} : Range{end - count, end};
    }
  }
}

bool Jobs::help(int worker) const {
  int done = 0;
  for (int i = 0; i < workerCount_; ++i) {
    Share& share = shares_[worker + i < workerCount_ ? worker + i : worker + i - workerCount_];
    for (Range grains = share.take(i == 0); grains.begin < grains.end; grains = share.take(i == 0)) {
      memory::noticeGrowth();
      job_.run(grains, worker);
      done += grains.end - grains.begin;
    }
  }
  if (done == 0) return false;
  ++shares_[worker].helpCount;
  unfinishedGrains_ -= done;
  return true;
}

void Jobs::run(Range all, int grain, Call call, const void* state) const {
  if (!scrambled_ && (workerCount_ == 1 || solo_ || all.end - all.begin <= grain)) return call(state, all, 0);
  const int count = (all.end - all.begin - 1) / grain + 1;
  job_ = {all, grain, call, state};
  if (scrambled_) {
    for (int i = count - 1; i >= 0; --i) job_.run({i, i + 1}, i % maxWorkers);
    return;
  }

  ++sharedCount_;
  unfinishedGrains_ = count;
  for (int worker = workerCount_ - 1; worker >= 0; --worker) {
    shares_[worker].grains = packed(count * worker / workerCount_, count * (worker + 1) / workerCount_);
  }
  wakeSleepers();
  help(0);
  while (unfinishedGrains_ > 0) {
    if (abandoned_) __builtin_trap();
  }
  memory::noticeGrowth();
}

void Jobs::wakeSleepers() const {
  if (bell_ % 2 == 0) return;
  ++bell_;
  wakeAll(bell_);
}

void Jobs::serve(int worker) {
  for (int idle = 0; !dismissed_;) {
    idle = help(worker) ? 0 : idle + 1;
    if (idle < patience) continue;
    idle = 0;
    // Whatever is posted from here on rings the bell, and whatever was posted before is seen by one more look.
    const uint32_t silent = bell_.fetch_or(1) | 1;
    if (!dismissed_ && !help(worker)) sleepWhile(bell_, silent);
  }
}

void Jobs::dismiss() {
  dismissed_ = true;
  wakeSleepers();
}

}  // namespace engine
