// The awake bodies of the last frame, left where the worker wrote them.
//
// By the next frame all of it has left the cache, so what a body costs the main thread is the memory that is touched
// for it. Laying a body over the replica and drawing it from there touches four times what drawing from the frame
// does. So instances are drawn from the frame, and a body is adopted only when a call concerns it.
import { type Core, type Exports, Memory, noId, outOfMemory, Report, SyncRecord } from '@engine/core/internal';

/** The BodyReport of native/world/world_replica.cpp, in words of four bytes. It begins with the position, as doubles. */
const Motion = { rotation: 6, previous: 10, shift: 14, scale: 17, center: 20, id: 23, stride: 32 } as const;

/** These take a body first, and read or change its pose or its velocity. */
const needsBody = /^(body(?!Generation|HasId|Is|Mass)|character|syncPose)/;
const needsAll = /^(outlineTrace|worldHash)/;

type Call = (...args: number[]) => number;

export class Motions {
  /** The replica's exports, which adopt what they need first. */
  readonly wasm: Exports;

  readonly #own: Exports;
  readonly #memory: Memory;
  readonly #units: number;
  #count = 0;
  #floats: Float32Array = new Float32Array(0);
  #ints: Int32Array = new Int32Array(0);
  #doubles: Float64Array = new Float64Array(0);
  /** By index. It is never cleared, so a place counts only if the body there has that index. */
  #places = new Int32Array(0);
  /** Of the batch being composed: each body's first word in the frame, or -1, and the bodies themselves. */
  readonly #firstWords: Int32Array;
  readonly #bodies: Int32Array;

