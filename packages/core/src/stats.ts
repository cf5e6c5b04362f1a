import type { Core } from './core.ts';

/** Figures about a world, each worked out when it is read. */
export interface Stats {
  /** Pairs of bodies that touch or nearly touch, awake or asleep. */
  readonly contacts: number;
  /** Groups of bodies that sleep and wake as one. Reading this visits every body. */
  readonly islands: number;
  /** The size of the world's wasm memory, which never shrinks. */
  readonly memoryBytes: number;
  /** By the last `update()` or `sync()`. Always 0 in a world with no scene. */
  readonly matricesWritten: number;
  /**
   * The milliseconds that each stage took in the last step taken while `World.profiling` was on. The stages and their
   * names may change with any release.
   */
  readonly stageMs: Readonly<Record<string, number>>;
}

export function statsOf(core: Core): Stats {
  const call = 'World.stats';
  return {
    get contacts() {
      return core.enter(call).worldContactCount();
    },
    get islands() {
      return core.enter(call).worldIslandCount();
    },
    get memoryBytes() {
      core.enter(call);
      return core.memory.byteLength;
    },
    get matricesWritten() {
      return core.matricesWritten;
    },
    stageMs: core.stepper.stageMs,
  };
}
