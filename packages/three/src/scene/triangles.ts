// Reads the triangles that a mesh renders, however its geometry is stored.
import { checkCount, invalid, limits } from '@engine/core/internal';
import { type BufferGeometry, type Matrix4, type Mesh, type SkinnedMesh, Vector3 } from 'three';

export interface Triangles {
  /** The x, y and z of each vertex. Vertices that no triangle uses are left out. */
  positions: Float32Array;
  indices: Uint32Array;
  /** The `faceIndex` that three.js's Raycaster gives the first triangle. */
  firstFace: number;
  /** The `materialIndex` of each triangle's group, if the geometry has groups. */
  surfaceIndices?: Uint16Array;
}

export interface DrawRange {
  start: number;
  count: number;
}

const vertex = new Vector3();

export function hasSkeleton(mesh: Mesh): mesh is SkinnedMesh {
  const { isSkinnedMesh, skeleton, geometry } = mesh as SkinnedMesh;
  return isSkinnedMesh === true && skeleton !== undefined && geometry.hasAttribute('skinWeight');
}

export function checkTriangleCount(call: string, count: number, most: number): void {
  checkCount(call, 'triangles', count, most);
}

/**
 * Reads the triangles in a range of a geometry, which error messages call `name`. With `deformed`, the vertices are in
 * that mesh's present pose.
 */
export function readTriangles(
  call: string,
  name: string,
  geometry: BufferGeometry,
  range: DrawRange = geometry.drawRange,
  deformed?: Mesh,
  most: number = limits.triangles,
): Triangles {
  const { index } = geometry;
  const position = geometry.getAttribute('position');
  const start = Math.max(range.start, 0);
  const end = position ? Math.min(start + range.count, (index ?? position).count) : 0;
  const count = Math.floor(Math.max(end - start, 0) / 3);
  checkTriangleCount(call, count, most);
  const indices = new Uint32Array(3 * count);

  let lowest = Infinity;
  let highest = -1;
  for (let i = 0; i < indices.length; i++) {
    indices[i] = index ? index.getX(start + i) : start + i;
    if (indices[i] >= position.count)
      throw invalid(call, `index ${start + i} of ${name}`, `below ${position.count}`, indices[i]);
    lowest = Math.min(lowest, indices[i]);
    highest = Math.max(highest, indices[i]);
  }
  if (deformed && hasSkeleton(deformed)) poseSkeleton(deformed);

  const renumbered = new Int32Array(Math.max(highest + 1 - lowest, 0)).fill(-1);
  const positions = new Float32Array(3 * renumbered.length);
  let used = 0;
  for (let i = 0; i < indices.length; i++) {
    const source = indices[i];
    if (renumbered[source - lowest] < 0) {
      if (deformed) deformed.getVertexPosition(source, vertex);
      else vertex.fromBufferAttribute(position, source);
      if (!Number.isFinite(Math.fround(vertex.manhattanLength())))
        throw invalid(call, `vertex ${source} of ${name}`, 'finite', vertex);
      vertex.toArray(positions, 3 * used);
      renumbered[source - lowest] = used++;
    }
    indices[i] = renumbered[source - lowest];
  }
  const firstFace = Math.floor(start / 3);
  const surfaceIndices = materialIndicesOf(geometry, firstFace, count);
  return { positions: positions.subarray(0, 3 * used), indices, firstFace, surfaceIndices };
}

/** Returns the `materialIndex` of `count` triangles, if the geometry has groups. A triangle in no group has 0. */
export function materialIndicesOf(
  { groups }: BufferGeometry,
  firstFace: number,
  count: number,
): Uint16Array | undefined {
  if (!groups?.length) return undefined;
  const indices = new Uint16Array(count);
  const placeOf = (index: number): number => Math.max(Math.floor(index / 3) - firstFace, 0);
  for (const { start, count, materialIndex = 0 } of groups) {
    indices.fill(Math.min(materialIndex, limits.surfaces - 1), placeOf(start), placeOf(start + count));
  }
  return indices;
}

function poseSkeleton(mesh: SkinnedMesh): void {
  for (const node of [...mesh.skeleton.bones, mesh]) node.updateWorldMatrix(true, false);
  // Only `updateMatrixWorld()` refreshes the inverse of the bind matrix.
  mesh.updateMatrixWorld(true);
}

export function transformed(triangles: Triangles, matrix: Matrix4): Triangles {
  const positions = new Float32Array(triangles.positions.length);
  for (let i = 0; i < positions.length; i += 3) {
    vertex.fromArray(triangles.positions, i).applyMatrix4(matrix).toArray(positions, i);
  }
  return { ...triangles, positions };
}

/** Returns the same triangles, facing the other way. */
export function reversed(triangles: Triangles): Triangles {
  const { indices } = triangles;
  // The second and third corners of each triangle change places.
  return { ...triangles, indices: indices.map((_, i) => indices[i % 3 === 0 ? i : i % 3 === 1 ? i + 1 : i - 1]) };
}

/** Returns the triangles as three.js draws them under a matrix, which does not turn them inside out if it mirrors. */
export function drawnUnder(triangles: Triangles, matrix: Matrix4): Triangles {
  const moved = transformed(triangles, matrix);
  return matrix.determinant() < 0 ? reversed(moved) : moved;
}

export function joined(list: Triangles[]): Triangles {
  if (list.length === 1) return list[0];
  const positions = new Float32Array(list.reduce((sum, part) => sum + part.positions.length, 0));
  const indices = new Uint32Array(list.reduce((sum, part) => sum + part.indices.length, 0));
  const surfaceIndices = list.some((part) => part.surfaceIndices) ? new Uint16Array(indices.length / 3) : undefined;
  let vertexCount = 0;
  let indexCount = 0;
  for (const part of list) {
    positions.set(part.positions, 3 * vertexCount);
    surfaceIndices?.set(part.surfaceIndices ?? [], indexCount / 3);
    for (const index of part.indices) indices[indexCount++] = vertexCount + index;
    vertexCount += part.positions.length / 3;
  }
  return { positions, indices, firstFace: 0, surfaceIndices };
}
