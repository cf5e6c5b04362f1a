// The code of cloth and fluid is a secondary wasm module, which runs on the memory and the table of a world's own
// instance. It is compiled when it is first needed, and linked into each world that needs it. scripts/lib/split.mjs
// makes it.
import { EngineError } from '@engine/core';
import { type Core, fromBase64 } from '@engine/core/internal';
import { buildId, memoryFlagsAt, splitPrefix } from './generated/link.ts';
import base64 from './generated/secondary.ts';
import { gunzip } from './gunzip.ts';

/** The flag, in the limits of an imported memory, that says that it is shared. */
const sharedFlag = 2;

/** The compiled module, by whether it imports a shared memory. */
const modules = new Map<boolean, WebAssembly.Module>();
const linked = new WeakSet<Core>();

function moduleFor(isShared: boolean): WebAssembly.Module {
  let module = modules.get(isShared);
  if (!module) {
    const bytes = gunzip(fromBase64(base64));
    if (isShared) bytes[memoryFlagsAt] |= sharedFlag;
    module = new WebAssembly.Module(bytes);
    modules.set(isShared, module);
  }
  return module;
}

/** Gives a world the code of cloth and fluid, unless it has it. No export of theirs may be called before this. */
export function linkParticles(core: Core, call: string): void {
  if (linked.has(core)) return;
  // An engine without such exports is the whole one, @engine/particles/engine.wasm.
  const exported = Object.keys(core.wasm).find((name) => name.startsWith(splitPrefix));
  if (exported) {
    const coreBuildId = exported.slice(splitPrefix.length, splitPrefix.length + buildId.length);
    if (coreBuildId !== buildId) {
      const builds = `the world's wasm is from build ${coreBuildId}, but @engine/particles is from build ${buildId}`;
      const advice = 'Install both packages from one release, and renew any copy of the wasm that you serve';
      throw new EngineError('load-failed', `${call}: ${builds}. ${advice}.`);
    }
    try {
      core.link(moduleFor(core.memory.isShared));
    } catch (cause) {
      const advice = "Where wasm may not be compiled, give @engine/particles/engine.wasm as the world's 'wasm'";
      const message = `${call}: could not load the wasm of cloth and fluid (${cause}). ${advice}.`;
      throw new EngineError('load-failed', message, { cause });
    }
  }
  linked.add(core);
}
