// Each thread has an instance of its own over the one shared memory, and the host gives it a stack there.
#include "abi/abi.h"

namespace engine::abi {

ENGINE_LOCAL(reads::nothing)
void threadsSetCount(int count) { world().jobs().setWorkerCount(count); }
ENGINE_LOCAL(reads::nothing)
void threadsShutDown() { world().jobs().shutDown(); }
ENGINE_LOCAL(reads::nothing)
int threadsRecall() { return world().jobs().recallWorkers(); }
ENGINE_LOCAL(reads::nothing)
uint32_t threadsSharedJobs() { return world().jobs().parallelJobCount(); }
ENGINE_LOCAL(reads::nothing)
uint32_t threadsFinishedBy(int worker) { return world().jobs().finishedBy(worker); }

// The worker threads call the rest.

/// A worker thread must call this first, since until then its instance uses the main thread's stack.
ENGINE_LOCAL(reads::nothing)
void threadsSetStack([[maybe_unused]] void* top) {
#ifdef __wasm__
  asm volatile(".globaltype __stack_pointer, i32\n local.get %0\n global.set __stack_pointer" : : "r"(top));
#endif
}

ENGINE_LOCAL(reads::nothing)
void threadsRunWorker(int worker, int generation) { world().jobs().runWorker(worker, generation); }
ENGINE_LOCAL(reads::nothing)
void threadsReportCrash() { world().jobs().reportCrash(); }

}  // namespace engine::abi
