import { compileWithMassOf } from '../bodies/collider-record.ts';
import { ShapeType } from '../generated/abi.ts';
import { convexHull } from '../shapes/hull.ts';
import { compileMesh, measurePoints } from '../shapes/points.ts';
import { defineShape, definitionOf, type Shape } from '../shapes/shape.ts';
import type { MeshSource } from '../shapes/sources.ts';
import { withSurfaceIndices } from '../shapes/surface-indices.ts';

/** Returns the position in `indices` of the first index that is out of range, or -1. */
export function findBadIndex(indices: Uint16Array | Uint32Array, vertexCount: number): number {
  const last = vertexCount - 1;
  // This loop has no branch. An index above `last`, or of 2^31 or more, leaves the sign bit set.
  let signs = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at] | 0;
    const b = indices[at + 1] | 0;
    const c = indices[at + 2] | 0;
    signs |= a | b | c | (last - a) | (last - b) | (last - c);
  }
  return signs < 0 ? indices.findIndex((index) => index > last) : -1;
}

/** Returns whether any triangle has some area. */
export function hasArea({ positions: p, indices }: MeshSource): boolean {
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]];
    const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
    const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
    if ((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2 > 0) return true;
  }
  return false;
}

/**
 * Makes a shape of triangles that have been checked. It keeps `source`, which must never change. If the shape is the
 * other form of a `solid`, it has that one's mass.
 */
export function meshShape(source: MeshSource, solid?: Shape): Shape {
  const { positions, indices, firstFace, surfaceIndices } = source;
  return defineShape({
    kind: 'triangleMesh',
    type: ShapeType.mesh,
    size: [1, 1, 1],
    ...measurePoints(positions),
    firstFace,
    surfaceIndices,
    meshSource: source,
    solid,
    formFor: solid && definitionOf(solid).formFor,
    compile(core, call) {
      const compile = () => withSurfaceIndices(core, call, compileMesh(core, call, positions, indices), surfaceIndices);
      return solid ? compileWithMassOf(core, call, solid, compile) : compile();
    },
  });
}

/** Returns the convex hull of a closed surface, with the mass properties of the solid that the surface encloses. */
export function drawnHull({ positions, indices }: MeshSource, maxCorners: number): Shape {
  return defineShape({
    ...definitionOf(convexHull(positions, { maxCorners })),
    hullSource: { points: positions, maxCorners },
    massIndices: indices,
    compile: (core, call) =>
      compileMesh(core, call, positions, indices, (...mesh) => core.wasm.geometryAddDrawnHull(...mesh, maxCorners)),
  });
}
