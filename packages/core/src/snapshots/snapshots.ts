// Snapshots, for rollback. The engine's state is plain arrays, which are copied out of its memory and back. Any object
// that keeps state in JavaScript takes part as a SnapshotParticipant.
import { ArgumentRecord, SectionRecord } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { EngineError, invalid, outOfMemory } from '../validation/errors.ts';
import type { SnapshotParticipant } from './participant.ts';

class SnapshotContents {
  readonly owner: Snapshots;
  bytes = new Uint8Array(0);
  readonly byteCounts: number[] = [];
  /** The geometries that the saved colliders use. The snapshot holds a reference to each. */
  readonly geometryIndices: number[] = [];
  participants = new Map<SnapshotParticipant, unknown>();

  constructor(owner: Snapshots) {
    this.owner = owner;
  }
}

let wrap: (contents: SnapshotContents) => Snapshot;
let unwrap: (value: object) => SnapshotContents | undefined;

/**
 * The saved state of one world, for `World.restore()`. It lives in memory, is not a file format, and needs no freeing.
 */
export class Snapshot {
  readonly #contents: SnapshotContents;

  private constructor(contents: SnapshotContents) {
    this.#contents = contents;
  }

  static {
    wrap = (contents) => new Snapshot(contents);
    unwrap = (value) => (#contents in value ? value.#contents : undefined);
  }
}

const regionAt = (region: number): number => ArgumentRecord.bulk + region * SectionRecord.stride;

/** Rounds up to whole words, because shared memory is copied a byte at a time unless both sides are aligned. */
const padded = (byteCount: number): number => Math.ceil(byteCount / 8) * 8;

/**
 * A snapshot that has to grow is being reused, as in a ring buffer. It grows by this factor so that it seldom grows
 * again.
 */
const headroom = 1.25;

function allocate(call: string, byteCount: number): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(Math.ceil(byteCount));
  } catch {
    throw outOfMemory(call);
  }
}

/** Takes and restores the snapshots of one world. */
export class Snapshots {
  readonly #core: EngineInstance;
  #participants = new Set<SnapshotParticipant>();
  readonly #finalizer = new FinalizationRegistry<number[]>((geometryIndices) => this.#release(geometryIndices));

  constructor(core: EngineInstance) {
    this.#core = core;
  }

  /** Includes a participant in snapshots until `exclude()`. Restoring a snapshot that holds it includes it again. */
  include<Saved>(participant: SnapshotParticipant<Saved>): void {
    this.#participants.add(participant);
  }

  exclude<Saved>(participant: SnapshotParticipant<Saved>): void {
    this.#participants.delete(participant);
  }

  take(target: Snapshot | undefined): Snapshot {
    const call = 'World.snapshot';
    const wasm = this.#core.enter(call);
    const contents = target === undefined ? new SnapshotContents(this) : this.#contentsOf(call, 'target', target);
    const geometryCount = wasm.snapshotFindGeometry();
    const regionCount = wasm.snapshotLocate();
    if (geometryCount < 0 || regionCount < 0) throw outOfMemory(call);

    this.#copyOut(call, contents, regionCount);
    this.#release(contents.geometryIndices);
    const first = wasm.snapshotGeometryAddress() / 4;
    for (const geometryIndex of this.#core.memory.i32.subarray(first, first + geometryCount)) {
      wasm.geometryRetain(geometryIndex);
      contents.geometryIndices.push(geometryIndex);
    }
    const spares = contents.participants;
    contents.participants = new Map();
    for (const participant of this.#participants)
      contents.participants.set(participant, participant.save(spares.get(participant)));

    if (target) return target;
    const snapshot = wrap(contents);
    this.#finalizer.register(snapshot, contents.geometryIndices);
    return snapshot;
  }

  restore(snapshot: Snapshot): void {
    const call = 'World.restore';
    this.#core.enter(call);
    const contents = this.#contentsOf(call, 'snapshot', snapshot);
    this.#copyIn(call, contents);

    const present = this.#participants;
    this.#participants = new Set(contents.participants.keys());
    for (const participant of present) if (!contents.participants.has(participant)) participant.undo?.();
    for (const [participant, saved] of contents.participants) participant.restore(saved);
  }

  /** The participants, oldest first. */
  get participants(): SnapshotParticipant[] {
    return [...this.#participants];
  }

  clear(): void {
    this.#participants.clear();
  }

  #contentsOf(call: string, name: string, value: unknown): SnapshotContents {
    const contents = typeof value === 'object' && value !== null ? unwrap(value) : undefined;
    if (!contents) throw invalid(call, name, 'a snapshot from World.snapshot()', value);
    if (contents.owner !== this) throw new EngineError('wrong-world', `${call}: ${name} belongs to another world.`);
    return contents;
  }

  #copyOut(call: string, contents: SnapshotContents, regionCount: number): void {
    const { argumentBuffer, u8 } = this.#core.memory;
    let total = 0;
    for (let region = 0; region < regionCount; region++)
      total += padded(argumentBuffer[regionAt(region) + SectionRecord.byteCount]);
    const capacity = contents.bytes.length;
    if (capacity < total) contents.bytes = allocate(call, capacity > 0 ? headroom * total : total);

    for (let region = 0, offset = 0; region < regionCount; region++) {
      const address = argumentBuffer[regionAt(region) + SectionRecord.address];
      const byteCount = argumentBuffer[regionAt(region) + SectionRecord.byteCount];
      contents.byteCounts[region] = byteCount;
      if (byteCount > 0) contents.bytes.set(u8.subarray(address, address + byteCount), offset);
      offset += padded(byteCount);
    }
  }

  #copyIn(call: string, { bytes, byteCounts }: SnapshotContents): void {
    const { wasm, memory } = this.#core;
    for (let region = 0; region < byteCounts.length; region++) {
      memory.argumentBuffer[regionAt(region) + SectionRecord.byteCount] = byteCounts[region];
    }
    if (!wasm.snapshotBeginRestore()) throw outOfMemory(call);

    const { argumentBuffer, u8 } = memory;
    for (let region = 0, offset = 0; region < byteCounts.length; region++) {
      const address = argumentBuffer[regionAt(region) + SectionRecord.address];
      if (byteCounts[region] > 0) u8.set(bytes.subarray(offset, offset + byteCounts[region]), address);
      offset += padded(byteCounts[region]);
    }
    wasm.snapshotEndRestore();
  }

  #release(geometryIndices: number[]): void {
    while (geometryIndices.length > 0 && !this.#core.isDisposed)
      this.#core.wasm.geometryRelease(geometryIndices.pop() as number);
  }
}
