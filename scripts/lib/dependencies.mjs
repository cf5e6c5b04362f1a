import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf, holds, withLock, writeIfChanged } from './files.mjs';
import { buildFolder, root } from './paths.mjs';
import { announce, run } from './process.mjs';

export const pnpm = 'pnpm@12.30.1';
const stamp = join(root, 'node_modules/.installed');

function manifestHash() {
  const projects = [
    '.',
    'bench',
    'scripts/api',
    ...readdirSync(join(root, 'packages')).map((name) => `packages/${name}`),
  ];
  const files = ['pnpm-lock.yaml', 'pnpm-workspace.yaml', ...projects.map((project) => `${project}/package.json`)];
  return hashOf(
    files
      .map((file) => join(root, file))
      .filter(existsSync)
      .map((file) => readFileSync(file)),
  );
}

/** Installs the workspace's npm packages, unless no manifest has changed since the last time. */
export async function installDependencies() {
  await withLock(join(buildFolder, 'install'), async () => {
    if (holds(stamp, manifestHash())) return;
    announce('Installing npm packages');
    await run('npx', ['--yes', pnpm, 'install', '--ignore-scripts']);
    writeIfChanged(stamp, manifestHash());
  });
}
