// The sync target of one set of instances: its bodies, and the meshes that render them. It stores four bytes for each
// instance.
import { copyOf, noId, type Owners } from '@engine/core/internal';
import { type Color, Matrix4, type Object3D } from 'three';
import { worldMatrixOf } from '../scene/transform.ts';
import type { WrittenTarget } from '../sync/sync-target.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import type { InstanceTemplate } from './instance-template.ts';
import type { RowMove, Rows, SavedRows } from './rows.ts';

const matrix = new Matrix4();

interface SavedInstances {
  readonly count: number;
  readonly bodyIndices: Int32Array;
  readonly keys: Int32Array;
  readonly meshes: readonly SavedRows[];
}

/**
 * Lists the rows whose keys differ between now and a snapshot. Each move names the present row of the saved instance,
 * if that still exists.
 */
function movesBetween(now: Int32Array, then: Int32Array): RowMove[] {
  const moves: RowMove[] = [];
  const rowsNow = new Map<number, number>();
  for (let row = 0; row < now.length || row < then.length; row++) {
    const key = row < now.length ? now[row] : 0;
    if (key === (row < then.length ? then[row] : 0)) continue;
    moves.push({ row, from: undefined });
    if (key !== 0) rowsNow.set(key, row);
  }
  for (const move of moves) move.from = rowsNow.get(then[move.row]);
  return moves;
}

export class InstanceTarget implements WrittenTarget {
  /** The rows of each mesh. Kinematic bodies follow the first. */
  readonly meshes: readonly Rows[];
  readonly template: InstanceTemplate;
  count = 0;
  /** Whether the next sync must write every row, and not only the dirty ones. */
  isStale = false;

  readonly #transformSync: TransformSync;
  /** The object and every mesh, any of which leads `bodyOf()` to the bodies. */
  readonly #owned: readonly Object3D[];
  readonly #targetIndex: number;
  /** The body index of each row, or `noId` for an instance that the user manages. */
  #bodyIndices: Int32Array;
  readonly #rowOwners: { indices: Int32Array; count: number } = { indices: new Int32Array(0), count: 0 };
  #isOpen = true;
  /**
   * A key for each row, which stays with an instance when it changes rows. It is 0 until the instance is first saved,
   * and the array exists from the first snapshot on.
   */
  #keys: Int32Array | undefined;
  #lastKey = 0;

