// Maps between a ragdoll's bodies and its bones. An animation writes the bones, and the ragdoll then overwrites them.
//
// An AnimationMixer does not write a bone whose animated value has not changed. A bone that is still as the ragdoll
// wrote it thus says nothing about the animation, so the last animated pose of each bone is kept here.
import type { DragJoint, GenericJoint } from '@engine/core';
import { noId } from '@engine/core/internal';
import { Matrix4, type Object3D, type SkinnedMesh, Sphere } from 'three';
import { kindOf, Pose, worldMatrixOf } from '../scene/transform.ts';
import { ObjectSpace } from '../sync/object-space.ts';
import type { WrittenTarget } from '../sync/sync-target.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import type { Part, Ragdoll } from './ragdoll.ts';

/** A bone that has a body, or that lies between two bones that do. */
class MappedBone {
  readonly bone: Object3D;
  readonly parent: MappedBone | undefined;
  /** The bone's local pose as it was last read or written, and as the animation has it. */
  readonly seen = new Pose();
  readonly animated = new Pose();
  /** The bone's world matrix in the animation, and as it was last written. */
  readonly animatedMatrix = new Matrix4();
  readonly writtenMatrix = new Matrix4();

  /** The index of the bone's body, or `noId` if it has none. */
  bodyIndex: number = noId;
  /** The bone's world matrix is the body's times `offset`. */
  readonly offset = new Matrix4();
  readonly inverseOffset = new Matrix4();
  /**
   * The joint to the parent body. While it exists only the bone's rotation is written, so that the skin never
   * stretches.
   */
  joint: { readonly isRemoved: boolean; readonly id: number } | undefined;

  constructor(bone: Object3D, parent: MappedBone | undefined) {
    this.bone = bone;
    this.parent = parent;
    // NaN equals nothing, so the first read finds that every part of the pose has changed.
    this.seen.position.x = this.seen.scale.x = Number.NaN;
    this.seen.quaternion.x = Number.NaN;
  }

  /**
   * Takes any change to the bone since it was last read or written as the animated pose. Returns whether there was one.
   */
  readAnimation(): boolean {
    const { bone, seen, animated } = this;
    const moved = !bone.position.equals(seen.position);
    const turned = !bone.quaternion.equals(seen.quaternion);
    if (!moved && !turned && bone.scale.equals(seen.scale)) return false;
    if (moved) animated.position.copy(seen.position.copy(bone.position));
    if (turned) animated.quaternion.copy(seen.quaternion.copy(bone.quaternion));
    animated.scale.copy(seen.scale.copy(bone.scale));
    return true;
  }
}

/** The two joints that drive the root toward its animated pose while `balance` is above 0. */
export interface RootDrive {
  readonly linear: DragJoint;
  readonly angular: GenericJoint;
}

/** The settings with which the animation drives the ragdoll. */
interface Control {
  readonly strength: number;
  readonly balance: number;
  readonly rootDrive: RootDrive | undefined;
  /** Whether the user has set the joints' targets, which the animation then leaves alone. */
  readonly hasOwnTargets?: boolean;
}

interface SavedMapper {
  control: Control;
  readonly bones: { bodyIndex: number; readonly animated: Pose }[];
}

const pose = new Pose();
const matrix = new Matrix4();
const inverse = new Matrix4();

export class SkeletonMapper implements WrittenTarget {
  /** A counter that rises whenever the animated pose changes. */
  version = 0;
  /** The drive settings. The object is replaced and never mutated, so that a snapshot can share it. */
  control: Control = { strength: 0, balance: 0, rootDrive: undefined };
  /** A ragdoll that was saved after it had lost a limb or a joint is loaded with neither of these. */
  ragdoll: Ragdoll | undefined;
  parts: readonly Part[] = [];

  readonly #transformSync: TransformSync;
  readonly #targetIndex: number;
  readonly #root: Object3D;
  #space: ObjectSpace;
  /** The bones, with parents before their children. A body's row is its bone's position in this list. */
  readonly #bones: MappedBone[] = [];
  readonly #meshes: readonly SkinnedMesh[];
  /** A bound on the distance of any skin from the root. */
  readonly #boundingRadius: number;
  #writtenVersion = 0;

