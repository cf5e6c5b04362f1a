import type { Shape } from '@engine/core';
import {
  compileMesh,
  compileWithMassOf,
  defineShape,
  definitionOf,
  measurePoints,
  ShapeType,
  withSurfaceIndices,
} from '@engine/core/internal';

/** The triangles that a mesh shape was made from. They have been checked, and never change. */
export interface MeshSource {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** The `faceIndex` that three.js's Raycaster gives the first triangle. 0 by default. */
  readonly firstFace?: number;
  /** One for each triangle. */
  readonly surfaceIndices?: Uint16Array;
}

export const meshSources = new WeakMap<Shape, MeshSource>();

/**
 * Makes a shape of triangles that have been checked. It keeps `source`, which must never change. If the shape is the
 * other form of a `solid`, it has that one's mass.
 */
export function meshShape(source: MeshSource, solid?: Shape): Shape {
  const { positions, indices, firstFace, surfaceIndices } = source;
  const shape = defineShape({
    kind: 'triangleMesh',
    type: ShapeType.mesh,
    size: [1, 1, 1],
    ...measurePoints(positions),
    firstFace,
    surfaceIndices,
    formFor: solid && definitionOf(solid).formFor,
    compile(core, call) {
      const compile = () => withSurfaceIndices(core, call, compileMesh(core, call, positions, indices), surfaceIndices);
      return solid ? compileWithMassOf(core, call, solid, compile) : compile();
    },
  });
  meshSources.set(shape, source);
  return shape;
}
