import { EngineError, type Shape } from '@engine/core';
import {
  checkNumber,
  definitionOf,
  type GridSource,
  invalid,
  isShape,
  limits,
  maxHullCorners,
  maxPartCount,
  type Part,
  partOf,
  partsShape,
  range,
  relativeDensityRange,
  type ShapeDefinition,
} from '@engine/core/internal';
import { heightfield } from '../heightfield/heightfield.ts';
import { damaged, type Field, Reader, writeFile } from './file.ts';
import { readMesh, writeMesh } from './mesh.ts';

const kinds = { mesh: 1, heightfield: 2, parts: 3 };

function writeGrid({ columns, rows, width, depth, thickness, heights, holes }: GridSource): Field[] {
  return [columns, rows, holes ? 1 : 0, Float64Array.of(width, depth, thickness), heights, holes ?? new Uint8Array(0)];
}

function readGrid(reader: Reader): Shape {
  const [columns, rows] = ['columns', 'rows'].map((name) => reader.word(`number of ${name}`, range(2, limits.points)));
  const hasHoles = reader.word('flag for holes', range(0, 1)) === 1;
  const [width, depth, thickness] = ['width', 'depth', 'thickness'].map((name) => reader.double(name));
  const heights = reader.floats('heights', columns * rows);
  const holes = hasHoles ? reader.bytes('holes', (columns - 1) * (rows - 1)) : undefined;
  const surfaceIndices = reader.surfaceIndices((columns - 1) * (rows - 1));
  return heightfield({ columns, rows, width, depth, thickness, heights, holes, surfaceIndices });
}

function writeParts(parts: readonly Part[]): Field[] {
  return [
    parts.length,
    ...parts.flatMap(({ points, relativeDensity }) => [points.length / 3, Float32Array.of(relativeDensity), points]),
  ];
}

function readParts(reader: Reader): Shape {
  const parts = Array.from({ length: reader.word('number of parts', range(1, maxPartCount)) }, () => {
    const count = reader.word('number of points', range(4, maxHullCorners));
    const [density] = reader.floats('density', 1);
    const relativeDensity = checkNumber('convexParts', "a part's density", density, relativeDensityRange);
    return { relativeDensity, points: reader.floats('points', 3 * count) };
  });
  return partsShape(parts);
}

/**
 * Returns the bytes of a triangle mesh, a heightfield or convex parts, for `loadBaked()`. They hold the shape's
 * geometry, which every later release can load, and the same shape always gives the same bytes. It needs no world.
 */
export async function bake(shape: Shape): Promise<Uint8Array> {
  const {
    meshSource: mesh,
    gridSource: grid,
    parts,
  }: Partial<ShapeDefinition> = isShape(shape) ? definitionOf(shape) : {};
  if (mesh) return writeFile([kinds.mesh, ...(await writeMesh(mesh))], mesh.surfaceIndices);
  if (grid) return writeFile([kinds.heightfield, ...writeGrid(grid)], grid.surfaceIndices);
  if (parts) return writeFile([kinds.parts, ...writeParts(parts.map(partOf))]);
  const expected = 'from triangleMesh(), heightfield() or convexParts()';
  throw invalid('bake', 'shape', expected, isShape(shape) ? shape.kind : shape);
}

function bytesOf(value: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // The tag is checked because `instanceof` fails for a buffer from another realm.
  if (value?.[Symbol.toStringTag] === 'ArrayBuffer') return new Uint8Array(value);
  throw invalid('loadBaked', 'bytes', 'a Uint8Array or an ArrayBuffer', value);
}

/**
 * Returns the shape that `bake()` was given. The bytes are copied, and it needs no world. Bytes that are cut off,
 * damaged or of something else are an `EngineError` with the code `load-failed`.
 */
export function loadBaked(bytes: Uint8Array | ArrayBuffer): Shape {
  const reader = new Reader(bytesOf(bytes));
  const kind = reader.word('kind', range(kinds.mesh, kinds.parts));
  try {
    const shape = (kind === kinds.mesh ? readMesh : kind === kinds.heightfield ? readGrid : readParts)(reader);
    reader.finish();
    return shape;
  } catch (cause) {
    // The shape constructors blame their arguments, but here those came from the file.
    if (!(cause instanceof EngineError) || cause.code === 'load-failed') throw cause;
    throw damaged(cause.message.replace(/\.$/, ''), { cause });
  }
}
