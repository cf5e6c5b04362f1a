import type { Body } from '../bodies/body.ts';
import type { Collider } from '../bodies/collider.ts';
import type { BodyLookup } from '../bodies/contacts.ts';
import { HitRecord } from '../generated/abi.ts';
import { definitionOf, faceOf, surfaceOf } from '../shapes/shape.ts';
import { checkObject } from '../validation/checks.ts';
import type { XYZ } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';

/** The result of a query: a point on a collider. */
export interface Hit<B extends Body = Body> {
  /** The body that was hit. */
  readonly body: B;
  /** The collider that was hit. */
  readonly collider: Collider<B>;
  /** The distance from the query's origin, in metres. */
  readonly distance: number;
  /** The point on the collider in world space, in metres. */
  readonly point: XYZ;
  /** The unit normal, which points out of the collider. On a mesh, it faces the side that the query came from. */
  readonly normal: XYZ;
  /** The number of the triangle in the mesh's source geometry, or undefined if the shape has no triangles. */
  readonly face: number | undefined;
  /** The surface index of that triangle, or undefined if the shape has no `surfaceIndices`. */
  readonly surface: number | undefined;
}

/**
 * An object that a query fills in place of making a new hit, such as `{}` or an earlier hit. It gets every property of a
 * hit. A miss leaves it as it was.
 */
export interface HitTarget {
  /** The vector that receives the point, such as a three.js `Vector3`. If there is none, one is added. */
  point?: XYZ;
  /** The vector that receives the normal. If there is none, one is added. */
  normal?: XYZ;
}

type WritableHit = { -readonly [Key in keyof Hit]: Hit[Key] };

/**
 * An overlap of a shape with a collider: a hit at distance 0, with a `depth` in metres. Moving the shape that far along
 * the normal frees it. On a mesh, this is the overlap with the deepest triangle.
 */
export type Penetration<H extends Hit = Hit> = H & { readonly depth: number };

/**
 * Returns the hit that the HitRecord at `numbers[at]` describes. It makes few calls, because V8 takes some ten thousand
 * hits to optimise it.
 */
export function hitAt(core: Core, bodies: BodyLookup, numbers: Float64Array, at: number): Hit {
  const collider = bodies.colliderAt(numbers[at + HitRecord.body] | 0, numbers[at + HitRecord.collider] | 0);
  const point = at + HitRecord.point;
  const normal = at + HitRecord.normal;
  const triangle = numbers[at + HitRecord.face] | 0;
  return core.createHit(
    collider,
    numbers[at + HitRecord.distance],
    { x: numbers[point], y: numbers[point + 1], z: numbers[point + 2] },
    { x: numbers[normal], y: numbers[normal + 1], z: numbers[normal + 2] },
    triangle < 0 ? undefined : faceOf(collider.shape, triangle),
    triangle < 0 ? undefined : surfaceOf(collider.shape, triangle),
  );
}

export function createHit(
  collider: Collider,
  distance: number,
  point: XYZ,
  normal: XYZ,
  face: number | undefined,
  surface: number | undefined,
): Hit {
  return { body: collider.body, collider, distance, point, normal, face, surface };
}

export function checkTarget(call: string, target: HitTarget): void {
  if (target?.constructor !== Object) checkObject(call, 'target', target);
  const { point, normal } = target;
  if (point !== undefined && typeof point?.x !== 'number') checkObject(call, 'target.point', point);
  if (normal !== undefined && typeof normal?.x !== 'number') checkObject(call, 'target.normal', normal);
}

/** Writes everything of a hit but the numbers in its point and its normal. */
function fill(core: Core, target: HitTarget, collider: Collider, face?: number, surface?: number): WritableHit {
  const hit = target as WritableHit;
  hit.body = collider.body;
  hit.collider = collider;
  hit.point ??= { x: 0, y: 0, z: 0 };
  hit.normal ??= { x: 0, y: 0, z: 0 };
  hit.face = face;
  hit.surface = surface;
  core.extendHit?.(hit);
  return hit;
}

/** The same as `hitAt()`, but writes the hit into `target`. */
export function writeHitAt(core: Core, numbers: Float64Array, at: number, target: HitTarget): Hit {
  const collider = core.bodies.colliderAt(numbers[at + HitRecord.body] | 0, numbers[at + HitRecord.collider] | 0);
  const triangle = numbers[at + HitRecord.face] | 0;
  const hit =
    triangle < 0
      ? fill(core, target, collider)
      : fill(core, target, collider, faceOf(collider.shape, triangle), surfaceOf(collider.shape, triangle));
  const { point, normal } = hit;
  hit.distance = numbers[at + HitRecord.distance];
  point.x = numbers[at + HitRecord.point];
  point.y = numbers[at + HitRecord.point + 1];
  point.z = numbers[at + HitRecord.point + 2];
  normal.x = numbers[at + HitRecord.normal];
  normal.y = numbers[at + HitRecord.normal + 1];
  normal.z = numbers[at + HitRecord.normal + 2];
  return hit;
}

/** Copies a hit to `target` and returns that. Returns `from` itself if it is a miss, or if there is no target. */
export function copyHit(core: Core, from: Hit | null, target: HitTarget | undefined): Hit | null {
  if (from === null || target === undefined) return from;
  const hit = fill(core, target, from.collider, from.face, from.surface);
  hit.distance = from.distance;
  Object.assign(hit.point, from.point);
  Object.assign(hit.normal, from.normal);
  return hit;
}

/** Keeps only the first hit on each collider. The engine reports every part of a compound shape separately. */
export function oncePerCollider(hits: Hit[]): Hit[] {
  if (hits.length < 2) return hits;
  const seen = new Set<Collider>();
  return hits.filter(({ collider }) => !definitionOf(collider.shape).parts || seen.size < seen.add(collider).size);
}

/** Returns the deepest overlap with each collider, given hits whose distances are the depths. */
export function penetrationsOf(hits: Hit[]): Penetration[] {
  const seen = new Set<Collider>();
  return hits
    .sort((a, b) => b.distance - a.distance)
    .filter(({ collider }) => seen.size < seen.add(collider).size)
    .map((hit) => ({ ...hit, distance: 0, depth: hit.distance }));
}
