// Serves the repository through Vite and opens its pages in Chromium. Pages import `three` and `@engine/*` by name.
//
//   const browser = useBrowser();
//   test('...', async () => {
//     const { page, errors } = await browser.open('/tests/browser/page.html');
//     ...
//     expect(errors).toEqual([]);
//   });
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { createServer } from 'vite';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { findChromium } from '../../scripts/lib/chromium.mjs';
import { root } from '../../scripts/lib/paths.mjs';
import { sourceAliases } from '../../scripts/lib/source-aliases.mjs';

const softwareGraphics = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--enable-unsafe-webgpu'];

export const repositoryConfig = { configFile: false, root, resolve: { alias: sourceAliases } };

/** Gives a test file a server and a browser. `viteConfig` overrides the default of serving the repository's root. */
export function useBrowser(viteConfig = repositoryConfig) {
  let cacheDir;
  let server;
  let browser;

  beforeAll(async () => {
    cacheDir = mkdtempSync(join(tmpdir(), 'engine-vite-'));
    server = await createServer({
      cacheDir,
      logLevel: 'warn',
      // Finding a dependency late, or seeing a file change, would reload the page under a test.
      optimizeDeps: { noDiscovery: true },
      server: { host: '127.0.0.1', port: 0, watch: null, hmr: false },
      ...viteConfig,
    });
    await server.listen();
    browser = await chromium.launch({ executablePath: findChromium(), args: softwareGraphics });
  });

  afterAll(async () => {
    await browser?.close();
    await server?.close();
    rmSync(cacheDir, { recursive: true, force: true });
  });

  return {
    /**
     * Opens `path` until the end of the test. `errors` gathers console errors and uncaught exceptions as text.
     * `initScript` is a function to run in the page before its own scripts.
     */
    async open(path, { viewport = { width: 480, height: 320 }, initScript } = {}) {
      const page = await browser.newPage({ viewport });
      onTestFinished(() => page.close());
      page.setDefaultTimeout(90_000);
      const errors = [];
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
      page.on('console', (message) => {
        if (message.type() === 'error') errors.push(`${message.text()} (${message.location().url})`);
      });
      await page.route('**/favicon.ico', (route) => route.fulfill({ status: 204 }));
      if (initScript) await page.addInitScript(initScript);
      await page.goto(new URL(path, server.resolvedUrls.local[0]).href);
      return { page, errors };
    },
  };
}
