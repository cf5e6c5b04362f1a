import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { writeBarrel } from '../../examples/demo/barrel.ts';
import { packages } from '../../scripts/lib/packages.mjs';
import { useChromium } from '../browser/chromium.js';
import { holdFrames } from '../browser/frames.js';
import { expectedOutcome } from './project.js';
import { expectReactToPlay, isolated, serveFolder } from './support.js';

const { folder } = inject('project');
const open = useChromium();

/** Serves a folder of the project until the end of the test. */
const serve = (path, headers) => serveFolder(join(folder, path), headers);

function writePage(path, script, imports) {
  const map = imports ? `<script type="importmap">${JSON.stringify({ imports })}</script>` : '';
  mkdirSync(join(folder, path), { recursive: true });
  writeFileSync(
    join(folder, path, 'index.html'),
    `<!doctype html>${map}<script type="module" src="${script}"></script>`,
  );
}

/** Every module that a package exports, and three.js, as served from `origin`. */
const importMap = (origin) => ({
  three: `${origin}/three/build/three.module.js`,
  'three/addons/': `${origin}/three/examples/jsm/`,
  ...Object.fromEntries(
    packages.flatMap(({ manifest: { name, exports } }) =>
      Object.entries(exports)
        .filter(([, target]) => target.types)
        .map(([path, target]) => [name + path.slice(1), `${origin}/${name}/${target.default}`]),
    ),
  ),
});

const serveLibraries = () => serve('node_modules', { 'Access-Control-Allow-Origin': '*' });

/** Bundles one script of the project into `out`, beside a page that loads it. */
async function buildScript(script, out, { external, imports } = {}) {
  const rolldownOptions = { input: join(folder, script), external, output: { entryFileNames: 'main.js' } };
  const { output } = await vite.build({
    root: folder,
    logLevel: 'error',
    build: { outDir: out, rolldownOptions, reportCompressedSize: false },
  });
  writePage(out, './main.js', imports);
  return output;
}

/** The source files in those chunks of a build that were fetched. */
const modulesIn = (output, requests) =>
  output.filter(({ fileName }) => requests.includes(`/${fileName}`)).flatMap((chunk) => chunk.moduleIds ?? []);

async function expectJobsDone(url, threads) {
  const { page, errors } = await open(url);
  expect({ ...(await page.evaluate('globalThis.outcome')), errors }).toEqual({
    ...expectedOutcome(expect, threads),
    errors: [],
  });
}

describe('with no configuration, every package works', () => {
  test("in Vite's dev server", async () => {
    const server = await vite.createServer({
      root: folder,
      logLevel: 'error',
      server: { host: '127.0.0.1', port: 0, headers: isolated },
      // The other tests' pages are in this project too.
      optimizeDeps: { entries: ['index.html', 'react.html'] },
    });
    onTestFinished(() => server.close());
    await server.listen();
    await expectJobsDone(server.resolvedUrls.local[0]);
    await expectReactToPlay(await open(`${server.resolvedUrls.local[0]}react.html`), [
      {},
      { threads: 2 },
      { worker: true },
    ]);
  });

  test("in Vite's build, where a React page fetches the threads and the worker only once it uses them", async () => {
    const rolldownOptions = { input: ['index.html', 'react.html'].map((page) => join(folder, page)) };
    const build = { outDir: 'out/vite', rolldownOptions, reportCompressedSize: false };
    const { output } = await vite.build({ root: folder, logLevel: 'error', build });
    await expectJobsDone((await serve('out/vite')).url);

    const { url, requests } = await serve('out/vite');
    const fetched = () => modulesIn(output, requests).join();
    const opened = await open(`${url}/react.html`);
    const [threads, worker] = [/core\/dist\/(threads|generated\/wasm-threads)/, /@engine\/worker/];
    await expectReactToPlay(opened, [{}]);
    for (const code of [threads, worker]) expect(fetched()).not.toMatch(code);
    await expectReactToPlay(opened, [{ threads: 2 }, { worker: true }]);
    for (const code of [threads, worker]) expect(fetched()).toMatch(code);
  });

  test('in webpack', async () => {
    const stats = await promisify(webpack)({
      mode: 'production',
      context: folder,
      entry: './main.js',
      output: { path: join(folder, 'out/webpack'), module: true, filename: 'main.js' },
      experiments: { outputModule: true },
      // Nearly all of webpack's time would go on three.js, which the page takes from an import map instead.
      externals: /^three($|\/)/,
      // The embedded wasm is over its limit on size.
      performance: false,
      optimization: { minimize: false },
    });
    expect([...stats.compilation.errors, ...stats.compilation.warnings]).toEqual([]);
    writePage('out/webpack', './main.js', importMap((await serveLibraries()).url));
    await expectJobsDone((await serve('out/webpack')).url);
  });

  test('in esbuild', async () => {
    const options = { absWorkingDir: folder, entryPoints: ['main.js'], outdir: 'out/esbuild' };
    expect((await esbuild.build({ ...options, bundle: true, minify: true })).warnings).toEqual([]);
    writePage('out/esbuild', './main.js');
    await expectJobsDone((await serve('out/esbuild')).url);
  });

  test('by an import map, from another origin', async () => {
    writePage('out/map', '/main.js', importMap((await serveLibraries()).url));
    await expectJobsDone(`${(await serve('.')).url}/out/map/`);
  });
});

