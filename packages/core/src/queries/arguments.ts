// Checks a query's arguments, and writes them to the argument buffer. Games make thousands of queries a frame, and the
// usual checks take as long as a ray does. So good arguments pass a few comparisons here, and the usual checks run only
// to say what is wrong with bad ones.

import { type Body, stateOf } from '../bodies/body.ts';
import type { BodyState } from '../bodies/body-state.ts';
import { writeShape } from '../bodies/collider-record.ts';
import { ArgumentRecord, type Exports, noId, QueryRecord, RayRecord } from '../generated/abi.ts';
import { checkShape, definitionOf, hasVolume, type Shape, type ShapeDefinition } from '../shapes/shape.ts';
import { checkBoolean, checkFunction, checkOptions, outOfRange, readQuat, readVec3 } from '../validation/checks.ts';
import { invalid, outOfMemory } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import { identity, one, put, type Vec3, type XYZ, zero } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import type { QueryOptions, ShapeQueryOptions } from './options.ts';

const queryKeys = new Set(['maxDistance', 'collidesWith', 'exclude', 'filter', 'includeSensors']);
export const shapeQueryKeys = new Set([...queryKeys, 'quaternion']);

const queryAt = ArgumentRecord.query;
const originAt = queryAt + QueryRecord.ray + RayRecord.origin;
const directionAt = queryAt + QueryRecord.ray + RayRecord.direction;
const quaternionAt = queryAt + QueryRecord.quaternion;
const maxDistanceAt = queryAt + QueryRecord.maxDistance;
const layersAt = queryAt + QueryRecord.collidesWith;
const sensorsAt = queryAt + QueryRecord.includeSensors;
const excludedCountAt = queryAt + QueryRecord.excludedCount;

type Excluded = BodyState | BodyState[] | undefined;

/** A copy of a query's arguments, all but its shape. */
export interface SavedArguments {
  readonly record: readonly number[];
  readonly excluded: Excluded;
}

/** Returns whether the three numbers at `numbers[at]` can be normalised. */
export function isDirection(numbers: ArrayLike<number>, at: number): boolean {
  const x = numbers[at];
  const y = numbers[at + 1];
  const z = numbers[at + 2];
  const lengthSquared = x * x + y * y + z * z;
  return lengthSquared > 0 && lengthSquared < Infinity;
}

/** Copies a vector of three numbers to `out[at]` onward. Returns false if `value` is anything else. */
function copyVec3(value: Vec3, out: Float64Array, at: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  // Arrays and objects take separate paths up to the store, because V8 boxes a number where two such paths merge.
  if ((value as number[]).length === 3) {
    const { 0: x, 1: y, 2: z } = value as number[];
    if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
    out[at] = x;
    out[at + 1] = y;
    out[at + 2] = z;
    return true;
  }
  const { x, y, z } = value as XYZ;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = z;
  return true;
}

export class QueryArguments {
  readonly #core: Core;
  #excluded: Excluded;

  constructor(core: Core) {
    this.#core = core;
  }

  /** Every query begins with this. */
  writeOptions(call: string, options: QueryOptions, keys = queryKeys): Exports {
    const core = this.#core;
    const wasm = core.enter(call);
    if (options?.constructor !== Object) checkOptions(call, 'options', options, keys);
    for (const key in options) {
      if (key !== 'maxDistance' && key !== 'exclude' && key !== 'collidesWith' && !keys.has(key))
        checkOptions(call, 'options', options, keys);
    }
    const { collidesWith, exclude, filter, includeSensors } = options;
    if (filter !== undefined) checkFunction(call, 'filter', filter);
    const excludedCount = exclude === undefined ? 0 : this.writeExcluded(call, exclude);

    const out = core.memory.argumentBuffer;
    out[excludedCountAt] = excludedCount;
    out[maxDistanceAt] = Infinity;
    // V8 boxes a number that it reads where it has also seen the property missing.
    if ('maxDistance' in options) {
      const { maxDistance } = options;
      if (typeof maxDistance === 'number' && maxDistance >= 0) out[maxDistanceAt] = maxDistance;
      else if (maxDistance !== undefined) throw outOfRange(call, 'maxDistance', maxDistance, limits.nonNegative);
    }
    out[sensorsAt] = includeSensors !== undefined && checkBoolean(call, 'includeSensors', includeSensors) ? 1 : 0;
    this.writeLayers(call, collidesWith);
    return wasm;
  }

  /** Returns how many bodies the engine is to skip. */
  writeExcluded(call: string, exclude: Body | Iterable<Body>): number {
    return this.#exclude(call, this.#statesOf(call, exclude));
  }

