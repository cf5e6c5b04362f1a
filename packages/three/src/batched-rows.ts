// A BatchedMesh keeps its instance ids, so its rows never move. It can only be written one matrix at a time.
import { type BatchedMesh, type Color, Matrix4, Sphere } from 'three';
import type { Batch } from './batch.ts';
import { geometryIdAt } from './pieces.ts';
import { Rows } from './rows.ts';

const matrix = new Matrix4();
const sphere = new Sphere();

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
