// The container of a baked file, as docs/baking.md describes it: a header, then a body of 32-bit words.

import { EngineError } from '@engine/core';
import type { Range } from '@engine/core/internal';
import { checksumOf } from '@engine/core/internal';

/** As in PNG, the first byte is not text, and the last four show when a transfer has changed line endings. */
const signature = [0x89, 0x42, 0x56, 0x48, 0x0d, 0x0a, 0x1a, 0x0a];
/** The latest version. It adds surface indices, and a shape that has none is still written as version 1. */
const version = 2;
/** The offsets of the header's fields and of the body, in words. */
const [versionAt, lengthAt, checksumAt, bodyAt] = [2, 3, 4, 5];

/** A field of the body. A number is written as one unsigned word, and an array is padded to a whole word. */
export type Field = number | ArrayBufferView;

export function unreadable(reason: string, options?: ErrorOptions): EngineError {
  return new EngineError('load-failed', `loadBaked: ${reason}.`, options);
}

export const damaged = (reason: string, options?: ErrorOptions) =>
  unreadable(`the file is damaged: ${reason}`, options);

const padded = (bytes: number): number => 4 * Math.ceil(bytes / 4);

export function writeFile(fields: Field[], surfaceIndices?: Uint16Array): Uint8Array {
  const views = fields.map((field) => (typeof field === 'number' ? Uint32Array.of(field) : field));
  if (surfaceIndices) views.push(surfaceIndices);
  const bytes = new Uint8Array(views.reduce((sum, view) => sum + padded(view.byteLength), 4 * bodyAt));
  let at = 4 * bodyAt;
  for (const { buffer, byteOffset, byteLength } of views) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += padded(byteLength);
  }
  const words = new Int32Array(bytes.buffer);
  bytes.set(signature);
  words[versionAt] = surfaceIndices ? version : 1;
  words[lengthAt] = bytes.length;
  words[checksumAt] = checksumOf(words.subarray(bodyAt));
  return bytes;
}

/** The things that commonly arrive in place of a baked file: a pattern for the first bytes of each, and its message. */
const commonMistakes: [RegExp, string][] = [
  [/^.{0,16}B\0?V\0?H/s, 'the file is damaged: it has been read or converted as text'],
  [/^version https:\/\/git-lfs/, 'this is a Git LFS pointer; run "git lfs pull"'],
  [/^\W*<(!doctype|html|\?xml)/i, 'this is a web page, not a baked shape'],
  [/^.\x8b/s, 'the file is compressed with gzip; decompress it first'],
];

/** Returns the file's version. */
function checkHeader(bytes: Uint8Array): number {
  if (bytes.length === 0) throw unreadable('the file is empty');
  if (signature.some((byte, i) => i < bytes.length && bytes[i] !== byte)) {
    const start = String.fromCharCode(...bytes.subarray(0, 64));
    throw unreadable(commonMistakes.find(([pattern]) => pattern.test(start))?.[1] ?? 'this is not a baked shape');
  }
  if (bytes.length < 4 * bodyAt) throw unreadable('the file is cut off within its header');

  const header = new DataView(bytes.buffer, bytes.byteOffset);
  const [given, length] = [versionAt, lengthAt].map((at) => header.getUint32(4 * at, true));
  if (given < 1 || given > version) {
    throw unreadable(`the file is of version ${given}, and this release reads versions 1 to ${version}`);
  }
  if (bytes.length < length) throw unreadable(`the file is cut off: it has ${bytes.length} of its ${length} bytes`);
  if (bytes.length > length || length % 4 !== 0) throw damaged(`it has ${bytes.length} bytes, but says ${length}`);
  return given;
}

/** Reads a body from a checked copy of the file, and never past its end. */
export class Reader {
  readonly #buffer: ArrayBuffer;
  readonly #version: number;
  #at = 4 * bodyAt;

  constructor(bytes: Uint8Array) {
    this.#version = checkHeader(bytes);
    this.#buffer = new Uint8Array(bytes).buffer;
    const words = new Int32Array(this.#buffer);
    if (checksumOf(words.subarray(bodyAt)) !== words[checksumAt]) throw damaged('its checksum does not match');
  }

  word(name: string, { min, max }: Range = { min: 0, max: Infinity }): number {
    const [value] = this.words(name, 1);
    if (value < min || value > max) throw damaged(`its ${name} is ${value}, and must be from ${min} to ${max}`);
    return value;
  }

  double(name: string): number {
    return new DataView(this.#buffer).getFloat64(this.#take(name, 8), true);
  }

  words(name: string, count: number): Uint32Array {
    return new Uint32Array(this.#buffer, this.#take(name, 4 * count), count);
  }

  floats(name: string, count: number): Float32Array {
    return new Float32Array(this.#buffer, this.#take(name, 4 * count), count);
  }

  bytes(name: string, count: number): Uint8Array {
    return new Uint8Array(this.#buffer, this.#take(name, count), count);
  }

  /** Reads the surface indices of a shape with `count` triangles or cells, if the file has them. */
  surfaceIndices(count: number): Uint16Array | undefined {
    if (this.#version < 2) return undefined;
    return new Uint16Array(this.#buffer, this.#take('surface indices', 2 * count), count);
  }

  finish(): void {
    const left = this.#buffer.byteLength - this.#at;
    if (left > 0) throw damaged(`${left} bytes follow the shape`);
  }

  #take(name: string, byteCount: number): number {
    const start = this.#at;
    this.#at += padded(byteCount);
    if (this.#at > this.#buffer.byteLength) throw damaged(`it ends before the end of its ${name}`);
    return start;
  }
}
