import type { Quat, Vec3 } from '@engine/three';
import { Euler, type EulerOrder, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import type { Options } from './compare.ts';
import { invalid } from './errors.ts';

/** Where something is in its parent's space, as for any object in Fiber. `rotation-x` and the like give one component. */
export interface Placement extends Partial<Record<`${'position' | 'rotation' | 'scale'}-${'x' | 'y' | 'z'}`, number>> {
  /** The position in metres. The default is the parent's origin. */
  position?: Vec3;
  /** Euler angles in radians, or a quaternion. The default is no rotation. */
  rotation?: Euler | readonly [x: number, y: number, z: number, order: EulerOrder] | Vec3 | Quat;
  /** The rotation as a quaternion, which takes the place of `rotation`. */
  quaternion?: Quat;
  /** The scale, 1 by default. */
  scale?: number | Vec3;
}

export const isPlacementKey = (key: string): boolean =>
  key === 'position' || key === 'rotation' || key === 'quaternion' || key === 'scale';

/** A position, a rotation and a scale. An Object3D is one. */
export interface Pose {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
}

export const createPose = (): Pose => ({ position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() });

type Components = Partial<Record<0 | 1 | 2 | 3 | 'x' | 'y' | 'z' | 'w' | 'length' | 'order', number>>;

export function readVector(call: string, name: string, value: unknown, target: Vector3): Vector3 {
  const v = (value ?? {}) as Components;
  const { x, y, z } = v.length === 3 ? { x: v[0], y: v[1], z: v[2] } : v;
  if (Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z))
    return target.set(x as number, y as number, z as number);
  throw invalid(call, name, 'three finite numbers', value);
}

export function readQuaternion(call: string, name: string, value: unknown, target: Quaternion): void {
  const v = (value ?? {}) as Components;
  const numbers = v.length === 4 ? [v[0], v[1], v[2], v[3]] : [v.x, v.y, v.z, v.w];
  if (!numbers.every(Number.isFinite) || !numbers.some(Boolean)) throw invalid(call, name, 'a quaternion', value);
  target.fromArray(numbers as number[]).normalize();
}

const euler = new Euler();
const vector = new Vector3();

function readRotation(call: string, value: unknown, target: Quaternion): void {
  const v = (value ?? {}) as Components;
  const last: unknown = v[3] ?? v.w ?? v.order;
  if (typeof last === 'number') {
    readQuaternion(call, 'rotation', value, target);
    return;
  }
  readVector(call, 'rotation', v.length === 4 ? [v[0], v[1], v[2]] : value, vector);
  target.setFromEuler(euler.setFromVector3(vector, (last as EulerOrder | undefined) ?? 'XYZ'));
}

/** Matches a prop such as `position-y`. */
export const componentProp = /^(position|rotation|scale)-([xyz])$/;

/** Returns a position, a rotation or a scale with one of its components replaced. Whatever is wrong is left to `place()`. */
export function withComponent(name: string, whole: unknown, axis: string, component: unknown): unknown[] {
  const given = whole ?? (name === 'scale' ? 1 : 0);
  const { x, y, z, order } = given as Components;
  const list = typeof given === 'number' ? [given, given, given] : Array.isArray(given) ? [...given] : [x, y, z];
  if (order !== undefined) list.push(order);
  list['xyz'.indexOf(axis)] = component;
  return list;
}

/** Writes a placement to `target`. If `keys` is given, only those parts are written. */
export function place(call: string, placement: Options, target: Pose, keys?: readonly string[]): Pose {
  const { position, rotation, quaternion, scale = 1 } = placement;
  if (!keys || keys.includes('position')) {
    if (position === undefined) target.position.setScalar(0);
    else readVector(call, 'position', position, target.position);
  }
  if (!keys || keys.includes('rotation') || keys.includes('quaternion')) {
    if (quaternion !== undefined) readQuaternion(call, 'quaternion', quaternion, target.quaternion);
    else if (rotation !== undefined) readRotation(call, rotation, target.quaternion);
    else target.quaternion.identity();
  }
  if (!keys || keys.includes('scale')) {
    if (Number.isFinite(scale)) target.scale.setScalar(scale as number);
    else readVector(call, 'scale', scale, target.scale);
  }
  return target;
}

const matrix = new Matrix4();
const unscaled = new Vector3(1, 1, 1);

/** Returns an object's world matrix as it is now, which may be ahead of the last frame's. */
export function worldMatrixOf(object: Object3D | null): Matrix4 {
  object?.updateWorldMatrix(true, false);
  return object?.matrixWorld ?? new Matrix4();
}

/** Takes a pose from the space of `parent` to the space that it leads to. The scale keeps its signs, and may be zero. */
export function transformed({ position, quaternion, scale }: Pose, parent: Matrix4): Pose {
  const result = createPose();
  matrix.compose(position, quaternion, unscaled).premultiply(parent);
  matrix.decompose(result.position, result.quaternion, result.scale);
  result.quaternion.normalize();
  result.scale.multiply(scale);
  return result;
}
