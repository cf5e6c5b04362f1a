import type { Shape } from '@engine/core';
import {
  checkHeights,
  checkHoles,
  checkInteger,
  checkNumber,
  checkObject,
  checkOptions,
  checkSurfaceIndices,
  gridShape,
  invalid,
  isList,
  limits,
  range,
} from '@engine/core/internal';
import { materialIndicesOf } from '@engine/three/internal';
import type { BufferGeometry, PlaneGeometry } from 'three';

interface Ground {
  /**
   * For each cell, row by row, whether it is a hole. There is one cell fewer than samples each way. None by default.
   */
  holes?: ArrayLike<boolean | number>;
  /** How far below the surface the ground is solid. Infinity by default; less leaves room for caves. */
  thickness?: number;
  /** For each cell, row by row, the index of its material in a collider's `surfaces`, from 0 to 65,535. */
  surfaceIndices?: ArrayLike<number>;
}

interface Size {
  /** The size along x, in the world's units. */
  width: number;
  /** The size along z, in the world's units. */
  depth: number;
}

interface Samples extends Ground, Size {
  /** `heights[row * columns + column]`, with columns along +x and rows along +z. */
  heights: ArrayLike<number>;
  /** The number of samples along x, at least 2. */
  columns: number;
  /** The number of samples along z, at least 2. */
  rows: number;
}

interface ImageSource extends Ground, Size {
  /** An ImageData or a DataTexture's image, whose first channel is read. Its first row lies at -z. */
  image: { data: ArrayLike<number>; width: number; height: number };
  /** The height of black. 0 by default. */
  minHeight?: number;
  /** The height of white: 255 in bytes, 65,535 in a Uint16Array, and 1 otherwise. 1 by default. */
  maxHeight?: number;
}

interface Plane extends Ground {
  /** A PlaneGeometry, displaced along z, or along y after `rotateX(-Math.PI / 2)`. Either way the shape has y up. */
  geometry: BufferGeometry;
}

/** What a heightfield can be made from. A PlaneGeometry alone stands for `{ geometry }`. */
export type HeightfieldSource = Samples | ImageSource | Plane | BufferGeometry;

const kind = 'heightfield';
const keysOf = (...keys: string[]): ReadonlySet<string> => new Set([...keys, 'holes', 'thickness', 'surfaceIndices']);
const sampleKeys = keysOf('heights', 'columns', 'rows', 'width', 'depth');
const imageKeys = keysOf('image', 'width', 'depth', 'minHeight', 'maxHeight');
const planeKeys = keysOf('geometry');
const sideRange = range(2, limits.points);

/** How far a plane's vertex may be from its place on the grid, as a fraction of a cell. */
const maxDeviation = 0.01;

function checkSides(columnsName: string, columns: number, rowsName: string, rows: number): void {
  const count = checkInteger(kind, columnsName, columns, sideRange) * checkInteger(kind, rowsName, rows, sideRange);
  if (count <= limits.points) return;
  throw invalid(kind, `${columnsName} times ${rowsName}`, `at most ${limits.points}`, count, 'limit-exceeded');
}

function whiteOf(data: ArrayLike<number>): number {
  // The tag is checked because `instanceof` fails for an array from another realm.
  const type = (data as Uint8Array)[Symbol.toStringTag] as string | undefined;
  if (type === 'Uint16Array') return 0xffff;
  return type?.startsWith('Uint8') ? 0xff : 1;
}

function samplesOfImage(source: ImageSource): Samples {
  checkOptions(kind, 'source', source, imageKeys);
  const { image, minHeight = 0, maxHeight = 1, ...rest } = source;
  checkObject(kind, 'image', image);
  const { data, width: columns, height: rows } = image;
  if (!isList(data)) throw invalid(kind, 'image.data', "an array of pixels, as a canvas's getImageData() gives", data);
  checkSides('image.width', columns, 'image.height', rows);
  const channels = data.length / (columns * rows);
  if (![1, 2, 3, 4].includes(channels)) {
    throw invalid(kind, 'image.data.length', `1 to 4 times its ${columns * rows} pixels`, data.length);
  }
  checkNumber(kind, 'minHeight', minHeight, limits.shapeCoordinate);
  checkNumber(kind, 'maxHeight', maxHeight, limits.shapeCoordinate);
  const step = (maxHeight - minHeight) / whiteOf(data);
  const heights = new Float32Array(columns * rows).map((_, i) => {
    const value = data[i * channels];
    if (!Number.isFinite(value)) throw invalid(kind, `image.data[${i * channels}]`, 'a finite number', value);
    return minHeight + step * value;
  });
  return { ...rest, heights, columns, rows };
}

