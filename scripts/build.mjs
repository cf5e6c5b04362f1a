import { copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { compile, inBuildFolder } from './lib/cmake.mjs';
import { useEmscripten } from './lib/emscripten.mjs';
import { withLock, writeIfChanged } from './lib/files.mjs';
import { buildFolder, generatedFolder, root, threadsWasmFile, wasmFile } from './lib/paths.mjs';
import { announce, Failure, run, runPackage } from './lib/process.mjs';
import { shareMemory } from './lib/share-memory.mjs';
import { writeWorkerScript } from './lib/worker-script.mjs';

/** The most that the engine may add to a page, in gzipped bytes. */
const sizeBudget = 200_000;

/** In order of dependency: each compiles against the declarations of those before it. */
const packageNames = ['core', 'three', 'bvh', 'gltf', 'worker'];

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

/** Writes a module as a file and as TypeScript, and returns its gzipped size. */
function embed(wasm, file, sourceName) {
  writeIfChanged(file, wasm);
  // The annotation keeps the text out of the declaration file.
  const source = `const base64: string = '${wasm.toString('base64')}';\nexport default base64;\n`;
  writeIfChanged(join(generatedFolder, sourceName), source);
  const gzipped = gzipSync(wasm, { level: 9 }).length;
  console.log(`${basename(file)}: ${kilobytes(wasm.length)}, ${kilobytes(gzipped)} gzipped`);
  return gzipped;
}

/** Compiles the engine and writes it into @engine/core's source. `--profile` and `--quick` may be among `args`. */
export async function buildWasm(args = []) {
  const [profile, quick] = [args.includes('--profile'), args.includes('--quick')];
  await useEmscripten();
  announce('Building the wasm (the first build on a machine also compiles system libraries, for a minute or two)');
  const options = [`-DENGINE_PROFILE=${profile}`, `-DENGINE_QUICK=${quick}`];
  await inBuildFolder(quick ? 'wasm-quick' : 'wasm', { wrapper: 'emcmake', options }, async (folder) => {
    const layouts = join(root, 'scripts/generate-layouts.mjs');
    if (existsSync(layouts)) await run(process.execPath, [layouts]);
    await compile(folder);
    const wasm = readFileSync(join(folder, 'native/engine.wasm'));
    const shared = shareMemory(wasm);
    writeIfChanged(join(generatedFolder, 'pages.ts'), `export const pages = ${JSON.stringify(shared.pages)};\n`);
    const sizes = [embed(wasm, wasmFile, 'wasm.ts'), embed(shared.bytes, threadsWasmFile, 'wasm-threads.ts')];
    if (Math.max(...sizes) > sizeBudget && !profile && !quick) {
      throw new Failure(`The wasm is over its budget of ${kilobytes(sizeBudget)}.`);
    }
  });
}

/** Compiles each package into its `dist` folder. The wasm must have been built. */
export async function buildPackages() {
  announce('Building the packages');
  await withLock(join(buildFolder, 'packages'), async () => {
    for (const name of packageNames) {
      const folder = join(root, 'packages', name);
      rmSync(join(folder, 'dist'), { recursive: true, force: true });
      await runPackage('typescript', 'tsc', ['--project', folder]);
      copyFileSync(join(root, 'LICENSE'), join(folder, 'dist/LICENSE'));
    }
    for (const file of [wasmFile, threadsWasmFile]) {
      copyFileSync(file, join(root, 'packages/core/dist', basename(file)));
    }
    await writeWorkerScript();
  });
}
