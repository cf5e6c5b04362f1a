// From the packages' source to their `dist` folders, and from there to tarballs.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bundlePackage } from './lib/bundle.mjs';
import { hashOf, holds, withLock, writeIfChanged } from './lib/files.mjs';
import { packages } from './lib/packages.mjs';
import { buildFolder, root, wasmFiles, wasmOutputs } from './lib/paths.mjs';
import { announce, run, runPackage } from './lib/process.mjs';
import { writeWorkerScript } from './lib/worker-script.mjs';

function inputHash() {
  const folders = [join(root, 'scripts/lib'), ...packages.map(({ folder }) => join(folder, 'src'))];
  const files = [
    ...folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file))),
    ...packages.map(({ folder }) => join(folder, 'tsconfig.json')),
    ...['LICENSE', 'pnpm-lock.yaml', 'tsconfig.base.json', 'scripts/packages.mjs'].map((file) => join(root, file)),
  ];
  return hashOf(files.filter((file) => statSync(file).isFile()).flatMap((file) => [file, readFileSync(file)]));
}

/** Without its wasm, a package gets only the declarations that its siblings compile against. */
async function compile({ name, folder, manifest }) {
  const isBare = name in wasmOutputs && !existsSync(wasmOutputs[name]);
  rmSync(join(folder, 'dist'), { recursive: true, force: true });
  await runPackage('typescript', 'tsc', [
    '--project',
    folder,
    '--emitDeclarationOnly',
    ...(isBare ? ['--noCheck'] : []),
  ]);
  if (!isBare) await bundlePackage({ folder, manifest });
  copyFileSync(join(root, 'LICENSE'), join(folder, 'dist/LICENSE'));
  if (name in wasmFiles && !isBare) {
    for (const file of wasmFiles[name]) copyFileSync(file, join(folder, 'dist', basename(file)));
  }
  if (name === 'worker') await writeWorkerScript();
}

/** The package called `name`, after the siblings that it needs. */
export function neededBy(name) {
  const { peerDependencies = {} } = packages.find((each) => each.name === name).manifest;
  return packages.filter((each) => each.name === name || each.manifest.name in peerDependencies);
}

/** Compiles packages into their `dist` folders. One that is up to date is left alone, since it may be being packed. */
export async function buildPackages(wanted = packages) {
  announce('Building the packages');
  await withLock(join(buildFolder, 'packages'), async () => {
    const hash = inputHash();
    for (const each of wanted) {
      const stamp = join(buildFolder, `${each.name}.built`);
      if (holds(stamp, hash) && existsSync(join(each.folder, 'dist'))) continue;
      rmSync(stamp, { force: true });
      await compile(each);
      writeIfChanged(stamp, hash);
    }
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
