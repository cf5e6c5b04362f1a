import { pages } from '../generated/pages.ts';

/** A memory of 128 MB still holds a world of some tens of thousands of bodies. */
const fewestPages = 2048;

/**
 * Returns a memory for the threaded build, or undefined if the host gives none. A shared memory reserves its whole
 * maximum at once, which a phone may refuse, so each refusal halves the maximum.
 */
export function createSharedMemory(): WebAssembly.Memory | undefined {
  for (let maximum: number = pages.maximum; maximum >= fewestPages; maximum /= 2) {
    try {
      return new WebAssembly.Memory({ initial: pages.initial, maximum, shared: true });
    } catch {
      // The next round asks for less.
    }
  }
  return undefined;
}
