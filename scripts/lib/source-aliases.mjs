import { join } from 'node:path';
import { root } from './paths.mjs';

/** Vite aliases that resolve `@engine/*` to source, so that tests and examples need only the wasm built. */
export const sourceAliases = [
  { find: /^@engine\/([\w-]+)\/([\w-]+\.wasm)/, replacement: join(root, 'packages/$1/src/generated/$2') },
  { find: /^@engine\/([\w-]+)$/, replacement: join(root, 'packages/$1/src/index.ts') },
  { find: /^@engine\/([\w-]+)\/([\w-]+)$/, replacement: join(root, 'packages/$1/src/$2.ts') },
];
