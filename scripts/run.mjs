// The commands behind `npm run`. These scripts import only Node's own modules, since they run before any install.
import { existsSync } from 'node:fs';
import { buildPackages, buildWasm } from './build.mjs';
import { format, lint, testBrowser, testNative, testNode, typecheck } from './check.mjs';
import { installDependencies } from './lib/dependencies.mjs';
import { wasmFile } from './lib/paths.mjs';
import { announce, Failure, run, runAll, runPackage } from './lib/process.mjs';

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
  if (!existsSync(wasmFile)) await buildWasm();
  await command(args);
};

const commands = {
  build,
  'build:wasm': buildWasm,
  'build:site': (args) => vite(['build', 'examples', ...args]),
  start: (args) => vite(['examples', ...(process.stdout.isTTY ? ['--open'] : []), ...args]),
  async test() {
    await buildWasm();
    await runAll({
      build: buildPackages,
      types: typecheck,
      lint,
      'Google Test': testNative,
      'Node tests': testNode,
      'Chromium tests': testBrowser,
    });
    announce('Everything passed');
  },
  'test:native': testNative,
  'test:races': (args) => testNative(['--races', '--only=threads', ...args]),
  'test:node': withAnyWasm(testNode),
  'test:browser': withAnyWasm(testBrowser),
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
