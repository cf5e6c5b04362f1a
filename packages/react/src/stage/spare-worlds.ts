// A component that suspends before it has mounted keeps no state, so the world that it waits for is kept here. A render
// only borrows a world, since React may throw the render away. A commit claims it, and one that nothing claims expires.
import { createWorld, EngineError, type SceneWorld, type WorldOptions } from '@engine/three';
import type { WorkerWorld } from '@engine/worker';
import { isSame, type Options } from '../props/compare.ts';

export type AnyWorld = SceneWorld | WorkerWorld;

/** How long a spare world waits for a commit after the last render that borrowed it. */
const expiryMs = 5000;

/** Calls `callback` later, without keeping Node alive for it. */
export function later(callback: () => void, milliseconds: number): ReturnType<typeof setTimeout> {
  const timer = setTimeout(callback, milliseconds);
  (timer as { unref?(): void }).unref?.();
  return timer;
}

/** The worker and the threads are imported on demand, so a page that uses neither fetches neither. */
async function openWorld({ worker, ...options }: Options): Promise<AnyWorld> {
  if (!worker) {
    if (Number(options.threads) > 1) await import('@engine/core/threads');
    return createWorld(options as WorldOptions);
  }
  let module: typeof import('@engine/worker');
  // Bundlers let a package be absent if its import is in a try block.
  try {
    module = await import('@engine/worker');
  } catch (cause) {
    throw new EngineError('load-failed', '<Physics>: worker needs @engine/worker, which did not load.', { cause });
  }
  return module.createWorkerWorld(options);
}

const spares = new Set<SpareWorld>();
let worldCount = 0;

export class SpareWorld {
  readonly id = ++worldCount;
  readonly options: Options;
  /** Gives the world, or undefined if there is an `error`. A commit claims a failure too, so that a retry loads again. */
  readonly promise: Promise<AnyWorld | undefined>;
  error: unknown;
  #world: AnyWorld | undefined;
  /** The component that has rendered with the world in this task. Another in the same render needs one of its own. */
  #borrower: object | undefined;
  #expiry: ReturnType<typeof setTimeout> | undefined;

  private constructor(options: Options) {
    this.options = options;
    this.promise = openWorld(options).then(
      (world) => {
        this.#world = world;
        this.#renew();
        return world;
      },
      (error) => {
        this.error = error;
        this.#renew();
        return undefined;
      },
    );
    spares.add(this);
  }

  /** Returns a world with these options that no other component has, which may still be loading. */
  static borrow(options: Options, borrower: object): SpareWorld {
    const isFree = (each: SpareWorld) => (each.#borrower ?? borrower) === borrower && isSame(each.options, options);
    const spare = [...spares].find(isFree) ?? new SpareWorld(options);
    if (spare.#world) {
      spare.#borrower = borrower;
      spare.#renew();
      queueMicrotask(() => {
        spare.#borrower = undefined;
      });
    }
    return spare;
  }

  /** Makes the world the caller's to dispose of. Returns false if it has expired, or another has claimed it. */
  claim(): boolean {
    clearTimeout(this.#expiry);
    return spares.delete(this);
  }

  #renew(): void {
    clearTimeout(this.#expiry);
    this.#expiry = later(() => this.claim() && this.#world?.dispose(), expiryMs);
  }
}
