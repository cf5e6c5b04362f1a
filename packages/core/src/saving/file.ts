// The container of a save, as docs/save-format.md describes it: a header, then tagged chunks.
import { checksumOf } from '../runtime/checksum.ts';
import { EngineError, show } from '../validation/errors.ts';

/** As in PNG, the first byte is not text, and the last four show when a transfer has changed line endings. */
const signature = [0x89, 0x57, 0x4c, 0x44, 0x0d, 0x0a, 0x1a, 0x0a];
/** The latest version that this release reads. */
const version = 1;
/** The offsets of the header's fields and of the first chunk, in bytes. */
const [versionAt, lengthAt, checksumAt, reservedAt, chunksAt] = [8, 12, 16, 20, 24];
/** A chunk begins with its tag and its length. */
const chunkHeaderLength = 8;

export const call = 'loadWorld';

export const unreadable = (reason: string, options?: ErrorOptions): EngineError =>
  new EngineError('load-failed', `${call}: ${reason}.`, options);

export const damaged = (reason: string, options?: ErrorOptions): EngineError =>
  unreadable(`the file is damaged: ${reason}`, options);

/** Every chunk and array begins at a multiple of eight bytes, so that it can be read in place. */
export const padded = (length: number): number => 8 * Math.ceil(length / 8);

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

const checksumOfFile = (bytes: Uint8Array): number =>
  checksumOf(new Int32Array(bytes.buffer, bytes.byteOffset + reservedAt, (bytes.length - reservedAt) / 4));

/** Joins chunks, each of which is given as its parts. Every part but the last is padded. */
export function writeFile(chunks: Record<string, readonly ArrayBufferView[]>): Uint8Array {
  const lengthOf = (parts: readonly ArrayBufferView[]): number =>
    parts.reduce((sum, { byteLength }) => padded(sum) + byteLength, 0);
  const length = Object.values(chunks).reduce((sum, parts) => sum + chunkHeaderLength + padded(lengthOf(parts)), 0);
  const bytes = new Uint8Array(chunksAt + length);
  const view = new DataView(bytes.buffer);
  let at = chunksAt;
  for (const [tag, parts] of Object.entries(chunks)) {
    bytes.set(new TextEncoder().encode(tag), at);
    view.setUint32(at + 4, lengthOf(parts), true);
    at += chunkHeaderLength;
    for (const part of parts) {
      bytes.set(bytesOf(part), at);
      at += padded(part.byteLength);
    }
  }
  bytes.set(signature);
  view.setUint32(versionAt, version, true);
  view.setUint32(lengthAt, bytes.length, true);
  view.setInt32(checksumAt, checksumOfFile(bytes), true);
  return bytes;
}

function checkHeader(bytes: Uint8Array): void {
  if (bytes.length === 0) throw unreadable('the file is empty');
  if (!signature.every((byte, i) => i >= bytes.length || bytes[i] === byte)) {
    const isSave = signature.slice(1, 4).every((byte) => bytes.subarray(0, signature.length).includes(byte));
    throw unreadable(
      isSave ? 'the file has been changed by being handled as text' : 'these bytes are not a saved world',
    );
  }
  if (bytes.length < chunksAt) throw unreadable(`the file is cut off after ${bytes.length} bytes, within its header`);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const [found, length] = [view.getUint32(versionAt, true), view.getUint32(lengthAt, true)];
  if (found > version) {
    throw unreadable(`the file is of version ${found}, from a later release. This one reads up to version ${version}`);
  }
  if (found === 0 || length % 8 !== 0) throw damaged('its header is not valid');
  if (bytes.length < length) throw unreadable(`the file is cut off after ${bytes.length} of its ${length} bytes`);
  if (bytes.length > length) throw damaged(`it has ${bytes.length} bytes, but its header says ${length}`);
}

/** Returns a view on each of the `known` chunks that the file has. */
export function readFile(given: Uint8Array, known: readonly string[]): Map<string, Uint8Array> {
  checkHeader(given);
  const bytes = given.byteOffset % 8 === 0 ? given : new Uint8Array(given);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  if (view.getInt32(checksumAt, true) !== checksumOfFile(bytes)) throw damaged('its checksum does not match');

  const chunks = new Map<string, Uint8Array>();
  for (let at = chunksAt; at < bytes.length; ) {
    const tag = String.fromCharCode(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]);
    const [start, length] = [at + chunkHeaderLength, view.getUint32(at + 4, true)];
    if (start + length > bytes.length) throw damaged(`the chunk ${show(tag)} runs past the end`);
    if (chunks.has(tag)) throw damaged(`it has the chunk ${show(tag)} twice`);
    if (known.includes(tag)) chunks.set(tag, bytes.subarray(start, start + length));
    // As in PNG, a chunk whose tag begins in lower case may be dropped.
    else if (!/^[a-z]/.test(tag)) throw unreadable(`the file needs the chunk ${show(tag)}, which this release lacks`);
    at = start + padded(length);
  }
  return chunks;
}
