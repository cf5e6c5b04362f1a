import type { BodyOptions, Shape } from '@engine/core';
import {
  type BodySpec,
  bodyKeys,
  type Core,
  checkOptions,
  checkQuat,
  checkScale,
  checkVec3,
  invalid,
  isShape,
  parseBody,
  type Triple,
} from '@engine/core/internal';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { checkSelection, type MeshSelection } from '../scene/scene-graph.ts';
import { Pose } from '../scene/transform.ts';
import { type Fit, ShapeFitter } from './shape-fitter.ts';

/**
 * The options of a body that is made for an object. The body's position, rotation and scale come from the object, so
 * `offset`, `rotation` and `scale` here adjust the shape within the object.
 */
export interface ObjectOptions extends Omit<BodyOptions, 'shape' | 'position' | 'quaternion'>, MeshSelection {
  /**
   * A shape, or the way to fit one. A Shape is in the object's local space, and scales with the object. The default is
   * `'auto'`, or no shape if `colliders` is given.
   */
  shape?: Fit | Shape;
}

export const objectKeys: ReadonlySet<string> = new Set(
  [...bodyKeys, 'filter', 'proxies'].filter((key) => key !== 'position' && key !== 'quaternion'),
);

const fits: readonly unknown[] = ['auto', 'box', 'sphere', 'capsule', 'cylinder', 'cone', 'hull'] satisfies Fit[];

/** Transforms the colliders from index `first` on by `frame`, if there is one. */
function inFrame(spec: BodySpec, frame: Matrix4 | undefined, first: number): BodySpec {
  if (!frame) return spec;
  const colliders = spec.colliders.map((collider, i) => {
    if (i < first) return collider;
    const pose = new Pose();
    pose.position.fromArray(collider.offset);
    pose.quaternion.fromArray(collider.rotation);
    pose.scale.fromArray(collider.scale);
    const { position, quaternion, scale } = pose.setFromMatrix(pose.toMatrix(new Matrix4()).premultiply(frame));
    return { ...collider, offset: position.toArray(), rotation: quaternion.toArray(), scale: scale.toArray() };
  });
  return { ...spec, colliders };
}

/** Has the first `count` colliders, which were fitted, take their directions in the object's frame turned by `rotation`. */
function withOwnDirections(spec: BodySpec, rotation: Quaternion, count: number): BodySpec {
  const colliders = spec.colliders.map((collider, i) => {
    if (i >= count || rotation.equals(new Quaternion().fromArray(collider.rotation))) return collider;
    const turn = new Quaternion().fromArray(collider.rotation).invert().multiply(rotation);
    return { ...collider, toColliderFrame: (vector: Triple) => new Vector3(...vector).applyQuaternion(turn).toArray() };
  });
  return { ...spec, colliders };
}

/**
 * Turns an object's options into a body's specification, fitting shapes if needed. The caller has checked `options` for
 * unknown keys. `isNonUniform` tells whether the body's scale differs between its axes.
 */
export function specOf(
  core: Core,
  call: string,
  options: ObjectOptions,
  fitter: ShapeFitter,
  isNonUniform: boolean,
): BodySpec {
  const {
    colliders,
    shape = colliders ? undefined : 'auto',
    offset,
    rotation,
    scale,
    filter,
    proxies,
    ...rest
  } = options;
  if (shape === undefined) {
    if (scale !== undefined) throw invalid(call, 'shape', 'given along with scale', shape);
    return inFrame(parseBody(core, call, { ...rest, colliders, offset, rotation }), fitter.frame, 0);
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
    : fitter.colliders(shape, isNonUniform, rest.surfaces !== undefined, pose.toMatrix(new Matrix4()));
  const spec = parseBody(core, call, { ...rest, colliders: [...own, ...(colliders ?? [])] });
  if (isShape(shape)) return inFrame(spec, fitter.frame, 0);
  return inFrame(withOwnDirections(spec, pose.quaternion, own.length), fitter.frame, own.length);
}

/** Checks options without fitting any shape, and returns them. */
export function checkObjectOptions(core: Core, call: string, options: ObjectOptions): ObjectOptions {
  checkOptions(call, 'options', options, objectKeys);
  checkSelection(call, options);
  specOf(core, call, options, new ShapeFitter(call, '', () => [], { mayBeEmpty: true }), false);
  return options;
}
