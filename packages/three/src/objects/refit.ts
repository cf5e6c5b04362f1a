// Fits colliders to an object's meshes, both when it is added and later. A car's model usually holds its wheels, so add()
// fits the chassis around them before addVehicle() says what they are, and the chassis is then fitted without them.
import type { Collider, ColliderOptions } from '@engine/core';
import {
  Body,
  type BodySpec,
  type BodyState,
  type ColliderSpec,
  type ColliderState,
  checkColliderOnBody,
  checkOptions,
  colliderKeys,
  invalid,
} from '@engine/core/internal';
import { type Matrix4, type Object3D, Vector3 } from 'three';
import { cachedSpecOf } from '../fitting/fit-cache.ts';
import { type ObjectOptions, specOf } from '../fitting/object-options.ts';
import { ShapeFitter } from '../fitting/shape-fitter.ts';
import { nameOf } from '../scene/object-types.ts';
import {
  checkSelection,
  hideProxies,
  type MeshSelection,
  meshesUnder,
  type PlacedMesh,
  placedSubmeshes,
  selectMeshes,
} from '../scene/scene-graph.ts';
import { isUniformScale } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import { ObjectTarget } from './object-target.ts';

/** The options of `Body.refit()`, which are those of `add()` that concern colliders, and have the same defaults. */
export interface RefitOptions extends Pick<ObjectOptions, keyof ColliderOptions | 'colliders'>, MeshSelection {
  /** The colliders to replace. The default is all of the body's. */
  replaces?: readonly Collider[];
}

const refitKeys: ReadonlySet<string> = new Set([...colliderKeys, 'colliders', 'filter', 'proxies', 'replaces']);

interface Fitting {
  readonly meshes: readonly PlacedMesh[];
  readonly fit: (call: string, meshes: readonly PlacedMesh[]) => BodySpec;
  /** What `fit` gave for all of the meshes. */
  readonly colliders: readonly ColliderSpec[];
}

/** The latest fitting of each dynamic object that has several meshes, by the list of colliders that it was added with. */
export const fittings: WeakMap<BodySpec['colliders'], Fitting> = new WeakMap();

/** Chooses the meshes of an object that collide, and returns them with a function that fits them. It calls the user's filter. */
export function prepareFit(
  { core, owners }: TransformSync,
  object: Object3D,
  options: ObjectOptions,
  { scale, shear, mayBeEmpty }: { scale: Vector3; shear: Matrix4 | undefined; mayBeEmpty?: boolean },
) {
  const usesMeshes = options.shape !== undefined || !options.colliders;
  const all = usesMeshes ? meshesUnder(object, shear, (node) => owners.has(node)) : [];
  // A static object is a level, or a part of one, so its hidden walls collide.
  const { filter = options.type === 'static' ? () => true : undefined } = options;
  const { colliding, proxies } = selectMeshes([object], all, { filter, proxies: options.proxies });
  const given = { ...options };
  const fit: Fitting['fit'] = (call, meshes) =>
    cachedSpecOf(core, call, { meshes, options: given, scale }, () => {
      const getSubmeshes = () => meshes.flatMap((placed) => placedSubmeshes(call, placed));
      const fitter = new ShapeFitter(call, nameOf(object), getSubmeshes, { scale, mayBeEmpty });
      return specOf(core, call, given, fitter, !isUniformScale(scale));
    });
  return { meshes: colliding, proxies, fit };
}

/** Gives the `old` colliders new specs, and adds or removes the rest. Those that remain keep their contacts. */
function replaceColliders(call: string, body: BodyState, old: ColliderState[], specs: readonly ColliderSpec[]) {
  const states = specs.map((spec, i) => {
    if (i >= old.length) body.addCollider(call, { shape: spec.shape, scale: spec.scale, density: spec.density });
    const state = old[i] ?? body.colliderStates().at(-1);
    body.setCollider(call, state, spec, true);
    return state;
  });
  for (const state of old.slice(specs.length)) body.removeCollider(state);
  return states;
}

/** Fits a body's colliders to its object as that is now, and returns them. */
export function refitBody(transformSync: TransformSync, body: BodyState, options: RefitOptions): Collider[] {
  const call = 'Body.refit';
  body.enter(call);
  const syncTarget = transformSync.targetOf(body.bodyIndex);
  const fitted = syncTarget instanceof ObjectTarget ? syncTarget.fittedObjectAt(body.bodyIndex) : undefined;
  if (!fitted) throw invalid(call, 'the body', 'one that World.add() made', `body ${body.id}`);
  checkOptions(call, 'options', options, refitKeys);
  checkSelection(call, options);
  const { replaces, ...rest } = options;
  const scale = Body.prototype.getScale.call(body.body, new Vector3()) as Vector3;
  const space = { scale, shear: fitted.shear, mayBeEmpty: true };
  const { meshes, proxies, fit } = prepareFit(transformSync, fitted.object, { ...rest, type: body.spec.type }, space);
  // The user's filter has run, and may have changed or disposed of the world.
  body.enter(call);

  const own = new Set(body.colliders());
  if (replaces !== undefined && !(Array.isArray(replaces) && replaces.every((collider) => own.has(collider)))) {
    throw invalid(call, 'replaces', "an array of the body's colliders", replaces);
  }
  const { colliders } = fit(call, meshes);
  for (const spec of colliders) checkColliderOnBody(body.core, call, spec, body.spec, scale.toArray());
  const replaced = new Set(replaces ?? own);
  const old = body.colliderStates().filter(({ collider }) => replaced.has(collider));
  const states = replaceColliders(call, body, old, colliders);
  fittings.set(body.spec.colliders, { meshes, fit, colliders });
  hideProxies(proxies);
  return states.map(({ collider }) => collider);
}

export function isWithin(object: Object3D, ancestor: Object3D | undefined): boolean {
  for (let node: Object3D | null = object; node; node = node.parent) if (node === ancestor) return true;
  return false;
}

/**
 * Fits shapes to a body's object without some of its parts, and returns a function that puts them on the body. There
 * is none if the parts were not in the shape, or if the user has since reshaped or removed a fitted collider.
 */
export function prepareRefit(call: string, body: BodyState, parts: Object3D[]) {
  const fitting = fittings.get(body.spec.colliders);
  const kept = fitting?.meshes.filter(({ mesh }) => !parts.some((part) => isWithin(mesh, part))) ?? [];
  if (!fitting || kept.length === fitting.meshes.length || kept.length === 0) return undefined;
  const fitted = fitting.colliders;
  const old = body.colliderStates().slice(0, fitted.length);
  if (old.length === 0 || !fitted.every(({ shape }, i) => shape === old[i]?.spec.shape)) return undefined;
  // Whatever the user has since set on all of the colliders, such as their friction or layers, is kept.
  const changes = Object.entries(old[0].spec).filter(
    ([key, value]) =>
      value !== Reflect.get(fitted[0], key) && old.every(({ spec }) => Reflect.get(spec, key) === value),
  );
  const colliders = fitting.fit(call, kept).colliders.map((spec) => ({ ...spec, ...Object.fromEntries(changes) }));
  return () => replaceColliders(call, body, old, colliders);
}
