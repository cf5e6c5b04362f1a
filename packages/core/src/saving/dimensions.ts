// Bodies that differ only in the size of their one primitive share a kind, and have their dimensions in a column.
import type { BodySpec } from '../bodies/body-spec.ts';
import { type ColliderSpec, checkColliderOnBody, copyOfCollider } from '../bodies/collider-spec.ts';
import { SavedSizeRecord } from '../generated/abi.ts';
import { box, capsule, cone, cylinder, sphere } from '../shapes/primitives.ts';
import { definitionOf, type Shape, type ShapeDefinition } from '../shapes/shape.ts';
import { putVec3 } from '../validation/vectors.ts';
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

/** Checks the colliders of some rows, and writes a SavedSizeRecord for each from `numbers[at]` on. */
function writeSizes(core: Core, spec: BodySpec, rows: SizedRows, start: number, end: number, at: number): void {
  const collider = copyOfCollider(spec.colliders[0]);
  const numbers = core.memory.f64;
  for (let row = start, to = at; row < end; row++, to += SavedSizeRecord.stride) {
    collider.shape = shapeAt(collider.shape, rows.dimensions, row);
    checkColliderOnBody(core, call, collider, spec, rows.scales, 3 * row);
    const { size, halfHeight = 0 } = definitionOf(collider.shape);
    putVec3(numbers, to + SavedSizeRecord.size, size);
    numbers[to + SavedSizeRecord.halfHeight] = halfHeight;
  }
}

interface SizedRows {
  readonly dimensions: Float64Array;
  readonly scales: ArrayLike<number>;
}

/** Works as the engine's `bodiesAdd()` does, for rows whose dimensions replace those of the kind's collider. */
export function addResized(core: Core, spec: BodySpec, rows: SizedRows, start: number, end: number): number {
  if (spec.colliders.length !== 1) throw damaged('a body has dimensions, but not exactly one collider');
  return core.memory.borrow(call, 8 * SavedSizeRecord.stride * (end - start), (address) => {
    writeSizes(core, spec, rows, start, end, address / 8);
    return core.wasm.loadResizedBodies(address, end - start);
  });
}
