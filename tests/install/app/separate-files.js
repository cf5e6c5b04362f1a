import wasm from '@engine/core/engine.wasm?url';
import threadsWasm from '@engine/core/engine-threads.wasm?url';
import workerUrl from '@engine/worker/worker.js?url';
import { runJobs } from './jobs.js';

const threaded = location.search === '?threads' ? { threads: 2, wasm: threadsWasm } : { wasm };
globalThis.outcome = runJobs({ wasm, workerUrl, threaded });
