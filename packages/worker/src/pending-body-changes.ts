// A frame may be older than a body's last teleport, and would take the body back for a moment. So what the user has
// set is set again after each frame, until one comes that knows of it.
import { ArgumentRecord, type Exports, type Memory } from '@engine/core/internal';
import { forEachListedBody, isMotion } from './protocol.ts';

/** The first four are in the order of `BodyQuantity`. */
const setters = [
  'bodySetPosition',
  'bodySetQuaternion',
  'bodySetVelocity',
  'bodySetAngularVelocity',
  'bodySetScale',
  'bodySleep',
  'bodyWake',
] as const;

/** A setter's value is in the argument buffer's vector, point and quaternion, which take this many doubles. */
const valueLength = ArgumentRecord.body;
/** Where each of the first four setters takes its value from. */
const valuePlaces = [ArgumentRecord.point, ArgumentRecord.quaternion, ArgumentRecord.vector, ArgumentRecord.vector];
const Entry = { sequence: 0, setter: 1, bodyIndex: 2, generation: 3, value: 4, stride: 4 + valueLength };

export class PendingBodyChanges {
  readonly #replica: Exports;
  readonly #memory: Memory;
  #entries = new Float64Array(0);
  #length = 0;

  /** Wraps the recorder's setters, so that each call is also noted here. */
  constructor(replica: Exports, memory: Memory, recorder: { wasm: Exports; sequence: number }) {
    this.#replica = replica;
    this.#memory = memory;
    for (const [setter, name] of setters.entries()) {
      const record = recorder.wasm[name];
      recorder.wasm[name] = (bodyIndex) => {
        this.#note(recorder.sequence, setter, bodyIndex);
        record(bodyIndex);
      };
    }
    const { bodiesWrite } = recorder.wasm;
    const argumentBuffer = (): Float64Array => memory.argumentBuffer;
    recorder.wasm.bodiesWrite = (count, quantity) => {
      forEachListedBody(argumentBuffer, isMotion(quantity) ? count : 0, (bodyIndex, valueAt) => {
        const numbers = memory.argumentBuffer;
        const to = valuePlaces[quantity];
        for (let i = 0; i < 4; i++) numbers[to + i] = numbers[valueAt + i];
        this.#note(recorder.sequence, quantity, bodyIndex);
      });
      bodiesWrite(count, quantity);
    };
  }

  /** Called after a frame that knows of the commands before `sequence`. */
  reapplyFrom(sequence: number): void {
    if (this.#length === 0) return;
    const entries = this.#entries;
    let known = 0;
    while (known < this.#length && entries[known + Entry.sequence] < sequence) known += Entry.stride;
    entries.copyWithin(0, known, this.#length);
    this.#length -= known;

    for (let at = 0; at < this.#length; at += Entry.stride) {
      const bodyIndex = entries[at + Entry.bodyIndex];
      if (!this.#replica.bodyHasGeneration(bodyIndex, entries[at + Entry.generation])) continue;
      const { argumentBuffer } = this.#memory;
      for (let i = 0; i < valueLength; i++) argumentBuffer[i] = entries[at + Entry.value + i];
      this.#replica[setters[entries[at + Entry.setter]]](bodyIndex);
    }
  }

  #note(sequence: number, setter: number, bodyIndex: number): void {
    const at = this.#length;
    this.#length += Entry.stride;
    if (this.#length > this.#entries.length) {
      const longer = new Float64Array(2 * this.#length);
      longer.set(this.#entries);
      this.#entries = longer;
    }
    const entries = this.#entries;
    const { argumentBuffer } = this.#memory;
    entries[at + Entry.sequence] = sequence;
    entries[at + Entry.setter] = setter;
    entries[at + Entry.bodyIndex] = bodyIndex;
    entries[at + Entry.generation] = this.#replica.bodyGeneration(bodyIndex);
    for (let i = 0; i < valueLength; i++) entries[at + Entry.value + i] = argumentBuffer[i];
  }
}
