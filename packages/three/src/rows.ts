import { type BatchedMesh, type Color, type InstancedMesh, Matrix4, type Sphere, type TypedArray } from 'three';
import type { Batch } from './batch.ts';
import { type Bounded, Extent, InstanceBounds } from './bounds.ts';
import { Frame } from './frame.ts';

const covered = new Extent();
const matrix = new Matrix4();

/** All that a mesh keeps for each of its first `rowCount` instances, by name. */
export interface SavedRows {
  readonly rowCount: number;
  readonly columns: ReadonlyMap<string, TypedArray>;
}

/** A row that is to show another instance: the one that is now in row `from`, or else the one that was saved. */
export interface Move {
  readonly row: number;
  from: number | undefined;
}

/** The instances of one mesh, as rows to be written. It keeps the mesh's bounds around them. */
export abstract class Rows<M extends InstancedMesh | BatchedMesh = InstancedMesh | BatchedMesh> implements Bounded {
  readonly mesh: M;
  readonly frame: Frame;
  reach = 0;
  protected readonly bounds = new InstanceBounds(this);
  /** Of the rows written since the last `publish()`. */
  readonly #extent = new Extent();
  #written = 0;

  constructor(mesh: M) {
    this.mesh = mesh;
    this.frame = new Frame(mesh);
  }

  /** One past the last row. */
  abstract get rowCount(): number;
  /** A row that is not in use gives a matrix of zeros. */
  abstract readMatrix(row: number, target: Matrix4): void;
  /** The row that is to be appended next. */
  abstract nextRow(geometryId: number): number;
  abstract append(row: number, geometryId: number): void;
  /** Returns the row that has moved into its place, or the row itself if none has. */
  abstract remove(row: number): number;
  /** So that the next instance there inherits nothing. Meshes may share data, so this comes after all have moved it. */
  abstract clear(row: number): void;
  abstract setColor(row: number, color: Color): void;
  abstract save(spare: SavedRows | undefined): SavedRows;
  /** The moves ascend. It may have been released since `then`. */
  abstract restore(then: SavedRows, now: SavedRows, moves: readonly Move[]): void;
  protected abstract copyMatrices(batch: Batch, count: number): void;
  protected abstract setMatrix(row: number, matrix: Matrix4): void;

  /** Looks for what the user has changed. Returns whether every row must be written again. */
  refresh(): boolean {
    return this.frame.refresh();
  }

  /** Writes the rows that the batch has taken. */
  write(batch: Batch, count: number): void {
    batch.compose(count, this.frame, covered);
    this.copyMatrices(batch, count);
    this.#extent.add(covered);
    this.#written += count;
  }

  hide(row: number): void {
    this.readMatrix(row, matrix);
    matrix.elements.fill(0, 0, 12);
    this.setMatrix(row, matrix);
    this.touch(row);
  }

  /** Shows three.js what has been written, and returns how many matrices that was. */
  publish(): number {
    const written = this.#written;
    if (written > 0) this.bounds.include(this.#extent, written === this.rowCount);
    this.bounds.tighten(written);
    this.#extent.clear();
    this.#written = 0;
    return written;
  }

  /** Leaves the bounds to three.js. */
  release(): void {
    this.mesh.boundingSphere = null;
  }

  /** For a row that has changed other than by `write()`. */
  touch(row: number): void {
    covered.clear();
    if (row < this.rowCount) {
      this.readMatrix(row, matrix);
      covered.addMatrix(matrix);
    }
    this.bounds.include(covered, false);
  }

  /** WebGPURenderer does not notice by itself that a mesh has been given colours, or longer buffers. */
  protected renewShaders(): void {
    for (const material of [this.mesh.material].flat()) material.needsUpdate = true;
  }

  /** Makes room in the bounds for a geometry that lies within `sphere`. */
  protected cover({ center, radius }: Sphere): void {
    const reach = Math.sqrt(center.x ** 2 + center.y ** 2 + center.z ** 2) + radius;
    if (!(reach > this.reach)) return;
    this.reach = reach;
    covered.clear();
    this.bounds.include(covered, false);
  }
}
