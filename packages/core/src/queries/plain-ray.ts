// The fast path of `castRay()` and `castRayAny()`. Games cast thousands of rays a frame, and checking each and writing it
// to the argument buffer adds a quarter to its time. So a ray with well-formed arguments and the commonest options goes
// to the engine as parameters. Any other takes the general path, which can report what is wrong.
import { Body } from '../bodies/body.ts';
import { type Vec3, vec3At, type XYZ } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import type { QueryArguments } from './arguments.ts';
import type { QueryOptions } from './options.ts';

type AnyVec3 = XYZ & ArrayLike<number>;

/**
 * Returns 1 on a hit, which is left in the argument buffer unless the ray `takesAny`. Returns 0 on a miss, and -1 if the
 * ray needs the general path. The engine checks the numbers' ranges.
 */
export function castPlainRay(
  core: Core,
  writer: QueryArguments,
  call: string,
  origin: Vec3,
  direction: Vec3,
  options: QueryOptions | undefined,
  takesAny: boolean,
): number {
  if (core.isDisposed || !origin || !direction) return -1;
  let maxDistance = Infinity;
  let excludedCount = 0;
  let hasLayers = 0;
  if (options !== undefined) {
    if (options?.constructor !== Object) return -1;
    for (const key in options) if (key !== 'maxDistance' && key !== 'exclude' && key !== 'collidesWith') return -1;
    // V8 boxes a number that it reads where it has also seen the property missing.
    if ('maxDistance' in options) {
      const given = options.maxDistance;
      if (typeof given !== 'number' || !(given >= 0)) return -1;
      maxDistance = given;
    }
    const { exclude, collidesWith } = options;
    if (exclude !== undefined) {
      // Other iterables may not be read a second time, as the general path would.
      if (!(exclude instanceof Body || Array.isArray(exclude))) return -1;
      excludedCount = writer.writeExcluded(call, exclude);
    }
    if (collidesWith !== undefined) {
      writer.writeLayers(call, collidesWith);
      hasLayers = 1;
    }
  }
  const { x, y, z } = (origin as AnyVec3).length === 3 ? vec3At(origin as AnyVec3, 0) : (origin as AnyVec3);
  const {
    x: dx,
    y: dy,
    z: dz,
  } = (direction as AnyVec3).length === 3 ? vec3At(direction as AnyVec3, 0) : (direction as AnyVec3);
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return -1;
  if (typeof dx !== 'number' || typeof dy !== 'number' || typeof dz !== 'number') return -1;
  const farthest = core.limits.coordinate.max;
  return core.wasm.queryPlainRay(
    x,
    y,
    z,
    dx,
    dy,
    dz,
    maxDistance,
    farthest,
    excludedCount,
    hasLayers,
    takesAny ? 1 : 0,
  );
}
