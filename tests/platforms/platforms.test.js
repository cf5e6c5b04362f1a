// Runs the packed packages outside Node and Chromium, which the install tests cover.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'esbuild';
import { expect, inject, onTestFinished, test } from 'vitest';
import { fromNpm } from '../../scripts/lib/installers.mjs';
import { expectedOutcome, listen, runIn } from '../install/project.js';
import { isolated } from '../install/support.js';
import { browsers } from './browsers.js';

const { folder } = inject('project');
const here = (path) => join(import.meta.dirname, path);
const write = (name, contents) => writeFileSync(join(folder, name), contents);

for (const name of ['program.js', 'workerd-program.js']) copyFileSync(here(name), join(folder, name));
copyFileSync(here('../determinism/scenes.js'), join(folder, 'scenes.js'));

const [hashes, particles] = ['golden.txt', 'golden-particles.txt'].map((name) =>
  readFileSync(here(`../determinism/${name}`), 'utf8'),
);
const expected = { hashes, threadedHashes: hashes, particles, outcome: expectedOutcome(expect) };
const bundling = { absWorkingDir: folder, bundle: true, format: 'esm' };

test.for([
  ['bun', '1.5.0', []],
  ['deno', '2.9.6', ['run', '--allow-read', '--allow-sys', '--allow-env', '--no-remote']],
])('%s', async ([name, version, args]) => {
  write('print.js', `console.log(JSON.stringify(await (await import('./program.js')).runEverything()));`);
  const env = { DO_NOT_TRACK: '1', DENO_NO_UPDATE_CHECK: '1', NO_COLOR: '1' };
  const { stdout, stderr } = await runIn(folder, await fromNpm(name, version), [...args, 'print.js'], env);
  expect({ ...JSON.parse(stdout), stderr }).toEqual({ ...expected, stderr: '' });
});

test('workerd, with no option', async () => {
  // These are Wrangler's conditions, and it too leaves wasm files as modules of their own.
  const options = { conditions: ['workerd', 'worker', 'browser'], loader: { '.wasm': 'copy' }, outdir: 'workerd' };
  await build({ ...bundling, ...options, entryPoints: ['workerd-program.js'] });
  const wasm = readdirSync(join(folder, 'workerd')).find((name) => name.endsWith('.wasm'));
  write(
    'workerd/config.capnp',
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (compatibilityDate = "2025-05-05", modules = [
      (name = "main.js", esModule = embed "workerd-program.js"), (name = "${wasm}", wasm = embed "${wasm}")]))]);`,
  );
  const { stdout } = await runIn(folder, await fromNpm('workerd', '1.20261229.1'), ['test', 'workerd/config.capnp']);
  expect(JSON.parse(stdout)).toEqual({ hashes, particles, crate: expected.outcome.crate, loadsExactly: true });
});

test.for(Object.keys(browsers))('%s', async (name) => {
  const contents = `import { runEverything } from './program.js';
    const result = await runEverything().catch((error) => ({ error: error + '\\n' + error.stack }));
    fetch('/result', { method: 'POST', body: JSON.stringify(result) });`;
  const { outputFiles } = await build({ ...bundling, stdin: { contents, resolveDir: folder }, write: false });
  const files = new Map([
    ['/', ['text/html', '<!doctype html><script type="module" src="page.js"></script>']],
    ['/page.js', ['text/javascript', outputFiles[0].text]],
  ]);
  let report;
  const posted = new Promise((resolve) => {
    report = resolve;
  });
  const server = await listen((request, response) => {
    if (request.url === '/result') report(text(request));
    const [type = 'text/plain', body] = files.get(request.url) ?? [];
    response.writeHead(body ? 200 : 404, { ...isolated, 'Content-Type': type }).end(body);
  });
  onTestFinished(server.close);
  expect(JSON.parse(await Promise.race([posted, browsers[name](server.url, folder)]))).toEqual(expected);
});