  constructor(transformSync: TransformSync, root: Object3D, meshes: readonly SkinnedMesh[], boundingRadius: number) {
    this.#transformSync = transformSync;
    this.#targetIndex = transformSync.open(this);
    this.#root = root;
    this.#space = new ObjectSpace(root.parent);
    this.#meshes = meshes;
    this.#boundingRadius = boundingRadius;
  }

  /** Binds a bone to a body whose world matrix, times `offset`, is the bone's. Returns the body's row. */
  bind(bone: Object3D, bodyIndex: number, offset: Matrix4): number {
    const mapped = this.#mappedBoneOf(bone);
    const row = this.#bones.indexOf(mapped);
    mapped.bodyIndex = bodyIndex;
    mapped.offset.copy(offset);
    mapped.inverseOffset.copy(mapped.offset).invert();
    this.#transformSync.owners.set(bone, this);
    this.#transformSync.bind(bodyIndex, this.#targetIndex, row);
    return row;
  }

  attach(row: number, joint: MappedBone['joint']): void {
    this.#bones[row].joint = joint;
  }

  /** Reads the animation's changes to the bones and to their ancestors. */
  readAnimation(): void {
    const bones = this.#bones;
    let changed = this.#root.parent !== this.#space.object;
    if (changed) this.#space = new ObjectSpace(this.#root.parent);
    changed = this.#space.refresh() || changed;
    for (let i = 0; i < bones.length; i++) changed = bones[i].readAnimation() || changed;
    if (changed) this.#updateAnimatedMatrices();
  }

  /**
   * Gets the animated world pose of a row's body, as of the last `readAnimation()`. Leaves `target` alone if the bone's
   * matrix is not regular.
   */
  readAnimated(row: number, target: Pose): void {
    const { animatedMatrix, inverseOffset } = this.#bones[row];
    if (kindOf(matrix.multiplyMatrices(animatedMatrix, inverseOffset)) !== 'regular') return;
    target.setFromMatrix(matrix).scale.setScalar(1);
  }

  readWorld(row: number, target: Matrix4): Matrix4 {
    this.readAnimation();
    this.#transformSync.batch.readPose(this.#bones[row].bodyIndex, pose);
    this.readAnimated(row, pose);
    return pose.toMatrix(target);
  }

  objectAt(row: number): Object3D {
    return this.#bones[row].bone;
  }

  instanceIdAt(): undefined {
    return undefined;
  }

  bodyIndexOf(object: Object3D): number {
    return this.#bones.find(({ bone }) => bone === object)?.bodyIndex ?? noId;
  }

