import { EngineError, type Shape } from '@engine/core';
import {
  checkObject,
  checkOptions,
  checkPoints,
  checkSurfaceIndices,
  findBadIndex,
  hasArea,
  invalid,
  isList,
  limits,
  type MeshSource,
  meshShape,
} from '@engine/core/internal';
import { checkTriangleCount, readTriangles } from '@engine/three/internal';
import type { BufferGeometry } from 'three';

interface Arrays {
  /** x, y, z, x, y, z, … */
  positions: ArrayLike<number>;
  /** Three for each triangle. Without indices, each three positions make a triangle. */
  indices?: ArrayLike<number>;
  /** For each triangle, the index of its material in a collider's `surfaces`, from 0 to 65,535. */
  surfaceIndices?: ArrayLike<number>;
}

const kind = 'triangleMesh';
const arrayKeys: ReadonlySet<string> = new Set(['positions', 'indices', 'surfaceIndices']);

function checkArrays(source: Arrays): MeshSource {
  checkOptions(kind, 'source', source, arrayKeys);
  const positions = checkPoints(kind, 'positions', source.positions);
  const count = positions.length / 3;
  const given = source.indices;
  if (given !== undefined && !isList(given)) throw invalid(kind, 'indices', 'an array of numbers', given);
  const length = given?.length ?? count;
  const name = given ? 'indices.length' : 'the number of positions, without indices,';
  if (length % 3 !== 0) throw invalid(kind, name, 'a multiple of 3', length);
  checkTriangleCount(kind, length / 3, limits.triangles);
  const surfaceIndices = checkSurfaceIndices(kind, source.surfaceIndices, length / 3, 'triangle');

  const isUnsigned = given instanceof Uint32Array || given instanceof Uint16Array;
  if (isUnsigned && findBadIndex(given, count) < 0)
    return { positions, indices: new Uint32Array(given), surfaceIndices };
  const indices = new Uint32Array(length);
  for (let i = 0; i < length; i++) {
    const index = given ? given[i] : i;
    if (!(Number.isInteger(index) && index >= 0 && index < count)) {
      throw invalid(kind, `indices[${i}]`, `a whole number from 0 to ${count - 1}`, index);
    }
    indices[i] = index;
  }
  return { positions, indices, surfaceIndices };
}

/**
 * A surface of triangles, for static and kinematic bodies. It has two sides, so winding does not matter, and triangles
 * of no area are ignored. The source is copied, and only a geometry's draw range is used. A hit's `face` numbers the
 * triangles as three.js's Raycaster does. A geometry's groups give the surface indices, by their `materialIndex`.
 */
export function triangleMesh(source: BufferGeometry | Arrays): Shape {
  checkObject(kind, 'source', source);
  const triangles = 'isBufferGeometry' in source ? readTriangles(kind, 'the geometry', source) : checkArrays(source);
  if (hasArea(triangles)) return meshShape(triangles);
  const message = `${kind}: a mesh needs a triangle with some area, but none of these ${triangles.indices.length / 3} has any.`;
  throw new EngineError('invalid-argument', message);
}
