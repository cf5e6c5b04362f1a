import { expect, test } from 'vitest';
import { layerFaults } from '../../scripts/layers.mjs';

test('a folder may include itself, rows above it and folders to its left', () => {
  const source = '#include <cstdint>\n#include "graph/a.h"\n#include "contacts/b.h"\n#include "base/c.h"\n';
  expect(layerFaults('native/graph/a.cpp', source)).toEqual([]);
});

test.each([
  ['a row below', '#include "world/world.h"', 'contacts may not include world/world.h'],
  ['a folder to the right', '#include <graph/islands.h>', 'contacts may not include graph/islands.h'],
  ['a relative include', '#include "base/../world/world.h"', 'as "layer/file.h"'],
  ['an SSE intrinsic', 'return _mm_add_ps(a, b);', '_mm_add_ps belongs in native/math/simd.h'],
  ['a wasm intrinsic', 'return wasm_f32x4_add(a, b);', 'wasm_f32x4_add belongs in native/math/simd.h'],
])('%s is reported with its line', (_, line, message) => {
  const [fault] = layerFaults('native/contacts/a.cpp', `#pragma once\n${line}\n`);
  expect(fault).toContain('native/contacts/a.cpp:2: ');
  expect(fault).toContain(message);
});

test('intrinsics are allowed in the SIMD layer and in comments', () => {
  expect(layerFaults('native/math/simd.h', '#include <wasm_simd128.h>')).toEqual([]);
  expect(layerFaults('native/solver/a.h', '// Compiles to wasm_f32x4_pmin.')).toEqual([]);
});

test('a folder outside the table is reported', () => {
  expect(layerFaults('native/misc/a.h', '')).toEqual([expect.stringContaining('is in no layer')]);
});
