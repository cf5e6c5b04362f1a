import { convexHull, type Shape } from '@engine/core';
import { compileMesh, defineShape, definitionOf } from '@engine/core/internal';
import type { Triangles } from './triangles.ts';

const maxCorners = 48;

/** The hull of some triangles. If they are `closed`, it has the mass of the solid inside them rather than its own. */
export function hullOf({ positions, indices }: Triangles, closed: boolean): Shape {
  const hull = convexHull(positions, { maxCorners });
  if (!closed) return hull;
  return defineShape({
    ...definitionOf(hull),
    compile: (core, call) =>
      compileMesh(core, call, positions, indices, (...mesh) => core.wasm.geometryAddDrawnHull(...mesh, maxCorners)),
  });
}
