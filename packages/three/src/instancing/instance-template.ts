// The validated arguments of addInstances(), which a set keeps so that spawn() can make more bodies like its first.
import { EngineError } from '@engine/core';
import { checkOptions, invalid } from '@engine/core/internal';
import { type BatchedMesh, type InstancedMesh, Matrix4, type Mesh, type Object3D } from 'three';
import { type ObjectOptions, objectKeys } from '../fitting/object-options.ts';
import { ShapeFitter } from '../fitting/shape-fitter.ts';
import { identityOf, isBatched, isInstanced, nameOf } from '../scene/object-types.ts';
import { checkSelection, type MeshSelection, type PlacedMesh, selectMeshes } from '../scene/scene-graph.ts';
import { batchedSubmesh, morphWeightsAt, type Submesh, wholeSubmesh } from '../scene/submeshes.ts';
import { badMatrix, kindOf, localMatrixOf, worldMatrixOf } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import { collidingPartsOf, type InstancedProp, propStateOf } from './instanced-prop.ts';
import { offsetOf } from './mesh-offsets.ts';
import type { PropModel, PropPart } from './prop-model.ts';

/** What `addInstances()` takes: a prop, one mesh, or several InstancedMeshes that move as one. */
export type InstanceSource = InstancedProp | InstancedMesh | BatchedMesh | readonly InstancedMesh[];

/** The options of `addInstances()`: one object for all instances, or a function that returns the options of each. */
export type InstanceOptions = ObjectOptions | ((instanceId: number) => ObjectOptions);

/** A mesh whose rows a set writes. */
export interface WrittenMesh {
  readonly mesh: InstancedMesh | BatchedMesh;
  /** The meshes that share the rows, of which `mesh` is the first. Only a prop has more than one. */
  readonly sharers: readonly (InstancedMesh | BatchedMesh)[];
  /** The matrix from an instance's space to its body's, or undefined for the identity. */
  readonly offset?: Matrix4;
}

export const call = 'World.addInstances';

function writtenMeshesOf(transformSync: TransformSync, source: InstanceSource): WrittenMesh[] {
  const prop = propStateOf(source);
  const meshes = [...new Set(prop?.meshes ?? [source as InstancedMesh | BatchedMesh].flat())];
  const [first] = meshes;
  const isBatch = meshes.length === 1 && first && isBatched(first);
  if (!isBatch && !(meshes.length > 0 && meshes.every((mesh) => mesh && isInstanced(mesh)))) {
    const got = first?.isObject3D && meshes.length === 1 ? nameOf(first) : source;
    const expected = 'an InstancedMesh, a list of them, a BatchedMesh or a new InstancedProp(object, count)';
    throw invalid(call, 'mesh', expected, got);
  }
  for (const object of prop ? [source as InstancedProp, ...prop.parts.keys()] : meshes) {
    transformSync.checkUnowned(call, object);
    const kind = kindOf(worldMatrixOf(object, new Matrix4()));
    if (kind !== 'regular') throw badMatrix(call, nameOf(object), kind);
  }
  if (prop) {
    // A mesh's own matrix applies after those of the copies, so it would not turn with their bodies.
    const place = localMatrixOf(first).clone();
    const moved = meshes.find((mesh) => !localMatrixOf(mesh).equals(place));
    if (!moved) return [{ mesh: first, sharers: meshes }];
    const message = `${call}: ${nameOf(moved)} is not placed as the rest of its InstancedProp is. Move its source before making the prop.`;
    throw new EngineError('invalid-argument', message);
  }
  const part = meshes.find(({ parent }) => propStateOf(parent));
  if (part) throw invalid(call, 'mesh', 'the whole InstancedProp, not one of its meshes', nameOf(part));
  return meshes.map((mesh) => ({
    mesh,
    sharers: [mesh],
    offset: offsetOf(call, first as InstancedMesh, mesh as InstancedMesh),
  }));
}

/** The meshes that a filter has chosen, and a key that is equal for equal choices. */
interface Choice extends MeshSelection {
  readonly colliding: PlacedMesh[];
  readonly key: string;
}

/** The options and fitted shapes from which a set's bodies are made, both by `addInstances()` and by `spawn()`. */
export class InstanceTemplate {
  /** The bodies' `object`. */
  readonly object: Object3D;
  readonly written: readonly WrittenMesh[];
  /** The mesh whose matrices place the bodies. */
  readonly first: InstancedMesh | BatchedMesh;
  /** The meshes of a list that stand in for others, and so are to be hidden. */
  readonly proxies = new Set<Mesh>();
  #options: InstanceOptions;
  readonly #model: PropModel | undefined;
  #lastChoice: Choice | undefined;
  readonly #fitters = new Map<string, ShapeFitter>();

