// The secondary wasm module of saving, and the instances that it is linked into.
import type { Exports } from '../generated/abi.ts';
import { pages } from '../generated/pages.ts';
import * as secondary from '../generated/secondary-saving.ts';
import { unpack } from '../runtime/load.ts';
import { Memory } from '../runtime/memory.ts';
import { type Linkable, link } from '../runtime/secondary.ts';
import { outOfMemory } from '../validation/errors.ts';
import type { Capture } from './capture.ts';

/** Only the build with this id can read the caches that it writes. */
export const { buildId } = secondary;

const pageSize = 65536;

let unpacked: Uint8Array<ArrayBuffer> | undefined;

/** Unpacks the module, after which it can be linked without waiting. */
export async function prepare(): Promise<void> {
  unpacked ??= await unpack(secondary.default);
}

export function linkSaving(engine: Linkable, call: string): void {
  link(engine, call, 'saving', secondary, () => new Uint8Array(unpacked as Uint8Array));
}

/** Returns a new instance of the engine that goes on from a copy of another's memory, and never steps. */
export async function instanceOver({ core }: Capture, bytes: Uint8Array): Promise<Linkable> {
  const isShared = WebAssembly.Module.imports(core.module).length > 0;
  const imports = isShared ? { env: { memory: new WebAssembly.Memory({ ...pages, shared: true }) } } : undefined;
  const { exports } = await WebAssembly.instantiate(core.module, imports);
  const wasm = exports as unknown as Exports;
  try {
    wasm.memory.grow((bytes.length - wasm.memory.buffer.byteLength) / pageSize);
  } catch {
    throw outOfMemory('World.save');
  }
  new Uint8Array(wasm.memory.buffer).set(bytes);
  const { buildId, unitsPerMetre, limits } = core;
  return {
    ...{ wasm, buildId, unitsPerMetre, limits },
    memory: new Memory(wasm),
    isDisposed: false,
    linked: new Set(),
    enter: () => wasm,
    link: (module) => void new WebAssembly.Instance(module, { '': exports }),
  };
}
