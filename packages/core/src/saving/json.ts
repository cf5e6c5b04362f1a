// The scene is JSON, whose long arrays of numbers lie in a chunk of their own.
import { checkInteger, checkObject } from '../validation/checks.ts';
import { invalid } from '../validation/errors.ts';
import { range } from '../validation/limits.ts';
import { call, damaged, padded } from './file.ts';
import { isJson } from './is-json.ts';

const arrayTypes = { u8: Uint8Array, u16: Uint16Array, u32: Uint32Array, f32: Float32Array, f64: Float64Array };
export type ArrayType = keyof typeof arrayTypes;
export type ArrayOf<Type extends ArrayType> = InstanceType<(typeof arrayTypes)[Type]>;

export const newArray = <Type extends ArrayType>(type: Type, length: number): ArrayOf<Type> =>
  new arrayTypes[type](length) as ArrayOf<Type>;

/**
 * The scene may refer to an array this many times, since the forms of a shape share their points. The limit bounds the
 * work that a small file can ask for.
 */
const usesOfAnArray = 4;

export const ifJson = (value: unknown): unknown => (isJson(value) ? value : undefined);

/** Turns a scene into text, and collects its typed arrays. */
export class SceneWriter {
  readonly arrays: ArrayBufferView[] = [];
  readonly #references = new Map<ArrayBufferView, { text: string; uses: number }>();
  #length = 0;

  /** Unlike JSON.stringify(), it keeps infinities and the sign of zero. */
  textOf(value: unknown): string {
    if (typeof value === 'number') {
      if (Number.isFinite(value)) return Object.is(value, -0) ? '-0' : String(value);
      return Number.isNaN(value) ? 'null' : value > 0 ? '1e999' : '-1e999';
    }
    if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
    if (Array.isArray(value)) return `[${value.map((item) => this.textOf(item)).join()}]`;
    if (ArrayBuffer.isView(value)) return this.#referTo(value as ArrayOf<ArrayType>);
    let text = '';
    for (const key of Object.keys(value)) {
      const item = (value as Record<string, unknown>)[key];
      if (item !== undefined) text += `${text && ','}${JSON.stringify(key)}:${this.textOf(item)}`;
    }
    return `{${text}}`;
  }

  #referTo(array: ArrayOf<ArrayType>): string {
    const known = this.#references.get(array);
    if (known && known.uses++ < usesOfAnArray) return known.text;
    const type = Object.entries(arrayTypes).find(([, { name }]) => name === array[Symbol.toStringTag])?.[0];
    const text = JSON.stringify({ type, offset: this.#length, length: array.length });
    this.#references.set(array, { text, uses: 1 });
    this.arrays.push(array);
    this.#length += padded(array.byteLength);
    return text;
  }
}

/** An object from a file. Nothing about it is known until it has been checked. */
// biome-ignore lint/suspicious/noExplicitAny: each value goes to a check that takes anything
export type Entry = Record<string, any>;

export function entryOf(name: string, value: unknown): Entry {
  checkObject(call, name, value);
  return value as Entry;
}

/** Returns a list from a file, where one that is absent is empty. */
export function listOf(name: string, value: unknown = []): unknown[] {
  if (!Array.isArray(value)) throw invalid(call, name, 'a list', value);
  return value;
}

export const entriesOf = (name: string, value: unknown): Entry[] =>
  listOf(name, value).map((each) => entryOf(name, each));

/** Returns the item of a list that an index from a file names. */
export function itemOf<T>(name: string, list: ArrayLike<T>, index: unknown): T {
  if (Number.isInteger(index) && (index as number) >= 0 && (index as number) < list.length)
    return list[index as number];
  throw invalid(call, name, `a whole number below ${list.length}`, index);
}

/** Gives out the arrays that a scene refers to. */
export class ArrayReader {
  readonly #data: Uint8Array;
  #bytesLeft: number;

  constructor(data: Uint8Array) {
    this.#data = data;
    this.#bytesLeft = usesOfAnArray * data.length;
  }

  /** Returns a view on the file. `length` is the number of items that the array must have, if that is known. */
  read<Type extends ArrayType>(name: string, reference: unknown, type: Type, length?: number): ArrayOf<Type> {
    const found = entryOf(name, reference);
    if (found.type !== type) throw invalid(call, `the type of ${name}`, type, found.type);
    const { buffer, byteOffset, byteLength } = this.#data;
    const View = arrayTypes[type];
    const offset = checkInteger(call, `the offset of ${name}`, found.offset, range(0, byteLength));
    const room = Math.floor((byteLength - offset) / View.BYTES_PER_ELEMENT);
    const count = checkInteger(call, `the length of ${name}`, found.length, range(0, room));
    if (offset % 8 !== 0) throw invalid(call, `the offset of ${name}`, 'a multiple of 8', offset);
    if (count !== (length ?? count)) throw invalid(call, `the length of ${name}`, String(length), count);
    this.#bytesLeft -= count * View.BYTES_PER_ELEMENT;
    if (this.#bytesLeft < 0) throw damaged('it uses its arrays too many times');
    return new View(buffer as ArrayBuffer, byteOffset + offset, count) as ArrayOf<Type>;
  }

  /** Works as `read()` does, for an array that may be absent. */
  optional<Type extends ArrayType>(name: string, reference: unknown, type: Type, length?: number) {
    return reference === undefined ? undefined : this.read(name, reference, type, length);
  }
}
