import { checksumOf } from '@engine/core/internal';

export function step(world, count) {
  for (let i = 0; i < count; i++) world.fixedStep();
  return world;
}

/** Takes a file apart as docs/save-format.md describes it. Returns copies of its chunks, by tag. */
export function chunksOf(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const chunks = {};
  for (let at = 24; at < bytes.length; ) {
    const length = view.getUint32(at + 4, true);
    chunks[String.fromCharCode(...bytes.subarray(at, at + 4))] = new Uint8Array(
      bytes.subarray(at + 8, at + 8 + length),
    );
    at += 8 + 8 * Math.ceil(length / 8);
  }
  return chunks;
}

/** Puts chunks together, with a right checksum. */
export function fileOf(chunks, version = 1) {
  const entries = Object.entries(chunks).filter(([, chunk]) => chunk);
  const bytes = new Uint8Array(entries.reduce((sum, [, { length }]) => sum + 8 + 8 * Math.ceil(length / 8), 24));
  const view = new DataView(bytes.buffer);
  bytes.set([0x89, 0x57, 0x4c, 0x44, 0x0d, 0x0a, 0x1a, 0x0a]);
  let at = 24;
  for (const [tag, chunk] of entries) {
    bytes.set(new TextEncoder().encode(tag), at);
    view.setUint32(at + 4, chunk.length, true);
    bytes.set(chunk, at + 8);
    at += 8 + 8 * Math.ceil(chunk.length / 8);
  }
  view.setUint32(8, version, true);
  view.setUint32(12, bytes.length, true);
  view.setInt32(16, checksumOf(new Int32Array(bytes.buffer, 20)), true);
  return bytes;
}

export const sceneOf = (bytes) => JSON.parse(new TextDecoder().decode(chunksOf(bytes).SCEN));

/** Returns a copy of a file whose scene `edit` has changed. */
export function withScene(bytes, edit) {
  const scene = sceneOf(bytes);
  edit(scene);
  const infinities = (_, value) => (Math.abs(value) === Infinity && typeof value === 'number' ? `<${value}>` : value);
  const text = JSON.stringify(scene, infinities).replace(/"<(-?)Infinity>"/g, '$11e999');
  return fileOf({ ...chunksOf(bytes), SCEN: new TextEncoder().encode(text) });
}
