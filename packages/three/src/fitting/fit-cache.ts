// Scenes add the same model many times over, and fitting it takes several times as long as making its body. The latest
// fit of each geometry is kept, along with all that it was made from, and the next object that matches shares it.
import { type BodySpec, type ColliderSpec, type Core, colliderKeys, parseBody } from '@engine/core/internal';
import { Matrix4, type Vector3 } from 'three';
import { isBatched, isInstanced } from '../scene/object-types.ts';
import { drawsBacksOf, type PlacedMesh } from '../scene/scene-graph.ts';
import { wholeSubmesh } from '../scene/submeshes.ts';
import { isUniformScale } from '../scene/transform.ts';
import { analysisOf } from './geometry-analysis.ts';
import type { ObjectOptions } from './object-options.ts';

interface CachedFit {
  readonly inputs: readonly unknown[];
  readonly colliders: readonly ColliderSpec[];
}

/** For each world, the latest fits by the analysis of their first mesh. */
const caches = new WeakMap<Core, WeakMap<object, CachedFit>>();

const isObject = (value: unknown): boolean => typeof value === 'object' || typeof value === 'function';

const isSameInput = (a: unknown, b: unknown): boolean =>
  a === b || (a instanceof Matrix4 && b instanceof Matrix4 && a.equals(b));

/** Lists all that decides an object's colliders, starting with an analysis. It is undefined if no list can say that. */
function inputsOf(call: string, meshes: readonly PlacedMesh[], options: ObjectOptions, scale: Vector3) {
  if (meshes.length === 0 || options.colliders !== undefined || isObject(options.shape)) return undefined;
  const inputs: unknown[] = [];
  for (const { mesh, matrix } of meshes) {
    const submesh = isInstanced(mesh) || isBatched(mesh) ? undefined : wholeSubmesh(call, mesh);
    const analysis = submesh?.isWholeGeometry ? analysisOf(call, submesh) : undefined;
    if (!analysis) return undefined;
    inputs.push(analysis, drawsBacksOf(mesh), matrix);
    if (analysis.isFlat) inputs.push(scale.x, scale.y, scale.z);
  }
  inputs.push(options.type, isUniformScale(scale));
  for (const key in options) {
    if (!colliderKeys.has(key)) continue;
    const value: unknown = Reflect.get(options, key);
    if (Array.isArray(value) ? value.some(isObject) : isObject(value)) return undefined;
    if (Array.isArray(value)) inputs.push(key, value.length, ...value);
    else inputs.push(key, undefined, value);
  }
  return inputs;
}

/** Returns what `fit` would, and calls it only if the colliders are not known. `scale` is the body's. */
export function cachedSpecOf(
  core: Core,
  call: string,
  { meshes, options, scale }: { meshes: readonly PlacedMesh[]; options: ObjectOptions; scale: Vector3 },
  fit: () => BodySpec,
): BodySpec {
  const inputs = inputsOf(call, meshes, options, scale);
  if (!inputs) return fit();
  const cache = caches.get(core) ?? new WeakMap<object, CachedFit>();
  const known = cache.get(inputs[0] as object);
  if (known?.inputs.length !== inputs.length || !known.inputs.every((input, i) => isSameInput(input, inputs[i]))) {
    const spec = fit();
    caches.set(core, cache.set(inputs[0] as object, { inputs, colliders: spec.colliders }));
    return spec;
  }
  const own: Record<string, unknown> = {};
  for (const key in options) {
    if (!colliderKeys.has(key) && key !== 'filter' && key !== 'proxies') own[key] = Reflect.get(options, key);
  }
  // Each body has a list of its own, since that is the key to its fitting.
  return { ...parseBody(core, call, own), colliders: known.colliders.slice() };
}
