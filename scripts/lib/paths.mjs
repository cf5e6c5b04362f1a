import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const buildFolder = join(root, 'build');
export const generatedFolder = join(root, 'packages/core/src/generated');
export const wasmFile = join(generatedFolder, 'engine.wasm');
export const threadsWasmFile = join(generatedFolder, 'engine-threads.wasm');
const particlesFolder = join(root, 'packages/particles/src/generated');
export const secondarySource = join(particlesFolder, 'secondary.ts');
/** The engine with the code of every secondary module left in. */
export const wholeWasmFile = join(particlesFolder, 'engine.wasm');
export const wholeThreadsWasmFile = join(particlesFolder, 'engine-threads.wasm');
export const decompositionSource = join(root, 'packages/bvh/src/generated/decomposition.ts');

/** The packages that ship a wasm module, each with a file that exists once its module has been built. */
export const wasmOutputs = { core: wasmFile, particles: secondarySource, bvh: decompositionSource };

/** The wasm files that each package ships beside its embedded copy. */
export const wasmFiles = { core: [wasmFile, threadsWasmFile], particles: [wholeWasmFile, wholeThreadsWasmFile] };

/** Installed tools live outside the checkout, so that every clone shares them. */
export const toolCache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'engine-toolchain');

/** Every C++ file of the repository at `repository`, as sorted paths such as `native/math/simd.h`. */
export function nativeFiles(repository = root) {
  return readdirSync(join(repository, 'native'), { recursive: true })
    .filter((file) => /\.(h|cpp)$/.test(file))
    .map((file) => `native/${file.replaceAll(sep, '/')}`)
    .sort();
}
