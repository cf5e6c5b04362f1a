import { convexHull, type Shape } from '@engine/core';
import { defineShape, definitionOf, maxHullCorners, measurePoints, ShapeType } from '@engine/core/internal';

export interface Part {
  /** The corners of its hull. */
  readonly points: Float32Array;
  /** Its density, as a share of the collider's. */
  readonly fill: number;
}

export const mostParts = 256;
/** Powers of two, which rounding to a float leaves alone. */
export const fillRange = { min: 2 ** -14, max: 2 };

const partsByShape = new WeakMap<Shape, readonly Part[]>();

export const partsIn = (shape: Shape): readonly Part[] | undefined => partsByShape.get(shape);

export function partsShape(parts: readonly Part[]): Shape {
  const shape = defineShape({
    kind: 'convexParts',
    type: ShapeType.hull,
    size: [1, 1, 1],
    ...measurePoints(Float32Array.from(parts.flatMap(({ points }) => [...points]))),
    parts: parts.map(({ points, fill }) => ({
      ...definitionOf(convexHull(points, { maxCorners: maxHullCorners })),
      fill,
    })),
  });
  partsByShape.set(shape, parts);
  return shape;
}
