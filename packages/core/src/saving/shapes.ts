// Describes each shape once, by what it was made from, and makes it again.
import { maxHullCorners } from '../generated/abi.ts';
import { checkHeights, checkHoles, gridShape } from '../meshes/heightfield.ts';
import { maxPartCount, partOf, partsShape, relativeDensityRange } from '../meshes/parts.ts';
import { drawnHull, findBadIndex, hasArea, meshShape } from '../meshes/triangle-mesh.ts';
import { checksumOf } from '../runtime/checksum.ts';
import { convexHull } from '../shapes/hull.ts';
import { checkPoints } from '../shapes/points.ts';
import { box, capsule, cone, cylinder, plane, sphere } from '../shapes/primitives.ts';
import { defineShape, definitionOf, hasVolume, type Shape, type ShapeDefinition } from '../shapes/shape.ts';
import type { MeshSource } from '../shapes/sources.ts';
import { checkChoice, checkCount, checkInteger, checkNumber } from '../validation/checks.ts';
import { EngineError, invalid, show } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import { countOf } from './fields.ts';
import { call, damaged, writeFile } from './file.ts';
import { type ArrayReader, type Entry, entriesOf, itemOf, listOf, SceneWriter } from './json.ts';

/** Returns a shape's own geometry, without the shapes that it refers to. */
function describeShape(shape: ShapeDefinition): Entry {
  const { kind, size, halfHeight = 0, parts, meshSource, gridSource, hullSource, massIndices } = shape;
  if (parts) return { kind, parts: parts.map(partOf) };
  if (gridSource) return { kind, ...gridSource };
  if (hullSource) return { kind, ...hullSource, massIndices };
  if (meshSource) {
    const { positions, indices, firstFace, surfaceIndices } = meshSource;
    return { kind, positions, indices, firstFace, surfaceIndices };
  }
  if (kind === 'box') return { kind, width: 2 * size[0], height: 2 * size[1], depth: 2 * size[2] };
  if (kind === 'sphere') return { kind, radius: size[0] };
  return kind === 'plane'
    ? { kind }
    : { kind, radius: size[0], height: 2 * (kind === 'capsule' ? halfHeight : size[1]) };
}

const fingerprints = new WeakMap<Shape, number>();

/** Returns a checksum by which a shape that was left out can be told from one that has changed since. */
function fingerprintOf(shape: Shape): number {
  let fingerprint = fingerprints.get(shape);
  if (fingerprint === undefined) {
    const writer = new SceneWriter();
    const text = new TextEncoder().encode(writer.textOf(describeShape(definitionOf(shape))));
    fingerprint = checksumOf(new Int32Array(writeFile({ SCEN: [text], DATA: writer.arrays }).buffer)) >>> 0;
    fingerprints.set(shape, fingerprint);
  }
  return fingerprint;
}

/** Once a save has this many primitives, a body that has yet another keeps its dimensions in the table of bodies. */
const mostPrimitives = 64;

const isPrimitive = ({ compile, parts, formFor }: ShapeDefinition): boolean => !compile && !parts && !formFor;

const keyOf = ({ type, size, halfHeight = 0 }: ShapeDefinition): number =>
  Math.floor(1e6 * (size[0] + 3 * size[1] + 7 * size[2] + 13 * halfHeight + 17 * type)) & 0x3fffffff;

const isSamePrimitive = (a: ShapeDefinition, b: ShapeDefinition): boolean =>
  a === b ||
  (a.type === b.type &&
    a.halfHeight === b.halfHeight &&
    a.size[0] === b.size[0] &&
    a.size[1] === b.size[1] &&
    a.size[2] === b.size[2]);

/** The shapes of a save. Primitives that were made apart from the same numbers count as one. */
export class ShapeList {
  readonly entries: Entry[] = [];
  readonly #omitted: ReadonlyMap<Shape, string>;
  readonly #indices = new Map<Shape, number>();
  /** The latest primitive with each sum of its sizes. */
  readonly #primitives = new Map<number, { shape: ShapeDefinition; index: number }>();
  #primitiveCount = 0;
  /** The index of the first primitive of each type. */
  readonly #firstOfType: number[] = [];

