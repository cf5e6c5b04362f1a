// One worker thread of a thread pool, in a browser or in Node. Its code is a string, so that bundlers need no
// configuration for it and cannot rewrite it to depend on the rest of the bundle.
import { nodeModule } from './node.ts';

/**
 * A message to a worker thread. The first gives the module to instantiate, and the thread replies to it. The second
 * gives the thread its number and its stack, and starts it on the engine's jobs. Any later one gives it a secondary
 * module, and starts it again.
 */
export type WorkerMessage =
  | { module: WebAssembly.Module; memory: WebAssembly.Memory }
  | { worker: number; stackTop: number }
  | { worker: number; secondary: WebAssembly.Module; generation: number };

export interface WorkerThread {
  /** This promise resolves once the thread has instantiated the module, and rejects if it could not. */
  readonly isReady: Promise<void>;
  send(message: WorkerMessage): void;
  /** Stops the thread from keeping a Node process alive. */
  unref(): void;
  terminate(): void;
}

/**
 * The thread's code, which expects a preamble to define `port`. `threadsRunWorker` returns when the thread is recalled
 * or the world ends.
 */
const source = `
let wasm;
port.onmessage = async ({ data: { module, memory, worker, stackTop, secondary, generation = 0 } }) => {
  try {
    if (module) {
      wasm = (await WebAssembly.instantiate(module, { env: { memory } })).exports;
      port.postMessage('');
    } else {
      if (secondary) new WebAssembly.Instance(secondary, { '': wasm });
      else wasm.threadsSetStack(stackTop);
      wasm.threadsRunWorker(worker, generation);
    }
  } catch (error) {
    if (module) return port.postMessage(String(error));
    wasm.threadsReportCrash();
    console.error(error);
  }
};`;

const whenReady = (listen: (report: (failure: unknown) => void) => void): Promise<void> =>
  new Promise((resolve, reject) => listen((failure) => (failure ? reject(failure) : resolve())));

export function spawnWorkerThread(): WorkerThread {
  const threads = nodeModule('node:worker_threads');
  if (threads) {
    const preamble = `const port = process.getBuiltinModule('node:worker_threads').parentPort;`;
    // `execArgv` is empty because the process's own flags would make each thread run its loaders and preloads.
    const worker = new threads.Worker(preamble + source, { eval: true, execArgv: [] });
    return {
      isReady: whenReady((report) => worker.on('message', report).on('error', report)),
      send: (message) => worker.postMessage(message),
      unref: () => worker.unref(),
      terminate: () => worker.terminate(),
    };
  }

  const url = URL.createObjectURL(new Blob([`const port = self;${source}`], { type: 'text/javascript' }));
  try {
    const worker = new Worker(url, { name: 'physics' });
    return {
      isReady: whenReady((report) => {
        worker.onmessage = ({ data }) => report(data);
        worker.onerror = ({ message }) => report(message || 'its Content-Security-Policy may lack `worker-src blob:`');
      }).finally(() => URL.revokeObjectURL(url)),
      send: (message) => worker.postMessage(message),
      unref() {},
      terminate: () => worker.terminate(),
    };
  } catch (error) {
    URL.revokeObjectURL(url);
    throw error;
  }
}
