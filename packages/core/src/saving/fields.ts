// Tables that carry numbers between the engine's records and a file. A table gives each field the name that it has in
// the file for good, so the records are free to change.
import { checkNumber, checkVec3, normalizeQuat, notQuat, outOfRange } from '../validation/checks.ts';
import { invalid } from '../validation/errors.ts';
import { type Range, range } from '../validation/limits.ts';
import { call } from './file.ts';
import { type ArrayOf, type ArrayReader, type ArrayType, type Entry, newArray } from './json.ts';

export interface Field {
  /** The field's offset in the record. */
  readonly at: number;
  /** A field of four numbers is a quaternion. */
  readonly width: 1 | 3 | 4;
  readonly allowed: Range;
  /** The type of the field's column, where a file has one. */
  readonly type: ArrayType;
}

export type Fields = Readonly<Record<string, Field>>;

export const within = (limit: number): Range => range(-limit, limit);

export const scalar = (at: number, allowed: Range, type: ArrayType = 'f32'): Field => ({ at, width: 1, allowed, type });
export const vector = (at: number, allowed: Range, type: ArrayType = 'f32'): Field => ({ at, width: 3, allowed, type });
export const quaternion = (at: number): Field => ({ at, width: 4, allowed: within(2), type: 'f32' });

/**
 * The limits of the state that steps change, in SI units. A body may fall far beyond where it could be put, and a step
 * may leave it faster than it could be thrown.
 */
export const greatestDistance = 1e13;
export const greatestSpeed = 1e7;

/** Returns the scalars and vectors of the record at `numbers[at]` as an object. */
export function describe(fields: Fields, numbers: Float64Array, at: number): Entry {
  const read = ({ at: offset, width }: Field) =>
    width === 1 ? numbers[at + offset] : Array.from(numbers.subarray(at + offset, at + offset + width));
  return Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, read(field)]));
}

/** Checks an object from `describe()`, and writes it to the record at `numbers[at]`. */
export function fillRecord(name: string, fields: Fields, entry: Entry, numbers: Float64Array, at: number): void {
  for (const [key, { at: offset, width, allowed }] of Object.entries(fields)) {
    if (width === 1) numbers[at + offset] = checkNumber(call, `${name}.${key}`, entry[key], allowed);
    else numbers.set(checkVec3(call, `${name}.${key}`, entry[key], allowed), at + offset);
  }
}

/** Columns pass through this array in pieces, since V8 makes a loop slow once it has met several types of array. */
const piece = new Float64Array(4096);

function checkPiece(name: string, first: number, length: number, { width, allowed }: Field): void {
  const { min, max } = allowed;
  for (let i = 0; i < length; i++) {
    if (!(piece[i] >= min && piece[i] <= max)) throw outOfRange(call, `${name}[${first + i}]`, piece[i], allowed);
  }
  for (let i = 0; width === 4 && i < length; i += 4) {
    if (!(piece[i] ** 2 + piece[i + 1] ** 2 + piece[i + 2] ** 2 + piece[i + 3] ** 2 > 0.25))
      throw notQuat(call, `${name}[${(first + i) / 4}]`, piece.subarray(i, i + 4));
  }
}

function checkColumn(name: string, column: ArrayOf<ArrayType>, field: Field): void {
  for (let first = 0; first < column.length; first += piece.length) {
    const numbers = column.subarray(first, first + piece.length);
    piece.set(numbers);
    checkPiece(name, first, numbers.length, field);
  }
}

/** Throws unless every number of an array from a file is in range. */
export function checkArray<T extends ArrayOf<ArrayType>>(name: string, array: T, allowed: Range): T {
  checkColumn(name, array, scalar(0, allowed));
  return array;
}

/** Returns the number of groups of `width` in an array from a file. */
export function countOf(name: string, { length }: ArrayLike<number>, width: number): number {
  if (length % width !== 0) throw invalid(call, `the length of ${name}`, `a multiple of ${width}`, length);
  return length / width;
}

/** Many records, as one array for each field. */
export class Columns<F extends Fields> {
  readonly arrays: Record<keyof F, ArrayOf<ArrayType>>;
  readonly #fields: [Field, ArrayOf<ArrayType>][];

  private constructor(fields: F, arrayFor: (key: string, field: Field) => ArrayOf<ArrayType>) {
    const entries = Object.entries(fields).map(([key, field]) => [key, arrayFor(key, field)] as const);
    this.arrays = Object.fromEntries(entries) as Columns<F>['arrays'];
    this.#fields = entries.map(([key, array]) => [fields[key], array]);
  }

  static empty<F extends Fields>(fields: F, count: number): Columns<F> {
    return new Columns(fields, (_, { type, width }) => newArray(type, count * width));
  }

  /** Returns the checked columns of a table in a file. */
  static read<F extends Fields>(name: string, fields: F, table: Entry, count: number, arrays: ArrayReader): Columns<F> {
    return new Columns(fields, (key, field) => {
      const column = arrays.read(`${name}.${key}`, table[key], field.type, count * field.width);
      checkColumn(`${name}.${key}`, column, field);
      return column;
    });
  }

  /** Copies `count` records, which lie `stride` apart from `numbers[at]`, into the rows from `first` on. */
  take(first: number, count: number, numbers: Float64Array, at: number, stride: number): void {
    for (const [{ at: offset, width }, column] of this.#fields) {
      for (let part = 0; part < width; part++) {
        const end = (first + count) * width;
        for (let to = first * width + part, from = at + offset + part; to < end; to += width, from += stride)
          column[to] = numbers[from];
      }
    }
  }

  /** The reverse of `take()`. */
  give(first: number, count: number, numbers: Float64Array, at: number, stride: number): void {
    for (const [{ at: offset, width }, column] of this.#fields) {
      for (let i = 0, to = at + offset, from = first * width; i < count; i++, to += stride) {
        for (let part = 0; part < width; part++) numbers[to + part] = column[from++];
        if (width === 4) normalizeQuat(numbers, to);
      }
    }
  }
}
