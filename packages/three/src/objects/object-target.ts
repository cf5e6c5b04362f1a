// The sync target of plain objects. They are grouped by parent, so that a frame reads each parent's matrix once and
// visits no object that is at rest. A body's row is its body index.
import { noId } from '@engine/core/internal';
import { Matrix4, type Object3D, type Vector3 } from 'three';
import { Pose, worldMatrixOf } from '../scene/transform.ts';
import { ObjectSpace } from '../sync/object-space.ts';
import type { WrittenTarget } from '../sync/sync-target.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import { hideObject, type WrittenObject, writeMatrix, writePose } from '../sync/write-matrix.ts';

interface Binding extends WrittenObject {
  readonly bodyIndex: number;
  /**
   * The shear that the object has and its body cannot. The object's world matrix is the body's pose times this matrix.
   */
  readonly shear: { matrix: Matrix4; inverse: Matrix4 } | undefined;
  /** Whether only the object's position follows the body, which leaves its rotation and scale to the user. */
  readonly isPositionOnly: boolean;
  /** The scale that a position-only object had before it was hidden, for as long as it is hidden. */
  ownScale: Vector3 | undefined;
  readonly onMoved: () => void;
  siblings: SiblingGroup;
  nextDirty: Binding | undefined;
}

/** The objects that share a parent, with that parent's space and a linked list of the dirty ones. */
class SiblingGroup extends ObjectSpace {
  readonly members = new Set<Binding>();
  firstDirty: Binding | undefined;
  depth = 0;
}

const byDepth = (a: SiblingGroup, b: SiblingGroup): number => a.depth - b.depth;

const pose = new Pose();
const matrix = new Matrix4();

export class ObjectTarget implements WrittenTarget {
  readonly #transformSync: TransformSync;
  readonly #targetIndex: number;
  readonly #byBodyIndex = new Map<number, Binding>();
  readonly #byObject = new Map<Object3D, Binding>();
  readonly #groupsByParent = new Map<Object3D | null, SiblingGroup>();
  /** The sibling groups, with ancestors before descendants, since one body's object may lie inside another's. */
  readonly #ordered: SiblingGroup[] = [];
  /** The set of bindings that the last snapshot saved, which later snapshots share until the bindings change. */
  #saved: ReadonlySet<Binding> | undefined;
  /** Whether the next sync must write every object, and not only the dirty ones. */
  #isStale = false;

  constructor(transformSync: TransformSync) {
    this.#transformSync = transformSync;
    this.#targetIndex = transformSync.open(this);
  }

  bind(bodyIndex: number, object: Object3D, shear: Matrix4 | undefined, isPositionOnly = false): void {
    const binding: Binding = {
      bodyIndex,
      object,
      shear: shear && { matrix: shear, inverse: shear.clone().invert() },
      isPositionOnly,
      ownScale: undefined,
      onMoved: () => this.#reparent(binding),
      siblings: this.#siblingsOf(object),
      nextDirty: undefined,
      holdsMatrix: false,
    };
    this.#attach(binding);
    this.#transformSync.bind(bodyIndex, this.#targetIndex, bodyIndex);
  }

  objectAt(row: number): Object3D {
    return this.#at(row).object;
  }

  /** Returns the object that a body's colliders are fitted to, and its shear. A character has none. */
  fittedObjectAt(row: number): { object: Object3D; shear: Matrix4 | undefined } | undefined {
    const { object, shear, isPositionOnly } = this.#at(row);
    return isPositionOnly ? undefined : { object, shear: shear?.matrix };
  }

  instanceIdAt(): undefined {
    return undefined;
  }

  bodyIndexOf(object: Object3D): number {
    return this.#byObject.get(object)?.bodyIndex ?? noId;
  }

  unbindRow(row: number): void {
    const binding = this.#at(row);
    const { object } = binding;
    binding.siblings.members.delete(binding);
    this.#byBodyIndex.delete(row);
    this.#byObject.delete(object);
    object.removeEventListener('added', binding.onMoved);
    object.removeEventListener('removed', binding.onMoved);
    if (binding.holdsMatrix) object.matrixAutoUpdate = true;
    this.#transformSync.owners.delete(object);
    this.#saved = undefined;
  }

  save(): ReadonlySet<Binding> {
    this.#saved ??= new Set(this.#byBodyIndex.values());
    return this.#saved;
  }

