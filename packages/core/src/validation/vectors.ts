import { checkObject } from './checks.ts';

/** A vector that a getter fills: a three.js `Vector3`, or any other object. */
export interface XYZ {
  /** The x component. */
  x: number;
  /** The y component. */
  y: number;
  /** The z component. */
  z: number;
}

/** A quaternion that a getter fills: a three.js `Quaternion`, or any other object. */
export interface XYZW extends XYZ {
  /** The scalar component. */
  w: number;
}

/** A vector argument, as `{x, y, z}` or `[x, y, z]`. The engine copies it. */
export type Vec3 = Readonly<XYZ> | ArrayLike<number>;

/** A quaternion argument, as `{x, y, z, w}` or `[x, y, z, w]`, of any length but zero. The engine normalises a copy. */
export type Quat = Readonly<XYZW> | ArrayLike<number>;

/** An array that a getter fills with the numbers of many vectors or quaternions, one after another. */
export type FloatArray = Float32Array | Float64Array;

export const zero = [0, 0, 0] as const;
export const one = [1, 1, 1] as const;
export const identity = [0, 0, 0, 1] as const;

export function vec3At(numbers: ArrayLike<number>, at: number): XYZ {
  return { x: numbers[at], y: numbers[at + 1], z: numbers[at + 2] };
}

/**
 * Copies the vector at `numbers[at]` to `target`, or to a new object if there is no target, and returns that object.
 */
export function returnVec3<T extends XYZ>(call: string, numbers: ArrayLike<number>, at: number, target?: T): T {
  if (target === undefined) return vec3At(numbers, at) as T;
  checkObject(call, 'target', target);
  target.x = numbers[at];
  target.y = numbers[at + 1];
  target.z = numbers[at + 2];
  return target;
}

/**
 * Copies the quaternion at `numbers[at]` to `target`, or to a new object if there is no target, and returns that
 * object.
 */
export function returnQuat<T extends XYZW>(call: string, numbers: ArrayLike<number>, at: number, target?: T): T {
  if (target === undefined) return { x: numbers[at], y: numbers[at + 1], z: numbers[at + 2], w: numbers[at + 3] } as T;
  checkObject(call, 'target', target);
  target.x = numbers[at];
  target.y = numbers[at + 1];
  target.z = numbers[at + 2];
  target.w = numbers[at + 3];
  return target;
}

/** Copies a vector to `out[at]` onward. It has no loop, so it is quick even before V8 has compiled it. */
export function putVec3(out: Float64Array, at: number, vector: ArrayLike<number>): void {
  out[at] = vector[0];
  out[at + 1] = vector[1];
  out[at + 2] = vector[2];
}

export function putQuat(out: Float64Array, at: number, quaternion: ArrayLike<number>): void {
  putVec3(out, at, quaternion);
  out[at + 3] = quaternion[3];
}

/**
 * Copies a few numbers to `out[at]` onward. It is quicker than `TypedArray.set`, but each call site adds milliseconds
 * to V8's optimisation, so only code that queries run uses it.
 */
export function put(out: Float64Array, at: number, numbers: readonly number[]): void {
  for (let i = 0; i < numbers.length; i++) out[at + i] = numbers[i];
}
