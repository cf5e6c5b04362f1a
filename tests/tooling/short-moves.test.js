import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { wasmFile } from '../../scripts/lib/paths.mjs';
import { callShortMoves } from '../../scripts/lib/short-moves.mjs';
import { bodyOf, headerLength, name, number, sectionIds } from '../../scripts/lib/wasm-binary.mjs';

const built = readFileSync(wasmFile);

test.each([64, 128])('the moves of up to %i bytes do what copyWithin and fill do, overlapping or not', (most) => {
  const wasm = new WebAssembly.Instance(new WebAssembly.Module(built)).exports;
  const start = 2000;
  const bytes = new Uint8Array(wasm.memory.buffer, start, 400);
  for (let size = most / 2; size <= most; size++) {
    for (const to of [1, 130, 143, 271]) {
      const expected = bytes.map((_, i) => i);
      bytes.set(expected);
      wasm[`shortCopy${most}`](start + to, start + 135, size);
      expect(expected.copyWithin(to, 135, 135 + size).join()).toBe(bytes.join());
      wasm[`shortFill${most}`](start + to, 0x1fe, size);
      expect(expected.fill(0xfe, to, to + size).join()).toBe(bytes.join());
    }
  }
});

test('only a short move of a constant size becomes a call, which is as long', () => {
  const section = (id, body) => [id, ...number(body.length), ...body];
  const exported = section(sectionIds.export, [2, ...name('shortCopy64'), 0, 5, ...name('shortFill128'), 0, 0x81, 1]);
  const rewritten = (code) => {
    const wasm = Buffer.from([...built.subarray(0, headerLength), ...exported, ...section(sectionIds.code, code)]);
    return [...bodyOf(callShortMoves(wasm), sectionIds.code)];
  };
  const [constant, local, call, copy, fill] = [0x41, 0x20, 0x10, [0xfc, 10, 0, 0], [0xfc, 11, 0]];
  expect(rewritten([constant, 44, ...copy])).toEqual([constant, 44, call, 0x85, 0x80, 0]);
  expect(rewritten([constant, 0xe0, 0, ...fill])).toEqual([constant, 0xe0, 0, call, 0x81, 1]);
  for (const size of [
    [constant, 0x81, 1],
    [constant, 8],
    [local, 44],
  ]) {
    expect(rewritten([...size, ...fill])).toEqual([...size, ...fill]);
  }
});
