import { ArgumentRecord } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import type { WasmSource } from '../runtime/load.ts';
import { checkNumber, checkOptions, checkVec3 } from '../validation/checks.ts';
import { invalid } from '../validation/errors.ts';
import { limits, type Range, range } from '../validation/limits.ts';
import type { Vec3 } from '../validation/vectors.ts';

/**
 * The thresholds for sleep. An island falls asleep once all its bodies have been at rest for `seconds`. By default a
 * body is at rest only in equilibrium. If you give either speed, the speeds alone decide.
 */
export interface SleepOptions {
  /** The linear speed below which a body is at rest. Characters and particles use 0.05 m/s by default. */
  linearSpeed?: number;
  /**
   * The angular speed below which a body is at rest, in rad/s. By default, rotation is judged by the linear speed of
   * the body's farthest point.
   */
  angularSpeed?: number;
  /** The time for which an island must be at rest, in seconds. The default is 0.5. */
  seconds?: number;
}

/** The options of `createWorld()`. */
export interface WorldOptions {
  /** The acceleration of gravity. The default is 9.81 m/s² along -y. */
  gravity?: Vec3;
  /** The length of a step in seconds. The default is 1/60. */
  timestep?: number;
  /**
   * The least number of solver substeps in each step, up to 256. An island with a tall stack or a heavy load takes more.
   * The default is 4, or 12 under XPBD.
   */
  substeps?: number;
  /** The largest number of steps that one `update()` runs. The default is 8. */
  maxStepsPerFrame?: number;
  /** The solver, `'soft-step'` by default. `'xpbd'` is slower and less exact, and is for matching other programs. */
  solver?: 'soft-step' | 'xpbd';
  /** Whether bodies fall asleep, or the thresholds at which they do. The default is true. */
  sleep?: boolean | SleepOptions;
  /**
   * A box in world space, such as a Box3, whose sides may be at infinity. A moving body whose centre of mass leaves it is
   * disabled, with an `outOfBounds` event. By default there is none.
   */
  bounds?: { min: Vec3; max: Vec3 };
  /** The closing speed above which a blow is an `impact` event. The default is 1 m/s, which is a fall of 5 cm. */
  impactThreshold?: number;
  /**
   * The number of your units in a metre: 1 by default, or 100 for a scene in centimetres. Every length that goes in or
   * comes out is then in those units, including lengths within speeds, forces, densities and inertias. The defaults and
   * limits are scaled to match.
   */
  unitsPerMetre?: number;
  /**
   * The number of threads that share a step, including the caller's. The default is 1, and a world uses at most 8 and
   * at most one for each core. More than 1 needs `import '@engine/core/threads'`, and in a browser a
   * cross-origin-isolated page. The results are the same for any number.
   */
  threads?: number;
  /**
   * The source of `@engine/core/engine.wasm`, or of `engine-threads.wasm` with threads. The default is the embedded
   * copy.
   */
  wasm?: WasmSource;
}

/** The Earth's gravity, in m/s². */
export const earthGravity = 9.81;

/** XPBD carries nothing over from one substep to the next, so it needs more substeps. */
export const defaultSubsteps = { 'soft-step': 4, xpbd: 12 };

const sleepKeys = new Set<keyof SleepOptions>(['linearSpeed', 'angularSpeed', 'seconds']);

export function applySleep(core: EngineInstance, call: string, sleep: boolean | SleepOptions): void {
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

/** The last key is that of a three.js Box3. */
const boundsKeys: ReadonlySet<string> = new Set(['min', 'max', 'isBox3']);

export function applyBounds(core: EngineInstance, call: string, bounds: NonNullable<WorldOptions['bounds']>): void {
  checkOptions(call, 'bounds', bounds, boundsKeys);
  const anywhere = range(-Infinity, Infinity);
  const min = checkVec3(call, 'bounds.min', bounds.min, anywhere);
  const max = checkVec3(call, 'bounds.max', bounds.max, anywhere);
  if (min.some((low, axis) => low >= max[axis]))
    throw invalid(call, 'bounds.max', 'above bounds.min on every axis', max);
  core.memory.argumentBuffer.set(min, ArgumentRecord.vector);
  core.memory.argumentBuffer.set(max, ArgumentRecord.point);
  core.enter(call).worldSetBounds();
}
