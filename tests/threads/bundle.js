import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { onTestFinished } from 'vitest';
import { sourceAliases } from '../../scripts/lib/source-aliases.mjs';

/** Bundles and minifies a program as a user would, into a folder that lasts until the end of the test. */
export async function bundle(program) {
  const root = mkdtempSync(join(tmpdir(), 'engine-bundle-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(root, 'main.js'), program);
  const [{ output }] = await build({
    root,
    configFile: false,
    logLevel: 'error',
    resolve: { alias: sourceAliases },
    build: { target: 'esnext', lib: { entry: 'main.js', formats: ['es'], fileName: 'main' } },
  });
  return { entry: join(root, 'dist/main.js'), chunks: output };
}
