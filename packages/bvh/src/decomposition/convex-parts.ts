import { EngineError, type Shape } from '@engine/core';
import {
  checkInteger,
  checkNumber,
  checkOptions,
  hasArea,
  invalid,
  limits,
  maxPartCount,
  measurePoints,
  partsShape,
  range,
} from '@engine/core/internal';
import type { MeshSelection } from '@engine/three';
import {
  badMatrix,
  checkSelection,
  checkTriangleCount,
  collidingPartsOf,
  joined,
  kindOf,
  meshesUnder,
  nameOf,
  placedSubmeshes,
  propStateOf,
  readTriangles,
  type Submesh,
  selectMeshes,
  type Triangles,
  transformed,
  wholeSubmesh,
} from '@engine/three/internal';
import type { BufferGeometry, InstancedMesh, Object3D } from 'three';
import { decompose } from './decompose.ts';

/** The options of `convexParts()`. */
export interface ConvexPartsOptions extends MeshSelection {
  /**
   * The largest number of parts, from 1 to 256. The default is 32. More parts fit better but take longer to simulate. A
   * simple prop gets fewer.
   */
  maxParts?: number;
}

const call = 'convexParts';
const optionKeys: ReadonlySet<string> = new Set(['maxParts', 'filter', 'proxies']);
const maxTriangles = 1_000_000;

/** Returns the submeshes of an object's colliding meshes, in its own space. Instances give those of one instance. */
function collidingSubmeshes(source: Object3D, selection: MeshSelection): Submesh[] {
  if ((source as InstancedMesh).isInstancedMesh) return [wholeSubmesh(call, source as InstancedMesh, [])];
  const model = propStateOf(source)?.model;
  if (!model) {
    return selectMeshes([source], meshesUnder(source), selection).colliding.flatMap((mesh) =>
      placedSubmeshes(call, mesh),
    );
  }
  const toSource = model.frame.clone().invert();
  return collidingPartsOf(source, selection)
    .flatMap(({ submeshes }) => submeshes)
    .map((submesh) => ({ ...submesh, matrix: toSource.clone().multiply(submesh.matrix) }));
}

function trianglesOf(source: BufferGeometry | Object3D, selection: MeshSelection): Triangles {
  if ((source as BufferGeometry)?.isBufferGeometry) {
    return readTriangles(call, 'the geometry', source as BufferGeometry, undefined, undefined, maxTriangles);
  }
  if (!(source as Object3D)?.isObject3D) throw invalid(call, 'source', 'a BufferGeometry or an Object3D', source);
  const list: Triangles[] = [];
  let count = 0;
  for (const submesh of collidingSubmeshes(source as Object3D, selection)) {
    const kind = kindOf(submesh.matrix);
    if (kind === 'not finite') throw badMatrix(call, nameOf(submesh.mesh, submesh.instanceId), kind);
    if (kind === 'hidden') continue;
    const triangles = submesh.read(call, maxTriangles);
    count += triangles.indices.length / 3;
    checkTriangleCount(call, count, maxTriangles);
    list.push(transformed(triangles, submesh.matrix));
  }
  return joined(list);
}

/**
 * Splits a concave model into convex parts, so that it keeps its openings as a dynamic body. The source may be open or
 * thin, may cross itself, and may have up to a million triangles. It is read at the time of the call, and the same
 * source always gives the same parts.
 *
 * For an object, the shape covers the meshes that `world.add(object)` would use, in the object's local space. Pass it
 * to that call, or use it for an InstancedProp of the object. For an InstancedProp or an InstancedMesh, the shape
 * covers one copy. A few thousand triangles take about a tenth of a second, in slices that keep the page responsive. To
 * do the work ahead of time, use `bake()`.
 */
export async function convexParts(source: BufferGeometry | Object3D, options: ConvexPartsOptions = {}): Promise<Shape> {
  checkOptions(call, 'options', options, optionKeys);
  const { maxParts = 32 } = options;
  checkInteger(call, 'maxParts', maxParts, range(1, maxPartCount));
  checkSelection(call, options);
  const triangles = trianglesOf(source, options);
  if (!hasArea(triangles)) {
    const message = `${call}: the source needs a triangle with some area, but none of its ${triangles.indices.length / 3} has any.`;
    throw new EngineError('invalid-argument', message);
  }
  const { maxCoordinate } = measurePoints(triangles.positions);
  checkNumber(call, "the source's largest coordinate", maxCoordinate, limits.shapeLength);
  return partsShape(await decompose(call, triangles, maxParts));
}
