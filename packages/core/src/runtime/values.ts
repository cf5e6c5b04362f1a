// Vectors and quaternions of many bodies or joints at once. The user has them packed in one array, and they cross to
// the engine a chunk at a time, each in a ValueRecord beside the index of its owner.
import { ArgumentRecord, noId, ValueRecord } from '../generated/abi.ts';
import { notQuat, outOfRange } from '../validation/checks.ts';
import { builtInKindOf, invalid, isList } from '../validation/errors.ts';
import type { Range } from '../validation/limits.ts';
import type { FloatArray } from '../validation/vectors.ts';
import type { EngineInstance } from './instance.ts';

/** The owners of some values. The first `count` indices are in use, and an item whose index is `noId` is skipped. */
export interface Owners {
  readonly indices: Int32Array;
  readonly count: number;
}

const recordsPerChunk = Math.floor((ArgumentRecord.stride - ArgumentRecord.bulk) / ValueRecord.stride);

function checkLength(call: string, name: string, { length }: ArrayLike<unknown>, count: number, width: number): void {
  if (length >= width * count) return;
  throw invalid(
    call,
    `the length of ${name}`,
    `at least ${width * count}, which is ${width} for each of ${count}`,
    length,
  );
}

function checkList(call: string, name: string, values: unknown, count: number, width: number): void {
  if (!isList(values)) throw invalid(call, name, 'an array or a typed array of numbers', values);
  checkLength(call, name, values, count, width);
}

/** Returns `target`, which must have `width` numbers for each of `count` items, or else a new array of that size. */
export function checkTarget(call: string, target: FloatArray | undefined, count: number, width: number): FloatArray {
  if (target === undefined) return new Float64Array(width * count);
  const kind = isList(target) && builtInKindOf(target);
  if (kind !== 'Float64Array' && kind !== 'Float32Array') {
    throw invalid(call, 'target', 'a Float32Array or a Float64Array', target);
  }
  checkLength(call, 'target', target, count, width);
  return target;
}

/** Throws unless `values` has three numbers within `range` for each owner. */
export function checkVectors(
  call: string,
  name: string,
  values: ArrayLike<number>,
  owners: Owners,
  range: Range,
): void {
  const { indices, count } = owners;
  const { min, max } = range;
  checkList(call, name, values, count, 3);
  for (let i = 0; i < 3 * count; i++) {
    const value = values[i];
    if (typeof value === 'number' && value >= min && value <= max) continue;
    if (indices[Math.floor(i / 3)] !== noId) throw outOfRange(call, `${name}[${i}]`, value, range);
  }
}

/** Throws unless `values` has a quaternion for each owner. */
export function checkQuaternions(call: string, name: string, values: ArrayLike<number>, owners: Owners): void {
  const { indices, count } = owners;
  checkList(call, name, values, count, 4);
  for (let at = 0; at < 4 * count; at += 4) {
    let lengthSquared = 0;
    for (let i = at; i < at + 4; i++) lengthSquared += typeof values[i] === 'number' ? values[i] * values[i] : NaN;
    if ((lengthSquared > 0 && lengthSquared < Infinity) || indices[at / 4] === noId) continue;
    throw notQuat(call, `the quaternion at ${name}[${at}]`, Array.prototype.slice.call(values, at, at + 4));
  }
}

/** Returns the place in the argument buffer of the value in a chunk's record. */
export const valueAt = (record: number): number =>
  ArgumentRecord.bulk + record * ValueRecord.stride + ValueRecord.value;

/** Returns the item after the last of the chunk that begins at `first`. */
export const chunkEnd = ({ count }: Owners, first: number): number => Math.min(first + recordsPerChunk, count);

/** Fills the bulk area with a record for each item of a chunk, and with their values if any are given. */
export function packChunk(
  core: EngineInstance,
  owners: Owners,
  first: number,
  values?: ArrayLike<number>,
  width = 0,
): void {
  const out = core.memory.argumentBuffer;
  const { indices } = owners;
  const end = chunkEnd(owners, first);
  for (let item = first, at = ArgumentRecord.bulk; item < end; item++, at += ValueRecord.stride) {
    out[at + ValueRecord.index] = indices[item];
    if (values === undefined || indices[item] === noId) continue;
    const from = width * item;
    out[at + ValueRecord.value] = values[from];
    out[at + ValueRecord.value + 1] = values[from + 1];
    out[at + ValueRecord.value + 2] = values[from + 2];
    if (width === 4) out[at + ValueRecord.value + 3] = values[from + 3];
  }
}

/** Copies the values of a chunk from the bulk area to their places in `target`. */
export function unpackChunk(
  core: EngineInstance,
  owners: Owners,
  first: number,
  target: FloatArray,
  width: number,
): void {
  const numbers = core.memory.argumentBuffer;
  const { indices } = owners;
  const end = chunkEnd(owners, first);
  for (let item = first, at = valueAt(0); item < end; item++, at += ValueRecord.stride) {
    if (indices[item] === noId) continue;
    const to = width * item;
    target[to] = numbers[at];
    target[to + 1] = numbers[at + 1];
    target[to + 2] = numbers[at + 2];
    if (width === 4) target[to + 3] = numbers[at + 3];
  }
}

/** A list of owners that is filled for one call after another, and allocates only to grow. */
export class OwnerList implements Owners {
  indices = new Int32Array(0);
  count = 0;

  /** Sets the count. The indices are then to be written. */
  resize(count: number): this {
    if (count > this.indices.length) this.indices = new Int32Array(2 * count);
    this.count = count;
    return this;
  }
}