  /** Leaves the bone as it was last written, and hands it back to the animation. */
  unbindRow(row: number): void {
    const mapped = this.#bones[row];
    mapped.bodyIndex = noId;
    this.#transformSync.disown(mapped.bone, this);
    if (this.#bones.every(({ bodyIndex }) => bodyIndex === noId)) this.close();
  }

  close(): void {
    this.#transformSync.close(this.#targetIndex);
  }

  release(): void {
    // three.js recomputes a bounding sphere when it next needs one.
    for (const mesh of this.#meshes) Object.assign(mesh, { boundingSphere: null });
    for (const { bone } of this.#bones) this.#transformSync.disown(bone, this);
  }

  save(spare: SavedMapper | undefined): SavedMapper {
    this.readAnimation();
    const bones = spare?.bones ?? this.#bones.map(({ bodyIndex }) => ({ bodyIndex, animated: new Pose() }));
    for (const [i, { bodyIndex, animated }] of this.#bones.entries()) {
      bones[i].bodyIndex = bodyIndex;
      bones[i].animated.copy(animated);
    }
    return { control: this.control, bones };
  }

  restore({ control, bones }: SavedMapper): void {
    this.control = control;
    for (const [i, mapped] of this.#bones.entries()) {
      const { bodyIndex, animated } = bones[i];
      mapped.bodyIndex = bodyIndex;
      mapped.animated.copy(animated);
      mapped.seen.copy(animated);
      mapped.bone.position.copy(animated.position);
      mapped.bone.quaternion.copy(animated.quaternion);
      if (bodyIndex !== noId) this.#transformSync.owners.set(mapped.bone, this);
    }
    this.#updateAnimatedMatrices();
  }

  /** See the extension `three` in docs/save-format.md. */
  describeRagdoll(nodeOf: (object: Object3D) => number): object {
    const { wasm } = this.#transformSync.core;
    const { strength, balance, rootDrive, hasOwnTargets } = this.control;
    const idOf = (joint: MappedBone['joint']) => (joint?.isRemoved ? undefined : joint?.id);
    const isWhole = this.ragdoll && this.parts.every(({ body, joint }) => !body.isRemoved && !joint?.isRemoved);
    this.readAnimation();
    const bones = this.#bones.map(({ bone, bodyIndex, offset, joint, animated }) => ({
      node: nodeOf(bone),
      ...{ position: animated.position.toArray(), quaternion: animated.quaternion.toArray() },
      ...(bodyIndex !== noId && { body: wasm.bodyGetSerial(bodyIndex), offset: offset.toArray(), joint: idOf(joint) }),
    }));
    const limbs = this.parts.map(({ row, parent, before, after, load }) => ({
      ...{ bone: row, parent: parent && this.parts.indexOf(parent) },
      ...{ before: before.toArray(), after: after.toArray(), ...load },
    }));
    const drives = { linearDrive: idOf(rootDrive?.linear), angularDrive: idOf(rootDrive?.angular) };
    return {
      ...{ bones, meshes: this.#meshes.map(nodeOf), boundingRadius: this.#boundingRadius },
      ...(isWhole && { limbs, strength, balance, hasOwnTargets, ...drives }),
    };
  }

  /** Does nothing, since hiding a bone would also hide its descendants. */
  hide(): void {}

  writeTransforms(): number {
    let dirty = 0;
    for (let count = 1; count > 0; dirty += count) count = this.#transformSync.batch.take(this.#targetIndex);
    this.readAnimation();
    if (dirty === 0 && this.#writtenVersion === this.version) return 0;
    this.#writtenVersion = this.version;

    let written = 0;
    for (let i = 0; i < this.#bones.length; i++) {
      const mapped = this.#bones[i];
      const above = mapped.parent?.writtenMatrix ?? this.#space.matrix;
      if (mapped.bodyIndex !== noId && this.#write(mapped, above)) written++;
      mapped.writtenMatrix.multiplyMatrices(above, mapped.seen.toMatrix(matrix));
    }
    this.#updateBounds();
    return written;
  }

  #updateAnimatedMatrices(): void {
    const bones = this.#bones;
    this.version++;
    for (let i = 0; i < bones.length; i++) {
      const { parent, animated, animatedMatrix } = bones[i];
      animatedMatrix.multiplyMatrices(parent?.animatedMatrix ?? this.#space.matrix, animated.toMatrix(matrix));
    }
  }

  #mappedBoneOf(bone: Object3D): MappedBone {
    let mapped = this.#bones.find((candidate) => candidate.bone === bone);
    if (!mapped) {
      mapped = new MappedBone(bone, bone === this.#root ? undefined : this.#mappedBoneOf(bone.parent as Object3D));
      this.#bones.push(mapped);
    }
    return mapped;
  }

  #write({ bone, bodyIndex, offset, joint, seen }: MappedBone, above: Matrix4): boolean {
    const { kinematicTargets, batch } = this.#transformSync;
    const body = kinematicTargets.drivingPose(bodyIndex) ?? batch.readPose(bodyIndex, pose);
    body.toMatrix(matrix).multiply(offset).premultiply(inverse.copy(above).invert());
    if (kindOf(matrix) !== 'regular') return false;
    pose.setFromMatrix(matrix, bone.scale);
    bone.quaternion.copy(seen.quaternion.copy(pose.quaternion));
    if (!joint || joint.isRemoved) bone.position.copy(seen.position.copy(pose.position));
    if (!bone.matrixAutoUpdate) bone.updateMatrix();
    return true;
  }

  /**
   * Moves the meshes' bounding spheres with the root. three.js computes them only once, and would cull a ragdoll that
   * was thrown out of them.
   */
  #updateBounds(): void {
    for (let i = 0; i < this.#meshes.length; i++) {
      const mesh = this.#meshes[i];
      mesh.boundingSphere ??= new Sphere();
      mesh.boundingSphere.center.setFromMatrixPosition(this.#bones[0].writtenMatrix);
      mesh.boundingSphere.radius = this.#boundingRadius;
      mesh.boundingSphere.applyMatrix4(worldMatrixOf(mesh, inverse).invert());
      (mesh as { boundingBox: unknown }).boundingBox = null;
    }
  }
}
