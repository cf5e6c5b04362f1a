import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.mjs';

function describe(name) {
  const folder = join(root, 'packages', name);
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const entries = Object.entries(manifest.exports)
    .filter(([path, target]) => target.types && path !== './internal')
    .map(([path, { types }]) => ({ specifier: manifest.name + path.slice(1), types: join(folder, types) }));
  return { name, folder, manifest, entries };
}

const siblingCount = ({ manifest }) =>
  Object.keys(manifest.peerDependencies ?? {}).filter((name) => name.startsWith('@engine/')).length;

/**
 * The packages, each with its public entry points. A package names every sibling that it needs, however indirectly,
 * so sorting by their number puts it after them all.
 */
export const packages = readdirSync(join(root, 'packages'))
  .filter((name) => existsSync(join(root, 'packages', name, 'package.json')))
  .map(describe)
  .sort((a, b) => siblingCount(a) - siblingCount(b));
