// Bodies that differ only in the size of their one primitive share a kind, and have their dimensions in a column.
import type { BodySpec } from '../bodies/body-spec.ts';
import { type ColliderSpec, checkColliderOnBody } from '../bodies/collider-spec.ts';
import { ArgumentRecord, ColliderRecord } from '../generated/abi.ts';
import { box, capsule, cone, cylinder, sphere } from '../shapes/primitives.ts';
import { definitionOf, type Shape, type ShapeDefinition } from '../shapes/shape.ts';
import { outOfMemory } from '../validation/errors.ts';
import { put } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import { call, damaged } from './file.ts';

/** A shape's dimensions are the arguments of its function, and then zeros. */
const makers = new Map<string, (a: number, b: number, c: number) => Shape>(
  Object.entries({ box, capsule, cone, cylinder, sphere }),
);

export function putDimensions({ kind, size, halfHeight = 0 }: ShapeDefinition, out: Float64Array, at: number): void {
  out[at] = kind === 'box' ? 2 * size[0] : size[0];
  out[at + 1] = kind === 'sphere' ? 0 : 2 * (kind === 'capsule' ? halfHeight : size[1]);
  out[at + 2] = kind === 'box' ? 2 * size[2] : 0;
}

export const hasDimensions = (dimensions: Float64Array | undefined, row: number): boolean =>
  dimensions !== undefined && dimensions[3 * row] !== 0;

function shapeAt(like: Shape, dimensions: Float64Array, row: number): Shape {
  const make = makers.get(like.kind);
  if (!make) throw damaged(`a ${like.kind} has dimensions`);
  return make(dimensions[3 * row], dimensions[3 * row + 1], dimensions[3 * row + 2]);
}

export const resized = (collider: ColliderSpec, dimensions: Float64Array, row: number): ColliderSpec => ({
  ...collider,
  shape: shapeAt(collider.shape, dimensions, row),
});

/** Returns a function that checks a row's collider, and stages it in place of the kind's, which has been staged. */
export function stagerOf(core: Core, spec: BodySpec, dimensions: Float64Array, scales: ArrayLike<number>) {
  if (spec.colliders.length !== 1) throw damaged('a body has dimensions, but not exactly one collider');
  const collider = { ...spec.colliders[0] };
  return (row: number): void => {
    collider.shape = shapeAt(collider.shape, dimensions, row);
    checkColliderOnBody(core, call, collider, spec, scales, 3 * row);
    const { size, halfHeight = 0 } = definitionOf(collider.shape);
    const numbers = core.memory.argumentBuffer;
    put(numbers, ArgumentRecord.collider + ColliderRecord.size, size);
    numbers[ArgumentRecord.collider + ColliderRecord.halfHeight] = halfHeight;
    if (!core.wasm.colliderStage(0)) throw outOfMemory(call);
  };
}