  constructor(omitted: ReadonlyMap<Shape, string>) {
    this.#omitted = omitted;
  }

  indexOf(shape: Shape): number {
    const definition = definitionOf(shape);
    const name = this.#omitted.size > 0 ? this.#omitted.get(shape) : undefined;
    if (name === undefined && isPrimitive(definition)) return this.#indexOfPrimitive(definition);
    const known = this.#indices.get(shape);
    if (known !== undefined) return known;

    const index = this.entries.length;
    this.#indices.set(shape, index);
    if (name !== undefined) return this.entries.push({ kind: 'omitted', name, fingerprint: fingerprintOf(shape) }) - 1;
    const entry = describeShape(definition);
    this.entries.push(entry);
    const { solid, formFor } = definition;
    entry.solid = solid && this.indexOf(solid);
    entry.forms = formFor && [false, true].map((needsVolume) => this.indexOf(formFor(needsVolume)));
    return index;
  }

  /** Returns the index of a primitive of the same kind, if the shape had better be saved as a body's dimensions. */
  standInFor(shape: Shape): number | undefined {
    if (this.#primitiveCount < mostPrimitives) return undefined;
    const definition = definitionOf(shape);
    if (!isPrimitive(definition) || definition.kind === 'plane' || this.#omitted.has(shape)) return undefined;
    return this.#find(definition) === undefined ? this.#firstOfType[definition.type] : undefined;
  }

  #find(shape: ShapeDefinition): number | undefined {
    const known = this.#primitives.get(keyOf(shape));
    return known && isSamePrimitive(known.shape, shape) ? known.index : undefined;
  }

  #indexOfPrimitive(shape: ShapeDefinition): number {
    let index = this.#find(shape);
    if (index !== undefined) return index;
    index = this.entries.push(describeShape(shape)) - 1;
    this.#primitives.set(keyOf(shape), { shape, index });
    this.#primitiveCount++;
    this.#firstOfType[shape.type] ??= index;
    return index;
  }
}

function readTriangles(positions: unknown, indices: unknown, arrays: ArrayReader): MeshSource {
  const source = {
    positions: checkPoints(call, "a shape's points", arrays.read("a shape's points", positions, 'f32')),
    indices: arrays.read("a shape's indices", indices, 'u32').slice(),
  };
  checkCount(call, 'triangles', countOf("a shape's indices", source.indices, 3), limits.triangles);
  const badIndex = findBadIndex(source.indices, source.positions.length / 3);
  if (badIndex >= 0) throw damaged(`a shape has the index ${source.indices[badIndex]}, but not that many points`);
  if (!hasArea(source)) throw damaged('a shape has no triangle with any area');
  return source;
}

type Read = (entry: Entry, arrays: ArrayReader, solid: Shape | undefined) => Shape;

