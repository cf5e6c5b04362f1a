import type { Shape } from '@engine/core';
import {
  type Core,
  compileMesh,
  createCore,
  defineShape,
  definitionOf,
  findBadIndex,
  hasArea,
  limits,
  type MeshSource,
  meshShape,
  noId,
  range,
  withSurfaceIndices,
} from '@engine/core/internal';
import { damaged, type Field, type Reader } from './file.ts';

/**
 * The version of the layout in native/mesh/mesh_cache.h, and of the meaning of its edge flags. Raise it when either
 * changes. A cache of any other version is ignored. A better builder needs no new version, since any tree serves.
 */
const cacheVersion = 1;

async function buildCache({ positions, indices }: MeshSource): Promise<Int32Array> {
  const call = 'bake';
  const core = await createCore({});
  const { wasm, memory } = core;
  let cache = new Int32Array(0);
  compileMesh(core, call, positions, indices, (...source) => {
    const id = wasm.geometryAddMesh(...source);
    if (id === noId) return id;
    const length = wasm.geometryCacheLength(id, positions.length / 3);
    memory.borrow(call, 4 * length, (address) => {
      wasm.geometryWriteCache(...source, id, address);
      cache = memory.i32.slice(address / 4, address / 4 + length);
    });
    return id;
  });
  return cache;
}

export async function writeMesh(source: MeshSource): Promise<Field[]> {
  const { positions, indices, firstFace = 0 } = source;
  const cache = await buildCache(source);
  return [positions.length / 3, indices.length / 3, firstFace, positions, indices, cacheVersion, cache.length, cache];
}

/** A cache only saves time, so if the engine finds that it does not fit the triangles, the mesh is built without it. */
function compileCached(core: Core, call: string, { positions, indices }: MeshSource, cache: Uint32Array): number {
  const { wasm, memory } = core;
  return compileMesh(core, call, positions, indices, (...source) => {
    const id = memory.borrow(call, cache.byteLength, (address) => {
      memory.i32.set(cache, address / 4);
      return wasm.geometryAddCachedMesh(...source, address, cache.length);
    });
    return id === noId ? wasm.geometryAddMesh(...source) : id;
  });
}

export function readMesh(reader: Reader): Shape {
  const vertexCount = reader.word('number of vertices', range(3, limits.points));
  const triangleCount = reader.word('number of triangles', range(1, limits.triangles));
  const firstFace = reader.word('first face');
  const positions = reader.floats('positions', 3 * vertexCount);
  const indices = reader.words('indices', 3 * triangleCount);
  const version = reader.word('cache version');
  const cache = reader.words('cache', reader.word('cache length'));
  const badIndex = findBadIndex(indices, vertexCount);
  if (badIndex >= 0) throw damaged(`index ${badIndex} is ${indices[badIndex]}, with only ${vertexCount} vertices`);
  const source = { positions, indices, firstFace, surfaceIndices: reader.surfaceIndices(triangleCount) };
  const rebuilt = meshShape(source);
  const { maxCoordinate = 0 } = definitionOf(rebuilt);
  if (!(maxCoordinate <= limits.shapeCoordinate.max)) throw damaged(`a vertex has the coordinate ${maxCoordinate}`);
  if (!hasArea(source)) throw damaged('none of its triangles has any area');

  if (version !== cacheVersion) return rebuilt;
  return defineShape({
    ...definitionOf(rebuilt),
    compile: (core, call) =>
      withSurfaceIndices(core, call, compileCached(core, call, source, cache), source.surfaceIndices),
  });
}
