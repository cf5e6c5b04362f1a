import type { Exports } from '../generated/abi.ts';
import type { WasmSource } from './load.ts';

/** The worker threads of a world. */
export interface ThreadPool {
  /** The instance of the engine for the thread that created the world. */
  readonly wasm: Exports;
  /** The number of threads, including the one that created the world. */
  readonly size: number;
  /** Starts the threads, which needs the engine to have a world. They shut down if `owner` is garbage-collected. */
  start(owner: object): void;
  /** Has each worker thread instantiate a secondary module before it takes another job. */
  link(secondary: WebAssembly.Module): void;
  shutDown(): void;
}

/** Importing `@engine/core/threads` fills this in, so that a bundle without that import has no threaded build. */
export const threadSupport: {
  createThreadPool?(source: WasmSource | undefined, wanted: number): Promise<ThreadPool | undefined>;
} = {};
