// Applies the updates in a frame to the replica. The awake bodies' motions are only copied in, to be drawn from there,
// and one is applied to its body when a call needs it. native/replication/motions.h explains why.
import { type Exports, Memory, Motion, outOfMemory, UpdateKind, VelocityState } from '@engine/core/internal';
import { routes } from './generated/routes.ts';
import { type ExportFunction, forEachListedBody, type Route } from './protocol.ts';

const call = 'World.update';

export class Motions {
  /** The replica's exports, each of which first applies the motions that it needs. */
  readonly wasm: Exports;

  readonly #plain: Exports;
  readonly #memory: Memory;
  #awakeListVersion = 0;
  /** Views on the last frame, with a Motion and a VelocityState for each body on the awake list. */
  #motions: Int32Array = new Int32Array(0);
  #velocities: Int32Array = new Int32Array(0);

  constructor(wasm: Exports) {
    this.#plain = wasm;
    this.#memory = new Memory(wasm);
    this.wasm = { ...wasm };
    for (const { name, motions } of routes) {
      if (motions.length > 0) Reflect.set(this.wasm, name, this.#afterApplying(motions, wasm[name] as ExportFunction));
    }
  }

  /** Applies the update that lies between two bytes of a frame. */
  applyUpdate(kind: number, frame: ArrayBufferLike, start: number, end: number): void {
    if (end === start) return;
    if (!this.#plain.replicaResizeBuffer(end - start)) throw outOfMemory(call);
    this.#memory.u8.set(new Uint8Array(frame, start, end - start), this.#plain.replicaBufferAddress());
    if (!this.#plain.replicaApplyUpdate(kind)) throw outOfMemory(call);
  }

  /** Applies an awake list, unless that version of it still holds, and the `awake` update that follows it. */
  applyAwake(version: number, frame: ArrayBufferLike, listAt: number, awakeAt: number, end: number): void {
    const listHolds = version === this.#awakeListVersion && this.#plain.replicaReuseAwakeList();
    if (listHolds) this.applyUpdate(UpdateKind.awake, frame, awakeAt, end);
    else this.applyUpdate(UpdateKind.awakeList, frame, listAt, end);
    this.#awakeListVersion = version;
  }

  /** Takes the motions that go with the awake list that was applied last. */
  setMotions(frame: ArrayBufferLike, start: number): void {
    const count = this.#plain.replicaMotionCount();
    this.#motions = new Int32Array(frame, start, count * Motion.stride);
    this.#velocities = new Int32Array(frame, start + this.#motions.byteLength, count * VelocityState.stride);
    this.#memory.i32.set(this.#motions, this.#plain.replicaMotionsAddress() / 4);
  }

  /** Drops the motion at a body index, for when another body may have taken that index since the frame was written. */
  readonly discard = (bodyIndex: number): void => {
    this.#plain.replicaTakeMotion(bodyIndex);
  };

  /** Lets go of the frame. Until the next one, each body stays where it was when a call last needed it. */
  release(): void {
    this.#motions = this.#velocities = new Int32Array(0);
  }

  #afterApplying(bodyArguments: Route['motions'], run: ExportFunction): ExportFunction {
    if (bodyArguments === 'listed') {
      const argumentBuffer = (): Float64Array => this.#memory.argumentBuffer;
      const apply = (bodyIndex: number): void => this.#apply(bodyIndex);
      return (count, quantity) => {
        forEachListedBody(argumentBuffer, count, apply);
        return run(count, quantity);
      };
    }
    // Most of these exports are getters of one body, and a rest parameter would allocate in each of their calls.
    if (bodyArguments.length === 1 && bodyArguments[0] === 0 && run.length <= 4) {
      return (bodyIndex, b = 0, c = 0, d = 0) => {
        this.#apply(bodyIndex);
        return run(bodyIndex, b, c, d);
      };
    }
    return (...args) => {
      if (bodyArguments === 'all') this.#applyAll();
      else for (const position of bodyArguments) this.#apply(args[position]);
      return run(...args);
    };
  }

  #apply(bodyIndex: number): void {
    const plain = this.#plain;
    const motionIndex = plain.replicaTakeMotion(bodyIndex);
    if (motionIndex < 0 || this.#motions.length === 0) return;
    if (!plain.replicaResizeBuffer(4 * (Motion.stride + VelocityState.stride))) throw outOfMemory(call);
    const { i32 } = this.#memory;
    let to = plain.replicaBufferAddress() / 4;
    for (let word = 0; word < Motion.stride; word++) i32[to++] = this.#motions[motionIndex * Motion.stride + word];
    for (let word = 0; word < VelocityState.stride; word++) {
      i32[to++] = this.#velocities[motionIndex * VelocityState.stride + word];
    }
    plain.replicaApplyUpdate(UpdateKind.motions);
  }

  #applyAll(): void {
    for (let at = 0; at < this.#motions.length; at += Motion.stride) this.#apply(this.#motions[at + Motion.body]);
  }
}
