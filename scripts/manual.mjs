import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf, holds, withLock, writeIfChanged } from './lib/files.mjs';
import { packages } from './lib/packages.mjs';
import { buildFolder, manualFolder, root } from './lib/paths.mjs';
import { announce, run } from './lib/process.mjs';

function inputHash() {
  const filesIn = (folder) => readdirSync(join(root, folder)).map((file) => join(root, folder, file));
  const files = [
    ...['docs', 'docs/images', 'scripts/api'].flatMap(filesIn),
    ...['README.md', 'CHANGELOG.md'].map((file) => join(root, file)),
    // Each holds a hash of what its package was built from.
    ...packages.map(({ name }) => join(buildFolder, `${name}.built`)),
  ];
  return hashOf(files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file)));
}

/** Writes the site of the manual and the API reference, unless it is up to date. The packages must have been built. */
export async function buildManual() {
  const stamp = join(buildFolder, 'manual.built');
  await withLock(join(buildFolder, 'manual'), async () => {
    const hash = inputHash();
    if (holds(stamp, hash) && existsSync(manualFolder)) return;
    announce('Writing the manual and the API reference');
    await run(process.execPath, ['scripts/api/reference.mjs']);
    writeIfChanged(stamp, hash);
  });
}
