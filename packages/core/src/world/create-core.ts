import { Method } from '../generated/abi.ts';
import { instantiate } from '../runtime/load.ts';
import { linkLazily } from '../runtime/secondary.ts';
import { threadSupport } from '../runtime/thread-support.ts';
import type { WorldOptions } from '../settings/options.ts';
import { checkChoice, checkInteger, checkNumber, checkOptions } from '../validation/checks.ts';
import { EngineError } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import { Core } from './core.ts';

const methods = { 'soft-step': Method.softStep, xpbd: Method.xpbd };

const worldKeys = new Set<keyof WorldOptions>([
  'gravity',
  'timestep',
  'substeps',
  'maxStepsPerFrame',
  'solver',
  'sleep',
  'impactThreshold',
  'bounds',
  'unitsPerMetre',
  'threads',
  'wasm',
]);

/**
 * Checks the options that are needed before a world exists, and loads the engine. World's constructor applies the rest.
 */
export async function createCore(options: WorldOptions, call = 'createWorld'): Promise<Core> {
  checkOptions(call, 'options', options, worldKeys);
  const { timestep = 1 / 60, unitsPerMetre = 1, solver = 'soft-step', threads = 1 } = options;
  checkNumber(call, 'timestep', timestep, limits.timestep);
  checkNumber(call, 'unitsPerMetre', unitsPerMetre, limits.unitsPerMetre);
  const method = methods[checkChoice(call, 'solver', solver, methods)];
  const wantsThreads = checkInteger(call, 'threads', threads, range(1, Infinity)) > 1;
  if (wantsThreads && !threadSupport.createThreadPool) {
    throw new EngineError('unsupported', `${call}: threads is ${threads}, which needs import '@engine/core/threads'.`);
  }
  const threadPool = wantsThreads ? await threadSupport.createThreadPool?.(options.wasm, threads) : undefined;
  const wasm = threadPool?.wasm ?? (await instantiate(options.wasm));
  const core = new Core(wasm, method, timestep, unitsPerMetre, threadPool);
  try {
    if (method === Method.xpbd) await linkLazily(core, call, 'XPBD', () => import('../generated/secondary-xpbd.ts'));
  } catch (error) {
    core.dispose();
    throw error;
  }
  return core;
}
