import { copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeIfChanged } from '../lib/files.mjs';
import { packages } from '../lib/packages.mjs';
import { buildFolder } from '../lib/paths.mjs';

const constructorLines = /^(?: {4}\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)? {4}constructor\([\s\S]*?\);\n/gm;
const classBody = /^export declare (?:abstract )?class (\w+)[\s\S]*?^}/gm;

/**
 * Copies a package's declarations as a user can reach them. A class that is exported only as a type loses its
 * constructor, whose parameters would bring the engine's whole inside with them.
 */
async function reachableCopy({ name, folder, manifest }) {
  const copy = join(buildFolder, 'api', name);
  const values = await import(manifest.name);
  rmSync(copy, { recursive: true, force: true });
  for (const file of readdirSync(join(folder, 'dist'), { recursive: true })) {
    if (!file.endsWith('.d.ts')) continue;
    const text = readFileSync(join(folder, 'dist', file), 'utf8').replace(classBody, (body, className) =>
      className in values ? body : body.replace(constructorLines, ''),
    );
    writeIfChanged(join(copy, 'dist', file), text);
  }
  copyFileSync(join(folder, 'package.json'), join(copy, 'package.json'));
  return copy;
}

/** Every public entry point, with its package's `folder`, that package's `copy`, and its `types` in the copy. */
export async function copyDeclarations() {
  const entries = [];
  for (const each of packages) {
    const [{ folder }, copy] = [each, await reachableCopy(each)];
    for (const { specifier, types } of each.entries) {
      entries.push({ specifier, folder, copy, types: join(copy, relative(folder, types)) });
    }
  }
  return entries;
}
