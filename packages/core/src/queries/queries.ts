// The general path of ray casts, shape casts, overlaps and closest points. The engine never calls JavaScript: for a
// `filter` it lists every hit, and the filter runs once the list has been copied out. A filter may therefore do
// anything, even run another query.

import { type Body, stateOf } from '../bodies/body.ts';
import type { BodyState } from '../bodies/body-state.ts';
import { writeShape } from '../bodies/collider-record.ts';
import { ArgumentRecord, type Exports, HitRecord, noId, QueryRecord, RayRecord } from '../generated/abi.ts';
import { checkShape, definitionOf, hasVolume, type Shape, type ShapeDefinition } from '../shapes/shape.ts';
import {
  checkBoolean,
  checkFunction,
  checkNumber,
  checkOptions,
  outOfRange,
  readQuat,
  readVec3,
} from '../validation/checks.ts';
import { invalid, outOfMemory } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import { identity, one, put, type Vec3, zero } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import { type Hit, hitAt, oncePerCollider, type Penetration, penetrationsOf } from './hits.ts';
import type { QueryOptions, ShapeQueryOptions } from './options.ts';

const queryKeys = new Set(['maxDistance', 'collidesWith', 'exclude', 'filter', 'includeSensors']);
const shapeQueryKeys = new Set([...queryKeys, 'quaternion']);
const noOptions: QueryOptions = {};

const queryAt = ArgumentRecord.query;
const originAt = queryAt + QueryRecord.ray + RayRecord.origin;
const directionAt = queryAt + QueryRecord.ray + RayRecord.direction;

/** Returns whether the three numbers at `numbers[at]` can be normalised. */
export function isDirection(numbers: ArrayLike<number>, at: number): boolean {
  const x = numbers[at];
  const y = numbers[at + 1];
  const z = numbers[at + 2];
  const lengthSquared = x * x + y * y + z * z;
  return lengthSquared > 0 && lengthSquared < Infinity;
}