/** A cell takes the surface index that the geometry's groups give its first triangle. */
function cellSurfacesOf(geometry: BufferGeometry): Uint16Array | undefined {
  const { widthSegments, heightSegments } = (geometry as PlaneGeometry).parameters;
  const triangleCount = 2 * Math.floor(widthSegments) * Math.floor(heightSegments);
  return materialIndicesOf(geometry, 0, triangleCount)?.filter((_, triangle) => triangle % 2 === 0);
}

function samplesOfPlane(source: Plane): Samples {
  checkOptions(kind, 'source', source, planeKeys);
  const { geometry, ...rest } = source;
  const { widthSegments, heightSegments } = (geometry as PlaneGeometry | undefined)?.parameters ?? {};
  const columns = Math.floor(Number(widthSegments)) + 1;
  const rows = Math.floor(Number(heightSegments)) + 1;
  const position = geometry?.attributes?.position;
  if (position?.count !== columns * rows) {
    throw invalid(kind, 'the geometry', 'a PlaneGeometry (triangleMesh takes any other)', geometry?.type ?? geometry);
  }
  checkSides('columns', columns, 'rows', rows);

  const last = position.count - 1;
  const fits = (upAxis: number, zOf: (i: number) => number): Samples | undefined => {
    const width = 2 * position.getX(last);
    const depth = 2 * zOf(last);
    if (!(width > 0 && depth > 0)) return undefined;
    const heights = new Float32Array(position.count);
    for (let i = 0; i <= last; i++) {
      const deviationX = (position.getX(i) / width + 0.5) * (columns - 1) - (i % columns);
      const deviationZ = (zOf(i) / depth + 0.5) * (rows - 1) - Math.floor(i / columns);
      if (!(Math.abs(deviationX) + Math.abs(deviationZ) <= maxDeviation)) return undefined;
      heights[i] = position.getComponent(i, upAxis);
    }
    const surfaceIndices = rest.surfaceIndices ?? cellSurfacesOf(geometry);
    return { ...rest, heights, columns, rows, width, depth, surfaceIndices };
  };
  const samples = fits(1, (i) => position.getZ(i)) ?? fits(2, (i) => -position.getY(i));
  if (samples) return samples;
  throw invalid(kind, 'the geometry', 'centred, and displaced only in height (triangleMesh takes any)', geometry.type);
}

function samplesOf(source: HeightfieldSource): Samples {
  checkObject(kind, 'source', source);
  if ('isBufferGeometry' in source) return samplesOfPlane({ geometry: source });
  if ('geometry' in source) return samplesOfPlane(source);
  if ('image' in source) return samplesOfImage(source);
  checkOptions(kind, 'source', source, sampleKeys);
  checkSides('columns', source.columns, 'rows', source.rows);
  return source;
}

/**
 * Terrain, for static and kinematic bodies: a grid of heights, centred on x and z, with the vertices and triangles of
 * `new PlaneGeometry(width, depth, columns - 1, rows - 1).rotateX(-Math.PI / 2)`. It is solid below, so a body that is
 * under the surface is pushed up. The source is copied.
 */
export function heightfield(source: HeightfieldSource): Shape {
  const { heights, columns, rows, width, depth, holes, thickness = Infinity, surfaceIndices } = samplesOf(source);
  return gridShape({
    columns,
    rows,
    width: checkNumber(kind, 'width', width, limits.shapeLength),
    depth: checkNumber(kind, 'depth', depth, limits.shapeLength),
    thickness: checkNumber(kind, 'thickness', thickness, limits.nonNegative),
    heights: checkHeights(kind, heights, columns, rows),
    holes: checkHoles(kind, holes, columns, rows),
    surfaceIndices: checkSurfaceIndices(kind, surfaceIndices, (columns - 1) * (rows - 1), 'cell'),
  });
}
