// Ray casts, shape casts, overlaps and closest points. The engine never calls JavaScript. For a `filter` it lists the
// nearest few hits, and the filter runs once the list has been copied out. If it accepts none, the engine is asked for
// a longer list. A filter may therefore do anything, even run another query.

import type { Body } from '../bodies/body.ts';
import type { Collider } from '../bodies/collider.ts';
import { ArgumentRecord, HitRecord } from '../generated/abi.ts';
import type { Shape, ShapeDefinition } from '../shapes/shape.ts';
import { outOfMemory } from '../validation/errors.ts';
import type { Vec3 } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import { QueryArguments, shapeQueryKeys } from './arguments.ts';
import {
  checkTarget,
  copyHit,
  type Hit,
  type HitTarget,
  hitAt,
  oncePerCollider,
  type Penetration,
  penetrationsOf,
  writeHitAt,
} from './hits.ts';
import type { QueryOptions, ShapeQueryOptions } from './options.ts';
import { castPlainRay } from './plain-ray.ts';

/** The engine's searches for the nearest hits. */
type Search = 'queryRay' | 'queryShape' | 'queryPoint';
type Filter = QueryOptions['filter'];

const noOptions: QueryOptions = {};
/** No list of hits is as long as this. */
const allHits = 2 ** 30;

/** Each list for a filter is this many times as long as the last, so all the earlier ones add a third to its cost. */
const listGrowth = 4;

