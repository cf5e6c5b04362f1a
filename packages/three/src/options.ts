import type { BodyOptions, Shape } from '@engine/core';
import {
  type BodySpec,
  bodyKeys,
  type Core,
  checkQuat,
  checkScale,
  checkVec3,
  invalid,
  isShape,
  parseBody,
} from '@engine/core/internal';
import { Matrix4 } from 'three';
import type { Fit, Fitting } from './fit.ts';
import { Pose } from './transform.ts';

/**
 * A body's options, less what its object tells: its position, its rotation and its scale. `offset`, `rotation` and
 * `scale` adjust the shape within the object.
 */
export interface ObjectOptions extends Omit<BodyOptions, 'shape' | 'position' | 'quaternion'> {
  /** `'auto'` by default, or none if there are `colliders`. A Shape is in the object's own space, and scales with it. */
  shape?: Fit | Shape;
}

export const objectKeys: ReadonlySet<string> = new Set(
  [...bodyKeys].filter((key) => key !== 'position' && key !== 'quaternion'),
);

const fits: readonly unknown[] = ['auto', 'box', 'sphere', 'capsule', 'cylinder', 'cone', 'hull'] satisfies Fit[];

/** `options` has no unknown keys. `uneven` tells whether the body's scale differs between its axes. */
export function specOf(core: Core, call: string, options: ObjectOptions, fitting: Fitting, uneven: boolean): BodySpec {
  const { colliders, shape = colliders ? undefined : 'auto', offset, rotation, scale, ...rest } = options;
  if (shape === undefined) {
    if (scale !== undefined) throw invalid(call, 'shape', 'given along with scale', shape);
    return parseBody(core, call, { ...rest, colliders, offset, rotation });
  }
  if (!isShape(shape) && !fits.includes(shape)) {
    throw invalid(call, 'shape', `a shape or one of '${fits.join("', '")}'`, shape);
  }
  if (colliders !== undefined && !Array.isArray(colliders)) throw invalid(call, 'colliders', 'an array', colliders);

  const pose = new Pose();
  if (offset !== undefined) pose.position.fromArray(checkVec3(call, 'offset', offset, core.limits.offset));
  if (rotation !== undefined) pose.quaternion.fromArray(checkQuat(call, 'rotation', rotation));
  if (scale !== undefined) pose.scale.fromArray(checkScale(call, 'scale', scale));
  const own = isShape(shape)
    ? [{ shape, offset, rotation, scale }]
    : fitting.colliders(shape, uneven, pose.toMatrix(new Matrix4()));
  return parseBody(core, call, { ...rest, colliders: [...own, ...(colliders ?? [])] });
}
