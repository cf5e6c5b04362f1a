import { join } from 'node:path';
import { root, threadsWasmFile, wasmFile } from './paths.mjs';

/** Vite aliases that resolve `@engine/*` to source, so that tests and examples need only the wasm built. */
export const sourceAliases = [
  { find: /^@engine\/core\/engine\.wasm/, replacement: wasmFile },
  { find: /^@engine\/core\/engine-threads\.wasm/, replacement: threadsWasmFile },
  { find: /^@engine\/([\w-]+)$/, replacement: join(root, 'packages/$1/src/index.ts') },
  { find: /^@engine\/([\w-]+)\/([\w-]+)$/, replacement: join(root, 'packages/$1/src/$2.ts') },
];
