import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './paths.mjs';

/** Turns the compiled functions of @engine/worker's script into text, and into a file for pages that cannot use text. */
export async function writeWorkerScript() {
  const folder = join(root, 'packages/worker/dist');
  const { source } = await import(pathToFileURL(join(folder, 'source.js')));
  const script = source.replace(/^\s*(\/\/.*|\/\*\*.*\*\/)?\s*/gm, '');
  writeFileSync(join(folder, 'source.js'), `export const source = ${JSON.stringify(script)};\n`);
  writeFileSync(join(folder, 'worker.js'), script);
  rmSync(join(folder, 'inside'), { recursive: true });
}
