// Connects a world's bodies to three.js. It keeps the sync targets that bodies are bound to, and has them write their
// transforms in order.
import { EngineError } from '@engine/core';
import { type Core, noId, outOfMemory, type SnapshotParticipant } from '@engine/core/internal';
import type { Object3D } from 'three';
import { nameOf } from '../scene/object-types.ts';
import { KinematicTargets, type SavedKinematicBody } from './kinematic-targets.ts';
import { MatrixBatch } from './matrix-batch.ts';
import { Riders } from './riders.ts';
import type { SyncTarget, WrittenTarget } from './sync-target.ts';

/** Whether a sync target writes its bodies' transforms to three.js. */
export const isWritten = (syncTarget: SyncTarget | undefined): syncTarget is WrittenTarget =>
  syncTarget !== undefined && 'writeTransforms' in syncTarget;

interface SavedTransformSync {
  /** The sync targets by target index. `contents` has the saved state of each, at the same index. */
  readonly syncTargets: readonly (SyncTarget | undefined)[];
  readonly contents: readonly unknown[];
  readonly hidden: readonly number[];
  readonly kinematicTargets: SavedKinematicBody[];
  readonly isInterpolated: boolean;
}

export class TransformSync implements SnapshotParticipant<SavedTransformSync> {
  readonly core: Core;
  readonly batch: MatrixBatch;
  readonly kinematicTargets: KinematicTargets;
  readonly riders: Riders;
  /** The indices of the bodies whose scale is zero. In the engine they are disabled, and keep their previous scale. */
  readonly hidden = new Set<number>();
  /** The sync target that each added object belongs to. */
  readonly owners = new Map<Object3D, SyncTarget>();

  /** The sync targets by target index. A closed one leaves a gap, which is reused. */
  #syncTargets: (SyncTarget | undefined)[] = [];
  /**
   * The sync targets that write transforms, by ascending target index, which is the order in which the engine hands out
   * dirty rows.
   */
  #writtenTargets: WrittenTarget[] = [];
  #isInterpolated = false;

  constructor(core: Core) {
    this.core = core;
    this.batch = new MatrixBatch(core);
    this.kinematicTargets = new KinematicTargets(this);
    this.riders = new Riders(core, this.kinematicTargets);
    this.batch.setInterpolated(false);
    core.snapshots.include(this);
  }

  /** Registers a sync target, and returns its target index. */
  open(syncTarget: SyncTarget): number {
    const free = this.#syncTargets.indexOf(undefined);
    const targetIndex = free < 0 ? this.#syncTargets.length : free;
    this.#syncTargets[targetIndex] = syncTarget;
    if (isWritten(syncTarget)) this.#writtenTargets = this.#syncTargets.filter(isWritten);
    return targetIndex;
  }

  /** Unregisters and releases a sync target that has no bodies left. */
  close(targetIndex: number): void {
    const syncTarget = this.#syncTargets[targetIndex];
    this.#syncTargets[targetIndex] = undefined;
    if (isWritten(syncTarget)) this.#writtenTargets = this.#syncTargets.filter(isWritten);
    syncTarget?.release();
  }

  /** Throws if the object has already been added to this world. */
  checkUnowned(call: string, object: Object3D): void {
    if (!this.owners.has(object)) return;
    throw new EngineError('invalid-argument', `${call}: ${nameOf(object)} has already been added to this world.`);
  }

  /**
   * Forgets the object's owner if that is `syncTarget`. During a restore, an earlier owner may already have taken it
   * back.
   */
  disown(object: Object3D, syncTarget: SyncTarget): void {
    if (this.owners.get(object) === syncTarget) this.owners.delete(object);
  }

  /**
   * Reserves memory for `count` more bindings. Call it before creating the bodies, so that binding them cannot fail.
   */
  reserveBindings(call: string, count: number): void {
    if (!this.core.wasm.bindingsReserve(count)) throw outOfMemory(call);
  }

  /** Binds a body to a row of a sync target. The body is excluded from syncing while it is hidden or object-driven. */
  bind(bodyIndex: number, targetIndex: number, row: number): void {
    this.core.wasm.bindingSet(
      bodyIndex,
      targetIndex,
      row,
      this.hidden.has(bodyIndex) || this.kinematicTargets.isObjectDriven(bodyIndex),
    );
  }

  /** Binds new bodies in bulk. None of them may be object-driven yet. */
  bindAll(bodyIndices: Int32Array, targetIndex: number, rows: Int32Array, hidden: boolean): void {
    const batch = this.batch.refreshViews();
    for (let first = 0; first < bodyIndices.length; first += batch.size) {
      const end = Math.min(first + batch.size, bodyIndices.length);
      batch.bodies.set(bodyIndices.subarray(first, end));
      batch.rows.set(rows.subarray(first, end));
      this.core.wasm.bindingsSet(end - first, targetIndex, hidden);
    }
    if (hidden) for (const bodyIndex of bodyIndices) this.hidden.add(bodyIndex);
  }

