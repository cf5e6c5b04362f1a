// The commands behind `npm run`. These scripts import only Node's own modules, since they run before any install.
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { buildWasm } from './build.mjs';
import { format, lint, testApi, testBrowser, testInstall, testNative, testNode, typecheck } from './check.mjs';
import { fuzz } from './fuzz.mjs';
import { generateAbi } from './generate-abi.mjs';
import { installDependencies } from './lib/dependencies.mjs';
import { useEmscripten } from './lib/emscripten.mjs';
import { buildFolder, wasmOutputs } from './lib/paths.mjs';
import { announce, Failure, run, runAll, runPackage } from './lib/process.mjs';
import { useTool } from './lib/tools.mjs';
import { embedWorkerScript } from './lib/worker-script.mjs';
import { buildMultiplayer } from './multiplayer.mjs';
import { buildPackages, neededBy, pack } from './packages.mjs';
import { checkSnippets } from './snippets.mjs';

async function build(args = []) {
  await buildWasm(args);
  await buildPackages();
}

async function vite(args) {
  await buildWasm();
  await runPackage('vite', 'vite', args);
}

/** The narrow commands use the wasm as it was last built, so that they stay quick. */
const withAnyWasm = (command) => async (args) => {
  if (!Object.values(wasmOutputs).every(existsSync)) await buildWasm();
  await embedWorkerScript();
  await command(args);
};

const withPackages = (command) =>
  withAnyWasm(async (args) => {
    await buildPackages();
    await command(args);
  });

const commands = {
  build,
  'build:wasm': buildWasm,
  'build:site': (args) => vite(['build', 'examples', ...args]),
  'build:reference': withPackages(() => run(process.execPath, ['scripts/api/reference.mjs'])),
  async pack([folder]) {
    await build();
    // npm runs a script at the root, wherever it was called.
    const destination = folder ? resolve(process.env.INIT_CWD ?? '.', folder) : join(buildFolder, 'packs');
    console.log(Object.values(await pack(destination)).join('\n'));
  },
  /** Each package from a git URL is built in a clone of its own, and compiles only the wasm that it ships. */
  async prepack() {
    const name = basename(process.cwd());
    await (name in wasmOutputs ? buildWasm([], { isInstall: true, packageNames: [name] }) : generateAbi());
    await embedWorkerScript();
    await buildPackages(neededBy(name));
  },
  thumbnails: withAnyWasm(async (args) => {
    await useTool('chromium');
    await run(process.execPath, ['scripts/thumbnails.mjs', ...args]);
  }),
  start: (args) => vite(['examples', ...(process.stdout.isTTY ? ['--open'] : []), ...args]),
  async multiplayer(args) {
    await buildWasm();
    await run(process.execPath, [await buildMultiplayer(), ...args]);
  },
  async test() {
    // First, since two installs cannot run at once.
    await useEmscripten();
    for (const tool of ['cmake', 'ninja', 'compiler', 'clang-format', 'clang-tidy', 'chromium', 'redis'])
      await useTool(tool);
    const testWasm = async () => {
      await buildWasm();
      await runAll({
        build: buildPackages,
        types: typecheck,
        snippets: checkSnippets,
        'API reports': testApi,
        'Node tests': testNode,
        'install tests': testInstall,
        'Chromium tests': testBrowser,
      });
    };
    // Side by side, since linking and Chromium leave a core idle.
    const lanes = await Promise.allSettled([testWasm(), runAll({ lint, 'Google Test': testNative })]);
    const errors = lanes.flatMap(({ reason }) => reason ?? []);
    const unexpected = errors.find((error) => !(error instanceof Failure));
    if (errors.length > 0) throw unexpected ?? new Failure(errors.map(({ message }) => message).join('\n'));
    announce('Everything passed');
  },
  'test:native': testNative,
  'test:races': (args) => testNative(['--races', '--only=threads,particles', ...args]),
  'test:node': withAnyWasm(testNode),
  async 'test:long'(args) {
    process.env.ENGINE_LONG = '1';
    await withAnyWasm(testNode)(args.length > 0 ? args : ['tests/robustness', 'tests/laws']);
  },
  fuzz,
  'test:browser': withAnyWasm(testBrowser),
  'test:install': withPackages(testInstall),
  'test:git': (args) => testInstall(args, 'git'),
  'test:docs': withAnyWasm(checkSnippets),
  'test:api': withPackages(testApi),
  api: withPackages(() => testApi(['--write'])),
  typecheck: withAnyWasm(typecheck),
  lint,
  format,
  async bench(args) {
    await build();
    await run(process.execPath, ['bench/run.mjs', ...args]);
  },
};

const [name, ...args] = process.argv.slice(2);
try {
  if (!Object.hasOwn(commands, name)) throw new Failure(`The commands are: ${Object.keys(commands).join(', ')}`);
  await installDependencies();
  await commands[name](args);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  console.error(`\n✖ ${error.message}`);
  process.exitCode = 1;
}
