import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { describe, expect, inject, test } from 'vitest';
import { packages } from '../../scripts/lib/packages.mjs';
import { packageCommand } from '../../scripts/lib/process.mjs';
import { runIn } from './project.js';

const { folder, tarballs, registryRequests } = inject('project');

test('installing the tarballs asks the registry for none of them', () => {
  expect(registryRequests.filter((path) => path.includes('@engine'))).toEqual([]);
});

describe.each(packages)('$manifest.name', ({ name, manifest }) => {
  const tarball = new Uint8Array(readFileSync(tarballs[name]));

  test('publint has nothing to say', async () => {
    expect((await publint({ pack: { tarball: tarball.buffer } })).messages).toEqual([]);
  });

  test('its types are right for Node and for bundlers', async () => {
    const entrypoints = Object.keys(manifest.exports).filter((path) => manifest.exports[path].types);
    const { problems } = await checkPackage(createPackageFromTarballData(tarball), { entrypoints });
    // This one says only that the package is an ES module.
    expect(problems.filter(({ kind }) => kind !== 'CJSResolvesToESM')).toEqual([]);
  });

  test('it comes with a README and the licence, and no source', () => {
    const files = readdirSync(join(folder, 'node_modules', manifest.name));
    expect(files.sort()).toEqual(['README.md', 'dist', 'package.json']);
    expect(readdirSync(join(folder, 'node_modules', manifest.name, 'dist'))).toContain('LICENSE');
  });

  test('installed alone, it would fetch no sibling', () => {
    const { dependencies, optionalDependencies, peerDependencies = {}, peerDependenciesMeta = {} } = manifest;
    const required = Object.keys(peerDependencies).filter((peer) => !peerDependenciesMeta[peer]?.optional);
    const fetched = [...required, ...Object.keys({ ...dependencies, ...optionalDependencies })];
    expect(fetched.filter((other) => other.startsWith('@engine/'))).toEqual([]);
  });
});

test("a strict TypeScript project compiles, with the packages' declarations checked too", async () => {
  const flags = ['--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext', '--jsx', 'react-jsx'];
  const { stdout } = await runIn(folder, process.execPath, [
    packageCommand('typescript', 'tsc'),
    ...flags,
    'typed.tsx',
  ]);
  expect(stdout).toBe('');
});