export class Queries {
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
  }

  castRay(origin: Vec3, direction: Vec3, options = noOptions, call = 'World.castRay'): Hit | null {
    const wasm = this.writeOptions(call, options);
    this.#writeRay(call, origin, direction);
    return this.#closest(call, wasm.queryRay(options.filter !== undefined), options);
  }

  castRayAll(origin: Vec3, direction: Vec3, options = noOptions): Hit[] {
    const call = 'World.castRayAll';
    const wasm = this.writeOptions(call, options);
    this.#writeRay(call, origin, direction);
    return oncePerCollider(this.#all(call, wasm.queryRay(true))).filter((hit) => accepts(options, hit));
  }

  castShape(shape: Shape, origin: Vec3, direction: Vec3, options: ShapeQueryOptions = noOptions): Hit | null {
    const call = 'World.castShape';
    const wasm = this.writeOptions(call, options, shapeQueryKeys);
    this.#writeRay(call, origin, direction);
    const { parts } = this.#writeQueryShape(call, shape, options);
    if (!parts) return this.#closest(call, wasm.queryShape(options.filter !== undefined), options);
    const hits = this.#withEachPart(call, parts, () => {
      if (options.filter) return this.#all(call, wasm.queryShape(true));
      const hit = this.#closest(call, wasm.queryShape(false), options);
      return hit ? [hit] : [];
    });
    return hits.sort((a, b) => a.distance - b.distance).find((hit) => accepts(options, hit)) ?? null;
  }

  overlap(shape: Shape, position: Vec3, options: ShapeQueryOptions = noOptions): Body[] {
    const call = 'World.overlap';
    const core = this.#core;
    const wasm = this.writeOptions(call, options, shapeQueryKeys);
    readVec3(call, 'position', position, core.limits.coordinate, core.memory.argumentBuffer, originAt);
    const { parts } = this.#writeQueryShape(call, shape, options);
    const bodies = parts
      ? [...new Set(this.#withEachPart(call, parts, () => this.#bodies(call, wasm.queryOverlap())))]
      : this.#bodies(call, wasm.queryOverlap());
    const { filter } = options;
    return filter ? bodies.filter((body) => !body.isRemoved && filter(body)) : bodies;
  }

  penetrations(shape: Shape, position: Vec3, options: ShapeQueryOptions = noOptions): Penetration[] {
    const call = 'World.penetrations';
    const { limits, memory } = this.#core;
    const wasm = this.writeOptions(call, options, shapeQueryKeys);
    readVec3(call, 'position', position, limits.coordinate, memory.argumentBuffer, originAt);
    const { parts } = this.#writeQueryShape(call, shape, options);
    const search = (): Hit[] => this.#all(call, wasm.queryPenetrations());
    const hits = parts ? this.#withEachPart(call, parts, search) : search();
    return penetrationsOf(hits).filter((hit) => accepts(options, hit));
  }

  closestPoint(point: Vec3, options = noOptions): Hit | null {
    const call = 'World.closestPoint';
    const wasm = this.writeOptions(call, options);
    readVec3(call, 'point', point, this.#core.limits.coordinate, this.#core.memory.argumentBuffer, originAt);
    return this.#closest(call, wasm.queryPoint(options.filter !== undefined), options);
  }

  /** Checks a query's options and writes them to the argument buffer. Every query begins with this. */
  writeOptions(call: string, options: QueryOptions, keys = queryKeys): Exports {
    const core = this.#core;
    const wasm = core.enter(call);
    checkOptions(call, 'options', options, keys);
    const { maxDistance, collidesWith, exclude, filter, includeSensors = false } = options;
    if (filter !== undefined) checkFunction(call, 'filter', filter);
    const excludedCount = exclude === undefined ? 0 : this.#writeExcluded(call, exclude);

    const out = core.memory.argumentBuffer;
    out[queryAt + QueryRecord.excludedCount] = excludedCount;
    out[queryAt + QueryRecord.maxDistance] =
      maxDistance === undefined ? Infinity : checkNumber(call, 'maxDistance', maxDistance, limits.nonNegative);
    out[queryAt + QueryRecord.includeSensors] = checkBoolean(call, 'includeSensors', includeSensors) ? 1 : 0;
    core.layers.write(call, collidesWith, out, queryAt + QueryRecord.collidesWith);
    return wasm;
  }

  #writeExcluded(call: string, exclude: Body | Iterable<Body>): number {
    const core = this.#core;
    if (typeof exclude !== 'object' || exclude === null || !(Symbol.iterator in exclude)) {
      return this.#exclude(call, 0, stateOf(core, call, 'exclude', exclude));
    }
    return Array.from(exclude, (body) => stateOf(core, call, 'exclude', body))
      .sort((a, b) => a.bodyIndex - b.bodyIndex)
      .reduce((count, state) => this.#exclude(call, count, state), 0);
  }

  /** Adds a body to the `count` bodies that are excluded so far, and returns the new count. */
  #exclude(call: string, count: number, { bodyIndex, isRemoved }: BodyState): number {
    if (isRemoved) return count;
    if (!this.#core.wasm.queryExclude(count, bodyIndex)) throw outOfMemory(call);
    return count + 1;
  }

  #writeRay(call: string, origin: Vec3, direction: Vec3): void {
    const out = this.#core.memory.argumentBuffer;
    readVec3(call, 'origin', origin, this.#core.limits.coordinate, out, originAt);
    readVec3(call, 'direction', direction, limits.finite, out, directionAt);
    if (!isDirection(out, directionAt)) throw invalid(call, 'direction', 'of a finite length above zero', direction);
  }

  /** Writes the query shape's orientation, and the shape itself unless it has parts. */
  #writeQueryShape(call: string, shape: Shape, { quaternion }: ShapeQueryOptions): ShapeDefinition {
    const core = this.#core;
    const definition = definitionOf(checkShape(call, 'shape', shape));
    if (!hasVolume(definition)) throw invalid(call, 'shape', 'a solid', definition.kind);
    const { size } = core.limits;
    const { extent = zero, maxCoordinate = 0 } = definition;
    const longest = Math.max(extent[0], extent[1], extent[2], maxCoordinate);
    if (longest > size.max || longest < size.min) throw outOfRange(call, "the shape's size", longest, size);

    const at = queryAt + QueryRecord.quaternion;
    if (quaternion === undefined) put(core.memory.argumentBuffer, at, identity);
    else readQuat(call, 'quaternion', quaternion, core.memory.argumentBuffer, at);
    if (definition.parts) return definition;
    writeShape(
      core,
      definition,
      definition.compile ? core.geometries.indicesForQuery(call, [definition])[0] : noId,
      one,
    );
    return definition;
  }

  /** Writes each part to the argument buffer in turn, runs `search` for it, and returns all the results. */
  #withEachPart<T>(call: string, parts: readonly ShapeDefinition[], search: () => T[]): T[] {
    return this.#core.geometries.indicesForQuery(call, parts).flatMap((geometryIndex, part) => {
      writeShape(this.#core, parts[part], geometryIndex, one);
      return search();
    });
  }

  #bodies(call: string, count: number): Body[] {
    if (count < 0) throw outOfMemory(call);
    const core = this.#core;
    const bodies: Body[] = [];
    while (bodies.length < count) {
      const read = core.wasm.queryReadBodies(bodies.length);
      for (let i = 0; i < read; i++)
        bodies.push(core.bodies.at(core.memory.argumentBuffer[ArgumentRecord.bulk + i] | 0));
    }
    return bodies;
  }

  #closest(call: string, count: number, options: QueryOptions): Hit | null {
    if (count === 0) return null;
    if (count > 0 && options.filter === undefined) return this.#hitAt(ArgumentRecord.hit);
    return this.#firstAccepted(call, count, options);
  }

  #firstAccepted(call: string, count: number, options: QueryOptions): Hit | null {
    return this.#all(call, count).find((hit) => accepts(options, hit)) ?? null;
  }

  #all(call: string, count: number): Hit[] {
    if (count < 0) throw outOfMemory(call);
    const hits: Hit[] = [];
    while (hits.length < count) {
      const read = this.#core.wasm.queryReadHits(hits.length);
      for (let recordIndex = 0; recordIndex < read; recordIndex++)
        hits.push(this.#hitAt(ArgumentRecord.bulk + recordIndex * HitRecord.stride));
    }
    return hits;
  }

  #hitAt(at: number): Hit {
    const core = this.#core;
    return hitAt(core, core.bodies, core.memory.argumentBuffer, at);
  }
}

function accepts({ filter }: QueryOptions, { body, collider }: Hit): boolean {
  return !filter || (!collider.isRemoved && filter(body, collider));
}
