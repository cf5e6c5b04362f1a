// Starts a worker for a world, which is new or loaded.
import type { WorldOptions } from '@engine/core';
import {
  type Core,
  checkObject,
  createCore,
  invalid,
  type Loaded,
  linkReplication,
  loadCore,
  Method,
} from '@engine/core/internal';
import type { LoadOptions } from '@engine/three';
import { attachScene, SceneLoader } from '@engine/three/internal';
import { Replica } from './replica.ts';
import { WorkerWorld } from './world.ts';

/** The options of `createWorkerWorld()`. */
export interface WorkerWorldOptions extends Omit<WorldOptions, 'threads'> {
  /** Where to find `@engine/worker/worker.js`, for a page whose content security policy forbids `blob:` workers. */
  workerUrl?: string | URL;
}

/** The options of `loadWorkerWorld()`. */
export interface WorkerLoadOptions extends Omit<LoadOptions, 'threads'>, Pick<WorkerWorldOptions, 'workerUrl'> {}

function checkWorkerOptions(call: string, options: Pick<WorkerWorldOptions, 'workerUrl'>): void {
  checkObject(call, 'options', options);
  const { workerUrl } = options;
  if (workerUrl !== undefined && typeof workerUrl !== 'string' && typeof workerUrl?.href !== 'string') {
    throw invalid(call, 'workerUrl', 'a URL or a string', workerUrl);
  }
  const { threads = 1 } = options as WorldOptions;
  if (threads !== 1) throw invalid(call, 'threads', '1 in a worker world', threads, 'unsupported');
}

/** `attach` is given if the core has a loaded world, which the worker then gets a copy of. */
async function start(
  call: string,
  core: Core,
  options: WorldOptions,
  url: string | URL | undefined,
  attach?: (world: WorkerWorld) => void,
): Promise<WorkerWorld> {
  await linkReplication(core, call);
  const loaded = attach && { memory: core.memory.u8.slice(), stepCount: core.stepper.stepCount };
  if (loaded) core.wasm.loadDropContacts();
  const method = core.solver === 'xpbd' ? Method.xpbd : Method.softStep;
  const replica = new Replica(core);
  const modules = [core.module, ...core.linked];
  const started = replica.channel.start(
    { modules, world: [method, core.stepper.timestep, core.unitsPerMetre], loaded },
    url,
  );
  let world: WorkerWorld | undefined;
  try {
    world = new WorkerWorld(replica, options);
    attach?.(world);
    await started;
    return world;
  } catch (error) {
    started.catch(() => {});
    world?.dispose();
    replica.channel.dispose();
    throw error;
  }
}

/** Makes a world and a worker for it. It needs no configuration, in a page or in Node. */
export async function createWorkerWorld(options: WorkerWorldOptions = {}): Promise<WorkerWorld> {
  const call = 'createWorkerWorld';
  checkWorkerOptions(call, options);
  const { workerUrl, ...rest } = options;
  return start(call, await createCore(rest), rest, workerUrl);
}

/** Works as `loadWorld()` of `@engine/three` does, and gives the world a worker. It takes a save of any kind of world. */
export async function loadWorkerWorld(
  bytes: Uint8Array | ArrayBuffer,
  options: WorkerLoadOptions = {},
): Promise<WorkerWorld> {
  const call = 'loadWorkerWorld';
  checkWorkerOptions(call, options);
  const { workerUrl, ...rest } = options;
  const loader = new SceneLoader(rest);
  const wrap = (loaded: Loaded) =>
    start(call, loaded.core, loaded.options, workerUrl, (world) => attachScene(world, loader, loaded));
  return loadCore(bytes, loader.coreOptions, wrap, loader.supplyShape);
}
