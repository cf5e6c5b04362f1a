import { maxHullCorners, ShapeType } from '../generated/abi.ts';
import { convexHull } from '../shapes/hull.ts';
import { measurePoints } from '../shapes/points.ts';
import { defineShape, definitionOf, type Shape, type ShapeDefinition } from '../shapes/shape.ts';

export interface Part {
  /** The vertices of the part's hull. */
  readonly points: Float32Array;
  /** The part's density, as a fraction of the collider's. */
  readonly relativeDensity: number;
}

export const maxPartCount = 256;
/**
 * The limits are powers of two, which rounding to a float leaves alone. native/tools/decomposition/part.h keeps to
 * them.
 */
export const relativeDensityRange = { min: 2 ** -14, max: 2 };

/** Returns what one of a shape's `parts` was made from. */
export const partOf = ({ hullSource, relativeDensity = 1 }: ShapeDefinition): Part => ({
  points: hullSource?.points as Float32Array,
  relativeDensity,
});

export function partsShape(parts: readonly Part[]): Shape {
  return defineShape({
    kind: 'convexParts',
    type: ShapeType.hull,
    size: [1, 1, 1],
    ...measurePoints(Float32Array.from(parts.flatMap(({ points }) => [...points]))),
    parts: parts.map(({ points, relativeDensity }) => ({
      ...definitionOf(convexHull(points, { maxCorners: maxHullCorners })),
      relativeDensity,
    })),
  });
}
