// Reads what a cloth or a rope is made from, and prepares a three.js object for the engine to write to.
import { EngineError } from '@engine/core';
import {
  type Core,
  checkCount,
  checkObject,
  checkOptions,
  invalid,
  isList,
  maxParticles,
  outOfRange,
  RenderFormat,
  readVec3,
} from '@engine/core/internal';
import { badMatrix, kindOf, nameOf, worldMatrixOf } from '@engine/three/internal';
import { BufferAttribute, type BufferGeometry, Matrix4, Vector3 } from 'three';
import type { Drawable } from './mesh-writer.ts';
import type { System } from './system.ts';

export interface Source {
  /** Three coordinates for each vertex, in metres in world space. */
  readonly positions: Float64Array;
  /** Three vertices for each triangle. A rope has none. */
  readonly indices: Uint32Array | undefined;
  readonly object?: Drawable;
}

const arrayKeys: ReadonlySet<string> = new Set(['positions', 'indices']);

/** The geometries that are being drawn into, and the shapes that they had before. */
const inUse = new WeakMap<BufferGeometry, { system: System; object: Drawable; rest: BufferAttribute }>();

function useOf(geometry: BufferGeometry) {
  const use = inUse.get(geometry);
  return use?.system.isRemoved ? undefined : use;
}

/** Reads a list of flat numbers or of Vec3s, and returns the coordinates in metres. */
function readPoints(core: Core, call: string, name: string, value: unknown): Float64Array {
  if (!isList(value)) throw invalid(call, name, 'an array of numbers or of points', value);
  const isFlat = typeof value[0] !== 'object';
  const count = isFlat ? value.length / 3 : value.length;
  checkCount(call, 'vertices', count, maxParticles);
  if (!Number.isInteger(count)) throw invalid(call, `${name}.length`, 'a multiple of 3', value.length);
  const allowed = core.limits.coordinate;
  const points = new Float64Array(3 * count);
  for (let i = 0; i < value.length; i++) {
    const item = value[i];
    if (!isFlat) readVec3(call, `${name}[${i}]`, item, allowed, points, 3 * i);
    else if (typeof item === 'number' && Math.abs(item) <= allowed.max) points[i] = item;
    else throw outOfRange(call, `${name}[${i}]`, item, allowed);
  }
  return points.map((coordinate) => coordinate / core.unitsPerMetre);
}

/** Without indices, each three vertices are a triangle. */
function readIndices(call: string, value: unknown, vertexCount: number): Uint32Array {
  if (value === undefined) return Uint32Array.from({ length: vertexCount - (vertexCount % 3) }, (_, i) => i);
  if (!isList(value) || value.length % 3 !== 0)
    throw invalid(call, 'indices', 'an array of three for each triangle', value);
  checkCount(call, 'triangles', value.length / 3, 2 * maxParticles);
  return checkVertices(call, 'indices', value, vertexCount);
}

/** Returns a copy of a list of vertices, and throws unless each is below `count`. */
export function checkVertices(call: string, name: string, list: ArrayLike<unknown>, count: number): Uint32Array {
  const vertices = new Uint32Array(list.length);
  for (let i = 0; i < vertices.length; i++) vertices[i] = checkVertex(call, name, list[i], count, i);
  return vertices;
}

/**
 * Returns a vertex, and throws unless it is below `count`. `place` is its index in the list `name`, if it is in one.
 */
export function checkVertex(call: string, name: string, value: unknown, count: number, place?: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < count) return value;
  throw invalid(call, place === undefined ? name : `${name}[${place}]`, `a vertex, from 0 to ${count - 1}`, value);
}

function readObject(core: Core, call: string, object: Drawable): Float64Array {
  const name = nameOf(object);
  if (['isInstancedMesh', 'isBatchedMesh', 'isSkinnedMesh', 'isLineSegments'].some((flag) => flag in object)) {
    throw new EngineError('unsupported', `${call}: ${name} must be a plain Mesh or Line, but is a ${object.type}.`);
  }
  if (!object.geometry?.isBufferGeometry)
    throw invalid(call, `the geometry of ${name}`, 'a BufferGeometry', object.geometry);
  const use = useOf(object.geometry);
  if (use?.object === object) throw new EngineError('invalid-argument', `${call}: ${name} is cloth already.`);
  const position = use?.rest ?? object.geometry.getAttribute('position');
  const count = position?.count ?? 0;
  checkCount(call, 'vertices', count, maxParticles);
  const matrix = worldMatrixOf(object, new Matrix4());
  if (kindOf(matrix) !== 'regular') throw badMatrix(call, name, kindOf(matrix));

  const [points, vertex] = [new Float64Array(3 * count), new Vector3()];
  for (let i = 0; i < count; i++)
    vertex
      .fromBufferAttribute(position, i)
      .applyMatrix4(matrix)
      .toArray(points, 3 * i);
  return readPoints(core, call, `the positions of ${name}`, points);
}

export function readCloth(core: Core, call: string, source: unknown): Source {
  checkObject(call, 'mesh', source);
  const given = source as { isMesh?: boolean; positions?: unknown; indices?: unknown };
  if (given.isMesh) {
    const object = source as Drawable;
    const positions = readObject(core, call, object);
    return { positions, indices: readIndices(call, object.geometry.index?.array, positions.length / 3), object };
  }
  if (given.positions === undefined) throw invalid(call, 'mesh', 'a Mesh or { positions, indices }', source);
  checkOptions(call, 'mesh', source, arrayKeys);
  const positions = readPoints(core, call, 'positions', given.positions);
  return { positions, indices: readIndices(call, given.indices, positions.length / 3) };
}

export function readRope(core: Core, call: string, source: unknown): Source {
  const object = (source as { isLine?: boolean } | undefined)?.isLine ? (source as Drawable) : undefined;
  const positions = object ? readObject(core, call, object) : readPoints(core, call, 'points', source);
  return { positions, indices: undefined, object };
}

/**
 * Whether an attribute is three floats for each vertex and nothing else. A glTF file's may be interleaved or quantised.
 */
function isPlain(attribute: BufferGeometry['attributes'][string] | undefined, count: number): boolean {
  return attribute?.array instanceof Float32Array && attribute.itemSize === 3 && attribute.array.length === 3 * count;
}

/** Has the engine write a cloth to an object from now on. If this throws, the object is unchanged. */
export function show(call: string, system: System, object: Drawable, isSurface: boolean): void {
  const { geometry } = object;
  const attributes = { ...geometry.attributes };
  try {
    takeOver(system, object, isSurface);
    system.meshWriter.show(call, object, isSurface ? RenderFormat.surface : RenderFormat.points);
  } catch (error) {
    object.geometry = Object.assign(geometry, { attributes });
    throw error;
  }
}

function takeOver(system: System, object: Drawable, isSurface: boolean): void {
  const count = system.core.wasm.particlesVertexCount(system.index);
  const use = useOf(object.geometry);
  if (use) object.geometry = object.geometry.clone();
  const { geometry } = object;
  const names = isSurface ? ['position', 'normal'] : ['position'];
  const rest = use?.rest ?? geometry.getAttribute('position');
  const isKept = isPlain(rest, count) && !use;
  inUse.set(geometry, { system, object, rest: isKept ? rest.clone() : (rest as BufferAttribute) });
  for (const name of names.filter((name) => !isPlain(geometry.getAttribute(name), count))) {
    geometry.setAttribute(name, new BufferAttribute(new Float32Array(3 * count), 3));
  }
  // Without tangents, three.js works out its own for a normal map.
  geometry.deleteAttribute('tangent');
}
