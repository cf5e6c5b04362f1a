import type { Body } from '../bodies/body.ts';
import { noId } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkInteger, outOfRange } from '../validation/checks.ts';
import { invalid, isList, outOfMemory } from '../validation/errors.ts';
import { range, type WorldLimits } from '../validation/limits.ts';
import { vec3At } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import { isDirection } from './arguments.ts';
import type { QueryOptions } from './options.ts';
import type { Queries } from './queries.ts';

/** The results of `World.castRays()`. The arrays are yours to keep. */
export interface RayHits<B extends Body = Body> {
  /** The distance to each ray's hit in metres, or Infinity on a miss. */
  readonly distances: Float32Array;
  /** The x, y and z of each ray's hit point in world space, in metres, or zeros on a miss. */
  readonly points: Float64Array;
  /** The x, y and z of the unit normal at each ray's hit, or zeros on a miss. */
  readonly normals: Float32Array;
  /** Returns the body that a ray hit, or undefined on a miss or if the body has been removed since. */
  bodyAt(ray: number): B | undefined;
}

const call = 'World.castRays';
const numbersPerRay = 6;

/** A chunk is large enough to hide the cost of a call into the wasm, and small enough to stay in the cache. */
const raysPerChunk = 1024;

interface Results extends Omit<RayHits, 'bodyAt'> {
  /** The bodyIndex of each ray's hit, or noId on a miss. */
  readonly bodyIndices: Int32Array;
  /** The generation of each hit body, which tells whether the same body is still at its bodyIndex. */
  readonly generations: Int32Array;
}

function checkList(rays: Float32Array): void {
  if (!isList(rays) || Object.prototype.toString.call(rays) !== '[object Float32Array]') {
    throw invalid(call, 'rays', 'a Float32Array', rays);
  }
  if (rays.length % numbersPerRay !== 0) throw invalid(call, 'rays.length', 'a multiple of 6', rays.length);
}

function checkRay({ coordinate }: WorldLimits, rays: Float32Array, ray: number): void {
  const at = numbersPerRay * ray;
  for (let i = at; i < at + 3; i++) {
    if (!(Math.abs(rays[i]) <= coordinate.max)) throw outOfRange(call, `rays[${i}]`, rays[i], coordinate);
  }
  if (!isDirection(rays, at + 3)) {
    throw invalid(call, `the direction of ray ${ray}`, 'of a finite length above zero', rays.subarray(at + 3, at + 6));
  }
}

function castInChunks({ limits, memory, wasm }: EngineInstance, rays: Float32Array, results: Results): void {
  const total = results.distances.length;
  const chunkSize = Math.min(total, raysPerChunk);
  // The arrays share one block. These are their offsets, in 4-byte words for each ray of a chunk.
  const [points, input, normals, distances, bodyIndices, generations, spare, end] = [0, 6, 12, 15, 16, 17, 18, 19];
  memory.borrow(call, 4 * end * chunkSize, (block) => {
    const at = (start: number): number => block + 4 * start * chunkSize;
    for (let first = 0; first < total; first += chunkSize) {
      const count = Math.min(total - first, chunkSize);
      memory.f32.set(rays.subarray(numbersPerRay * first, numbersPerRay * (first + count)), at(input) / 4);
      const bad = wasm.queryFirstBadRay(at(input), count, limits.coordinate.max);
      if (bad < count) checkRay(limits, rays, first + bad);
      if (
        !wasm.queryRays(
          at(input),
          count,
          at(points),
          at(normals),
          at(distances),
          at(bodyIndices),
          at(generations),
          at(spare),
        )
      ) {
        throw outOfMemory(call);
      }
      const copy = (to: Results[keyof Results], from: Results[keyof Results], start: number, each: number): void => {
        const offset = at(start) / from.BYTES_PER_ELEMENT;
        to.set(from.subarray(offset, offset + each * count), each * first);
      };
      copy(results.points, memory.f64, points, 3);
      copy(results.normals, memory.f32, normals, 3);
      copy(results.distances, memory.f32, distances, 1);
      copy(results.bodyIndices, memory.i32, bodyIndices, 1);
      copy(results.generations, memory.i32, generations, 1);
    }
  });
}

function hitsOf(core: Core, arrays: Omit<RayHits, 'bodyAt'>, bodyOf: RayHits['bodyAt']): RayHits {
  const rayRange = range(0, arrays.distances.length - 1);
  const bodyAt = (ray: number): Body | undefined => {
    core.enter('RayHits.bodyAt');
    return bodyOf(checkInteger('RayHits.bodyAt', 'ray', ray, rayRange));
  };
  return { ...arrays, bodyAt };
}

/** Wraps the arrays that the engine filled as RayHits, which look up each body when it is asked for. */
export function rayHitsOf(core: Core, { bodyIndices, generations, ...arrays }: Results): RayHits {
  return hitsOf(core, arrays, (ray) =>
    bodyIndices[ray] !== noId && core.wasm.bodyHasGeneration(bodyIndices[ray], generations[ray])
      ? core.bodies.at(bodyIndices[ray])
      : undefined,
  );
}

export function castRays(core: Core, queries: Queries, rays: Float32Array, options: QueryOptions = {}): RayHits {
  queries.arguments.writeOptions(call, options);
  checkList(rays);
  const count = rays.length / numbersPerRay;
  const distances = new Float32Array(count);
  const points = new Float64Array(3 * count);
  const normals = new Float32Array(3 * count);

  const { filter } = options;
  if (filter) {
    for (let ray = 0; ray < count; ray++) checkRay(core.limits, rays, ray);
    const saved = queries.arguments.save();
    const bodies = Array.from({ length: count }, (_, ray) => {
      const at = numbersPerRay * ray;
      core.enter(call);
      queries.arguments.restore(call, saved);
      queries.arguments.writeRay(call, vec3At(rays, at), vec3At(rays, at + 3));
      const hit = queries.firstAccepted(call, 'queryRay', filter);
      distances[ray] = hit?.distance ?? Infinity;
      if (hit) {
        points.set([hit.point.x, hit.point.y, hit.point.z], 3 * ray);
        normals.set([hit.normal.x, hit.normal.y, hit.normal.z], 3 * ray);
      }
      return hit?.body;
    });
    return hitsOf(core, { distances, points, normals }, (ray) => (bodies[ray]?.isRemoved ? undefined : bodies[ray]));
  }
  const results = {
    distances,
    points,
    normals,
    bodyIndices: new Int32Array(count),
    generations: new Int32Array(count),
  };
  castInChunks(core, rays, results);
  return rayHitsOf(core, results);
}
