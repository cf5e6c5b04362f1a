// Code that most programs never run is in secondary wasm modules, which run on the memory and the table of a world's
// own instance. Each is compiled when it is first needed, and linked into every world that needs it.
// scripts/lib/split.mjs makes them.
import type { Exports } from '../generated/abi.ts';
import { EngineError } from '../validation/errors.ts';
import type { EngineInstance } from './instance.ts';
import { unpack } from './load.ts';

/** The exports of the file in which the build embeds a secondary module. */
export interface Secondary {
  /** The module, gzipped and then encoded as Base64. */
  readonly default: string;
  readonly buildId: string;
  /** The offset of the flags with which the module imports its memory. */
  readonly memoryFlagsAt: number;
}

/** An instance that can take secondary modules. */
export interface Linkable extends EngineInstance {
  /** The build that the instance was split from. It is undefined for the whole engine, which lacks nothing. */
  readonly buildId: string | undefined;
  readonly linked: ReadonlySet<WebAssembly.Module>;
  link(secondary: WebAssembly.Module): void;
}

const splitPrefix = '_split_';

/** The flag, in the limits of an imported memory, that says that it is shared. */
const sharedFlag = 2;

/** The compiled forms of each secondary module: first for a memory that is not shared, and then for one that is. */
const compiled = new WeakMap<Secondary, WebAssembly.Module[]>();

const moduleOf = (instance: Linkable, secondary: Secondary): WebAssembly.Module | undefined =>
  compiled.get(secondary)?.[Number(instance.memory.isShared)];

export const buildIdOf = (wasm: Exports): string | undefined =>
  Object.keys(wasm)
    .find((name) => name.startsWith(splitPrefix))
    ?.slice(splitPrefix.length);

function linkFailure(call: string, subject: string, cause: unknown): EngineError {
  const advice = "Where wasm may not be compiled, give @engine/particles/engine.wasm as the world's 'wasm'";
  const message = `${call}: could not load the wasm of ${subject} (${cause}). ${advice}.`;
  return new EngineError('load-failed', message, { cause });
}

/**
 * Gives a world a secondary module, unless it has its code. `subject` names the code in errors. `unpacked` returns the
 * module's bytes, and is called only if they have yet to be compiled.
 */
export function link(
  instance: Linkable,
  call: string,
  subject: string,
  secondary: Secondary,
  unpacked: () => Uint8Array<ArrayBuffer>,
): void {
  if (instance.buildId === undefined) return;
  if (instance.buildId !== secondary.buildId) {
    const builds = `the world's wasm is from build ${instance.buildId}, but that of ${subject} is from build ${secondary.buildId}`;
    const advice = 'Install every package from one release, and renew any copy of the wasm that you serve';
    throw new EngineError('load-failed', `${call}: ${builds}. ${advice}.`);
  }
  try {
    let module = moduleOf(instance, secondary);
    if (!module) {
      const { isShared } = instance.memory;
      const bytes = unpacked();
      if (isShared) bytes[secondary.memoryFlagsAt] |= sharedFlag;
      module = new WebAssembly.Module(bytes);
      const forms = compiled.get(secondary) ?? [];
      forms[Number(isShared)] = module;
      compiled.set(secondary, forms);
    }
    if (!instance.linked.has(module)) instance.link(module);
  } catch (cause) {
    throw linkFailure(call, subject, cause);
  }
}

/** Works as `link()` does, for a module that is imported when it is first needed. */
export async function linkLazily(
  instance: Linkable,
  call: string,
  subject: string,
  load: () => Promise<Secondary>,
): Promise<void> {
  if (instance.buildId === undefined) return;
  const secondary = await load().catch((cause) => {
    throw linkFailure(call, subject, cause);
  });
  instance.enter(call);
  const bytes = moduleOf(instance, secondary) ? undefined : await unpack(secondary.default);
  instance.enter(call);
  link(instance, call, subject, secondary, () => bytes as Uint8Array<ArrayBuffer>);
}

/** Gives a world the code that writes and applies a replica's updates. */
export const linkReplication = (instance: Linkable, call: string): Promise<void> =>
  linkLazily(instance, call, 'a worker world', () => import('../generated/secondary-replication.ts'));
