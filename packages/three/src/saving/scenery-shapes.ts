import type { Shape } from '@engine/core';
import { hasArea, meshShape } from '@engine/core/internal';
import type { Matrix4, Mesh } from 'three';
import { type Submesh, submeshesOf } from '../scene/submeshes.ts';
import { drawnUnder } from '../scene/triangles.ts';

/**
 * Makes the shapes that a save has left out of one mesh. As in `addScenery()`, each instance gives at most one, and
 * those with the same triangles share it. So the scene bounds the memory that they take, whatever a file asks for.
 */
export class SceneryShapes {
  readonly #call: string;
  readonly #untaken: Map<number | undefined, Submesh>;
  readonly #shapes = new Map<string, Shape | undefined>();

  constructor(call: string, mesh: Mesh) {
    this.#call = call;
    this.#untaken = new Map(submeshesOf(call, mesh).map((each) => [each.instanceId, each]));
  }

  /** Returns undefined if the mesh lacks the instance, if that has no area, or if it has given its shape already. */
  take(instanceId: number | undefined, preTransform: Matrix4 | undefined): Shape | undefined {
    const submesh = this.#untaken.get(instanceId);
    if (!submesh) return undefined;
    this.#untaken.delete(instanceId);
    const key = `${submesh.key} ${preTransform?.elements}`;
    if (!this.#shapes.has(key)) {
      const own = submesh.read(this.#call);
      const triangles = preTransform ? drawnUnder(own, preTransform) : own;
      this.#shapes.set(key, hasArea(triangles) ? meshShape(triangles) : undefined);
    }
    return this.#shapes.get(key);
  }
}
