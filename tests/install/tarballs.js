// Packs the packages and installs them with npm, once for all the tests of this folder.
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pack } from '../../scripts/packages.mjs';
import { createProject, installed, lend, listen, runIn } from './project.js';

export default async function setup({ provide }) {
  const folder = await createProject();
  const tarballs = await pack(join(folder, 'packs'));
  // The registry is an empty one, so these come as tarballs too.
  const others = ['three', 'draco3dgltf'].map((name) => ({ name, tarball: join(folder, `packs/${name}.tar`) }));
  for (const { name, tarball } of others) await runIn(dirname(installed(name)), 'tar', ['-cf', tarball, name]);
  const all = [...Object.values(tarballs), ...others.map(({ tarball }) => tarball)];
  const registry = await listen();
  const flags = [`--registry=${registry.url}`, `--cache=${join(folder, '.npm')}`, '--no-audit', '--no-update-notifier'];
  await runIn(folder, 'npm', ['install', ...flags, ...all]).finally(registry.close);
  lend(folder, ['@types/three', 'happy-dom', 'jsdom', 'vitest']);
  provide('project', { folder, tarballs, registryRequests: registry.requests });
  return () => rmSync(folder, { recursive: true });
}
