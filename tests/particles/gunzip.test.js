import { readFileSync } from 'node:fs';
import { constants, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { gunzip } from '../../packages/particles/src/gunzip.ts';
import { wasmFile } from '../../scripts/lib/paths.mjs';

const code = readFileSync(wasmFile).subarray(0, 150_000);
const inputs = {
  nothing: Buffer.alloc(0),
  code,
  'runs of every length': Buffer.concat(Array.from({ length: 300 }, (_, length) => Buffer.alloc(length, length))),
  'noise between code': Buffer.concat([code.subarray(0, 40_000), gzipSync(code), code.subarray(0, 999)]),
};

test.each([
  ['dynamic codes', { level: 9 }],
  ['fixed codes', { strategy: constants.Z_FIXED }],
  ['codes without matches', { strategy: constants.Z_HUFFMAN_ONLY }],
  ['stored blocks', { level: 0 }],
  ['many short blocks', { memLevel: 1 }],
])('what zlib packs with %s is unpacked', (_, options) => {
  for (const [name, input] of Object.entries(inputs)) {
    expect(input.equals(gunzip(gzipSync(input, options))), name).toBe(true);
  }
});
