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
   * The most parts to make, from 1 to 256. 32 by default. More parts fit more closely and cost more. A simple prop gets
   * fewer.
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
 * A concave shape for any kind of body, made of convex parts that follow the source's surface. The source may be open
 * or thin, may cross itself, and may have up to a million triangles. It is read at once, and the same source always
 * gives the same parts.
 *
 * An object gives the meshes that `world.add(object)` would make collide, in its own space. The shape suits that call,
 * and an InstancedProp of the object. An InstancedProp or an InstancedMesh gives one copy. A few thousand triangles
 * take about a tenth of a second, in slices between which the page goes on; `bake()` saves the result.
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
