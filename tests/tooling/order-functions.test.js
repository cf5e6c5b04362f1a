import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { orderByLikeness } from '../../scripts/lib/order-functions.mjs';
import { wholeWasmFile } from '../../scripts/lib/paths.mjs';
import { functionBodiesOf, functionNamesOf, stripped, withFunctionNames } from '../../scripts/lib/wasm-binary.mjs';

const wasm = readFileSync(wholeWasmFile);

test('the order has each function once, and compresses better than that of the link', () => {
  const bodies = functionBodiesOf(wasm).filter((_, index) => index % 3 === 0);
  const order = orderByLikeness(bodies);
  expect(order.toSorted((a, b) => a - b)).toEqual([...bodies.keys()]);
  const sizeOf = (list) => gzipSync(Buffer.concat(list), { level: 9 }).length;
  expect(sizeOf(order.map((index) => bodies[index]))).toBeLessThan(sizeOf(bodies));
});

test("functions' names are read back as they were written", () => {
  const names = functionBodiesOf(wasm).map((_, index) => `f<${'x'.repeat(index % 200)}>()`);
  const named = withFunctionNames(wasm, names);
  expect(WebAssembly.validate(named)).toBe(true);
  expect([functionNamesOf(named), functionNamesOf(stripped(named))]).toEqual([names, []]);
});
