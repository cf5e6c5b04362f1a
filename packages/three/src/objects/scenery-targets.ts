// The sync targets that map a level's bodies to its meshes, and back. A body's row is the index of its placement.
import { noId } from '@engine/core/internal';
import { type InstancedMesh, Matrix4, type Mesh, type Object3D } from 'three';
import { Pose, worldMatrixOf } from '../scene/transform.ts';
import type { SyncTarget, WrittenTarget } from '../sync/sync-target.ts';
import type { TransformSync } from '../sync/transform-sync.ts';

/** The mesh, or the instance, of one of a level's bodies. */
export interface SceneryPlacement {
  readonly mesh: Mesh;
  readonly instanceId: number | undefined;
  /** The part of the world matrix that has been applied to the shape's triangles, and so is not in the pose. */
  readonly preTransform: Matrix4 | undefined;
}

type Indices = Map<Object3D, Map<number | undefined, number>>;

const copyOf = (indices: Indices): Indices => new Map(Array.from(indices, ([mesh, own]) => [mesh, new Map(own)]));

/** The target of static scenery. Its meshes are never written, so it costs nothing in a frame. */
export class StaticSceneryTarget implements SyncTarget {
  protected readonly transformSync: TransformSync;
  protected readonly placements: SceneryPlacement[];
  protected readonly number: number;
  /** For each mesh, the index of the body of each instance that still has one. */
  #indices: Indices = new Map();
  /** A copy of `#indices` that snapshots share, until the next change. */
  #saved: Indices | undefined;

  constructor(transformSync: TransformSync, placements: SceneryPlacement[], indices: number[]) {
    this.transformSync = transformSync;
    this.placements = placements;
    this.number = transformSync.open(this);
    for (const [row, { mesh, instanceId }] of placements.entries()) {
      this.#indices.set(mesh, (this.#indices.get(mesh) ?? new Map()).set(instanceId, indices[row]));
      transformSync.owners.set(mesh, this);
      transformSync.core.wasm.bindingSet(indices[row], this.number, row, true);
    }
  }

  objectAt(row: number): Object3D {
    return this.placements[row].mesh;
  }

  instanceIdAt(row: number): number | undefined {
    return this.placements[row].instanceId;
  }

  bodyIndexOf(object: Object3D, instanceId: number | undefined): number {
    const indices = this.#indices.get(object);
    return indices?.get(undefined) ?? indices?.get(instanceId) ?? noId;
  }

  /** Lists the placements that still have a body. */
  placed(): { placement: SceneryPlacement; bodyIndex: number; isKinematic: boolean }[] {
    return this.placements.flatMap((placement) => {
      const bodyIndex = this.#indices.get(placement.mesh)?.get(placement.instanceId);
      return bodyIndex === undefined ? [] : { placement, bodyIndex, isKinematic: 'writeTransforms' in this };
    });
  }

  unbindRow(row: number): void {
    const { mesh, instanceId } = this.placements[row];
    const indices = this.#indices.get(mesh);
    indices?.delete(instanceId);
    this.#saved = undefined;
    if (indices?.size !== 0) return;
    this.#indices.delete(mesh);
    this.transformSync.owners.delete(mesh);
    if (this.#indices.size === 0) this.transformSync.close(this.number);
  }

  release(): void {
    for (const mesh of this.#indices.keys()) this.transformSync.disown(mesh, this);
    this.#indices.clear();
    this.#saved = undefined;
  }

  save(): Indices {
    this.#saved ??= copyOf(this.#indices);
    return this.#saved;
  }

  /** Nothing is marked dirty here, since kinematic meshes are restored with their kinematic targets. */
  restore(saved: Indices): void {
    if (saved === this.#saved) return;
    this.release();
    this.#indices = copyOf(saved);
    this.#saved = saved;
    for (const mesh of saved.keys()) this.transformSync.owners.set(mesh, this);
  }
}

const pose = new Pose();
const matrix = new Matrix4();
const other = new Matrix4();

/** The target of kinematic scenery. Each body follows its mesh, and the mesh follows a body that is moved directly. */
export class KinematicSceneryTarget extends StaticSceneryTarget implements WrittenTarget {
  constructor(transformSync: TransformSync, placements: SceneryPlacement[], indices: number[]) {
    super(transformSync, placements, indices);
    for (const index of indices) transformSync.kinematicTargets.add(index, this, true);
  }

  readWorld(row: number, target: Matrix4): Matrix4 {
    const { mesh, instanceId, preTransform } = this.placements[row];
    worldMatrixOf(mesh, target);
    if (instanceId !== undefined) {
      (mesh as InstancedMesh).getMatrixAt(instanceId, other);
      target.multiply(other);
    }
    return preTransform ? target.multiply(other.copy(preTransform).invert()) : target;
  }

  writeTransforms(): number {
    const { batch } = this.transformSync;
    let written = 0;
    for (let count = batch.take(this.number); count > 0; count = batch.take(this.number)) {
      for (let i = 0; i < count; i++, written++) {
        const placement = this.placements[batch.rows[i]];
        batch.readPose(batch.bodies[i], pose).toMatrix(matrix);
        writeWorld(placement, placement.preTransform ? matrix.multiply(placement.preTransform) : matrix);
      }
    }
    return written;
  }

  hide(row: number): void {
    const { mesh, instanceId } = this.placements[row];
    if (instanceId === undefined) mesh.matrix.scale(mesh.scale.setScalar(0));
    else writeWorld(this.placements[row], matrix.makeScale(0, 0, 0));
  }
}

/** Gives a mesh or an instance this world matrix. It uses `world` as scratch space. */
function writeWorld({ mesh, instanceId }: SceneryPlacement, world: Matrix4): void {
  const local = world.premultiply(worldMatrixOf(instanceId === undefined ? mesh.parent : mesh, other).invert());
  if (instanceId !== undefined) {
    const instanced = mesh as InstancedMesh;
    instanced.setMatrixAt(instanceId, local);
    instanced.boundingSphere = instanced.boundingBox = null;
    // A BatchedMesh has no such attribute, and uploads by itself.
    if (instanced.instanceMatrix) instanced.instanceMatrix.needsUpdate = true;
    return;
  }
  pose.setFromMatrix(local, mesh.scale);
  mesh.position.copy(pose.position);
  mesh.quaternion.copy(pose.quaternion);
  mesh.scale.copy(pose.scale);
  mesh.matrix.copy(local);
  mesh.matrixWorldNeedsUpdate = true;
}
