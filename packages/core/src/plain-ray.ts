// Games cast thousands of rays a frame, and the engine answers one in less time than the usual checks take until V8
// has optimised them. So a ray that is plainly in order goes by this short way, and any other by the way that can tell
// what is wrong with it.
import type { Core } from './core.ts';
import { ExchangeRecord, QueryRecord, RayRecord } from './generated/abi.ts';
import type { QueryOptions } from './queries.ts';
import type { Vec3 } from './vectors.ts';

export const originAt = ExchangeRecord.query + QueryRecord.ray + RayRecord.origin;
export const directionAt = ExchangeRecord.query + QueryRecord.ray + RayRecord.direction;
const maxDistanceAt = ExchangeRecord.query + QueryRecord.maxDistance;

/** The number of hits, with the closest in the exchange; or -1 if the ray has a filter or something is amiss. */
export function castPlainRay(core: Core, origin: Vec3, direction: Vec3, options: QueryOptions): number {
  if (core.isDisposed || !origin || !direction || options?.constructor !== Object) return -1;
  for (const key in options) if (key !== 'maxDistance') return -1;
  const { maxDistance = Infinity } = options;
  if (typeof maxDistance !== 'number' || !(maxDistance >= 0)) return -1;
  const out = core.memory.exchange;
  out[maxDistanceAt] = maxDistance;
  if (!copy(origin, out, originAt) || !copy(direction, out, directionAt)) return -1;
  return core.wasm.queryPlainRay(core.limits.coordinate.max);
}

/** The engine looks at the numbers themselves. */
function copy(value: Vec3, out: Float64Array, at: number): boolean {
  const vector = value as { x?: unknown; y?: unknown; z?: unknown; length?: unknown; [index: number]: unknown };
  // The two forms stay apart up to the store, or their numbers would be boxed.
  if (vector.length === 3) {
    const { 0: x, 1: y, 2: z } = vector;
    if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
    out[at] = x;
    out[at + 1] = y;
    out[at + 2] = z;
    return true;
  }
  const { x, y, z } = vector;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = z;
  return true;
}
