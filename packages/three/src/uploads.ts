// Tells a renderer which instances of an attribute have changed, in a few ranges however long it goes undrawn.
//
// A renderer uploads everything when an attribute has no ranges and only the ranges when it has some, so ours would
// hide a user's own `needsUpdate = true`. While an attribute is tracked, that setter therefore asks for all of it.
import type { BufferAttribute, InterleavedBuffer } from 'three';

export type InstanceBuffer = BufferAttribute | InterleavedBuffer;

interface Range {
  start: number;
  count: number;
}

/** An attribute is cut into at most this many zones, each of which gives at most one range. */
const maxRanges = 64;
/** An upload call costs about as much as this many more matrices, so smaller gaps are uploaded too. */
const worthSkipping = 16;

export function widthOf(buffer: InstanceBuffer): number {
  return 'stride' in buffer ? buffer.stride : buffer.itemSize;
}

const trackers = new WeakMap<InstanceBuffer, Uploads>();

export class Uploads {
  readonly buffer: InstanceBuffer;
  /** How often the user has set `needsUpdate`. */
  userWrites = 0;
  readonly onUserWrite = new Set<() => void>();

  readonly #zoneBits: number;
  /** By zone, the changed rows that no renderer has taken yet: the first, and one past the last or zero for none. */
  readonly #starts = new Int32Array(maxRanges);
  readonly #ends = new Int32Array(maxRanges);
  readonly #pool: Range[] = [];
  // Emptying an array frees its storage, so the attribute is switched between a full list and an empty one instead.
  readonly #ranges: Range[] = [];
  readonly #noRanges: Range[] = [];
  #marked = false;
  #holders = 0;

  /** Meshes may share an attribute, and then share its tracker. Each call is matched by a `release()`. */
  static hold(buffer: InstanceBuffer): Uploads {
    const uploads = trackers.get(buffer) ?? new Uploads(buffer);
    uploads.#holders++;
    return uploads;
  }

  private constructor(buffer: InstanceBuffer) {
    this.buffer = buffer;
    this.#zoneBits = 32 - Math.clz32(Math.max(Math.ceil(buffer.count / maxRanges), worthSkipping) - 1);
    trackers.set(buffer, this);
    const clear = (): void => {
      if (this.#noRanges.length > 0) this.#noRanges.length = 0;
      buffer.updateRanges = this.#noRanges;
    };
    const setNeedsUpdate = (value: boolean): void => {
      if (value !== true) return;
      this.userWrites++;
      for (const listener of this.onUserWrite) listener();
      this.#publishAll();
    };
    Object.defineProperties(buffer, {
      clearUpdateRanges: { value: clear, configurable: true, writable: true },
      needsUpdate: { set: setNeedsUpdate, configurable: true },
    });
    // An upload that was asked for earlier may still be waiting.
    if (buffer.version > 0) this.#publishAll();
  }

  release(): void {
    if (--this.#holders > 0) return;
    trackers.delete(this.buffer);
    Reflect.deleteProperty(this.buffer, 'clearUpdateRanges');
    Reflect.deleteProperty(this.buffer, 'needsUpdate');
    this.buffer.clearUpdateRanges();
  }

  /** Notes that the rows from `start` up to `end` have changed. */
  mark(start: number, end: number): void {
    const starts = this.#starts;
    const ends = this.#ends;
    if (!this.#marked && (this.buffer.updateRanges !== this.#ranges || this.#ranges.length === 0)) ends.fill(0);
    this.#marked = true;
    for (let row = start; row < end; ) {
      const zone = row >> this.#zoneBits;
      const stop = Math.min(end, (zone + 1) << this.#zoneBits);
      if (ends[zone] === 0 || row < starts[zone]) starts[zone] = row;
      if (stop > ends[zone]) ends[zone] = stop;
      row = stop;
    }
  }

  /** Hands what is marked to the renderer, with whatever it has not taken yet. Does nothing if nothing was marked. */
  publish(): void {
    if (!this.#marked) return;
    this.#marked = false;
    const width = widthOf(this.buffer);
    let count = 0;
    let lastEnd = 0;
    for (let zone = 0; zone < maxRanges; zone++) {
      const start = this.#starts[zone];
      const end = this.#ends[zone];
      if (end === 0) continue;
      if (count === 0 || start - lastEnd > worthSkipping) {
        if (count === this.#pool.length) this.#pool.push({ start: 0, count: 0 });
        this.#pool[count].start = start * width;
        this.#ranges[count] = this.#pool[count];
        count++;
      }
      const range = this.#pool[count - 1];
      range.count = end * width - range.start;
      lastEnd = end;
    }
    if (this.#ranges.length > count) this.#ranges.length = count;
    this.buffer.updateRanges = this.#ranges;
    this.buffer.version++;
  }

  #publishAll(): void {
    this.mark(0, this.buffer.count);
    this.publish();
  }
}