  /** Throws if a mesh is of the wrong type, is already added or has a bad matrix. */
  constructor(transformSync: TransformSync, source: InstanceSource, options: InstanceOptions) {
    this.written = writtenMeshesOf(transformSync, source);
    this.first = this.written[0].mesh;
    this.#model = propStateOf(source)?.model;
    this.object = this.#model ? (source as InstancedProp) : this.first;
    if (typeof options !== 'function') checkOptions(call, 'options', options, objectKeys);
    this.#options = typeof options === 'function' ? options : { ...options };
  }

  /** Whether all instances have the same options. */
  get isUniform(): boolean {
    return typeof this.#options !== 'function';
  }

  /** Replaces the options with ones that have been checked. */
  setOptions(options: ObjectOptions): void {
    this.#options = { ...options };
  }

  /** Whether making a body calls a function of the user's, which may change anything. */
  get callsUser(): boolean {
    return typeof this.#options === 'function' || this.#options.filter !== undefined;
  }

  /** Whether the instances may differ in their triangles. */
  get hasVariants(): boolean {
    return this.written.some(({ mesh }) => isBatched(mesh) || mesh.morphTexture);
  }

  optionsOf(caller: string, instanceId: number): ObjectOptions {
    if (typeof this.#options !== 'function') return this.#options;
    const options = this.#options(instanceId);
    checkOptions(caller, `the options of instance ${instanceId}`, options, objectKeys);
    return options;
  }

  /** Returns the geometry of a row. It is always 0 for an InstancedMesh. */
  geometryIdAt(row: number): number {
    return isBatched(this.first) ? this.first.getGeometryIdAt(row) : 0;
  }

  /** Returns a key that is equal for instances that have the same triangles. A new instance has no row. */
  variantOf(geometryId: number, row?: number): string {
    return `${geometryId} ${this.written.map(({ mesh }) => morphWeightsAt(mesh, row)).join(' ')}`;
  }

  /** Returns the shape fitter for a row's instance, or for a new one. It may call the user's filter. */
  fitterOf(caller: string, selection: MeshSelection, geometryId: number, row?: number): ShapeFitter {
    const { colliding, key: chosen } = this.#choose(caller, selection);
    const key = `${chosen} ${this.hasVariants ? this.variantOf(geometryId, row) : ''}`;
    let fitter = this.#fitters.get(key);
    if (!fitter) {
      const weights = colliding.map(({ mesh }) => morphWeightsAt(mesh, row));
      const submeshesOf = ({ mesh, matrix }: PlacedMesh, i: number): Submesh => ({
        ...(isBatched(mesh) ? batchedSubmesh(call, mesh, geometryId) : wholeSubmesh(call, mesh, weights[i])),
        matrix,
      });
      const getSubmeshes = () =>
        this.#model ? (colliding as PropPart[]).flatMap(({ submeshes }) => submeshes) : colliding.map(submeshesOf);
      fitter = new ShapeFitter(call, nameOf(this.object), getSubmeshes, { frame: this.#model?.frame });
      this.#fitters.set(key, fitter);
    }
    return fitter;
  }

  #choose(caller: string, { filter, proxies }: MeshSelection): Choice {
    const last = this.#lastChoice;
    if (last && last.filter === filter && last.proxies === proxies) return last;
    checkSelection(caller, { filter, proxies });
    const colliding = this.#model
      ? collidingPartsOf(this.object, { filter, proxies })
      : this.#collidingOfList({ filter, proxies });
    const key = colliding.map(({ mesh }) => identityOf(mesh)).join();
    this.#lastChoice = { filter, proxies, colliding, key };
    return this.#lastChoice;
  }

  /** Returns the written meshes that collide, placed in a body's space, and notes the proxies among them. */
  #collidingOfList(selection: MeshSelection): PlacedMesh[] {
    const placed = this.written.map(({ mesh, offset = new Matrix4() }) => ({ mesh, matrix: offset, isHidden: false }));
    const roots = placed.map(({ mesh }) => mesh);
    const { colliding, proxies } = selectMeshes(roots, placed, selection);
    for (const proxy of proxies) this.proxies.add(proxy);
    return colliding;
  }
}
