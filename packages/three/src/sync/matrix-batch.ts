// The JavaScript side of native/abi/render.cpp. The engine composes a small batch of matrices in its own memory, and
// they are then copied into three.js's arrays.
import { ArgumentRecord, type Core, SyncRecord } from '@engine/core/internal';
import type { Pose } from '../scene/transform.ts';
import type { InstanceExtent } from './instance-extent.ts';
import type { ObjectSpace } from './object-space.ts';
import type { UploadTracker } from './upload-tracker.ts';

/**
 * `set()` is faster than a loop from about this many matrices on. It needs a view of the exact length, so the views are
 * cached.
 */
const minBlockLength = 16;

export class MatrixBatch {
  /** The most bodies that one batch holds. */
  readonly size: number;
  /**
   * The batch's body indices, rows and matrices. These are views on the engine's memory, valid until it next allocates.
   * `refreshViews()`, `take()` and `takeListed()` bring them up to date.
   */
  bodies = new Int32Array(0);
  rows = new Int32Array(0);
  matrices = new Float32Array(0);

  readonly #core: Core;
  #record = new Float64Array(0);
  /** Views on `matrices`, as a binary heap: block 1 is the whole array, and the halves of block n are 2n and 2n + 1. */
  #blocks: Float32Array[] = [];
  /** The view of the engine's memory that was current when these views were made. */
  #viewed: Float32Array | undefined;

  constructor(core: Core) {
    this.#core = core;
    this.size = core.wasm.syncBatchSize();
  }

  /** Chooses whether later poses are interpolated between the last two steps, or are those of the last step. */
  setInterpolated(interpolated: boolean): void {
    this.refreshViews();
    this.#record[SyncRecord.alpha] = interpolated ? this.#core.stepper.drawnAlpha : 1;
  }

  /** Loads the next batch of a sync target's dirty rows. Returns their count, which is 0 once none are left. */
  take(targetIndex: number): number {
    const { wasm } = this.#core;
    this.refreshViews();
    return wasm.syncNextTarget() === targetIndex ? wasm.syncTake() : 0;
  }

  /** Loads the bodies from `list[start]` up to `list[end]`, except those excluded from syncing. Returns their count. */
  takeListed(list: Int32Array, start: number, end: number): number {
    this.refreshViews();
    for (let i = start; i < end; i++) this.bodies[i - start] = list[i];
    return this.#core.wasm.syncTakeListed(end - start);
  }

  /** Fills `matrices` with the loaded bodies' transforms in `space`, and sets `extent` to their extent. */
  compose(count: number, space: ObjectSpace, extent: InstanceExtent): void {
    const record = this.#record;
    const world = space.matrix.elements;
    const inverse = space.inverse.elements;
    for (let axis = 0; axis < 3; axis++) {
      record[SyncRecord.origin + axis] = world[12 + axis];
      for (let i = 0; i < 3; i++) record[SyncRecord.linear + 3 * axis + i] = inverse[4 * axis + i];
    }
    this.#core.wasm.syncCompose(count);
    extent.origins.min.fromArray(record, SyncRecord.lower);
    extent.origins.max.fromArray(record, SyncRecord.upper);
    extent.maxScale = record[SyncRecord.scale] * space.inverseExtent.maxScale;
  }

  /**
   * Copies the matrices to their rows of an attribute. Rows ascend, so the two ends of a run tell whether it has gaps.
   */
  copyTo(uploads: UploadTracker, count: number): void {
    const { rows, matrices, size } = this;
    const array = uploads.buffer.array;
    for (let i = 0; i < count; ) {
      const row = rows[i];
      // The lowest set bit of i is the length of the longest block that starts at i.
      let length = i === 0 ? size : i & -i;
      while (length >= minBlockLength && (i + length > count || rows[i + length - 1] - row >= length)) length >>= 1;
      if (length >= minBlockLength) {
        array.set(this.#blocks[(size + i) / length], 16 * row);
      } else {
        length = 1;
        for (let cell = 0; cell < 16; cell++) array[16 * row + cell] = matrices[16 * i + cell];
      }
      uploads.mark(row, row + length);
      i += length;
    }
  }

  /** Reads the rendered pose of one body, in world space and double precision. */
  readPose(bodyIndex: number, target: Pose): Pose {
    this.#core.wasm.syncPose(bodyIndex);
    const { argumentBuffer } = this.#core.memory;
    target.position.fromArray(argumentBuffer, ArgumentRecord.point);
    target.quaternion.fromArray(argumentBuffer, ArgumentRecord.quaternion);
    target.scale.fromArray(argumentBuffer, ArgumentRecord.vector);
    return target;
  }

  /** Reads the rendered position and rotation of a vehicle's wheel, along the axes of its chassis. */
  readWheelPose(bodyIndex: number, wheel: number, target: Pose): void {
    this.#core.wasm.vehicleWheelPose(bodyIndex, wheel, this.refreshViews().#record[SyncRecord.alpha]);
    const { argumentBuffer } = this.#core.memory;
    target.position.fromArray(argumentBuffer, ArgumentRecord.point);
    target.quaternion.fromArray(argumentBuffer, ArgumentRecord.quaternion);
  }

  /** Drops the views, so that the engine's memory can be collected. */
  release(): void {
    this.bodies = this.rows = new Int32Array(0);
    this.matrices = new Float32Array(0);
    this.#record = new Float64Array(0);
    this.#blocks = [];
    this.#viewed = undefined;
  }

  /** Makes the views again if the engine's memory has grown. */
  refreshViews(): this {
    if (this.#core.memory.f32 !== this.#viewed) this.#makeViews();
    return this;
  }

  #makeViews(): void {
    const { wasm, memory } = this.#core;
    const buffer = memory.f32.buffer as ArrayBuffer;
    this.#viewed = memory.f32;
    this.#record = new Float64Array(buffer, wasm.syncRecordAddress(), SyncRecord.stride);
    this.bodies = new Int32Array(buffer, wasm.syncBodiesAddress(), this.size);
    this.rows = new Int32Array(buffer, wasm.syncRowsAddress(), this.size);
    this.matrices = new Float32Array(buffer, wasm.syncMatricesAddress(), 16 * this.size);
    this.#blocks = [this.matrices];
    for (let length = this.size; length >= minBlockLength; length >>= 1) {
      for (let i = 0; i < this.size; i += length) this.#blocks.push(this.matrices.subarray(16 * i, 16 * (i + length)));
    }
  }
}