  constructor(transformSync: TransformSync, template: InstanceTemplate, meshes: Rows[]) {
    this.template = template;
    this.#owned = [template.object, ...meshes.flatMap(({ sharers }) => sharers)];
    this.meshes = meshes;
    this.#transformSync = transformSync;
    this.#bodyIndices = new Int32Array(meshes[0].rowCount).fill(noId);
    this.#targetIndex = transformSync.open(this);
    for (const owned of this.#owned) transformSync.owners.set(owned, this);
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Returns the body indices, in the order of their rows. */
  bodyIndices(): Int32Array {
    return this.#bodyIndices.filter((bodyIndex) => bodyIndex !== noId);
  }

  /** Returns the body index of each row up to the last that has a body. The result is valid until the next change. */
  rowOwners(): Owners {
    const owners = this.#rowOwners;
    const indices = this.#bodyIndices;
    owners.indices = indices;
    owners.count = indices.length;
    while (owners.count > 0 && indices[owners.count - 1] === noId) owners.count--;
    return owners;
  }

  /** Binds new bodies to rows that the meshes already have. `rows` must ascend. */
  bindAll(bodyIndices: Int32Array, rows: Int32Array, hidden: boolean): void {
    const byRow = this.#bodyIndices;
    if (rows.length === byRow.length) byRow.set(bodyIndices);
    else for (let item = 0; item < rows.length; item++) byRow[rows[item]] = bodyIndices[item];
    this.count += rows.length;
    this.#transformSync.bindAll(bodyIndices, this.#targetIndex, rows, hidden);
    if (hidden) for (const row of rows) this.hide(row);
  }

  /** Binds a new body to a new row, and writes its matrix at once, since a render may come before the next update. */
  append(bodyIndex: number, row: number, geometryId: number, color: Color | undefined): void {
    const { batch } = this.#transformSync;
    for (const rows of this.meshes) rows.append(row, geometryId);
    this.#bind(bodyIndex, row);
    const isLoaded = batch.takeListed(this.#bodyIndices, row, row + 1) > 0;
    for (const rows of this.meshes) {
      if (color) rows.setColor(row, color);
      if (isLoaded) rows.write(batch, 1);
      else rows.hide(row);
      rows.publish();
    }
  }

  /** Removes the bodies, and leaves the instances as they were last written. */
  close(): void {
    this.#isOpen = false;
    for (const bodyIndex of this.bodyIndices()) this.#transformSync.core.bodies.remove(bodyIndex);
    this.#transformSync.close(this.#targetIndex);
  }

  objectAt(): Object3D {
    return this.template.object;
  }

  instanceIdAt(row: number): number {
    return row;
  }

  bodyIndexOf(_object: Object3D, instanceId: number | undefined): number {
    return (Number.isInteger(instanceId) ? this.#bodyIndices[instanceId as number] : undefined) ?? noId;
  }

  unbindRow(row: number): void {
    this.count--;
    this.#bodyIndices[row] = noId;
    if (!this.#isOpen) return;
    const [last] = this.meshes.map((rows) => rows.remove(row));
    for (const rows of this.meshes) rows.clear(last);
    if (this.#keys) {
      this.#keys[row] = this.#keys[last] ?? 0;
      this.#keys[last] = 0;
    }
    const moved = this.#bodyIndices[last] ?? noId;
    if (moved === noId) return;
    this.#bodyIndices[last] = noId;
    this.#bodyIndices[row] = moved;
    this.#transformSync.bind(moved, this.#targetIndex, row);
  }

  release(): void {
    this.#isOpen = false;
    this.#bodyIndices = new Int32Array(0);
    this.#keys = undefined;
    this.count = 0;
    for (const rows of this.meshes) rows.release();
    for (const owned of this.#owned) this.#transformSync.owners.delete(owned);
  }

  save(spare: SavedInstances | undefined): SavedInstances {
    return {
      count: this.count,
      bodyIndices: copyOf(this.#bodyIndices, spare?.bodyIndices),
      keys: copyOf(this.#assignKeys(), spare?.keys),
      meshes: this.meshes.map((rows, i) => rows.save(spare?.meshes[i])),
    };
  }

  /**
   * Moves the instances back to their saved rows. One that still exists keeps its present colour and attributes, which
   * belong to the user.
   */
  restore(saved: SavedInstances): void {
    const moves = movesBetween(this.#assignKeys(), saved.keys);
    this.isStale = true;
    if (moves.length === 0 && this.#isOpen) return;
    // Meshes may share data, so all are read before any is written.
    const now = this.meshes.map((rows) => rows.save(undefined));
    for (const [i, rows] of this.meshes.entries()) rows.restore(saved.meshes[i], now[i], moves);
    for (const owned of this.#owned) this.#transformSync.owners.set(owned, this);
    this.#isOpen = true;
    this.count = saved.count;
    this.#bodyIndices = saved.bodyIndices.slice();
    this.#keys = saved.keys.slice();
  }

  hide(row: number): void {
    for (const rows of this.meshes) rows.hide(row);
  }

  readWorld(row: number, target: Matrix4): Matrix4 {
    this.meshes[0].readMatrix(row, matrix);
    return worldMatrixOf(this.meshes[0].mesh, target).multiply(matrix);
  }

  writeTransforms(): number {
    const { meshes } = this;
    const { batch } = this.#transformSync;
    let all = this.isStale;
    this.isStale = false;
    for (let i = 0; i < meshes.length; i++) all = meshes[i].refresh() || all;

    for (let count = batch.take(this.#targetIndex); count > 0; count = batch.take(this.#targetIndex)) {
      if (!all) this.#write(count);
    }
    const end = all ? this.#bodyIndices.length : 0;
    for (let row = 0; row < end; row += batch.size) {
      this.#write(batch.takeListed(this.#bodyIndices, row, Math.min(row + batch.size, end)));
    }

    let written = 0;
    for (let i = 0; i < meshes.length; i++) written += meshes[i].publish();
    return written;
  }

  #assignKeys(): Int32Array {
    const bodyIndices = this.#bodyIndices;
    let keys = this.#keys ?? new Int32Array(0);
    if (keys.length < bodyIndices.length) {
      const longer = new Int32Array(bodyIndices.length);
      longer.set(keys);
      keys = longer;
    }
    for (let row = 0; row < bodyIndices.length; row++) {
      if (keys[row] === 0 && bodyIndices[row] !== noId) keys[row] = ++this.#lastKey;
    }
    this.#keys = keys;
    return keys;
  }

  #bind(bodyIndex: number, row: number): void {
    if (row >= this.#bodyIndices.length) {
      const longer = new Int32Array(2 * row + 1).fill(noId);
      longer.set(this.#bodyIndices);
      this.#bodyIndices = longer;
    }
    this.#bodyIndices[row] = bodyIndex;
    this.count++;
    this.#transformSync.bind(bodyIndex, this.#targetIndex, row);
  }

  #write(count: number): void {
    for (let i = 0; i < this.meshes.length && count > 0; i++) this.meshes[i].write(this.#transformSync.batch, count);
  }
}
