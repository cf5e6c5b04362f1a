// Holds native/ to its layers, so that the engine can be read, and tested, from the top row down.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nativeFiles, root } from './lib/paths.mjs';
import { Failure } from './lib/process.mjs';

/** A folder may include itself, the rows above it and the folders to its left. */
const layers = [
  ['base', 'math'],
  ['geometry', 'tree'],
  ['collide'],
  ['mesh'],
  ['model'],
  ['broadphase', 'contacts', 'graph'],
  ['solver', 'query'],
  ['ccd', 'character', 'water', 'particles', 'vehicle'],
  ['world'],
  ['replication', 'saving', 'render', 'tools'],
  ['abi'],
].flat();

const simdLayer = 'native/math/simd.h';
const intrinsics = [
  /\b(?:_mm\d*_\w+|__m(?:128|256)[id]?|\w*intrin\.h)\b/,
  /\b(?:wasm_[fiuv]\d+\w+|v128_t|wasm_simd128\.h)\b/,
  /\b(?:v\w+q_[fsu]\d+|(?:float|u?int)\d+x\d+_t|arm_neon\.h)\b/,
  /\b(?:__builtin_(?:ia32_\w+|wasm_\w+x\d+|shuffle\w*|convertvector)|vector_size)\b/,
];

/** What is wrong with the C++ file at `path` (from the repository's root), a message per fault. */
export function layerFaults(path, source) {
  const folder = path.split('/')[1];
  if (folder === 'tests') return [];
  const rank = layers.indexOf(folder);
  if (rank < 0) return [`${path}: is in no layer; the table is in scripts/layers.mjs`];

  return source.split('\n').flatMap((line, index) => {
    const fault = (message) => [`${path}:${index + 1}: ${message}`];
    const code = line.replace(/\/\/.*/, '');
    const intrinsic = path !== simdLayer && intrinsics.map((pattern) => code.match(pattern)).find(Boolean);
    if (intrinsic) return fault(`${intrinsic[0]} belongs in ${simdLayer}`);

    const [, quote, header] = code.match(/^\s*#\s*include\s*(["<])([^">]+)/) ?? [];
    if (!header) return [];
    const includedRank = layers.indexOf(header.split('/')[0]);
    if (includedRank > rank) return fault(`${folder} may not include ${header}`);
    if ((quote === '"' && includedRank < 0) || header.includes('..')) return fault(`write ${header} as "layer/file.h"`);
    return [];
  });
}

/** Checks the layers of the C++ and of the packages. */
export async function checkLayers() {
  // This is imported late, since the build scripts are loaded before anything is installed.
  const { importFaults } = await import('./api/layers.mjs');
  const faults = nativeFiles().flatMap((path) => layerFaults(path, readFileSync(join(root, path), 'utf8')));
  faults.push(...(await importFaults(root)));
  if (faults.length > 0) throw new Failure(faults.join('\n'));
}