test('the separate files serve a strict Content-Security-Policy, and no embedded engine is fetched', async () => {
  const output = await buildScript('separate-files.js', 'out/strict');
  const embedded = output.filter(({ moduleIds }) => moduleIds?.some((id) => id.includes('/generated/wasm')));
  expect(embedded).toHaveLength(2);
  const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; worker-src 'self'";

  const strict = await serve('out/strict', { 'Content-Security-Policy': policy });
  await expectJobsDone(strict.url, 1);
  const threaded = await serve('out/strict', { ...isolated, 'Content-Security-Policy': `${policy} blob:` });
  await expectJobsDone(`${threaded.url}/?threads`);

  for (const { fileName } of embedded) expect([...strict.requests, ...threaded.requests]).not.toContain(`/${fileName}`);
});

describe("the README's snippet", () => {
  const packagesIn = (paths) => [...new Set(paths.flatMap((path) => path.match(/(?<=\/@engine\/)\w+/) ?? []))].sort();
  const gzippedBytes = (paths) =>
    paths.reduce((sum, path) => sum + gzipSync(readFileSync(join(folder, path))).length, 0);

  /** Resolves, once the snippet has its world and asks for a frame, to the scripts that it fetched from `out`. */
  async function runSnippet(out) {
    copyFileSync(join(folder, 'level.glb'), join(folder, out, 'courtyard.glb'));
    writeFileSync(join(folder, out, 'barrel.glb'), await writeBarrel());
    const { url, requests } = await serve(out, {});
    const { page, errors } = await open(url, { initScript: holdFrames });
    await page.evaluate(`import(document.querySelector('[src]').src).then(() => {})`);
    expect(errors).toEqual([]);
    return requests.filter((path) => path.endsWith('.js'));
  }
  const copySnippet = (path) => copyFileSync(new URL('../browser/snippet.js', import.meta.url), join(folder, path));

  test('bundled, fetches at most 430 kB gzipped beyond three.js, all of it from what it imports', async () => {
    copySnippet('snippet.js');
    const imports = importMap((await serveLibraries()).url);
    const output = await buildScript('snippet.js', 'out/snippet', { external: /^three/, imports });
    const fetched = await runSnippet('out/snippet');
    const modules = modulesIn(output, fetched);
    expect(packagesIn(modules)).toEqual(['bvh', 'core', 'three']);
    expect(modules.filter((id) => /\/generated\/(wasm|decomposition)/.test(id))).toEqual([
      expect.stringMatching(/wasm\.js$/),
    ]);

    const bytes = gzippedBytes(fetched.map((path) => `out/snippet${path}`));
    console.log(`The snippet fetches ${(bytes / 1000).toFixed(1)} kB gzipped beyond three.js.`);
    expect(bytes).toBeLessThanOrEqual(430_000);
  });

  test('by an import map, fetches no more than that, and nothing of the other packages, threads or decomposition', async () => {
    const { url, requests } = await serveLibraries();
    writePage('out/unbundled', './snippet.js', importMap(url));
    copySnippet('out/unbundled/snippet.js');
    await runSnippet('out/unbundled');
    expect(packagesIn(requests)).toEqual(['bvh', 'core', 'three']);
    expect(requests.filter((path) => /threads|generated\/decomposition/.test(path))).toEqual([]);
    const own = requests.filter((path) => path.includes('/@engine/'));
    const bytes = gzippedBytes(own.map((path) => join('node_modules', path.slice(path.indexOf('/@engine/')))));
    console.log(`Unbundled, it fetches ${(bytes / 1000).toFixed(1)} kB.`);
    expect(bytes).toBeLessThanOrEqual(430_000);
  });
});
