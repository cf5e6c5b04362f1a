import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { generateAbi } from './generate-abi.mjs';
import { checkExports } from './lib/abi.mjs';
import { inBuildFolder, jobCount } from './lib/cmake.mjs';
import { useEmscripten } from './lib/emscripten.mjs';
import { writeIfChanged } from './lib/files.mjs';
import { orderFunctions } from './lib/order-functions.mjs';
import {
  decompositionSource,
  generatedFolder,
  secondarySource,
  threadsWasmFile,
  wasmFile,
  wholeThreadsWasmFile,
  wholeWasmFile,
} from './lib/paths.mjs';
import { announce, Failure, run } from './lib/process.mjs';
import { memoryFlagsOffset, shareMemory } from './lib/share-memory.mjs';
import { callShortMoves } from './lib/short-moves.mjs';
import { split } from './lib/split.mjs';

/** The most that each package's wasm may add to a page, in gzipped bytes. */
const sizeBudgets = { core: 300_000, particles: 80_000, bvh: 50_000 };

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

/** Writes a module as a TypeScript file, which ends with the code in `more`. Returns the module's gzipped size. */
function embed(wasm, name, sourceFile, more = '') {
  // Base64 hides the repeats that a server's compression would find, so the module is compressed first.
  const gzipped = gzipSync(wasm, { level: 9 });
  // The annotation keeps the text out of the declaration file.
  writeIfChanged(
    sourceFile,
    `const base64: string = '${gzipped.toString('base64')}';\nexport default base64;\n${more}`,
  );
  console.log(`${name}: ${kilobytes(wasm.length)}, ${kilobytes(gzipped.length)} gzipped`);
  return gzipped.length;
}

const constants = (values) =>
  Object.entries(values)
    .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`)
    .join('');

/** The core ships with and without threads, and each of those both as a file and embedded. */
function writeCore(primary) {
  const shared = shareMemory(primary);
  writeIfChanged(join(generatedFolder, 'pages.ts'), constants({ pages: shared.pages }));
  writeIfChanged(wasmFile, primary);
  writeIfChanged(threadsWasmFile, shared.bytes);
  return Math.max(
    embed(primary, basename(wasmFile), join(generatedFolder, 'wasm.ts')),
    embed(shared.bytes, basename(threadsWasmFile), join(generatedFolder, 'wasm-threads.ts')),
  );
}

/** Embeds a secondary module in a file that the core imports on demand. Returns its gzipped size. */
function writeSecondary(name, wasm, buildId) {
  const file = join(generatedFolder, `secondary-${name}.ts`);
  const size = embed(wasm, `${name}.wasm`, file, constants({ buildId, memoryFlagsAt: memoryFlagsOffset(wasm) }));
  // Adding cloth cannot wait for an import, as loading a save can.
  if (name === 'particles') writeIfChanged(secondarySource, readFileSync(file, 'utf8'));
  return size;
}

function writeEngine(wasm, { marked, folder, profile, quick }) {
  // Only the engine's exports need marks, since no other module is part of a world.
  checkExports(wasm, marked);
  const { whole, primary, secondaries, buildId } = split(wasm, { folder, keepsNames: profile });
  // The whole engine is for a host that may not compile the secondary modules.
  writeIfChanged(wholeWasmFile, whole);
  writeIfChanged(wholeThreadsWasmFile, shareMemory(whole).bytes);
  const core = writeCore(quick ? primary : orderFunctions(primary, folder));
  const sizes = Object.entries(secondaries).map(([name, bytes]) => [name, writeSecondary(name, bytes, buildId)]);
  return { core, particles: Object.fromEntries(sizes).particles };
}

/** Each CMake target, the packages that ship it, where it is linked, and a writer that returns their gzipped sizes. */
const modules = [
  { target: 'engine', packages: ['core', 'particles'], linked: 'native/engine.wasm', write: writeEngine },
  {
    target: 'decomposition',
    packages: ['bvh'],
    linked: 'native/tools/decomposition/decomposition.wasm',
    write: (wasm) => ({ bvh: embed(wasm, 'decomposition.wasm', decompositionSource) }),
  },
];

/**
 * Compiles the wasm modules of the packages named, and writes each into its package's source. `args` may have
 * `--profile`, `--quick` and `--checked`. An install has no budget, since a user's own Emscripten may make a larger
 * module.
 */
export async function buildWasm(args = [], { isInstall = false, packageNames = Object.keys(sizeBudgets) } = {}) {
  const checked = args.includes('--checked');
  const [profile, quick] = [checked || args.includes('--profile'), checked || args.includes('--quick')];
  await useEmscripten();
  announce('Building the wasm (the first build on a machine also compiles system libraries, for a minute or two)');
  const options = [`-DENGINE_PROFILE=${profile}`, `-DENGINE_QUICK=${quick}`, `-DENGINE_CHECKED=${checked}`];
  const name = checked ? 'wasm-checked' : quick ? 'wasm-quick' : 'wasm';
  await inBuildFolder(name, { wrapper: 'emcmake', options }, async (folder) => {
    const marked = await generateAbi();
    const wanted = modules.filter(({ packages }) => packages.some((each) => packageNames.includes(each)));
    const targets = wanted.map(({ target }) => target);
    await run('cmake', ['--build', folder, '--parallel', String(jobCount), '--target', ...targets]);
    for (const { linked, write } of wanted) {
      const wasm = callShortMoves(readFileSync(join(folder, linked)));
      for (const [each, size] of Object.entries(write(wasm, { marked, folder, profile, quick }))) {
        if (size > sizeBudgets[each] && !profile && !quick && !isInstall) {
          throw new Failure(`The wasm of @engine/${each} is over its budget of ${kilobytes(sizeBudgets[each])}.`);
        }
      }
    }
  });
}
