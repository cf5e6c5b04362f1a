import { convexHull, type Shape } from '@engine/core';
import { drawnHull } from '@engine/core/internal';
import type { Triangles } from '../scene/triangles.ts';

export const maxFittedCorners = 48;

/**
 * Returns the convex hull of some triangles. If they are `closed`, its mass properties are those of the solid that they
 * enclose.
 */
export function hullOf(triangles: Triangles, closed: boolean): Shape {
  return closed
    ? drawnHull(triangles, maxFittedCorners)
    : convexHull(triangles.positions, { maxCorners: maxFittedCorners });
}
