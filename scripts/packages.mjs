// From the packages' source to their `dist` folders, and from there to tarballs.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hashOf, holds, withLock, writeIfChanged } from './lib/files.mjs';
import { packages } from './lib/packages.mjs';
import { buildFolder, root, threadsWasmFile, wasmFile } from './lib/paths.mjs';
import { announce, run, runPackage } from './lib/process.mjs';
import { writeWorkerScript } from './lib/worker-script.mjs';

const stamp = join(buildFolder, 'packages.built');

function inputHash() {
  const folders = [join(root, 'scripts/lib'), ...packages.map(({ folder }) => join(folder, 'src'))];
  const files = [
    ...folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file))),
    ...packages.map(({ folder }) => join(folder, 'tsconfig.json')),
    ...['LICENSE', 'pnpm-lock.yaml', 'tsconfig.base.json', 'scripts/packages.mjs'].map((file) => join(root, file)),
  ];
  return hashOf(files.filter((file) => statSync(file).isFile()).flatMap((file) => [file, readFileSync(file)]));
}

/**
 * Compiles each package into its `dist` folder. Without the wasm, the core gets only the declarations that its siblings
 * compile against. Folders that are up to date are left alone, since another process may be packing them.
 */
export async function buildPackages() {
  announce('Building the packages');
  await withLock(join(buildFolder, 'packages'), async () => {
    const hash = inputHash();
    if (holds(stamp, hash) && packages.every(({ folder }) => existsSync(join(folder, 'dist')))) return;
    rmSync(stamp, { force: true });
    const hasWasm = existsSync(wasmFile);
    for (const { name, folder } of packages) {
      const flags = name === 'core' && !hasWasm ? ['--noCheck', '--emitDeclarationOnly'] : [];
      rmSync(join(folder, 'dist'), { recursive: true, force: true });
      await runPackage('typescript', 'tsc', ['--project', folder, ...flags]);
      copyFileSync(join(root, 'LICENSE'), join(folder, 'dist/LICENSE'));
    }
    for (const file of hasWasm ? [wasmFile, threadsWasmFile] : []) {
      copyFileSync(file, join(root, 'packages/core/dist', basename(file)));
    }
    await writeWorkerScript();
    writeIfChanged(stamp, hash);
  });
}

/** Writes a tarball of each package, as it was last built, into `destination`. Returns their paths by package. */
export async function pack(destination) {
  mkdirSync(destination, { recursive: true });
  const flags = ['--ignore-scripts', '--offline', '--pack-destination', destination];
  await run('npm', ['pack', ...flags, ...packages.map(({ folder }) => folder)], { quiet: true });
  return Object.fromEntries(
    packages.map(({ name, manifest }) => [name, join(destination, `engine-${name}-${manifest.version}.tgz`)]),
  );
}