  constructor({ wasm, unitsPerMetre }: Core) {
    this.#own = wasm;
    this.#memory = new Memory(wasm);
    this.#units = unitsPerMetre;
    this.#firstWords = new Int32Array(wasm.syncBatchSize());
    this.#bodies = new Int32Array(wasm.syncBatchSize());
    this.wasm = { ...wasm };
    for (const [name, call] of Object.entries(wasm) as [string, Call][]) {
      if (needsBody.test(name))
        Reflect.set(this.wasm, name, (a = 0, b = 0, c = 0, d = 0) => call(this.#fetch(a), b, c, d));
      if (needsAll.test(name)) Reflect.set(this.wasm, name, (a = 0) => call(this.#fetchAll(a)));
    }
    this.wasm.jointAdd = (base, body) => wasm.jointAdd(this.#fetch(base), this.#fetch(body));
    this.wasm.syncCompose = (count) => this.#compose(count);
  }

  /** Lays a report over the replica. */
  adopt(kind: number, report: Uint8Array): void {
    if (!this.#own.replicaResize(report.length)) throw outOfMemory('World.update');
    this.#memory.u8.set(report, this.#own.replicaAddress());
    this.#own.replicaAdopt(kind);
  }

  /** The motions are from byte `start`. At `end` begins the report of the awake, which lists them more tightly. */
  show(frame: ArrayBufferLike, start: number, end: number): void {
    const words = (end - start) / 4;
    this.#count = words / Motion.stride;
    this.#floats = new Float32Array(frame, start, words);
    this.#ints = new Int32Array(frame, start, words);
    this.#doubles = new Float64Array(frame, start, words / 2);
    const handles = new Int32Array(frame, end + 8, 2 * this.#count);
    for (let place = 0; place < this.#count; place++) {
      const index = handles[2 * place];
      if (index >= this.#places.length) this.#growPlaces(index);
      this.#places[index] = place;
    }
  }

  clear(): void {
    this.#count = 0;
  }

  /** From now on, the replica's own word on this index counts. */
  readonly forget = (index: number): void => {
    if (index < this.#places.length) this.#places[index] = -1;
  };

  /** Lets go of the frame. */
  release(): void {
    this.show(new ArrayBuffer(8), 0, 0);
  }

  #growPlaces(index: number): void {
    const longer = new Int32Array(2 * (index + 1));
    longer.set(this.#places);
    this.#places = longer;
  }

  /** -1 unless the frame has the last word on the body. */
  #firstWordOf(index: number): number {
    const place = index !== noId && index < this.#places.length ? this.#places[index] : -1;
    const first = place * Motion.stride;
    return place >= 0 && place < this.#count && this.#ints[first + Motion.id] === index ? first : -1;
  }

  /** Returns `index`. */
  #fetch(index: number): number {
    const first = this.#firstWordOf(index);
    if (first < 0) return index;
    const own = this.#own;
    if (!own.replicaResize(4 * Motion.stride)) throw outOfMemory('World');
    const { i32 } = this.#memory;
    const to = own.replicaAddress() / 4;
    for (let word = 0; word < Motion.stride; word++) i32[to + word] = this.#ints[first + word];
    own.replicaAdopt(Report.motions);
    this.forget(index);
    return index;
  }

  /** Returns `argument`. */
  #fetchAll(argument: number): number {
    for (let place = 0; place < this.#count; place++) this.#fetch(this.#ints[place * Motion.stride + Motion.id]);
    this.clear();
    return argument;
  }

  /** As the engine's `syncCompose`, which is left the bodies that are not in the frame. */
  #compose(count: number): void {
    const own = this.#own;
    const { i32, f32, f64 } = this.#memory;
    const bodiesAt = own.syncBodiesAddress() / 4;
    const matricesAt = own.syncMatricesAddress() / 4;
    const recordAt = own.syncRecordAddress() / 8;
    const firstWords = this.#firstWords;
    let others = 0;
    for (let i = 0; i < count; i++) {
      this.#bodies[i] = i32[bodiesAt + i];
      firstWords[i] = this.#firstWordOf(this.#bodies[i]);
      if (firstWords[i] < 0) i32[bodiesAt + others++] = this.#bodies[i];
    }
    // With no bodies, this leaves the extent empty.
    own.syncCompose(others);
    for (let i = count - 1; others > 0 && others <= i; i--) {
      if (firstWords[i] >= 0) continue;
      others--;
      f32.copyWithin(matricesAt + 16 * i, matricesAt + 16 * others, matricesAt + 16 * others + 16);
    }
    for (let i = 0; i < count; i++) i32[bodiesAt + i] = this.#bodies[i];
    this.#composeFromFrame(count, f32, matricesAt, f64, recordAt);
  }

  /** The arithmetic of native/sync/compose.cpp. It widens the record's extent. */
  #composeFromFrame(count: number, out: Float32Array, matricesAt: number, record: Float64Array, at: number): void {
    const f = this.#floats;
    const doubles = this.#doubles;
    const firstWords = this.#firstWords;
    const units = this.#units;
    const alpha = record[at + SyncRecord.alpha];
    const lag = 1 - alpha;
    const { origin, linear, lower, upper } = SyncRecord;
    const originX = record[at + origin];
    const originY = record[at + origin + 1];
    const originZ = record[at + origin + 2];
    let isPlain = true;
    for (let cell = 0; cell < 9; cell++) isPlain &&= record[at + linear + cell] === (cell % 4 === 0 ? 1 : 0);
    let largestScale = record[at + SyncRecord.scale];

    for (let i = 0; i < count; i++) {
      const first = firstWords[i];
      if (first < 0) continue;
      const bx = f[first + Motion.rotation];
      const by = f[first + Motion.rotation + 1];
      const bz = f[first + Motion.rotation + 2];
      const bw = f[first + Motion.rotation + 3];
      const ax = f[first + Motion.previous];
      const ay = f[first + Motion.previous + 1];
      const az = f[first + Motion.previous + 2];
      const aw = f[first + Motion.previous + 3];
      const share = ax * bx + ay * by + az * bz + aw * bw < 0 ? -lag : lag;
      const x = ax * share + bx * alpha;
      const y = ay * share + by * alpha;
      const z = az * share + bz * alpha;
      const w = aw * share + bw * alpha;
      // The blend is not of unit length, and this makes up for that with no root.
      const k = 2 / (x * x + y * y + z * z + w * w);
      const xx = 1 - k * (y * y + z * z);
      const xy = k * (x * y + z * w);
      const xz = k * (x * z - y * w);
      const yx = k * (x * y - z * w);
      const yy = 1 - k * (x * x + z * z);
      const yz = k * (y * z + x * w);
      const zx = k * (x * z + y * w);
      const zy = k * (y * z - x * w);
      const zz = 1 - k * (x * x + y * y);

      let px = doubles[first >> 1] - f[first + Motion.shift] * lag;
      let py = doubles[(first >> 1) + 1] - f[first + Motion.shift + 1] * lag;
      let pz = doubles[(first >> 1) + 2] - f[first + Motion.shift + 2] * lag;
      const cx = f[first + Motion.center];
      const cy = f[first + Motion.center + 1];
      const cz = f[first + Motion.center + 2];
      if (cx !== 0 || cy !== 0 || cz !== 0) {
        // Out to the centre of mass as the body is turned now, and back as it is drawn.
        const tx = 2 * (by * cz - bz * cy);
        const ty = 2 * (bz * cx - bx * cz);
        const tz = 2 * (bx * cy - by * cx);
        px += cx + bw * tx + by * tz - bz * ty - (xx * cx + yx * cy + zx * cz);
        py += cy + bw * ty + bz * tx - bx * tz - (xy * cx + yy * cy + zy * cz);
        pz += cz + bw * tz + bx * ty - by * tx - (xz * cx + yz * cy + zz * cz);
      }

      const sx = f[first + Motion.scale];
      const sy = f[first + Motion.scale + 1];
      const sz = f[first + Motion.scale + 2];
      if (Math.abs(sx) > largestScale) largestScale = Math.abs(sx);
      if (Math.abs(sy) > largestScale) largestScale = Math.abs(sy);
      if (Math.abs(sz) > largestScale) largestScale = Math.abs(sz);
      const to = matricesAt + 16 * i;
      out[to] = xx * sx;
      out[to + 1] = xy * sx;
      out[to + 2] = xz * sx;
      out[to + 4] = yx * sy;
      out[to + 5] = yy * sy;
      out[to + 6] = yz * sy;
      out[to + 8] = zx * sz;
      out[to + 9] = zy * sz;
      out[to + 10] = zz * sz;
      out[to + 12] = px * units - originX;
      out[to + 13] = py * units - originY;
      out[to + 14] = pz * units - originZ;
      out[to + 3] = out[to + 7] = out[to + 11] = 0;
      out[to + 15] = 1;
      if (!isPlain) transformColumns(record, at + linear, out, to);
      for (let axis = 0; axis < 3; axis++) {
        const coordinate = out[to + 12 + axis];
        if (coordinate < record[at + lower + axis]) record[at + lower + axis] = coordinate;
        if (coordinate > record[at + upper + axis]) record[at + upper + axis] = coordinate;
      }
    }
    record[at + SyncRecord.scale] = largestScale;
  }
}

/** Multiplies the matrix at `out[to]` by the 3 x 3 at `linear[at]`. */
function transformColumns(linear: Float64Array, at: number, out: Float32Array, to: number): void {
  for (let column = to; column < to + 16; column += 4) {
    const x = out[column];
    const y = out[column + 1];
    const z = out[column + 2];
    for (let row = 0; row < 3; row++) {
      out[column + row] = linear[at + row] * x + linear[at + 3 + row] * y + linear[at + 6 + row] * z;
    }
  }
}