  writeLayers(call: string, names: readonly string[] | undefined): void {
    this.#core.layers.write(call, names, this.#core.memory.argumentBuffer, layersAt);
  }

  /** Writes the point at which a query starts, whose argument is called `name`. */
  writeOrigin(call: string, name: string, origin: Vec3): void {
    const out = this.#core.memory.argumentBuffer;
    const range = this.#core.limits.coordinate;
    const isCopied = copyVec3(origin, out, originAt);
    const sum = Math.abs(out[originAt]) + Math.abs(out[originAt + 1]) + Math.abs(out[originAt + 2]);
    if (!(isCopied && sum <= range.max)) readVec3(call, name, origin, range, out, originAt);
  }

  writeRay(call: string, origin: Vec3, direction: Vec3): void {
    this.writeOrigin(call, 'origin', origin);
    const out = this.#core.memory.argumentBuffer;
    if (copyVec3(direction, out, directionAt) && isDirection(out, directionAt)) return;
    readVec3(call, 'direction', direction, limits.finite, out, directionAt);
    throw invalid(call, 'direction', 'of a finite length above zero', direction);
  }

  /** Checks a query's shape, and writes its orientation. The caller must then write each of its parts. */
  checkShape(call: string, shape: Shape, { quaternion }: ShapeQueryOptions): ShapeDefinition {
    const core = this.#core;
    const definition = definitionOf(checkShape(call, 'shape', shape));
    if (!hasVolume(definition)) throw invalid(call, 'shape', 'a solid', definition.kind);
    const { size } = core.limits;
    const { extent = zero, maxCoordinate = 0 } = definition;
    const longest = Math.max(extent[0], extent[1], extent[2], maxCoordinate);
    if (longest > size.max || longest < size.min) throw outOfRange(call, "the shape's size", longest, size);

    if (quaternion === undefined) put(core.memory.argumentBuffer, quaternionAt, identity);
    else readQuat(call, 'quaternion', quaternion, core.memory.argumentBuffer, quaternionAt);
    return definition;
  }

  /** Writes a shape that has no parts. */
  writeShape(call: string, shape: ShapeDefinition): void {
    const core = this.#core;
    writeShape(core, shape, shape.compile ? core.geometries.indicesForQuery(call, [shape])[0] : noId, one);
  }

  /** Writes each part of a shape in turn, runs `search` for it, and returns all the results. */
  withEachPart<T>(call: string, parts: readonly ShapeDefinition[], search: () => T[]): T[] {
    return this.#core.geometries.indicesForQuery(call, parts).flatMap((geometryIndex, part) => {
      writeShape(this.#core, parts[part], geometryIndex, one);
      return search();
    });
  }

  /** Copies what has been written, which a filter would overwrite if it made a query of its own. */
  save(): SavedArguments {
    const numbers = this.#core.memory.argumentBuffer;
    const record: number[] = [];
    for (let i = 0; i < QueryRecord.stride; i++) record.push(numbers[queryAt + i]);
    return { record, excluded: numbers[excludedCountAt] > 0 ? this.#excluded : undefined };
  }

  restore(call: string, { record, excluded }: SavedArguments): void {
    const excludedCount = excluded ? this.#exclude(call, excluded) : 0;
    const out = this.#core.memory.argumentBuffer;
    put(out, queryAt, record);
    out[excludedCountAt] = excludedCount;
  }

  #statesOf(call: string, exclude: Body | Iterable<Body>): BodyState | BodyState[] {
    const core = this.#core;
    if (typeof exclude !== 'object' || !(exclude as Iterable<Body>)?.[Symbol.iterator])
      return stateOf(core, call, 'exclude', exclude);
    const states: BodyState[] = [];
    for (const body of exclude as Iterable<Body>) states.push(stateOf(core, call, 'exclude', body));
    return states;
  }

  /** Gives the engine the bodies to skip, and returns how many of them still exist. */
  #exclude(call: string, excluded: BodyState | BodyState[]): number {
    this.#excluded = excluded;
    if (!Array.isArray(excluded)) return this.#append(call, 0, excluded);
    let count = 0;
    for (const state of excluded) count = this.#append(call, count, state);
    return count;
  }

  #append(call: string, count: number, { bodyIndex, isRemoved }: BodyState): number {
    if (isRemoved) return count;
    if (!this.#core.wasm.queryExclude(count, bodyIndex)) throw outOfMemory(call);
    return count + 1;
  }
}