  /**
   * Updates a body's binding and marks it dirty. Call it when the body starts or stops being hidden or object-driven.
   */
  refreshBinding(bodyIndex: number): void {
    const { wasm } = this.core;
    this.bind(bodyIndex, wasm.bindingTarget(bodyIndex), wasm.bindingRow(bodyIndex));
    wasm.syncRequest(bodyIndex);
  }

  /** Returns the sync target that a body is bound to, if there is one. */
  targetOf(bodyIndex: number): SyncTarget | undefined {
    const targetIndex = this.core.wasm.bindingTarget(bodyIndex);
    return targetIndex === noId ? undefined : this.#syncTargets[targetIndex];
  }

  /** Clears the binding of a body that the engine has removed. */
  unbind(bodyIndex: number): void {
    const { wasm } = this.core;
    const syncTarget = this.targetOf(bodyIndex);
    if (!syncTarget) return;
    const row = wasm.bindingRow(bodyIndex);
    wasm.bindingSet(bodyIndex, noId, 0, false);
    this.hidden.delete(bodyIndex);
    this.kinematicTargets.remove(bodyIndex);
    syncTarget.unbindRow(row);
  }

  /** Disables a body and excludes it from syncing, or undoes that. The body's object is not changed. */
  setHidden(call: string, bodyIndex: number, hidden: boolean): void {
    if (hidden === this.hidden.has(bodyIndex)) return;
    if (!this.core.wasm.bodySetEnabled(bodyIndex, !hidden)) throw outOfMemory(call);
    if (hidden) this.hidden.add(bodyIndex);
    else this.hidden.delete(bodyIndex);
    this.refreshBinding(bodyIndex);
  }

  /** Writes the transforms of all dirty bodies to three.js. */
  sync(call: string, interpolated: boolean): void {
    if (!this.#trySync(interpolated)) throw outOfMemory(call);
  }

  save(spare: SavedTransformSync | undefined): SavedTransformSync {
    const spareOf = (targetIndex: number) =>
      spare?.syncTargets[targetIndex] === this.#syncTargets[targetIndex] ? spare?.contents[targetIndex] : undefined;
    return {
      syncTargets: [...this.#syncTargets],
      contents: this.#syncTargets.map((syncTarget, targetIndex) => syncTarget?.save?.(spareOf(targetIndex))),
      hidden: [...this.hidden],
      kinematicTargets: this.kinematicTargets.save(spare?.kinematicTargets),
      isInterpolated: this.#isInterpolated,
    };
  }

  /**
   * Restores the bindings and writes the transforms at once, since rows have moved and a render may come before the
   * next update.
   */
  restore({ syncTargets, contents, hidden, kinematicTargets, isInterpolated }: SavedTransformSync): void {
    const { wasm } = this.core;
    for (const [targetIndex, syncTarget] of this.#syncTargets.entries())
      if (syncTarget !== syncTargets[targetIndex]) syncTarget?.release();
    this.#syncTargets = [...syncTargets];
    this.#writtenTargets = syncTargets.filter(isWritten);
    for (const [targetIndex, syncTarget] of syncTargets.entries()) syncTarget?.restore?.(contents[targetIndex]);
    this.hidden.clear();
    for (const bodyIndex of hidden) {
      this.hidden.add(bodyIndex);
      (this.targetOf(bodyIndex) as WrittenTarget).hide(wasm.bindingRow(bodyIndex));
    }
    this.kinematicTargets.restore(kinematicTargets);
    this.riders.clear();
    wasm.syncInvalidateDirtyRows();
    this.#trySync(isInterpolated);
  }

  release(): void {
    for (const syncTarget of this.#syncTargets) syncTarget?.release();
    this.#syncTargets.length = 0;
    this.#writtenTargets = [];
    this.owners.clear();
    this.hidden.clear();
    this.kinematicTargets.clear();
    this.batch.release();
  }

  /**
   * Returns false if memory ran out. Plain objects are written first, as target 0, since they may be the parents of
   * instanced meshes.
   */
  #trySync(interpolated: boolean): boolean {
    const { wasm } = this.core;
    const failures = wasm.memoryFailureCount();
    this.#isInterpolated = interpolated;
    this.batch.setInterpolated(interpolated);
    this.riders.update(interpolated);
    for (let i = 0; i < this.#writtenTargets.length; i++) this.#writtenTargets[i].beforeSync?.();
    if (!wasm.syncCollectDirtyRows()) return false;
    let written = 0;
    for (let i = 0; i < this.#writtenTargets.length; i++) written += this.#writtenTargets[i].writeTransforms();
    this.core.matricesWritten = written;
    this.kinematicTargets.afterSync();
    return wasm.memoryFailureCount() === failures;
  }
}
