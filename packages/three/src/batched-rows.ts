// A BatchedMesh keeps its instance ids, so its rows never move. It can only be written one matrix at a time.
import { type BatchedMesh, Color, Matrix4, Sphere } from 'three';
import type { Batch } from './batch.ts';
import { geometryIdAt } from './pieces.ts';
import { type Move, Rows, type SavedRows } from './rows.ts';

const matrix = new Matrix4();
const sphere = new Sphere();
const color = new Color();
const white = new Color();

/** What is saved of an instance: its geometry, which is negative if there is no instance, its visibility and colour. */
const saved = { geometryId: 0, isVisible: 1, color: 2, stride: 5 };

function hasColors(mesh: BatchedMesh, instanceId: number): boolean {
  try {
    mesh.getColorAt(instanceId, color);
    return true;
  } catch {
    // Older releases of three.js throw until a colour has been set.
    return false;
  }
}

export class BatchedRows extends Rows<BatchedMesh> {
  /** Asking three.js about a deleted instance throws, which is too slow for every frame. */
  readonly #inUse: boolean[] = [];
  #hasSetColor = false;

  constructor(mesh: BatchedMesh, instanceIds: Int32Array) {
    super(mesh);
    for (const id of instanceIds) this.#adopt(id);
    this.bounds.measure();
  }

  get rowCount(): number {
    return this.#inUse.length;
  }

  readMatrix(row: number, target: Matrix4): void {
    if (this.#inUse[row] && geometryIdAt(this.mesh, row) >= 0) this.mesh.getMatrixAt(row, target);
    else target.elements.fill(0);
  }

  nextRow(geometryId: number): number {
    const { mesh } = this;
    if (mesh.instanceCount >= mesh.maxInstanceCount) {
      mesh.setInstanceCount(2 * mesh.instanceCount + 1);
      this.renewShaders();
    }
    const row = mesh.addInstance(geometryId);
    mesh.deleteInstance(row);
    return row;
  }

  append(_row: number, geometryId: number): void {
    this.#adopt(this.mesh.addInstance(geometryId));
  }

  remove(row: number): number {
    if (geometryIdAt(this.mesh, row) >= 0) this.mesh.deleteInstance(row);
    return row;
  }

  clear(row: number): void {
    this.#inUse[row] = false;
    this.touch(row);
  }

  setColor(row: number, color: Color): void {
    this.mesh.setColorAt(row, color);
    if (!this.#hasSetColor) this.renewShaders();
    this.#hasSetColor = true;
  }

  save(spare: SavedRows | undefined): SavedRows {
    const { mesh, rowCount } = this;
    const old = spare?.columns.get('instances');
    const numbers = old?.length === saved.stride * rowCount ? old : new Float32Array(saved.stride * rowCount);
    let isColored: boolean | undefined;
    for (let row = 0, at = 0; row < rowCount; row++, at += saved.stride) {
      numbers[at + saved.geometryId] = this.#inUse[row] ? geometryIdAt(mesh, row) : -1;
      if (numbers[at + saved.geometryId] < 0) continue;
      numbers[at + saved.isVisible] = Number(mesh.getVisibleAt(row));
      isColored ??= hasColors(mesh, row);
      if (isColored) mesh.getColorAt(row, color);
      (isColored ? color : white).toArray(numbers, at + saved.color);
    }
    return { rowCount, columns: new Map([['instances', numbers]]) };
  }

  restore(then: SavedRows, _now: SavedRows, moves: readonly Move[]): void {
    const { mesh } = this;
    const numbers = then.columns.get('instances') as Float32Array;
    if (mesh.maxInstanceCount < then.rowCount) mesh.setInstanceCount(then.rowCount);
    for (const { row } of moves) this.clear(this.remove(row));
    // three.js hands out the lowest free id, so those below the one that is wanted are taken for a moment.
    const passed: number[] = [];
    for (const { row } of moves) {
      const at = saved.stride * row;
      const geometryId = numbers[at + saved.geometryId];
      if (!(geometryId >= 0)) continue;
      for (let id = mesh.addInstance(geometryId); id !== row; id = mesh.addInstance(geometryId)) passed.push(id);
      this.#adopt(row);
      mesh.setVisibleAt(row, numbers[at + saved.isVisible] === 1);
      if (!color.fromArray(numbers, at + saved.color).equals(white)) this.setColor(row, color);
    }
    for (const id of passed) mesh.deleteInstance(id);
  }

  protected copyMatrices({ rows, matrices }: Batch, count: number): void {
    for (let i = 0; i < count; i++) this.setMatrix(rows[i], matrix.fromArray(matrices, 16 * i));
  }

  /** The user may have deleted the instance and left its body. */
  protected setMatrix(row: number, value: Matrix4): void {
    if (geometryIdAt(this.mesh, row) >= 0) this.mesh.setMatrixAt(row, value);
  }

  #adopt(row: number): void {
    while (this.#inUse.length < row) this.#inUse.push(false);
    this.#inUse[row] = true;
    this.mesh.getBoundingSphereAt(this.mesh.getGeometryIdAt(row), sphere);
    this.cover(sphere);
  }
}