  restore(saved: ReadonlySet<Binding>): void {
    this.#isStale = true;
    if (saved === this.#saved) return;
    for (const binding of this.#byBodyIndex.values()) if (!saved.has(binding)) this.unbindRow(binding.bodyIndex);
    for (const binding of saved) if (!this.#byBodyIndex.has(binding.bodyIndex)) this.#attach(binding);
    this.#saved = saved;
  }

  release(): void {
    for (const row of this.#byBodyIndex.keys()) this.unbindRow(row);
    this.#groupsByParent.clear();
    this.#ordered.length = 0;
  }

  hide(row: number): void {
    const binding = this.#at(row);
    const { object } = binding;
    if (binding.isPositionOnly) binding.ownScale ??= object.scale.clone();
    hideObject(object);
  }

  readWorld(row: number, target: Matrix4): Matrix4 {
    const { object, shear } = this.#at(row);
    worldMatrixOf(object, target);
    return shear ? target.multiply(shear.inverse) : target;
  }

  writeTransforms(): number {
    const { batch } = this.#transformSync;
    for (let count = batch.take(this.#targetIndex); count > 0; count = batch.take(this.#targetIndex)) {
      if (this.#isStale) continue;
      for (let i = 0; i < count; i++) {
        const binding = this.#at(batch.rows[i]);
        binding.nextDirty = binding.siblings.firstDirty;
        binding.siblings.firstDirty = binding;
      }
    }
    this.#order();

    let written = 0;
    for (let i = 0; i < this.#ordered.length; i++) {
      const siblings = this.#ordered[i];
      if (siblings.refresh() || this.#isStale) {
        written += this.#writeAll(siblings);
      } else {
        for (let dirty = siblings.firstDirty; dirty; dirty = dirty.nextDirty, written++) this.#write(dirty);
      }
      siblings.firstDirty = undefined;
    }
    this.#isStale = false;
    return written;
  }

  #attach(binding: Binding): void {
    const { bodyIndex, object } = binding;
    binding.siblings = this.#siblingsOf(object);
    binding.siblings.members.add(binding);
    this.#byBodyIndex.set(bodyIndex, binding);
    this.#byObject.set(object, binding);
    object.addEventListener('added', binding.onMoved);
    object.addEventListener('removed', binding.onMoved);
    this.#transformSync.owners.set(object, this);
    this.#saved = undefined;
  }

  #at(row: number): Binding {
    return this.#byBodyIndex.get(row) as Binding;
  }

  #siblingsOf({ parent }: Object3D): SiblingGroup {
    let siblings = this.#groupsByParent.get(parent);
    if (!siblings) {
      siblings = new SiblingGroup(parent);
      this.#groupsByParent.set(parent, siblings);
      this.#ordered.push(siblings);
    }
    return siblings;
  }

  #reparent(binding: Binding): void {
    binding.siblings.members.delete(binding);
    binding.siblings = this.#siblingsOf(binding.object);
    binding.siblings.members.add(binding);
    this.#transformSync.core.wasm.syncRequest(binding.bodyIndex);
  }

  /** Sorts the sibling groups by depth, and drops those that have no members left. */
  #order(): void {
    const groups = this.#ordered;
    let kept = 0;
    let inOrder = true;
    for (let i = 0; i < groups.length; i++) {
      const siblings = groups[i];
      if (siblings.members.size === 0) {
        this.#groupsByParent.delete(siblings.object);
        continue;
      }
      siblings.depth = 0;
      for (let node = siblings.object; node; node = node.parent) siblings.depth++;
      inOrder &&= kept === 0 || groups[kept - 1].depth <= siblings.depth;
      groups[kept++] = siblings;
    }
    if (kept < groups.length) groups.length = kept;
    if (!inOrder) groups.sort(byDepth);
  }

  #writeAll(siblings: SiblingGroup): number {
    const { hidden, kinematicTargets } = this.#transformSync;
    let written = 0;
    for (const binding of siblings.members) {
      if (hidden.has(binding.bodyIndex) || kinematicTargets.isObjectDriven(binding.bodyIndex)) continue;
      this.#write(binding);
      written++;
    }
    return written;
  }

  #write(binding: Binding): void {
    const { object, siblings, shear } = binding;
    this.#transformSync.batch.readPose(binding.bodyIndex, pose);
    if (binding.isPositionOnly) {
      this.#writePosition(binding);
      return;
    }
    const isPlain = siblings.isIdentity && !shear && object.matrixAutoUpdate && object.matrixWorldAutoUpdate;
    if (!isPlain || object.pivot) {
      pose.toMatrix(matrix);
      writeMatrix(binding, shear ? matrix.multiply(shear.matrix) : matrix, siblings.inverse, pose);
    }
    writePose(object, pose);
  }

  #writePosition(binding: Binding): void {
    const { object, siblings, ownScale } = binding;
    object.position.copy(pose.position).applyMatrix4(siblings.inverse);
    if (ownScale) {
      object.scale.copy(ownScale);
      object.updateMatrix();
      binding.ownScale = undefined;
    }
    object.matrix.setPosition(object.position);
    object.matrixWorldNeedsUpdate = true;
    if (!object.matrixWorldAutoUpdate) object.matrixWorld.setPosition(pose.position);
  }
}
