import type { Collider, Shape } from '@engine/core';
import {
  colliderStateOf,
  definitionOf,
  editedGrid,
  type GridSource,
  invalid,
  isShape,
  type MeshSource,
  type ShapeDefinition,
} from '@engine/core/internal';
import { BufferAttribute, BufferGeometry, Matrix4, Quaternion, Vector3 } from 'three';

const call = 'toGeometry';

function trianglesOf({ columns, rows, width, depth, heights, holes }: GridSource): MeshSource {
  const positions = new Float32Array(3 * heights.length);
  const indices = new Uint32Array(6 * (columns - 1) * (rows - 1));
  let used = 0;
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      positions[3 * at] = column * (width / (columns - 1)) - width / 2;
      positions[3 * at + 1] = heights[at];
      positions[3 * at + 2] = row * (depth / (rows - 1)) - depth / 2;
      if (column === columns - 1 || row === rows - 1 || holes?.[at - row]) continue;
      indices[used++] = at;
      indices[used++] = at + columns;
      indices[used++] = at + 1;
      indices[used++] = at + columns;
      indices[used++] = at + columns + 1;
      indices[used++] = at + 1;
    }
  }
  return { positions, indices: indices.subarray(0, used) };
}

function geometryOf({ positions, indices }: MeshSource): BufferGeometry {
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1));
}

/**
 * Returns a new geometry, with normals, of the triangles that collide in a mesh or a heightfield. Given a collider, the
 * geometry is in the space of the collider's body, and includes the edits that `setHeights` has made.
 */
export function toGeometry(source: Shape | Collider): BufferGeometry {
  const state = colliderStateOf(call, source);
  const shape = state?.spec.shape ?? (source as Shape);
  const { gridSource: grid, meshSource: mesh }: Partial<ShapeDefinition> = isShape(shape) ? definitionOf(shape) : {};
  let geometry: BufferGeometry;
  if (grid)
    geometry = geometryOf(trianglesOf(state ? editedGrid(state.owner.core, call, state.colliderIndex, grid) : grid));
  else if (mesh) geometry = geometryOf({ positions: mesh.positions.slice(), indices: mesh.indices.slice() });
  else {
    const expected = 'a triangle mesh, a heightfield or the collider of one';
    throw invalid(call, 'source', expected, isShape(shape) ? shape.kind : source);
  }

  if (state) {
    const { offset, rotation, scale } = state.spec;
    const matrix = new Matrix4().compose(new Vector3(...offset), new Quaternion(...rotation), new Vector3(...scale));
    geometry.applyMatrix4(matrix);
  }
  geometry.computeVertexNormals();
  return geometry;
}
