// Reads the worker's answers to queries. The plain world's own code checks their arguments and records them.
import {
  type Body,
  EngineError,
  type Hit,
  type HitTarget,
  type Penetration,
  type QueryOptions,
  type RayHits,
  type ShapeQueryOptions,
} from '@engine/core';
import {
  ArgumentRecord,
  copyHit,
  HitRecord,
  hitAt,
  isList,
  oncePerCollider,
  outOfMemory,
  penetrationsOf,
  rayHitsOf,
} from '@engine/core/internal';
import type { Answer } from './protocol.ts';
import type { Replica } from './replica.ts';

/**
 * The options of a query. A query sees the worker's latest step, with every change made before it and none made after.
 */
export type WorkerQueryOptions = Omit<QueryOptions, 'filter'>;

/** The options of a query that takes a shape. */
export type WorkerShapeQueryOptions = Omit<ShapeQueryOptions, 'filter'>;

export function cannotCross(call: string, what: string, instead: string): EngineError {
  return new EngineError('unsupported', `${call}: ${what} cannot cross to a worker. ${instead}`);
}

export function checkNoFilter(call: string, options: QueryOptions | undefined): void {
  // The plain world's checks refuse any other bad filter. They also refuse an array, which has a method of that name.
  if (typeof options?.filter === 'function' && !isList(options))
    throw cannotCross(call, 'a filter', 'Use collidesWith or exclude.');
}

/** A shape of several parts has an answer for each. */
export function readClosest({ core, history }: Replica, answers: Answer[], target?: HitTarget): Hit | null {
  const found = answers.filter(({ result }) => result > 0);
  const hits = found.map(({ sequence, argumentBuffer }) =>
    hitAt(core, history.asOf(sequence), argumentBuffer, ArgumentRecord.hit),
  );
  return copyHit(core, hits.sort((a, b) => a.distance - b.distance)[0] ?? null, target);
}

function hitsIn({ core, history }: Replica, { sequence, result, records }: Answer): Hit[] {
  const read = (_: unknown, i: number): Hit => hitAt(core, history.asOf(sequence), records, i * HitRecord.stride);
  return Array.from({ length: result }, read);
}

export function readHits(replica: Replica, [answer]: Answer[]): Hit[] {
  return oncePerCollider(hitsIn(replica, answer));
}

export function readPenetrations(replica: Replica, answers: Answer[]): Penetration[] {
  return penetrationsOf(answers.flatMap((answer) => hitsIn(replica, answer)));
}

export function readBodies({ history }: Replica, answers: Answer[]): Body[] {
  const read = ({ sequence, records }: Answer) =>
    Array.from(records, (index) => history.asOf(sequence).stateAt(index).body);
  return [...new Set(answers.flatMap(read))];
}

/** There is an answer for each call of `queryRays`, whose arguments say where its results lie. */
export function readRays({ core }: Replica, answers: Answer[], { distances, points, normals }: RayHits): RayHits {
  const bodyIndices = new Int32Array(distances.length);
  const generations = new Int32Array(distances.length);
  let first = 0;
  for (const answer of answers) {
    if (answer.result === 0) throw outOfMemory('World.castRays');
    const block = answer.block as ArrayBuffer;
    const [, count, pointsAt, normalsAt, distancesAt, bodyIndicesAt, generationsAt] = answer.args;
    points.set(new Float64Array(block, pointsAt, 3 * count), 3 * first);
    normals.set(new Float32Array(block, normalsAt, 3 * count), 3 * first);
    distances.set(new Float32Array(block, distancesAt, count), first);
    bodyIndices.set(new Int32Array(block, bodyIndicesAt, count), first);
    generations.set(new Int32Array(block, generationsAt, count), first);
    first += count;
  }
  return rayHitsOf(core, { distances, points, normals, bodyIndices, generations });
}
