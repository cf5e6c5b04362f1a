// Lays a file's caches over the world that its scene builds. native/saving/caches.h describes them, and checks them.
import { CacheFault } from '../generated/abi.ts';
import { outOfMemory } from '../validation/errors.ts';
import type { Core } from '../world/core.ts';
import { bytesOf, call, damaged } from './file.ts';
import { withArrays } from './particle-system.ts';

/** The caches enter the engine in pieces of this many words, which stay in the processor's cache. */
const pieceLength = 16384;
const planCount = 4;

/** Returns the number of words in the plans, each of which is a limit, a count and that many indices. */
function lengthOfPlans(words: Uint32Array): number {
  let length = 0;
  for (let plan = 0; plan < planCount; plan++) length += 2 + words[length + 1];
  if (length <= words.length) return length;
  throw faultOf(CacheFault.layout);
}

function faultOf(fault: number): Error {
  const part = Object.entries(CacheFault).find(([, value]) => value === fault)?.[0];
  return damaged(`its caches are not valid (${part}). To load the scene without them, pass exact: false`);
}

/** Stops at the first piece from which the engine takes nothing. The check that follows then finds a fault. */
function readSections({ wasm, memory }: Core, words: Uint32Array): void {
  memory.borrow(call, 4 * pieceLength, (address) => {
    for (let at = 0, taken = 1; at < words.length && taken > 0; at += taken) {
      const piece = words.subarray(at, at + pieceLength);
      memory.u8.set(bytesOf(piece), address);
      taken = wasm.loadCaches(address, piece.length, words.length - at);
    }
  });
}

export function withCaches<T>(core: Core, caches: Uint8Array, buildScene: () => T): T {
  const { wasm } = core;
  if (caches.length % 4 !== 0) throw damaged('its caches are cut off');
  const words = new Uint32Array(caches.buffer, caches.byteOffset, caches.length / 4);
  const plans = words.subarray(0, lengthOfPlans(words));
  const failures = wasm.memoryFailureCount();
  const check = (fault: number): void => {
    if (wasm.memoryFailureCount() !== failures) throw outOfMemory(call);
    if (fault !== CacheFault.none) throw faultOf(fault);
  };
  return withArrays(core, call, [plans], ([address]) => {
    check(wasm.loadPlan(address, plans.length, words.length));
    const built = buildScene();
    readSections(core, words.subarray(plans.length));
    check(wasm.loadCheck(address, plans.length, words.length));
    return built;
  });
}
