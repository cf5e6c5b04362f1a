// The surface indices of a mesh or a heightfield, which pick each triangle's material from a collider's `surfaces`.
import type { EngineInstance } from '../runtime/instance.ts';
import { invalid, isList, outOfMemory } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';

/** Returns a checked copy of `count` surface indices, if any are given. `unit` names what each belongs to. */
export function checkSurfaceIndices(
  call: string,
  value: unknown,
  count: number,
  unit: string,
): Uint16Array | undefined {
  if (value === undefined) return undefined;
  if (!isList(value)) throw invalid(call, 'surfaceIndices', 'an array of numbers', value);
  if (value.length !== count)
    throw invalid(call, 'surfaceIndices.length', `${count}, one for each ${unit}`, value.length);
  const indices = new Uint16Array(count);
  for (let i = 0; i < count; i++) {
    const index = value[i];
    if (typeof index === 'number') indices[i] = index;
    if (indices[i] !== index) {
      throw invalid(call, `surfaceIndices[${i}]`, `a whole number from 0 to ${limits.surfaces - 1}`, index);
    }
  }
  return indices;
}

/** Gives a geometry that has just been compiled its surface indices, and returns it. On failure it is released. */
export function withSurfaceIndices(
  { memory, wasm }: EngineInstance,
  call: string,
  geometryIndex: number,
  indices: Uint16Array | undefined,
): number {
  if (!indices) return geometryIndex;
  try {
    memory.borrow(call, indices.byteLength, (address) => {
      new Uint16Array(memory.u8.buffer, address, indices.length).set(indices);
      if (!wasm.geometrySetSurfaces(geometryIndex, address, indices.length)) throw outOfMemory(call);
    });
  } catch (error) {
    wasm.geometryRelease(geometryIndex);
    throw error;
  }
  return geometryIndex;
}
