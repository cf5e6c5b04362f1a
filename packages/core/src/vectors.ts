import { checkObject } from './checks.ts';

/** What a getter fills: a three.js `Vector3`, or any object. */
export interface XYZ {
  x: number;
  y: number;
  z: number;
}

/** What a getter fills: a three.js `Quaternion`, or any object. */
export interface XYZW extends XYZ {
  w: number;
}

/** `{x, y, z}` or `[x, y, z]`. The engine copies it. */
export type Vec3 = Readonly<XYZ> | ArrayLike<number>;

/** `{x, y, z, w}` or `[x, y, z, w]`, of any length but zero. The engine copies and normalises it. */
export type Quat = Readonly<XYZW> | ArrayLike<number>;

export const zero = [0, 0, 0] as const;
export const one = [1, 1, 1] as const;
export const identity = [0, 0, 0, 1] as const;

export function vec3At(numbers: ArrayLike<number>, at: number): XYZ {
  return { x: numbers[at], y: numbers[at + 1], z: numbers[at + 2] };
}

/** The end of a getter: fills `target`, or a new object without one. */
export function giveVec3<T extends XYZ>(call: string, numbers: ArrayLike<number>, at: number, target?: T): T {
  if (target === undefined) return vec3At(numbers, at) as T;
  checkObject(call, 'target', target);
  target.x = numbers[at];
  target.y = numbers[at + 1];
  target.z = numbers[at + 2];
  return target;
}

export function giveQuat<T extends XYZW>(call: string, numbers: ArrayLike<number>, at: number, target?: T): T {
  if (target === undefined) return { x: numbers[at], y: numbers[at + 1], z: numbers[at + 2], w: numbers[at + 3] } as T;
  checkObject(call, 'target', target);
  target.x = numbers[at];
  target.y = numbers[at + 1];
  target.z = numbers[at + 2];
  target.w = numbers[at + 3];
  return target;
}

/** Quicker than `TypedArray.set`, but each use adds milliseconds to V8's optimising, so it is for what queries run. */
export function put(out: Float64Array, at: number, numbers: readonly number[]): void {
  for (let i = 0; i < numbers.length; i++) out[at + i] = numbers[i];
}
