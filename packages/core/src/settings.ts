import { checkChoice, checkInteger, checkNumber, checkOptions } from './checks.ts';
import { Core } from './core.ts';
import { EngineError } from './errors.ts';
import { Method } from './generated/abi.ts';
import { limits, type Range, range } from './limits.ts';
import { instantiate, threadSupport, type WasmSource } from './load.ts';
import type { Vec3 } from './vectors.ts';

/** An island sleeps once all its bodies have been this slow for this long. */
export interface SleepOptions {
  /** 0.05 m/s by default. */
  linearSpeed?: number;
  /** In rad/s. By default, turning is judged by the speed of the body's farthest point. */
  angularSpeed?: number;
  /** 0.5 by default. */
  seconds?: number;
}

/** The options of `createWorld()`. */
export interface WorldOptions {
  /** 9.81 m/s² downward by default. */
  gravity?: Vec3;
  /** The length of a step, in seconds: 1/60 by default. */
  timestep?: number;
  /** The solver's passes in each step: 4 by default, or 12 under XPBD, and at most 256. More make stacks stiffer. */
  substeps?: number;
  /** The most steps that one `update()` runs: 8 by default. */
  maxStepsPerFrame?: number;
  /** `'soft-step'` by default. Under `'xpbd'` joints give less under load, and a step takes longer. */
  solver?: 'soft-step' | 'xpbd';
  /** False keeps every body awake. */
  sleep?: boolean | SleepOptions;
  /**
   * How many of your units make a metre: 1 by default, 100 for a scene in centimetres. Every length that goes in or
   * comes out is then in those units, also within speeds, forces, densities and inertias. Defaults and limits follow.
   */
  unitsPerMetre?: number;
  /**
   * How many threads share a step, counting the caller's: 1 by default, and never more than 8 or than there are cores.
   * More than 1 needs `import '@engine/core/threads'`, and in a browser a cross-origin-isolated page. No result changes.
   */
  threads?: number;
  /** Where to find `@engine/core/engine.wasm`, or with threads `engine-threads.wasm`, instead of the embedded copy. */
  wasm?: WasmSource;
}

/** In m/s². */
export const earthGravity = 9.81;

const methods = { 'soft-step': Method.softStep, xpbd: Method.xpbd };

/** XPBD carries nothing from one substep to the next, so it needs more of them. */
export const defaultSubsteps = { 'soft-step': 4, xpbd: 12 };

const worldKeys = new Set<keyof WorldOptions>([
  'gravity',
  'timestep',
  'substeps',
  'maxStepsPerFrame',
  'solver',
  'sleep',
  'unitsPerMetre',
  'threads',
  'wasm',
]);
const sleepKeys = new Set<keyof SleepOptions>(['linearSpeed', 'angularSpeed', 'seconds']);

/** Checks what must be known before there is a world, and loads the engine. World's constructor takes the rest. */
export async function createCore(options: WorldOptions): Promise<Core> {
  const call = 'createWorld';
  checkOptions(call, 'options', options, worldKeys);
  const { timestep = 1 / 60, unitsPerMetre = 1, solver = 'soft-step', threads = 1 } = options;
  checkNumber(call, 'timestep', timestep, limits.timestep);
  checkNumber(call, 'unitsPerMetre', unitsPerMetre, limits.unitsPerMetre);
  const method = methods[checkChoice(call, 'solver', solver, methods)];
  const wantsThreads = checkInteger(call, 'threads', threads, range(1, Infinity)) > 1;
  if (wantsThreads && !threadSupport.startCrew) {
    throw new EngineError('unsupported', `${call}: threads is ${threads}, which needs import '@engine/core/threads'.`);
  }
  const crew = wantsThreads ? await threadSupport.startCrew?.(options.wasm, threads) : undefined;
  return new Core(crew?.wasm ?? (await instantiate(options.wasm)), method, timestep, unitsPerMetre, crew);
}

export function applySleep(core: Core, call: string, sleep: boolean | SleepOptions): void {
  const wasm = core.enter(call);
  const options = typeof sleep === 'boolean' ? {} : sleep;
  checkOptions(call, 'sleep', options, sleepKeys);
  const byDefault = -1;
  const read = (key: keyof SleepOptions, allowed: Range): number =>
    options[key] === undefined ? byDefault : checkNumber(call, `sleep.${key}`, options[key], allowed);
  wasm.worldSetSleep(
    sleep !== false,
    read('linearSpeed', core.limits.sleepSpeed),
    read('angularSpeed', limits.nonNegative),
    read('seconds', limits.nonNegative),
  );
}