const readers: Record<string, Read> = {
  sphere: ({ radius }) => sphere(radius),
  box: ({ width, height, depth }) => box(width, height, depth),
  capsule: ({ radius, height }) => capsule(radius, height),
  cylinder: ({ radius, height }) => cylinder(radius, height),
  cone: ({ radius, height }) => cone(radius, height),
  plane: () => plane(),

  convexHull({ points, maxCorners, massIndices }, arrays) {
    if (massIndices === undefined) return convexHull(arrays.read("a hull's points", points, 'f32'), { maxCorners });
    const corners = checkInteger(call, 'maxCorners', maxCorners, range(4, maxHullCorners));
    return drawnHull(readTriangles(points, massIndices, arrays), corners);
  },

  convexParts(entry, arrays) {
    const parts = entriesOf('parts', entry.parts);
    checkInteger(call, 'the number of parts', parts.length, range(1, maxPartCount));
    return partsShape(
      parts.map(({ points, relativeDensity }) => ({
        points: arrays.read("a part's points", points, 'f32'),
        relativeDensity: checkNumber(call, "a part's density", relativeDensity, relativeDensityRange),
      })),
    );
  },

  triangleMesh({ positions, indices, firstFace = 0, surfaceIndices }, arrays, solid) {
    const triangles = readTriangles(positions, indices, arrays);
    const surfaces = arrays.optional('surfaceIndices', surfaceIndices, 'u16', triangles.indices.length / 3)?.slice();
    checkInteger(call, 'firstFace', firstFace, range(0, 2 ** 32));
    return meshShape({ ...triangles, firstFace, surfaceIndices: surfaces }, solid);
  },

  heightfield(entry, arrays) {
    const [columns, rows] = ['columns', 'rows'].map((key) => checkInteger(call, key, entry[key], range(2, Infinity)));
    const [width, depth] = ['width', 'depth'].map((key) => checkNumber(call, key, entry[key], limits.shapeLength));
    checkCount(call, "a heightfield's samples", columns * rows, limits.points);
    const cellCount = (columns - 1) * (rows - 1);
    return gridShape({
      ...{ columns, rows, width, depth },
      thickness: checkNumber(call, 'thickness', entry.thickness, limits.nonNegative),
      heights: checkHeights(call, arrays.read('heights', entry.heights, 'f32'), columns, rows),
      holes: checkHoles(call, arrays.optional('holes', entry.holes, 'u8'), columns, rows),
      surfaceIndices: arrays.optional('surfaceIndices', entry.surfaceIndices, 'u16', cellCount)?.slice(),
    });
  },
};

/** Returns a shape that was left out, by its name. */
export type ShapeSupply = (name: string) => Shape | undefined;

/** Asks for each shape that was left out. `areSame` tells whether all are as they were when the world was saved. */
export function supplyShapes(entries: Entry[], supply: ShapeSupply): { supplied: Map<Entry, Shape>; areSame: boolean } {
  const [supplied, names] = [new Map<Entry, Shape>(), new Set<string>()];
  for (const entry of entries.filter(({ kind }) => kind === 'omitted')) {
    if (typeof entry.name !== 'string') throw damaged('a shape that was left out has no name');
    if (names.has(entry.name)) throw damaged(`it leaves out the shape ${show(entry.name)} twice`);
    names.add(entry.name);
    const shape = supply(entry.name);
    if (!shape) {
      const message = `${call}: the shape ${show(entry.name)} was left out of this save, so it must be among 'shapes'.`;
      throw new EngineError('invalid-argument', message);
    }
    supplied.set(entry, shape);
  }
  return { supplied, areSame: [...supplied].every(([entry, shape]) => entry.fingerprint === fingerprintOf(shape)) };
}

export function readShapes(entries: Entry[], arrays: ArrayReader, supplied: Map<Entry, Shape>): Shape[] {
  const shapes = new Array<Shape>(entries.length);
  const read = (entry: Entry, solid?: Shape): Shape => {
    const shape = readers[checkChoice(call, "a shape's kind", entry.kind, readers)](entry, arrays, solid);
    if (entry.forms === undefined) return shape;
    const forms = listOf('forms', entry.forms);
    for (const form of [forms[0], forms[1]]) itemOf("a shape's form", entries, form);
    return defineShape({
      ...definitionOf(shape),
      formFor: (needsVolume) => shapes[forms[Number(needsVolume)] as number],
    });
  };
  // A mesh comes after the solid whose mass it has.
  for (const [i, entry] of entries.entries())
    if (entry.solid === undefined) shapes[i] = supplied.get(entry) ?? read(entry);
  for (const [i, entry] of entries.entries()) {
    if (entry.solid === undefined) continue;
    const solid = itemOf('solid', shapes, entry.solid);
    if (!solid || !hasVolume(definitionOf(solid)) || definitionOf(solid).parts)
      throw invalid(call, 'solid', 'the index of a convex shape', entry.solid);
    shapes[i] = read(entry, solid);
  }
  return shapes;
}