export class Queries {
  readonly arguments: QueryArguments;
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
    this.arguments = new QueryArguments(core);
  }

  castRay(origin: Vec3, direction: Vec3, options?: QueryOptions, target?: HitTarget): Hit | null {
    const call = 'World.castRay';
    if (target !== undefined) checkTarget(call, target);
    const count = castPlainRay(this.#core, this.arguments, call, origin, direction, options, false);
    return count < 0 ? this.#castRay(call, origin, direction, options, target) : this.#closest(call, count, target);
  }

  castRayAny(origin: Vec3, direction: Vec3, options?: QueryOptions): boolean {
    const call = 'World.castRayAny';
    const count = castPlainRay(this.#core, this.arguments, call, origin, direction, options, true);
    return count < 0 ? this.#castRayAny(call, origin, direction, options) : count > 0;
  }

  castRayAll(origin: Vec3, direction: Vec3, options = noOptions): Hit[] {
    const call = 'World.castRayAll';
    const wasm = this.arguments.writeOptions(call, options);
    this.arguments.writeRay(call, origin, direction);
    const { filter } = options;
    return oncePerCollider(this.#all(call, wasm.queryRay(allHits))).filter((hit) => accepts(filter, hit));
  }

  castShape(
    shape: Shape,
    origin: Vec3,
    direction: Vec3,
    options: ShapeQueryOptions = noOptions,
    target?: HitTarget,
  ): Hit | null {
    const call = 'World.castShape';
    const wasm = this.arguments.writeOptions(call, options, shapeQueryKeys);
    this.arguments.writeRay(call, origin, direction);
    const definition = this.arguments.checkShape(call, shape, options);
    if (target !== undefined) checkTarget(call, target);
    if (options.filter || definition.parts)
      return copyHit(this.#core, this.firstAccepted(call, 'queryShape', options.filter, definition), target);
    this.arguments.writeShape(call, definition);
    return this.#closest(call, wasm.queryShape(1), target);
  }

  overlap(shape: Shape, position: Vec3, options: ShapeQueryOptions = noOptions): Body[] {
    const call = 'World.overlap';
    this.arguments.writeOptions(call, options, shapeQueryKeys);
    this.arguments.writeOrigin(call, 'position', position);
    const bodies = this.#overlapping(call, this.arguments.checkShape(call, shape, options));
    const { filter } = options;
    return filter ? bodies.filter((body) => !body.isRemoved && filter(body)) : bodies;
  }

  penetrations(shape: Shape, position: Vec3, options: ShapeQueryOptions = noOptions): Penetration[] {
    const call = 'World.penetrations';
    const wasm = this.arguments.writeOptions(call, options, shapeQueryKeys);
    this.arguments.writeOrigin(call, 'position', position);
    const definition = this.arguments.checkShape(call, shape, options);
    const hits = this.#hitsOfShape(call, definition, () => this.#all(call, wasm.queryPenetrations()));
    const { filter } = options;
    return penetrationsOf(hits).filter((hit) => accepts(filter, hit));
  }

  closestPoint(point: Vec3, options = noOptions, target?: HitTarget): Hit | null {
    const call = 'World.closestPoint';
    const wasm = this.arguments.writeOptions(call, options);
    this.arguments.writeOrigin(call, 'point', point);
    if (target !== undefined) checkTarget(call, target);
    if (options.filter) return copyHit(this.#core, this.firstAccepted(call, 'queryPoint', options.filter), target);
    return this.#closest(call, wasm.queryPoint(1), target);
  }

  /** Offers `filter` the hits of the query whose arguments have been written, nearest first and each collider once. */
  firstAccepted(call: string, search: Search, filter: Filter, shape?: ShapeDefinition): Hit | null {
    const saved = this.arguments.save();
    let rejected: Set<Collider> | undefined;
    for (let most = 1; ; most *= listGrowth) {
      const hits = this.#nearest(call, search, most, shape);
      for (const hit of hits) {
        if (rejected?.has(hit.collider)) continue;
        if (accepts(filter, hit)) return hit;
        rejected ??= new Set();
        rejected.add(hit.collider);
      }
      if (hits.length < most || this.#core.isDisposed) return null;
      this.arguments.restore(call, saved);
    }
  }

  #castRay(call: string, origin: Vec3, direction: Vec3, options = noOptions, target?: HitTarget): Hit | null {
    const wasm = this.arguments.writeOptions(call, options);
    this.arguments.writeRay(call, origin, direction);
    if (options.filter) return copyHit(this.#core, this.firstAccepted(call, 'queryRay', options.filter), target);
    return this.#closest(call, wasm.queryRay(1), target);
  }

  #castRayAny(call: string, origin: Vec3, direction: Vec3, options = noOptions): boolean {
    const wasm = this.arguments.writeOptions(call, options);
    this.arguments.writeRay(call, origin, direction);
    if (options.filter) return this.firstAccepted(call, 'queryRay', options.filter) !== null;
    const count = wasm.queryRayAny();
    if (count < 0) throw outOfMemory(call);
    return count > 0;
  }

  /** Returns the `most` nearest hits, in order. */
  #nearest(call: string, search: Search, most: number, shape: ShapeDefinition | undefined): Hit[] {
    const find = (): Hit[] => {
      const count = this.#core.wasm[search](most);
      if (most > 1) return this.#all(call, count);
      const hit = this.#closest(call, count);
      return hit ? [hit] : [];
    };
    const hits = shape ? this.#hitsOfShape(call, shape, find) : find();
    return shape?.parts ? hits.sort((a, b) => a.distance - b.distance).slice(0, most) : hits;
  }

  #hitsOfShape(call: string, shape: ShapeDefinition, find: () => Hit[]): Hit[] {
    if (shape.parts) return this.arguments.withEachPart(call, shape.parts, find);
    this.arguments.writeShape(call, shape);
    return find();
  }

  #overlapping(call: string, shape: ShapeDefinition): Body[] {
    if (shape.parts) return this.#overlappingAny(call, shape.parts);
    this.arguments.writeShape(call, shape);
    return this.#bodies(call, this.#core.wasm.queryOverlap());
  }

  #overlappingAny(call: string, parts: readonly ShapeDefinition[]): Body[] {
    const find = (): Body[] => this.#bodies(call, this.#core.wasm.queryOverlap());
    return [...new Set(this.arguments.withEachPart(call, parts, find))];
  }

  #bodies(call: string, count: number): Body[] {
    if (count < 0) throw outOfMemory(call);
    const core = this.#core;
    const bodies = new Array<Body>(count);
    for (let done = 0; done < count; ) {
      const read = core.wasm.queryReadBodies(done);
      for (let i = 0; i < read; i++)
        bodies[done++] = core.bodies.at(core.memory.argumentBuffer[ArgumentRecord.bulk + i] | 0);
    }
    return bodies;
  }

  #closest(call: string, count: number, target?: HitTarget): Hit | null {
    if (count === 0) return null;
    if (count < 0) throw outOfMemory(call);
    const core = this.#core;
    return target === undefined
      ? hitAt(core, core.bodies, core.memory.argumentBuffer, ArgumentRecord.hit)
      : writeHitAt(core, core.memory.argumentBuffer, ArgumentRecord.hit, target);
  }

  #all(call: string, count: number): Hit[] {
    if (count < 0) throw outOfMemory(call);
    const core = this.#core;
    const hits: Hit[] = [];
    while (hits.length < count) {
      const read = core.wasm.queryReadHits(hits.length);
      for (let i = 0; i < read; i++)
        hits.push(hitAt(core, core.bodies, core.memory.argumentBuffer, ArgumentRecord.bulk + i * HitRecord.stride));
    }
    return hits;
  }
}

function accepts(filter: Filter, { body, collider }: Hit): boolean {
  return !filter || (!collider.isRemoved && filter(body, collider));
}
