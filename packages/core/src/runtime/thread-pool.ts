// The thread pool of one world. Each worker thread has its own instance of the engine over the world's shared memory,
// and only runs the engine's jobs. A thread reads no messages while it does, so it is recalled to be given one.
import { type Exports, maxWorkers } from '../generated/abi.ts';
import { pages } from '../generated/pages.ts';
import { outOfMemory } from '../validation/errors.ts';
import { instantiate, loading, moduleFrom, type WasmSource } from './load.ts';
import { nodeModule } from './node.ts';
import type { ThreadPool } from './thread-support.ts';
import { spawnWorkerThread, type WorkerThread } from './worker-thread.ts';

/** A worker thread's stack is as large as that of the calling thread. */
const stackBytes = 256 * 1024;

const embedded = () => import('../generated/wasm-threads.ts');

/** Shuts down the threads of a world that was garbage-collected without being disposed of. */
const finalizer = new FinalizationRegistry<() => void>((shutDown) => shutDown());

let hasWarned = false;

function warnOnce(reason: string): void {
  if (!hasWarned) console.warn(`createWorld: the world will run on one thread, since ${reason}.`);
  hasWarned = true;
}

/**
 * Returns how many threads to use. There is at most one for each core, since threads that share a core only wait for
 * each other.
 */
function usableThreadCount(wanted: number): number {
  const system = nodeModule('node:os');
  if (!system && !globalThis.crossOriginIsolated) {
    warnOnce(
      'the page is not cross-origin isolated. Serve it over HTTPS or from localhost, with the headers ' +
        '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"',
    );
    return 1;
  }
  return Math.min(wanted, maxWorkers, system?.availableParallelism() ?? navigator.hardwareConcurrency ?? wanted);
}

/** Spawns `count` worker threads. If any fails to start, it terminates them all, warns and returns none. */
async function spawnWorkers(
  count: number,
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
): Promise<WorkerThread[]> {
  const workers: WorkerThread[] = [];
  try {
    while (workers.length < count) {
      const worker = spawnWorkerThread();
      workers.push(worker);
      worker.isReady.catch(() => {});
      worker.send({ module, memory });
    }
    await Promise.all(workers.map(({ isReady }) => isReady));
    return workers;
  } catch (error) {
    for (const worker of workers) worker.terminate();
    warnOnce(`a worker could not start: ${(error as Partial<Error>).message ?? error}`);
    return [];
  }
}

function threadPoolOf(wasm: Exports, workers: WorkerThread[]): ThreadPool {
  const shutDown = (): void => {
    finalizer.unregister(shutDown);
    wasm.threadsShutDown();
    for (const worker of workers.splice(0)) worker.terminate();
  };
  return {
    wasm,
    size: workers.length + 1,
    shutDown,
    start(owner) {
      finalizer.register(owner, shutDown, shutDown);
      wasm.threadsSetCount(workers.length + 1);
      for (const [i, worker] of workers.entries()) {
        const stack = wasm.memoryAllocate(stackBytes);
        if (stack === 0) {
          shutDown();
          throw outOfMemory('createWorld');
        }
        worker.send({ worker: i + 1, stackTop: stack + stackBytes });
        worker.unref();
      }
    },
    link(secondary) {
      const generation = wasm.threadsRecall();
      for (const [i, worker] of workers.entries()) worker.send({ worker: i + 1, secondary, generation });
    },
  };
}

/** Creates a thread pool. Returns undefined if the world gets only one thread and can use the single-threaded build. */
export async function createThreadPool(
  source: WasmSource | undefined,
  wanted: number,
): Promise<ThreadPool | undefined> {
  const size = usableThreadCount(wanted);
  if (size === 1 && source === undefined) return undefined;
  return loading(source, async () => {
    const module = await moduleFrom(source, embedded);
    if (WebAssembly.Module.imports(module).length === 0) {
      if (size === 1) return undefined;
      throw new Error('with threads, it must be @engine/core/engine-threads.wasm');
    }
    const memory = new WebAssembly.Memory({ ...pages, shared: true });
    // Instantiating writes the module's data to the memory, so every instance is created before any of them runs.
    const workers = await spawnWorkers(size - 1, module, memory);
    try {
      return threadPoolOf(await instantiate(module, { env: { memory } }), workers);
    } catch (error) {
      for (const worker of workers) worker.terminate();
      throw error;
    }
  });
}
