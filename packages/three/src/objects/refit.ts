// A car's model usually holds its wheels, so add() fits the chassis around them before addVehicle() says what they are.
// This file keeps what is needed to fit such a body again without them.
import type { BodySpec, BodyState } from '@engine/core/internal';
import type { Object3D } from 'three';
import type { PlacedMesh } from '../scene/scene-graph.ts';

interface Fitting {
  readonly meshes: readonly PlacedMesh[];
  readonly fit: (call: string, meshes: readonly PlacedMesh[]) => BodySpec;
}

/** The fitting of each dynamic object that has several meshes, by the list of colliders that it gave. */
export const fittings: WeakMap<BodySpec['colliders'], Fitting> = new WeakMap();

export function isWithin(object: Object3D, ancestor: Object3D | undefined): boolean {
  for (let node: Object3D | null = object; node; node = node.parent) if (node === ancestor) return true;
  return false;
}

/**
 * Fits shapes to a body's object without some of its parts, and returns a function that puts them on the body. There
 * is none if the parts were not in the shape, or if the user has since reshaped or removed a fitted collider.
 */
export function prepareRefit(call: string, body: BodyState, parts: Object3D[]) {
  const fitted = body.spec.colliders;
  const fitting = fittings.get(fitted);
  const kept = fitting?.meshes.filter(({ mesh }) => !parts.some((part) => isWithin(mesh, part))) ?? [];
  if (!fitting || kept.length === fitting.meshes.length || kept.length === 0) return undefined;
  const old = body.colliderStates().slice(0, fitted.length);
  if (!fitted.every(({ shape }, i) => shape === old[i]?.spec.shape)) return undefined;
  // Whatever the user has since set on all of the colliders, such as their friction or layers, is kept.
  const changes = Object.entries(old[0].spec).filter(
    ([key, value]) =>
      value !== Reflect.get(fitted[0], key) && old.every(({ spec }) => Reflect.get(spec, key) === value),
  );
  const colliders = fitting.fit(call, kept).colliders.map((spec) => ({ ...spec, ...Object.fromEntries(changes) }));

  return (): void => {
    for (const [i, spec] of colliders.entries()) {
      if (i >= old.length) body.addCollider(call, { shape: spec.shape });
      body.setCollider(call, old[i] ?? body.colliderStates().at(-1), spec, true);
    }
    for (const state of old.slice(colliders.length)) body.removeCollider(state);
  };
}
