// Packs the packages and installs them with npm, once for all the tests of this folder.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pack } from '../../scripts/packages.mjs';
import { createProject, installed, lend, listen, runIn } from './project.js';

export default async function setup({ provide }) {
  const folder = await createProject();
  const tarballs = await pack(join(folder, 'packs'));
  // The registry is an empty one, so npm is given the peers as folders, which it links and need not copy.
  const all = [...Object.values(tarballs), ...['three', 'draco3dgltf', 'react', '@react-three/fiber'].map(installed)];
  const registry = await listen();
  const flags = [`--registry=${registry.url}`, `--cache=${join(folder, '.npm')}`, '--no-audit', '--no-update-notifier'];
  await runIn(folder, 'npm', ['install', '--ignore-scripts', ...flags, ...all]).finally(registry.close);
  lend(folder, ['@types/react', '@types/three', 'happy-dom', 'jsdom', 'next', 'react-dom', 'vitest']);
  provide('project', { folder, tarballs, registryRequests: registry.requests });
  return () => rmSync(folder, { recursive: true });
}
