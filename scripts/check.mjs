import { join } from 'node:path';
import { checkLayers } from './layers.mjs';
import { compile, inBuildFolder } from './lib/cmake.mjs';
import { nativeFiles } from './lib/paths.mjs';
import { announce, run, runAll, runPackage } from './lib/process.mjs';
import { useTool } from './lib/tools.mjs';
import { tidy } from './tidy.mjs';

const biome = (args) => runPackage('@biomejs/biome', 'biome', ['check', '--no-errors-on-unmatched', ...args]);

/** Runs clang-format on the C++ files under `paths`, or on all of them. */
async function clangFormat(flags, paths = []) {
  const prefixes = paths.map((path) => join(path));
  const files = nativeFiles().filter((file) => paths.length === 0 || prefixes.some((path) => file.startsWith(path)));
  if (files.length > 0) await run(await useTool('clang-format'), [...flags, ...files]);
}

export async function format(paths) {
  await clangFormat(['-i'], paths);
  await biome(['--write', ...paths]);
}

export async function lint() {
  announce('Linting');
  await runAll({
    Biome: () => biome(['--error-on-warnings']),
    'clang-format': () => clangFormat(['--dry-run', '--Werror']),
    layers: checkLayers,
    'clang-tidy': tidy,
  });
}

export async function typecheck() {
  announce('Checking types');
  await runPackage('typescript', 'tsc', ['--project', 'tsconfig.json']);
}

/**
 * `--sanitize` adds ASan and UBSan, `--races` adds ThreadSanitizer instead, `--only=a,b` builds those layers' tests,
 * and the rest goes to Google Test.
 */
export async function testNative(args = []) {
  announce('Running Google Test');
  const sanitizer = ['sanitize', 'races'].find((name) => args.includes(`--${name}`));
  const only = args.find((arg) => arg.startsWith('--only='));
  const layers = only?.slice('--only='.length).replaceAll(',', '|') ?? '';
  const testArgs = ['--gtest_brief=1', ...args.filter((arg) => arg !== `--${sanitizer}` && arg !== only)];
  const switches = [`-DENGINE_SANITIZE=${sanitizer === 'sanitize'}`, `-DENGINE_RACES=${sanitizer === 'races'}`];
  await inBuildFolder(
    sanitizer ?? 'native',
    { options: [...switches, `-DENGINE_TEST_LAYERS=${layers}`] },
    async (folder) => {
      await compile(folder);
      await run(join(folder, 'native/engine_tests'), testArgs);
    },
  );
}

const vitest = (project, args) => runPackage('vitest', 'vitest', ['run', '--project', project, ...args]);

export async function testNode(args = []) {
  announce('Running vitest in Node');
  await vitest('node', args);
}

export async function testBrowser(args = []) {
  await useTool('chromium');
  announce('Running the Chromium tests');
  await vitest('browser', args);
}

export async function testInstall(args = [], project = 'install') {
  await useTool('chromium');
  announce('Installing the packages outside the checkout');
  // vitest would leave one of two cores idle.
  await vitest(project, ['--maxWorkers=100%', ...args]);
}

export async function testApi(args = []) {
  announce('Comparing the public API with its reports');
  await run(process.execPath, ['scripts/api/report.mjs', ...args]);
}
